"""The adviser."""

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status
from pydantic import BaseModel, ConfigDict

from campaigns.access import Seat
from campaigns.models import Secrecy
from characters.access import played_character
from rules.basics.money import MAX_SUM
from rules.downtime.plans import MAX_AIMS, parse_aim
from training.queries.advice import answer, best_plan_terms
from training.queries.drafts import Terms
from training.queries.plans import Schedule, load_schedule
from training.services.orders import book_orders
from whetstone.api.access import AS_ITS_PLAYER, seat_from
from whetstone.api.orders import CHARACTER, order_out
from whetstone.api.schemas import REFUSALS, Day, OrderOut

router = Router(tags=["Orders"])


class QuestionIn(Schema):
    aims: list[str] = Field(min_length=1, max_length=MAX_AIMS, examples=[["skill:stealth:5", "spell:fly"]])
    last_day: Day
    budget: int | None = Field(None, ge=0, le=MAX_SUM, description="In copper. Left out, it is the whole purse.")
    now: bool = Field(False, description="Ahead of the queue.")


class BestPlanIn(QuestionIn):
    model_config = ConfigDict(extra="forbid")

    secrecy: Secrecy = Secrecy.PUBLIC


class FirstAttempt(BaseModel):
    goal: str
    title: str
    day: int
    aids: list[str]
    chance: float
    fee: int


class AdviceOut(BaseModel):
    """A chance with more of something is null if it does not apply, or is too much to work out."""

    chance: float
    mean_cost: float
    first: FirstAttempt | None
    reason: str = Field(description="Why there is no first attempt.")
    a_week_later: float | None
    more_money: int
    with_more_money: float | None
    with_any_money: float | None
    ahead_of_queue: float | None
    assumed: list[str]
    stand_ins: dict[str, list[int]] = Field(description="If the chance is poor: for each aim, the NPCs who meet it.")


@router.get(CHARACTER + "/best-plan", response={200: AdviceOut, **REFUSALS}, auth=AS_ITS_PLAYER)
def ask_adviser(request: HttpRequest, campaign_id: int, character_id: int, asked: Query[QuestionIn]) -> AdviceOut:
    """The greatest chance of reaching all the aims by the last day. Nothing is booked."""
    seat = seat_from(request)
    found = answer(seat, *_terms(seat, character_id, asked, Secrecy.PUBLIC), now=asked.now)
    (attempt, day, reason), first = found.advice.first, None
    if attempt:
        aids = [aid.name for aid in attempt.aids]
        first = FirstAttempt(
            goal=str(attempt.goal), title=attempt.title, day=day, aids=aids, chance=attempt.chance, fee=attempt.fee
        )
    stand_ins = {aim: [npc.pk for npc in npcs] for aim, npcs in found.stand_ins or ()}
    return AdviceOut.model_validate(found.advice._asdict() | {"first": first, "reason": reason, "stand_ins": stand_ins})


@router.post(CHARACTER + "/best-plan", response={201: OrderOut, **REFUSALS}, auth=AS_ITS_PLAYER)
def book_best_plan(request: HttpRequest, campaign_id: int, character_id: int, body: BestPlanIn) -> Status[OrderOut]:
    """An order that picks its goal and tutor anew after each roll. A player's is a request."""
    seat = seat_from(request)
    _, terms = _terms(seat, character_id, body, body.secrecy)
    [order] = book_orders(seat=seat, character_ids=[character_id], terms=terms, now=body.now)
    return Status(201, order_out(seat, order))


def _terms(seat: Seat, character_id: int, asked: QuestionIn, secrecy: int) -> tuple[Schedule, Terms]:
    schedule = load_schedule(seat, played_character(seat, character_id))
    sheet = schedule.plan.sheet
    aims = [parse_aim(sheet.rulebook, text) for text in asked.aims]
    return schedule, best_plan_terms(sheet, aims, asked.last_day, asked.budget, secrecy)
