"""Bringing characters into a campaign."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from campaigns.access import Seat
from characters.models import Character, Item
from characters.models.character import MAX_CHARACTERS
from characters.queries.gear import as_gear
from characters.queries.history import KIT
from characters.services.recorder import BATCH, Recorder, open_recorder
from characters.services.stock import open_lines
from rules.basics.dice import Dice
from rules.basics.errors import RuleError
from rules.basics.rolls import Rolled
from rules.character.creation import (
    Blueprint,
    carry_out,
    check_starting_level,
    random_character,
    random_name,
    roll_scores,
    starting_kit,
)
from rules.character.facts import MAX_LEVEL, Change, Tally
from rules.character.gear import Gear
from rules.character.items import counted
from rules.character.modifiers import gear_changes, perk_changes
from rules.character.sheet import Sheet

HIRELINGS_SHARE = Decimal("0.5")
NAMED_IN_A_KIT = 5


class Newcomer(NamedTuple):
    """A character not yet stored. The changes come from `rules.character.creation` or `rules.character.opening`."""

    character: Character
    changes: Sequence[Change]
    items: Sequence[Item] = ()
    rolls: Sequence[Rolled] = ()


def newcomer(name: str, changes: Sequence[Change], items: Sequence[Item] = (), **fields: Any) -> Newcomer:
    character = Character(**fields)
    character.rename(name)
    return Newcomer(character, changes, items)


def items_from(gear: Sequence[Gear]) -> list[Item]:
    return [Item(**item._asdict() | {"id": None}) for item in gear]


def add_characters(*, seat: Seat, newcomers: Sequence[Newcomer], reason: str = "Created") -> list[Character]:
    with open_recorder(seat) as recorder:
        return admit(recorder, newcomers, reason)


def create_character(*, seat: Seat, name: str, plan: Blueprint, dice: Dice, **fields: Any) -> Character:
    with open_recorder(seat) as recorder:
        if not seat.is_referee:
            top_level = max((path.top_level for path in plan.levels), default=MAX_LEVEL)
            check_starting_level(recorder.rulebook, len(plan.paths), top_level)
        changes, rolls = carry_out(recorder.rulebook, plan, dice)
        made = newcomer(name, changes, flat_hit_points=plan.flat_hit_points, **fields)
        return admit(recorder, [made._replace(rolls=rolls)], "Created")[0]


def create_at_random(*, seat: Seat, hireling: bool, dice: Dice) -> Character:
    """A hireling is a level-0 NPC on a half share."""
    with open_recorder(seat) as recorder:
        changes, rolls = random_character(recorder.rulebook, dice, 0 if hireling else None)
        kit = items_from(starting_kit(Sheet(recorder.rulebook, Tally().plus(changes))))
        made = newcomer(random_name(dice), changes, kit, npc=hireling, share=HIRELINGS_SHARE if hireling else 1)
        return admit(recorder, [made._replace(rolls=rolls)], "Created at random")[0]


def roll_attributes(*, seat: Seat, dice: Dice) -> dict[str, int]:
    """For a character not yet made. A player's rolls go in the dice log, so that nobody quietly rolls again."""
    with open_recorder(seat) as recorder:
        scores, rolls = roll_scores(recorder.rulebook, dice, {})
        for rolled in () if seat.is_referee else rolls:
            recorder.log(f"{seat.user}’s new character", rolled)
        return scores


def admit(recorder: Recorder, newcomers: Sequence[Newcomer], reason: str) -> list[Character]:
    """Store them in bulk. A player's characters are their own, and wait for the referee's approval."""
    seat = recorder.seat
    check_room(recorder.campaign.characters.count(), len(newcomers))
    for each in newcomers:
        each.character.campaign = recorder.campaign
        if not seat.is_referee:
            each.character.owner, each.character.approved, each.character.hidden = seat.user, False, False
    characters = Character.objects.bulk_create([each.character for each in newcomers], BATCH)
    for character, changes, items, rolls in newcomers:
        recorder.record(character, changes, reason)
        sheet = recorder.sheet(character)
        recorder.record(character, perk_changes(sheet, character.perks), reason)
        recorder.record(character, _kit(sheet, items), KIT)
        for rolled in rolls:
            recorder.log(character, rolled)
        for item in items:
            item.character = character
    Item.objects.bulk_create([item for each in newcomers for item in each.items], BATCH)
    return characters


def _kit(sheet: Sheet, items: Sequence[Item]) -> list[Change]:
    """One note tells of it all."""
    if not items:
        return []
    first, *rest = open_lines(items)
    note = ", ".join(counted(item.name, item.quantity) for item in items[:NAMED_IN_A_KIT])
    if len(items) > NAMED_IN_A_KIT:
        note += f" and {len(items) - NAMED_IN_A_KIT} more"
    modifiers = [change._replace(note="") for change in gear_changes(sheet, map(as_gear, items))]
    return [first._replace(note=note), *rest, *modifiers]


def check_room(present: int, arriving: int) -> None:
    if present + arriving > MAX_CHARACTERS:
        raise RuleError(
            f"A campaign holds at most {MAX_CHARACTERS:,} characters. "
            f"This one has {present:,}, so there is no room for {arriving:,} more."
        )
