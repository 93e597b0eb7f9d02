"""Finds the labels in a text, telling `Move 120'` from `they move 120' a turn` by what stands around it."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass

from bestiary.statblocks import labels

ATTACK_LINE = "attack line"
# The first line of a native block. Whatever stands on the line above it is the name.
NATIVE_OPENING = re.compile(r"(?:hd: [^,\n]{1,30}, (?:hp: \d+, )?)?morale: [^,\n]{1,9}, move: .*\nhc: ", re.IGNORECASE)

# Folding keeps every character in its place, so positions hold for the text as it was typed.
_FOLD = str.maketrans(string.ascii_uppercase + "−–—‐‑‒⁄：", string.ascii_lowercase + "------/:")
_NUMBER = re.compile(r"\.?\s?[-+\[<]?[\d½¼]")
_DICE = re.compile(r" \d*[d-]\d")
_WORD_VALUE = re.compile(
    r"\s(?:(?:as |like )?(?:unarmou?red|leather|chain|plate)|none|n/a|nil|varies|variable|special|"
    r"see |by hd|no hit|[a-z]+ \(\d|[a-z]{1,2}\d|\?|[ivx]{1,5}\b|[ab]/\d)"
)
_ANY_VALUE = re.compile(r"\.?\s?[^\s,;.)]")
_SENTENCE = re.compile(r"(?: [^\W\d]+,?){5}| (?:is|are|was|of|from|with|against|and|in|on|the|to) ")
_NUMBER_BEFORE = re.compile(
    r"(?:^|[;:.(\n]|,(?!\d{3}))\s?([\d½¼][-+/\d½¼*d ]{0,12}(?:to \d+)?(?:st|nd|rd|th)?)(?<![/+])\s?\Z"
)
# The head of a line such as `Habitat: Marsh`, whether or not the reader knows the label.
LABELLED = re.compile(r"(?:[^\W\d]|[%#] ?)[^\W\d]*+(?:[ /.&'’-]{1,3}[^\W\d]++){0,3}\.? ?(?::|\t)")
UNFINISHED = re.compile(r"(?:[-,;:+/×(&]|\b(?:or|and|by|per|of|to|with))$", re.IGNORECASE)
_OWN_COUNT = re.compile(r"[,;] ?\d\d? \Z")
_LIST_GOES_ON = re.compile(r"\s?[,;]| \(?\d+ ?hp")
_ATTACKS_OPEN = re.compile(r" ?-? ?\n")
_ATTACK_LINE = re.compile(r"\n{0,2}(.{1,500}?[-,] ?damage ?:.*)")
_BRACKET = re.compile(r"[()\[\]\n]")
_STAT_LIST = re.compile(r"[^()]{1,40}(?:\([^()]{0,60}\)[^()]{0,20})?[,;]\s?(?:ac|hd|mv|move|hp|\d+ hit di)\b")


@dataclass(slots=True)
class Label:
    """`start` to `end` is the label. With `number`, the value stood before it and is inside that span."""

    field: str
    key: str
    start: int
    end: int
    punctuated: bool = False
    number: str = ""
    verbatim: bool = False


def fold(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_FOLD)


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = fold(text)
        self.last: Label | None = None
        self.seen: set[str] = set()
        # Brackets and lines since the last label are counted as the scan goes, which keeps it linear.
        self.depth = 0
        self.counted_to = 0
        self.lines_passed = 0
        self.lines_counted_to = 0
        self.line_start = 0
        self.line_end = -1
        self.native_opening = False
        self.skip_to = 0

    def __iter__(self) -> Iterator[Label]:
        position = 0
        while match := labels.LABEL.search(self.text, position):
            start, position = match.span()
            if start > self.line_end:
                self._enter_line(start)
            if start < self.skip_to or not (label := self._judge(match)):
                # Under `Move: Special`, the line `Attacks:` has a label of its own.
                position = min(position, self.line_end)
                continue
            self.seen.add(label.field)
            self.last, self.depth, self.counted_to = label, 0, label.end
            self.lines_passed, self.lines_counted_to = 0, label.end
            if self._takes_the_line(label):
                label.verbatim, self.skip_to = True, self.line_end
            if label.field == "attacks" and (opening := _ATTACKS_OPEN.match(self.text, label.end)):
                yield label
                yield from self._attack_lines(opening.end())
            else:
                yield label

    def _takes_the_line(self, label: Label) -> bool:
        """Whether the rest of the line is free text, whatever words it holds."""
        if label.field == "move":
            return self.native_opening
        if label.field == "shield":
            return self.text.startswith("hc: ", self.line_start) and "protection" in self.seen
        if label.field == "reach":
            return label.start == self.line_start and "mind" in self.seen
        return label.field in ("notes", "name", "tags") and label.start == self.line_start

    def _enter_line(self, position: int) -> None:
        self.line_start = self.text.rfind("\n", 0, position) + 1
        self.line_end = self.text.index("\n", position)
        self.native_opening = bool(NATIVE_OPENING.match(self.text, self.line_start))
        if NATIVE_OPENING.match(self.text, self.line_end + 1):
            self.skip_to = max(self.skip_to, self.line_end)

    def _attack_lines(self, position: int) -> Iterator[Label]:
        """The list under a native `Attacks -`, whose names may hold any words."""
        while found := _ATTACK_LINE.match(self.text, position):
            if found[1].startswith("notes:") or NATIVE_OPENING.match(self.text, found.end() + 1):
                return
            yield Label(ATTACK_LINE, "", found.start(1), found.start(1))
            position = self.skip_to = found.end()

    def _judge(self, match: re.Match[str]) -> Label | None:
        start, key = match.start(), labels.label_key(match[1])
        label = Label(labels.FIELD_BY_LABEL[key], key, start, match.end(), punctuated=bool(match[2]))
        before = self.text[max(0, start - 2) : start].rstrip(" ")[-1:] or "\n"
        if self._inside_another_label(label):
            return None
        if before != "\n" and self._in_brackets(start):
            opens_a_list = before in "([" or (label.field in ("hd", "ac") and not self._on_stat_line())
            if not opens_a_list or not _STAT_LIST.match(self.text, label.end):
                return None
        elif self._follows_its_number(label):
            before = self.text[max(0, label.start - 2) : label.start].rstrip(" ")[-1:] or "\n"
        elif not self._leads_a_value(label, before):
            return None
        return label if self._may_stand_here(label, before) else None

    def _inside_another_label(self, label: Label) -> bool:
        """As `Attack` is in `Attack/Defense Modes:`. In `Ogre AC: 5`, the first word is a name."""
        head = LABELLED.match(self.text, self.line_start, self.line_start + 40)
        if not head or label.start >= head.end() or (label.start, label.end) == head.span():
            return False
        return not (label.punctuated and label.field in ("hd", "ac")) and label.end <= head.end()

    def _may_stand_here(self, label: Label, before: str) -> bool:
        """A label met again is part of a value, unless it stands where a new block can begin."""
        if self.last is None:
            return True
        if label.field == self.last.field and label.start - self.last.end < 2:
            return False
        self.lines_passed += self.text.count("\n", self.lines_counted_to, label.start)
        self.lines_counted_to = max(self.lines_counted_to, label.start)
        lines_passed = self.lines_passed
        if label.field in self.seen and (before in ",;" or (before.isalnum() and not lines_passed)):
            below_a_whole_line = lines_passed and label.field in ("hd", "ac") and not self._line_is_wrapped()
            if lines_passed < 2 and not below_a_whole_line:
                return False
        if label.field in self.seen or lines_passed > 1 or before in ":([":
            self.seen.clear()
        return True

    def _leads_a_value(self, label: Label, before: str) -> bool:
        if before != "\n" and self._after_bare_label(label.start):
            return False
        if label.key == "d":
            return self._is_damage(label, before)
        if label.punctuated:
            return before in "\n\t,;.:" or not before.isalpha() or self._on_stat_line() or label.field in ("hd", "ac")
        if label.field in labels.NEEDS_COLON and not (label.field != "notes" and "hc" in self.seen):
            return False
        number = bool(_NUMBER.match(self.text, label.end))
        if label.key in labels.WORDS:
            return number and before in ",;" and self._on_stat_line() and "attacks" not in self.seen
        if before not in "\n\t,;.:-•·":
            return (number and label.key in labels.UNMISTAKABLE) or self._runs_on(label, number)
        if number or (self.text[label.end] == "\n" and before == "\n"):
            return True
        if label.field in labels.NUMERIC:
            return bool(_WORD_VALUE.match(self.text, label.end))
        if before == "\n":
            return not _SENTENCE.match(self.text, label.end) or label.key in labels.UNMISTAKABLE
        in_plain_list = self.last is not None and not self.last.punctuated and before in ",;\t"
        return in_plain_list and bool(_ANY_VALUE.match(self.text, label.end))

    def _is_damage(self, label: Label, before: str) -> bool:
        """A lone `D` is a die, a save or a score too. After the attacks it is damage, as in `#AT 1; D poison`."""
        has_dice = bool(_DICE.match(self.text, label.end))
        if self.last and self.last.field == "attacks" and self._on_stat_line() and self.text[label.end] == " ":
            return before in ",;\t" or (has_dice and self.text[label.start - 1] == " ")
        return before in ",;\n\t" and (has_dice or label.punctuated)

    def _runs_on(self, label: Label, number: bool) -> bool:
        """A label that follows the last figure with only a space between, as in `AC 5 HD 2 Move 12`."""
        if self.last is None or self.last.punctuated or not self._on_stat_line():
            return False
        if _OWN_COUNT.search(self.text, max(0, label.start - 5), label.start):
            return False  # `Move 120', 2 attacks`
        figure = self.text[label.start - 2 : label.start]
        has_value = number or label.field not in {"damage", *labels.NUMERIC} or _WORD_VALUE.match(self.text, label.end)
        return figure[0] in "0123456789)]*'’′" and figure[1] == " " and bool(has_value)

    def _follows_its_number(self, label: Label) -> bool:
        if label.field not in labels.MAY_FOLLOW or label.punctuated:
            return False
        window = max(0, label.start - 24)
        found = _NUMBER_BEFORE.search(self.text, window, label.start)
        if not found or (self.last and found.start(1) <= self.last.end + 1):
            return False
        in_list = self.text[found.start()] in ",;" and self.last and found.start() - self.last.end < 80
        on_stat_line = self.last and "\n" not in self.text[self.last.end : found.start()] if in_list else False
        if not (on_stat_line or _LIST_GOES_ON.match(self.text, label.end)):
            return False
        label.start, label.number = found.start(1), found[1].strip(" -")
        return True

    def _line_is_wrapped(self) -> bool:
        return bool(UNFINISHED.search(self.text[max(0, self.line_start - 7) : self.line_start - 1]))

    def _on_stat_line(self) -> bool:
        return self.last is not None and self.last.end >= self.line_start

    def _after_bare_label(self, position: int) -> bool:
        """Whether the last label still waits for its value, as in `Damage: special`."""
        last = self.last
        return last is not None and not last.number and position - last.end < 2 and last.end > self.line_start

    def _in_brackets(self, position: int) -> bool:
        for mark in _BRACKET.findall(self.text, self.counted_to, position):
            self.depth = self.depth + 1 if mark in "([" else 0 if mark == "\n" else max(0, self.depth - 1)
        self.counted_to = position
        return self.depth > 0
