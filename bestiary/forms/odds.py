"""What the forms of a fight share. Each works out its own odds, to be shown before the roll."""

from typing import Any, NamedTuple

from django import forms

from bestiary.forms.listings import figure_field
from campaigns.fields import DiceField, set_choices
from rules.book.rulebook import Rulebook
from rules.character.checks import MAX_MODIFIER
from rules.fights.effects import Effect


class Chance(NamedTuple):
    label: str
    chance: float | None  # None where the viewer may not know it
    detail: str = ""
    target: str = ""  # a combatant's handle, where the row is the button that rolls against them


class TypedField(forms.CharField):
    """Dice that were rolled at the table."""

    def __init__(self, label: str) -> None:
        widget = forms.TextInput({"placeholder": "Roll for me", "autocomplete": "off"})
        super().__init__(label=label, max_length=100, required=False, widget=widget)


class ActionForm(forms.Form):
    submit = "Roll"
    nobody = "Nobody is in sight on the other side."
    folded: tuple[str, ...] = ()  # fields that are seldom needed

    modifier = figure_field("Modifier", -MAX_MODIFIER, MAX_MODIFIER)

    def clean_modifier(self) -> int:
        return self.cleaned_data["modifier"] or 0

    def shown_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in ("target", *self.folded)]

    def folded_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name in self.folded]

    def odds(self) -> list[Chance]:
        return []

    def notes(self) -> list[str]:
        return []


class EffectFields(forms.Form):
    damage = DiceField(required=False, widget=forms.TextInput({"placeholder": "like 3d6"}))
    healing = DiceField(required=False)
    save = forms.ChoiceField(required=False)
    condition = forms.ChoiceField(required=False)
    rounds = DiceField(label="For how many rounds", required=False, help_text="Blank: until it is lifted.")
    halves = forms.BooleanField(label="A save halves the damage, and does not avoid it", required=False)

    def offer_effects(self, book: Rulebook) -> None:
        set_choices(self, "save", [("", "None"), *book.ruleset.saves.items()])
        set_choices(self, "condition", condition_choices(book))

    @property
    def effect(self) -> Effect:
        given: dict[str, Any] = {name: str(self.cleaned_data[name] or "") for name in EffectFields.base_fields}
        return Effect(**given | {"halves": self.cleaned_data["halves"]})


def condition_choices(book: Rulebook) -> list[tuple[str, str]]:
    return [("", "None"), *((key, each.name) for key, each in book.conditions.items() if not each.retired)]
