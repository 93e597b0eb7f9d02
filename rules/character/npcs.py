"""People and beasts made on the spot."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rules.basics.dice import Dice
from rules.basics.errors import RuleError
from rules.basics.rolls import Rolled
from rules.book.rulebook import Rulebook
from rules.character.abilities import Ability
from rules.character.creation import Wanted, random_character
from rules.character.facts import HIGHEST_SCORE, Change, Kind, Tally
from rules.character.gear import Gear, armour_figures
from rules.character.opening import Opening, opening_balance
from rules.character.sheet import Sheet

AVERAGE_SCORE = 10


def someone_with(book: Rulebook, ability: Ability, dice: Dice) -> tuple[list[Change], list[Rolled]]:
    """A random character who has it, of the lowest level at which one turns up."""
    skills = [key for key, skill in book.skills.items() if skill.name == ability.name]
    spells = [spell for spell in book.spells.values() if spell.name == ability.name]
    least = min(HIGHEST_SCORE, ability.least or 0)
    scores = {key: least for key, label in book.ruleset.attributes.items() if label == ability.name}
    for level in range(1, max(path.top_level for path in book.paths.values()) + 1):
        for path in (path for path in book.offered_paths if level <= path.top_level):
            changes, rolls = random_character(book, dice, level, Wanted(path, skills, scores))
            sheet = Sheet(book, Tally().plus(changes))
            castable = [spell for spell in spells if sheet.paths_that_cast(spell) and not sheet.knows(spell)]
            changes += [Change(Kind.SPELL, spell.key, 1, spell.name) for spell in castable[:1]]
            if ability.held_by(Sheet(book, Tally().plus(changes))):
                return changes, rolls
    raise RuleError(f"No class comes to {ability} by itself. Make a quick NPC, and correct the figure on the sheet.")


class Creature(NamedTuple):
    """What a sheet keeps of a beast or a monster. A figure that is not given is that of anyone of level 0."""

    hit_points: int
    weapons: Sequence[Gear]
    figures: Mapping[str, int] = {}  # by key: saves, combat figures and those of armour


def trained_animal(book: Rulebook) -> Creature:
    hiring = book.ruleset.hiring
    return Creature(hiring.animal_hit_points, [natural_weapon("Bite", hiring.animal_damage)])


def natural_weapon(name: str, damage: str, *, missile: bool = False) -> Gear:
    return Gear(name, kind="missile" if missile else "melee", bulk="none", damage=damage, weight=0)


def creature_changes(book: Rulebook, creature: Creature) -> list[Change]:
    """A sheet of level 0 with average scores, corrected to the creature's own figures."""
    scores = dict.fromkeys(book.ruleset.attributes, AVERAGE_SCORE)
    changes = opening_balance(book, Opening(scores, max_hit_points=creature.hit_points))
    for key, wanted in creature.figures.items():
        # One at a time, as a later figure may build on an earlier one.
        sheet = Sheet(book, Tally().plus(changes))
        if key in sheet.saves:
            changes.append(Change(Kind.SAVE, key, sheet.saves[key].value - wanted))
        elif shown := (sheet.combat | armour_figures(sheet, [])).get(key):
            changes.append(Change(Kind.ADJUST, key, wanted - shown.value))
    return [change for change in changes if change.amount]
