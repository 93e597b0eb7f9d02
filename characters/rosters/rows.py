"""A row of any kind of file, as text."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from rules.basics.errors import RuleError

MAX_COLUMNS = 200  # with something in them

# What a spreadsheet did to a cell is told in its text, so that it stays named while the table is mended by hand.
DATE = "the date "
MERGED = "the merged cell "
UNSAVED = "the unsaved formula "
_ERROR = re.compile(r"#(?:N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?)|Err:[0-9]{3}", re.IGNORECASE)


class Covered(NamedTuple):
    """Where a merged cell begins, and what it says."""

    row: int
    column: int
    text: str


class Row(NamedTuple):
    number: int
    cells: dict[int, str]  # by column from 0, without the empty ones. A cell merged downwards is in each of its rows
    sheet: str = ""
    hidden: str = ""  # `sheet` or `row`, whichever is
    covered: Mapping[int, Covered] = {}  # the places that a merged cell reaches over
    hidden_columns: frozenset[int] = frozenset()

    @property
    def faults(self) -> dict[int, str]:
        return {at: cause for at, text in self.cells.items() if (cause := fault_in(text))}


def fault_in(text: str) -> str:
    """Why a cell has no value, if it has none."""
    if text.startswith(UNSAVED):
        return "This formula has no saved value. Open the file in a spreadsheet and save it, or type the value."
    if text.startswith(MERGED):
        return f"This is part of {text}, so whose value it holds is unclear. Give it a value of its own."
    if _ERROR.fullmatch(text):
        return f"The spreadsheet shows the error {text} here. Type the value, or empty the cell."
    return ""


def checked(row: Row) -> Row:
    if len(row.cells) > MAX_COLUMNS:
        raise RuleError(f"Row {row.number} has over {MAX_COLUMNS} cells, which is the most that a roster may have.")
    return row
