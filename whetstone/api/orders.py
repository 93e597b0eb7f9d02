"""Goals, orders and forecasts."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from campaigns.access import Seat
from campaigns.waiting import heavy_sum
from characters.access import visible_character
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from rules.basics.calendar import WEEK
from rules.basics.errors import Conflict, RuleError
from rules.downtime.activities import Undertaking
from rules.downtime.attempts import Attempt, attempts_on_offer
from rules.downtime.booking import order_in_words
from rules.downtime.forecast import forecast
from rules.downtime.particulars import Particulars, choices_asked, why_no_spell
from rules.downtime.plans import MAX_TURN_DAYS
from training.models import Order, Tutor
from training.models.orders import State
from training.queries.drafts import Terms, draft_order
from training.queries.plans import load_schedule, queued_orders
from training.services import orders
from whetstone.api.access import AS_ITS_PLAYER, AS_REFEREE, seat_from
from whetstone.api.schemas import REFUSALS, ForecastOut, GoalOut, OrderIn, OrderOut, QuoteOut, StayOut, TutorOut

router = Router(tags=["Orders"])

CAMPAIGN = "/campaigns/{int:campaign_id}"
CHARACTER = CAMPAIGN + "/characters/{int:character_id}"


class Reach(Schema):
    weeks: int = Field(12, ge=1, le=MAX_TURN_DAYS // WEEK)


@router.get(CHARACTER + "/goals", response={200: list[GoalOut], **REFUSALS})
def list_goals(request: HttpRequest, campaign_id: int, character_id: int) -> list[GoalOut]:
    """What the character can train or do, at what odds without aids, and why any goal is closed."""
    seat = seat_from(request)
    sheet = sheet_of(seat.campaign, visible_character(seat, character_id))
    return [GoalOut(**_goal(attempt)) for attempt in attempts_on_offer(sheet)]


@router.post(CHARACTER + "/quotes", response={200: QuoteOut, **REFUSALS}, auth=AS_ITS_PLAYER)
def quote_order(request: HttpRequest, campaign_id: int, character_id: int, body: OrderIn) -> QuoteOut:
    """The first attempt of this order, with its particulars and aids. Nothing is booked."""
    seat = seat_from(request)
    _, attempt = draft_order(seat, load_schedule(seat, visible_character(seat, character_id)), _terms(seat, body))
    stays = []
    if isinstance(attempt, Undertaking):
        stays = [StayOut(**stay._asdict(), cheapest=stay == attempt.cheapest_stay) for stay in attempt.stays]
    return QuoteOut(**_goal(attempt), stays=stays)


@router.get(CAMPAIGN + "/tutors", response={200: list[TutorOut], **REFUSALS})
def list_tutors(request: HttpRequest, campaign_id: int) -> list[TutorOut]:
    tutors = seat_from(request).campaign.tutors.filter(retired=False).order_by("pk")
    return [TutorOut.model_validate(tutor, from_attributes=True) for tutor in tutors]


@router.get(CAMPAIGN + "/orders", response={200: list[OrderOut], **REFUSALS})
def list_orders(request: HttpRequest, campaign_id: int) -> list[OrderOut]:
    """Every queue, by character and then in the order in which it runs."""
    seat = seat_from(request)
    return [order_out(seat, order) for order in queued_orders(seat).order_by("character", "position", "pk")]


@router.post(CHARACTER + "/orders", response={201: OrderOut, **REFUSALS}, auth=AS_ITS_PLAYER)
def book_order(request: HttpRequest, campaign_id: int, character_id: int, body: OrderIn) -> Status[OrderOut]:
    """A player's order is a request, which waits for a referee unless the campaign lets requests through."""
    seat = seat_from(request)
    [order] = orders.book_orders(seat=seat, character_ids=[character_id], terms=_terms(seat, body))
    return Status(201, order_out(seat, order))


@router.delete(CAMPAIGN + "/orders/{int:order_id}", response={204: None, **REFUSALS})
def cancel_order(request: HttpRequest, campaign_id: int, order_id: int) -> Status[None]:
    orders.cancel_order(seat=seat_from(request), order_id=order_id)
    return Status(204, None)


@router.post(CAMPAIGN + "/orders/{int:order_id}/approval", response={204: None, **REFUSALS}, auth=AS_REFEREE)
def approve_order(request: HttpRequest, campaign_id: int, order_id: int) -> Status[None]:
    seat = seat_from(request)
    asked = queued_orders(seat).filter(pk=order_id, state=State.REQUESTED)
    approved, refusals = orders.approve_requests(seat=seat, versions=dict(asked.values_list("pk", "version")))
    if not approved:
        raise RuleError(refusals[0]) if refusals else Conflict("No such request is waiting.")
    return Status(204, None)


@router.get(CHARACTER + "/forecasts", response={200: list[ForecastOut], **REFUSALS})
def list_forecasts(request: HttpRequest, campaign_id: int, character_id: int, reach: Query[Reach]) -> list[ForecastOut]:
    """Exact chances for each running order, heeding the queue, absences and the purse."""
    seat = seat_from(request)
    plan = load_schedule(seat, visible_character(seat, character_id)).plan
    with heavy_sum(seat_from(request).user):
        forecasts = forecast(plan)
    return [
        ForecastOut(
            order_id=order.id,
            goal=str(order.goal),
            by_week=forecasts[order.id].by_week(reach.weeks),
            mean_weeks=forecasts[order.id].mean_weeks,
            weeks_for_90_percent=forecasts[order.id].weeks_until(0.9),
            mean_fees=forecasts[order.id].mean_fees,
            halts=forecasts[order.id].halts,
            assumed=forecasts[order.id].assumed,
        )
        for order in plan.orders
    ]


def _goal(attempt: Attempt) -> dict[str, Any]:
    """An activity is not closed for want of what its order has yet to name."""
    if isinstance(attempt, Undertaking):
        closed = attempt.barred or ("" if attempt.spells else why_no_spell(attempt.sheet, attempt.activity))
        own = {"dice": 0, "target": 0, "closed": closed, "mean_gain": attempt.mean_gain}
        own |= {"asks": choices_asked(attempt.activity)}
    else:
        own = {"dice": attempt.dice, "target": attempt.target, "closed": attempt.closed, "mean_gain": -attempt.fee}
        own |= {"asks": []}
    shared = {name: getattr(attempt, name) for name in ("title", "days", "chance", "fee", "roll")}
    return own | shared | {"goal": str(attempt.goal), "outcomes": [each._asdict() for each in attempt.outcomes]}


def _terms(seat: Seat, body: OrderIn) -> Terms:
    given = body.model_dump()
    for place in ("tutor", "tome", "laboratory"):
        given[place] = _teacher(seat, given.pop(f"{place}_id"))
    given["particulars"] = Particulars(**given["particulars"])
    return Terms(**given)


def _teacher(seat: Seat, tutor_id: int | None) -> Tutor | None:
    teacher = seat.campaign.tutors.filter(pk=tutor_id).first() if tutor_id else None
    if tutor_id and not teacher:
        raise RuleError(f"This campaign has no tutor, tome, library or laboratory {tutor_id}.")
    return teacher


def order_out(seat: Seat, order: Order) -> OrderOut:
    planned = order.as_planned()
    description = order_in_words(rulebook_of(seat.campaign), planned, seat.campaign.calendar)
    described = {"description": description, "particulars": order.particular_values, "aims": order.aim_names}
    return OrderOut.model_validate(vars(order) | described)
