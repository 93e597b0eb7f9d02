"""Random tables, as a rules file writes them. docs/tables.md explains each key."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from rules.basics.dice import Expression, Pool, parse_expression
from rules.basics.errors import RuleError
from rules.basics.odds import chances_of
from rules.book.entries import Key, Name

MAX_ROWS = 1000
MAX_TEXT = 2000
MAX_DEPTH = 10
MAX_DRAWS = 100  # that one roll may lead to
LARGEST_TOTAL = 9999
DIGIT_DICE = ("d44", "d66", "d88", "d666")  # a die for each digit. With a count, as in 1d66, it is one die

Total = Annotated[int, Field(ge=-LARGEST_TOTAL, le=LARGEST_TOTAL)]

_TIMES = {"twice": 2, "two times": 2, "thrice": 3, "three times": 3}


@dataclass(frozen=True)
class TableRow:
    low: Total
    high: Total
    text: Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]
    key: Annotated[str, Field(pattern=r"^[a-z0-9_]{0,20}$")] = ""  # unless given, it comes of the text

    @property
    def span(self) -> str:
        return span_of(self.low, self.high)


def _numbered(rows: Any) -> Any:
    """A row that is only a text takes the next number, and one without `high` has one number."""
    if not isinstance(rows, list):
        return rows
    whole: list[Any] = []
    for row in rows:
        last = whole[-1].get("high") if whole and isinstance(whole[-1], dict) else 0
        row = {"low": last + 1, "text": row} if isinstance(row, str) and isinstance(last, int) else row
        whole.append({"high": row["low"]} | row if isinstance(row, dict) and "low" in row else row)
    return whole


class TableDice(NamedTuple):
    each: Expression
    digits: int = 1  # how many times it is thrown, each for a digit

    def __str__(self) -> str:
        return str(self.each) if self.digits == 1 else "d" + str(self.each.most) * self.digits

    @property
    def totals(self) -> Sequence[int]:
        faces = range(self.each.least, self.each.most + 1)
        return [int("".join(map(str, shown))) for shown in product(faces, repeat=self.digits)]

    @property
    def chances(self) -> Mapping[int, float]:
        if self.digits == 1:
            return chances_of(self.each)
        return dict.fromkeys(self.totals, 1 / self.each.most**self.digits)


def one_die(sides: int) -> TableDice:
    return TableDice(Expression((Pool(1, sides),)))


def parse_table_dice(text: str) -> TableDice:
    if (plain := text.strip().casefold()) in DIGIT_DICE:
        return one_die(int(plain[1]))._replace(digits=len(plain) - 1)
    dice = parse_expression(text)
    if not dice.pools:
        raise RuleError(f"“{text.strip()}” has no dice in it. Write it like 1d20, 2d6 or d66.")
    if dice.most - dice.least >= MAX_ROWS or max(dice.most, -dice.least) > LARGEST_TOTAL:
        raise RuleError(f"A table's dice have at most {MAX_ROWS:,} totals, and none above {LARGEST_TOTAL:,}.")
    return TableDice(dice)


@dataclass(frozen=True)
class RandomTable:
    key: Key
    name: Name
    dice: Annotated[str, Field(max_length=100)] = ""  # unless given, one die up to the highest row
    rows: Annotated[tuple[TableRow, ...], Field(max_length=MAX_ROWS), BeforeValidator(_numbered)] = ()
    strikes: bool = False  # a row that has been drawn does not come again
    retired: bool = False

    @cached_property
    def thrown(self) -> TableDice:
        return parse_table_dice(self.dice or f"1d{max((row.high for row in self.rows), default=1)}")

    @cached_property
    def marked(self) -> Mapping[str, TableRow]:
        """The rows in order, by the mark that a draw leaves in the dice log. Moving a row does not change it."""
        seen, marked = Counter[str](), {}
        for row in sorted(self.rows, key=lambda row: row.low):
            key = row.key or f"{zlib.crc32(row.text.casefold().encode()):08x}"
            seen[key] += 1
            marked[f"{self.key}:{key}" + (f"_{seen[key]}" if seen[key] > 1 else "")] = row
        return marked

    @cached_property
    def chances(self) -> Mapping[str, float]:
        """By mark, with no row struck."""
        odds = self.thrown.chances
        return {mark: chance_of(row, odds) for mark, row in self.marked.items()}


def chance_of(row: TableRow, odds: Mapping[int, float]) -> float:
    return sum((odds.get(total, 0.0) for total in range(row.low, row.high + 1)), 0.0)


def span_of(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}–{high}"


def coverage_problems(dice: TableDice, rows: Sequence[TableRow]) -> Iterator[str]:
    """Gaps and overlaps. A row may lie beyond the dice, as those of a book that only a modifier reaches."""
    ordered = sorted(rows, key=lambda row: (row.low, row.high))
    reach: TableRow | None = None
    covered: set[int] = set()
    for row in ordered:
        if row.low > row.high:
            yield f"The row {row.low}–{row.high} runs backwards."
            continue
        if reach and row.low <= reach.high:
            both = span_of(row.low, min(row.high, reach.high))
            yield f"There is an overlap at {both}: rows {reach.span} and {row.span} both have it."
        covered.update(range(max(row.low, reach.high) if reach else row.low, row.high + 1))
        reach = row if not reach or row.high > reach.high else reach
    gaps: list[list[int]] = [[]]
    for total in dice.totals:
        if total not in covered:
            gaps[-1].append(total)
        elif gaps[-1]:
            gaps.append([])
    for gap in filter(None, gaps):
        yield f"There is a gap at {span_of(gap[0], gap[-1])}: {dice} can roll it, and no row has it."


class Mention(NamedTuple):
    """Where a row's text names a table."""

    start: int
    end: int
    key: str
    times: int


