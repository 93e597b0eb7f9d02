"""Pasted text becomes lines of cells, and the numbers that begin a line become its range."""

import csv
import html
import io
import re
from typing import NamedTuple

from rules.basics.errors import RuleError

# Joiners are part of the spelling in Persian and in emoji, and so go only where they touch plain letters or digits.
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]"
    r"|(?<![^\x00-\x7f])[\u200c\u200d]+|[\u200c\u200d](?![^\x00-\x7f])"
)
_SPACES = re.compile(r"[^\S\t\n]")
_RULE = re.compile(r"[\s|:+=_*─-╿-]*[=_*─-╿-][\s|:+=_*─-╿-]*|`{3}\w*")
_BULLET = re.compile(r"\s*(?:[-*+–—]\s+|[•◦▪●‣·]\s*)")
_HEADING = re.compile(r"\s*#+\s+(?=\S)")
_BAR = re.compile(r"(?<!\\)[|│]")
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,2}|`)(?=[^\s*_`])([^*`\n]{1,300}?)(?<=\S)\1(?![\w*])")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{0,500}\)")

_DASH = "[-‐‑‒–—―−﹣－]"
_NUMBER = "[0-9]{1,4}"
_BELOW, _ABOVE = "(?:less|lower|under|below|fewer)", "(?:more|higher|over|above|greater|better|up)"
_RANGE = (
    rf"(?P<low>[-−]?{_NUMBER}) ?(?:{_DASH}{{1,3}}|~|\.{{2,3}}|…|to|through) ?(?P<high>{_NUMBER})"
    rf"|(?P<listed>{_NUMBER}(?:(?:, ?| or |/| & ){_NUMBER})+)"
)
_OPEN = (
    rf"(?P<most>[-−]?{_NUMBER}) (?:or|and|&) {_BELOW}|(?:≤|<=|=<|up to) ?(?P<most2>{_NUMBER})"
    rf"|(?:<|less than|under|below) ?(?P<under>{_NUMBER})"
    rf"|(?P<least>{_NUMBER})(?: ?\+| (?:or|and|&) {_ABOVE})|(?:≥|>=|=>) ?(?P<least2>{_NUMBER})"
    rf"|(?:>|more than|over|above) ?(?P<over>{_NUMBER})"
)
_SINGLE = rf"(?P<only>[-−]?{_NUMBER})(?:\.0(?=\t|$))?"
_END = rf"%?(?P<mark>[.):\]]* *(?:\t|$)|[.):\]]{{1,2}}(?![0-9]) *| *(?:{_DASH}{{1,2}}|=|:) +|{_DASH}(?=[^\W\d])| +)"
_LABELS = [re.compile(rf"[(\[#]?(?:{kind}){_END}", re.IGNORECASE) for kind in (_OPEN, _RANGE, _SINGLE)]
_AS_A_DATE = re.compile(
    r"(?:[0-9]{1,2}[-. ]+(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]?\.?(?:-[0-9]{2,4})?"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-[0-9]{2}"
    r"|[0-9]{1,2}[/.][0-9]{1,2}[/.][0-9]{4}|[0-9]{4}-[0-9]{2}-[0-9]{2}[ 0:]*)\t",
    re.IGNORECASE,
)


class Line(NamedTuple):
    number: int
    text: str  # with a tab between its cells
    bullet: bool = False
    heading: bool = False  # marked up as one
    indented: bool = False
    after_blank: bool = False
    above_rule: bool = False

    @property
    def cells(self) -> list[str]:
        return self.text.split("\t")


class Label(NamedTuple):
    """A row's numbers, and what follows them. An open end is None."""

    low: int | None
    high: int | None
    mark: str  # between the numbers and the text: "" for a space, "-" for any dash
    rest: str

    @property
    def first(self) -> int:
        return self.low if self.low is not None else self.high or 0

    @property
    def last(self) -> int:
        return self.high if self.high is not None else self.low or 0

    @property
    def weak(self) -> bool:
        """It could as well be a number that begins a sentence."""
        return not self.mark and self.low == self.high


def lines_in(text: str) -> list[Line]:
    text = _SPACES.sub(" ", _INVISIBLE.sub("", "\n".join(text.splitlines())))
    lines: list[Line] = []
    blank = False
    for number, raw in _with_tabs(text):
        if not raw.strip():
            blank = True
        elif _RULE.fullmatch(raw) and len(raw.strip()) > 2:
            lines[-1:] = [line._replace(above_rule=True) for line in lines[-1:]]
        else:
            lines.append(_line(number, raw)._replace(after_blank=blank))
            blank = False
    while lines and all(line.text.startswith("\t") for line in lines):
        lines = [line._replace(text=line.text[1:]) for line in lines]
    for line in lines:
        if _AS_A_DATE.match(line.text):
            raise RuleError(
                f"Line {line.number} begins with the date “{line.cells[0]}”, which a spreadsheet has made of a range. "
                "Format that column as text, and type the range again."
            )
    return [line for line in lines if line.text]


def _with_tabs(text: str) -> list[tuple[int, str]]:
    """Whatever stood between cells. A quoted cell may run over several lines."""
    plain = [line for line in text.split("\n") if line.strip()]
    if declared := re.match(r"sep=([,;\t|])\n", text):
        text = text[declared.end() - 1 :]
    delimiter = declared[1] if declared else _delimiter(plain)
    if not delimiter:
        return list(enumerate(text.split("\n"), 1))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return [(reader.line_num, "\t".join(" ".join(cell.split()) for cell in cells)) for cells in reader]
    except csv.Error:
        # The quotes are the text's own, and no spreadsheet's.
        return list(enumerate(text.replace(delimiter, "\t").split("\n"), 1))


def _delimiter(lines: list[str]) -> str:
    if any('\t"' in line or ("\t" in line and line.startswith('"')) for line in lines):
        return "\t"
    for mark in ",;":
        cell = re.compile(rf'{mark}*"?[^"{mark}]{{0,14}}?[0-9+]"? *{mark}(?![0-9]{{3}} )|"[^"]*"{mark}')
        fitting = [line for line in lines if cell.match(line) and not re.match(r"[0-9]+(, ?[0-9]+)+[.:)]? \w", line)]
        if len(fitting) >= 2 and len(fitting) * 3 >= len(lines):
            return mark
        dice_last = re.compile(rf'[^{mark}]+{mark}"?(?:roll|[0-9]?d[0-9%]{{1,4}})"?', re.IGNORECASE)
        if any(map(dice_last.fullmatch, lines[:3])) and re.search(rf'{mark}"?[0-9][^{mark}]*$', lines[-1]):
            return mark
    return ""


def _line(number: int, raw: str) -> Line:
    heading, bullet = _HEADING.match(raw), _BULLET.match(raw)
    text = raw[start.end() :] if (start := heading or bullet) else raw
    bold = re.fullmatch(r"\s*(\*\*|__)[^*_]+\1:?\s*", text)
    if _BAR.search(text):
        text = "\t".join(_BAR.split(re.sub(r"^\s*[|│]", "", text).replace("\t", " ")))
    cells = [_unmarked(cell) for cell in text.split("\t")]
    return Line(number, "\t".join(cells).rstrip("\t"), bool(bullet), bool(heading or bold), raw.startswith(" "))


def _unmarked(cell: str) -> str:
    cell = re.sub(r"<br ?/?>", " ", _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", cell)))
    cell = re.sub(r"&(?:[a-z]{2,6}|#[0-9]{2,5});", lambda found: html.unescape(found[0]), cell)
    return " ".join(re.sub(r"\\([|*_.\[\]-])", r"\1", cell).split())


def label_of(text: str, *, single: bool = False) -> Label | None:
    """With `single`, `3 - 4 wolves` is row 3."""
    for pattern in _LABELS[2:] if single else _LABELS:
        if (found := pattern.match(text)) and (span := _span(found.groupdict())):
            mark = "\t" if "\t" in found["mark"] else found["mark"].strip()
            if re.fullmatch(rf"{_DASH} *(\t.*)?", text[found.start("mark") :]):
                continue
            return Label(*span, "-" if re.match(_DASH, mark) else mark, text[found.end() :])
    if found := re.match(rf"({_NUMBER}) ?{_DASH}[:.]? *(\t|$|(?<=[:.] ))", text):
        return Label(None, int(found[1]), found[2] or ":", text[found.end() :])
    return None


def _span(parts: dict[str, str | None]) -> tuple[int | None, int | None] | None:
    given = {name.rstrip("2"): part for name, part in parts.items() if part and name != "mark"}
    if "listed" in given:
        listed = [int(each) for each in re.findall("[0-9]+", given["listed"])]
        return (listed[0], listed[-1]) if listed == list(range(listed[0], listed[0] + len(listed))) else None
    number = {name: _number(part) for name, part in given.items()}
    if "low" in number:
        low = 0 if set(given["low"]) == {"0"} and number["high"] != number["low"] else number["low"]
        return low, 10 if given["high"] == "0" and low > 0 else number["high"]
    if "only" in number:
        return number["only"], number["only"]
    if number.keys() & {"most", "under"}:
        return None, number["most"] if "most" in number else number["under"] - 1
    return number["least"] if "least" in number else number["over"] + 1, None


def _number(text: str) -> int:
    """Percentile dice show 100 as 00."""
    return {"00": 100, "000": 1000}.get(text) or int(text.replace("−", "-"))
