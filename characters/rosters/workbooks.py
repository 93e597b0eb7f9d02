"""The rows of xlsx and ods files. They are streamed and sparse, as a sheet may claim any size."""

import re
import warnings
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse

from characters.rosters.rows import DATE, MAX_COLUMNS, UNSAVED, Covered, Row, checked
from rules.basics.errors import RuleError

MAX_CELLS = 2_000_000  # with the empty ones that a file lists; in an ods file, XML tags

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_EXCEL = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+[0-9]+:[A-Z]+[0-9]+)""")
_TOO_WIDE = "This spreadsheet has far more cells than a roster needs. Copy the roster into a new one."


class _Merge(NamedTuple):
    top: int
    bottom: int
    columns: range
    text: str = ""


class _Sheet:
    """What a sheet's layout does to its rows, which are given in order."""

    def __init__(self, name: str, *, hidden: bool) -> None:
        self.name, self.hidden = name, hidden
        self.hidden_columns = frozenset[int]()
        self.merges: dict[int, list[_Merge]] = {}  # by top row
        self._open: list[_Merge] = []

    def merge(self, top: int, left: int, rows: int, columns: int) -> None:
        merge = _Merge(top, top + rows - 1, range(left, left + min(columns, MAX_COLUMNS)))
        self.merges.setdefault(top, []).append(merge)

    def hide_columns(self, first: int, count: int) -> None:
        self.hidden_columns |= set(range(first, min(first + count, 2 * MAX_COLUMNS)))

    def row(self, number: int, cells: dict[int, str], *, hidden: bool) -> Row:
        self._open = [merge for merge in self._open if merge.bottom >= number]
        for merge in self.merges.pop(number, ()):
            if text := cells.get(merge.columns[0]):
                self._open.append(merge._replace(text=text))
        covered: dict[int, Covered] = {}
        for top, _, columns, text in self._open:
            if len(covered) > 2 * MAX_COLUMNS:
                raise RuleError(_TOO_WIDE)
            covered |= {at: Covered(top, columns[0], text) for at in columns if (number, at) != (top, columns[0])}
        # A merged cell may keep text that nobody sees.
        cells = {at: text for at, text in cells.items() if at not in covered}
        if cells:
            cells |= {at: origin.text for at, origin in covered.items() if at == origin.column}
        why = "sheet" if self.hidden else "row" if hidden else ""
        return checked(Row(number, dict(sorted(cells.items())), self.name, why, covered, self.hidden_columns))


def xlsx_rows(file: IO[bytes]) -> Iterator[Row]:
    from openpyxl import load_workbook  # slow and large, and most servers never need it
    from openpyxl.utils import range_boundaries

    with warnings.catch_warnings(action="ignore"):  # about styles and features that play no part here
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    read = 0
    for worksheet in book.worksheets:
        sheet = _Sheet(worksheet.title, hidden=worksheet.sheet_state != "visible")
        with worksheet._get_source() as xml:  # type: ignore[attr-defined]
            for found in _MERGE.finditer(xml.read()):  # they are listed after the rows
                left, top, right, bottom = (bound or 1 for bound in range_boundaries(found[1].decode()))
                sheet.merge(top, left - 1, bottom - top + 1, right - left + 1)
            xml.seek(0)
            parser = _xlsx_parser(xml, worksheet)
            for number, listed in parser.parse():
                read += len(listed) or 1
                if read > MAX_CELLS:
                    raise RuleError(_TOO_WIDE)
                while parser.column_dimensions:
                    if (columns := parser.column_dimensions.popitem()[1]).get("hidden") in ("1", "true"):
                        sheet.hide_columns(int(columns["min"]) - 1, int(columns["max"]) - int(columns["min"]) + 1)
                cells = {cell["column"] - 1: text for cell in listed if (text := _xlsx_text(cell["value"]))}
                hidden = parser.row_dimensions.pop(str(number), {}).get("hidden") in ("1", "true")
                yield sheet.row(number, cells, hidden=hidden)