def mentions(text: str, tables: Sequence[RandomTable]) -> Sequence[Mention]:
    """`[Gems]`, `roll twice on Gems`, `see Gems`, `the Gems table`, or the name alone. In passing, it is a word."""
    return _mentions(text, tuple((table.name, table.key) for table in tables))


@lru_cache(maxsize=20_000)
def _mentions(text: str, names: tuple[tuple[str, str], ...]) -> Sequence[Mention]:
    lowered = text.lower()
    keys = {name.lower(): key for name, key in names if name.lower() in lowered}
    if not keys:
        return ()
    found = []
    for name in re.finditer(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(keys, key=len)[::-1]))})(?!\w)", text, re.I):
        before, after = text[max(0, name.start() - 50) : name.start()].lower(), text[name.end() :][:8].lower()
        told = re.search(r"\b(?:(?:roll|draw)\b([\w ]{0,20}?) (?:on|from)|see) (?:the |table )?[\[“\"]*$", before)
        bracketed = before.endswith("[") and after.startswith("]")
        alone = name[0] == text.rstrip(".") and name[0] in dict(names) and len(text) - len(name[0]) < 2
        if (key := keys.get(name[0].lower())) and (told or bracketed or alone or re.match(r" table\b", after)):
            count = ((told and told[1]) or "").strip().removesuffix(" more")
            times = int(count[0]) if re.fullmatch("[1-9] times", count) else _TIMES.get(count, 1)
            found.append(Mention(name.start(), name.end(), key, times))
    return found


def table_problems(tables: Sequence[RandomTable]) -> Iterator[str]:
    """Each begins with the table's name and the key that is wrong."""
    for table in tables:
        try:
            dice = table.thrown
        except RuleError as error:
            yield f"{table.name}, dice: {error}"
            return
        if table.rows:
            yield from (f"{table.name}, rows: {problem}" for problem in coverage_problems(dice, table.rows))
    try:
        _check_nesting(tables)
    except RuleError as error:
        yield str(error)


def _check_nesting(tables: Sequence[RandomTable]) -> None:
    by_key, names = {table.key: table for table in tables}, tuple((table.name, table.key) for table in tables)
    measured: dict[str, tuple[int, int]] = {}  # how deep a roll can go, and how many draws it can take

    def measure(path: tuple[str, ...]) -> tuple[int, int]:
        key, first = path[-1], by_key[path[0]].name
        if key in path[:-1]:
            circle = " → ".join(by_key[each].name for each in path[path.index(key) :])
            raise RuleError(f"{by_key[key].name}, rows: the tables go round in a circle: {circle}.")
        if key not in measured and len(path) <= MAX_DEPTH:
            depth = draws = 0
            for row in by_key[key].rows:
                inner = [(each.times, *measure((*path, each.key))) for each in _mentions(row.text, names)]
                depth = max([depth, *(deep for _, deep, _ in inner)])
                draws = max(draws, sum(times * count for times, _, count in inner))
            measured[key] = depth + 1, draws + 1
        if key not in measured or measured[key][0] > MAX_DEPTH:
            raise RuleError(f"{first}, rows: tables are nested at most {MAX_DEPTH} deep.")
        if measured[key][1] > MAX_DRAWS:
            raise RuleError(f"{first}, rows: one roll leads to at most {MAX_DRAWS} rolls on other tables.")
        return measured[key]

    for table in tables:
        measure((table.key,))
