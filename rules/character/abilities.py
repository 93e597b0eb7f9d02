"""Looking for someone by ability: "who has Tinker 4 or more?"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from rules.book.entries import Skill, Spell
from rules.book.rulebook import Path, Rulebook
from rules.character.facts import MAX_SKILL
from rules.character.sheet import Sheet

GOOD_SCORE = 13
TRAINED = 2  # the least level that counts, in a skill that anyone has at 1
SHORTEST_PART = 3

_QUESTION = re.compile(
    r"(?:who (?:has|knows|is) (?:an? )?)?(?P<name>.*?)[ :>=≥]*(?P<number>[0-9]{1,3})? ?"
    r"(?P<plus>\+)? ?(?:%|in 6)? ?(?:or more|or better)?\??"
)
_IN_FULL = {
    "str": "Strength", "dex": "Dexterity", "con": "Constitution",
    "int": "Intelligence", "wis": "Wisdom", "cha": "Charisma",
}  # fmt: skip
# Letters that Unicode does not count as another letter with a mark.
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"})


class Ability(NamedTuple):
    name: str
    least: int | None  # None for a spell or a class ability, which one has or has not
    rate: Callable[[Sheet], int]  # higher is better
    wording: str = ""  # of `least`, where that is not "4 or more"
    show: Callable[[Sheet], str] | None = None  # where the sheet does not show the rate itself

    def __str__(self) -> str:
        if self.least is None:
            return self.name
        return f"{self.name} {self.wording or f'{self.least} or more'}"

    def held_by(self, sheet: Sheet) -> bool:
        return self.rate(sheet) >= (1 if self.least is None else self.least)

    def shown_for(self, sheet: Sheet) -> str:
        return f"{self.name} {(self.show or self.rate)(sheet)}"


def plain_words(text: str) -> list[str]:
    """As a search compares them: without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter) and letter not in "'’")
    return re.findall(r"[^\W_]+", bare)


def find_ability(book: Rulebook, question: str) -> Ability | None:
    return next(iter(find_abilities(book, question)), None)


def find_abilities(book: Rulebook, question: str, *, by_part: bool = True) -> list[Ability]:
    """Skills, classes, attributes and spells of that name, or else those whose words begin with the words asked."""
    asked = _QUESTION.fullmatch(" ".join(question.casefold().split())[:100])
    if not asked or not (words := plain_words(asked["name"])):
        return []
    number = int(asked["number"]) if asked["number"] else None
    named = [(plain_words(name), each) for name, each in _abilities(book, number, plus=bool(asked["plus"]))]
    letters = "".join(words)
    found = [each for name, each in named if "".join(name) in (letters, letters.removesuffix("s"))]
    if not found and by_part and len(letters) >= SHORTEST_PART:
        found = [each for name, each in named if all(any(own.startswith(word) for own in name) for word in words)]
        # "Int 16" asks for no spell.
        found = [each for each in found if number is None or each.least is not None]
    return list({id(each): each for each in found}.values())


def _abilities(book: Rulebook, number: int | None, *, plus: bool) -> Iterator[tuple[str, Ability]]:
    """Each under every name that it goes by. What is retired counts, as characters still have it."""
    for skill in sorted(book.skills.values(), key=lambda skill: skill.retired):
        yield skill.name, _skill(book, skill, number, plus=plus)
    for name, path in {path.class_name: path for path in book.paths.values()}.items():
        yield name, Ability(name, number or 1, partial(Sheet.class_level, path=path))
    for path in book.paths.values():
        if path.tradition:
            yield path.tradition, Ability(path.tradition, number or 1, partial(_tradition_level, path))
    for key, label in book.ruleset.attributes.items():
        score = Ability(label, number or GOOD_SCORE, partial(Sheet.score, attribute=key))
        yield label, score
        yield _IN_FULL.get(key, label[:SHORTEST_PART]), score
    spells = defaultdict(list)
    for spell in book.spells.values():
        spells[spell.name].append(spell)
    of_classes = [each.name for path in book.paths.values() for each in path.of_class.abilities]
    for name in dict.fromkeys([*spells, *of_classes]):
        yield name, Ability(name, None, partial(_is_able, name, spells[name]))


def _skill(book: Rulebook, skill: Skill, number: int | None, *, plus: bool) -> Ability:
    show = partial(Sheet.shown_skill, key=skill.key)
    if book.d20_skills and skill.scale != "percent" and number and (plus or number > MAX_SKILL):
        return Ability(
            skill.name, -number, lambda sheet: -sheet.d20_number(skill.key).value, f"{number}+ or better", show
        )
    least = number or skill.base + TRAINED - 1
    wording = f"{least}% or more" if skill.scale == "percent" else ""
    return Ability(skill.name, least, lambda sheet: sheet.skill(skill.key).level, wording, show)


def _tradition_level(path: Path, sheet: Sheet) -> int:
    return sheet.levels.get(path, 0)


def _is_able(name: str, spells: list[Spell], sheet: Sheet) -> bool:
    return any(map(sheet.knows, spells)) or any(each.name == name for each in sheet.abilities)
