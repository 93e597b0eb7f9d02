"""Bringing characters into a campaign."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from campaigns.access import Seat
from characters.models import Character, Item
from characters.models.character import MAX_CHARACTERS
from characters.services.journal import BATCH, Journal, open_journal
from rules.errors import RuleError
from rules.facts import Change
from rules.rolls import Rolled


class Newcomer(NamedTuple):
    """A character not yet stored. The changes come from `rules.creation` or `rules.opening`."""

    character: Character
    changes: Sequence[Change]
    items: Sequence[Item] = ()
    rolls: Sequence[Rolled] = ()


def newcomer(name: str, changes: Sequence[Change], items: Sequence[Item] = (), **fields: Any) -> Newcomer:
    character = Character(**fields)
    character.rename(name)
    return Newcomer(character, changes, items)


def add_characters(*, seat: Seat, newcomers: Sequence[Newcomer], reason: str = "Created") -> list[Character]:
    with open_journal(seat) as journal:
        return admit(journal, newcomers, reason)


def admit(journal: Journal, newcomers: Sequence[Newcomer], reason: str) -> list[Character]:
    """Store them in bulk. A player's characters are their own, and wait for the referee's approval."""
    seat = journal.seat
    check_room(journal.campaign.characters.count(), len(newcomers))
    for each in newcomers:
        each.character.campaign = journal.campaign
        if not seat.is_referee:
            each.character.owner, each.character.approved, each.character.hidden = seat.user, False, False
    characters = Character.objects.bulk_create([each.character for each in newcomers], BATCH)
    for character, changes, items, rolls in newcomers:
        journal.record(character, changes, reason)
        for rolled in rolls:
            journal.log(character, rolled)
        for item in items:
            item.character = character
    Item.objects.bulk_create([item for each in newcomers for item in each.items], BATCH)
    return characters


def check_room(present: int, arriving: int) -> None:
    if present + arriving > MAX_CHARACTERS:
        raise RuleError(
            f"A campaign holds at most {MAX_CHARACTERS:,} characters. "
            f"This one has {present:,}, so there is no room for {arriving:,} more."
        )
