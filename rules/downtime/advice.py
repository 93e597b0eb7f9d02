"""The adviser's answer. It is the forecast of the order that would be booked, so the two cannot differ."""

from collections.abc import Iterable
from typing import NamedTuple

from rules.basics.calendar import WEEK
from rules.basics.errors import RuleError
from rules.basics.money import MAX_SUM
from rules.character.purse import receive
from rules.character.sheet import Sheet
from rules.downtime.aims import climb, sheet_reaching, unmet, ways_to_try
from rules.downtime.attempts import Attempt
from rules.downtime.events import Ended, Worked
from rules.downtime.forecast import Forecast, forecast_from
from rules.downtime.goals import Goal, quote
from rules.downtime.plans import Aim, Order, Plan
from rules.downtime.solver import TooLarge
from rules.downtime.trainee import Trainee

NO_TURN = "The orders and absences ahead of it leave it no time."


class Next(NamedTuple):
    """An attempt and its first day, or else why there is none."""

    attempt: Attempt | None
    day: int
    reason: str = ""


class Advice(NamedTuple):
    """A chance with more of something is None if it is too much to work out, or does not apply."""

    chance: float
    mean_cost: float
    first: Next  # if the orders ahead go as well as they can
    on_success: Next | None
    on_failure: Next | None
    a_week_later: float | None
    more_money: int  # the dearest fee that it might pay
    with_more_money: float | None
    with_any_money: float | None
    ahead_of_queue: float | None
    assumed: list[str]


def advise(plan: Plan, order: Order) -> Advice:
    """For a best plan that stands in the plan's queue."""
    ahead = plan.orders[: plan.orders.index(order)]
    plan, stops = plan._replace(orders=(*ahead, order), books=()), order.stops
    answer, trainee = _forecast(plan), Trainee(plan)
    first = _next(trainee)
    rolled = first.attempt is not None and trainee.due is not None
    ways = (ways_to_try(plan.sheet, attempt, order.lessons) for _, attempt in climb(plan.sheet, stops.aims))
    more = max((way.fee for each in ways for way in each), default=0)
    return Advice(
        chance=min(1.0, answer.ever),
        mean_cost=answer.mean_fees,
        first=first,
        on_success=_after(trainee, success=True) if rolled else None,
        on_failure=_after(trainee, success=False) if rolled and trainee.due and trainee.due.chance < 1 else None,
        a_week_later=_chance(plan, days=WEEK),
        more_money=more,
        with_more_money=_chance(plan, copper=more) if more else None,
        with_any_money=_chance(plan, copper=MAX_SUM) if more else None,
        ahead_of_queue=_chance(plan._replace(orders=(order,))) if ahead else None,
        assumed=answer.assumed,
    )


def tidy_aims(sheet: Sheet, aims: Iterable[Aim]) -> tuple[Aim, ...]:
    """One for each goal, classes first as they open the rest, and with any casting level that a spell needs."""
    wanted = _highest(aims)
    for aim in wanted:
        if aim.goal.kind == "spell" and unmet(sheet_reaching(sheet, wanted), [aim]):
            wanted = _highest([*wanted, *_casting_for(sheet, aim.goal)])
    return wanted


def _highest(aims: Iterable[Aim]) -> tuple[Aim, ...]:
    return tuple(Aim(*pair) for pair in dict(sorted(aims)).items())


def _casting_for(sheet: Sheet, spell: Goal) -> list[Aim]:
    """The level nearest at hand that opens the spell, if there is one."""
    found = []
    for path, held in sheet.levels.items():
        goal = Goal("class", path.key)
        for gained, (later, _) in enumerate(climb(sheet, [Aim(goal, path.top_level)]), 1):
            if not quote(later, spell).barred:
                found.append((gained, Aim(goal, held + gained)))
                break
    return [min(found)[1]] if found else []


def _forecast(plan: Plan) -> Forecast:
    trainee, order = Trainee(plan), plan.orders[-1]
    end = (order.stops.last_day or 0) + 1
    answer = forecast_from(trainee, end)[order.id]
    if trainee.counsel.refused:
        raise TooLarge
    if answer.horizon < end:
        raise RuleError(
            "The orders ahead can end in too many ways to work this out exactly. "
            "Put it ahead of the queue, or name fewer goals or a nearer date."
        )
    return answer


def _chance(plan: Plan, *, days: int = 0, copper: int = 0) -> float | None:
    *ahead, order = plan.orders
    stops = order.stops._replace(last_day=(order.stops.last_day or 0) + days, budget=order.stops.budget + copper)
    changed = plan._replace(sheet=plan.sheet.after([receive(copper)]), orders=(*ahead, order._replace(stops=stops)))
    try:
        return min(1.0, _forecast(changed).ever)
    except RuleError:
        return None


def _next(trainee: Trainee) -> Next:
    """Leaves the trainee with that attempt due."""
    order = trainee.plan.orders[-1]
    end = max(trainee.day, order.stops.last_day or 0) + 1
    trainee.live(end)
    while trainee.due and trainee.order is not order:
        trainee.resolve(True)
        trainee.live(end)
    for event in trainee.events:
        if isinstance(event, Worked) and event.order is order:
            return Next(trainee.due or event.attempt, event.day)
        if isinstance(event, Ended) and event.order is order:
            return Next(None, event.day, event.reason)
    return Next(None, end, NO_TURN)


def _after(trainee: Trainee, *, success: bool) -> Next:
    branch = trainee.branch()
    branch.resolve(success)
    return _next(branch)
