"""An order's prospects: alone and with each tutor, and against the campaign's deadlines."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

from django.db.models import QuerySet

from campaigns.access import Seat
from campaigns.caching import remembered
from campaigns.reading import lately
from characters.models import Character
from rules.downtime.aims import unmet
from rules.downtime.attempts import Attempt, attempt_at
from rules.downtime.booking import order_in_words, sheet_for
from rules.downtime.forecast import Ahead, Forecast, chances_by, forecast_last, settle_ahead
from rules.downtime.goals import ACTIVITY, quote
from rules.downtime.plans import MAX_TURN_DAYS, Aim
from training.models import JournalEntry, Order, Tutor
from training.models.orders import State
from training.queries.plans import Schedule

POOR_CHANCE = 0.5
# A page that forecasts the whole party gives each queue less work than one order's own page does.
STEPS_EACH = 1500
# These bound the work of one chart. The orders ahead are followed once for all of its lines, and for the next chart.
STEPS_AHEAD, STEPS_AS_BOOKED, STEPS_COMPARED = 10_000, 5000, 2000


class Prospect(NamedTuple):
    name: str
    attempt: Attempt
    forecast: Forecast
    chosen: bool


def journal_entries(seat: Seat) -> QuerySet[JournalEntry]:
    entries = JournalEntry.objects.filter(campaign=seat.campaign).order_by("day", "pk")
    return entries if seat.is_referee else entries.filter(secret=False)


def next_deadlines(seat: Seat) -> list[JournalEntry]:
    today = seat.campaign.day
    return [each for each in seat.read(_deadlines, lately(today)) if today < each.day <= today + MAX_TURN_DAYS][:3]


def _deadlines(seat: Seat, after: int) -> QuerySet[JournalEntry]:
    return journal_entries(seat).filter(deadline=True, day__gt=after).defer("text")


def tutors_at_hand(seat: Seat) -> list[Tutor]:
    return list(Tutor.objects.filter(campaign=seat.campaign, retired=False).order_by("-bonus", "fee", "pk"))


def prospect(schedule: Schedule, order: Order, steps: int = STEPS_AS_BOOKED) -> Prospect:
    """It waits for the orders before it, however long those take."""
    plan, planned = schedule.with_order(order), order.as_planned()
    plan = plan._replace(orders=plan.orders[: plan.orders.index(planned) + 1])
    attempt = attempt_at(sheet_for(plan, planned), planned, plan)
    name = " and ".join(teacher.name for teacher in order.teachers) or ("Best plan" if order.aims else "Alone")
    before = plan._replace(orders=plan.orders[:-1])

    def ahead(pooled: bool) -> Ahead:
        return remembered(("ahead", plan.id, pooled), before, lambda: settle_ahead(before, pooled, STEPS_AHEAD), 300)

    found = remembered(("forecast", plan.id, name), (plan, steps), lambda: forecast_last(plan, ahead, steps), 20)
    return Prospect(name, attempt, found, chosen=True)


def compare(schedule: Schedule, order: Order, tutors: Iterable[Tutor], most: int = 6) -> list[Prospect]:
    """Alone, as booked, and with the best of the other tutors and tomes that could help."""
    booked = prospect(schedule, order)
    if order.aims:
        return [booked]
    sheet = sheet_for(schedule.with_order(order), order.as_planned())
    helpers = tutors if booked.attempt.judged else ()  # a bonus is no help where nothing is rolled
    others = [
        each for each in helpers if each not in order.teachers and not each.teacher.why_not(sheet, booked.attempt)
    ]

    def instead(**teachers: Tutor | None) -> Prospect:
        other = copy(order)
        for place, teacher in teachers.items():
            setattr(other, place, teacher)
        return prospect(schedule, other, STEPS_COMPARED)._replace(chosen=False)

    alone = [instead(tutor=None, tome=None, laboratory=None)] if order.teachers else []
    swapped = [instead(**{each.place: each}) for each in others[: most - 1 - len(alone)]]
    allowed = [each for each in swapped if not each.attempt.lacking]
    return [*(each for each in alone if not each.attempt.lacking), booked, *allowed]


class DeadlineChance(NamedTuple):
    """One order against a deadline."""

    character: Character
    order: Order
    what: str
    chance: float
    exact: bool  # otherwise the chance is at least this
    stand_ins: list[Character] | None  # NPCs who have the ability; None unless the chance is poor


def deadline_chances(seat: Seat, schedules: Sequence[Schedule], deadline: JournalEntry) -> list[DeadlineChance]:
    """An attempt counts if it is rolled before the deadline's day begins. `schedules` also supply the NPCs."""
    living = [each for each in schedules if each.plan.sheet.condition != "dead"]
    npcs, calendar, found = [each for each in living if each.character.npc], seat.campaign.calendar, []
    for character, plan, orders in living:
        running = [order for order in orders if order.state == State.ACTIVE]
        work = partial(chances_by, plan, deadline.day, STEPS_EACH)
        chances = remembered(("in time", plan.id, len(plan.orders)), (plan, deadline.day), work)
        for order, planned in zip(running, plan.orders, strict=True):
            (chance, exact), stand_ins = chances[planned.id], None
            if chance < POOR_CHANCE and planned.goal.kind == ACTIVITY:
                spells = [each for each in planned.particulars.spells if each in plan.sheet.rulebook.spells]
                known = (
                    npc for npc in npcs if all(npc.plan.sheet.knows(plan.sheet.rulebook.spells[key]) for key in spells)
                )
                stand_ins = [npc.character for npc in known] if spells else []
            elif chance < POOR_CHANCE:
                wanted = planned.stops.level or quote(plan.sheet, planned.goal).held + 1
                aims = unmet(plan.sheet, planned.stops.aims) or [Aim(planned.goal, wanted)]
                stand_ins = [npc.character for npc in npcs if not unmet(npc.plan.sheet, aims)]
            what = order_in_words(plan.sheet.rulebook, planned, calendar)
            found.append(DeadlineChance(character, order, what, chance, exact, stand_ins))
    return found
