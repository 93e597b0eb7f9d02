"""Turns, undo and the training log."""

import io
from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Query, Router, Schema

from campaigns.access import Seat
from campaigns.models import Turn
from characters.models import Roll
from characters.queries.history import page_of
from characters.services.recorder import Unconfirmed
from rules.basics.dice import RandomDice
from rules.basics.errors import Conflict
from training.queries.history import attempts
from training.services import turns
from whetstone.api.access import AS_REFEREE, seat_from
from whetstone.api.schemas import REFUSALS, AttemptOut, Id, Page, Paging, TurnIn, TurnOut, TurnReport

router = Router(tags=["Turns"])

TURNS = "/campaigns/{int:campaign_id}/turns"

Row = TypeVar("Row", bound=Model)


class Undo(Schema):
    id: Id | None = None
    void_dependents: bool = False


class LogFilter(Paging):
    character_id: Id | None = None
    turn_id: Id | None = None
    goal: str | None = None
    success: bool | None = None


@router.post(TURNS, response={201: TurnReport, **REFUSALS}, auth=AS_REFEREE)
def roll_turn(request: HttpRequest, campaign_id: int, body: TurnIn) -> HttpResponse:
    """Rolls all that falls due and moves the clock. Sent twice, the second gets 409 and rolls nothing."""
    seat = seat_from(request)
    turn = turns.advance_clock(seat=seat, from_day=body.from_day, days=body.days, dice=RandomDice())
    return _report(seat, turn, status=201)


@router.get(TURNS, response={200: Page[TurnOut], **REFUSALS}, auth=AS_REFEREE)
def list_turns(request: HttpRequest, campaign_id: int, paging: Query[Paging]) -> dict[str, Any]:
    """Newest first, with those that were undone."""
    return _page(seat_from(request).campaign.turns.all(), paging, vars)


@router.delete(TURNS + "/latest", response={200: TurnReport, **REFUSALS}, auth=AS_REFEREE)
def undo_turn(request: HttpRequest, campaign_id: int, undo: Query[Undo]) -> HttpResponse:
    """With `id`, only if that turn is the latest.

    409 names any later changes that would go too, and anyone whose condition would change. Then nothing is undone
    until you send `void_dependents=true`.
    """
    seat = seat_from(request)
    try:
        return _report(seat, turns.undo_turn(seat=seat, turn_id=undo.id, void_dependents=undo.void_dependents))
    except Unconfirmed as question:
        raise Conflict(f"{question} To go ahead, send void_dependents=true.") from None


@router.get("/campaigns/{int:campaign_id}/log", response={200: Page[AttemptOut], **REFUSALS})
def list_attempts(request: HttpRequest, campaign_id: int, wanted: Query[LogFilter]) -> dict[str, Any]:
    """The training log, newest first, with voided attempts marked."""
    filters = {
        "character": wanted.character_id,
        "turn": wanted.turn_id,
        "subject": wanted.goal,
        "success": wanted.success,
    }
    given = {name: value for name, value in filters.items() if value is not None}
    return _page(attempts(seat_from(request)).filter(**given), wanted, _attempt)


def _attempt(roll: Roll) -> AttemptOut:
    return AttemptOut.model_validate(vars(roll) | {"character": roll.who, "goal": roll.subject})


def _report(seat: Seat, turn: Turn, status: int = 200) -> HttpResponse:
    """A `TurnReport`, written an attempt at a time, as the longest turn has half a million."""
    empty = TurnReport.model_validate(vars(turn) | {"day": seat.campaign.day, "attempts": []}).model_dump_json()
    head, _, tail = empty.partition("[]")
    body = io.BytesIO()
    body.write(f"{head}[".encode())
    for count, roll in enumerate(attempts(seat).filter(turn=turn).order_by("pk").iterator()):
        body.write(f"{',' if count else ''}{_attempt(roll).model_dump_json()}".encode())
    body.write(f"]{tail}".encode())
    return HttpResponse(body.getvalue(), content_type="application/json; charset=utf-8", status=status)


def _page(rows: QuerySet[Row], paging: Paging, show: Callable[[Row], Any]) -> dict[str, Any]:
    page = page_of(rows, paging.before, paging.limit)
    return {"items": [show(row) for row in page.rows], "next_before": page.older}
