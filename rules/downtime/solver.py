"""The best plan, by working backwards from the last day. It knows moves, days and money, and nothing of sheets.

A place is a stage of training on a day. Each has one row of values, with a cell for every sum that fees can add up to.
"""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from heapq import heappop, heappush
from typing import Any, NamedTuple, Protocol

from rules.basics.errors import RuleError

# Work is counted in moves tried on a cell, so that a question is refused on every machine or on none.
MAX_WORK = 3_000_000
MOVE_WORK, SUM_WORK, STATE_WORK = 50, 3, 12
# A value is the chance less a little for each copper, so that the cheaper of two equal chances wins.
COPPER, WHOLE_BUDGET = 1e-13, 1e-9
NOISE = 1e-14  # a move must win by more than rounding could give it, or else the one listed first is kept

Place = tuple[Any, int]


class TooLarge(RuleError):
    def __init__(self) -> None:
        super().__init__(
            "That is too much to work out exactly. Name fewer goals or levels, a nearer date, or a smaller sum."
        )


class Move(NamedTuple):
    choice: Any  # None for waiting, which is only done when no other move can be paid for
    chance: float
    fee: int
    clock: int  # when it is over
    gain: Hashable  # the stage that a success leads to


class Ground(Protocol):
    @property
    def end(self) -> int:
        """The clock after the last day."""

    @property
    def budget(self) -> int: ...

    def reached(self, stage: Any) -> bool: ...

    def moves(self, stage: Any, day: int) -> Sequence[Move]:
        """Those that are over by the end. Any waiting comes last."""

    def allowance(self, day: int) -> int:
        """The most that can have been spent in all, once a fee is paid on that day. It never rises."""


class Course(NamedTuple):
    """How the best plan turns out."""

    endings: dict[Place, float]  # the chance of stopping at each
    chance: float
    mean_cost: float
    work: int


def worth_trying(moves: Iterable[Move]) -> list[Move]:
    """Of moves at one goal, those with a better chance than any that is no dearer."""
    kept: list[Move] = []
    for move in sorted(moves, key=lambda move: (move.fee, -move.chance)):
        if not kept or move.chance > kept[-1].chance:
            kept.append(move)
    return kept


