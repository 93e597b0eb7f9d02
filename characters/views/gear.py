from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from campaigns.access import member_seat
from campaigns.fields import DiceField, VersionField
from campaigns.pages import changed, form_page, posted
from campaigns.parameters import id_in
from characters.access import played_character
from characters.forms.rolls import Modifier, Pick
from characters.models import Item
from characters.queries.rulebook import rulebook_of
from characters.services import gear
from rules.basics.dice import MAX_EXPRESSION_LENGTH
from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook

SHIELD_SIZES = ("small", "medium", "large")


class ItemForm(forms.Form):
    name = forms.CharField(max_length=100, widget=forms.TextInput({"autofocus": True}))
    quantity = forms.IntegerField(min_value=0, max_value=gear.MAX_QUANTITY, initial=1)
    kind = Pick("Kind", list(Item.Kind.choices))
    damage = DiceField(required=False, help_text="Like 1d8 or 2d4+1.")
    armour = forms.ChoiceField(label="Kind of armour", required=False)
    shield_size = forms.ChoiceField(required=False)
    bonus = Modifier(help_text="To hit for a weapon, to AC otherwise.")
    bulk = Pick("Bulk", list(Item.Bulk.choices))
    carried = forms.BooleanField(label="Carried, not left behind", required=False, initial=True)
    in_use = forms.BooleanField(label="Worn or in hand", required=False, initial=True)

    def __init__(self, data: Any, book: Rulebook, item: Item | None = None) -> None:
        initial = forms.model_to_dict(item) if item else {}
        super().__init__(data, initial=initial, auto_id="item-%s")
        suits = [
            (key, suit.name) for key, suit in book.armour.items() if not suit.retired or key == initial.get("armour")
        ]
        sizes = dict.fromkeys(filter(None, (*SHIELD_SIZES, initial.get("shield_size"))))
        self.fields["armour"] = forms.ChoiceField(label="Kind of armour", choices=suits, required=False)
        self.fields["shield_size"] = forms.ChoiceField(choices=[(size, size.title()) for size in sizes], required=False)
        if item:
            self.fields["version"] = VersionField()

    def clean(self) -> dict[str, Any]:
        """Keeps only the fields that the kind has, so that a hidden one cannot count."""
        values = self.cleaned_data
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


def add_item(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)

    def save(values: dict[str, Any]) -> HttpResponse:
        item = gear.add_item(seat=seat, character_id=character_id, values=values)
        if "another" in request.POST:
            return redirect(f"{request.path}?added={item.pk}")
        return changed(request, character.get_absolute_url(), f"Added {item}.")

    added_id = id_in(request.GET, "added") if request.method == "GET" else None
    return form_page(
        request,
        ItemForm(posted(request), rulebook_of(seat.campaign)),
        save,
        title=f"Gear for {character}",
        submit="Add",
        template="characters/sheet/item.html",
        context={"added": added_id and character.items.filter(pk=added_id).first()},
    )


def edit_item(request: HttpRequest, campaign_id: int, character_id: int, item_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    item = get_object_or_404(character.items, pk=item_id)
    if "remove" in request.POST:
        gear.remove_item(seat=seat, character_id=character_id, item_id=item_id)
        return changed(request, character.get_absolute_url(), f"Removed {item}.")

    def save(values: dict[str, Any]) -> HttpResponse:
        version = values.pop("version")
        gear.change_item(seat=seat, character_id=character_id, item_id=item_id, version=version, values=values)
        return changed(request, character.get_absolute_url())

    form = ItemForm(posted(request), rulebook_of(seat.campaign), item)
    return form_page(request, form, save, title=item.name, template="characters/sheet/item.html")


@require_POST
def use_item(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    item_id = id_in(request.POST, "item")
    if not item_id:
        raise RuleError("Say which item was used.")
    item = gear.use_up_one(seat=seat, character_id=character_id, item_id=item_id)
    return changed(request, character.get_absolute_url(), f"{item}: {item.quantity:,} left.")
