"""Reads a class table, as copied from a spreadsheet or a book, into the cells of a grid of levels."""

import re
from itertools import islice
from typing import NamedTuple

from characters.forms.house_rules.fields import DASHES, Figure, Thac0
from characters.forms.house_rules.grids import LevelsField
from characters.rosters.files import HEADING_WITHIN, Row, text_rows
from rules.basics.errors import RuleError, about
from rules.book.entries import LARGEST, MAX_LEVEL, MAX_SPELL_LEVEL
from rules.book.layers import spelling

_OTHER_NAMES = {
    "level": ("lvl", "lv", "levels", "classlevel"),
    "xp": ("exp", "experience", "experiencepoints", "xpneeded", "xprequired"),
    "attack": ("attackbonus", "tohit", "ab", "bab", "baseattackbonus"),
    "slots": ("spells", "spellsperday", "spellslots"),
}
_SPELL_LEVEL = re.compile(r"(?:s|l|level|spells?|spelllevel)?([0-9]{1,2})(?:st|nd|rd|th)?(?:level)?")
_LEVELS = re.compile(r"(?:level )?([0-9]{1,3})(?:st|nd|rd|th|\.0+)? ?(?:(?:[-–—]|to) ?([0-9]{1,3}))?", re.IGNORECASE)


class Pasted(NamedTuple):
    cells: dict[int, dict[str, str]]  # by level and column
    passed_over: list[str]  # headings

    @property
    def columns(self) -> set[str]:
        return {key for row in self.cells.values() for key in row}


def read_levels(text: str, grid: LevelsField, descending_from: int) -> Pasted:
    names = {spelling(name): key for key, column in grid.columns.items() for name in (key, column.label)}
    names = {name: key for key, others in _OTHER_NAMES.items() for name in (key, *others)} | names
    names |= {"thac0": "thac0", "thaco": "thac0"} if descending_from and "attack" in grid.columns else {}

    def meaning(heading: str) -> str:
        word = spelling(heading[:100])
        if (found := _SPELL_LEVEL.fullmatch(word)) and "slots" in grid.columns:
            return found[1].lstrip("0") if 0 < int(found[1]) <= MAX_SPELL_LEVEL else ""
        key = names.get(word) or _save_meant(word, grid)
        return key if key in grid.columns or key in ("level", "thac0") else ""

    def headings(row: Row) -> int:
        return sum(not key.isdecimal() for key in filter(None, map(meaning, row.cells.values())))

    rows = list(islice(text_rows(text, headings), HEADING_WITHIN + MAX_LEVEL + 1))
    heading = max(rows, key=headings, default=Row(0, {}))
    keys = {index: key for index, cell in heading.cells.items() if (key := meaning(cell))}
    if not headings(heading) or set(keys.values()) == {"level"}:
        labels = ", ".join(str(column.label) for key, column in grid.columns.items() if key not in grid.extra)
        raise RuleError(f"Copy the row of headings too, with tabs or commas between them: Level, {labels}.")
    for index, key in keys.items():
        if list(keys.values()).count(key) > 1:
            raise RuleError(f"Two columns could be “{heading.cells[index][:40]}”. Give each its full name.")
    cells: dict[int, dict[str, str]] = {}
    for row in rows:
        ruled = all(set(cell) <= set("-:") and len(cell) > 2 for cell in row.cells.values())
        if row.number > heading.number and row.cells != heading.cells and not ruled:
            with about(f"Row {row.number}"):
                for index in row.cells.keys() - heading.cells.keys():
                    raise RuleError(f"“{row.cells[index][:40]}” stands under no heading.")
                given = {key: row.cells.get(index, "") for index, key in keys.items()}
                for level in _levels_in(given.pop("level", str(len(cells) + 1))):
                    if level in cells:
                        raise RuleError(f"level {level} is there twice.")
                    cells[level] = _for_the_grid(given, grid, descending_from)
    if not cells:
        raise RuleError("There are no rows under the headings.")
    return Pasted(cells, [cell[:40] for index, cell in heading.cells.items() if index not in keys])


def _save_meant(word: str, grid: LevelsField) -> str:
    """Books head their saves `D`, `Para` or `Breath attacks`."""
    saves = {key: spelling(column.label) for key, column in grid.columns.items() if key.startswith("saves.")}
    word = re.sub(r"^saves?(vs)?", "", word)
    meant = [key for key, name in saves.items() if word and (name.startswith(word) or word.startswith(name[:5]))]
    return meant[0] if len(meant) == 1 else ""


def _levels_in(text: str) -> range:
    """`3`, or `1-3` as tables of saves have it."""
    found = _LEVELS.fullmatch(text)
    levels = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not levels or levels[0] < 1 or levels[-1] > MAX_LEVEL:
        raise RuleError(f"“{text[:40]}” is not a level from 1 to {MAX_LEVEL}.")
    return levels


def _for_the_grid(given: dict[str, str], grid: LevelsField, descending_from: int) -> dict[str, str]:
    """Attacks as the grid writes them, and a column for each level of spells made into one."""
    cells = {key: text for key, text in given.items() if key in grid.columns}
    for key, written_as in (("thac0", Thac0(descending_from)), ("attack", Figure("", -LARGEST))):
        if key in given:
            bonus = written_as.read(given[key])
            cells["attack"] = "" if bonus is None else grid.columns["attack"].prepare_value(bonus)
    if counts := {int(key): text for key, text in given.items() if key.isdecimal()}:
        slots = [counts.get(level) or DASHES[1] for level in range(1, max(counts) + 1)]
        while len(slots) > 1 and slots[-1] in DASHES:
            slots.pop()
        cells["slots"] = "/".join(slots) if any(counts.values()) else ""
    return cells
