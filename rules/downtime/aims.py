"""What a best plan can do at each stage and on each day. Every attempt and gain comes from the rules of training."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import inf, prod
from typing import NamedTuple

from rules.book.rulebook import Rulebook
from rules.character.facts import Change, Kind, Tally
from rules.character.sheet import Sheet
from rules.downtime.goals import TUTOR, Quote, quote, succeed
from rules.downtime.plans import Absence, Aim, Choice, Wage
from rules.downtime.solver import Move, TooLarge, worth_trying
from rules.downtime.teachers import Lesson

MAX_STAGES = 500
# No attempt depends on these, and leaving them out lets sheets that differ only in them share a stage.
PASSING = (Kind.COIN, Kind.WOUNDS, Kind.DAYS_LOST, Kind.HIT_POINTS, Kind.OWED_DIE, Kind.BOOK, Kind.INVESTED)

Stage = frozenset[tuple[str, str, int]]


class Question(NamedTuple):
    """All that stays the same while a plan runs."""

    rulebook: Rulebook
    aims: tuple[Aim, ...]
    lessons: tuple[Lesson, ...]
    last_day: int
    budget: int
    absences: tuple[Absence, ...]
    means: int  # the purse on day 0, had it paid no fees of this plan, and living costs and wages ever since
    living_cost: int
    wages: tuple[Wage, ...]


class Rung(NamedTuple):
    """The next success at one aim."""

    gain: Stage
    days: int
    ways: dict[Choice, Quote]


def outgoings(living_cost: int, wages: Iterable[Wage], day: int) -> int:
    """From day 0 until that day begins."""
    return living_cost * day + sum(wage.due(0, day) for wage in wages)


def stage_of(sheet: Sheet) -> Stage:
    totals = sheet.tally.totals
    return frozenset((kind, *each) for kind in totals if kind not in PASSING for each in totals[kind].items())


def unmet(sheet: Sheet, aims: Iterable[Aim]) -> list[Aim]:
    return [aim for aim in aims if quote(sheet, aim.goal).held < aim.level]


def climb(sheet: Sheet, aims: Iterable[Aim]) -> Iterator[tuple[Sheet, Quote]]:
    """One success after another, each with the sheet that it leaves, as far as nothing bars the way."""
    for aim in aims:
        while not (attempt := quote(sheet, aim.goal)).barred and attempt.held < aim.level:
            sheet = sheet.after(succeed(sheet, aim.goal, None))
            yield sheet, attempt


def sheet_reaching(sheet: Sheet, aims: Iterable[Aim]) -> Sheet:
    return [sheet, *(later for later, _ in climb(sheet, aims))][-1]


def ways_to_try(sheet: Sheet, attempt: Quote, lessons: Iterable[Lesson]) -> list[Quote]:
    """Alone, and with any one tutor and any one tome or library."""
    helping = [lesson.aid for lesson in lessons if not lesson.teacher.why_not(sheet, attempt)]
    tutors, tomes = [aid for aid in helping if aid.kind == TUTOR], [aid for aid in helping if aid.kind != TUTOR]
    # A plan cannot carry the referee's word that a new class is at hand.
    pairs = product(tutors if attempt.step == "new_class" else [None, *tutors], [None, *tomes])
    worthy: list[Quote] = []
    ways = (attempt._replace(aids=tuple(filter(None, pair))) for pair in pairs)
    for way in sorted(ways, key=lambda way: (way.fee, -way.target if way.dice else 0, len(way.aids))):
        if not way.lacking and (not worthy or (way.dice and way.target > worthy[-1].target)):
            worthy.append(way)
    return worthy


class Terrain:
    """The ground for the solver, from one stage and day on."""

    def __init__(self, question: Question, stage: Stage, day: int) -> None:
        self.question, self.end, self.budget = question, question.last_day + 1, question.budget
        sheet = _sheet(question.rulebook, stage, day)
        if prod(max(0, aim.level - quote(sheet, aim.goal).held) + 1 for aim in question.aims) > MAX_STAGES:
            raise TooLarge
        lapses = {boost.last_day + 1 for boost in sheet.boosts if boost.last_day is not None}
        returns = {each.last_day + 1 for each in question.absences if each.last_day is not None}
        self._periods = [day, *sorted(lapses)]
        self._turning_days = sorted(lapses | returns | {each.first_day for each in question.absences})
        self._rungs: dict[tuple[Stage, int], list[Rung] | None] = {}
        self._least_days: dict[Stage, float] = {}
        self._odds: dict[tuple[Stage, int, int, int], list[Move]] = {}

    def reached(self, stage: Stage) -> bool:
        return self._rungs_on(stage, 0) is None

    def allowance(self, day: int) -> int:
        return min(self.budget, self.question.means - outgoings(self.question.living_cost, self.question.wages, day))

    def least_days(self, stage: Stage) -> float:
        """If every roll succeeds. It is infinite where something bars the way."""
        if stage not in self._least_days:
            rungs = self._rungs_on(stage, 0)
            ways = (rung.days + self.least_days(rung.gain) for rung in rungs or ())
            self._least_days[stage] = 0 if rungs is None else min(ways, default=inf)
        return self._least_days[stage]

    def moves(self, stage: Stage, day: int) -> list[Move]:
        if self.reached(stage) or day + self.least_days(stage) > self.end:
            return []
        moves, period = [], self._period(day)
        for place, rung in enumerate(self._rungs_on(stage, period) or ()):
            if (clock := self._over_at(day, rung.days)) is not None:
                odds = self._odds_of(stage, place, period, self._period(clock - 1))
                moves += [Move(choice, chance, fee, clock, gain) for choice, chance, fee, _, gain in odds]
        later = bisect_right(self._turning_days, day)
        if later < len(self._turning_days) and self._turning_days[later] < self.end:
            moves.append(Move(None, 0.0, 0, self._turning_days[later], stage))
        return moves

    def _period(self, day: int) -> int:
        """How many changes to scores have lapsed by then."""
        return bisect_right(self._periods, day) - 1

    def _rungs_on(self, stage: Stage, period: int) -> list[Rung] | None:
        if (stage, period) not in self._rungs:
            book, aims, lessons = self.question[:3]
            self._rungs[stage, period] = _rungs(book, aims, lessons, stage, self._periods[period])
        return self._rungs[stage, period]

    def _odds_of(self, stage: Stage, place: int, begun: int, rolled: int) -> list[Move]:
        """An attempt must be open when it is begun, and is rolled against the score of its last day."""
        if (stage, place, begun, rolled) not in self._odds:
            rung = (self._rungs_on(stage, begun) or [])[place]
            then = _sheet(self.question.rulebook, stage, self._periods[rolled]) if begun != rolled else None
            self._odds[stage, place, begun, rolled] = worth_trying(
                Move(choice, (quote(then, *choice) if then else way).chance, way.fee, 0, rung.gain)
                for choice, way in rung.ways.items()
                if not way.closed
            )
        return self._odds[stage, place, begun, rolled]

    def _over_at(self, day: int, days: int) -> int | None:
        """The clock after an attempt begun that day. None if it cannot begin, would be lost, or would end too late."""
        clock = day + days
        for absence in self.question.absences:
            if absence.first_day < clock and (absence.last_day is None or absence.last_day >= day):
                if (
                    absence.covers(day)
                    or absence.last_day is None
                    or self.question.rulebook.options.restart_interrupted
                ):
                    return None
                clock += absence.last_day + 1 - absence.first_day
        return clock if clock <= self.end else None


def _sheet(book: Rulebook, stage: Stage, day: int) -> Sheet:
    return Sheet(book, Tally().plus(Change(Kind(kind), key, amount) for kind, key, amount in stage), day)


@lru_cache(2 * MAX_STAGES)
def _rungs(book: Rulebook, aims: Sequence[Aim], lessons: Sequence[Lesson], stage: Stage, day: int) -> list[Rung] | None:
    """None once every aim is met."""
    sheet = _sheet(book, stage, day)
    wanted = [attempt for aim in aims if (attempt := quote(sheet, aim.goal)).held < aim.level]
    rungs = [
        Rung(
            stage_of(sheet.after(succeed(sheet, attempt.goal, None))),
            attempt.days,
            {Choice(way.goal, way.aids): way for way in ways_to_try(sheet, attempt, lessons)},
        )
        for attempt in wanted
        if not attempt.barred
    ]
    return rungs if wanted else None
