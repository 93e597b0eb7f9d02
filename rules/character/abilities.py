"""Looking for someone by ability: "who has Tinker 4 or more?"."""

import re
from collections.abc import Callable
from typing import NamedTuple

from rules.book.rulebook import Rulebook
from rules.character.sheet import Sheet

GOOD_SCORE = 13
TRAINED = 2

_QUESTION = re.compile(r"(?:who (?:has|knows|is) (?:an? )?)?(.*?)[ :>=≥]*([0-9]{1,2})? ?(?:\+|or more|or better)?\??")


class Ability(NamedTuple):
    name: str
    least: int | None  # None for a spell, which is known or not
    rate: Callable[[Sheet], int]

    def __str__(self) -> str:
        return self.name if self.least is None else f"{self.name} {self.least} or more"

    def held_by(self, sheet: Sheet) -> bool:
        return self.rate(sheet) >= (1 if self.least is None else self.least)


def find_ability(book: Rulebook, question: str) -> Ability | None:
    """A skill, class, attribute or spell by its name, with the least level that will do."""
    asked = _QUESTION.fullmatch(" ".join(question.casefold().split())[:100])
    if not asked or not asked[1]:
        return None
    name, number = asked[1], asked[2]
    if skill := {skill.name.casefold(): skill for skill in book.offered_skills}.get(name):
        return Ability(skill.name, int(number or TRAINED), lambda sheet: sheet.skill(skill.key).level)
    if of_class := {path.class_name.casefold(): path for path in book.paths.values()}.get(name):
        return Ability(of_class.class_name, int(number or 1), lambda sheet: sheet.class_level(of_class))
    if tradition := {path.tradition.casefold(): path for path in book.paths.values()}.get(name):
        return Ability(tradition.tradition, int(number or 1), lambda sheet: sheet.levels.get(tradition, 0))
    if key := {label.casefold(): key for key, label in book.ruleset.attributes.items()}.get(name):
        return Ability(book.ruleset.attributes[key], int(number or GOOD_SCORE), lambda sheet: sheet.score(key))
    if spells := [spell for spell in book.spells.values() if name == spell.name.casefold()]:
        return Ability(spells[0].name, None, lambda sheet: any(map(sheet.knows, spells)))
    return None
