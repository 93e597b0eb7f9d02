"""Exact chances for a queue of orders.

Every attempt splits the trainee into one for each outcome. Branches that come to the same day with
the same sheet and purse are merged, so their number stays small.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import accumulate, count
from typing import NamedTuple

from rules.basics.calendar import WEEK
from rules.character.sheet import Sheet
from rules.downtime.attempts import attempt_at
from rules.downtime.events import Ended, Paid
from rules.downtime.goals import ACTIVITY
from rules.downtime.plans import MAX_TURN_DAYS, Ending, Order, Plan, Progress
from rules.downtime.solver import MAX_WORK
from rules.downtime.trainee import Trainee

NEGLIGIBLE = 1e-13
NOT_WORTH_FOLLOWING = 1e-9
# Branches multiply with each order in a long queue. Past this much work a forecast looks less far ahead.
MAX_STEPS = 20_000
# Or past this much solving, as a best plan behind other orders has an answer for each way that those may end.
MAX_SOLVING = 2 * MAX_WORK


@dataclass
class Forecast:
    """For one order. It is done at its goal or, if it only stops on a count, date or purse, at its next gain."""

    today: int
    horizon: int  # chances are exact up to this clock
    done: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))  # by clock
    over: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))  # done or not
    halts: float = 0.0
    mean_fees: float = 0.0
    undecided: float = 0.0  # the chance of still running at the horizon, with no telling for how long
    late: float = 0.0  # the chance of being done past the horizon
    late_days: float = 0.0  # what that adds to the mean
    assumed: list[str] = field(default_factory=list)  # where it is not exact
    ran_short: bool = False  # the horizon is where the poorest of its pooled purses gave out

    def count(self, ending: Ending, clock: int, chance: float) -> None:
        self.over[clock] += chance
        if ending == "reached":
            self.done[clock] += chance
        elif ending == "halted":
            self.halts += chance

    def done_by(self, clock: int) -> float:
        return sum(chance for day, chance in self.done.items() if day <= clock)

    def running_at(self, clock: int) -> float:
        return 1 - sum(chance for day, chance in self.over.items() if day <= clock)

    def by_week(self, weeks: int) -> list[float]:
        gains = [0.0] * weeks
        for clock, chance in self.done.items():
            if (week := max(0, (clock - self.today - 1) // WEEK)) < weeks:
                gains[week] += chance
        return _running_totals(gains)

    @property
    def ever(self) -> float:
        return sum(self.done.values()) + self.late

    @property
    def mean_weeks(self) -> float | None:
        """From today, among the cases in which it gets done."""
        if self.undecided > 1e-6 or not self.ever:
            return None
        days = sum((clock - self.today) * chance for clock, chance in self.done.items()) + self.late_days
        return days / self.ever / WEEK

    def weeks_until(self, chance: float) -> float | None:
        total = 0.0
        for clock in sorted(self.done):
            total += self.done[clock]
            if total >= chance - NEGLIGIBLE:
                return (clock - self.today) / WEEK
        return None


def forecast(plan: Plan, days: int = MAX_TURN_DAYS, max_steps: int = MAX_STEPS) -> dict[int, Forecast]:
    """By order id."""
    return forecast_from(Trainee(plan._replace(books=())), plan.sheet.day + days, max_steps)


def chances_by(plan: Plan, clock: int, max_steps: int = MAX_STEPS) -> dict[int, tuple[float, bool]]:
    """Each order's chance of being done by then, and whether that is exact rather than the least it can be."""
    if plan.orders and not (last := plan.orders[-1]).stops.waits_for_gain:
        # It is done at its next gain and nothing waits for it, so there is no need to follow it further.
        until_gain = last._replace(stops=last.stops._replace(on_success=True))
        plan = plan._replace(orders=(*plan.orders[:-1], until_gain))
    forecasts = forecast(plan, clock - plan.sheet.day, max_steps)
    for place, order in enumerate(plan.orders[:-1], 1):
        if order.stops.aims and forecasts[order.id].horizon < clock:
            # With nothing behind it, a best plan need not be followed roll by roll.
            alone = plan._replace(orders=plan.orders[:place])
            forecasts[order.id] = forecast(alone, clock - plan.sheet.day, max_steps)[order.id]
    return {key: (each.done_by(clock), each.horizon >= clock) for key, each in forecasts.items()}


