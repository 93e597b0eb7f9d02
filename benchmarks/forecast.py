"""A five-year forecast of Stealth 3 to 6 against 13, beside the same chain through icepool's `Die.map`."""

from collections.abc import Callable
from statistics import median
from time import perf_counter

import icepool

from rules.basics.calendar import WEEK
from rules.book.rulebook import build_rulebook
from rules.character.facts import THIRDS, Tally
from rules.character.opening import Opening, opening_balance
from rules.character.sheet import Sheet
from rules.downtime.forecast import forecast
from rules.downtime.goals import Goal
from rules.downtime.plans import Order, Plan, Stops

WEEKS, TARGET, START, GOAL = 260, 13, 3, 6
BOOK = build_rulebook("empress")
SCORES = dict.fromkeys(BOOK.ruleset.attributes, TARGET)
OPENING = opening_balance(BOOK, Opening(SCORES, {BOOK.paths["specialist"]: 1}, {"stealth": (START - 1) * THIRDS}))
# Neither side is timed on working out the chance of a single roll.
STEPS = {level: ((level + 1) @ icepool.d6 <= TARGET).if_else(level + 1, level) for level in range(START, GOAL)}


def own() -> list[float]:
    order = Order(1, Goal("skill", "stealth"), Stops(level=GOAL))
    plan = Plan(1, "Osric", Sheet(BOOK, Tally().plus(OPENING)), (order,))
    return forecast(plan, WEEKS * WEEK)[order.id].by_week(WEEKS)


def through_icepool() -> list[float]:
    levels, by_week = icepool.Die([START]), []
    for _ in range(WEEKS):
        levels = levels.map(lambda level: STEPS.get(level, level))
        by_week.append(float(levels.probability(GOAL)))
    return by_week


def milliseconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return (perf_counter() - start) * 1000


def main() -> None:
    difference = max(abs(ours - theirs) for ours, theirs in zip(own(), through_icepool(), strict=True))
    rounds = [(milliseconds(own), milliseconds(through_icepool)) for _ in range(15)]
    ours, theirs = (median(times) for times in zip(*rounds, strict=True))
    print(f"Whetstone {ours:.2f} ms, icepool {theirs:.1f} ms: {ours / theirs:.3f} of the time")
    print(f"The largest difference in any week's chance: {difference:.0e}")


if __name__ == "__main__":
    main()
