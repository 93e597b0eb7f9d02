from collections import Counter
from collections.abc import Sequence
from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import MoneyField, NoteField, validated
from characters.forms.levels import path_label
from characters.forms.party import group_field, owner_field
from characters.forms.sections import FOLDED, SectionedForm, number
from characters.rosters.cells import read_spells
from characters.rosters.gear import Belongings, read_belongings
from characters.rosters.names import Names
from characters.rosters.skills import Listed, settle
from rules.basics.errors import RuleError
from rules.book.rulebook import Path, Rulebook
from rules.character.creation import Blueprint, Mix, outline, spell_allowance, spells_on_offer
from rules.character.facts import (
    HIGHEST_SCORE,
    LOWEST_SCORE,
    MAX_HIT_POINTS,
    MAX_LEVEL,
    MAX_PERCENT,
    MAX_SKILL,
    MAX_THIRDS,
    MAX_XP,
)
from rules.character.gear import Gear, gear_warnings
from rules.character.health import LOWEST_HIT_POINTS
from rules.character.opening import Opening
from rules.character.sheet import Sheet


class NewcomerForm(SectionedForm):
    """What building a character and typing one in have in common."""

    name = forms.CharField(max_length=100)
    flat_hit_points = forms.BooleanField(label="Take half of each hit die instead of rolling", required=False)

    def __init__(self, data: Any, seat: Seat, book: Rulebook, *, scores_required: bool) -> None:
        super().__init__(data)
        self.rulebook = book
        self.unheeded = ""
        self.fields["name"].widget.attrs["autofocus"] = data is None
        for key, label in book.ruleset.attributes.items():
            self.fields[f"score.{key}"] = number(label, LOWEST_SCORE, HIGHEST_SCORE, required=scores_required)
        starting = book.options.starting_level
        self.takes_one_class = book.class_rule.per_character == 1
        if not self.takes_one_class:
            for path in book.offered_paths:
                hint = f"d{path.die} · drawbacks: {path.drawbacks}" if path.drawbacks else f"d{path.die}"
                self.fields[f"class.{path.key}"] = number(path_label(path), 0, MAX_LEVEL, hint)
        else:
            choices = [*((path.key, path.name) for path in book.offered_paths), ("", "None: level 0")]
            self.fields["class"] = forms.ChoiceField(
                choices=choices, required=False, initial=choices[0][0] if starting else ""
            )
            self.fields["class_level"] = number("Level", 0, MAX_LEVEL, initial=starting)
        if seat.is_referee:
            self.fields["owner"] = owner_field(seat)
            self.fields["group"] = group_field()
            self.fields["npc"] = forms.BooleanField(label="NPC", required=False)
            self.fields["hidden"] = forms.BooleanField(label="Hidden", required=False)

    def warnings(self) -> list[str]:
        """What may be meant, but is more often a slip."""
        starting = self.rulebook.options.starting_level
        if starting and not self.levels() and not self.data.get("npc"):
            return [f"With no class this is a character of level 0, and new characters here start at level {starting}."]
        try:
            sheet = outline(self.rulebook, self.typed("score"), self.levels())
        except RuleError:
            return []  # It is an error, and is told as one.
        return [*sheet.unmet_demands, *gear_warnings(sheet, self.typed_gear())]

    def typed_gear(self) -> Sequence[Gear]:
        return ()

    def clean(self) -> None:
        warned = "" if self.errors else " ".join(self.warnings())
        if warned and self.data.get("anyway") != warned:
            self.unheeded = warned
            self.add_error(None, warned)

    def score_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith("score.")]

    def class_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith("class")]

    def seating_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("name", "owner", "group", "npc", "hidden") if name in self.fields]

    def seating(self) -> dict[str, Any]:
        return {field.name: self.cleaned_data[field.name] for field in self.seating_fields()}

    def levels(self) -> dict[Path, int]:
        typed = self.typed("class")
        if self.takes_one_class:
            try:
                level = self.fields["class_level"].clean(self["class_level"].value())
            except forms.ValidationError:
                level = 0
            typed = {self["class"].value(): 1 if level is None else level}
        return {path: typed[path.key] for path in self.rulebook.offered_paths if typed.get(path.key)}


