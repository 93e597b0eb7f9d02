"""One row of a roster as a character."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from campaigns.downloads import from_text_cell
from campaigns.models import MAX_NOTE
from characters.rosters import cells, skills
from characters.rosters.columns import Column
from characters.rosters.gear import TOO_MANY_ITEMS, Belongings, read_belongings
from characters.rosters.items import means_armour_class
from characters.rosters.names import Names, quoted
from characters.rosters.rows import fault_in
from rules.basics.errors import RuleError
from rules.book.rulebook import Path
from rules.character.facts import HIGHEST_SCORE, LOWEST_SCORE, MAX_HIT_POINTS, MAX_LEVEL, MAX_XP, THIRDS, Change, Tally
from rules.character.gear import Gear, armour_figures
from rules.character.health import LOWEST_HIT_POINTS, die
from rules.character.items import MAX_ITEMS
from rules.character.modifiers import gear_changes, perk_changes
from rules.character.opening import Opening, check_levels, opening_balance
from rules.character.sheet import Sheet

Value = TypeVar("Value")

_TEXTS = ("name", "player", "group", "notes", "referee_notes", "perks")
_UNSPENT = Column("unspent")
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

    def __init__(
        self, names: Names, row: int, parts: Mapping[Column, Sequence[str]], labels: Mapping[Column, str]
    ) -> None:
        self.names, self.rulebook, self.row, self.labels = names, names.rulebook, row, labels
        self.problems: list[Problem] = []
        self.doubts: list[str] = []
        self.texts: dict[tuple[str, str], str] = {}
        for column, texts in parts.items():
            if tidy := "\n".join(filter(None, [self._tidy(column, text) for text in texts])):
                # A column headed Armour may hold the AC.
                is_figure = column == ("gear", "armour") and tidy[0].isdigit() and not re.search("[a-z]", tidy)
                self.texts[Column("armour_class") if is_figure else column] = tidy

    def entry(self) -> Entry | None:
        book = self.rulebook
        name = self._required(Column("name"), lambda text: _line(text, 100), "The character has no name.")
        levels = self._levels()
        most, now = self._hit_points()
        scores = {
            key: self._required(Column("score", key), _score, "The score is missing.")
            for key in book.ruleset.attributes
        }
        listed, belongings = self._skills(), self._belongings()
        opening = Opening(
            scores={key: score for key, score in scores.items() if score is not None},
            levels=levels,
            max_hit_points=most,
            hit_points=now,
            xp=self._read("xp", cells.read_xp, MAX_XP) or 0,
            purse=self._purse(belongings.copper),
            spells=self._read("spells", cells.read_spells, self.names, levels) or (),
            bonuses=self._read("bonuses", cells.read_bonuses, self.names) or {},
            unspent=(self._read("unspent", cells.read_number, 0, 999) or 0) * (1 if book.d20_skills else THIRDS),
        )
        fields = self._fields()
        if self.problems or not name:
            return None
        try:
            # Only an export has this column, and it lists skills as trained.
            self.doubts += skills.settle(book, opening, listed, belongings.gear, as_trained=_UNSPENT in self.labels)
            changes, sheet = self._opened(opening, belongings.gear, fields)
            if most is not None and (lent := sheet.total("hit_points")):
                # The roster's figures include what items, perks and abilities add.
                opening.max_hit_points, opening.hit_points = most - lent, None if now is None else now - lent
                changes, sheet = self._opened(opening, belongings.gear, fields)
        except RuleError as error:
            self.problems.append(Problem(self.row, "", str(error)))
            return None
        if fields.get("status") == "dead":
            del fields["status"]
            death = die(sheet)
            changes, sheet = changes + death, sheet.after(death)
        self._check_armour_class(sheet, belongings.gear)
        if self.problems:
            return None
        return Entry(self.row, name, changes, sheet.tally, belongings.gear, fields, most is None)

    def _opened(self, opening: Opening, gear: Sequence[Gear], fields: dict[str, Any]) -> tuple[list[Change], Sheet]:
        """The sheet has the modifiers of gear and perks, which are recorded when the character is stored."""
        changes = opening_balance(self.rulebook, opening)
        sheet = Sheet(self.rulebook, Tally().plus(changes))
        if perks := self._read("perks", cells.read_perks, sheet.perk_slots):
            fields["perks"] = perks
            sheet = sheet.after(perk_changes(sheet, perks))
        if any(item.modifiers for item in gear):
            sheet = sheet.after(gear_changes(sheet, gear))
        return changes, sheet

    def _levels(self) -> dict[Path, int]:
        stated = self._read("level", cells.read_stated_levels) or []
        parts = [self.texts.get(Column("class"), "")]
        for column in self._columns("levels_in"):
            if level := self._read(column, cells.read_number, 0, MAX_LEVEL):
                parts.append(f"{self.rulebook.paths[column.key].name} {level}")
        text = " / ".join(filter(None, parts))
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

    def _skills(self) -> list[skills.Listed]:
        found = self._read("skills", skills.read_skills, self.names) or []
        for column in self._columns("skill"):
            if listed := self._read(column, skills.read_skill_level, self.rulebook.skills[column.key]):
                found.append(listed)
        by_key: dict[str, skills.Listed] = {}
        for listed in found:
            if by_key.setdefault(listed.skill.key, listed).thirds != listed.thirds:
                self._fail(Column("skills"), f"{listed.skill.name} is given twice, at different levels.")
        return list(by_key.values())

    def _belongings(self) -> Belongings:
        """Each column is a list of its own, in its own manner."""
        found = [self._read(column, read_belongings, self.names, column.key) for column in self._columns("gear")]
        lists = [each for each in found if each]
        self.doubts += (doubt for each in lists for doubt in each.doubts)
        gear = [item for each in lists for item in each.gear]
        if len(gear) > MAX_ITEMS:
            self._fail(self._columns("gear")[-1], TOO_MANY_ITEMS)
        return Belongings(gear, sum(each.copper for each in lists))

    def _purse(self, among_gear: int) -> int:
        money = self.rulebook.money
        listed = sum(self._read(column, cells.read_money, column.key, money) or 0 for column in self._columns("money"))
        if listed and among_gear:
            self.doubts.append(
                f"{money.show(among_gear)} among the gear was added to {money.show(listed)} in the purse."
            )
        return listed + among_gear

    def _check_armour_class(self, sheet: Sheet, gear: Sequence[Gear]) -> None:
        if stated := re.findall(r"-?[0-9]{1,3}", self.texts.get(Column("armour_class"), "")):
            worked_out = armour_figures(sheet, gear)["armour_class"]
            if not any(means_armour_class(self.rulebook, int(number), worked_out.value) for number in stated):
                shown = self.rulebook.shown_armour_class(worked_out.value)
                self.doubts.append(f"The roster says AC {stated[0]}, but the gear and scores give {shown}.")

    def _notes(self, kind: str) -> str | None:
        """Columns with no field of their own follow the notes proper, each under its heading."""
        labelled = [
            f"{column.key}: {self.texts[column]}"
            for column in self._columns(kind)
            if column.key and self.texts[column].strip("-–—")
        ]
        notes = "\n\n".join(filter(None, [self.texts.get((kind, "")), *labelled]))
        if len(notes) > MAX_NOTE:
            self._fail(self._columns(kind)[-1], f"Notes hold at most {MAX_NOTE:,} characters in all.")
        return notes or None

    def _columns(self, kind: str) -> list[Column]:
        return [Column(*column) for column in self.texts if column[0] == kind]

    def _fields(self) -> dict[str, Any]:
        fields = {
            "player_name": self._read("player", _line, 100),
            "group": self._read("group", _line, 60),
            "status": self._read("status", cells.read_standing),
            "share": self._read("share", cells.read_share),
            **{kind: self._read(kind, cells.read_yes) for kind in ("npc", "hidden", "flat_hit_points")},
            **{kind: self._notes(kind) for kind in ("notes", "referee_notes")},
        }
        return {name: value for name, value in fields.items() if value is not None}

    def _tidy(self, column: Column, text: str) -> str:
        if len(text) < 10 and text.isdigit():
            return text
        if column.kind == "worked_out":
            return ""
        if fault := fault_in(text):
            self._fail(column, fault)
            return ""
        text = from_text_cell(text)
        if len(text) > MAX_NOTE:
            self._fail(column, f"A cell holds at most {MAX_NOTE:,} characters, and this has {len(text):,}.")
            return ""
        if _CONTROL.search(text):
            self._fail(column, "This cell holds a control character. Type it again.")
            return ""
        if not text.isascii():
            text = unicodedata.normalize("NFC", text).translate(_INVISIBLE).strip()
        return "" if column.kind not in _TEXTS and cells.is_blank(text) else text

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
