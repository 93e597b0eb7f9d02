"""What is typed on a sheet: notes, the referee's notes and perks."""

import json
import zlib
from collections.abc import Mapping
from typing import Literal

from campaigns.access import Seat
from characters.services.recorder import open_recorder
from rules.basics.errors import Conflict
from rules.character.modifiers import perk_changes

Text = Literal["notes", "referee_notes", "perks"]


def version_of(text: object) -> int:
    """Each text has its own version, so a player and the referee can write on one sheet at the same time."""
    return zlib.crc32(json.dumps(text, sort_keys=True).encode())


def write(*, seat: Seat, character_id: int, field: Text, text: str | Mapping[str, str], version: int) -> None:
    if field == "referee_notes":
        seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        current = getattr(character, field)
        if version != version_of(current) and text != current:
            raise Conflict(
                "Someone changed this text after you opened it, so yours is not saved yet. "
                "Copy in what you want of theirs: saving again replaces it."
            )
        setattr(character, field, text)
        character.save(update_fields=[field])
        if field == "perks":
            recorder.record(character, perk_changes(recorder.sheet(character), character.perks), "Perks")
