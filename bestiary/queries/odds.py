"""The bands of an encounter as its referee sees them, and the exact odds of its sides."""

from collections import defaultdict
from typing import NamedTuple

from rules.fights.effects import suggested_riders
from rules.fights.fight import SideOdds, Squad, morale_check, side_odds
from rules.fights.fighters import Creature
from rules.fights.state import PREPARED, Band, Combatant, State
from rules.monsters.averages import averages_of
from rules.monsters.in_play import Stat, stat_rows
from rules.monsters.listing import Monster

HIT_DICE_COMPARED = 9

# Each band and character that stands, by their numbers, with whether it is on the party's side.
Squads = dict[tuple[int, int], tuple[bool, Squad]]


class Odds(NamedTuple):
    party: SideOdds
    foes: SideOdds


class Troop(NamedTuple):
    band: Band
    creature: Monster
    rows: list[list[Stat]]
    members: list[Combatant]
    commander: Combatant | None
    by_hit_dice: list[tuple[int, Odds | None]]
    suggested: list[str]  # riders that wait for the referee's word
    morale_is_due: bool

    @property
    def standing(self) -> int:
        return sum(member.standing for member in self.members)

    @property
    def holds(self) -> float:
        return morale_check(self.creature.morale or 0).chance

    @property
    def lurking(self) -> bool:
        return any(member.standing and member.place.hidden for member in self.members)


def odds_in(state: State) -> Odds | None:
    return _odds(_squads(state))


def troops_in(state: State) -> list[Troop]:
    squads, book = _squads(state), state.rulebook
    troops = []
    for number, band in state.bands.items():
        monster = band.place.figures
        if members := state.members_of(number):
            troop = Troop(
                band,
                monster,
                stat_rows(monster, book),
                members,
                state.combatants.get(band.place.commander),
                _by_hit_dice(state, band, squads),
                suggested_riders(book, monster),
                state.morale_is_due(number),
            )
            troops.append(troop)
    return troops


def _odds(squads: Squads) -> Odds | None:
    party, foes = ([squad for allied, squad in squads.values() if allied == side] for side in (True, False))
    return Odds(side_odds(party, foes), side_odds(foes, party)) if party and foes else None


def _squads(state: State) -> Squads:
    groups = defaultdict(list)
    for each in state.combatants.values():
        if each.standing:
            groups[each.band, each.character].append(each)
    return {
        key: (alike[0].place.allied, Squad(alike[0].fighter, len(alike), sum(each.hit_points for each in alike)))
        for key, alike in groups.items()
    }


def _by_hit_dice(state: State, band: Band, squads: Squads) -> list[tuple[int, Odds | None]]:
    """The odds as they stand, and as they would be at other Hit Dice with average hit points."""
    key = band.number, 0
    if state.clock.stage != PREPARED or not band.source.generic or key not in squads:
        return []
    span, chosen = range(band.source.hd_low, band.source.hd_high + 1), band.place.figures.hd_low
    rows, heads, averages = [], squads[key][1].heads, averages_of(state.rulebook)
    for hd in sorted(sorted({*span, chosen}, key=lambda hd: abs(hd - chosen))[:HIT_DICE_COMPARED]):
        monster = band.source.at(hd, averages)
        tried = {key: (band.place.allied, Squad(Creature(monster, state.rulebook), heads, heads * (monster.hp or 0)))}
        rows.append((hd, _odds(squads if hd == chosen else squads | tried)))
    return rows
