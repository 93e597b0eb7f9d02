"""Fields for the keys of an entry. Each starts from a key's value as a file has it, and is cleaned to such a value."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from django import forms

from campaigns.fields import DiceField, validated
from characters.rosters.cells import read_number
from rules.basics.errors import RuleError
from rules.book.entries import LARGEST, MAX_SPELL_LEVEL
from rules.book.layers import spelling
from rules.book.rulebook import Rulebook
from rules.character.modifiers import read_modifiers, show_modifiers

Sections = Mapping[str, Mapping[str, forms.Field | None]]

DASHES = ("-", "–", "—", "−")


def name_field(most: int = 80) -> forms.Field:
    return forms.CharField(label="Name", max_length=most)


def words(label: str, help_text: str = "", most: int = 100) -> forms.Field:
    return forms.CharField(label=label, help_text=help_text, max_length=most, required=False)


def hidden() -> Mapping[str, forms.Field]:
    return {"retired": tick("Hidden", "It is no longer offered, and orders for it stop. Sheets that have it keep it.")}


def only_if(meant: object, field: forms.Field) -> forms.Field | None:
    return field if meant else None


def number(label: str, least: int = 0, most: int = LARGEST, help_text: str = "", *, blank: bool = False) -> forms.Field:
    return forms.IntegerField(label=label, min_value=least, max_value=most, help_text=help_text, required=not blank)


def tick(label: str, help_text: str = "") -> forms.Field:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def choice(label: str, choices: Mapping[str, str], help_text: str = "", *, blank: str = "") -> forms.Field:
    """`blank` is the label of choosing none, where that may be."""
    offered = [("", blank)] if blank else []
    return forms.ChoiceField(label=label, choices=[*offered, *choices.items()], help_text=help_text, required=not blank)


def several(label: str, choices: Mapping[str, str], help_text: str = "") -> forms.Field:
    return forms.MultipleChoiceField(
        label=label, choices=choices.items(), help_text=help_text, required=False, widget=forms.CheckboxSelectMultiple
    )


def table_choice(label: str, book: Rulebook) -> forms.Field:
    return choice(label, {key: table.name for key, table in book.random_tables.items()}, blank="None")


def choice_or_none(label: str, choices: Mapping[Any, str], blank: str, help_text: str = "") -> forms.Field:
    values = {str(value): value for value in choices}
    return forms.TypedChoiceField(
        label=label,
        choices=[("", blank), *choices.items()],
        coerce=values.__getitem__,
        empty_value=None,
        required=False,
        help_text=help_text,
    )


def in_words(field: forms.Field, value: Any) -> str:
    """A key's value, for reading. Empty if there is nothing to tell."""
    if isinstance(field, forms.BooleanField):
        return "Yes" if value else ""
    if value in (None, "", [], {}):
        return ""
    if isinstance(field, forms.ChoiceField):
        labels = dict(field.widget.choices)
        return ", ".join(str(labels.get(each, each)) for each in (value if isinstance(value, list) else [value]))
    return "; ".join(value) if isinstance(field, NamesField) else str(field.prepare_value(value))


class Written(forms.CharField):
    """A value that is typed in words. Subclasses say how it is written and read."""

    def __init__(self, label: str, help_text: str = "", **kwargs: Any) -> None:
        super().__init__(label=label, help_text=help_text, required=False, max_length=5000, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return value if value is None or isinstance(value, str) else self.write(value)

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        return validated(lambda: self.read(text))

    def write(self, value: Any) -> str:
        raise NotImplementedError

    def read(self, text: str) -> Any:
        raise NotImplementedError


class NamesField(Written):
    """One a line, since a name may hold a comma."""

    widget = forms.Textarea({"rows": 3})

    def write(self, value: Iterable[str]) -> str:
        return "\n".join(value)

    def read(self, text: str) -> list[str]:
        return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


class ModifiersField(Written):
    def __init__(self, book: Rulebook) -> None:
        super().__init__("Modifiers", "Like +1 AC and saves. A plus is always for the better.")
        self.book = book

    def write(self, value: Mapping[str, int]) -> str:
        return show_modifiers(self.book, value)

    def read(self, text: str) -> dict[str, int]:
        return read_modifiers(self.book, text)


class ScoresField(Written):
    def __init__(self, label: str, attributes: Mapping[str, str]) -> None:
        self.attributes = attributes
        self.example = self.write(dict(zip(attributes, (9, 13), strict=False)))
        super().__init__(label, f"Like {self.example}.")

    def write(self, value: Mapping[str, int]) -> str:
        return ", ".join(f"{self.attributes[key]} {score}" for key, score in value.items())

    def read(self, text: str) -> dict[str, int]:
        scores = {}
        for part in filter(str.strip, re.split(r"[,;]| and ", text)):
            found, name = re.findall(r"-?[0-9]+", part), spelling(re.sub(r"[0-9]", "", part))
            keys = [key for key, label in self.attributes.items() if name[:3] == spelling(label)[:3]]
            keys = [key for key in keys if spelling(self.attributes[key]) == name] or keys
            if len(found) != 1 or len(keys) != 1:
                raise RuleError(f"“{part.strip()[:40]}” is not an attribute and a score. Write it like {self.example}.")
            scores[keys[0]] = read_number(found[0], -LARGEST, LARGEST)
        return scores


class Figure(Written):
    """A cell of a class table, as books print it: `2,000`, `+1`, `15%`, `1-2` (in 6), `19 [0]`, or a dash for 0."""

    def __init__(self, label: str, least: int = 0, most: int = LARGEST) -> None:
        super().__init__(label, widget=forms.TextInput({"size": 8 if most > LARGEST else 2}))
        self.least, self.most = least, most

    def write(self, value: int) -> str:
        return f"{value:,}"

    def read(self, text: str) -> int | None:
        if text in DASHES:
            return 0
        plain = re.sub(r"^1[-–](?=[1-6]$)| ?(%|\[[^\]]*\]|-?in-?6| in 6|/6|xp)$", "", text, flags=re.IGNORECASE)
        return read_number(plain or text, self.least, self.most) if text else None


class Thac0(Figure):
    """An attack bonus, written as the roll that hits a descending AC of 0."""

    def __init__(self, base: int) -> None:
        super().__init__("THAC0", -LARGEST)
        self.base = base

    def write(self, value: int) -> str:
        return str(self.base - value)

    def read(self, text: str) -> int | None:
        roll = super().read(text)
        return None if roll is None or text in DASHES else self.base - roll


class SlotsField(Written):
    def __init__(self) -> None:
        super().__init__("Spells a day", widget=forms.TextInput({"size": 16}))

    def write(self, value: Iterable[int]) -> str:
        return "/".join(map(str, value)) or DASHES[1]

    def read(self, text: str) -> list[int] | None:
        counts = [0 if part in DASHES else read_number(part, 0, LARGEST) for part in re.findall(r"[^\s/,;]+", text)]
        while counts and not counts[-1]:
            counts.pop()
        if len(counts) > MAX_SPELL_LEVEL:
            raise RuleError(f"Spells have at most {MAX_SPELL_LEVEL} levels.")
        return counts if text else None


class DamageField(DiceField):
    def clean(self, value: Any) -> Any:
        return str(value).strip() if super().clean(value) else ""


class SpellListField(forms.CharField):
    """Any name will do, as the first spell of a new list makes the list."""

    def prepare_value(self, value: Any) -> Any:
        return list_label(value) if value else value


def list_label(spell_list: str) -> str:
    return spell_list.replace("_", " ").capitalize()
