"""One likely course of a plan, with no dice drawn: what the planner draws and the preview lists."""

from typing import NamedTuple

from rules.downtime.attempts import Attempt
from rules.downtime.events import Away, Ended, Event, Worked
from rules.downtime.forecast import Forecast, forecast_from
from rules.downtime.plans import Absence, Order, Plan
from rules.downtime.trainee import Trainee

# The last order of a queue is drawn for as long as it is this likely to be running.
WORTH_DRAWING = 0.25
WORTH_A_WARNING = 0.05


class Stint(NamedTuple):
    """Unbroken days of one attempt."""

    first_day: int
    days: int
    order: Order
    attempt: Attempt
    attempts_before: int
    days_before: int
    still: float  # the chance that the order is still running
    earliest: bool  # it follows an order of unknown length
    repeats: bool  # an earlier attempt at its goal is yet to be rolled, so its dice may differ

    @property
    def rolls(self) -> bool:
        return self.days_before + self.days >= self.attempt.days


class Leave(NamedTuple):
    """An absence or, without one, days of lying incapacitated."""

    first_day: int
    days: int
    absence: Absence | None
    hit_points: tuple[int, int]
    interrupts: bool


class Outlook(NamedTuple):
    stretches: list[Stint | Leave]
    halts: list[Ended]


def outlook(plan: Plan, days: int) -> Outlook:
    """An order that others wait for goes as well as it can. The last one is followed while it is likely to last."""
    trainee, end = Trainee(plan._replace(books=())), plan.sheet.day + days
    last: Forecast | None = None
    trainee.live(end)
    while trainee.due and (order := trainee.order):
        if last is None and order is plan.orders[-1] and order.stops.waits_for_gain:
            last = forecast_from(trainee, end)[order.id]
        trainee.resolve(_hoped_for(trainee, order))
        trainee.live(end)
    return _draw(plan, trainee.events, last)


def if_all_fail(plan: Plan, days: int) -> list[Event]:
    """The most that the orders now running can take in days and fees."""
    trainee, end = Trainee(plan._replace(books=())), plan.sheet.day + days
    trainee.live(end)
    while trainee.due:
        trainee.resolve(False)
        trainee.live(end)
    return trainee.events


def _hoped_for(trainee: Trainee, order: Order) -> bool:
    later = trainee.plan.orders[trainee.position + 1 :]
    if not trainee.due or not trainee.due.chance:
        return False
    if not later:
        return bool(order.stops.aims) and _would_give_up(trainee, order)
    if order.stops.waits_for_gain:
        return True
    # A booked number of attempts is drawn in full. Its last may open the way for another goal.
    return trainee.progress.attempts + 1 == order.stops.attempts and all(each.goal != order.goal for each in later)


def _would_give_up(trainee: Trainee, order: Order) -> bool:
    """After a failure. A best plan stops once its aims are out of reach, so failures alone would draw it too short."""
    failing = trainee.branch()
    failing.resolve(False)
    return failing.order is None or failing.next_step(order).ending is not None


def _draw(plan: Plan, events: list[Event], last: Forecast | None) -> Outlook:
    stretches: list[Stint | Leave] = []
    halts, rolled_for, earliest = [], set(), False
    for event in events:
        previous = stretches[-1] if stretches else None
        if isinstance(event, Away):
            if isinstance(previous, Leave) and previous.absence == event.absence:
                hit_points = previous.hit_points[0], event.hit_points[1]
                stretches[-1] = previous._replace(days=previous.days + event.days, hit_points=hit_points)
            else:
                stretches.append(Leave(*event))
        elif isinstance(event, Ended):
            likely = last is None or event.order is not plan.orders[-1] or last.halts >= WORTH_A_WARNING
            if event.outcome == "halted" and likely:
                halts.append(event)
            earliest = earliest or (event.order.stops.waits_for_gain and event.order.goal in rolled_for)
        elif isinstance(event, Worked):
            order, attempts, days_done = event.order, event.before.attempts, event.before.days_done
            on_last = order is plan.orders[-1]
            still = last.running_at(event.day) if last and on_last else 1.0
            repeats = order.goal in rolled_for and (on_last or not order.stops.waits_for_gain)
            stint = Stint(event.day, event.days, order, event.attempt, attempts, days_done, still, earliest, repeats)
            if still < WORTH_DRAWING:
                continue
            if isinstance(previous, Stint) and not previous.rolls and previous.order is order:
                stretches[-1] = previous._replace(days=previous.days + event.days, attempt=event.attempt)
            else:
                stretches.append(stint)
            if stint.rolls and stint.attempt.judged:
                rolled_for.add(order.goal)
    return Outlook(stretches, halts)
