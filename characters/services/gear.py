from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.services.locking import next_version
from characters.models import Character, Item
from characters.queries.gear import gear_of
from characters.services.recorder import open_recorder
from rules.basics.errors import RuleError
from rules.character.modifiers import gear_changes

MAX_ITEMS = 200
MAX_QUANTITY = 1_000_000


@contextmanager
def _changing_gear(seat: Seat, character_id: int) -> Iterator[Character]:
    """Afterwards, the facts hold the modifiers of the items that are then in use."""
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        yield character
        if changes := gear_changes(recorder.sheet(character), gear_of(character)):
            recorder.record(character, changes, "Gear")


def add_item(*, seat: Seat, character_id: int, values: Mapping[str, Any]) -> Item:
    with _changing_gear(seat, character_id) as character:
        if character.items.count() >= MAX_ITEMS:
            raise RuleError(
                f"A character has at most {MAX_ITEMS} lines of gear. Give like things one line and a quantity."
            )
        return character.items.create(**values)


def change_item(*, seat: Seat, character_id: int, item_id: int, version: int, values: Mapping[str, Any]) -> None:
    with _changing_gear(seat, character_id) as character:
        item = get_object_or_404(character.items, pk=item_id)
        next_version(item, version)
        for field, value in values.items():
            setattr(item, field, value)
        item.save()


def use_up_one(*, seat: Seat, character_id: int, item_id: int) -> Item:
    """The line stays at 0, to be restocked."""
    with _changing_gear(seat, character_id) as character:
        item = get_object_or_404(character.items, pk=item_id)
        if not item.quantity:
            raise RuleError(f"There is nothing left of {item}.")
        next_version(item, None)
        item.quantity -= 1
        item.save()
        return item


def remove_item(*, seat: Seat, character_id: int, item_id: int) -> None:
    with _changing_gear(seat, character_id) as character:
        get_object_or_404(character.items, pk=item_id).delete()
