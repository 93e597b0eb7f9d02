"""Forms for moving coin and gear."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import MoneyField
from campaigns.models import Secrecy
from characters.access import may_take_from
from characters.forms.rolls import Pick
from characters.models import Character, Item
from characters.queries.holders import PARTY, belongings, party_holder
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of, visible_characters, with_sheets
from rules.book.rulebook import Rulebook
from rules.character.items import MAX_QUANTITY
from rules.character.trade import MARKETS, MOST_BOUGHT, markets_of

Choices = list[tuple[str, Any]]


def people(seat: Seat) -> list[Character]:
    """Who can be given things: the living, but for the retired."""
    about = visible_characters(seat).exclude(status=Character.Status.RETIRED)
    about = about.only("name", "owner", "totals", "holder", "npc")
    return [character for character, sheet in with_sheets(seat.campaign, about) if sheet.condition != "dead"]


def takers(seat: Seat, giver: Character) -> Choices:
    groups = {
        "The party": [(PARTY, "The party's fund and stash")],
        "Characters": [(each.ref, each.name) for each in people(seat)],
        "Beasts, vehicles and houses": [
            (each.ref, f"{each} ({each.keeper or 'the party'})") for each in belongings(seat)
        ],
    }
    kept = ((name, [each for each in group if each[0] != giver.ref]) for name, group in groups.items())
    return [("", "Choose"), *((name, group) for name, group in kept if group)]


def market_field(seat: Seat) -> forms.Field:
    markets = markets_of(rulebook_of(seat.campaign), referee=seat.is_referee)
    choices = [(market, f"In {MARKETS[market]}") for market in markets]
    return Pick("Prices", choices, widget=forms.Select if len(markets) > 1 else forms.HiddenInput)


def _count(label: str, most: int) -> forms.Field:
    widget = forms.NumberInput({"class": "short", "inputmode": "numeric", "placeholder": "0"})
    return forms.IntegerField(label=label, min_value=0, max_value=most, required=False, widget=widget)


class LotsForm(forms.Form):
    """Some of each of a holder's lines."""

    def __init__(self, data: Any, seat: Seat, holder: Character, chosen: Mapping[str, Any]) -> None:
        """`chosen` is the address's query, which may name an `item`, or `all`."""
        super().__init__(data)
        self.lines = list(Item.objects.filter(character=holder.pk, quantity__gt=0).order_by("pk"))
        self.money = rulebook_of(seat.campaign).money
        for line in self.lines:
            self.fields[f"item-{line.pk}"] = _count(line.name, MAX_QUANTITY)
            if "all" in chosen or chosen.get("item") == str(line.pk):
                self.initial[f"item-{line.pk}"] = line.quantity

    def rows(self) -> Iterator[tuple[Item, forms.BoundField]]:
        return ((line, self[f"item-{line.pk}"]) for line in self.lines)

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if not field.name.startswith("item-")]

    def clean(self) -> None:
        asked = (name for name in self.data if name.startswith("item-") and self.data[name] not in ("", "0"))
        if any(name not in self.fields for name in asked):
            raise forms.ValidationError("Some of that is no longer here. Check the list, and press again.")

    def quantities(self) -> dict[int, int]:
        return {line.pk: count for line in self.lines if (count := self.cleaned_data.get(f"item-{line.pk}"))}


class GiveForm(LotsForm):
    def __init__(self, data: Any, seat: Seat, giver: Character, chosen: Mapping[str, Any]) -> None:
        super().__init__(data, seat, giver, chosen)
        purse, kept = sheet_of(seat.campaign, giver).purse, belongings(seat, giver) if giver.pk else []
        self.fields["taker"] = forms.ChoiceField(label="To", choices=takers(seat, giver))
        self.fields["copper"] = MoneyField(
            self.money, label="Coin", required=False, help_text=f"Of {self.money.show(purse)}. {self.money.hint}"
        )
        self.fields["reason"] = forms.CharField(label="For", max_length=200, required=False)
        secrecies = Secrecy.choices if seat.is_referee else Secrecy.choices[: Secrecy.SECRET]
        self.fields["secrecy"] = Pick("Who sees this entry", [(str(value), label) for value, label in secrecies])
        if kept:
            self.fields["holders"] = forms.TypedMultipleChoiceField(
                label="With all that they hold",
                choices=[(each.pk, each.name) for each in kept],
                coerce=int,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        self.initial["taker"] = chosen.get("to")
        if "all" in chosen:
            self.initial.update(copper=max(0, purse) or None, holders=[each.pk for each in kept])


class SellForm(LotsForm):
    def __init__(self, data: Any, seat: Seat, seller: Character, chosen: Mapping[str, Any]) -> None:
        super().__init__(data, seat, seller, chosen)
        self.fields["market"] = market_field(seat)
        if seat.is_referee:
            hint = "Blank to go by the list."
            self.fields["copper"] = MoneyField(self.money, label="For it all", required=False, help_text=hint)


class EntryForm(LotsForm):
    def __init__(self, data: Any, seat: Seat, holder: Character) -> None:
        super().__init__(data, seat, holder, {})
        self.fields["copper"] = MoneyField(self.money, label="Coin", required=False)
        self.fields["way"] = Pick("Was", [("spend", "Spent"), *([("award", "Received")] if seat.is_referee else [])])
        self.fields["reason"] = forms.CharField(label="For", max_length=200, required=False)


class ShopForm(forms.Form):
    def __init__(self, data: Any, seat: Seat, book: Rulebook, basket: Mapping[str, int]) -> None:
        super().__init__(data, initial={f"buy.{key}": quantity for key, quantity in basket.items()})
        self.wares = [each for each in book.equipment.values() if not each.retired]
        self.fields["market"] = market_field(seat)
        for listed in self.wares:
            self.fields[f"buy.{listed.key}"] = _count(listed.name, MOST_BOUGHT)

    def basket(self) -> dict[str, int]:
        return {each.key: count for each in self.wares if (count := self.cleaned_data.get(f"buy.{each.key}"))}


class HolderForm(forms.Form):
    name = forms.CharField(max_length=100, widget=forms.TextInput({"placeholder": "like Mule", "autofocus": True}))
    kind = Pick("Is a", Character.Holder.choices[1:])

    def __init__(self, data: Any, seat: Seat) -> None:
        super().__init__(data)
        keepers: Sequence[Character] = [party_holder(seat.campaign), *people(seat)]
        own = [(each.ref, each.name) for each in keepers if may_take_from(seat, each)]
        self.fields["keeper"] = forms.ChoiceField(label="Belongs to", choices=own)
        self.fields["copper"] = MoneyField(
            rulebook_of(seat.campaign).money, label="Its price, which they pay", required=False
        )
