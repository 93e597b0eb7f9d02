"""Which lines of a pasted table are its rows, which stand above them, and which only carry on a row."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rules.tables.lines import Label, Line, label_of

DICE = re.compile(r"(?<![\w+])[0-9]{0,2}[dD](?:[0-9]{1,4}|%)(?: ?[+−-] ?(?:[0-9]?[dD])?[0-9]{1,3})*(?!\w)")
COLUMN_WORDS = r"(?:dice|die|roll(?:ed)?|range|results?|entry|outcome|total|score|number|no\.?|#|%|text|description)"


class Found(NamedTuple):
    above: list[Line]  # the title, the header and any prose
    rows: list[Label]
    notes: list[str]


def with_dice_first(lines: Sequence[Line]) -> Sequence[Line]:
    """Only a header can tell a last column of dice from one of prices."""
    header = next((index for index, line in enumerate(lines[:5]) if len(line.cells) > 1), None)
    if header is None:
        return lines
    (first, *_, last), rows = lines[header].cells, lines[header + 1 :]
    if DICE.search(first) or label_of(f"{first}\t") or not (DICE.fullmatch(last) or last.casefold() == "roll"):
        return lines
    if not all(label_of(f"{row.cells[-1]}\t") and not label_of(f"{row.cells[0]}\t") for row in rows[:1]):
        return lines
    turned = (line._replace(text="\t".join([line.cells[-1], *line.cells[:-1]])) for line in lines[header:])
    return [*lines[:header], *turned]


def numbered_rows(lines: Sequence[Line]) -> Found | None:
    """None if it is a bare list."""
    lines = _unpacked(lines)
    labels = _labels(lines)
    if not _is_numbered(list(labels.values()), len(lines)):
        return None
    labels = _without_strays(labels, lines)
    first, last = min(labels), max(labels)
    above, rows, notes = list(lines[:first]), list[Label](), list[str]()
    headers = {line.text for line in above}
    for index, line in enumerate(lines[first:], first):
        if index in labels:
            rows.append(labels[index])
        elif line.text in headers:
            continue
        elif index > last and rows[-1].rest and (line.after_blank or line.heading or _is_footer(line, rows)):
            return Found(above, _unfolded(rows), [*notes, f"Left out, after the last row: “{_start(line)}”."])
        else:
            if label_of(line.text) or (rows[-1].rest and not _runs_on(line)):
                notes.append(f"Line {line.number}, “{_start(line)}”, was taken as more of the row above it.")
            rows[-1] = rows[-1]._replace(rest=_joined(rows[-1].rest, line.text))
    return Found(above, _unfolded(rows), notes)


def bare_rows(lines: Sequence[Line], titled: bool) -> Found:
    """Numbered from 1. The list may be `titled`."""
    lines = [_as_bullet(line) for line in lines] if _all_ones(lines) else lines
    start = _titles(lines) if titled else 0
    above, body = list(lines[:start]), lines[start:]
    bullets = sum(line.bullet for line in body) > 1
    capitals = sum(line.text[0].isupper() for line in body[:1]) and sum(line.text[0].islower() for line in body)
    paragraphs = sum(line.after_blank for line in body[1:]) >= 2
    texts, notes = list[str](), []
    for line in body:
        wrapped = line.text[0].islower() and not DICE.match(line.text) and capitals and capitals * 2 <= len(body)
        wrapped = wrapped and (not paragraphs or not line.after_blank)
        if texts and (not line.bullet if bullets else wrapped or (line.indented and not body[0].indented)):
            texts[-1] = _joined(texts[-1], line.text)
            notes.append(f"Line {line.number}, “{_start(line)}”, was taken as more of the row above it.")
        else:
            texts.append(line.text)
    if sum(bool(label_of(text)) for text in texts) * 2 > len(texts):
        notes.append("The numbers that begin the lines do not run in order, so they were taken as part of the text.")
    return Found(above, [Label(number, number, "", text) for number, text in enumerate(texts, 1)], notes)


def _titles(lines: Sequence[Line]) -> int:
    """How many lines stand above a bare list."""
    bullets = [index for index, line in enumerate(lines) if line.bullet]
    if len(bullets) > 1:
        return bullets[0]
    count = 0
    for line, following in pairwise(lines[:4]):
        rest = lines[count + 1 :]
        set_apart = following.after_blank and not any(each.after_blank for each in rest[1:]) and len(rest) > 1
        if not (line.heading or line.above_rule or line.text.endswith(":") or set_apart or _names_dice(line, rest)):
            break
        count += 1
    return count


def _names_dice(line: Line, rest: Sequence[Line]) -> bool:
    """`d6 Weather` and `Weather (1d6)` are titles, and `1d6 wolves` is a row."""
    words = DICE.sub("", line.text).strip(" \t():")
    if re.fullmatch(rf"(?:{COLUMN_WORDS}\s*)*", words, re.IGNORECASE):
        return True
    if not (dice := DICE.search(line.text)):
        return False
    others_too = any(DICE.match(each.text) for each in rest)
    as_many = dice[0].lower().lstrip("1") == f"d{len(rest)}"
    at_the_end = bool(re.search(rf"(?:^roll |[(\[](?:roll )?){re.escape(dice[0])}", line.text, re.IGNORECASE))
    if at_the_end:
        return as_many or not any(re.search(rf"\({DICE.pattern}\)", each.text) for each in rest)
    return not others_too and (as_many or (dice.start() == 0 and dice[0][0] in "dD" and words[0].isupper()))


def _all_ones(lines: Sequence[Line]) -> bool:
    """Markdown numbers such a list by itself."""
    marks = [label[:3] for line in lines if (label := label_of(line.text)) and not label.weak]
    return len(marks) > 1 and set(marks) == {(1, 1, ".")}


def _as_bullet(line: Line) -> Line:
    return line._replace(text=line.text[2:].strip() or "…", bullet=True) if line.text.startswith("1.") else line


def _unpacked(lines: Sequence[Line]) -> Sequence[Line]:
    """A table that is run into a sentence, or whose numbers are in two columns, gets a line for each row."""
    numbered = [line for line in lines if label_of(line.text)]
    pairs = [re.match(r"([0-9]{1,4})\t([0-9]{1,4})\t(?=.)", line.text) for line in numbered]
    if len(pairs) > 1 and all(pairs) and all(a and b and int(a[2]) < int(b[1]) for a, b in pairwise(pairs)):
        return [line._replace(text=re.sub(r"^([^\t]*)\t(?=[^\t]*\t)", r"\1-", line.text)) for line in lines]
    if len(numbered) > 1 or len(lines) > 4:
        return lines
    span = "[0-9]{1,3}(?:[-–][0-9]{1,3}|\\+)?"
    breaks = re.compile(rf"[,;]? (?=\(?{span}[.):] )|(?<![0-9])[,;] (?={span} )|(?<=:) (?=1(?:[-–][0-9]+)? )")
    parts = [line._replace(text=part) for line in lines for part in breaks.split(line.text) if part]
    labels = [label for line in parts if (label := label_of(line.text))]
    return parts if len(labels) > 2 and all(b.first > a.first for a, b in pairwise(labels)) else lines


def _labels(lines: Sequence[Line]) -> dict[int, Label]:
    """By the index of their line."""
    labels = {index: label for index, line in enumerate(lines) if (label := label_of(line.text))}
    if _all_ones(lines) or not labels:
        return {}
    usual = Counter(label.mark for label in labels.values()).most_common(1)[0][0]
    first, *others = labels
    if usual == "-" and (not others or any(labels[index].mark == "-" for index in others)):
        for index, label in labels.items():
            single = label_of(lines[index].text, single=True)
            labels[index] = single if single and single.mark == "-" and label.mark != "-" else label
    elif others and re.match(r"[0-9]+[-–−] ", lines[first].text):
        labels[first] = labels[first]._replace(low=None, mark=labels[others[0]].mark)
    # A d10 shows its 10 as 0, and a table that begins at 00 counts from nothing.
    if others and labels[others[-1]][:2] == (0, 0) and labels[first].first == 1:
        labels[others[-1]] = labels[others[-1]]._replace(low=10, high=10)
    if others and labels[first][:2] == (100, 100) and labels[others[0]].first == 1:
        labels[first] = labels[first]._replace(low=0, high=0)
    return labels


def _is_numbered(labels: Sequence[Label], lines: int) -> bool:
    if len(labels) < 2:
        return bool(labels) and not labels[0].weak and labels[0].first <= 1 and lines < 4
    if sum(not label.weak for label in labels) * 2 >= max(len(labels), lines / 2):
        return True
    steps = [(a, b) for a, b in pairwise(labels)]
    following = sum(b.first == a.last + 1 or b.last == a.first - 1 for a, b in steps)
    rising = all(b.first >= a.first for a, b in steps) and len(labels) >= max(3, lines - 2) and labels[0].first <= 3
    begins = min(label.first for label in labels) <= 3 or len(labels) * 2 > lines
    return rising or (begins and following * 2 >= len(steps))


def _without_strays(labels: dict[int, Label], lines: Sequence[Line]) -> dict[int, Label]:
    """A number that begins a title or a wrapped line is written unlike the rows' own, and does not fit among them."""

    def style(index: int) -> tuple[object, ...]:
        label = labels[index]
        lower = label.rest[:1].islower() and not DICE.match(label.rest)
        return label.mark, not label.mark and lower, not label.rest, lines[index].bullet

    usual = Counter(map(style, labels)).most_common(1)[0][0]
    rows = [labels[index] for index in labels if style(index) == usual]
    taken = {total for row in rows for total in range(row.first, row.last + 1)}
    kept: dict[int, Label] = {}
    for index, label in labels.items():
        previous = next(reversed(kept.values()), None)
        following = next((labels[later] for later in range(index + 1, index + 5) if later in labels), None)
        if not previous and following and label.weak and label.first > following.last + 1 and following.first <= 3:
            continue
        fits = label.first not in taken and (
            not previous or 0 < label.first - previous.last <= (5 if label.first % 10 == 1 else 1)
        )
        if (
            style(index) == usual
            or fits
            or (label.mark and label.rest)
            or (not label.weak and style(index)[1] is False)
        ):
            kept[index] = label
    return kept


