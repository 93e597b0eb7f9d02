"""An encounter as its referee sees it and as services change it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from bestiary.models import Band, Combatant, Encounter, Line
from characters.queries.gear import gear_by_character
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from rules.basics.combat import Defence
from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook
from rules.character.gear import Gear
from rules.character.sheet import ON_THEIR_FEET, Sheet
from rules.fights.fight import SideOdds, Squad, place_in_order, side_odds
from rules.fights.fighters import Adventurer, Creature, Fighter
from rules.monsters.averages import Averages, averages_of
from rules.monsters.in_play import Stat, armour_of, creature_condition, has_figure, has_hit_class, stat_rows
from rules.monsters.listing import Monster

UNSEEN = "something unseen"
HIT_DICE_COMPARED = 9


class Member:
    """A combatant with its figures."""

    def __init__(self, row: Combatant, fighter: Fighter, rulebook: Rulebook) -> None:
        self.row, self.fighter, self.rulebook = row, fighter, rulebook
        self.number, self.character, self.band = row.number, row.character, row.band

    def __str__(self) -> str:
        return str(self.row)

    @property
    def sheet(self) -> Sheet | None:
        return self.fighter.sheet if isinstance(self.fighter, Adventurer) else None

    @property
    def can_sneak(self) -> bool:
        return self.sheet is not None and "stealth" in self.rulebook.skills

    def stealthy_sheet(self) -> Sheet:
        if not self.sheet or not self.can_sneak:
            raise RuleError("Only a character can sneak here, in a game with a skill for it. Roll from the sheet.")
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
        if self.sheet:
            return self.sheet.condition
        return creature_condition(self.hit_points, self.max_hit_points, self.rulebook)

    @property
    def present(self) -> bool:
        """Whoever left before players met them was never there."""
        return self.row.met or not self.row.gone

    @property
    def standing(self) -> bool:
        return not self.row.gone and self.condition in ON_THEIR_FEET

    @property
    def hidden(self) -> bool:
        return self.row.hidden or bool(self.character and self.character.unseen)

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
        return armour_of(self.defence, self.rulebook)


class Odds(NamedTuple):
    party: SideOdds
    foes: SideOdds


# Each character or band that stands, with whether it is on the party's side.
Squads = dict[Member | Band, tuple[bool, Squad]]


def _odds(squads: Squads) -> Odds | None:
    party, foes = ([squad for allied, squad in squads.values() if allied == side] for side in (True, False))
    return Odds(side_odds(party, foes), side_odds(foes, party)) if party and foes else None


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
        self.rulebook = rulebook_of(encounter.campaign)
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
            self.everyone[row.number] = Member(row, self._fighter(row, gear[row.character_id or 0]), self.rulebook)

    def _fighter(self, row: Combatant, gear: list[Gear]) -> Fighter:
        if row.character:
            return Adventurer(sheet_of(self.encounter.campaign, row.character), gear)
        return Creature(self.bands[row.band_id or 0].monster, self.rulebook)

    @cached_property
    def averages(self) -> Averages:
        return averages_of(self.rulebook)

    @property
    def prepared(self) -> bool:
        return self.encounter.stage == Encounter.Stage.PREPARED

    @property
    def running(self) -> bool:
        return self.encounter.stage == Encounter.Stage.RUNNING

    @property
    def by_side(self) -> bool:
        """In a game without a figure for Initiative, each side rolls a die every round."""
        return not has_figure(self.rulebook, "initiative")

    @property
    def has_hit_class(self) -> bool:
        return has_hit_class(self.rulebook)

    @property
    def has_command(self) -> bool:
        return "command" in self.rulebook.skills and not self.by_side

    @property
    def in_order(self) -> list[Member]:
        everyone = self.everyone.values()
        return sorted(everyone, key=lambda each: place_in_order(each.row.initiative, each.row.allied, each.number))

    @property
    def members(self) -> list[Member]:
        return [member for member in self.in_order if member.present]

    @property
    def contested(self) -> bool:
        return len({member.row.allied for member in self.everyone.values() if member.standing}) == 2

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
        return [each for each in self.everyone.values() if each.band is band and each.present]

    def targets_of(self, member: Member) -> list[Member]:
        """The other side, with those still standing first."""
        others = (each for each in self.members if each.row.allied != member.row.allied and not each.row.gone)
        return sorted((each for each in others if each.standing or each.character), key=lambda each: not each.standing)

    def odds(self) -> Odds | None:
        return _odds(self._squads())

    def _squads(self) -> Squads:
        groups = defaultdict(list)
        for member in self.everyone.values():
            if member.standing:
                groups[member.band or member].append(member)
        return {
            key: (
                first.row.allied,
                Squad(first.fighter, 1 + len(rest), sum(each.hit_points for each in (first, *rest))),
            )
            for key, (first, *rest) in groups.items()
        }

    def troops(self) -> list[Troop]:
        squads = self._squads()
        return [
            Troop(
                band,
                band.monster,
                stat_rows(band.monster, self.rulebook),
                members,
                self.everyone.get(band.commander),
                self._by_hit_dice(band, squads),
            )
            for band in self.bands.values()
            if (members := self.members_of(band))
        ]

    def _by_hit_dice(self, band: Band, squads: Squads) -> list[tuple[int, Odds | None]]:
        """The odds as they stand, and as they would be at other Hit Dice with average hit points."""
        if not self.prepared or not band.original.generic or band not in squads:
            return []
        span, chosen = range(band.original.hd_low, band.original.hd_high + 1), band.monster.hd_low
        rows, heads = [], squads[band][1].heads
        for hd in sorted(sorted({*span, chosen}, key=lambda hd: abs(hd - chosen))[:HIT_DICE_COMPARED]):
            monster = band.original.at(hd, self.averages)
            tried: Squads = {
                band: (band.allied, Squad(Creature(monster, self.rulebook), heads, heads * (monster.hp or 0)))
            }
            rows.append((hd, _odds(squads if hd == chosen else squads | tried)))
        return rows

    def offered_saves(self) -> QuerySet[Line]:
        """Characters' saves that have not yet been counted as field experience, where the campaign has that."""
        if not self.rulebook.options.field_experience:
            return Line.objects.none()
        saves = Line.objects.filter(act__encounter=self.encounter, act__voided=False, roll__kind="save")
        return saves.filter(roll__character__isnull=False, counted_in=None).select_related("roll").order_by("pk")
