"""Exact chances for the game's own rolls."""

from collections.abc import Mapping
from functools import lru_cache

import icepool

from rules.basics.dice import Expression


@lru_cache(maxsize=4096)
def chance_at_most(count: int, target: int) -> float:
    """The chance that `count` d6 come to `target` or less."""
    return float((count @ icepool.d(6)).probability("<=", target))


@lru_cache(maxsize=4096)
def chance_up_to(dice: Expression, total: int) -> float:
    """The chance that the dice, with their bonus, come to `total` or less."""
    return float(_die(dice).probability("<=", total))


@lru_cache(maxsize=256)
def chances_of(dice: Expression) -> Mapping[int, float]:
    """Of each total."""
    rolled = _die(dice)
    return {total: ways / rolled.denominator() for total, ways in rolled.items()}


def _die(dice: Expression) -> icepool.Die:
    return sum((pool.sign * (pool.count @ icepool.d(pool.sides)) for pool in dice.pools), icepool.Die([dice.bonus]))


def chance_on_d20(needed: int) -> float:
    """The chance that a d20 shows `needed` or more."""
    return min(20, max(0, 21 - needed)) / 20


def exact_percent(chance: float) -> str:
    """To two decimals. Only a certainty shows as 0% or 100%."""
    if 1e-12 < chance < 0.00005:
        return "<0.01%"
    if 0.99995 <= chance < 1 - 1e-12:
        return ">99.99%"
    return f"{abs(chance):.2%}"


def percent(chance: float) -> str:
    """A chance in whole percent. Only a certainty shows as 0% or 100%."""
    if 1e-12 < chance < 0.005:
        return "<1%"
    if 0.995 <= chance < 1 - 1e-12:
        return ">99%"
    return f"{abs(chance):.0%}"
