from typing import Any

from django import forms

from campaigns.fields import DiceField
from characters.forms.rolls import Modifier, Pick
from characters.forms.sheet import VersionedForm
from characters.models import Item
from characters.services.gear import MAX_QUANTITY
from rules.basics.dice import MAX_EXPRESSION_LENGTH
from rules.book.rulebook import Rulebook

SHIELD_SIZES = ("small", "medium", "large")


class ItemForm(VersionedForm):
    name = forms.CharField(max_length=100, widget=forms.TextInput({"autofocus": True}))
    quantity = forms.IntegerField(min_value=0, max_value=MAX_QUANTITY, initial=1)
    kind = Pick("Kind", list(Item.Kind.choices))
    damage = DiceField(required=False, help_text="Like 1d8 or 2d4+1.")
    armour = forms.ChoiceField(label="Kind of armour", required=False)
    shield_size = forms.ChoiceField(required=False)
    bonus = Modifier(help_text="To hit for a weapon, to AC otherwise.")
    bulk = Pick("Bulk", list(Item.Bulk.choices))
    carried = forms.BooleanField(label="Carried, not left behind", required=False, initial=True)
    in_use = forms.BooleanField(label="Worn or in hand", required=False, initial=True)

    def __init__(self, data: Any, rulebook: Rulebook, item: Item | None = None) -> None:
        initial = forms.model_to_dict(item) if item else {}
        super().__init__(data, initial=initial, auto_id="item-%s")
        suits = [
            (key, suit.name)
            for key, suit in rulebook.armour.items()
            if not suit.retired or key == initial.get("armour")
        ]
        sizes = dict.fromkeys(filter(None, (*SHIELD_SIZES, initial.get("shield_size"))))
        self.fields["armour"] = forms.ChoiceField(label="Kind of armour", choices=suits, required=False)
        self.fields["shield_size"] = forms.ChoiceField(choices=[(size, size.title()) for size in sizes], required=False)
        if not item:
            del self.fields["version"]

    def clean(self) -> dict[str, Any]:
        """Keeps only the fields that the kind has, so that a hidden one cannot count."""
        values = super().clean()
        kind = values.get("kind")
        weapon = kind in (Item.Kind.MELEE, Item.Kind.MISSILE)
        if not weapon:
            self.errors.pop("damage", None)
        if kind == Item.Kind.ARMOUR and values.get("armour") == "":
            self.add_error("armour", "Say which kind of armour it is.")
        return values | {
            "damage": str(values.get("damage") or "") if weapon else "",
            "armour": values.get("armour", "") if kind == Item.Kind.ARMOUR else "",
            "shield_size": values.get("shield_size", "") if kind == Item.Kind.SHIELD else "",
            "bonus": 0 if kind == Item.Kind.GEAR else values.get("bonus", 0),
        }

    def clean_damage(self) -> Any:
        damage = self.cleaned_data["damage"]
        if len(str(damage)) > MAX_EXPRESSION_LENGTH:
            raise forms.ValidationError(f"Written out, a roll has at most {MAX_EXPRESSION_LENGTH} characters.")
        return damage