class Solution:
    """The best move in every state that can follow the first. It is the same whichever state was the first."""

    def __init__(self, ground: Ground, stage: Hashable, day: int, spent: int) -> None:
        self.ground, self.work = ground, 0
        self._moves: dict[Place, Sequence[Move]] = {}  # in date order
        self._most_spent: dict[Place, int] = {(stage, day): spent}
        self._explore(stage, day, spent)
        paid = [(move.fee, move.clock - day) for (_, day), moves in self._moves.items() for move in moves if move.fee]
        self.fees = sorted({fee for fee, _ in paid})
        self._shortest = min((days for _, days in paid), default=1)
        self._tight = bool(paid) and spent > self._carefree(day)
        self._sums = self._add_up(spent) if self._tight else [spent]
        self._cells = {total: cell for cell, total in enumerate(self._sums)}
        self._after = {fee: self._cells_after(fee) for fee in (0, *self.fees)}
        spans = {place: self._span(place) for place, moves in self._moves.items() if moves}
        self._count(sum(len(span) * len(self._moves[place]) + span.stop // 8 for place, span in spans.items()))
        self._picks: dict[Place, bytes] = {}
        self._work_backwards(spans)
        self._courses: dict[tuple[Place, int], Course] = {}
        self._count(self.course(stage, day, spent).work)

    def covers(self, stage: Hashable, day: int, spent: int) -> bool:
        least, most = self._sums[0], self._most_spent.get((stage, day), -1)
        return least <= spent <= most and (spent in self._cells or not self._tight)

    def move(self, stage: Hashable, day: int, spent: int) -> Move | None:
        """None once the goals are reached, or out of reach."""
        return self._move((stage, day), self._cell(spent))

    def course(self, stage: Hashable, day: int, spent: int) -> Course:
        start = (stage, day), self._cell(spent)
        if start not in self._courses:
            self._courses[start] = self._follow(*start)
        return self._courses[start]

    def _count(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise TooLarge

    def _explore(self, first: Hashable, first_day: int, spent: int) -> None:
        most_spent, days, stages = self._most_spent, [first_day], {first_day: [first]}
        while days:
            day = heappop(days)
            allowance = self.ground.allowance(day)
            for stage in stages.pop(day):
                offered = self.ground.moves(stage, day)
                self._count(MOVE_WORK * (1 + len(offered)))
                moves = self._moves[stage, day] = [m for m in offered if not m.fee or spent + m.fee <= allowance]
                before = most_spent[stage, day]
                for _, _, fee, clock, gain in moves:
                    after = min(before + fee, allowance) if fee else before
                    if clock not in stages:
                        heappush(days, clock)
                        stages[clock] = []
                    for place in ((gain, clock), (stage, clock)):
                        if (known := most_spent.get(place)) is None:
                            stages[clock].append(place[0])
                        if known is None or known < after:
                            most_spent[place] = after

    def _carefree(self, day: int) -> int:
        """Whoever has spent no more than this can pay for any attempts that there is still time for."""
        end = self.ground.end
        return self.ground.allowance(end - 1) - (end - day) // self._shortest * self.fees[-1]

    def _add_up(self, spent: int) -> list[int]:
        most, sums, newest = max(self._most_spent.values()), {spent}, {spent}
        while newest:
            self._count(SUM_WORK * len(newest) * len(self.fees))
            newest = {total + fee for total in newest for fee in self.fees if total + fee <= most} - sums
            sums |= newest
        return sorted(sums)

    def _cell(self, spent: int) -> int:
        return self._cells[spent] if self._tight else 0

    def _cells_after(self, fee: int) -> list[int]:
        return [self._cell(total + fee) for total in self._sums if not self._tight or total + fee <= self._sums[-1]]

    def _span(self, place: Place) -> range:
        """The cells to work out. Those before them are as the first, since money is no object there."""
        stop = bisect_right(self._sums, self._most_spent[place])
        carefree = bisect_right(self._sums, self._carefree(place[1])) if self._tight else 0
        return range(max(0, min(carefree, stop) - 1), stop)

    def _work_backwards(self, spans: dict[Place, range]) -> None:
        ground, sums = self.ground, self._sums
        won, lost = array("d", [1.0]) * len(sums), array("d", [0.0]) * len(sums)
        copper = min(COPPER, WHOLE_BUDGET / max(1, ground.budget))
        values: dict[Place, array[float]] = {}
        for place, moves in reversed(self._moves.items()):
            stage, day = place
            if not moves:
                values[place] = won if ground.reached(stage) else lost
                continue
            first, stop = spans[place].start, spans[place].stop
            best, picks, allowance, busy = [0.0] * (stop - first), [0] * (stop - first), ground.allowance(day), first
            for pick, (choice, chance, fee, clock, gain) in enumerate(moves, 1):
                success, failure, miss, cost = values[gain, clock], values[stage, clock], 1 - chance, copper * fee
                start = busy if choice is None else first
                affordable = min(stop, bisect_right(sums, allowance - fee)) if fee else stop
                busy = max(busy, affordable)
                for cell, after in enumerate(self._after[fee][start:affordable], start - first):
                    value = chance * success[after] + miss * failure[after] - cost
                    if value - NOISE > best[cell]:
                        best[cell], picks[cell] = value, pick
            values[place] = array("d", best[:1]) * first + array("d", best)
            self._picks[place] = bytes(picks[:1]) * first + bytes(picks)

    def _move(self, place: Place, cell: int) -> Move | None:
        pick = self._picks[place][cell] if place in self._picks else 0
        return self._moves[place][pick - 1] if pick else None

    def _follow(self, start: Place, first_cell: int) -> Course:
        shares: defaultdict[Place, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
        endings: defaultdict[Place, float] = defaultdict(float)
        shares[start][first_cell], cost, work = 1.0, 0.0, len(self._moves)
        for place in self._moves:
            for cell, share in shares.pop(place, dict[int, float]()).items():
                work += STATE_WORK
                if (move := self._move(place, cell)) is None:
                    endings[place] += share
                    continue
                after, cost = self._after[move.fee][cell], cost + share * move.fee
                if move.chance:
                    shares[move.gain, move.clock][after] += share * move.chance
                if move.chance < 1:
                    shares[place[0], move.clock][after] += share * (1 - move.chance)
            if work > MAX_WORK:
                raise TooLarge
        chance = sum(share for (stage, _), share in endings.items() if self.ground.reached(stage))
        return Course(dict(endings), min(1.0, chance), cost, work)


class Ladder(NamedTuple):
    """One skill with one attempt a week, counted in weeks. A stage is the number of levels gained."""

    rungs: Sequence[Sequence[tuple[str, float, int]]]  # for each level: every way to try, with its chance and fee
    end: int
    budget: int

    def reached(self, stage: int) -> bool:
        return stage == len(self.rungs)

    def moves(self, stage: int, day: int) -> list[Move]:
        if self.reached(stage) or day + len(self.rungs) - stage > self.end:
            return []
        return worth_trying(Move(way, odds, fee, day + 1, stage + 1) for way, odds, fee in self.rungs[stage] if odds)

    def allowance(self, day: int) -> int:
        return self.budget
