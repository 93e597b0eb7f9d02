from collections.abc import Collection, Mapping

from campaigns.access import Seat
from characters.models import Roll
from characters.queries.gear import gear_of, prepared_by
from characters.queries.history import DRAWBACK
from characters.queries.tables import struck_rows
from characters.services.recorder import open_recorder
from rules.basics.dice import Dice, RandomDice
from rules.basics.errors import RuleError
from rules.character.drawbacks import missing_focus, roll_drawback
from rules.character.gear import load_of
from rules.character.spells import Prepared, prepare, rewrite_spellbook, slot_holding, spend
from rules.tables.draws import Deck, thrown_with


def prepare_spells(*, seat: Seat, character_id: int, choices: Mapping[str, str]) -> None:
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        character.prepared = prepare(recorder.sheet(character), choices)
        character.save(update_fields=["prepared"])


def spend_spell(*, seat: Seat, character_id: int, wanted: Prepared, dice: Dice | None = None) -> Roll | None:
    """Returns the save that the tradition asked for, if any. Restoring a spell leaves what that brought."""
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        sheet, gear, prepared = recorder.sheet(character), gear_of(character), prepared_by(character)
        slot = slot_holding(sheet, prepared, wanted)
        character.prepared = spend(sheet, prepared, wanted, load_of(sheet, gear))
        character.save(update_fields=["prepared"])
        if slot.spent or not wanted.spent:
            return None
        if reason := missing_focus(slot.path, gear):
            raise RuleError(reason)
        dice = dice or RandomDice()
        drawback = roll_drawback(sheet, slot.path, sheet.rulebook.spells[wanted.spell], dice)
        if drawback.table:
            deck = Deck(sheet.rulebook.random_tables, struck_rows(recorder.campaign))
            drawback = drawback.with_draw(deck.draw(drawback.table, thrown_with(dice)))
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