def _unfolded(rows: list[Label]) -> list[Label]:
    """Books print a long table in columns side by side, so that a line holds two rows or more."""
    following = max(row.last for row in rows) + 1
    left, right = list(rows), list[Label]()
    for index, row in enumerate(rows):
        # On d66, 41 follows 36.
        wanted = (following, following + 10 - following % 10 + 1) if following % 10 in (5, 7, 9) else (following,)
        for gap in re.finditer(r"[\t ](?=[(\[]?[0-9])", row.rest):
            label = label_of(row.rest[gap.end() :])
            if label and label.rest and label.mark == row.mark and label.first in wanted:
                left[index] = row._replace(rest=row.rest[: gap.start()].strip())
                right.append(label)
                following = label.last + 1
                break
        else:
            break
    if len(right) < 2 or (len(right) * 2 < len(rows) and not rows[0].mark):
        return rows
    return left + _unfolded(right)


def _is_footer(line: Line, rows: Sequence[Label]) -> bool:
    """Spreadsheet cells do not wrap onto a line of their own, and a footnote begins with its sign."""
    in_cells = rows[-1].mark == "\t" and not line.text.startswith("\t") and not _runs_on(line)
    return in_cells or bool(re.match(r"[*†‡]|(?:notes?|source):", line.text, re.IGNORECASE))


def _runs_on(line: Line) -> bool:
    return line.indented or line.text.startswith("\t") or not line.text[0].isupper()


def _joined(row: str, more: str) -> str:
    if more.startswith("\t"):
        cells, added = row.split("\t"), more[1:].split("\t")
        cells += [""] * (len(added) - len(cells))
        return "\t".join(_joined(cell, "".join(added[at : at + 1])) for at, cell in enumerate(cells))
    if re.search(r"[^\W\d]-$", row) and more[:1].islower():
        return row + more
    return f"{row} {more}".strip(" ")


def _start(line: Line) -> str:
    text = " ".join(line.text.split())
    return text if len(text) <= 40 else f"{text[:40]}…"
