"""Gains outside training. `seen` is a figure as the caller last saw it: if that has moved, nothing is done."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from campaigns.access import Seat
from characters.models import Character
from characters.services.recorder import Recorder, open_recorder
from rules.basics.dice import Dice
from rules.basics.errors import Conflict, RuleError, about
from rules.basics.rolls import KeptDice, hit_dice_from
from rules.character import advancement, points
from rules.character.facts import Change
from rules.character.health import require_living
from rules.character.sheet import Sheet


class Award(NamedTuple):
    character_id: int
    seen: int | None
    xp: int


def expect(character: Character, what: str, *, seen: int | None, now: int) -> None:
    if seen is not None and seen != now:
        raise Conflict(
            f"{character}’s {what} went from {seen:,} to {now:,} after you opened this. Check it, and try again."
        )


def told(changes: Sequence[Change]) -> str:
    return ", ".join(change.note for change in changes if change.note)


def award_xp(*, seat: Seat, awards: Sequence[Award], reason: str) -> None:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        characters = recorder.campaign.characters.in_bulk([award.character_id for award in awards])
        for character_id, seen, xp in awards:
            if (character := characters.get(character_id)) is None:
                raise Conflict("One of these characters has been removed. Check the shares, and try again.")
            sheet = recorder.sheet(character)
            expect(character, "XP", seen=seen, now=sheet.xp)
            recorder.record(character, xp_changes(character, sheet, xp), reason)


def xp_changes(character: Character, sheet: Sheet, xp: int) -> list[Change]:
    if xp > 0:
        require_living(character, sheet, "gain XP")
    with about(character):
        return advancement.award_xp(sheet, xp)


def level_up(
    *, seat: Seat, character_id: int, path: str, seen: int, dice: Dice, trained: bool = False, face: int | None = None
) -> str:
    """`face` is a hit die that was rolled at the table. Returns what was gained."""
    if trained or face:
        seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        sheet = recorder.sheet(character)
        expect(character, "level", seen=seen, now=sheet.level)
        kept = hit_dice_of(character, dice, face)
        changes = advancement.take_level(
            sheet, recorder.rulebook.paths[path], kept, granted=seat.is_referee, trained=trained
        )
        return _record(recorder, character, changes, "Earned by XP" if sheet.levels_due else "Granted", kept)


def award_hit_die(
    *, seat: Seat, character_id: int, dice: Dice, face: int | None = None, seen: int | None = None
) -> str:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        sheet = recorder.sheet(character)
        expect(character, "hit dice owed", seen=seen, now=sheet.owed_hit_dice)
        kept = hit_dice_of(character, dice, face)
        return _record(recorder, character, advancement.award_hit_die(sheet, kept), "Hit die awarded", kept)


def lose_level(*, seat: Seat, character_id: int, path: str, seen: int, reason: str) -> str:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        sheet = recorder.sheet(character)
        expect(character, "level", seen=seen, now=sheet.level)
        return _record(recorder, character, advancement.lose_level(sheet, recorder.rulebook.paths[path]), reason)


def spend_points(
    *, seat: Seat, character_id: int, skills: Mapping[str, int], saves: Mapping[str, int], seen: int | None = None
) -> str:
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        sheet = recorder.sheet(character)
        expect(character, "unspent points", seen=seen, now=sheet.unspent_points)
        changes = points.spend_points(sheet, skills, saves)
        if not changes:
            raise RuleError("Put a point on something first.")
        return _record(recorder, character, changes, "Skill points")


def hit_dice_of(character: Character, dice: Dice, face: int | None = None) -> KeptDice | None:
    """None for a character who takes half of each die."""
    return None if character.flat_hit_points and not face else hit_dice_from(dice, face)


def _record(
    recorder: Recorder, character: Character, changes: Sequence[Change], reason: str, dice: KeptDice | None = None
) -> str:
    recorder.record(character, changes, reason)
    for rolled in dice.rolls if dice else ():
        recorder.log(character, rolled)
    return f"{character}: {told(changes)}."
