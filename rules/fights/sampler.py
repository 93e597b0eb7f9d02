"""Many simulated fights at once. Each blow's chances come from the real rules, and NumPy only draws from them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rules.basics.combat import INITIATIVE_DIE, Attack, Defence, hit_chances
from rules.basics.dice import parse_expression
from rules.basics.errors import RuleError
from rules.basics.odds import chances_of
from rules.fights.deeds import bears_rider, defence_against
from rules.fights.effects import Effect, read_rider
from rules.fights.fight import damage_after_save, morale_check, morale_checks_due, place_in_order
from rules.fights.state import State
from rules.fights.usual import LONGEST, MAX_RUNS, Survival, as_usual

Numbers = NDArray[np.intp]

DEADLY = 100_000  # damage that kills anyone
WIDEST = 500
CELLS = 2_000_000  # fights times combatants that are held at once
FACES = range(1, INITIATIVE_DIE.most + 1)


def sample(state: State, runs: int, seed: int = 0) -> Survival:
    if not 1 <= runs <= MAX_RUNS:
        raise RuleError(f"Simulate from 1 to {MAX_RUNS:,} fights.")
    field, random = _Field(as_usual(state)), np.random.default_rng(seed)
    size = CELLS // len(field.fighters)
    sums = sum(_Fights(field, min(size, runs - done), random).play() for done in range(0, runs, size))
    wins, down, dead, rounds = (float(total) / runs for total in np.ravel(sums))
    return Survival(wins, down, dead, rounds, runs)


@lru_cache(maxsize=1024)
def _damage_chances(attack: Attack, defence: Defence, rider: Effect, saves: float) -> dict[int, float]:
    """Of one attack with its rider, misses included."""
    extra = parse_expression(rider.damage or "0")
    if any(sum(pool.count * pool.sides for pool in dice.pools) > WIDEST for dice in (attack.damage, extra)):
        raise RuleError(f"An attack is simulated only while its dice have at most {WIDEST:,} faces in all.")
    added = defaultdict[int, float](float)
    for made, weight in ((True, saves), (False, 1 - saves)):
        for total, chance in chances_of(extra).items():
            suffered = damage_after_save(max(0, total), made=made, halves=rider.halves)
            added[DEADLY if rider.death and not made else suffered] += weight * chance
    hits = hit_chances(attack, defence)
    chances = defaultdict(float, {0: 1 - sum(hits.values())})
    for damage, chance in hits.items():
        for more, weight in added.items() if bears_rider(attack, damage) else [(0, 1.0)]:
            chances[min(DEADLY, damage + more)] += chance * weight
    return chances


class _Blow:
    """One attack against each of the other side. Their running totals of chance lie end to end, a unit to each."""

    def __init__(self, chances: list[dict[int, float]], kinds: Numbers) -> None:
        self.kinds = kinds
        self.damage = np.array([damage for each in chances for damage in each])
        totals = [np.cumsum([*each.values()]) for each in chances]
        self.bounds = np.concatenate([kind + each / each[-1] for kind, each in enumerate(totals)])

    def draw(self, targets: Numbers, luck: NDArray[np.float64]) -> Numbers:
        found = np.searchsorted(self.bounds, self.kinds[targets] + luck, side="right")
        damage: Numbers = self.damage[np.minimum(found, len(self.damage) - 1)]
        return damage


class _Field:
    """What is the same in every fight. Fighters go by their index."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.fighters = [each for each in state.combatants.values() if each.standing]
        self.sides = [
            [i for i, each in enumerate(self.fighters) if each.place.allied == side] for side in (False, True)
        ]
        self._blows: dict[tuple[object, ...], _Blow] = {}
        self.blows = [list(self._blows_of(index)) for index in range(len(self.fighters))]
        self.band_of = np.array([each.band for each in self.fighters])

    def _blows_of(self, index: int) -> Iterator[_Blow]:
        doer = self.fighters[index]
        routine = doer.fighter.usual
        for attack, text in routine.blows:
            key = attack._replace(name="", working=""), text, routine.missile, doer.place.allied
            if key not in self._blows:
                rider = read_rider(self.state.rulebook, text) if text else Effect()
                kinds: dict[tuple[Defence, float], int] = {}
                by_index = np.zeros(len(self.fighters), np.intp)
                for other in self.sides[not doer.place.allied]:
                    target = self.fighters[other]
                    saves = target.fighter.save(rider.save).chance if rider.save else 0.0
                    by_index[other] = kinds.setdefault((defence_against(routine, target), saves), len(kinds))
                self._blows[key] = _Blow([_damage_chances(key[0], armour, rider, s) for armour, s in kinds], by_index)
            yield self._blows[key]


class _Morale:
    """A band's nerve in every fight."""

    def __init__(self, field: _Field, number: int, runs: int) -> None:
        state = field.state
        members, place = state.members_of(number), state.bands[number].place
        self.members = np.flatnonzero(field.band_of == number)
        self.alone, most = len(members) == 1, members[0].max_hit_points
        self.holds = morale_check(place.figures.morale or 0).chance
        self.lost_before = sum(each.fallen for each in members)
        self.answered = np.full(runs, place.morale_checks)
        # The checks that are due, by hit points for one alone, and else by losses.
        cases = [(0, left) for left in range(most + 1)] if self.alone else [(n, 0) for n in range(len(members) + 1)]
        self.due = np.array([morale_checks_due(len(members), losses, left, most) for losses, left in cases])


