"""What an order with aims does next: the first move of the best plan from where it stands."""

from functools import lru_cache
from math import inf
from typing import NamedTuple

from rules.basics.words import counted
from rules.character.sheet import Sheet
from rules.downtime.aims import Question, Stage, Terrain, climb, outgoings, sheet_reaching, stage_of, unmet, ways_to_try
from rules.downtime.goals import Quote, quote
from rules.downtime.plans import Ending, Order, Plan, Progress
from rules.downtime.solver import MAX_WORK, Solution, TooLarge


class Step(NamedTuple):
    attempt: Quote  # barred, with the reason, if the order is at its end
    day: int  # on which it begins
    ending: Ending | None = None


class Prospects(NamedTuple):
    endings: list[tuple[Ending, int, float]]  # each with its clock and chance
    mean_cost: float


class Counsel:
    """For one character's plan. It keeps its solutions, as one serves for all the rolls and branches that follow."""

    def __init__(self, plan: Plan) -> None:
        self.absences = sorted(plan.absences, key=lambda absence: absence.first_day)
        self.living_cost = plan.sheet.rulebook.options.living_cost if plan.pays_keep else 0
        self.wages = plan.wages
        self.work = 0
        self.refused = False  # something was too large
        self._solved: dict[Question, list[tuple[Terrain, Solution]]] = {}

    def step(self, sheet: Sheet, order: Order, progress: Progress, day: int, purse: int) -> Step:
        if choice := still_wanted(sheet, order, progress).choice:
            return Step(quote(sheet, *choice), day)
        stage, spent = stage_of(sheet), progress.spent
        try:
            terrain, solution = self._solve(self._question(sheet, order, spent, day, purse), stage, day, spent)
        except TooLarge as refusal:
            return _last_step(sheet, order, day, "halted", str(refusal))
        while move := solution.move(stage, day, spent):
            if move.choice:
                return Step(quote(sheet.on(day), *move.choice), day)
            day = move.clock
        reason = _why_over(sheet.on(day), order, terrain, terrain.least_days(stage))
        return _last_step(sheet, order, day, _ending(terrain, stage, day), reason)

    def prospects(self, sheet: Sheet, order: Order, spent: int, day: int, purse: int) -> Prospects:
        """From a day between two attempts, on which the order has a step to take."""
        stage = stage_of(sheet)
        terrain, solution = self._solve(self._question(sheet, order, spent, day, purse), stage, day, spent)
        course = solution.course(stage, day, spent)
        self.work += course.work
        endings = [(_ending(terrain, *place), place[1], chance) for place, chance in course.endings.items()]
        return Prospects(endings, course.mean_cost)

    def _question(self, sheet: Sheet, order: Order, spent: int, day: int, purse: int) -> Question:
        last_day, budget = order.stops.last_day or 0, order.stops.budget
        absences = tuple(each for each in self.absences if each.first_day <= last_day)
        costs = self.living_cost, self.wages
        means = purse + spent + outgoings(*costs, day)
        if means - outgoings(*costs, last_day) >= budget:
            # All purses that outlast the budget have the same answer.
            means, costs = budget, (0, ())
        return Question(sheet.rulebook, order.stops.aims, order.lessons, last_day, budget, absences, means, *costs)

    def _solve(self, question: Question, stage: Stage, day: int, spent: int) -> tuple[Terrain, Solution]:
        known = self._solved.setdefault(question, [])
        for terrain, solution in known:
            if solution.covers(stage, day, spent):
                return terrain, solution
        solved = _solved(question, stage, day, spent)
        self.work += solved[1].work if solved else MAX_WORK
        if solved is None:
            self.refused = True
            raise TooLarge
        known.append(solved)
        return solved


def still_wanted(sheet: Sheet, order: Order, progress: Progress) -> Progress:
    """An attempt under way is dropped if its aim has been met in some other way, or barred."""
    if progress.choice is None:
        return progress
    goal = progress.choice.goal
    wanted = any(aim.goal == goal for aim in unmet(sheet, order.stops.aims)) and not quote(sheet, goal).barred
    return progress if wanted else progress.afresh()


@lru_cache(64)
def _solved(question: Question, stage: Stage, day: int, spent: int) -> tuple[Terrain, Solution] | None:
    """None if it is too large, which is as well worth remembering."""
    try:
        terrain = Terrain(question, stage, day)
        return terrain, Solution(terrain, stage, day, spent)
    except TooLarge:
        return None


def _ending(terrain: Terrain, stage: Stage, day: int) -> Ending:
    """It halts, and so can be resumed, unless the days have simply run out."""
    if terrain.reached(stage):
        return "reached"
    return "stopped" if terrain.end - day < terrain.least_days(stage) < inf else "halted"


def _last_step(sheet: Sheet, order: Order, day: int, ending: Ending, reason: str) -> Step:
    aims = unmet(sheet, order.stops.aims) or order.stops.aims
    return Step(quote(sheet, aims[0].goal)._replace(barred=reason), day, ending)


def _why_over(sheet: Sheet, order: Order, terrain: Terrain, least_days: float) -> str:
    aims, days_left = order.stops.aims, max(0, terrain.end - sheet.day)
    if not least_days:
        return "All that it aims for is reached."
    furthest = sheet_reaching(sheet, aims)
    for aim in unmet(furthest, aims):
        return quote(furthest, aim.goal).barred
    if least_days > days_left:
        return f"Even if every roll succeeds it takes {counted(int(least_days), 'day')}, with {days_left:,} left."
    for _, attempt in climb(sheet, aims):
        ways = ways_to_try(sheet, attempt, order.lessons)
        if not ways:
            return f"{attempt.title}: {attempt.lacking or 'A new class needs a tutor.'} None is to be had."
        if ways[-1].closed:
            return f"{attempt.title}: {ways[-1].closed} No tutor at hand makes up for that."
    if any(each.last_day is None or each.last_day >= sheet.day for each in terrain.question.absences):
        return "With the absences that are booked, the free days or the money are too few."
    return "The money that it may still spend does not cover the fees."
