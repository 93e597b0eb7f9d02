"""One page under several addresses. The older ones open it at a view of their own."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import Seat, member_seat
from campaigns.parameters import id_in
from characters.access import may_play, visible_character
from characters.models import Character, Fact, Roll
from characters.queries.history import balances, can_take_back
from characters.queries.sheets import sheet_of
from characters.views.dice_log import free_roller
from characters.views.sheet import sheet_frame
from rules.character.facts import Kind
from training.forms.log import LogForm
from training.queries.chronicle import VIEWS, Wanted, in_runs, stretch_of
from training.queries.fees import with_fees

TURNS_LISTED = 8
CURSORS = ("before", "facts", "entries")


def history(request: HttpRequest, campaign_id: int, show: str = "") -> HttpResponse:
    """A POST is the free roller's."""
    seat = member_seat(request, campaign_id)
    roller = free_roller(request, seat)
    if isinstance(roller, HttpResponse):
        return roller
    character = visible_character(seat, key) if (key := id_in(request.GET, "character")) else None
    shown = {"title": "History", "section": "history", "frame": "history/frame.html", "roller": roller}
    return _page(request, seat, show, character, shown)


@require_safe
def of_a_character(request: HttpRequest, campaign_id: int, character_id: int, show: str = "") -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = visible_character(seat, character_id)
    if show == "growth":
        show = "gear" if "gear" in request.GET else "sheets" if "all" in request.GET else show
    shown = sheet_frame(seat, character, "history") | {"frame": "characters/sheet/frame.html"}
    return _page(request, seat, show, character, shown)


def _page(
    request: HttpRequest, seat: Seat, show: str, character: Character | None, shown: dict[str, Any]
) -> HttpResponse:
    show = asked if (asked := request.GET.get("show")) in VIEWS else show
    form = LogForm(seat, request.GET)
    for name in (*(() if show == "training" else ("goal", "result")), *(("character",) if "base" in shown else ())):
        del form.fields[name]
    valid, before = form.is_valid(), {name: id_in(request.GET, name) for name in CURSORS}
    wanted = Wanted(**{**form.cleaned_data, "show": show, "character": character})
    rows, older = stretch_of(seat, wanted, before) if valid else ([], {})
    rolls = [row for row in rows if isinstance(row, Roll)]
    with_fees(seat, [roll for roll in rolls if roll.kind == "training"])
    after = {}
    if character and show == "money":
        shown["purse"] = purse = sheet_of(seat.campaign, character).purse
        # A gap between two balances would tell a fellow player of a private payment.
        if may_play(seat, character):
            after = balances(character, purse, [row for row in rows if isinstance(row, Fact)])
    for row in rows:
        vars(row)["balance"] = after.get(row.pk)
    going_on = request.GET.copy()
    for name, key in older.items():
        going_on[name] = str(key)
    turns = seat.campaign.turns.filter(voided=False).order_by("-pk")[:TURNS_LISTED] if show in ("", "training") else ()
    shown |= {
        "here": f"{shown['base']}history" if "base" in shown else reverse("history", args=[seat.campaign.pk]),
        "show": show,
        "views": VIEWS.items(),
        "form": form,
        "whose": character,
        "runs": [(kind, _acts(seat, run) if kind == "fact" else run) for kind, run in in_runs(rows)],
        "rolls": rolls,
        "older": older.get("before"),
        "going_on": older and going_on.urlencode(),
        "paged": any(before.values()),
        "filtered": any(value not in (None, "") for value in form.cleaned_data.values()) or not valid,
        "turns": [(turn, turn.span(seat.campaign.calendar)) for turn in turns],
    }
    status = 200 if valid and not getattr(shown.get("roller"), "errors", None) else 422
    return render(request, "history/page.html", shown, status=status)


def _acts(seat: Seat, facts: list[Fact]) -> list[tuple[list[Fact], Fact | None]]:
    """One line for what an act did to one character, and one for each sum. With each, what takes it back."""

    def act(fact: Fact) -> object:
        of_its_own = fact.pk if fact.kind == Kind.COIN else None
        return fact.character_id, fact.revision, fact.day, fact.reason, fact.voided, fact.secrecy, of_its_own

    lines = [list(line)[::-1] for _, line in groupby(facts, act)]
    return [(line, next(filter(can_take_back, line), None) if seat.is_referee else None) for line in lines]
