"""An order as it would be if it were booked. Forecasts show these, and services store them."""

from dataclasses import dataclass, fields, replace

from django.db.models import Max

from campaigns.access import Seat
from campaigns.models import Secrecy
from characters.queries.rulebook import rulebook_of
from rules.basics.errors import RuleError
from rules.book.activities import Activity
from rules.book.rulebook import Rulebook
from rules.downtime.attempts import Attempt
from rules.downtime.booking import check_order, length_unknown, place_in_queue
from rules.downtime.goals import ACTIVITY, LABORATORY, LIBRARY, TOME, TUTOR, parse_goal
from rules.downtime.particulars import MAX_NAME, NO_PARTICULARS, Particulars, filled_in, only_those_asked
from rules.downtime.plans import Aim, Progress
from training.models import Order, Tutor
from training.models.orders import State
from training.queries.plans import Schedule

REFEREES_TERMS = ("attribute", "bonus", "bonus_reason", "at_hand")


@dataclass(frozen=True)
class Terms:
    """What an order says. With no stop at all, it goes on for as long as the goal is open."""

    goal: str
    first_day: int | None = None
    stop_attempts: int | None = None
    stop_on_success: bool = False
    stop_level: int | None = None
    last_day: int | None = None
    purse_floor: int | None = None
    tutor: Tutor | None = None
    tome: Tutor | None = None
    secrecy: int = Secrecy.PUBLIC
    attribute: str = ""
    bonus: int = 0
    bonus_reason: str = ""
    at_hand: bool = False
    days_done: int | None = None  # of an attempt that was under way, and paid for, before it was booked
    laboratory: Tutor | None = None
    particulars: Particulars = NO_PARTICULARS  # of an activity
    aims: tuple[Aim, ...] = ()  # of a best plan, whose goal is that of the first
    budget: int = 0


def terms_of(order: Order, today: int) -> Terms:
    given = {field.name: getattr(order, field.name) for field in fields(Terms) if field.name != "days_done"}
    return replace(Terms(**given), first_day=None if order.first_day is None else max(today, order.first_day))


def draft_order(
    seat: Seat, schedule: Schedule, terms: Terms, order: Order | None = None, after_id: int | None = None
) -> tuple[Order, Attempt]:
    """The order as it would be stored, and its next attempt. A new one with no first day may go `after_id`."""
    plan = schedule.plan
    rulebook, order = plan.sheet.rulebook, order_from(seat, schedule, terms, order, after_id)
    activity, attempt = _activity(rulebook, terms), next_attempt(seat, schedule, order)
    if activity and activity.days_needed:
        order.particulars = order.particulars._replace(days=attempt.days)
    if set(order.particulars.spells) - rulebook_of(seat.campaign).spells.keys():
        # An earlier order is to invent it. Until then, only this order can say what it is called.
        name = order.particulars.name or filled_in("{spell}", rulebook, order.particulars)[:MAX_NAME]
        order.particulars = order.particulars._replace(name=name)
    if attempt.is_new and order.stop_attempts != 1 and not order.aims:
        order.stop_on_success, order.stop_level = True, None
    needs_word = order.needs_word(attempt)
    if needs_word and seat.is_referee:
        raise RuleError(f"To learn {attempt.name}, {plan.name} needs a tutor, or your word that training is at hand.")
    # What a project costs, or a new spell's level, is for the referee to say.
    to_be_ruled = needs_word or bool(activity and {"cost", "steps", "new_spell"} & set(activity.asks))
    goes_through = seat.is_referee or (rulebook.options.approve_requests and not to_be_ruled)
    order.state, order.reason = State.ACTIVE if goes_through else State.REQUESTED, ""
    return order, attempt


