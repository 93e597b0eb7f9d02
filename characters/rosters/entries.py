"""One row of a roster as a character."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from campaigns.downloads import from_text_cell
from campaigns.models import MAX_NOTE
from characters.rosters import cells
from characters.rosters.columns import Column
from characters.rosters.gear import read_gear
from characters.rosters.names import Names, quoted
from rules.basics.errors import RuleError
from rules.book.rulebook import Path
from rules.character.facts import HIGHEST_SCORE, LOWEST_SCORE, MAX_HIT_POINTS, MAX_LEVEL, MAX_XP, THIRDS, Change, Tally
from rules.character.gear import Gear
from rules.character.health import LOWEST_HIT_POINTS, die
from rules.character.opening import Opening, check_levels, opening_balance
from rules.character.sheet import Sheet

Value = TypeVar("Value")

_BLANKS = {"-", "--", "–", "—", "n/a", "na", "none", "null", "nil", "#n/a"}
_TEXTS = ("name", "player", "group", "notes", "referee_notes", "perks")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u00ad"))


class Entry(NamedTuple):
    row: int
    name: str
    changes: list[Change]
    totals: Tally
    gear: list[Gear]
    fields: dict[str, Any]  # of the character's own row
    flat: bool  # no hit points were given, so half of each die was taken


class Problem(NamedTuple):
    row: int
    column: str
    cause: str

    def __str__(self) -> str:
        return f"Row {self.row}{', ' + self.column if self.column else ''}: {self.cause}"


class EntryReader:
    """Reads every cell even after a bad one, so that a row's problems are all told at once."""

    def __init__(self, names: Names, row: int, texts: Mapping[Column, str], labels: Mapping[Column, str]) -> None:
        self.names, self.rulebook, self.row, self.labels = names, names.rulebook, row, labels
        self.problems: list[Problem] = []
        self.texts: dict[tuple[str, str], str] = {
            column: tidy for column, text in texts.items() if (tidy := self._tidy(column, text))
        }

    def entry(self) -> Entry | None:
        name = self._required(Column("name"), lambda text: _line(text, 100), "The character has no name.")
        levels = self._levels()
        most, now = self._hit_points()
        scores = {
            key: self._required(Column("score", key), _score, "The score is missing.")
            for key in self.rulebook.ruleset.attributes
        }
        opening = Opening(
            scores={key: score for key, score in scores.items() if score is not None},
            levels=levels,
            skills=self._skills(),
            max_hit_points=most,
            hit_points=now,
            xp=self._read("xp", cells.read_xp, MAX_XP) or 0,
            purse=sum(self._read(coin, cells.read_money, coin) or 0 for coin in ("gp", "sp", "cp")),
            spells=self._read("spells", cells.read_spells, self.names, levels) or (),
            bonuses=self._read("bonuses", cells.read_bonuses, self.names) or {},
            unspent=(self._read("unspent", cells.read_number, 0, 999) or 0)
            * (1 if self.rulebook.d20_skills else THIRDS),
        )
        gear, fields = self._read("gear", read_gear, self.names) or [], self._fields()
        if self.problems or not name:
            return None
        try:
            changes = opening_balance(self.rulebook, opening)
        except RuleError as error:
            self.problems.append(Problem(self.row, "", str(error)))
            return None
        sheet = Sheet(self.rulebook, Tally().plus(changes))
        if fields.get("status") == "dead":
            del fields["status"]
            death = die(sheet)
            changes, sheet = changes + death, sheet.after(death)
        if Column("perks") in self.texts:
            fields["perks"] = self._read("perks", cells.read_perks, sheet.perk_slots)
        return None if self.problems else Entry(self.row, name, changes, sheet.tally, gear, fields, most is None)

    def _levels(self) -> dict[Path, int]:
        stated = self._read("level", cells.read_stated_levels) or []
        text = self.texts.get(Column("class"), "")
        for kind, key in self.texts:
            if kind == "levels_in" and (level := self._read(Column(kind, key), cells.read_number, 0, MAX_LEVEL)):
                text += f"{' / ' * bool(text)}{self.rulebook.paths[key].name} {level}"
        try:
            levels = cells.read_classes(text, stated, self.names)
            check_levels(self.rulebook, levels)
        except RuleError as error:
            self._fail(Column("class"), str(error))
            return {}
        return levels

    def _hit_points(self) -> tuple[int | None, int | None]:
        """The maximum and the current. A lone number is the maximum, unless that has a column of its own."""
        most = self._read("max_hit_points", cells.read_number, 1, MAX_HIT_POINTS)
        now = self._read("current_hit_points", cells.read_number, LOWEST_HIT_POINTS, MAX_HIT_POINTS)
        match self._read("hit_points", cells.read_hit_points):
            case [current, maximum]:
                now, most = current, maximum
            case [lone] if most is None:
                most = lone
            case [lone]:
                now = lone
        column = Column("hit_points" if Column("hit_points") in self.texts else "current_hit_points")
        if most is None and now is not None and now > 0:
            most = now
        if most is not None and most < 1:
            self._fail(column, "The maximum is at least 1. Write the current and the maximum, like 0/6.")
        elif most is not None and now is not None and now > most:
            self._fail(column, f"{now} hit points is more than the maximum, {most}. The current ones come first.")
        return most, now

    def _skills(self) -> dict[str, int]:
        found = self._read("skills", cells.read_skills, self.names) or []
        for kind, key in self.texts:
            if kind == "skill":
                skill = self.rulebook.skills[key]
                if (thirds := self._read(Column(kind, key), cells.read_skill_level, skill)) is not None:
                    found.append((skill, thirds))
        skills: dict[str, int] = {}
        for skill, thirds in found:
            if skills.setdefault(skill.key, thirds) != thirds:
                self._fail(Column("skills"), f"{skill.name} is given twice, at different levels.")
        return skills

    def _fields(self) -> dict[str, Any]:
        fields = {
            "player_name": self._read("player", _line, 100),
            "group": self._read("group", _line, 60),
            "status": self._read("status", cells.read_standing),
            "share": self._read("share", cells.read_share),
            **{kind: self._read(kind, cells.read_yes) for kind in ("npc", "hidden", "flat_hit_points")},
            **{kind: self._read(kind, str) for kind in ("notes", "referee_notes")},
        }
        return {name: value for name, value in fields.items() if value is not None}

    def _tidy(self, column: Column, text: str) -> str:
        if len(text) < 10 and text.isdigit():
            return text
        text = from_text_cell(text)
        if len(text) > MAX_NOTE:
            self._fail(column, f"A cell holds at most {MAX_NOTE:,} characters, and this has {len(text):,}.")
            return ""
        if _CONTROL.search(text):
            self._fail(column, "This cell holds a control character. Type it again.")
            return ""
        if not text.isascii():
            text = unicodedata.normalize("NFC", text).translate(_INVISIBLE).strip()
        return "" if column.kind not in _TEXTS and text.casefold() in _BLANKS else text

    def _read(self, column: Column | str, read: Callable[..., Value], *arguments: object) -> Value | None:
        key = (column, "") if isinstance(column, str) else column
        if (text := self.texts.get(key)) is None:
            return None
        try:
            return read(text, *arguments)
        except RuleError as error:
            self._fail(Column(*key), str(error))
            return None

    def _required(self, column: Column, read: Callable[[str], Value], if_missing: str) -> Value | None:
        if column not in self.texts and all(problem.column != self.labels[column] for problem in self.problems):
            self._fail(column, if_missing)
        return self._read(column, read)

    def _fail(self, column: Column, cause: str) -> None:
        self.problems.append(Problem(self.row, self.labels.get(column, ""), cause))


@lru_cache(maxsize=256)
def _score(text: str) -> int:
    return cells.read_score(text, LOWEST_SCORE, HIGHEST_SCORE)


def _line(text: str, longest: int) -> str:
    line = " ".join(text.split())
    if len(line) > longest:
        raise RuleError(f"{quoted(line)} is over {longest} characters long.")
    return line
