"""The campaign's classes, skills and spells, under the names that people write for them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property
from typing import Generic, TypeVar

from rules.basics.errors import RuleError
from rules.book.entries import Skill, Spell
from rules.book.rulebook import Path, Rulebook

Entry = TypeVar("Entry")

_WORD = re.compile(r"[^\W\d_]+|[0-9]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_SHORTEST_ABBREVIATION = 3
_MOST_SUGGESTIONS = 30  # they are slow to find, and a file may hold thousands of unknown names

_OTHER_CLASS_NAMES = {
    "warrior": ("fighter", "w", "f"),
    "fighter": ("warrior", "ftr", "fighting man", "f"),
    "specialist": ("thief", "s", "sp"),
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
                    yield self._by_abbreviation(word, text)
                at += 1

    @cached_property
    def _abbreviations(self) -> dict[str, Entry | None]:
        """None where one is shared."""
        short: dict[str, Entry | None] = {}
        for name, entry in self.entries.items():
            for form in (f"{name}ing", f"{name}s", *(name[:end] for end in range(_SHORTEST_ABBREVIATION, len(name)))):
                short[form] = entry if short.get(form, entry) == entry else None
        return short

    def _by_abbreviation(self, word: str, text: str) -> Entry:
        if (entry := self._abbreviations.get(word)) is not None:
            return entry
        phrases = (phrase.strip(" :=-(") for phrase in re.split(r"[0-9,;/\n]+", text))
        phrase = next((phrase for phrase in phrases if word in words_of(phrase)), word)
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
        """The saves and combat figures that can have a bonus."""
        ruleset = self.rulebook.ruleset
        named = [(name, key) for key, name in ruleset.saves.items()]
        named += [(key.replace("_", " ").title(), key) for key in ruleset.corrected]
        return Index("save or combat figure", named)
