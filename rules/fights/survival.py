"""The party's chances in an encounter, and in others like it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rules.basics.dice import RandomDice
from rules.fights.bout import Action
from rules.fights.joining import Resize, Scale
from rules.fights.state import MAX_COMBATANTS, Band, State
from rules.fights.step import step
from rules.fights.usual import Survival

# Fights times combatants, so that a crowd costs little more than a few. Ten thousand fights of 6 against 10.
EFFORT = 160_000
MOST_RUNS = 10_000
VARIANT_RUNS = 2_000
HIT_DICE_AROUND = 2


class Variant(NamedTuple):
    heads: int
    hd: int
    survival: Survival


def survival_in(state: State, most: int = MOST_RUNS) -> Survival:
    """The same state always gives the same estimate."""
    from rules.fights.sampler import sample  # NumPy is loaded only where a fight is simulated

    crowd = max(1, len(state.in_order))
    return sample(state, min(most, EFFORT // crowd))


def variants(state: State, band: Band) -> Iterator[Variant]:
    """With fewer and more of the band, and then at other Hit Dice. Before the fight starts."""
    heads, hd = len(state.members_of(band.number)), band.place.figures.hd_low
    counts = {heads // 2, heads - 1, heads + 1, heads + max(2, heads // 2), heads * 2}
    for count in sorted(count for count in counts if 1 <= count <= _room(state, band) and count != heads):
        yield Variant(count, hd, _with(state, band, Resize(band.number, count)))
    listed = range(band.source.hd_low, band.source.hd_high + 1) if band.source.generic else ()
    for other in (other for other in listed if 0 < abs(other - hd) <= HIT_DICE_AROUND):
        yield Variant(heads, other, _with(state, band, Scale(band.number, other)))


def number_for(state: State, band: Band, any_dead: float) -> Variant:
    """How many of the band come nearest to that chance of a death."""
    tried: dict[int, Survival] = {}

    def too_few(count: int) -> bool:
        tried[count] = _with(state, band, Resize(band.number, count))
        return tried[count].any_dead < any_dead

    # Doubling first, as large fights cost the most to simulate.
    low, high, room = 0, 1, _room(state, band)
    while too_few(high) and high < room:
        low, high = high, min(room, high * 2)
    while high - low > 1 and tried[high].any_dead >= any_dead:
        middle = (low + high) // 2
        low, high = (middle, high) if too_few(middle) else (low, middle)
    best = min(sorted(tried), key=lambda count: round(abs(tried[count].any_dead - any_dead), 2))
    return Variant(best, band.place.figures.hd_low, tried[best])


def _room(state: State, band: Band) -> int:
    return MAX_COMBATANTS - len(state.in_order) + len(state.members_of(band.number))


def _with(state: State, band: Band, change: Action) -> Survival:
    """Any creature that it makes has average hit points."""
    average = replace(band, place=replace(band.place, rolled_hit_points=False))
    changed, _ = step(replace(state, bands={**state.bands, band.number: average}), change, RandomDice(0))
    return survival_in(changed, VARIANT_RUNS)
