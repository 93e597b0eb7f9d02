import zlib

from django.db import transaction

from campaigns.access import Seat
from campaigns.services.locking import lock_campaign
from characters.access import played_character
from characters.models import Portrait


@transaction.atomic
def set_portrait(*, seat: Seat, character_id: int, content: bytes | None) -> None:
    """`content` is as `redrawn` gives it. None removes the portrait."""
    lock_campaign(seat)
    character = played_character(seat, character_id)
    Portrait.objects.filter(character=character).delete()
    if content:
        Portrait.objects.create(character=character, content=content)
    character.portrait_mark = f"{zlib.crc32(content):x}" if content else ""
    character.save(update_fields=["portrait_mark"])
