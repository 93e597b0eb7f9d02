"""The rows that a released migration puts in every site's admin. They never change: the games are in `rules/book`."""

import csv
import io
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

Row = Mapping[str, Any]
Lists = Mapping[str, Sequence[Row]]

_FLAGS = {"hobby", "late_modifier", "knows_all_spells", "by_tradition"}
_NUMBERS = {
    "first_die", "die", "least_first_hit_points", "late_hit_points", "combat_limit", "first_points",
    "later_points", "free_items", "casting_load", "level", "coverage", "protection", "encumbrance",
}  # fmt: skip


def read_table(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text.strip()), skipinitialspace=True))


@cache
def shipped_lists() -> Lists:
    """Rows for skills, classes, traditions, spells, armour and tables. A table's rows are CSV text."""
    lists = {
        name: [{column: _typed(column, cell) for column, cell in row.items()} for row in read_table(_text(name))]
        for name in ("skills", "classes", "traditions", "spells", "armour", "tables")
    }
    for table in lists["tables"]:
        table["rows"] = _text(f"tables/{table['key']}")
    return lists


def _text(name: str) -> str:
    return files(__name__).joinpath(f"{name}.csv").read_text(encoding="utf-8")


def _typed(column: str, cell: str) -> object:
    if column in _FLAGS:
        return cell == "1"
    if column in _NUMBERS:
        return int(cell) if cell else None
    return cell
