"""CSV, TSV, xlsx and ods files as rows of text."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from campaigns.text import text_in
from characters.rosters.rows import MAX_COLUMNS, checked
from characters.rosters.rows import Row as Row
from characters.rosters.workbooks import ods_rows, xlsx_rows
from rules.basics.errors import RuleError

MAX_BYTES = 5 * 1024 * 1024
MAX_UNPACKED = 10 * MAX_BYTES
HEADING_WITHIN = 50  # rows with something in them


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RuleError("A roster is at most 5 MB. Split it into several files.")


def is_spreadsheet(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def decode(content: bytes) -> str:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise RuleError("This is an old or password-protected Excel file. Save it as xlsx or CSV.")
    text = text_in(content)
    if text is None:
        raise RuleError("This file is not text, xlsx or ods. Save the roster as CSV in UTF-8.")
    return text


def text_rows(text: str, headings_in: Callable[[Row], int]) -> Iterator[Row]:
    """The separator is the one that brings out the most headings."""
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None).readlines()
    top = [line[:5000] for line in islice(filter(lambda line: line.strip(" \t\n,;|"), lines), HEADING_WITHIN)]

    def headings(separator: str) -> int:
        return max((headings_in(_row(0, line.split(separator)[:MAX_COLUMNS])) for line in top), default=0)

    separator = max(",\t;|", key=headings)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for number in range(1, len(lines) + 1):
        first_line = reader.line_num
        try:
            cells = next(reader, [])
        except csv.Error as error:
            if "field limit" in str(error):
                raise RuleError(f"Row {number} has a cell that is far too long, or a quote left open.") from None
            if reader.line_num > first_line + 1:
                raise RuleError(f'Row {number} opens a quotation mark (") and does not close it.') from None
            cells = lines[first_line].split(separator)  # its quotes are part of the text, as in a nickname
        if any(cells) and (row := _row(number, cells)).cells:
            yield row


def spreadsheet_rows(content: bytes) -> Iterator[Row]:
    """The rows of every sheet in turn."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise RuleError("This spreadsheet unpacks to more than 50 MB. Copy the roster into a new one.")
            rows = ods_rows(archive) if "content.xml" in archive.namelist() else xlsx_rows(io.BytesIO(content))
            yield from (row for row in rows if row.cells)
    except RuleError:
        raise
    except Exception as error:  # the libraries raise a dozen kinds of error for a damaged file
        raise RuleError("This file is damaged, or is not an xlsx or ods spreadsheet. Save it again.") from error


def _row(number: int, cells: Iterable[str]) -> Row:
    filled = ((column, text) for column, cell in enumerate(cells) if (text := cell.strip()))
    return checked(Row(number, dict(islice(filled, MAX_COLUMNS + 1))))