def order_from(
    seat: Seat, schedule: Schedule, terms: Terms, order: Order | None = None, after_id: int | None = None
) -> Order:
    """With its terms and its place, before anyone asks whether it can be carried out."""
    rulebook = schedule.plan.sheet.rulebook
    activity = _activity(rulebook, terms)
    terms = replace(terms, particulars=only_those_asked(activity, terms.particulars) if activity else NO_PARTICULARS)
    if order is None:
        order = Order(character=schedule.character, position=_position(schedule, terms.first_day, after_id))
    elif (order.goal, order.aims) != (terms.goal, terms.aims) or (
        activity and only_those_asked(activity, order.particulars) != terms.particulars
    ):
        order = Order(character=schedule.character, position=order.position, amends_id=order.amends_id)
    _check_terms(seat, terms, order)
    for field in fields(terms):
        if field.name != "days_done" and (seat.is_referee or field.name not in _referees(terms)):
            setattr(order, field.name, getattr(terms, field.name))
    if terms.days_done is not None and terms.days_done != order.days_done:
        order.progress = Progress(order.attempts, terms.days_done, paid=terms.days_done > 0)
    order.stop_level = order.particulars.steps or order.stop_level
    order.offer_lessons(seat.campaign.tutors.order_by("pk") if terms.aims else ())
    return order


def _activity(rulebook: Rulebook, terms: Terms) -> Activity | None:
    goal = parse_goal(rulebook, terms.goal)
    return rulebook.activities[goal.key] if goal.kind == ACTIVITY else None


def _referees(terms: Terms) -> list[str]:
    """An activity that leaves its attribute open lets anyone choose it."""
    return [name for name in REFEREES_TERMS if name != "attribute" or not terms.goal.startswith(f"{ACTIVITY}:")]


def _check_terms(seat: Seat, terms: Terms, order: Order) -> None:
    if not seat.is_referee and (
        terms.days_done or terms.secrecy == Secrecy.SECRET or any(getattr(terms, name) for name in _referees(terms))
    ):
        raise RuleError("Only a referee can grant a bonus, another attribute, days already done, or a hidden order.")
    if terms.bonus and not terms.bonus_reason:
        raise RuleError("Give a reason for the bonus. It shows beside each roll.")
    if terms.first_day is not None and terms.first_day < seat.campaign.day and terms.first_day != order.first_day:
        raise RuleError(f"{seat.campaign.calendar.full(terms.first_day)} has passed, so an order cannot start then.")
    for teacher, kinds in ((terms.tutor, [TUTOR]), (terms.tome, [TOME, LIBRARY]), (terms.laboratory, [LABORATORY])):
        if teacher and (teacher.campaign_id != seat.campaign.pk or teacher.kind not in kinds):
            raise RuleError("An order has at most one of this campaign's tutors, tomes or libraries, and laboratories.")
        if teacher and teacher.retired and teacher not in order.teachers:
            raise RuleError(f"{teacher} is no longer to be had.")
    if terms.attribute and terms.attribute not in rulebook_of(seat.campaign).ruleset.attributes:
        raise RuleError(f"“{terms.attribute}” is not an attribute of this campaign.")


def next_attempt(seat: Seat, schedule: Schedule, order: Order) -> Attempt:
    teachers = [each.teacher for each in order.teachers]
    return check_order(schedule.with_order(order), order.as_planned(), seat.campaign.calendar, teachers)


def uncertain_order_before(schedule: Schedule, day: int) -> Order | None:
    """The order that one booked for `day` would follow, if nobody can tell when that will end."""
    queue = schedule.queue
    ahead = queue[: place_in_queue([order.first_day for order in queue], day)]
    return ahead[-1] if any(length_unknown(order.stops) for order in ahead if order.state != State.HALTED) else None


def _position(schedule: Schedule, first_day: int | None, after_id: int | None) -> int:
    if first_day is None and (after := schedule.order(after_id)):
        return after.position + 1
    place = place_in_queue([order.first_day for order in schedule.orders], first_day)
    if place < len(schedule.orders):
        return schedule.orders[place].position
    # Behind finished and hidden orders too, as an undo may bring those back.
    return (schedule.character.orders.aggregate(last=Max("position"))["last"] or 0) + 1
