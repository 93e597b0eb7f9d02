"""An encounter's rows, and the state of the fight that they hold."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from bestiary.models import Band, Combatant, Encounter, Line
from bestiary.queries.odds import Odds, Troop, odds_in, troops_in
from bestiary.queries.stored import part_of
from characters.models import Character
from characters.queries.gear import gear_by_character, prepared_by
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from rules.fights import state as rules
from rules.fights.fighters import Adventurer, Creature
from rules.monsters.in_play import armour_of, has_hit_class


class Member:
    """A combatant's row, which also answers for the combatant as the rules have it."""

    def __init__(self, fight: "Fight", row: Combatant) -> None:
        self.fight, self.row, self.number = fight, row, row.number
        self.character, self.band = row.character, row.band

    def __str__(self) -> str:
        return str(self.combatant)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.combatant, name)

    @property
    def combatant(self) -> rules.Combatant:
        return self.fight.state.combatants[self.number]

    @property
    def armour(self) -> str:
        return armour_of(self.combatant.defence, self.fight.rulebook)

    @property
    def armour_class(self) -> int:
        return self.fight.rulebook.shown_armour_class(self.combatant.defence.armour_class)


class Fight:
    def __init__(self, encounter: Encounter) -> None:
        self.encounter, self.rulebook = encounter, rulebook_of(encounter.campaign)
        self.bands = {band.pk: band for band in encounter.bands.order_by("number")}
        self.everyone: dict[int, Member] = {}
        rows = encounter.combatants.select_related("character").defer("character__notes", "character__referee_notes")
        for row in rows.order_by("number"):
            row.band = self.bands.get(row.band_id or 0)
            self.everyone[row.number] = Member(self, row)
        self.characters = {each.character.pk: each.character for each in self.everyone.values() if each.character}
        people, book = self.as_combatants(self.characters.values()), self.rulebook
        kinds = {
            pk: rules.Combatant(0, band.name, Creature(band.monster, book), book, band=band.number)
            for pk, band in self.bands.items()
        }
        combatants = {
            number: replace(people.get(each.row.character_id or 0) or kinds[each.row.band_id or 0], number=number)
            for number, each in self.everyone.items()
        }
        self.state = rules.State(book, combatants=combatants, initiative_die=encounter.initiative_die)
        self.read_rows()

    def as_combatants(self, characters: Iterable[Character]) -> dict[int, rules.Combatant]:
        """By id, and without a number or a place."""
        characters = list(characters)
        gear = gear_by_character(each.pk for each in characters)
        return {
            each.pk: rules.Combatant(
                0,
                each.name,
                Adventurer(sheet_of(self.encounter.campaign, each), gear[each.pk]),
                self.rulebook,
                character=each.pk,
                unseen=each.unseen,
                npc=each.npc,
                prepared=tuple(prepared_by(each)),
            )
            for each in characters
        }

    def read_rows(self) -> rules.State:
        """Brings the state up to whatever the rows now hold."""
        bands = {
            row.number: rules.Band(row.number, row.original, part_of(row, rules.BandPlace, figures=row.monster))
            for row in self.bands.values()
        }
        combatants = {
            number: replace(each.combatant, place=part_of(each.row, rules.Place))
            for number, each in self.everyone.items()
        }
        self.state = replace(self.state, clock=part_of(self.encounter, rules.Clock), bands=bands, combatants=combatants)
        return self.state

    @property
    def prepared(self) -> bool:
        return self.encounter.stage == Encounter.Stage.PREPARED

    @property
    def running(self) -> bool:
        return self.encounter.stage == Encounter.Stage.RUNNING

    @property
    def has_hit_class(self) -> bool:
        return has_hit_class(self.rulebook)

    @property
    def members(self) -> list[Member]:
        return [self.everyone[each.number] for each in self.state.in_order]

    @property
    def acting(self) -> Member | None:
        return self.everyone.get(self.encounter.acting) if self.running else None

    def member(self, number: int) -> Member:
        return self.everyone[self.state.combatant(number).number]

    def band(self, number: int) -> Band:
        self.state.band(number)
        return next(band for band in self.bands.values() if band.number == number)

    def odds(self) -> Odds | None:
        return odds_in(self.state)

    def troops(self) -> list[Troop]:
        return troops_in(self.state)

    def offered_saves(self) -> QuerySet[Line]:
        """Characters' saves that have not yet been counted as field experience, where the campaign has that."""
        if not self.rulebook.options.field_experience:
            return Line.objects.none()
        saves = Line.objects.filter(act__encounter=self.encounter, act__voided=False, roll__kind="save")
        return saves.filter(roll__character__isnull=False, counted_in=None).select_related("roll").order_by("pk")
