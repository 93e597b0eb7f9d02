"""Takes Markdown, HTML and a PDF's stray characters off pasted text, line for line."""

import html
import re
from dataclasses import dataclass

_INVISIBLE = re.compile("\x1b\\[[0-9;]{0,12}m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ufeff\ud800-\udfff☐□❑❏]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_WIDE_GAP = re.compile(r"\s{2,}|[^\S ]")
_MARKS = "\\`*_[]{<>#|&-+•▶►▪●"
_ESCAPE = re.compile(rf"\\([{re.escape(_MARKS)}])")
# An escaped mark hides as a lone surrogate, which no cleaned line can hold, while the markup comes off.
_UNHIDE = {0xD800 + index: mark for index, mark in enumerate(_MARKS)}
_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|p|br|div|li|ul|h[1-6]|tr|td|th|table|thead|tbody)\b[^<>]{0,200}>", re.I
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_LINK = re.compile(r"\[([^\[\]]{1,100})\]\((?:https?:|[./#])[^()\s]{0,300}\)")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]{1,100}\|)?([^\[\]|]{1,100})\]\]")
_ANCHOR = re.compile(r" ?\{[#.:][^{}]{0,100}\}|\[\^\w{1,9}\]| #{1,6}$")
_EMPHASIS = re.compile(r"(?<![\w*½)])(\*{1,3}|_{1,3}|`)(?=[^\s*_,;)])([^*_`]{1,400})\1")
_HEADING = re.compile(r"#{1,6}\s+(?!(?:of )?(?:att|app|enc)\w*\.?:)", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-–—*+>]\s+(?![\s\d]*$)|[•▶►▪●]\s*)")
# Most lines need nothing done to them, and one pattern that says so is quicker than the eight that would do it.
_UNMARKED = re.compile(r"[A-Za-z](?: ?[A-Za-z0-9:;,.'’′×½()+/-])*+")
_RULE = re.compile(r"[-–—=_*|:+\s]{3,}|```\w*")


@dataclass(frozen=True, slots=True)
class Line:
    """A tab in the text stands for the gap between two cells."""

    text: str
    heading: bool = False
    bullet: bool = False


BLANK = Line("")


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def plain_line(raw: str) -> Line:
    if _UNMARKED.fullmatch(raw):
        return Line(raw)
    text = visible(raw).strip()
    if not text or _RULE.fullmatch(text):
        return BLANK
    if text.startswith("Notes: "):
        return Line(text)  # Notes are Markdown themselves, so they stay as they were typed.
    text = _ESCAPE.sub(lambda escaped: chr(0xD800 + _MARKS.index(escaped[1])), text)
    heading, bullet = _HEADING.match(text), _BULLET.match(text)
    if opening := heading or bullet:
        text = text[opening.end() :]
    text = _TAG.sub(lambda tag: "\t" if tag[0].lower() in ("</td>", "</th>") else " ", text)
    text = _WIKI_LINK.sub(r"\1", _LINK.sub(r"\1", _ANCHOR.sub("", text)))
    text = _EMPHASIS.sub(r"\2", text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).replace("|", "\t")
    text = _WIDE_GAP.sub(_gap, text).strip()
    if not text.isascii():
        text = text.translate(_LIGATURES).translate(_UNHIDE)
    return Line(text, heading=bool(heading), bullet=bool(bullet))


def protect(text: str, after: str = "") -> str:
    """The text after its label, escaped if reading it back would take part of it for markup."""
    if plain_line(after + text).text == after + text:
        return after + text
    return after + "".join(f"\\{mark}" if mark in _MARKS else mark for mark in text)


def _gap(spaces: re.Match[str]) -> str:
    return "\t" * spaces[0].count("\t") or ("\t" if len(spaces[0]) > 2 else " ")
