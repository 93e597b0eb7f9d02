"""Splits a table that holds several monsters side by side, such as black, brown and cave bears."""

import re
from dataclasses import replace

from bestiary.statblocks.values import Block

MOST_COLUMNS = 12
# A PDF loses the gaps between cells. A cell of figures is then a number with its brackets and asterisks.
_FIGURE = r"-?[\d½][\d½d/*'’′]*(?: ?\+ ?\d+\**|-\d+\**)?(?: ?[(\[][^()\[\]]{0,40}[)\]])*"
_FIGURES = re.compile(rf"{_FIGURE}(?: {_FIGURE}){{1,{MOST_COLUMNS}}}")
_COUNTED_WORDS = re.compile(r"(?<=[a-z)])(?<! or)(?<! and) (?=\d)")


def split_columns(block: Block) -> list[Block]:
    if "hd" not in block.values or "ac" not in block.values:
        return [block]
    count = len(_cells(block.values["hd"].text))
    if not 2 <= count <= MOST_COLUMNS:
        return [block]
    cells = {field: _cells(value.text, count) for field, value in block.values.items()}
    if sum(len(each) == count for each in cells.values()) < 2:
        return [block]
    names = _names(block, count)
    doubts = [
        f"Could not share “{value.label}: {value.text[:80]}” out among {count} columns."
        for field, value in block.values.items()
        if len(cells[field]) != count
        and field in ("attacks", "damage", "move")
        and ("\t" not in block.source or len(cells[field]) > 1)
    ]
    return [
        replace(
            block,
            name=names[column],
            doubts=block.doubts + doubts,
            values={
                field: value._replace(text=cells[field][column]) if len(cells[field]) == count else value
                for field, value in block.values.items()
            },
        )
        for column in range(count)
    ]


def _cells(text: str, count: int = 0) -> list[str]:
    if "\t" in text:
        return [cell for cell in text.split("\t") if cell.strip()]
    if len(text) > 400:
        return [text]
    if all(mark not in text for mark in ",\n") and _FIGURES.fullmatch(text):
        return re.findall(_FIGURE, text)
    if not count:
        return [text]
    words = text.split()
    return words if len(words) == count and not any(map(str.isdigit, words)) else _COUNTED_WORDS.split(text)


def _names(block: Block, count: int) -> list[str]:
    """The family's name with each column's heading, or with its number where the headings are lost."""
    for family, row in ((block.name, block.description), (block.above, block.name)):
        headings = row.split("\t") if "\t" in row else row.split()
        if len(headings) == count + 1 and "\t" in row:
            family, *headings = headings
        if len(headings) == count and (("\t" in row) or 0 < len(family) <= 40):
            prefix = f"{family}, " if 0 < len(family) <= 40 and not family.endswith(".") else ""
            return [prefix + heading for heading in headings]
    return [f"{' '.join(block.name.split())[:88]}, column {column + 1}" for column in range(count)]
