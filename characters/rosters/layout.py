"""A spreadsheet's merged and hidden cells, turned into the plain table that they stand for."""

from characters.rosters.columns import LISTS, Column, Headings, column_letters, is_secret
from characters.rosters.rows import MERGED, Row

_TEXTS = ("name", "player", "group", *LISTS)


def plain_headings(upper: Row | None, lower: Row, headings: Headings) -> Row:
    """`upper` may group them, as `HP` over `Now` and `Max`, or `GM only` over `Notes`."""
    cells = dict(lower.cells)
    for at, origin in lower.covered.items():
        if at != origin.column and headings.column(origin.text).kind in (*LISTS, "hit_points"):
            cells[at] = origin.text
    for at, over in _groups(upper, lower, headings).items():
        if at not in cells or lower.covered.get(at):
            continue
        both = f"{over} {cells[at]}"
        if is_secret(over) or (headings.field(both) and not headings.field(cells[at])):
            cells[at] = both
    for at in lower.hidden_columns & cells.keys():
        if headings.column(cells[at]).kind == "notes":
            cells[at] += " (hidden)"
    return lower._replace(cells=dict(sorted(cells.items())))


def _groups(upper: Row | None, lower: Row, headings: Headings) -> dict[int, str]:
    """What stands over each column. A title stands over the names too, and is no group."""
    if not upper or (upper.sheet, upper.number) != (lower.sheet, lower.number - 1):
        return {}
    over = {at: origin.text for at, origin in upper.covered.items()} | upper.cells
    names = (at for at, text in lower.cells.items() if headings.field(text) == Column("name"))
    titles = {over.get(at) for at in names}
    return {at: text for at, text in over.items() if text not in titles}


def plain_rows(rows: list[Row], columns: dict[int, Column]) -> list[Row]:
    """Rows under one merged name are one character. What may be shared or may be each one's is named, not guessed."""
    name_at = next(at for at, column in columns.items() if column.kind == "name")
    plain: list[Row] = []
    for row in rows:
        name = row.covered.get(name_at)
        if name and plain and name.row == plain[-1].number:
            for at, text in row.cells.items():
                if at not in row.covered:
                    plain[-1].cells[at] = "\n".join(filter(None, (plain[-1].cells.get(at), text)))
            continue
        for at, origin in row.covered.items():
            own, first = columns.get(at), columns.get(origin.column)
            if not own or not first:
                continue
            shared_sum = origin.row < row.number and own.kind == "money"
            if shared_sum or (own != first and first.kind not in _TEXTS and any(map(str.isdigit, origin.text))):
                row.cells[at] = f"{MERGED}{column_letters(origin.column)}{origin.row}"
        plain.append(row)
    return plain
