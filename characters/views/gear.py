import re
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.pages import changed, form_page, posted
from campaigns.parameters import id_in
from characters.access import played_character, visible_holder
from characters.forms.gear import ItemForm
from characters.models import Item
from characters.queries.gear import as_gear
from characters.queries.rulebook import rulebook_of
from characters.services import gear
from characters.services.taking_back import take_back_act
from characters.views.confirming import confirming
from characters.views.sheet_rows import gear_line
from rules.basics.errors import Conflict, RuleError


def _added(seat: Seat, item: Item) -> str:
    """Says how the name was understood."""
    line = gear_line(rulebook_of(seat.campaign), as_gear(item))
    name = line.name if line.quantity == 1 else f"{line.name} × {line.quantity:,}"
    return f"Added {name} ({line.details})." if line.details else f"Added {name}."


def add_item(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)

    def save(values: dict[str, Any]) -> HttpResponse:
        item = gear.add_item(seat=seat, character_id=character_id, values=values)
        if "another" in request.POST:
            return redirect(f"{request.path}?added={item.pk}")
        return changed(request, character.get_absolute_url(), _added(seat, item))

    added_id = id_in(request.GET, "added") if request.method == "GET" else None
    added = character.items.filter(pk=added_id).first() if added_id else None
    return form_page(
        request,
        ItemForm(posted(request), rulebook_of(seat.campaign), secrets=seat.is_referee),
        save,
        title=f"Gear for {character}",
        submit="Add",
        template="characters/sheet/item.html",
        context={"added": added and _added(seat, added)},
    )


def edit_item(request: HttpRequest, campaign_id: int, character_id: int, item_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    item = get_object_or_404(Item.with_gone, character=character, pk=item_id)
    if item.gone:
        raise Conflict(f"{item} is no longer on the sheet.")
    if "remove" in request.POST:
        gear.remove_item(seat=seat, character_id=character_id, item_id=item_id)
        return changed(request, character.get_absolute_url(), f"Removed {item}.")

    def save(values: dict[str, Any]) -> HttpResponse:
        version = values.pop("version")
        gear.change_item(seat=seat, character_id=character_id, item_id=item_id, version=version, values=values)
        return changed(request, character.get_absolute_url())

    form = ItemForm(posted(request), rulebook_of(seat.campaign), item, secrets=seat.is_referee)
    return form_page(request, form, save, title=item.name, template="characters/sheet/item.html")


@require_POST
def use_item(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    """The button pressed is named `item`, to use one up, or `magic`, whose value is the item and any spell."""
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    if magic := re.fullmatch(r"([0-9]{1,18})=(.*)", request.POST.get("magic", "")):
        told = gear.use_magic(seat=seat, character_id=character_id, item_id=int(magic[1]), spell=magic[2])
        return changed(request, character.get_absolute_url(), f"{told}.")
    item_id = id_in(request.POST, "item")
    if not item_id:
        raise RuleError("Say which item was used.")
    item = gear.use_up_one(seat=seat, character_id=character_id, item_id=item_id)
    return changed(request, character.get_absolute_url(), f"{item}: {item.quantity:,} left.")


@require_POST
def take_back(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = visible_holder(seat, character_id)
    fact_id = id_in(request.POST, "fact")
    if not fact_id:
        raise RuleError("Say what is to be taken back.")

    def act(agreed: int) -> HttpResponse:
        told = take_back_act(seat=seat, character_id=character_id, fact_id=fact_id, agreed=agreed)
        return changed(request, character.get_absolute_url() + ("" if character.holder else "timeline?gear"), told)

    return confirming(request, act, title="Take it back?")
