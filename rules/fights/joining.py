"""Who is in a fight, and how they stand. The referee can change all of it in the middle of one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rules.basics.dice import Expression
from rules.basics.errors import RuleError, about
from rules.basics.rolls import Rolled
from rules.character import health
from rules.character.procedures import check_troops
from rules.fights.bout import Bout, die_of
from rules.fights.effects import with_riders
from rules.fights.fighters import Creature
from rules.fights.rounds import take_places, take_turn
from rules.fights.state import MAX_BANDS, MAX_COMBATANTS, PREPARED, Band, BandPlace, Combatant, Place
from rules.monsters.averages import averages_of
from rules.monsters.listing import MAX_HIT_POINTS, Monster

How = Literal["hide", "show", "leave", "return", "release", "change sides", "act", "stabilise", "forgo"]


@dataclass(frozen=True)
class ChooseParty:
    """Characters who are not `staying` leave. Those `joining` get their numbers here."""

    staying: Collection[int]
    joining: Sequence[Combatant] = ()

    def play(self, bout: Bout) -> None:
        bout.require_open()
        for each in list(bout.combatants.values()):
            if each.character:
                bout.place(each.number, gone=each.character not in self.staying)
        _admit(bout, [each.placed(allied=True) for each in self.joining])
        bout.sum_up("The party is chosen")


@dataclass(frozen=True)
class AddBand:
    listing: Monster
    count: Expression
    hd: int | None = None
    name: str = ""
    rolled_hit_points: bool = False
    allied: bool = False
    hidden: bool = False
    undead: bool = False

    def play(self, bout: Bout) -> None:
        bout.require_open()
        throw, listing = self.count.roll(bout.dice), self.listing
        if self.count.pools:
            rolled = Rolled("free", "How many", str(self.count), throw)
            bout.say(f"{listing.name}: how many", die=die_of(listing.name, rolled))
        elif throw.total < 1:
            raise RuleError("Add at least one creature.")
        if len({each.band for each in bout.state.in_order} - {0}) >= MAX_BANDS:
            raise RuleError(f"An encounter holds at most {MAX_BANDS} bands of creatures.")
        figures = listing.at(listing.hd_low if self.hd is None else self.hd, averages_of(bout.rulebook))
        place = BandPlace(self.name or listing.name, figures, self.rolled_hit_points, self.allied, undead=self.undead)
        number, heads = max(bout.bands, default=0) + 1, max(1, throw.total)
        bout.bands[number] = Band(number, listing, place)
        _add_creatures(bout, number, heads, hidden=self.hidden)
        bout.sum_up(f"{heads} × {place.name} added")
        if bout.state.running and not self.hidden:
            arrival = f"{heads} × {place.name} join the fight" if heads > 1 else f"{place.name} joins the fight"
            bout.say(arrival, f"{arrival}.")


@dataclass(frozen=True)
class Resize:
    band: int
    heads: int

    def play(self, bout: Bout) -> None:
        band, members = bout.state.band(self.band), bout.state.members_of(self.band)
        if bout.state.clock.stage != PREPARED:
            raise RuleError("Their number is chosen before the fight starts. Add reinforcements, or let some flee.")
        for each in members[self.heads :]:
            bout.place(each.number, gone=True)
        hidden = bool(members) and members[-1].place.hidden
        _add_creatures(bout, self.band, max(0, self.heads - len(members)), hidden=hidden)
        bout.sum_up(f"{band}: now {self.heads}")


@dataclass(frozen=True)
class Scale:
    band: int
    hd: int

    def play(self, bout: Bout) -> None:
        band = bout.state.band(self.band)
        if bout.state.clock.stage != PREPARED:
            raise RuleError("Hit Dice are chosen before the fight starts.")
        if not band.source.generic:
            raise RuleError(f"{band} has final figures, and does not scale.")
        riders = [each.rider for each in band.place.figures.attacks]
        _refigure(bout, self.band, with_riders(band.source.at(self.hd, averages_of(bout.rulebook)), riders))
        numbers = [each.number for each in bout.state.members_of(self.band)]
        _give_hit_points(bout, self.band, numbers)
        take_places(bout, numbers)
        bout.sum_up(f"{band} set to {self.hd} HD")


@dataclass(frozen=True)
class SetRiders:
    band: int
    riders: Sequence[str]  # one for each attack

    def play(self, bout: Bout) -> None:
        bout.require_open()
        band = bout.state.band(self.band)
        _refigure(bout, self.band, with_riders(band.place.figures, self.riders))
        bout.sum_up(f"{band}: riders set")


@dataclass(frozen=True)
class ChangeBand:
    """In a fight, a change of command tells on the order from the next round."""

    band: int
    name: str
    allied: bool
    commander: int = 0
    in_contact: bool = True
    undead: bool | None = None

    def play(self, bout: Bout) -> None:
        bout.require_open()
        given = {name: value for name, value in vars(self).items() if name != "band" and value is not None}
        bout.place_band(self.band, **given)
        for each in list(bout.combatants.values()):
            if each.band == self.band:
                bout.combatants[each.number] = replace(each.placed(allied=self.allied), kind=self.name)
        if self.commander:
            commander = bout[self.commander]
            if not commander.sheet or not bout.state.has_command or commander.place.allied != self.allied:
                raise RuleError("Troops follow a character on their own side who has the Command skill.")
            with about(commander):
                check_troops(commander.sheet, bout.state.troops_under(self.commander))
        if not bout.state.running:
            take_places(bout, list(bout.combatants))
        bout.sum_up(f"{self.name} changed")


@dataclass(frozen=True)
class Move:
    numbers: Sequence[int]
    how: How

    def play(self, bout: Bout) -> None:
        bout.require_open()
        if not self.numbers:
            raise RuleError("Nobody is left for that.")
        for each in [bout[number] for number in self.numbers]:
            said = self._move(bout, each)
        many = f"{len(self.numbers)} × {each.kind if each.band else 'combatant'}"
        bout.sum_up(f"{many if len(self.numbers) > 1 else each}: {said}")

    def _move(self, bout: Bout, each: Combatant) -> str:
        match self.how:
            case "hide" | "show":
                bout.place(each.number, hidden=self.how == "hide")
                return "hidden" if self.how == "hide" else "shown"
            case "leave" | "return":
                bout.place(each.number, gone=self.how == "leave")
                return "gone" if self.how == "leave" else "back"
            case "release":
                bout.place(each.number, held_by=0)
                return "let go"
            case "forgo":
                bout.place(each.number, owed=False)
                return "does nothing"
            case "act":
                bout.require_running()
                take_turn(bout, each.number)
                return "takes the turn"
            case "stabilise":
                bout.record(each.number, health.stabilise(each.sheet) if each.sheet else [], "In a fight")
                return "stabilised"
        if each.band:
            raise RuleError("Creatures change sides together. Edit their band.")
        bout.place(each.number, allied=not each.place.allied)
        return "changes sides"


@dataclass(frozen=True)
class Adjust:
    """The referee's word on one combatant. What is None stays as it is."""

    number: int
    hit_points: int | None = None
    max_hit_points: int | None = None
    lifted: Collection[str] = ()
    imposed: Mapping[str, int] = field(default_factory=dict)

    def play(self, bout: Bout) -> None:
        bout.require_open()
        each = bout[self.number]
        most = each.max_hit_points if self.max_hit_points is None else self.max_hit_points
        if most != each.max_hit_points:
            if each.character:
                raise RuleError("A character's maximum is changed on the sheet.")
            if not 1 <= most <= MAX_HIT_POINTS:
                raise RuleError(f"A creature has from 1 to {MAX_HIT_POINTS:,} hit points.")
            unhurt = each.hit_points == each.max_hit_points
            bout.say(f"{each}: at most {most} hp")
            each = bout.place(
                self.number, max_hit_points=most, hit_points=most if unhurt else min(most, each.hit_points)
            )
        if self.hit_points is not None and self.hit_points != each.hit_points:
            if self.hit_points > most:
                raise RuleError(f"{each} has at most {most} hit points. Raise the maximum too.")
            bout.wound(self.number, each.hit_points - self.hit_points, "In a fight")
        for key in self.lifted:
            bout.lift(self.number, key)
        for key, rounds in self.imposed.items():
            bout.impose(self.number, key, rounds)
        bout.sum_up(f"{each} changed by hand")


