"""Lists that several forms offer."""

from collections.abc import Iterable
from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.models import Campaign
from campaigns.parameters import number_in
from characters.models import Character
from characters.queries.sheets import with_sheets
from rules.basics.odds import percent
from rules.book.rulebook import Rulebook
from rules.character.sheet import Sheet
from rules.downtime.homecoming import field_quotes
from rules.downtime.plans import MAX_TURN_DAYS
from training.queries.plans import in_play

Choices = list[tuple[str, Any]]


def goal_choices(book: Rulebook, sheet: Sheet | None = None) -> Choices:
    """With a sheet, spells are only those of its own lists."""
    lists = {path.spell_list for path in (sheet.levels if sheet else book.offered_paths)}
    spells = sorted(
        (spell for spell in book.spells.values() if spell.spell_list in lists and not spell.retired),
        key=lambda spell: (spell.spell_list, spell.level, spell.name),
    )
    groups: dict[str, list[tuple[str, str]]] = {
        "Classes": [(f"class:{path.key}", path.name) for path in book.paths.values()]
    }
    for skill in book.offered_skills:
        groups.setdefault("Hobbies" if skill.hobby else "Skills", []).append((f"skill:{skill.key}", skill.name))
    for spell in spells:
        label = f"Spells: {spell.spell_list.replace('_', ' ')}"
        groups.setdefault(label, []).append((f"spell:{spell.key}", f"{spell.name} ({spell.level})"))
    return list(groups.items())


def field_goal_choices(sheet: Sheet) -> Choices:
    return [(str(each.goal), f"{each.title} · {each.roll} · {percent(each.chance)}") for each in field_quotes(sheet)]


def living(seat: Seat) -> list[tuple[Character, Sheet]]:
    """Those whom the seat may plan for."""
    characters = in_play(seat) if seat.is_referee else in_play(seat).filter(owner=seat.user)
    return [pair for pair in with_sheets(seat.campaign, characters) if pair[1].condition != "dead"]


class CharactersField(forms.TypedMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, characters: Iterable[Character], **kwargs: Any) -> None:
        messages = {"required": "Tick at least one character."}
        choices = [(character.pk, character.name) for character in characters]
        super().__init__(coerce=int, choices=choices, label="Who", error_messages=messages, **kwargs)


class DayNumber(forms.IntegerField):
    """A day that a page passes on, and nobody types."""

    widget = forms.HiddenInput

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=-(10**9), max_value=10**9, **kwargs)


def day_in(query: Any, campaign: Campaign) -> int:
    """The day that a link names; today if it names none, or one that has since passed."""
    return max(campaign.day, number_in(query, "day", campaign.day, 0, campaign.day + MAX_TURN_DAYS))
