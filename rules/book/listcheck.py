"""What the rule lists must satisfy for every sheet to be worked out from them."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import get_args

from rules.basics.dice import MAX_SIDES, parse_expression
from rules.basics.errors import RuleError
from rules.book.entries import LARGEST_XP, MAX_LEVEL, MAX_SKILL, MAX_SPELL_LEVEL, Role
from rules.book.rulebook import laid_ruleset
from rules.book.rulesets import RULESETS
from rules.book.site import Table, served_by_tables
from rules.data import Lists, Row, read_table, shipped_lists

ROLES: tuple[str, ...] = get_args(Role)
MAX_TABLE_ROWS = 200
LARGEST_CELL = 999

Span = tuple[int, int]

_SPANS: Mapping[str, Span] = {
    "first_die": (2, MAX_SIDES),
    "die": (2, MAX_SIDES),
    "combat_limit": (0, MAX_LEVEL),
    "first_points": (0, 20),
    "later_points": (0, 20),
    "level": (1, MAX_SPELL_LEVEL),
}
_NUMBER_SPANS: Mapping[str, Span] = {
    "level_0_die": (2, LARGEST_CELL),
    "critical_at": (-LARGEST_CELL, 0),
    "dead_at": (-LARGEST_CELL, 0),
    "steps_per_specialist_level": (1, LARGEST_CELL),
    "points_per_skill": (1, LARGEST_CELL),
}
_WORD_COLUMNS = {"class", "skill", "band", "risk", "save", "attribute", "role", "number"}
_DICE_COLUMNS = {"damage", "return_percent"}
_SIGNED_COLUMNS = {"hd", "combat_modifier", "initiative", "modifier", "from_score"}
# Tables in which the rules look a row up by its first column.
_RISING = {"xp", "attack_bonus", "modifiers", "movement", "item_loads", "monster_averages"}


def check_lists(lists: Lists, *, imported_for: str = "") -> None:
    """Raises a RuleError that names the first row at fault.

    Lists that an import lays over the site's serve one ruleset, `imported_for`, and may repeat the site's names.
    """
    rulesets = [imported_for] if imported_for else list(RULESETS)
    columns = [key for key in served_by_tables() if key in rulesets]
    tables = {row["key"]: _checked_table(row, columns) for row in lists["tables"]}
    for shipped in shipped_lists()["tables"]:
        if shipped["key"] not in tables:
            raise RuleError(f"The rules need the table “{shipped['name']}”.")
    charts = sorted(key for key in tables if is_chart(key))
    for name in ("skills", "classes", "traditions", "spells", "armour"):
        if not imported_for:
            _check_names(lists[name])
        for row in lists[name]:
            for problem in _row_problems(row, charts):
                raise RuleError(f"{row['name']}: {problem}")
    if all(row.get("retired") for row in lists["traditions"]):
        raise RuleError("At least one tradition must stay in use.")
    for key in rulesets:
        if all(each.retired for each in laid_ruleset(key, lists, {}).classes):
            raise RuleError(f"At least one {RULESETS[key].name} class must stay in use.")


def is_chart(key: str) -> bool:
    """Any table that the rules do not know by name is a chart of spells per day."""
    return key.startswith("slots_") or _shipped_table(key) is None


def _check_names(rows: Sequence[Row]) -> None:
    seen = set()
    for row in rows:
        group = row.get("ruleset") or (row["spell_list"] if "level" in row else "")
        if (name := (group, row["name"].casefold())) in seen:
            raise RuleError(f"Two rows are named {row['name']}, and sheets could not tell them apart.")
        seen.add(name)


def _row_problems(row: Row, charts: Collection[str]) -> Iterator[str]:
    ruleset = RULESETS[row.get("ruleset", "empress")]
    for column in ("attribute", "modifier", "favoured_attribute"):
        required = column == "attribute" and column in row
        if (row.get(column) or required) and row[column] not in ruleset.attributes:
            yield f"“{row[column]}” is none of {ruleset.name}'s attributes ({', '.join(ruleset.attributes.values())})."
    for column, value in row.items():
        low, high = _SPANS.get(column, (0, LARGEST_CELL))
        if column != "id" and type(value) is int and not low <= value <= high:
            yield f"{column.replace('_', ' ')} is from {low} to {high:,}, not {value:,}."
    if row.get("chart") and row["chart"] not in charts:
        yield f"“{row['chart']}” is not a table of spells per day. Those are {', '.join(charts)}."
    if row.get("chart") and not row["spell_list"]:
        yield "a spell chart needs a spell list."
    if row.get("by_tradition") and not ruleset.mixes_classes:
        yield f"{ruleset.name} classes have no traditions."
    if "die" in row and ruleset.key not in served_by_tables() and row["key"] not in [c.key for c in ruleset.classes]:
        yield f"the site's tables hold no XP or saves for {ruleset.name}. Add it in a campaign, under House rules."


def _shipped_table(key: str) -> Table | None:
    return next((read_table(row["rows"]) for row in shipped_lists()["tables"] if row["key"] == key), None)


def _checked_table(row: Row, rulesets: list[str]) -> Table:
    try:
        table = read_table(row["rows"])
        _check_shape(row["key"], table, rulesets)
        for line, cells in enumerate(table, 2):
            for column, cell in cells.items():
                if problem := _cell_problem(row["key"], cells, column, cell):
                    raise RuleError(f"line {line}, column {column}: {problem}")
        _check_rows(row["key"], table)
    except (RuleError, csv.Error) as error:
        raise RuleError(f"{row['name']}: {error}") from None
    return table


def _check_shape(key: str, table: Table, rulesets: list[str]) -> None:
    if not 1 <= len(table) <= MAX_TABLE_ROWS:
        raise RuleError(f"a table has a line of column names, and then from 1 to {MAX_TABLE_ROWS} lines.")
    columns = [column for column in table[0] if column is not None]
    if is_chart(key):
        if columns[0] != "level" or not 1 < len(columns) <= MAX_SPELL_LEVEL + 1:
            raise RuleError("a table of spells per day starts with a line like level,s1,s2,s3.")
    else:
        fewer = {"xp": ["level", "fighter"], "numbers": ["number", *rulesets]}
        needed = fewer.get(key) or list((_shipped_table(key) or [{}])[0])
        if missing := [column for column in needed if column not in columns]:
            raise RuleError(f"the first line must name these columns, with commas between: {', '.join(missing)}.")
    for line, cells in enumerate(table, 2):
        if len(cells) != len(columns) or None in cells.values():
            raise RuleError(f"line {line} does not have {len(columns)} cells, as the first line does.")


def _cell_problem(key: str, cells: Mapping[str, str], column: str, cell: str) -> str:
    if column in _WORD_COLUMNS and key != "xp" and not is_chart(key):
        empress = RULESETS["empress"]
        words: Collection[str] = {"attribute": empress.attributes, "role": ROLES}.get(column, ())
        if words and cell not in words:
            return f"“{cell[:40]}” is none of {', '.join(words)}."
        return "" if 0 < len(cell) <= 20 or (column != "risk" and cell) else "it needs a short name."
    if column in _DICE_COLUMNS and key != "xp" and not is_chart(key):
        try:
            parse_expression(cell)
        except RuleError as error:
            return str(error)
        return ""
    if not cell and column not in ("level", "fighter") and (key == "xp" or is_chart(key)):
        return ""
    low, high = _span(key, cells, column)
    fraction = r"(\.[0-9]+)?" if (key, column) == ("monster_averages", "average_hp") else ""
    if not re.fullmatch(rf"[+-]?[0-9]{{1,10}}{fraction}", cell.strip()) or not low <= float(cell) <= high:
        return f"“{cell[:40]}” is not a whole number from {low:,} to {high:,}."
    return ""


def _span(key: str, cells: Mapping[str, str], column: str) -> Span:
    if key == "numbers":
        return _NUMBER_SPANS.get(cells["number"], (0, LARGEST_CELL))
    if (key, column) == ("demihuman_skills", "level"):
        return 1, MAX_SKILL
    if key == "xp":
        return 0, LARGEST_XP
    return -LARGEST_CELL if column in _SIGNED_COLUMNS else 0, LARGEST_CELL


def _check_rows(key: str, table: Table) -> None:
    shipped = _shipped_table(key) or [{"level": ""}]
    first = next(iter(shipped[0]))
    held = [cells[first] for cells in table]
    if key in _RISING or is_chart(key):
        numbers = [int(cell) for cell in held]
        if any(later <= earlier for earlier, later in pairwise(numbers)):
            raise RuleError(f"the column {first} must rise from line to line.")
        if key == "attack_bonus" and numbers != list(range(len(numbers))):
            raise RuleError("it needs a line for each level, from 0.")
    if key in ("numbers", "empress_saves") and (missing := [c[first] for c in shipped if c[first] not in held]):
        raise RuleError(f"the rules need a line for {', '.join(missing)}.")