def _admit(bout: Bout, joining: Sequence[Combatant]) -> list[int]:
    """Whoever comes after their place in the order has passed waits for the next round."""
    _require_room(bout, len(joining))
    numbers = [max(bout.combatants, default=0) + index for index in range(1, len(joining) + 1)]
    bout.combatants.update(
        (number, replace(each, number=number)) for number, each in zip(numbers, joining, strict=True)
    )
    take_places(bout, numbers)
    if acting := bout.state.acting:
        for number in (number for number in numbers if bout[number].rank < acting.rank):
            bout.place(number, acted_in=bout.state.clock.round)
    return numbers


def _require_room(bout: Bout, joining: int) -> None:
    if (total := len(bout.state.in_order) + joining) > MAX_COMBATANTS:
        raise RuleError(f"An encounter holds at most {MAX_COMBATANTS} combatants, and that would make {total:,}.")


def _add_creatures(bout: Bout, band: int, heads: int, *, hidden: bool) -> None:
    _require_room(bout, heads)
    place, book = bout.bands[band].place, bout.rulebook
    one = Combatant(0, place.name, Creature(place.figures, book), book, Place(place.allied, hidden=hidden), band)
    _give_hit_points(bout, band, _admit(bout, [one] * heads))


def _give_hit_points(bout: Bout, band: int, numbers: Sequence[int]) -> None:
    place = bout.bands[band].place
    for number in numbers:
        hit_points = place.figures.hp or 1
        if place.rolled_hit_points:
            rolled = place.figures.roll_hit_points(bout.dice)
            bout.say(f"{place.name}: hit points", die=die_of(place.name, rolled))
            hit_points = rolled.throw.total
        bout.place(number, hit_points=hit_points, max_hit_points=hit_points)


def _refigure(bout: Bout, band: int, figures: Monster) -> None:
    bout.place_band(band, figures=figures)
    creature = Creature(figures, bout.rulebook)
    for each in list(bout.combatants.values()):
        if each.band == band:
            bout.combatants[each.number] = replace(each, plain=creature)
