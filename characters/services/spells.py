from collections.abc import Collection, Mapping

from campaigns.access import Seat
from characters.queries.gear import gear_of, prepared_by
from characters.services.recorder import open_recorder
from rules.character.gear import load_of
from rules.character.spells import Prepared, prepare, rewrite_spellbook, spend


def prepare_spells(*, seat: Seat, character_id: int, choices: Mapping[str, str]) -> None:
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        character.prepared = prepare(recorder.sheet(character), choices)
        character.save(update_fields=["prepared"])


def spend_spell(*, seat: Seat, character_id: int, wanted: Prepared) -> None:
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        sheet = recorder.sheet(character)
        character.prepared = spend(sheet, prepared_by(character), wanted, load_of(sheet, gear_of(character)))
        character.save(update_fields=["prepared"])


def change_known_spells(
    *, seat: Seat, character_id: int, gained: Collection[str], lost: Collection[str], reason: str
) -> None:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        recorder.record(character, rewrite_spellbook(recorder.sheet(character), gained, lost), reason)
