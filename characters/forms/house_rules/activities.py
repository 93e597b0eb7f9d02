"""The fields of an activity, and of its outcomes."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from django import forms

from campaigns.fields import NoteField
from characters.forms.house_rules.fields import (
    Sections,
    choice,
    choice_or_none,
    hidden,
    list_label,
    name_field,
    number,
    only_if,
    several,
    table_choice,
    tick,
    words,
)
from characters.forms.house_rules.grids import Grid, GridField, Rows
from rules.book.activities import CHOSEN, MAX_OUTCOMES, ListedOutcome
from rules.book.entries import LARGEST, MAX_LEVEL
from rules.book.rulebook import Rulebook

ASKS = {
    "name": "A name",
    "cost": "A cost",
    "steps": "How many steps",
    "known_spell": "A known spell",
    "known_spells": "Several known spells",
    "unknown_spell": "A spell to learn",
    "new_spell": "A spell to invent",
}
# An outcome's other fields are folded away until one of them is in use.
ALWAYS_SHOWN = ("up_to", "when", "text", "money", "hit_points", "xp")
_USUAL = {each.name: each.default for each in fields(ListedOutcome)}


def _unusual(row: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in row.items() if value not in (None, "") and value != _USUAL[key]}


class OutcomeCards(Grid):
    template_name = "house_rules/outcomes.html"

    def get_context(self, name: str, value: Rows | None, attrs: Any) -> dict[str, Any]:
        rows = [_unusual(row) for row in value or ()]
        grid, cards = super().get_context(name, rows, attrs), []
        for place, cells in enumerate(grid["rows"]):
            parts = list(zip(self.field.columns, grid["labels"], cells, strict=True))
            in_use = place < len(rows) and rows[place].keys() - ALWAYS_SHOWN
            cards.append({"main": parts[: len(ALWAYS_SHOWN)], "more": parts[len(ALWAYS_SHOWN) :], "open": in_use})
        return {"cards": cards}


class OutcomesField(GridField):
    row_word = "outcome"

    def __init__(self, columns: Mapping[str, forms.Field], help_text: str) -> None:
        super().__init__("Outcomes", columns, MAX_OUTCOMES, help_text)
        self.widget = OutcomeCards(self)

    def rows_to_show(self, filled: int) -> int:
        return min(self.most, max(3, filled + 1))

    def table(self, rows: Rows) -> list[list[str]]:
        return super().table([_unusual(row) for row in rows])

    def clean(self, value: Rows) -> Rows:
        return [_unusual(row) for row in super().clean(value)] or [{"text": "Done"}]


def _spells(book: Rulebook) -> dict[str, str]:
    by_name = sorted(book.spells.values(), key=lambda spell: spell.name.casefold())
    return {spell.key: f"{spell.name} ({list_label(spell.spell_list)})" for spell in by_name}


def _outcomes(book: Rulebook) -> OutcomesField:
    columns = {
        "up_to": number("Roll up to", -LARGEST, blank=True),
        "when": choice("Or on a", {"success": "Success", "failure": "Failure"}, blank="–"),
        "text": forms.CharField(label="What happens", max_length=300),
        "money": words("Money"),
        "hit_points": words("Hit points"),
        "xp": words("XP"),
        "item": words("Item gained"),
        "quantity": words("How many"),
        "charges": words("Its charges"),
        "score": choice("Score changed", book.ruleset.attributes, blank="None"),
        "score_change": words("Changed by"),
        "score_days": words("For days"),
        "days_lost": words("Days lost"),
        "steps": number("Steps of a project", 0, 9, blank=True),
        "spell": choice("Spell learnt", {CHOSEN: "The one in the order", **_spells(book)}, blank="None"),
        "table": table_choice("Table to draw on", book),
        "draws": number("Draws", 1, 10, blank=True),
        "retainer": words("Animal that will serve"),
        "question": words("Question for you", most=300),
        "instead_of_xp": words("Question where XP does not count", most=300),
        "one_in": number("Only one time in", 0, 100, blank=True),
        "success": choice_or_none("Counts as", {True: "A success", False: "A failure"}, "What it seems"),
        "uses_up": tick("Uses up the item needed"),
    }
    hint = (
        "With dice, give each outcome the highest roll that leads to it; the last takes the rest. With a skill or a "
        f"save, one is for a success and one for a failure. Amounts take dice: 1d6 x 2 {book.money.main}, -1d4."
    )
    return OutcomesField(columns, hint)


def activity_fields(book: Rulebook) -> Sections:
    ruleset, own_choice = book.ruleset, {CHOSEN: "One that the player chooses"}
    skills = {skill.key: skill.name for skill in sorted(book.skills.values(), key=lambda skill: skill.name.casefold())}
    casters = {"studied": "Those who learn their spells", "granted": "Those who know a whole list"}
    return {
        "": {
            "name": name_field(),
            "days": words("Days", "Like 7, or 14 x spell."),
            "cost": words("Cost", f"For an attempt, like 5 {book.money.main} or 1d6 x 100."),
            "daily_cost": words("Cost a day"),
            "text": NoteField(label="Text", rows=2, help_text="Shown when it is booked."),
            "debt": tick("What the purse lacks is owed"),
        },
        "The roll, if any": {
            "roll": words("Dice", "Like 2d6."),
            "modifier": choice("Plus the modifier of", {**ruleset.attributes, **own_choice}, blank="Nothing"),
            "skill": only_if(skills, choice("Or a check of", own_choice | skills, blank="No skill")),
            "save": choice("Or a save against", ruleset.saves, blank="Nothing"),
        },
        "Outcomes": {"outcomes": _outcomes(book)},
        "Who may": {
            "least_level": number("From level", 0, MAX_LEVEL),
            "casters": choice("Casters only", casters, blank="No"),
            "needs_skill": only_if(skills, choice("Needs some skill in", skills, blank="Nothing")),
            "needs_spell": choice("Needs the spell", _spells(book), blank="None"),
            "needs_item": words("Needs the item"),
            "classes": several("Classes", {each.key: each.name for each in ruleset.classes}, "With none ticked, all."),
        },
        "Projects and magic": {
            "asks": several("The order gives", ASKS),
            "title": words("Title of an order", "Like Research {spell}. It may hold {name} and {skill} too."),
            "days_needed": words("Or days needed, in secret", "Like 3d6 x spell. The player names the days to spend."),
            "workplaces": several("Twice as long without", {"library": "A library", "laboratory": "A laboratory"}),
            "workplace_worth": words("Which must be worth", "Like 1000 x spell."),
        },
        "In use": hidden(),
    }