class _Fights:
    def __init__(self, field: _Field, runs: int, random: np.random.Generator) -> None:
        self.field, self.runs, self.random = field, runs, random
        self.hit_points = np.tile(np.array([[each.hit_points] for each in field.fighters], np.int32), runs)
        self.up = np.ones(self.hit_points.shape, bool)
        # Each side's standing fighters fill the first `left` of its slots, so that picking one costs the same for any.
        self.slots = [np.tile(np.array(side, np.int16)[:, None], runs) for side in field.sides]
        self.left = [np.full(runs, len(side)) for side in field.sides]
        self.slot_of = np.zeros(self.hit_points.shape, np.int16)
        for side in field.sides:
            self.slot_of[side] = np.arange(len(side))[:, None]
        self.going = np.ones(runs, bool)
        fearful = (number for number, band in field.state.bands.items() if band.place.may_break)
        self.morale = {number: _Morale(field, number, runs) for number in fearful if number in field.band_of}
        self.dice = {(each.band, each.character): self._dice(runs) for each in field.fighters}

    def play(self) -> Numbers:
        """How many fights were won, had someone down and had someone dead, and the sum of their rounds."""
        rounds = 0
        for _ in range(LONGEST):
            if not len(going := np.flatnonzero(self.going)):
                break
            rounds += len(going)
            for index, fights in self._turns(going):
                if len(fights := fights[self.up[index, fights] & self.going[fights]]):
                    self._act(index, fights)
        party = [index for index in self.field.sides[True] if self.field.fighters[index].character]
        lowest = self.hit_points[party].min(axis=0, initial=DEADLY)
        dead = lowest <= self.field.state.rulebook.numbers["dead_at"]
        return np.array([(self.left[False] == 0).sum(), (lowest <= 0).sum(), dead.sum(), rounds])

    def _dice(self, count: int) -> NDArray[np.int8]:
        return self.random.integers(FACES.start, FACES.stop, count, np.int8)

    def _turns(self, going: Numbers) -> Iterator[tuple[int, Numbers]]:
        """In order: each fighter, and the fights in which this is their turn."""
        field = self.field
        if field.state.by_side:
            party_first = self._dice(len(going)) >= self._dice(len(going))
            for side, fights in ((True, going[party_first]), (False, going), (True, going[~party_first])):
                yield from ((index, fights) for index in field.sides[side])
            return
        turns = (
            (place_in_order(each.fighter.initiative + face, each.place.allied, each.number), index, face)
            for index, each in enumerate(field.fighters)
            for face in (FACES if field.state.initiative_die else [0])
        )
        for _, index, face in sorted(turns):
            each = field.fighters[index]
            yield index, going[self.dice[each.band, each.character][going] == face] if face else going

    def _act(self, index: int, fights: Numbers) -> None:
        side = not self.field.fighters[index].place.allied
        picked = (self.random.random(len(fights)) * self.left[side][fights]).astype(np.intp)
        targets = self.slots[side][picked, fights].astype(np.intp)
        left = before = self.hit_points[targets, fights]
        for blow in self.field.blows[index]:
            left = np.where(left > 0, left - blow.draw(targets, self.random.random(len(fights))), left)
        hurt = left < before
        targets, fights, left = targets[hurt], fights[hurt], left[hurt]
        self.hit_points[targets, fights] = left
        self._remove(side, targets[left <= 0], fights[left <= 0])
        bands = self.field.band_of[targets]
        for number in self.morale.keys() & set(np.unique(bands).tolist()):
            self._check(
                self.morale[number], side, fights[(bands == number) & (self.morale[number].alone | (left <= 0))]
            )

    def _check(self, morale: _Morale, side: bool, fights: Numbers) -> None:
        left = self.hit_points[morale.members[:, None], fights]
        due = morale.due[np.maximum(0, left[0]) if morale.alone else morale.lost_before + (left <= 0).sum(axis=0)]
        checking = due > morale.answered[fights]
        morale.answered[fights[checking]] = due[checking]
        broken = fights[checking][self.random.random(checking.sum()) >= morale.holds]
        for index in morale.members if len(broken) else ():
            fleeing = broken[self.up[index, broken]]
            self._remove(side, np.full(len(fleeing), index), fleeing)

    def _remove(self, side: bool, indexes: Numbers, fights: Numbers) -> None:
        """The last who stands takes the slot of each who goes."""
        self.up[indexes, fights] = False
        self.left[side][fights] -= 1
        slots, last = self.slot_of[indexes, fights], self.slots[side][self.left[side][fights], fights]
        self.slots[side][slots, fights] = last
        self.slot_of[last, fights] = slots
        self.going[fights[self.left[side][fights] == 0]] = False
