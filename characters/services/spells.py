from collections.abc import Collection, Mapping

from campaigns.access import Seat
from characters.queries.gear import gear_of, prepared_by
from characters.services.journal import open_journal
from rules.gear import load_of
from rules.spells import Prepared, prepare, rewrite_spellbook, spend


def prepare_spells(*, seat: Seat, character_id: int, choices: Mapping[str, str]) -> None:
    with open_journal(seat) as journal:
        character = journal.character(character_id)
        character.prepared = prepare(journal.sheet(character), choices)
        character.save(update_fields=["prepared"])


def spend_spell(*, seat: Seat, character_id: int, wanted: Prepared) -> None:
    with open_journal(seat) as journal:
        character = journal.character(character_id)
        sheet = journal.sheet(character)
        character.prepared = spend(sheet, prepared_by(character), wanted, load_of(sheet, gear_of(character)))
        character.save(update_fields=["prepared"])


def change_known_spells(
    *, seat: Seat, character_id: int, gained: Collection[str], lost: Collection[str], reason: str
) -> None:
    seat.require_referee()
    with open_journal(seat) as journal:
        character = journal.character(character_id)
        journal.record(character, rewrite_spellbook(journal.sheet(character), gained, lost), reason)
