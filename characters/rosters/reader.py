"""A whole roster: the table in a file, its characters, and what is wrong with the rest."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from characters.rosters import files
from characters.rosters.cells import is_yes_or_no
from characters.rosters.columns import LISTS, Column, Headings, column_letters
from characters.rosters.entries import Entry, EntryReader, Problem
from characters.rosters.files import HEADING_WITHIN
from characters.rosters.layout import plain_headings, plain_rows
from characters.rosters.names import Names, fold, quoted
from characters.rosters.rows import Row
from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook, build_rulebook
from rules.book.rulesets import RULESETS

MAX_RECORDS = 5000
_TOO_MANY = f"A roster has at most {MAX_RECORDS:,} characters. Split it into several files."
_MAX_ROWS = 2 * MAX_RECORDS + HEADING_WITHIN  # leaves room for a subheading above each character
_ENOUGH_HEADINGS = 3
_SUMS = {"total", "totals", "sum", "average", "averages", "mean", "grandtotal", "subtotal"}


@dataclass
class Roster:
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # each keeps its row out of `entries`
    remarks: list[str] = field(default_factory=list)  # what was passed over, or may not be as meant
    columns: list[tuple[str, str]] = field(default_factory=list)  # each heading, and how it was understood
    text: str = ""  # the table in a form that can be mended by hand and read again


def read_file(content: bytes, book: Rulebook) -> Roster:
    files.check_size(len(content))
    if not files.is_spreadsheet(content):
        return _Reader(book).read_text(files.decode(content))
    reader = _Reader(book)
    rows = reader.table_in(files.spreadsheet_rows(content))
    reader.read_rows(rows).text = _as_csv(rows)
    return reader.roster


def read_text(text: str, book: Rulebook) -> Roster:
    files.check_size(len(text))
    return _Reader(book).read_text(text)


class _Reader:
    def __init__(self, book: Rulebook) -> None:
        self.rulebook, self.names, self.roster = book, Names(book), Roster()
        self.headings = Headings(self.names)

    def read_text(self, text: str) -> Roster:
        self.roster.text = text
        return self.read_rows(self.table_in(files.text_rows(text, self.headings.count)), spills=True)

    def table_in(self, rows: Iterator[Row]) -> list[Row]:
        """The row of headings and all below it, on the first sheet that shows one."""
        rows = self._shown(rows)
        upper, heading = self._find_headings(rows)
        body = []
        for row in islice(rows, _MAX_ROWS):
            if row.sheet != heading.sheet:
                self.roster.remarks.append(f"Only the sheet {quoted(heading.sheet)} was read.")
                break
            body.append(row)
        if len(body) >= _MAX_ROWS:
            raise RuleError(_TOO_MANY)
        if body and any(origin.row == heading.number for origin in body[0].covered.values()):
            upper, heading = heading, body.pop(0)
        heading = plain_headings(upper, heading, self.headings)
        return [heading, *plain_rows(body, self._columns(heading, body))]

    def _shown(self, rows: Iterator[Row]) -> Iterator[Row]:
        hidden_sheets = set()
        for row in rows:
            if not row.hidden:
                yield row
            elif row.hidden == "row":
                first = quoted(next(iter(row.cells.values())))
                self.roster.remarks.append(f"Row {row.number} ({first}) is hidden, and was not read.")
            elif row.sheet not in hidden_sheets:
                hidden_sheets.add(row.sheet)
                self.roster.remarks.append(f"The sheet {quoted(row.sheet)} is hidden, and was not read.")

    def _find_headings(self, rows: Iterator[Row]) -> tuple[Row | None, Row]:
        """The row above them, and their own."""
        above: Counter[str] = Counter()
        side: dict[int, str] = {}
        previous = None
        for row in rows:
            above[row.sheet] += 1
            if above[row.sheet] <= HEADING_WITHIN:
                if self.headings.count(row) >= _ENOUGH_HEADINGS:
                    return previous, row
                side[len(side)], previous = next(iter(row.cells.values())), row
            elif not row.sheet:
                break
        raise RuleError(" ".join([self._no_headings(side), *self.roster.remarks[:3]]))

    def read_rows(self, table: list[Row], *, spills: bool = False) -> Roster:
        """`spills` is for text, where a last cell without quotes may have been cut at the separator."""
        (heading, *body), roster = table, self.roster
        columns = self._columns(heading, body)
        labels = {column: f"column {column_letters(at)} ({heading.cells[at][:40]})" for at, column in columns.items()}
        roster.columns = [(heading.cells[at], self.headings.meaning(column)) for at, column in columns.items()]
        if not any(column.kind in ("class", "levels_in") for column in labels):
            roster.remarks.append("There is no Class column, so everybody is of level 0.")
        records = [row for row in body if self._is_record(row, heading, columns)]
        if len(records) > MAX_RECORDS:
            raise RuleError(_TOO_MANY)
        if not records:
            nobody = f"There are headings in row {heading.number}, but no character below them."
            raise RuleError(" ".join([nobody, *roster.remarks[:3]]))
        last = max(heading.cells)
        spills = spills and columns[last].kind in LISTS
        unheaded: dict[int, int] = {}
        for row in records:
            parts: dict[Column, list[str]] = {}
            for at, text in row.cells.items():
                if at in columns:
                    parts.setdefault(columns[at], []).append(text)
                elif spills and at > last and last in row.cells:
                    parts[columns[last]].append(text)
                else:
                    unheaded.setdefault(at, row.number)
            reader = EntryReader(self.names, row.number, parts, labels)
            if entry := reader.entry():
                roster.entries.append(entry)
                roster.remarks += (f"Row {row.number} ({quoted(entry.name)}): {doubt}" for doubt in reader.doubts)
            roster.problems += reader.problems
        for at, number in unheaded.items():
            roster.remarks.append(f"Column {column_letters(at)} has no heading, and was not read (see row {number}).")
        for name, count in Counter(entry.name for entry in roster.entries).items():
            if count > 1:
                roster.remarks.append(f"{count} rows are named {quoted(name)}. Each is a character of its own.")
        return roster

    def _columns(self, heading: Row, body: list[Row]) -> dict[int, Column]:
        columns: dict[int, Column] = {}
        first: dict[Column, int] = {}
        for at, text in heading.cells.items():
            column = self.headings.column(text)
            values = (row.cells[at] for row in body if row.cells.get(at, text) != text)
            if column.kind == "hidden" and not all(map(is_yes_or_no, values)):
                column = Column("referee_notes")
            columns[at] = column
            two_halves = column.kind == "hit_points" and heading.cells.get(at - 1) == text
            if first.setdefault(column, at) != at and column.kind not in LISTS and not two_halves:
                raise RuleError(
                    f"Row {heading.number}: columns {column_letters(first[column])} "
                    f"({quoted(heading.cells[first[column]])}) and {column_letters(at)} ({quoted(text)}) "
                    "mean the same. Remove or rename one."
                )
        needed = {Column("name"): "Name"} | {Column("score", k): v for k, v in self.rulebook.ruleset.attributes.items()}
        if missing := [label for column, label in needed.items() if column not in first]:
            raise RuleError(
                f"Row {heading.number} has no heading for {', '.join(missing)}.{self._other_rules(heading)}"
            )
        return columns

    def _is_record(self, row: Row, heading: Row, columns: dict[int, Column]) -> bool:
        """Subheadings, footnotes, totals, rules and repeated headings are not characters."""
        texts = list(row.cells.values())
        if row.cells == heading.cells or not any(text.strip("-=:_ ") for text in texts):
            return False
        read = {columns[at].kind for at in row.cells if at in columns} - {"notes", "referee_notes", "worked_out"}
        sums = fold(texts[0][:20]) in _SUMS and "class" not in read
        alone = len(row.cells.keys() - row.covered.keys()) == 1
        if alone or not read or sums:
            self.roster.remarks.append(
                f"Row {row.number} ({quoted(texts[0])}) is not a character, and was passed over."
            )
            return False
        return True

    def _other_rules(self, heading: Row) -> str:
        fitting = [
            ruleset.name
            for key, ruleset in RULESETS.items()
            if Headings(Names(build_rulebook(key))).count(heading) > len(ruleset.attributes)
        ]
        if not fitting:
            return ""
        return f" It looks like a roster for {' or '.join(fitting)}, and these rules are {self.rulebook.ruleset.name}."

    def _no_headings(self, side: dict[int, str]) -> str:
        if not side:
            return "The roster is empty."
        if self.headings.count(Row(0, side)) >= _ENOUGH_HEADINGS:
            return "The headings run down the side. Transpose the table, so that each character has a row."
        wanted = ", ".join(["Name", "Class", *self.rulebook.ruleset.attributes.values()])
        return f"No row of headings was found. It needs {wanted}, parted by commas, semicolons or tabs."


def _as_csv(table: list[Row]) -> str:
    """Rows keep their numbers, but for any that lie far below the rest."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    columns, previous = list(table[0].cells), 0
    if columns[-1] < 2 * len(columns):
        columns = list(range(columns[-1] + 1))
    for row in table:
        if any(cells := [row.cells.get(at, "") for at in columns]):
            text.write("\n" * min(HEADING_WITHIN, row.number - previous - 1))
            writer.writerow(cells)
            previous = row.number
    return text.getvalue()