def forecast_from(start: Trainee, horizon: int, max_steps: int = MAX_STEPS) -> dict[int, Forecast]:
    def follow(pooled: bool) -> dict[int, Forecast]:
        return _follow(start.plan, start.sheet, [(start.branch(), 1.0)], horizon, max_steps, pooled)

    return _furthest(start.plan, follow)


class Ahead(NamedTuple):
    """How the orders before a queue's last may leave the trainee. It holds whatever that last order is."""

    handovers: list[tuple[Trainee, float]]
    horizon: int
    undecided: float  # the chance that they are still running at the horizon
    ran_short: bool


def settle_ahead(plan: Plan, pooled: bool, max_steps: int = MAX_STEPS) -> Ahead:
    """`plan` has only those orders, and at least one. `pooled` is as `forecast_last` asks."""
    following = plan.orders[-1]._replace(id=-1, progress=Progress())
    plan, handovers = plan._replace(orders=(*plan.orders, following), books=()), list[tuple[Trainee, float]]()
    end = plan.sheet.day + MAX_TURN_DAYS
    waiting = _follow(plan, plan.sheet, [(Trainee(plan), 1.0)], end, max_steps, pooled, handovers)[following.id]
    return Ahead(handovers, waiting.horizon, waiting.undecided, waiting.ran_short)


def forecast_last(plan: Plan, ahead: Callable[[bool], Ahead], max_steps: int = MAX_STEPS) -> Forecast:
    """As `forecast` has it for the last order. `ahead` gives what `settle_ahead` does, perhaps from memory."""
    last = plan.orders[-1]
    if len(plan.orders) == 1 or any(order.stops.aims for order in plan.orders):
        return forecast(plan, max_steps=max_steps)[last.id]

    def follow(pooled: bool) -> dict[int, Forecast]:
        handovers, horizon, undecided, ran_short = ahead(pooled)
        fresh = Trainee(plan._replace(books=()))
        starts = [(trainee.taking_up(fresh), chance) for trainee, chance in handovers]
        found = _follow(fresh.plan, plan.sheet, starts, horizon, max_steps, pooled)[last.id]
        found.undecided += undecided
        found.ran_short |= ran_short
        return {last.id: found}

    return _furthest(plan, follow)[last.id]


def _furthest(plan: Plan, follow: Callable[[bool], dict[int, Forecast]]) -> dict[int, Forecast]:
    """Where fees are all that a purse bears on, the poorest branch can stand for those that differ only in money.

    That is exact until it runs short, which ends such a forecast. Only then are the purses followed one by one.
    """
    orders = plan.orders
    plain = all(
        each.goal.kind != ACTIVITY and not each.stops.aims and each.stops.purse_floor is None for each in orders
    )
    paying = len(orders) > 1 and any(aid.fee for order in orders for aid in order.aids)
    if not (plain and paying) or plan.wages or plan.care:
        return follow(False)
    pooled, last = follow(True), orders[-1].id
    if not pooled[last].ran_short or pooled[last].undecided < NOT_WORTH_FOLLOWING:
        return pooled
    return max(follow(False), pooled, key=lambda forecasts: forecasts[last].horizon)


