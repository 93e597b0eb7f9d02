from collections.abc import Collection, Mapping

from campaigns.access import Seat
from characters.models import Roll
from characters.queries.gear import gear_of, prepared_by
from characters.queries.history import DRAWBACK
from characters.queries.tables import struck_rows
from characters.services.recorder import open_recorder
from rules.basics.dice import Dice, RandomDice
from rules.character.spells import Prepared, prepare, rewrite_spellbook
from rules.fights.magic import cast_prepared


def prepare_spells(*, seat: Seat, character_id: int, choices: Mapping[str, str]) -> None:
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        character.prepared = prepare(recorder.sheet(character), choices)
        character.save(update_fields=["prepared"])


def spend_spell(*, seat: Seat, character_id: int, wanted: Prepared, dice: Dice | None = None) -> Roll | None:
    """Returns the save that the tradition asked for, if any. Restoring a spell leaves what that brought."""
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        sheet, gear, struck = recorder.sheet(character), gear_of(character), struck_rows(recorder.campaign)
        character.prepared, drawback = cast_prepared(
            sheet, gear, prepared_by(character), wanted, struck, dice or RandomDice()
        )
        character.save(update_fields=["prepared"])
        rolls = [recorder.log(character, rolled) for rolled in drawback.rolls]
        if drawback.changes:
            recorder.record(character, drawback.changes, DRAWBACK)
        return rolls[0] if rolls else None


def change_known_spells(
    *, seat: Seat, character_id: int, gained: Collection[str], lost: Collection[str], reason: str
) -> None:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        recorder.record(character, rewrite_spellbook(recorder.sheet(character), gained, lost), reason)
