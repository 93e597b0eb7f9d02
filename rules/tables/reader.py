"""Reads a table as people paste it, and writes one so that it reads back the same."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from rules.basics.errors import RuleError
from rules.book.tables import (
    DIGIT_DICE,
    MAX_ROWS,
    MAX_TEXT,
    RandomTable,
    TableDice,
    TableRow,
    chance_of,
    coverage_problems,
    one_die,
    parse_table_dice,
)
from rules.tables.draws import ASIDE
from rules.tables.lines import Label, Line, label_of, lines_in
from rules.tables.rows import COLUMN_WORDS, DICE, bare_rows, numbered_rows, with_dice_first

MAX_LENGTH = 500_000
TOO_LONG = f"A table is at most {MAX_LENGTH:,} characters long."
TOO_MANY = f"A table has at most {MAX_ROWS:,} rows."
MOST_NAMED = 12  # problems, and notes

_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 30, 100, 1000)
_OF_THE_REFEREE = re.compile(r"true|false|truth|t/f|veracity|secret|\b(?:gm|dm|referee)\b", re.IGNORECASE)


class Reading(NamedTuple):
    name: str
    dice: TableDice
    rows: tuple[TableRow, ...]
    problems: list[str]  # while there are any, it cannot be rolled on
    notes: list[str]  # what had to be guessed

    @property
    def chances(self) -> list[float]:
        odds = self.dice.chances
        return [chance_of(row, odds) for row in self.rows]


def read_table(text: str, dice: str = "", *, titled: bool = True) -> Reading:
    """`dice` overrules any that the text names. Unless it may be `titled`, a bare list's first line is a row."""
    if len(text) > MAX_LENGTH:
        raise RuleError(TOO_LONG)
    if text.count("\n") > 20 * MAX_ROWS:
        raise RuleError(TOO_MANY)
    if not (lines := lines_in(text)):
        raise RuleError("There is no table here. Give a line for each row.")
    if long := next((line for line in lines if len(line.text) > 10 * MAX_TEXT), None):
        raise RuleError(f"Line {long.number} is too long: a row has at most {MAX_TEXT:,} characters.")
    numbered = numbered_rows(with_dice_first(lines))
    above, labels, notes = numbered or bare_rows(lines, titled)
    if len(labels) > MAX_ROWS:
        raise RuleError(TOO_MANY)
    named = [parse_table_dice(dice)] if dice.strip() else list(_dice_named(above))
    if not numbered:
        labels = _spread(labels, named)
    thrown = _choose_dice(named, labels, notes, overruled=bool(dice.strip()))
    headings = above[-1].cells[bool(numbered) :] if above else []
    rows = tuple(sorted((_row(label, thrown, headings) for label in labels), key=lambda row: row.low))
    problems = list(_problems(thrown, rows, labels))
    if beyond := [row.span for row in rows if not chance_of(row, thrown.chances)]:
        told = f"{thrown} cannot roll {', '.join(beyond[:MOST_NAMED])}"
        if any(label.low is None or label.high is None for label in labels):
            notes.append(f"{told}, which only a modifier would reach.")
        else:
            problems.append(f"{told}. Name other dice, or take out what is beyond them.")
    if numbered and len(labels) > 1 and all(_is_a_range(label.rest) for label in labels):
        notes.append("The second column holds numbers too. The first was taken for the dice.")
    if not numbered and not above and titled and len(rows) not in _SIDES and len(rows) - 1 in _SIDES:
        notes.append(f"“{rows[0].text[:40]}” was taken as a row. If it is the title, put an empty line after it.")
    return Reading(_name(above), thrown, rows, _some(problems), _some(notes))


def write_rows(table: RandomTable) -> str:
    """As a bare list where that says it all, so that a row can be added without a number."""
    rows = list(table.marked.values())
    bare = "\n".join(_escaped(row.text) for row in rows)
    with suppress(RuleError):
        reading = read_table(bare)
        if reading.dice == table.thrown and [_figures(row) for row in reading.rows] == [*map(_figures, rows)]:
            return bare
    return "\n".join(f"{row.span}. {_escaped(row.text)}" for row in rows)


def _escaped(text: str) -> str:
    return re.sub(r"[|*]|(?<!\w)_", r"\\\g<0>", " ".join(text.split()))


def _figures(row: TableRow) -> tuple[int, int, str]:
    return row.low, row.high, row.text


def _some(remarks: list[str]) -> list[str]:
    more = len(remarks) - MOST_NAMED
    return [*remarks[:MOST_NAMED], f"There are {more:,} more like these."] if more > 1 else remarks


def _is_a_range(rest: str) -> bool:
    label = label_of(rest)
    return bool(label and label.mark == "\t" and label.rest)


def _dice_named(above: Sequence[Line]) -> Iterator[TableDice]:
    """Those nearest the rows first. Dice over a later column are for that column."""
    for line in reversed(above):
        cell = line.text.lstrip("\t").split("\t")[0] if line is above[-1] else line.text
        percentile = ["d%"] if re.match(r"%|percent", cell, re.IGNORECASE) else []
        for written in DICE.findall(cell) or percentile:
            with suppress(RuleError):
                yield parse_table_dice(re.sub(r"(?i)d00$", "d100", written))


def _spread(labels: list[Label], named: Sequence[TableDice]) -> list[Label]:
    """A bare list takes the totals of its dice in order."""
    totals = list(named[0].totals) if named else []
    if not totals or (named[0].digits > 1 and len(labels) > len(totals)):
        return labels
    totals += range(totals[-1] + 1, totals[-1] + len(labels))
    return [label._replace(low=total, high=total) for label, total in zip(labels, totals, strict=False)]


