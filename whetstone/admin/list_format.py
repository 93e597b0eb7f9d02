"""A rule list's file for django-import-export, read as leniently as a roster is."""

from difflib import get_close_matches
from itertools import islice

from import_export.formats.base_formats import CSV
from tablib import Dataset

from campaigns.downloads import from_text_cell
from characters.queries.rulebook import LISTS
from characters.rosters.files import HEADING_WITHIN, MAX_BYTES, Row, decode, is_spreadsheet, text_rows
from characters.rosters.names import fold, quoted
from rules.basics.errors import RuleError
from whetstone.archive.parts import rule_fields

MAX_ROWS = 5000
ROW_NUMBER = "#"  # a column that holds each row's place in the file

_COLUMNS = {fold(field.name): field.name for model in LISTS.values() for field in rule_fields(model)}


class ListFormat(CSV):  # type: ignore[misc]
    def create_dataset(self, in_stream: bytes) -> Dataset:
        if len(in_stream) > MAX_BYTES:
            raise RuleError("A list is at most 5 MB.")
        if is_spreadsheet(in_stream):
            raise RuleError("Save the spreadsheet as CSV first.")
        rows = list(islice(text_rows(decode(in_stream), _headings), HEADING_WITHIN + MAX_ROWS + 1))
        heading = max(rows[:HEADING_WITHIN], key=_headings, default=Row(0, {}))
        names = [_COLUMNS.get(fold(cell), cell) for cell in heading.cells.values()]
        if not {"name", "key"} & set(names):
            raise RuleError("No row of headings was found. It needs “name” or “key”.")
        for name in names:
            if names.count(name) > 1:
                raise RuleError(f"The column {quoted(name)} is there twice.")
        body = [row for row in rows if row.number > heading.number and row.cells != heading.cells]
        if not 0 < len(body) <= MAX_ROWS:
            raise RuleError(f"A list has from 1 to {MAX_ROWS:,} rows under its headings.")
        dataset = Dataset(headers=[*names, ROW_NUMBER])
        for row in body:
            for index in row.cells.keys() - heading.cells.keys():
                raise RuleError(f"Row {row.number}: {quoted(row.cells[index])} stands under no heading.")
            dataset.append([*(from_text_cell(row.cells.get(index, "")) for index in heading.cells), row.number])
        return dataset


def other_columns(dataset: Dataset, known: list[str]) -> list[str]:
    """The headings that mean nothing in this list. One that looks like a slip is refused."""
    others = [name for name in dataset.headers[:-1] if name not in known]
    for name in others:
        if meant := get_close_matches(name[:40].lower(), known, 1, 0.8):
            raise RuleError(f"The column {quoted(name)} is unknown. Is it “{meant[0]}”?")
    return others


def _headings(row: Row) -> int:
    return sum(fold(cell) in _COLUMNS for cell in row.cells.values())
