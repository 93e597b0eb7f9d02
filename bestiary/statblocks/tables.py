"""Tables with a monster on each row: from a spreadsheet, or as CSV, Markdown, HTML or aligned text."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from bestiary.statblocks.labels import FIELD_BY_LABEL, label_key
from bestiary.statblocks.markup import plain_line, visible
from bestiary.statblocks.values import Block, Value
from characters.rosters.files import text_rows
from characters.rosters.rows import DATE, MAX_COLUMNS, Row, fault_in

HEADING_WITHIN = 10  # lines with something on them
HIDDEN = "(hidden)"  # after the last cell of such a row, or of each row of such a sheet

_MAY_HEAD = re.compile(r"(?:hd|hit.?di[ce]e?)(?![a-z]|\W{0,3}\d)", re.IGNORECASE)
_TRIMMINGS = re.compile(r"[(\[][^()\[\]]*[)\]]|[_\"]| \d$| ?%$")
_NEEDLESS_POINT = re.compile(r"^(-?\d+)[.,]00?$")
_GAP = re.compile(r"</t[dh]>|\s{2,}", re.IGNORECASE)
_SUM = re.compile(r"(?:(?:grand |sub)?totals?|sum|average):?", re.IGNORECASE)
_NAMES = ("creature", "creaturename")
# Copied from a PDF, cells have one space between them: a name, and then figures with their brackets.
_SPACED_CELL = re.compile(r"^\D+(?= )|\S+(?: [(\[][^()\[\]]{0,40}[)\]])?")


def _field(heading: str) -> tuple[str, str]:
    """The field that a column holds, or an empty one, and its label's key."""
    for key in (label_key(heading[:60]), label_key(_TRIMMINGS.sub("", heading[:60]))):
        if key in FIELD_BY_LABEL or key in _NAMES:
            return FIELD_BY_LABEL.get(key, "name"), key
    return "", ""


def _are_headings(cells: list[str]) -> bool:
    return 3 <= len(cells) <= MAX_COLUMNS and {"hd", "ac"} <= {_field(cell)[0] for cell in cells}


def _are_spaced_headings(line: str) -> bool:
    words = line[:200].split()
    known = sum(bool(_field(word)[0]) for word in words)
    return known > max(3, len(words) / 2) and not any(word[0].isdigit() for word in words) and _are_headings(words)


def with_tabs(text: str) -> str:
    """CSV as a tabbed table, whether its headings run across or down. Any other text stays as it is."""
    top = [line[:5000] for line in islice(filter(str.strip, text[:50_000].splitlines()), HEADING_WITHIN)]
    for separator in ",;\t":
        rows = [line.split(separator) for line in top]
        down = separator != "\t" and _are_headings([row[0] for row in rows if len(row) > 1])
        if down or any(map(_are_headings, rows)):
            return tabbed(text_rows(text, lambda row: sum(bool(_field(cell)[0]) for cell in row.cells.values())))
    return text


def tabbed(rows: Iterable[Row]) -> str:
    """Each row on the line of its own number, where blank rows are few, and without the columns that are empty."""
    rows = list(rows)
    columns: dict[str, set[int]] = {}
    for row in rows:
        columns.setdefault(row.sheet, set()).update(row.cells)
    shown = {sheet: sorted(used)[:MAX_COLUMNS] for sheet, used in columns.items()}
    lines: list[str] = []
    for before, row in zip([Row(0, {}), *rows], rows, strict=False):
        if row.sheet != before.sheet and lines:
            lines += ["", f"# {row.sheet}"]
        lines += [""] * min(row.number - before.number - 1, HEADING_WITHIN)
        cells = [" ".join(row.cells.get(column, "").split()) for column in shown[row.sheet]]
        if row.hidden and not _are_headings(cells):
            cells.append(HIDDEN)
        lines.append("\t".join(cells))
    return "\n".join(lines)


def row_blocks(lines: list[str]) -> Iterator[Block]:
    """A block for each row. The lines that it takes are left blank in `lines`."""
    headings: list[str] = []
    heading_line, unbroken = "", False
    for index, line in enumerate(lines):
        if not (headings or _MAY_HEAD.search(line)) or not plain_line(line).text:
            unbroken &= bool(line.strip()) or "|" not in heading_line
            continue
        cells = _cells(line)
        if len(cells) == 1 and _are_spaced_headings(line):
            cells = line.split()
        elif len(cells) == 1 and unbroken and len(_cells(heading_line)) == 1:
            cells = _SPACED_CELL.findall(cells[0][:1000])
        if _are_headings(cells):
            headings, heading_line, unbroken, lines[index] = cells, line, True, ""
            columns = [(*_field(heading), heading) for heading in headings]
            hd_column = [field for field, _, _ in columns].index("hd")
        elif headings and sum(map(bool, cells)) > 1:
            fits = len(cells) == len(headings) and cells[hd_column][:1].isdigit() and not _field(cells[0])[0]
            if _SUM.fullmatch(cells[0]):
                unbroken = False
            elif unbroken := fits or (unbroken and len(cells) > 2):
                lines[index] = ""
                yield _row_block(Block(index + 1, f"{heading_line}\n{line}", "", {}), columns, cells)
        else:
            unbroken &= len(cells) > 2


def _cells(line: str) -> list[str]:
    line = visible(line)
    if "\t" in line:
        cells = line.split("\t", MAX_COLUMNS)
    elif "|" in line:
        cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"), maxsplit=MAX_COLUMNS)
    else:
        cells = _GAP.split(line.strip(), MAX_COLUMNS)
    return [plain_line(cell).text or cell.strip() for cell in cells]


def _fault(cell: str) -> str:
    if cell.startswith(DATE):
        return f"The spreadsheet has made this {cell}, as it does with 1/2 and 1-6. Type the figure again."
    return fault_in(cell)


def _row_block(block: Block, columns: list[tuple[str, str, str]], cells: list[str]) -> Block:
    if cells[-1] == HIDDEN:
        cells = cells[:-1]
        block.doubts.append("This row is hidden in the spreadsheet.")
    if len(cells) == len(columns) + 1 and columns[0][0] not in ("", "name"):
        columns = [("name", "name", "Name"), *columns]  # The corner above the names was lost.
    aligned = "\t" not in block.source and "|" not in block.source and "</" not in block.source
    if any(cells[len(columns) :]) or (aligned and len(cells) < len(columns)):
        block.doubts.append("This row's cells do not match the headings in number, so figures may be misplaced.")
    block.has_name_column = any(field == "name" for field, _, _ in columns)
    for (field, key, heading), cell in zip(columns, cells, strict=False):
        if not cell:
            continue
        if fault := _fault(cell):
            block.doubts.append(f"{heading}: {fault}")
        elif not (field or block.has_name_column or block.name) and re.search(r"[^\W\d]{2}", cell):
            block.name = cell
        elif field:
            block.add(field, Value(key, heading, _NEEDLESS_POINT.sub(r"\1", cell)))
        else:
            block.other.append(f"{heading}: {cell}".removeprefix(": "))
    return block
