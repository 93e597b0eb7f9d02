"""Gear as it is changed on the sheet. What a line holds is history; how it is described is not."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.services.locking import next_version
from characters.models import Character, Item
from characters.queries.gear import gear_of
from characters.queries.history import GEAR, USED
from characters.services.recorder import Recorder, open_recorder
from characters.services.stock import bring_forward
from rules.basics.errors import RuleError
from rules.character import items
from rules.character.facts import Change, Kind
from rules.character.health import require_living
from rules.character.items import counted, free_key, line_changes, removal
from rules.character.magic_items import cast_from, spend_charge
from rules.character.modifiers import gear_changes

MAX_ITEMS, MAX_QUANTITY = items.MAX_ITEMS, items.MAX_QUANTITY  # their released place


@contextmanager
def _changing_gear(seat: Seat, character_id: int, reason: str = GEAR) -> Iterator[tuple[Recorder, Character]]:
    """Afterwards, the facts hold the modifiers of the items that are then in use."""
    with open_recorder(seat) as recorder:
        bring_forward(recorder.campaign.characters.filter(pk=character_id))
        character = recorder.character(character_id)
        yield recorder, character
        if changes := gear_changes(recorder.sheet(character), gear_of(character)):
            recorder.record(character, changes, reason)


def add_item(*, seat: Seat, character_id: int, values: Mapping[str, Any]) -> Item:
    """Always a line of its own, as two things of one name may differ."""
    with _changing_gear(seat, character_id) as (recorder, character):
        if character.items.count() >= MAX_ITEMS:
            raise RuleError(
                f"A character has at most {MAX_ITEMS} lines of gear. Give like things one line and a quantity."
            )
        item = Item(character=character, **values)
        item.key = _new_key(character, item.name)
        item.save()
        note = f"Added {counted(item.name, item.quantity, item.charges)}"
        recorder.record(character, line_changes(item.key, item.quantity, item.charges, note), GEAR)
        return item


def change_item(*, seat: Seat, character_id: int, item_id: int, version: int, values: Mapping[str, Any]) -> None:
    with _changing_gear(seat, character_id) as (recorder, character):
        item, was = get_object_or_404(character.items, pk=item_id), character.items.get(pk=item_id)
        next_version(item, version)
        for field, value in values.items():
            setattr(item, field, value)
        if item.name == was.name:
            item.save()
            recorder.record(character, _recount(was, item), GEAR)
        else:
            recorder.record(character, _rename(character, was, item), GEAR)


def use_up_one(*, seat: Seat, character_id: int, item_id: int) -> Item:
    with _changing_gear(seat, character_id, USED) as (recorder, character):
        item = get_object_or_404(Item.with_gone, character=character, pk=item_id)
        if not item.quantity:
            raise RuleError(f"There is nothing left of {item}.")
        next_version(item, None)
        item.quantity -= 1
        item.save()
        recorder.record(character, [Change(Kind.ITEM, item.key, -1, f"Used {item} ({item.quantity:,} left)")], USED)
        return item


def use_magic(*, seat: Seat, character_id: int, item_id: int, spell: str = "") -> str:
    """Cast one of an item's spells or, without the key of one, spend a charge. Returns what the history says."""
    with _changing_gear(seat, character_id, USED) as (recorder, character):
        item, sheet = get_object_or_404(Item.with_gone, character=character, pk=item_id), recorder.sheet(character)
        if not seat.is_referee:
            require_living(character, sheet, f"use {item}")
        if not item.carried:
            raise RuleError(f"{item} was left behind.")
        changes = cast_from(sheet, item.key, spell) if spell else spend_charge(sheet, item.key)
        recorder.record(character, changes, USED)
        return changes[0].note


def remove_item(*, seat: Seat, character_id: int, item_id: int) -> None:
    with _changing_gear(seat, character_id) as (recorder, character):
        item = get_object_or_404(character.items, pk=item_id)
        note = f"Removed {counted(item.name, item.quantity or 1, item.charges)}"
        recorder.record(character, removal(item.key, item.quantity, item.charges, note), GEAR)
        character.items.filter(pk=item_id).update(gone=True)


def _new_key(character: Character, name: str) -> str:
    return free_key(name, set(Item.with_gone.filter(character=character).values_list("key", flat=True)))


def _recount(was: Item, item: Item) -> list[Change]:
    counts = (
        (Kind.ITEM, item.name, was.quantity, item.quantity),
        (Kind.CHARGES, f"{item}, charges", was.charges, item.charges),
    )
    return [
        Change(kind, item.key, now - before, f"{label} {before:,} → {now:,}")
        for kind, label, before, now in counts
        if now != before
    ]


def _rename(character: Character, was: Item, item: Item) -> list[Change]:
    """The old line is removed and a new one opened, so that what was done under the old name stays there."""
    item.key = _new_key(character, item.name)
    item.save()
    was.pk, was.gone = None, True
    was.save()
    note = f"Renamed {counted(was.name, was.quantity)} to {counted(item.name, item.quantity)}"
    return [*removal(was.key, was.quantity, was.charges), *line_changes(item.key, item.quantity, item.charges, note)]
