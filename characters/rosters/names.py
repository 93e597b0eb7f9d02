"""The campaign's classes, skills and spells, under the names that people write for them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property
from typing import Generic, NoReturn, TypeVar

from rules.basics.errors import RuleError
from rules.book.entries import Equipment, Skill, Spell
from rules.book.rulebook import Path, Rulebook

Entry = TypeVar("Entry")

_WORD = re.compile(r"[^\W\d_]+|[0-9]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_SHORTEST_ABBREVIATION = 3
_MOST_SUGGESTIONS = 30  # they are slow to find, and a file may hold thousands of unknown names

_ODD_WORDS = {"knives": "knife", "staves": "staff", "armor": "armour", "ax": "axe", "handed": "hand", "2": "two"}
_OTHER_CLASS_NAMES = {
    "warrior": ("fighter", "w", "f"),
    "fighter": ("warrior", "ftr", "fighting man", "f"),
    "specialist": ("thief", "s", "sp"),
    "thief": ("rogue", "specialist", "thf", "t"),
    "dwarf": ("d",),
    "elf": ("e",),
    "halfling": ("hobbit", "h"),
    "mage.wizard": ("magic user", "mu", "m"),
    "mage.priest": ("cleric",),
    "magic_user": ("mage", "wizard", "mu", "m"),
    "cleric": ("priest", "clr", "c"),
}


def words_of(text: str) -> list[str]:
    """Without letter case, accents or punctuation."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold().replace("&", " and "))


def fold(text: str) -> str:
    return "".join(words_of(text))


def quoted(text: str) -> str:
    text = " ".join(text[:200].split())
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


class Index(Generic[Entry]):
    """Entries by name. Where two have the same name, the first has it."""

    def __init__(self, what: str, named: Iterable[tuple[str, Entry]], noise: Iterable[str] = ()) -> None:
        self.what, self.noise = what, frozenset(noise)
        self.entries: dict[str, Entry] = {}
        self._spelt: dict[str, str] = {}
        self._longest = 1
        for name, entry in named:
            self.entries.setdefault(fold(name), entry)
            self._spelt.setdefault(fold(name), name)
            self._longest = max(self._longest, len(words_of(name)) + 1)
        self._hints: dict[str, str] = {}

    def scan(self, text: str) -> Iterator[Entry | int]:
        """The names and numbers in a text, whatever stands between them. The longest name wins."""
        words, at = words_of(text), 0
        while at < len(words):
            for end in range(min(len(words), at + self._longest), at, -1):
                if (entry := self.entries.get("".join(words[at:end]))) is not None:
                    yield entry
                    at = end
                    break
            else:
                word = words[at]
                if word.isdigit():
                    yield int(word[:12])
                elif word not in self.noise:
                    yield self._abbreviations.get(word) or self._refuse(text, at)
                at += 1

    @cached_property
    def _abbreviations(self) -> dict[str, Entry | None]:
        """None where one is shared."""
        short: dict[str, Entry | None] = {}
        for name, entry in self.entries.items():
            for form in (f"{name}ing", f"{name}s", *(name[:end] for end in range(_SHORTEST_ABBREVIATION, len(name)))):
                short[form] = entry if short.get(form, entry) == entry else None
        return short

    def _refuse(self, text: str, at: int) -> NoReturn:
        """Quotes the part of a list that its word number `at` stands in."""
        phrase = text
        for part in re.split(r"([0-9]+)|[,;/\n]", text):
            at -= len(words_of(part or ""))
            if at < 0:
                phrase = part.strip(" :=-()")
                break
        if phrase not in self._hints and len(self._hints) < _MOST_SUGGESTIONS:
            close = get_close_matches(fold(phrase)[:80], self.entries, 1, 0.75)
            self._hints[phrase] = f" Did you mean {self._spelt[close[0]]}?" if close else ""
        raise RuleError(f"{quoted(phrase)} is not a {self.what} in these rules.{self._hints.get(phrase, '')}")


class Names:
    def __init__(self, book: Rulebook) -> None:
        self.rulebook = book

    @cached_property
    def classes(self) -> Index[Path]:
        paths = self.rulebook.paths.values()
        named = [(path.name, path) for path in paths]
        named += [(f"{path.class_name} {path.tradition}", path) for path in paths if path.tradition]
        named += [(path.tradition, path) for path in paths if path.tradition]
        named += [(name, path) for path in paths for name in _OTHER_CLASS_NAMES.get(path.key, ())]
        return Index("class", named, ("level", "levels", "lvl", "lv", "l", "st", "nd", "rd", "th", "and"))

    @cached_property
    def skills(self) -> Index[Skill]:
        skills = [*self.rulebook.offered_skills, *self.rulebook.skills.values()]
        named = [(skill.name, skill) for skill in skills] + [(skill.key, skill) for skill in skills]
        return Index("skill", named, ("hobby", "hobbies", "level", "lvl", "and", "at"))

    @cached_property
    def spells(self) -> Index[list[Spell]]:
        """A name may stand on several lists. `Light, Continual` is also `Continual Light`."""
        same: dict[str, list[Spell]] = {}
        for spell in self.rulebook.spells.values():
            same.setdefault(spell.name, []).append(spell)
        turned = [(" ".join(reversed(name.split(", "))), spells) for name, spells in same.items()]
        return Index("spell", [*same.items(), *turned], ("level", "lvl", "l", "st", "nd", "rd", "th", "and", "x"))

    @cached_property
    def figures(self) -> Index[str]:
        """All that can have a bonus or a modifier."""
        figures = self.rulebook.figure_names
        return Index("figure", [*((name, key) for key, name in figures.items()), *((key, key) for key in figures)])

    @cached_property
    def equipment(self) -> dict[str, Equipment]:
        """By `item_key`. A name comes before an alias, and both before a name that has lost its brackets."""
        listed = self.rulebook.carried_equipment
        named = [(item.name, item) for item in listed] + [(alias, item) for item in listed for alias in item.aliases]
        named += [(item.name.partition("(")[0], item) for item in listed]
        return {item_key(words_of(name)): item for name, item in reversed(named)}

    @cached_property
    def armour(self) -> dict[str, str]:
        """Keys in the list of armour, by `armour_key`."""
        suits = self.rulebook.armour
        return {armour_key(words_of(suit.name)): key for key, suit in reversed(list(suits.items()))}


def item_key(words: Iterable[str]) -> str:
    """The same for one or many, and for one word or two."""
    return re.sub(r"(?<=..)(?:es|s|e)$", "", "".join(_ODD_WORDS.get(word, word) for word in words))


def armour_key(words: Iterable[str]) -> str:
    return re.sub(r"(?<=.)(?:mail|armou?r)+$", "", "".join(words))
