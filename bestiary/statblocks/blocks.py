"""Groups labels into stat blocks, and finds each block's name among the prose."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice

from bestiary.statblocks.markup import Line, plain_line
from bestiary.statblocks.scanner import ATTACK_LINE, LABELLED, NATIVE_OPENING, UNFINISHED, Label, Scanner
from bestiary.statblocks.tables import row_blocks
from bestiary.statblocks.values import FIGHTING, Block, Value
from rules.basics.errors import RuleError

MAX_BLOCKS = 5000
MAX_LABELS = 60 * MAX_BLOCKS
TOO_MANY = f"That is more than {MAX_BLOCKS:,} stat blocks. Split it, and paste each part."
# How many lines of description may stand between a name and its figures, or inside a block.
NAME_REACH = 14
GAP_REACH = 6
WRAPS_FROM = 30  # characters, in the narrowest column of a book

_SENTENCE_END = re.compile(r"[.!?][\"”’)\]]?(?:\s|$)")
_OTHER_FIGURE = re.compile(r"[\w /%-]{2,25}[:\t] ?\d")
# Words that a PDF ran together, which no label has.
_GLUED = re.compile(r"[a-z]{2}[A-Z][a-z]{2}.*[a-z]{6}")
# A line under the name, such as `Large Undead—Sentient—Chaotic`.
_SIZE_AND_KIND = re.compile(
    r"(?:tiny|small|medium|large|huge|gargantuan) [^\d:.]{3,60}[,—–-] ?(?:lawful|neutral|chaotic|unaligned|any)[a-z ]*",
    re.IGNORECASE,
)
_ORDINAL = re.compile(r"^\d: ")  # as in `Attack 2: bite`
_CHAPTER = re.compile(r"(?:chapter|part|appendix) (?:\d+|[A-Z]|[IVX]+)\b", re.IGNORECASE)
_BRACKET = re.compile(r"[()\[\]]")
# What a sentence has before the monster's name, as in `By the well stand two`.
_INTRODUCTION = re.compile(
    r"(?:.* )?(?:(?:an?|the|their|its|two|three|four|five|six) |(?<= )(?=\d))(?=.*[^\W\d])", re.IGNORECASE
)
_SHORT = {"hd": "HD", "hp": "HP", "level": "Level"}
_EDGES = " \t:;,.([-–—"


@dataclass
class _Piece:
    labels: list[Label]
    fields: set[str]
    start: int = 0
    name: str = ""
    name_is_sure: bool = True
    description: str = ""
    other: list[int] = field(default_factory=list)  # lines between its name and its figures

    @property
    def whole(self) -> bool:
        return "ac" in self.fields and bool(self.fields & {"hd", "hc", "level"})

    @property
    def is_block(self) -> bool:
        if self.fields == {"hd", "attacks"}:
            return all(label.punctuated for label in self.labels)
        return self.whole or (len(self.fields) >= 3 and bool(self.fields & {"hd", "ac", "hc"}))


class Page:
    """A pasted text. After `blocks()` has run, `prose` holds the lines of no block, by number."""

    def __init__(self, pasted: str) -> None:
        self.raw = pasted.splitlines()
        self.rows = list(islice(row_blocks(self.raw), MAX_BLOCKS + 1))
        plain = map(plain_line, self.raw)
        self.lines = [Line(f"Size: {line.text}") if _SIZE_AND_KIND.fullmatch(line.text) else line for line in plain]
        self.other = _other_fields(self.lines)
        self.text = "".join(f"{line.text}\n" for line in self.lines)
        self.starts = [0, *accumulate(len(line.text) + 1 for line in self.lines)]
        self.prose: dict[int, str] = {}

    def blocks(self) -> Iterator[Block]:
        pieces = [piece for piece in self._joined(self._pieces()) if piece.is_block]
        if len(pieces) + len(self.rows) > MAX_BLOCKS:
            raise RuleError(TOO_MANY)
        for row, floor in zip(self.rows, [0, *(row.line for row in self.rows)], strict=False):
            yield row if row.name or row.has_name_column else self._named_from_above(row, floor)
        floor = 0
        for piece in pieces:
            self._find_name(piece, floor)
            floor = piece.labels[-1].end
        next_line = 0
        for piece, end in zip(pieces, [*(piece.start for piece in pieces[1:]), len(self.text)], strict=False):
            if len(piece.fields) == 2 and not (piece.name and piece.name_is_sure):
                continue  # A mention in passing, such as “its leader (AC 4, HD 3) sleeps”.
            block, last_line = self._block(piece, end)
            self._pass_over(next_line, block.line - 1)
            next_line = last_line + 1
            yield block
        self._pass_over(next_line, len(self.lines))

    def _named_from_above(self, row: Block, floor: int) -> Block:
        """A table with no column of names is one monster's, and stands under its name."""
        above = [line for line in self.lines[max(floor, row.line - NAME_REACH) : row.line] if line.text]
        titles = [line for line in above if line.heading] or [line for line in above[-1:] if _is_title(line.text)]
        return replace(row, name=titles[-1].text) if titles else row

    def _pass_over(self, start: int, stop: int) -> None:
        self.prose |= {index + 1: self.lines[index].text for index in range(start, stop) if self.lines[index].text}

    def _line_of(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def _between(self, earlier: Label, later: Label) -> list[Line]:
        """The lines between two labels that are no part of a figure, known or not."""
        lines = range(self._line_of(earlier.end) + 1, self._line_of(later.start))
        return [self.lines[index] for index in lines if index not in self.other]

    def _pieces(self) -> Iterator[_Piece]:
        """Runs of labels, cut wherever a new block might begin."""
        piece = None
        for count, label in enumerate(Scanner(self.text)):
            if count > MAX_LABELS:
                raise RuleError(TOO_MANY)
            if piece and (self._repeats(piece, label) or self._breaks(piece.labels[-1], label)):
                yield piece
                piece = None
            piece = piece or _Piece([], set())
            piece.labels.append(label)
            piece.fields.add(label.field)
        if piece:
            yield piece

    def _repeats(self, piece: _Piece, label: Label) -> bool:
        """A figure met again begins another block, except that attacks may be listed one under another."""
        last = piece.labels[-1]
        if label.field in FIGHTING and last.field in FIGHTING:
            gap = self.text[last.end : label.start]
            if gap.count("\n") < 2 and label.punctuated == last.punctuated:
                return False
        return label.field in piece.fields and label.field != ATTACK_LINE

    def _breaks(self, earlier: Label, later: Label) -> bool:
        gap = self.text[earlier.end : later.start]
        if later.field == "name" or gap.rstrip(" ").endswith((":", "(", "[")):
            return True
        lead = gap.rpartition("\n")[2].strip()
        if lead and "\n" in gap and not lead.endswith((",", ";")) and _is_title(lead.strip(_EDGES)):
            return True
        if gap.count("\n") < 2:
            return False
        if gap.endswith("\n") and NATIVE_OPENING.match(self.text, later.start):
            return True
        between = [line for line in self._between(earlier, later) if line.text]
        if not gap[: gap.index("\n")].strip():
            between = between[1:]  # The value stands on the line below its label.
        return len(between) > 2 or any(line.heading or _is_title(line.text) for line in between)

    def _joined(self, pieces: Iterator[_Piece]) -> Iterator[_Piece]:
        """Joins again what was cut at a page header or a wrapped value."""
        held = None
        for piece in pieces:
            if held and not piece.whole and not held.fields & piece.fields and self._near(held, piece):
                held.labels += piece.labels
                held.fields |= piece.fields
                continue
            if held:
                yield held
            held = piece
        if held:
            yield held

    def _near(self, earlier: _Piece, later: _Piece) -> bool:
        between = self._between(earlier.labels[-1], later.labels[0])
        if earlier.whole and not all(line.text for line in between) and len(later.fields) < 3:
            return False
        return len(between) <= GAP_REACH and not any(line.heading for line in between)

    def _find_name(self, piece: _Piece, floor: int) -> None:
        first = piece.labels[0]
        line = self._line_of(first.start)
        piece.start = self.starts[line]
        if first.field == "name":
            return
        lead = self.text[max(floor, piece.start) : first.start]
        if floor > piece.start:  # The last block ends on this line.
            stop = _SENTENCE_END.search(lead)
            lead = lead[stop.end() :] if stop else lead[max(map(lead.rfind, ";)]")) + 1 or len(lead) :]
            piece.start = first.start - len(lead)
        if lead.count("(") > lead.count(")"):  # `Imp (Its vital stats are HD 2`
            lead = lead[: lead.rindex("(") + 1]
        if any(map(str.isalpha, lead)):
            piece.name, piece.description = _name_in(lead)
            piece.name_is_sure = _is_title(piece.name)
            in_passing = lead.endswith(("(", "[")) or (piece.description and piece.name in piece.description)
            if in_passing and not piece.name.istitle() and (said := _INTRODUCTION.match(piece.name)):
                piece.name, piece.name_is_sure = piece.name[said.end() :], False
            return
        lowest = max(self._line_of(floor) + 1 if floor else 0, line - 2 * NAME_REACH)
        above = [index for index in range(line - 1, lowest - 1, -1) if self.lines[index].text][:NAME_REACH]
        if above and NATIVE_OPENING.match(self.text, first.start) and above[0] == line - 1:
            piece.name, piece.start = self.lines[line - 1].text, self.starts[line - 1]
            return
        unlabelled = [index for index in above if index not in self.other]
        for rank, index in enumerate(unlabelled):
            if self._names_a_block(index, rank, unlabelled):
                piece.name, piece.start = self.lines[index].text.strip(" :;"), self.starts[index]
                piece.description = " ".join(self.lines[each].text for each in reversed(unlabelled[:rank]))
                piece.other = [each for each in reversed(above) if each > index and each in self.other]
                return
        if above and (above[0] not in self.other or self.lines[above[0]].text.endswith(".")):
            piece.name, piece.name_is_sure = _name_in(self.lines[above[0]].text)[0], False

    def _names_a_block(self, index: int, rank: int, above: list[int]) -> bool:
        line = self.lines[index]
        if _CHAPTER.match(line.text):
            return False
        if line.heading:
            return True
        if rank == 0:
            ends_a_sentence = line.text[0].islower() and line.text.endswith(".")
            return not ends_a_sentence and _is_title(line.text, most_words=12, any_case=True)
        return not line.bullet and _is_title(line.text) and not self.lines[above[rank - 1]].text[0].islower()

    def _block(self, piece: _Piece, limit: int) -> tuple[Block, int]:
        end, abilities = self._end_of(piece, limit)
        first_line, last_line = self._line_of(piece.start), self._line_of(max(end - 1, piece.labels[-1].start))
        shares_a_line = piece.start > self.starts[first_line] or limit < self.starts[last_line + 1]
        source = self.text[piece.start : end] if shares_a_line else "\n".join(self.raw[first_line : last_line + 1])
        block = Block(first_line + 1, source, piece.name, {}, description=piece.description)
        block.above = next(
            (line.text for line in self.lines[max(0, first_line - 2) : first_line][::-1] if line.text), ""
        )
        block.other = self._fields_on(piece.other)
        for label, stop in zip(piece.labels, [*(label.start for label in piece.labels[1:]), abilities], strict=True):
            text = self._value(label, stop, block)
            if label.field == ATTACK_LINE:
                block.attack_lines.append(text)
            elif label.number:
                unit = " hp" if label.field == "hp" else ""
                block.values[label.field] = Value(label.key, _SHORT[label.field], f"{label.number}{unit} {text}")
            else:
                typed = " ".join(self.text[label.start : label.end].strip(" \t:=").split())
                text = _ORDINAL.sub("", text) if label.key in ("attack", "damage") else text
                block.add(label.field, Value(label.key, typed, text, label.verbatim))
        block.description = f"{block.description} {self.text[abilities:end]}".strip()
        if not piece.name_is_sure:
            block.doubts.append(f"The name “{piece.name}” was taken from a sentence.")
        return block, last_line

    def _fields_on(self, lines: list[int]) -> list[str]:
        fields: list[list[str]] = []
        for text in (self.lines[index].text for index in lines):
            if LABELLED.match(text) or not fields:
                fields.append([])
            fields[-1].append(text)
        return [" ".join(" ".join(parts).split()) for parts in fields]

    def _value(self, label: Label, stop: int, block: Block) -> str:
        """A label's text, without the whole lines under it that are no part of it: other fields and page headers."""
        text = self.text[label.end : stop]
        if label.field == "notes" or text.count("\n") < 2:
            return text.strip()
        first, *below, beside_next_label = text.split("\n")
        kept = [first.strip()]
        other: list[int] = []
        for index, line in enumerate(below, self._line_of(label.end) + 1):
            if line and (other or (kept[-1] and LABELLED.match(line) and not _is_unfinished(kept[-1]))):
                other.append(index)
            elif line and (_carries_on(kept[-1], Line(line), label.field) or not (line.isdigit() or _is_header(line))):
                kept.append(line)
            elif line and len(block.doubts) < GAP_REACH:
                block.doubts.append(f"The line “{line}” was not understood, and is left out.")
        block.other += self._fields_on(other)
        return "\n".join([*kept, beside_next_label]).strip()

    def _other_below(self, index: int) -> int:
        """The next line, or the one past a blank, if it holds a figure and not a paragraph. Otherwise 0."""
        if index + 1 in self.other:
            return index + 1
        double_spaced = index + 2 in self.other and not self.lines[index + 1].text and not self.lines[index - 1].text
        return index + 2 if double_spaced and not self.lines[index + 2].text.endswith(".") else 0

    def _end_of(self, piece: _Piece, limit: int) -> tuple[int, int]:
        """Where the block ends, and where the list of abilities that may close it begins."""
        last = piece.labels[-1]
        index = self._line_of(last.end)
        value = self.text[last.end : self.starts[index + 1]].strip()
        final = self._line_of(limit) - 1
        while index < final and _carries_on(value, self.lines[index + 1], last.field):
            index += 1
            value = self.lines[index].text
        while last.punctuated and (below := self._other_below(index)) and below <= final:
            index = below
        abilities = end = min(limit, self.starts[index + 1])
        if self.text.endswith(("(", "["), 0, piece.labels[0].start) and (close := _close(self.text, last.end, end)):
            return close, close
        listing = False
        while index < final and (following := self.lines[index + 1]) and not following.heading:
            wrapped = listing and self.lines[index].text and not following.text.isdigit()
            if following.text and not (following.bullet or wrapped):
                break
            index += 1
            if following.text:
                listing, end = True, self.starts[index + 1]
        return end, abilities


def _close(text: str, start: int, end: int) -> int:
    """Just past the bracket that ends figures given in passing, or 0."""
    depth = 0
    for bracket in _BRACKET.finditer(text, start, end):
        depth += 1 if bracket[0] in "([" else -1
        if depth < 0:
            return bracket.end()
    return 0


def _other_fields(lines: list[Line]) -> set[int]:
    """The lines that begin with a label, and those that such a line wraps onto. None of them is a name."""
    found, open_ended = set(), False
    for index, line in enumerate(lines):
        if not line.text:
            continue
        head = None if line.heading or line.bullet else LABELLED.match(line.text)
        labelled = bool(head and head[0].endswith(":") and line.text[head.end() :] and not _GLUED.search(head[0]))
        runs_on = index - 1 in found and len(lines[index - 1].text) >= WRAPS_FROM and line.text[0].islower()
        if labelled or ((open_ended or runs_on) and not line.heading and not line.bullet):
            found.add(index)
        open_ended = index in found and _is_unfinished(line.text)
    return found


def _is_unfinished(text: str) -> bool:
    wrapped = UNFINISHED.search(text[-6:]) and not text.endswith((" -", ":-"))
    return bool(wrapped) or text.count("(") > text.count(")")


def _is_header(line: str) -> bool:
    return _is_title(line) and not re.search(r"\d\S|\S\d", line[:-3])


def _carries_on(value: str, line: Line, field: str) -> bool:
    """Whether a line is the wrapped end of the value above it, and not the start of the prose."""
    if not line.text or line.heading or line.bullet:
        return False
    if field == "notes" or not value or _is_unfinished(value):
        return True
    if field == ATTACK_LINE:
        return False
    return not value.endswith(".") and (line.text[0].islower() or line.text[0] in "([+")


def _is_title(text: str, most_words: int = 6, any_case: bool = False) -> bool:
    if len(text) > 100 or len(text.split()) > most_words or text.endswith((",", ";")) or _OTHER_FIGURE.match(text):
        return False
    letter = next((mark for mark in text if mark.isalpha()), "")
    if text.endswith((".", "!", "?")) and not (any_case and text.istitle()):
        return False
    return bool(letter) and (any_case or not letter.islower() or (text.islower() and len(text.split()) <= 3))


def _name_in(lead: str) -> tuple[str, str]:
    """The name and the description in what stands before the figures on their line."""
    lead = lead.strip(_EDGES)
    name, colon, description = lead.partition(": ")
    if colon and _is_title(name):
        return name, description
    sentences = [sentence for sentence in _SENTENCE_END.split(lead[-400:]) if sentence.strip()]
    if len(lead.split()) <= 4 or not sentences:
        return lead[-100:], ""
    words = sentences[-1].split()
    return " ".join(words[-8:])[-100:], lead if len(sentences) > 1 or len(words) > 8 else ""