def _xlsx_parser(xml: IO[bytes], worksheet: Any) -> Any:
    """openpyxl's streaming interface hides what is hidden and what is a formula, and the parser beneath it does not."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import WorkSheetParser

    @cache
    def is_percent(style: int) -> bool:
        return ReadOnlyCell(worksheet, 1, 1, None, style_id=style).number_format.endswith("0%")

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> dict[str, Any]:
            cell: dict[str, Any] = super().parse_cell(element)
            if cell["value"] is None and (formula := element.find(f"{_EXCEL}f")) is not None:
                comes_to_nothing = element.get("t") == "str" and element.find(f"{_EXCEL}v") is not None
                cell["value"] = None if comes_to_nothing else f"{UNSAVED}={formula.text or '…'}"
            elif cell["style_id"] and type(cell["value"]) in (int, float) and is_percent(cell["style_id"]):
                cell["value"] = _percent(cell["value"])
            return cell

    book = worksheet.parent
    return Parser(xml, worksheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)


def _xlsx_text(value: object) -> str:
    if isinstance(value, str) and "_x" in value:
        from openpyxl.utils.escape import unescape

        whole = unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return whole.replace("\r\n", "\n").replace("\r", "\n").strip()
    if isinstance(value, date):
        return f"{DATE}{value:%Y-%m-%d}"
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).strip()


def _percent(fraction: float) -> str:
    return f"{fraction * 100:.12g}%"


def ods_rows(archive: ZipFile) -> Iterator[Row]:
    sheet, number, column, read = _Sheet("", hidden=False), 1, 0, 0
    hiding_styles = set()
    with archive.open("content.xml") as xml:
        for event, element in iterparse(xml, ("start", "end")):
            read += 1
            if read > MAX_CELLS:
                raise RuleError(_TOO_WIDE)
            if event == "start":
                if element.tag == f"{_TABLE}table":
                    hidden = element.get(f"{_TABLE}style-name") in hiding_styles
                    sheet, number, column = _Sheet(element.get(f"{_TABLE}name", ""), hidden=hidden), 1, 0
            elif element.tag == f"{_TABLE}table-row":
                cells, repeats = _ods_cells(element, sheet, number), _count(element, "rows-repeated")
                read += len(cells) * repeats
                for offset in range(min(repeats, MAX_CELLS // len(cells)) if cells else 1):
                    yield sheet.row(number + offset, cells, hidden=_is_hidden(element))
                number += repeats
                element.clear()
            elif element.tag == f"{_TABLE}table-column":
                if _is_hidden(element):
                    sheet.hide_columns(column, _count(element, "columns-repeated"))
                column += _count(element, "columns-repeated")
            elif element.tag == f"{_STYLE}style" and any(each.get(f"{_TABLE}display") == "false" for each in element):
                hiding_styles.add(element.get(f"{_STYLE}name"))


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _ods_cells(row: Element, sheet: _Sheet, number: int) -> dict[int, str]:
    cells: dict[int, str] = {}
    column = 0
    for cell in row:
        repeats = _count(cell, "columns-repeated")
        if len(cells) <= MAX_COLUMNS and (text := _ods_value(cell).strip()):
            cells.update(dict.fromkeys(range(column, column + min(repeats, MAX_COLUMNS + 1)), text))
            if (size := (_count(cell, "rows-spanned"), _count(cell, "columns-spanned"))) != (1, 1):
                sheet.merge(number, column, *size)
        column += repeats
    return cells


def _ods_value(cell: Element) -> str:
    if day := cell.get(f"{_OFFICE}date-value"):
        return DATE + day[:10]
    paragraphs = cell.findall(f"{_TEXT}p")
    shown = "\n".join(map(_ods_text, paragraphs))
    if formula := cell.get(f"{_TABLE}formula"):
        if shown.startswith(("#", "Err:")):
            return shown
        if not paragraphs and cell.get(f"{_OFFICE}value-type") is None:
            return UNSAVED + formula.removeprefix("of:")
    if cell.get(f"{_OFFICE}value-type") == "percentage":
        return _percent(float(cell.get(f"{_OFFICE}value", 0)))
    return cell.get(f"{_OFFICE}value") or shown


def _ods_text(element: Element) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * min(100, int(element.get(f"{_TEXT}c", 1)))
    own = {f"{_TEXT}line-break": "\n", f"{_TEXT}tab": "\t"}.get(element.tag, element.text or "")
    return own + "".join(_ods_text(child) + (child.tail or "") for child in element)
