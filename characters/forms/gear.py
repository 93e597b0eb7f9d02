from typing import Any

from django import forms

from campaigns.fields import DiceField, MoneyField, validated
from characters.forms.rolls import Choices, Modifier, Pick
from characters.forms.sheet import SuggestingInput, VersionedForm
from characters.models import Item
from characters.rosters.items import listed_by_its_end, read_item
from characters.rosters.names import Names
from rules.basics.dice import MAX_EXPRESSION_LENGTH
from rules.book.layers import spelling
from rules.book.rulebook import Rulebook
from rules.character.items import MAX_CHARGES, MAX_QUANTITY
from rules.character.modifiers import read_modifiers, show_modifiers

BY_NAME = ("", "As its name says")
MAX_WEIGHT = 1_000_000


class TrueNatureField(forms.CharField):
    def __init__(self, rulebook: Rulebook) -> None:
        hint = "Secret until you identify it. Like Sword +1, or Ring of Warding (+1 AC and saves)."
        super().__init__(label="What it truly is", max_length=400, required=False, help_text=hint)
        self.rulebook = rulebook

    def clean(self, value: Any) -> str:
        if text := super().clean(value):
            validated(lambda: read_item(text, Names(self.rulebook)))
        return str(text)


class ItemForm(VersionedForm):
    """Cleans to the values of an `Item`. For a new one, what is left blank comes from its name."""

    name = forms.CharField(max_length=100)
    quantity = forms.IntegerField(min_value=0, max_value=MAX_QUANTITY, initial=1)
    charges = forms.IntegerField(
        min_value=0,
        max_value=MAX_CHARGES,
        required=False,
        widget=forms.NumberInput({"placeholder": "Of a wand or staff"}),
    )
    kind = forms.ChoiceField()
    damage = DiceField(required=False, help_text="Like 1d8 or 2d4+1.")
    armour = forms.ChoiceField()
    shield_size = forms.ChoiceField()
    bonus = Modifier(help_text="To hit for a weapon, to AC otherwise.")
    bulk = forms.ChoiceField()
    weight = forms.IntegerField(
        label="Weight of one, in coins",
        min_value=0,
        max_value=MAX_WEIGHT,
        required=False,
        widget=forms.NumberInput({"placeholder": "As listed"}),
    )
    modifiers = forms.CharField(
        max_length=2000,
        required=False,
        help_text="They count while it is worn or in hand.",
        widget=forms.TextInput({"placeholder": "like +1 AC and saves"}),
    )
    carried = forms.BooleanField(label="Carried, not left behind", required=False, initial=True)
    in_use = forms.BooleanField(label="Worn or in hand", required=False, initial=True)

    def __init__(self, data: Any, rulebook: Rulebook, item: Item | None = None, *, secrets: bool = False) -> None:
        initial = forms.model_to_dict(item) | {"modifiers": show_modifiers(rulebook, item.modifiers)} if item else {}
        if not secrets:
            initial.pop("true_nature", None)
        if item and not item.charges:
            del initial["charges"]
        super().__init__(data, initial=initial, auto_id="item-%s")
        self.rulebook, self.item = rulebook, item
        listed = [each.name for each in rulebook.carried_equipment if not each.retired]
        self.fields["name"].widget = SuggestingInput(sorted(listed), {"autofocus": True, "maxlength": 100})
        unsaid = [] if item else [BY_NAME]
        self.fields["kind"] = Pick("Kind", [*unsaid, *Item.Kind.choices])
        self.fields["bulk"] = Pick("Bulk", [*unsaid, *Item.Bulk.choices])
        self.fields["armour"] = forms.ChoiceField(label="Kind of armour", choices=self._suits(), required=False)
        sizes = self._shield_sizes()
        self.fields["shield_size"] = forms.ChoiceField(label="Kind of shield", choices=sizes, required=False)
        unused = {"bulk", "weight"} - {rulebook.load_rule.item_field}
        if len(sizes) < 2:
            unused.add("shield_size")
        if not item:
            unused.add("version")
        for name in unused:
            del self.fields[name]
        if secrets:
            self.fields["worth"] = MoneyField(rulebook.money, label="Worth of one", required=False, help_text="")
            self.fields["true_nature"] = TrueNatureField(rulebook)

    def _suits(self) -> Choices:
        worn = self.initial.get("armour")
        return [(key, suit.name) for key, suit in self.rulebook.armour.items() if not suit.retired or key == worn]

    def _shield_sizes(self) -> Choices:
        """An item holds the name, so one that is retired or no longer listed stays a choice for it."""
        names = [shield.name for shield in self.rulebook.ruleset.shields if not shield.retired]
        sizes = {spelling(name): (name.lower(), name) for name in names}
        if held := self.initial.get("shield_size"):
            sizes[spelling(held)] = held, held.capitalize()
        return list(sizes.values())

    def clean_charges(self) -> int:
        if self.item and "charges" not in self.data:
            return self.item.charges
        return self.cleaned_data["charges"] or 0

    def clean_damage(self) -> str:
        damage = str(self.cleaned_data["damage"] or "")
        if len(damage) > MAX_EXPRESSION_LENGTH:
            raise forms.ValidationError(f"Written out, a roll has at most {MAX_EXPRESSION_LENGTH} characters.")
        return damage

    def clean_modifiers(self) -> dict[str, int]:
        if self.item and "modifiers" not in self.changed_data:
            # It may name a figure that the house rules no longer have.
            return dict(self.item.modifiers)
        return validated(lambda: read_modifiers(self.rulebook, self.cleaned_data["modifiers"]))

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if values.get("kind") not in (Item.Kind.MELEE, Item.Kind.MISSILE):
            self.errors.pop("damage", None)
        if values.get("kind") == Item.Kind.ARMOUR and values.get("armour") == "":
            self.add_error("armour", "Say which kind of armour it is.")
        if self.errors:
            return values
        for name in values.keys() & {"worth", "true_nature"} - self.data.keys():
            del values[name]  # a page from an earlier release does not send them
        return self._of_its_kind(values) if values["kind"] else self._by_its_name(values)

    def _by_its_name(self, values: dict[str, Any]) -> dict[str, Any]:
        read = validated(lambda: read_item(values["name"], Names(self.rulebook)))._asdict()
        del read["id"]
        read["modifiers"] = {**read["modifiers"], **values["modifiers"]}
        typed = ("quantity", "charges", "bulk", "weight", "carried", "in_use", "worth", "true_nature")
        return read | {name: values[name] for name in typed if name in self.changed_data}

    def _of_its_kind(self, values: dict[str, Any]) -> dict[str, Any]:
        """Keeps only the fields that the kind has, so that a hidden one cannot count."""
        kind, listed = values["kind"], listed_by_its_end(values["name"], Names(self.rulebook))
        if listed and listed.kind != kind:
            listed = None
        if kind not in (Item.Kind.MELEE, Item.Kind.MISSILE):
            values["damage"] = ""
        elif listed and not values["damage"]:
            values["damage"] = listed.damage
        if values.get("bulk") == "":
            values["bulk"] = listed.bulk if listed else Item.Bulk.NORMAL
        if kind != Item.Kind.ARMOUR:
            values["armour"] = ""
        if kind != Item.Kind.SHIELD:
            values["shield_size"] = ""
        if kind == Item.Kind.GEAR:
            values["bonus"] = 0
        return values
