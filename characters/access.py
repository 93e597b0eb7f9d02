"""Loading a character is the permission check."""

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from characters.models import Character
from characters.queries.sheets import visible_characters


def may_play(seat: Seat, character: Character) -> bool:
    return seat.is_referee or character.owner_id == seat.user.pk


def visible_character(seat: Seat, character_id: int) -> Character:
    return get_object_or_404(visible_characters(seat), pk=character_id)


def played_character(seat: Seat, character_id: int) -> Character:
    """A character that the seat may act for: a player's own, or any for a referee."""
    character = visible_character(seat, character_id)
    if not may_play(seat, character):
        raise PermissionDenied(f"{character} is not your character.")
    return character
