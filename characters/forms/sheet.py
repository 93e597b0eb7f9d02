"""Forms for the small changes made on a sheet."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from campaigns.access import Seat
from campaigns.fields import MoneyField, NoteField, PictureField, VersionField
from campaigns.models import Secrecy
from campaigns.pictures import PORTRAIT_SIDE
from characters.forms.rolls import Pick
from characters.models import Character
from characters.queries.holders import PARTY
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import visible_characters
from characters.services.writing import version_of
from rules.book.rulebook import Rulebook
from rules.character.facts import MAX_HIT_POINTS
from rules.character.sheet import Sheet

MAX_PERK = 1000


class SuggestingInput(forms.TextInput):
    """Takes any text, and offers the names of a list."""

    def __init__(self, names: Sequence[str], attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs)
        self.names = names

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        field = super().render(name, value, {**(attrs or {}), "list": f"listed-{name}"}, renderer)
        options = format_html_join("", '<option value="{}"></option>', ((each,) for each in self.names))
        return format_html('{}<datalist id="listed-{}">{}</datalist>', field, name, options)


class HitPointsForm(forms.Form):
    amount = forms.IntegerField(label="Hit points", min_value=1, max_value=MAX_HIT_POINTS)
    way = Pick("Are", [("hurt", "Lost"), ("heal", "Healed")])


class PurseForm(forms.Form):
    def __init__(self, data: Any, seat: Seat, character: Character) -> None:
        super().__init__(data)
        self.fields["amount"] = MoneyField(
            rulebook_of(seat.campaign).money, widget=forms.TextInput({"autofocus": True})
        )
        ways = [("spend", "Spent"), *([("award", "Received")] if seat.is_referee else [])]
        others = visible_characters(seat).exclude(pk=character.pk).values_list("pk", "name")
        ways.append((PARTY, "Given to the party's fund"))
        self.fields["way"] = Pick("Was", [*ways, *((str(pk), f"Given to {name}") for pk, name in others)])
        self.fields["reason"] = forms.CharField(label="For", max_length=200, required=False)
        secrecies = Secrecy.choices if seat.is_referee else Secrecy.choices[: Secrecy.SECRET]
        self.fields["secrecy"] = Pick("Who sees this entry", [(str(value), label) for value, label in secrecies])

    def clean_amount(self) -> int:
        copper: int = self.cleaned_data["amount"]
        if not copper:
            raise forms.ValidationError("Give a sum above 0.")
        return copper


class VersionedForm(forms.Form):
    """If someone saved after the form was opened, `theirs` holds what saving it would replace, by label."""

    version = VersionField()
    theirs: Sequence[tuple[str, str]] = ()

    def clean(self) -> dict[str, Any]:
        if "version" in self.changed_data:
            differing = [field for field in self.visible_fields() if field.name in self.changed_data]
            self.theirs = [(str(field.label), _as_saved(field)) for field in differing]
        return self.cleaned_data


def _as_saved(field: forms.BoundField) -> str:
    if isinstance(field.field, forms.BooleanField):
        return "Yes" if field.initial else "No"
    labels = dict(getattr(field.field, "choices", ()))
    return "" if field.initial is None else str(labels.get(field.initial, field.initial))


class NotesForm(VersionedForm):
    text = NoteField(label="Notes", rows=12, help_text="Markdown works here.")


class PerksForm(VersionedForm):
    """A slot holds a perk from the rules' list, by its name, or any text."""

    def __init__(self, data: Any, character: Character, sheet: Sheet) -> None:
        super().__init__(data, initial={"version": version_of(character.perks)})
        self.slots = {f"perk_{index}": slot for index, slot in enumerate(sheet.perk_slots)}
        offered = [perk.name for perk in sheet.rulebook.perks.values() if not perk.retired]
        for name, slot in self.slots.items():
            text = character.perks.get(slot, "")
            # One line cannot hold a text that was written in several.
            widget = SuggestingInput(offered) if offered and "\n" not in text else forms.Textarea({"rows": 2})
            self.fields[name] = forms.CharField(
                label=slot, initial=text, max_length=MAX_PERK, required=False, widget=widget
            )


class MarkForm(forms.Form):
    def __init__(self, data: Any, rulebook: Rulebook) -> None:
        super().__init__(data)
        results = [("made", "Made in real danger"), ("failed", "Failed in real danger"), ("clear", "Marked by mistake")]
        self.fields["save"] = Pick("Save", list(rulebook.ruleset.saves.items()))
        self.fields["result"] = Pick("Was", results)


class PortraitForm(forms.Form):
    picture = PictureField(side=PORTRAIT_SIDE, square=True, required=False, help_text="It is cut to a square.")

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["picture"] or "remove" in self.data):
            self.add_error("picture", "Choose a picture.")