def _choose_dice(named: Sequence[TableDice], labels: Sequence[Label], notes: list[str], overruled: bool) -> TableDice:
    if not labels:
        raise RuleError("This table has a title, and no rows under it.")
    if not overruled:
        # A book's d66 may be a die of 66 sides, and its 1d66 two dice read as digits.
        twins = [one_die(int(str(each)[1:])) for each in named if each.digits > 1 and not _in_digits(labels)]
        twins += [parse_table_dice(str(each)[1:]) for each in named if str(each)[1:] in DIGIT_DICE]
        named = [*named, *twins]
    fitting = [each for each in named if _fits(each, labels)]
    if named:
        return (fitting or named)[0]
    dice, certain = _likeliest_dice(labels)
    if not certain:
        notes.append(f"No dice are named, so {dice} was assumed.")
    return dice


def _fits(dice: TableDice, labels: Sequence[Label]) -> bool:
    totals = dice.totals
    low, high = min(labels, key=lambda each: each.first), max(labels, key=lambda each: each.last)
    begins = low.first == totals[0] or (low.low is None and low.first > totals[0])
    ends = high.last == totals[-1] or (high.high is None and high.last < totals[-1])
    return begins and ends and (dice.digits == 1 or all({each.first, each.last} <= set(totals) for each in labels))


def _in_digits(labels: Sequence[Label]) -> bool:
    return min(label.first for label in labels) >= 11


def _likeliest_dice(labels: Sequence[Label]) -> tuple[TableDice, bool]:
    """And whether the rows leave no doubt of it."""
    low, high = min(label.first for label in labels), max(label.last for label in labels)
    open_low, open_high = any(label.low is None for label in labels), any(label.high is None for label in labels)
    if low == 1 and not open_high:
        return _die_up_to(high), high in _SIDES or all(label.low == label.high for label in labels)
    if low == 0 and not (open_low or open_high):
        return parse_table_dice(f"{_die_up_to(high + 1)}-1"), True
    several = [f"{count}d{sides}" for sides in (6, 4, 8, 10, 12, 20) for count in (2, 3, 4)]
    single = [f"1d{sides}" for sides in _SIDES[2:]]
    likely = [*DIGIT_DICE, *several]
    if open_low:
        likely = ["1d4", "1d6", "2d6", *(["3d6"] if 12 < high <= 18 and low <= 5 else []), *single]
    elif low == 1:
        likely = single
    for dice in map(parse_table_dice, likely):
        if _fits(dice, labels):
            return dice, not (open_low or open_high) and (dice.digits > 1 or str(dice) in ("2d6", "3d6"))
    if _in_digits(labels) and all(re.fullmatch("[1-6]{2}", str(end)) for each in labels for end in each[:2]):
        return parse_table_dice("d66"), False
    return parse_table_dice("2d6") if (low, open_high) == (2, False) and 8 < high < 12 else _die_up_to(high), False


def _die_up_to(highest: int) -> TableDice:
    if not 1 <= highest <= MAX_ROWS:
        raise RuleError(f"The rows go up to {highest:,}, and a table's die has from 1 to {MAX_ROWS:,} sides.")
    return one_die(highest)


def _row(label: Label, dice: TableDice, headings: Sequence[str]) -> TableRow:
    totals = dice.totals if label.low is None or label.high is None else ()
    low = min(totals[0], label.first) if label.low is None else label.low
    high = max(totals[-1], label.last) if label.high is None else label.high
    return TableRow(low, high, _text(label.rest.split("\t"), headings))


def _text(cells: Sequence[str], headings: Sequence[str]) -> str:
    """After the first, each cell goes by its heading. Those that tell the truth of a rumour become an aside."""
    shown, aside = list[str](), list[str]()
    for index, cell in enumerate(cells):
        heading = headings[index].rstrip(":") if index < len(headings) and len(cells) > 1 else ""
        if cell and _OF_THE_REFEREE.search(heading):
            aside.append(f"{heading} {cell}" if heading.endswith("?") else f"{heading}: {cell}")
        elif cell:
            shown.append(f"{heading}: {cell}" if heading and shown else cell)
    return ASIDE.join(filter(None, ("; ".join(shown), "; ".join(aside))))


def _problems(dice: TableDice, rows: Sequence[TableRow], labels: Sequence[Label]) -> Iterator[str]:
    if len(labels) > 3 and any(label.first == labels[0].first for label in labels[2:-1]):
        yield f"The numbers begin again at {labels[0].first}. If these are two tables, give one at a time."
    yield from coverage_problems(dice, rows)
    for row in rows:
        if not row.text:
            yield f"Row {row.span} has no text."
        elif len(row.text) > MAX_TEXT:
            yield f"Row {row.span} is too long: a row has at most {MAX_TEXT:,} characters."


def _name(above: Sequence[Line]) -> str:
    """The title or, failing that, the heading of the results."""
    for line in sorted(above, key=lambda line: not line.heading):
        cells = [cell for cell in line.cells if cell]
        for cell in cells[1:2] if len(cells) > 1 and line is above[-1] else cells[:1]:
            name = re.sub(rf"(?i)[(\[]?(?:roll )?{DICE.pattern}[)\]]?", "", cell)
            name = " ".join(re.sub(r"(?i)^table [0-9.]+[:.]", "", name).split()).strip(" :,–—-")
            generic = re.fullmatch(rf"(?:{COLUMN_WORDS}\s*)*", name, re.IGNORECASE)
            if not generic and len(name) <= 80 and not (name.endswith(".") and len(name) > 40):
                return name
    return ""
