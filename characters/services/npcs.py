"""NPCs made on the spot. They are hidden until the referee shows them, or someone hires them."""

from collections.abc import Sequence
from typing import Any

from campaigns.access import Seat
from characters.models import Character
from characters.services.creation import Newcomer, admit, items_from, newcomer
from characters.services.recorder import open_recorder
from rules.basics.dice import Dice
from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook
from rules.character.abilities import find_ability
from rules.character.creation import Wanted, random_character, random_name, starting_kit
from rules.character.facts import Change, Kind, Tally
from rules.character.npcs import Creature, creature_changes, someone_with
from rules.character.sheet import Sheet

MADE = "Made on the spot"


def stranger(book: Rulebook, name: str, changes: Sequence[Change], **fields: Any) -> Newcomer:
    """With a kit and no savings, which would be there for an employer's taking."""
    changes = [change for change in changes if change.kind is not Kind.COIN]
    kit = items_from(starting_kit(Sheet(book, Tally().plus(changes))))
    return newcomer(name, changes, kit, npc=True, **fields)


def beast(book: Rulebook, name: str, creature: Creature, **fields: Any) -> Newcomer:
    return newcomer(name, creature_changes(book, creature), items_from(creature.weapons), npc=True, **fields)


def quick_npc(*, seat: Seat, dice: Dice, path: str = "", level: int = 0, ability: str = "") -> Character:
    """Of a class and level or, with an `ability` as the party page searches for it, whoever first has that."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        book = recorder.rulebook
        if not ability:
            changes, _ = random_character(book, dice, level, Wanted(book.paths.get(path)))
        elif wanted := find_ability(book, ability):
            changes, _ = someone_with(book, wanted, dice)
        else:
            raise RuleError(f"“{ability[:60]}” is no skill, class, attribute or spell.")
        return admit(recorder, [stranger(book, random_name(dice), changes, hidden=True)], MADE)[0]


def npc_from_creature(*, seat: Seat, name: str, creature: Creature) -> Character:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        return admit(recorder, [beast(recorder.rulebook, name, creature, hidden=True)], MADE)[0]
