"""An encounter as its referee sees it and as services change it."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from bestiary.models import Band, Combatant, Encounter, Line
from characters.queries.gear import gear_by_character
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from rules.combat import Defence
from rules.errors import RuleError
from rules.gear import Gear
from rules.monsters.averages import Averages, averages_of
from rules.monsters.fight import SideOdds, Squad, place_in_order, side_odds
from rules.monsters.fighters import Adventurer, Creature, Fighter
from rules.monsters.in_play import Stat, armour_of, creature_condition, stat_rows
from rules.monsters.listing import Monster
from rules.sheet import Sheet

UNSEEN = "something unseen"
HIT_DICE_COMPARED = 9


class Member:
    """A combatant with its figures."""

    def __init__(self, row: Combatant, fighter: Fighter) -> None:
        self.row, self.fighter = row, fighter
        self.number, self.character, self.band = row.number, row.character, row.band

    def __str__(self) -> str:
        return str(self.row)

    @property
    def sheet(self) -> Sheet | None:
        return self.fighter.sheet if isinstance(self.fighter, Adventurer) else None

    def stealthy_sheet(self) -> Sheet:
        if not self.sheet or "stealth" not in self.sheet.book.skills:
            raise RuleError("Only a character with the Stealth skill can sneak.")
        return self.sheet

    @property
    def kind(self) -> str:
        """Its name without the number."""
        return str(self.character or self.band)

    @property
    def hit_points(self) -> int:
        return self.sheet.hit_points if self.sheet else self.row.hit_points

    @property
    def max_hit_points(self) -> int:
        return self.sheet.max_hit_points if self.sheet else self.row.max_hit_points

    @property
    def condition(self) -> str:
        return self.sheet.condition if self.sheet else creature_condition(self.hit_points, self.max_hit_points)

    @property
    def standing(self) -> bool:
        return not self.row.gone and self.condition in ("well", "wounded")

    @property
    def hidden(self) -> bool:
        return self.row.hidden or bool(self.character and (self.character.hidden or not self.character.approved))

    @property
    def seen(self) -> bool:
        """Whether players have it in their view."""
        return self.row.met and not self.hidden

    @property
    def public_name(self) -> str:
        return str(self) if self.seen else UNSEEN

    @cached_property
    def defence(self) -> Defence:
        return self.fighter.defence()

    @property
    def armour(self) -> str:
        return armour_of(self.defence)


class Odds(NamedTuple):
    party: SideOdds
    foes: SideOdds


class Troop(NamedTuple):
    """A band as the referee's page shows it."""

    band: Band
    creature: Monster
    rows: list[list[Stat]]
    members: list[Member]
    commander: Member | None
    by_hit_dice: list[tuple[int, Odds | None]]

    @property
    def standing(self) -> int:
        return sum(member.standing for member in self.members)

    @property
    def lurking(self) -> bool:
        return any(member.standing and member.row.hidden for member in self.members)


class Fight:
    def __init__(self, encounter: Encounter) -> None:
        self.encounter = encounter
        self.book = rulebook_of(encounter.campaign)
        self.bands = {band.pk: band for band in encounter.bands.order_by("number")}
        self.everyone: dict[int, Member] = {}
        rows = encounter.combatants.select_related("character").defer("character__notes", "character__referee_notes")
        self.admit(rows.order_by("number"))

    def admit(self, rows: Iterable[Combatant]) -> None:
        rows = list(rows)
        gear = gear_by_character(row.character_id for row in rows if row.character_id)
        for row in rows:
            if row.band_id:
                row.band = self.bands[row.band_id]
            self.everyone[row.number] = Member(row, self._fighter(row, gear[row.character_id or 0]))

    def _fighter(self, row: Combatant, gear: list[Gear]) -> Fighter:
        if row.character:
            return Adventurer(sheet_of(self.encounter.campaign, row.character), gear)
        return Creature(self.bands[row.band_id or 0].monster, self.book)

    @cached_property
    def averages(self) -> Averages:
        return averages_of(self.book)

    @property
    def prepared(self) -> bool:
        return self.encounter.stage == Encounter.Stage.PREPARED

    @property
    def running(self) -> bool:
        return self.encounter.stage == Encounter.Stage.RUNNING

    @property
    def has_command(self) -> bool:
        return "command" in self.book.skills and not self.book.ruleset.initiative_by_side

    @property
    def in_order(self) -> list[Member]:
        everyone = self.everyone.values()
        return sorted(everyone, key=lambda each: place_in_order(each.row.initiative, each.row.allied, each.number))

    @property
    def members(self) -> list[Member]:
        """In order. Whoever left before players met them was never there."""
        return [member for member in self.in_order if member.row.met or not member.row.gone]

    @property
    def acting(self) -> Member | None:
        return self.everyone.get(self.encounter.acting) if self.running else None

    def member(self, number: int) -> Member:
        if number not in self.everyone:
            raise RuleError("That combatant is no longer in this encounter.")
        return self.everyone[number]

    def band(self, number: int) -> Band:
        for band in self.bands.values():
            if band.number == number:
                return band
        raise RuleError("Those creatures are no longer in this encounter.")

    def members_of(self, band: Band) -> list[Member]:
        return [member for member in self.members if member.band is band]

    def targets_of(self, member: Member) -> list[Member]:
        """The other side, with those still standing first."""
        others = (each for each in self.members if each.row.allied != member.row.allied and not each.row.gone)
        return sorted((each for each in others if each.standing or each.character), key=lambda each: not each.standing)

    def odds(self, trying: tuple[Band, int] | None = None) -> Odds | None:
        """As things stand, or with one band at other Hit Dice and average hit points."""
        sides: dict[bool, list[Squad]] = {True: [], False: []}
        standing = [member for member in self.members if member.standing]
        for member in standing:
            if member.character:
                sides[member.row.allied].append(Squad(member.fighter, 1, member.hit_points))
        for band in self.bands.values():
            if not (creatures := [member for member in standing if member.band is band]):
                continue
            squad = Squad(creatures[0].fighter, len(creatures), sum(member.hit_points for member in creatures))
            if trying and trying[0] is band:
                monster = band.original.at(trying[1], self.averages)
                squad = Squad(Creature(monster, self.book), squad.heads, squad.heads * (monster.hp or 0))
            sides[band.allied].append(squad)
        if not all(sides.values()):
            return None
        return Odds(side_odds(sides[True], sides[False]), side_odds(sides[False], sides[True]))

    def troops(self) -> list[Troop]:
        return [
            Troop(
                band,
                band.monster,
                stat_rows(band.monster, self.book),
                members,
                self.everyone.get(band.commander),
                self._by_hit_dice(band),
            )
            for band in self.bands.values()
            if (members := self.members_of(band))
        ]

    def _by_hit_dice(self, band: Band) -> list[tuple[int, Odds | None]]:
        if not self.prepared or not band.original.generic:
            return []
        span, chosen = range(band.original.hd_low, band.original.hd_high + 1), band.monster.hd_low
        nearest = sorted({*span, chosen}, key=lambda hd: abs(hd - chosen))[:HIT_DICE_COMPARED]
        return [(hd, self.odds(None if hd == chosen else (band, hd))) for hd in sorted(nearest)]

    def offered_saves(self) -> QuerySet[Line]:
        """Characters' saves that have not yet been counted as field experience, where the campaign has that."""
        options = self.book.options
        if options.saves != "field" or options.advancement == "experience":
            return Line.objects.none()
        saves = Line.objects.filter(act__encounter=self.encounter, act__voided=False, roll__kind="save")
        return saves.filter(roll__character__isnull=False, counted_in=None).select_related("roll").order_by("pk")
