"""Long forms, whose fields are named `prefix.key` and shown under headings."""

from typing import Any

from django import forms

from rules.character.points import room_for, room_for_saves, save_cost
from rules.character.sheet import Sheet

FOLDED = "Hobbies"


class SectionedForm(forms.Form):
    def __init__(self, data: Any, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self._sections: dict[str, list[str]] = {}

    def add(self, section: str, name: str, field: forms.Field) -> None:
        self.fields[name] = field
        self._sections.setdefault(section, []).append(name)

    def sections(self) -> list[dict[str, Any]]:
        """Hobbies are many and seldom wanted, so they stay folded until one is touched."""
        shown = []
        for title, names in self._sections.items():
            fields = [self[name] for name in names]
            folded = title.startswith(FOLDED) and not (self.is_bound and set(names) & set(self.changed_data))
            shown.append({"title": title, "fields": fields, "folded": folded})
        return shown

    def typed(self, prefix: str) -> dict[str, int]:
        """The valid numbers under a prefix, by key. It can be asked before the whole form is valid."""
        numbers = {}
        for name, field in self.fields.items():
            if name.startswith(f"{prefix}."):
                try:
                    number = field.clean(self[name].value())
                except forms.ValidationError:
                    continue
                if number is not None:
                    numbers[name.removeprefix(f"{prefix}.")] = number
        return numbers

    def add_points(self, sheet: Sheet) -> None:
        """A field for each skill and save that the unspent points can go on."""
        for skill in sheet.rulebook.offered_skills:
            if room := room_for(sheet, skill.key):
                hint = f"now {sheet.shown_skill(skill.key)} · add up to {room}"
                self.add(FOLDED if skill.hobby else "Skills", f"skill.{skill.key}", number(skill.name, 0, room, hint))
        if room := room_for_saves(sheet):
            cost = save_cost(sheet) // sheet.point_size
            title = f"Saves: a bonus costs {cost}, and there is room for {room}"
            for key, save in sheet.saves.items():
                self.add(title, f"save.{key}", number(save.name, 0, room, f"now {save.value}"))


def number(label: str, least: int, most: int, hint: str = "", **kwargs: Any) -> forms.IntegerField:
    kwargs.setdefault("required", False)
    return forms.IntegerField(label=label, min_value=least, max_value=most, help_text=hint, **kwargs)


def reason_field(example: str, *, required: bool = True) -> forms.CharField:
    return forms.CharField(
        max_length=200,
        required=required,
        help_text="Kept in the history.",
        widget=forms.TextInput({"placeholder": f"like “{example}”"}),
    )
