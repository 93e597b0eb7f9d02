"""CSV, TSV, xlsx and ods files as rows of text. Rows are streamed and sparse, as a sheet may claim any size."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse

from campaigns.text import text_in
from rules.basics.errors import RuleError

MAX_BYTES = 5 * 1024 * 1024
MAX_UNPACKED = 10 * MAX_BYTES
MAX_CELLS = 2_000_000  # with the empty ones between others; in an ods file, XML tags
MAX_COLUMNS = 200  # with something in them
LAST_ROW = 1_048_576
HEADING_WITHIN = 50  # rows with something in them
DATE = "the date "

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TOO_WIDE = "This spreadsheet has far more cells than a roster needs. Copy the roster into a new one."


class Row(NamedTuple):
    number: int
    cells: dict[int, str]  # by column from 0, without the empty ones
    sheet: str = ""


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
            rows = _ods_rows(archive) if "content.xml" in archive.namelist() else _xlsx_rows(content)
            yield from (row for row in rows if row.cells)
    except RuleError:
        raise
    except Exception as error:  # the libraries raise a dozen kinds of error for a damaged file
        raise RuleError("This file is damaged, or is not an xlsx or ods spreadsheet. Save it again.") from error


def _row(number: int, cells: Iterable[str], sheet: str = "") -> Row:
    filled = ((column, text) for column, cell in enumerate(cells) if (text := cell.strip()))
    return _checked(Row(number, dict(islice(filled, MAX_COLUMNS + 1)), sheet))


def _checked(row: Row) -> Row:
    if len(row.cells) > MAX_COLUMNS:
        raise RuleError(f"Row {row.number} has over {MAX_COLUMNS} cells, which is the most that a roster may have.")
    return row


def _xlsx_rows(content: bytes) -> Iterator[Row]:
    from openpyxl import load_workbook  # slow and large, and most servers never need it

    with warnings.catch_warnings(action="ignore"):  # about styles and features that play no part here
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    cells = 0
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        for number, values in enumerate(sheet.iter_rows(max_row=LAST_ROW, values_only=True), 1):
            cells += len(values) or 1
            if cells > MAX_CELLS:
                raise RuleError(_TOO_WIDE)
            if values:
                yield _row(number, map(_xlsx_text, values), sheet.title)


def _xlsx_text(value: object) -> str:
    if isinstance(value, date):
        return f"{DATE}{value:%Y-%m-%d}"
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


def _ods_rows(archive: zipfile.ZipFile) -> Iterator[Row]:
    sheet, number, read = "", 1, 0
    with archive.open("content.xml") as xml:
        for event, element in iterparse(xml, ("start", "end")):
            read += 1
            if read > MAX_CELLS:
                raise RuleError(_TOO_WIDE)
            if event == "start" and element.tag == f"{_TABLE}table":
                sheet, number = element.get(f"{_TABLE}name", ""), 1
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                cells, repeats = _ods_cells(element), int(element.get(f"{_TABLE}number-rows-repeated", 1))
                read += len(cells) * repeats
                for offset in range(min(repeats, MAX_CELLS // len(cells)) if cells else 0):
                    yield _checked(Row(number + offset, cells, sheet))
                number += repeats
                element.clear()


def _ods_cells(row: Element) -> dict[int, str]:
    cells: dict[int, str] = {}
    column = 0
    for cell in row:
        repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        if len(cells) <= MAX_COLUMNS and (text := _ods_value(cell).strip()):
            cells.update(dict.fromkeys(range(column, column + min(repeats, MAX_COLUMNS + 1)), text))
        column += repeats
    return cells


def _ods_value(cell: Element) -> str:
    if day := cell.get(f"{_OFFICE}date-value"):
        return DATE + day[:10]
    return cell.get(f"{_OFFICE}value") or "\n".join(map(_ods_text, cell.findall(f"{_TEXT}p")))


def _ods_text(element: Element) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * min(100, int(element.get(f"{_TEXT}c", 1)))
    own = {f"{_TEXT}line-break": "\n", f"{_TEXT}tab": "\t"}.get(element.tag, element.text or "")
    return own + "".join(_ods_text(child) + (child.tail or "") for child in element)
