from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.services.locking import lock_campaign, next_version
from characters.access import played_character
from characters.models import Item
from rules.basics.errors import RuleError

MAX_ITEMS = 200
MAX_QUANTITY = 1_000_000


def _locked_item(seat: Seat, character_id: int, item_id: int) -> Item:
    lock_campaign(seat)
    return get_object_or_404(played_character(seat, character_id).items, pk=item_id)


@transaction.atomic
def add_item(*, seat: Seat, character_id: int, values: Mapping[str, Any]) -> Item:
    lock_campaign(seat)
    character = played_character(seat, character_id)
    if character.items.count() >= MAX_ITEMS:
        raise RuleError(f"A character has at most {MAX_ITEMS} lines of gear. Give like things one line and a quantity.")
    return character.items.create(**values)


@transaction.atomic
def change_item(*, seat: Seat, character_id: int, item_id: int, version: int, values: Mapping[str, Any]) -> None:
    item = _locked_item(seat, character_id, item_id)
    next_version(item, version)
    for field, value in values.items():
        setattr(item, field, value)
    item.save()


@transaction.atomic
def use_up_one(*, seat: Seat, character_id: int, item_id: int) -> Item:
    """The line stays at 0, to be restocked."""
    item = _locked_item(seat, character_id, item_id)
    if not item.quantity:
        raise RuleError(f"There is nothing left of {item}.")
    next_version(item, None)
    item.quantity -= 1
    item.save()
    return item


@transaction.atomic
def remove_item(*, seat: Seat, character_id: int, item_id: int) -> None:
    _locked_item(seat, character_id, item_id).delete()