def _follow(
    plan: Plan,
    sheet: Sheet,
    starts: Iterable[tuple[Trainee, float]],
    horizon: int,
    max_steps: int,
    pooled: bool,
    handovers: list[tuple[Trainee, float]] | None = None,
) -> dict[int, Forecast]:
    """With `handovers`, branches that come to the last order are put there, and not followed."""
    orders = plan.orders
    forecasts = {order.id: Forecast(plan.sheet.day, horizon) for order in orders}
    branches, work, assumed, ran_short = _Branches(pooled), 0, dict[str, None](), False
    for each_order in orders:
        assumed |= dict.fromkeys(attempt_at(sheet, each_order).assumed if each_order.goal.kind == ACTIVITY else ())
        forecasts[each_order.id].assumed = list(assumed)
    for start, chance in starts:
        branches.add(start, chance, None)
    for trainee, chance, gained_in in branches:
        order, day, position = trainee.order, trainee.day, trainee.position
        if order is None:
            continue
        if (work > max_steps or trainee.counsel.work > MAX_SOLVING) and day < horizon:
            horizon = day
        if handovers is not None and order is orders[-1]:
            handovers.append((trainee, chance))
        elif day >= horizon and not trainee.due:
            _leave_undecided(forecasts, orders[position:], chance)
        elif _left_to_the_solver(trainee, order):
            work += 1
            _follow_best_plan(forecasts[order.id], trainee, order, chance)
        elif ladder := _steady_ladder(trainee, order):
            work += _climb(forecasts[order.id], trainee, order, ladder, chance, horizon) // 20
        else:
            work += 1
            trainee.live(horizon, before=None if handovers is None else len(orders) - 1)
            if pooled and any(isinstance(event, Ended) and event.shortfall for event in trainee.events):
                horizon, ran_short = day, True
                _leave_undecided(forecasts, orders[position:], chance)
            else:
                _step(forecasts, branches, trainee, chance, gained_in)
    for each in forecasts.values():
        each.horizon, each.ran_short = horizon, ran_short
    return forecasts


def _leave_undecided(forecasts: dict[int, Forecast], orders: Sequence[Order], chance: float) -> None:
    for order in orders:
        forecasts[order.id].undecided += chance


def weekly_skill_odds(chances: Sequence[float], weeks: int) -> tuple[list[float], float]:
    """For one attempt a week at each chance in turn: the chance of being done by each week, and the mean weeks."""
    return _running_totals(_first_passage(chances, weeks)[0], weeks), sum(1 / chance for chance in chances)


class _Branches:
    """Trainees by the day that they have reached, each with its chance and the order of its latest gain."""

    def __init__(self, pooled: bool) -> None:
        self._pooled = pooled
        self._found: dict[Hashable, tuple[Trainee, float, int | None]] = {}
        self._waiting: list[tuple[int, int, Hashable]] = []
        self._arrivals = count()

    def add(self, trainee: Trainee, chance: float, gained_in: int | None) -> None:
        order = trainee.order
        if order is None or chance < NEGLIGIBLE:
            return
        attempts = order.stops.attempts and trainee.progress.attempts
        gained = gained_in == order.id
        upkeep = self._pooled or trainee.upkeep.purse, trainee.upkeep.days_lost, trainee.progress.spent
        key = (trainee.day, trainee.position, attempts, trainee.sheet, upkeep, gained, not trainee.due)
        if key in self._found:
            other, so_far, gained_in = self._found[key]
            trainee, chance = trainee if trainee.upkeep.purse < other.upkeep.purse else other, so_far + chance
        else:
            heappush(self._waiting, (trainee.day, next(self._arrivals), key))
        self._found[key] = trainee, chance, gained_in

    def __iter__(self) -> Iterator[tuple[Trainee, float, int | None]]:
        while self._waiting:
            yield self._found.pop(heappop(self._waiting)[2])


def _step(
    forecasts: dict[int, Forecast], branches: _Branches, trainee: Trainee, chance: float, gained_in: int | None
) -> None:
    """The trainee has lived to the next attempt. Follow each of its outcomes."""
    _count_events(forecasts, trainee, chance)
    attempt, order = trainee.due, trainee.order
    if attempt is None or order is None:
        branches.add(trainee, chance, gained_in)
        return
    *others, last = (outcome for outcome in attempt.outcomes if outcome.chance)
    for branch, outcome in (*((trainee.branch(), each) for each in others), (trainee, last)):
        share = chance * outcome.chance
        branch.suppose(outcome)
        _count_events(forecasts, branch, share)
        if outcome.success and not order.stops.waits_for_gain and gained_in != order.id:
            forecasts[order.id].done[branch.day] += share
        branches.add(branch, share, order.id if outcome.success else gained_in)


