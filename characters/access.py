"""Loading a character is the permission check."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from campaigns.access import Seat
from campaigns.reading import own_copy
from characters.models import Character
from characters.queries.holders import PARTY, party_holder, visible_holders
from characters.queries.sheets import visible_characters


def may_play(seat: Seat, character: Character) -> bool:
    return seat.is_referee or character.owner_id == seat.user.pk


def visible_character(seat: Seat, character_id: int) -> Character:
    for shared in seat.read(_one_character, character_id):
        return own_copy(shared)
    raise Http404("There is no such character.")


def _one_character(seat: Seat, character_id: int) -> QuerySet[Character]:
    return visible_characters(seat).filter(pk=character_id).order_by()


def played_character(seat: Seat, character_id: int) -> Character:
    """A character that the seat may act for: a player's own, or any for a referee."""
    character = visible_character(seat, character_id)
    if not may_play(seat, character):
        raise PermissionDenied(f"{character} is not your character.")
    return character


def visible_holder(seat: Seat, which: int | str) -> Character:
    """A character, or anything else that has a purse and gear."""
    if which == PARTY:
        return party_holder(seat.campaign)
    return visible_holders(seat).filter(pk=which).first() or visible_character(seat, int(which))


def may_take_from(seat: Seat, holder: Character) -> bool:
    if not holder.holder:
        return may_play(seat, holder)
    return seat.is_referee or (may_play(seat, holder.keeper) if holder.keeper else seat.campaign.options.open_fund)


def own_holder(seat: Seat, which: int | str) -> Character:
    """One that the seat may take from."""
    holder = visible_holder(seat, which)
    if not may_take_from(seat, holder):
        raise PermissionDenied(f"What {holder} has is not yours to take.")
    return holder