class BuildForm(NewcomerForm):
    """Its skill and spell fields follow from the classes typed so far."""

    def __init__(self, data: Any, seat: Seat, book: Rulebook) -> None:
        super().__init__(data, seat, book, scores_required=False)
        hint = f"In {book.money.coin.name}. Blank rolls 3d6 × 10."
        self.fields["purse"] = MoneyField(book.money, label="Starting money", required=False, help_text=hint)
        self.sheet: Sheet | None = None
        self.problem = ""
        try:
            self.sheet = outline(book, self.typed("score"), self.levels())
        except RuleError as error:
            self.problem = str(error)
            return
        self.add_points(self.sheet)
        if offer := spells_on_offer(self.sheet):
            self.fields["spells"] = forms.MultipleChoiceField(
                label=f"Starting spells: pick up to {spell_allowance(self.sheet)}",
                choices=[(spell.key, f"{spell.name} ({spell.level})") for spell in offer],
                required=False,
                help_text="Any that you do not pick are drawn at random.",
                widget=forms.CheckboxSelectMultiple,
            )

    def clean(self) -> None:
        if self.problem:
            self.add_error(None, self.problem)
        super().clean()

    def plan(self) -> Blueprint:
        data = self.cleaned_data
        points = self.typed("skill"), self.typed("save")
        spells = data.get("spells", ())
        return Blueprint(self.typed("score"), self.levels(), data["flat_hit_points"], *points, spells, data["purse"])

    @staticmethod
    def values_for(mix: Mix, book: Rulebook, level: int) -> dict[str, int | str]:
        taken = Counter(mix.paths(book, level))
        return {f"class.{path.key}": taken[path] or "" for path in book.offered_paths}


class ExistingForm(NewcomerForm):
    max_hit_points = number("Max hit points", 1, MAX_HIT_POINTS, "Blank: half of each hit die.")
    hit_points = number("Hit points now", LOWEST_HIT_POINTS, MAX_HIT_POINTS, "Blank: unhurt.")
    xp = number("XP", 0, MAX_XP)
    spells = NoteField(rows=2, help_text="Like: Sleep, Read Magic")
    gear = NoteField(rows=2, help_text="Like: Sword (1d8), chain mail, shield, 10 torches")
    notes = NoteField(rows=3)

    def __init__(self, data: Any, seat: Seat, book: Rulebook) -> None:
        super().__init__(data, seat, book, scores_required=True)
        self.fields["purse"] = MoneyField(book.money, required=False, signed=True)
        for skill in book.offered_skills:
            section = FOLDED if skill.hobby else "Skills"
            if skill.scale == "percent":
                title = "Percentages (blank is as the class gives)"
                self.add(title, f"skill.{skill.key}", number(skill.name, 0, MAX_PERCENT))
            elif book.d20_skills:
                self.add(f"{section}, in points", f"skill.{skill.key}", number(skill.name, 0, MAX_THIRDS))
            else:
                title = f"{section}, as trained (blank is untrained)"
                hint = f"Without {book.ruleset.attributes[skill.modifier]}." if skill.modifier else ""
                self.add(title, f"skill.{skill.key}", number(skill.name, 1, MAX_SKILL, hint))

    def clean_spells(self) -> list[str]:
        return validated(lambda: read_spells(self.cleaned_data["spells"], Names(self.rulebook), self.levels()))

    def clean_gear(self) -> Belongings:
        return validated(lambda: read_belongings(self.cleaned_data["gear"], Names(self.rulebook)))

    def typed_gear(self) -> Sequence[Gear]:
        belongings: Belongings = self.cleaned_data["gear"]
        return belongings.gear

    def opening(self) -> Opening:
        data, book = self.cleaned_data, self.rulebook
        opening = Opening(
            scores=self.typed("score"),
            levels=self.levels(),
            max_hit_points=data["max_hit_points"],
            hit_points=data["hit_points"],
            xp=data["xp"] or 0,
            purse=(data["purse"] or 0) + data["gear"].copper,
            spells=data["spells"],
        )
        listed = [Listed(book.skills[key], typed, book.d20_skills) for key, typed in self.typed("skill").items()]
        settle(book, opening, listed, data["gear"].gear, as_trained=True)
        return opening