def _count_events(forecasts: dict[int, Forecast], trainee: Trainee, chance: float) -> None:
    for event in trainee.events:
        if isinstance(event, Paid):
            forecasts[event.order.id].mean_fees += chance * event.attempt.fee
        elif isinstance(event, Ended):
            forecasts[event.order.id].count(event.outcome, event.clock, chance)
    trainee.events.clear()


def _left_to_the_solver(trainee: Trainee, order: Order) -> bool:
    """It is the last order, a best plan between two attempts, and meets nothing that the solver does not foresee."""
    if not order.stops.aims or order is not trainee.plan.orders[-1] or trainee.progress.paid:
        return False
    able = not trainee.dead and trainee.hit_points > 0 and not trainee.upkeep.days_lost
    return able and (order.first_day or 0) <= trainee.day and trainee.next_step(order).ending is None


def _follow_best_plan(each: Forecast, trainee: Trainee, order: Order, chance: float) -> None:
    state = trainee.progress.spent, trainee.day, trainee.upkeep.purse
    endings, mean_cost = trainee.counsel.prospects(trainee.sheet, order, *state)
    each.mean_fees += chance * mean_cost
    for ending, clock, share in endings:
        each.count(ending, clock, chance * share)


def _steady_ladder(trainee: Trainee, order: Order) -> list[float]:
    """The chance at each step to the goal, if this is the last order and nothing but the dice can end it."""
    stops = order.stops
    if (
        order is not trainee.plan.orders[-1]
        or not stops.waits_for_gain
        or (stops.attempts, stops.last_day, stops.purse_floor) != (None, None, None)
        or trainee.progress.paid
        or trainee.progress.days_done
        or (order.first_day is not None and order.first_day > trainee.day)
        or not trainee.undisturbed
    ):
        return []
    first, climber, ladder = trainee.quote(order), trainee.branch(), []
    if first.fee or not first.steady or (stops.level is not None and first.held >= stops.level):
        return []
    while climber.order:
        attempt = climber.quote(order)
        if attempt.closed or attempt.days != first.days:
            return []
        ladder.append(attempt.chance)
        climber.resolve(True)
    ending = climber.events[-1]
    return ladder if isinstance(ending, Ended) and ending.outcome == "reached" else []


def _climb(each: Forecast, trainee: Trainee, order: Order, ladder: list[float], chance: float, horizon: int) -> int:
    """Finish a steady order by arithmetic alone, past the horizon too. Returns the attempts worked through."""
    days = trainee.quote(order).days
    arrivals, standing = _first_passage(ladder, (horizon - trainee.day) // days)
    clock = trainee.day
    for arrival in arrivals:
        clock += days
        each.done[clock] += chance * arrival
        each.over[clock] += chance * arrival
    for step, share in enumerate(standing):
        each.late += chance * share
        each.late_days += chance * share * (clock - each.today + days * sum(1 / odds for odds in ladder[step:]))
    return len(arrivals)


def _first_passage(ladder: Sequence[float], attempts: int) -> tuple[list[float], list[float]]:
    """The chance of reaching the top at each attempt, and of standing on each step after the last."""
    standing, arrivals = [1.0] + [0.0] * (len(ladder) - 1), list[float]()
    while len(arrivals) < attempts and sum(standing) > NEGLIGIBLE:
        rising = 0.0
        for step, chance in enumerate(ladder):
            here = standing[step]
            standing[step] = here * (1 - chance) + rising
            rising = here * chance
        arrivals.append(rising)
    return arrivals, standing


def _running_totals(chances: Sequence[float], length: int = 0) -> list[float]:
    totals = [min(1.0, total) for total in accumulate(chances)]
    return totals + totals[-1:] * (length - len(totals))
