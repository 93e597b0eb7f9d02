"""Markdown as users write it, with `[[links]]` and `![[pictures]]`, and the words and names that it holds."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

LINK = re.compile(r"(!?)\[\[([^\[\]|\n]{1,300}?)(?:\\?\|([^\[\]\n]{0,300}))?\]\]")
WORD = re.compile(r"[^\W_]+")
LONGEST_WORD = 40
_HEADING = re.compile(r"(?<=\S)#.*")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that Unicode does not take apart, and the apostrophe that phones type.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "’": "'"}
_UNPLAIN = re.compile(f"[{''.join(_PLAIN)}]")


class Link(NamedTuple):
    name: str
    label: str
    embeds: bool

    @classmethod
    def of(cls, found: re.Match[str]) -> "Link":
        return cls(found[2].strip(), (found[3] or found[2]).strip(), bool(found[1]))


def folded(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _UNPLAIN.sub(lambda letter: _PLAIN[letter[0]], bare)


def words_in(text: str) -> list[str]:
    """Each once, folded."""
    return list(dict.fromkeys(word[:LONGEST_WORD] for word in WORD.findall(folded(text))))


@lru_cache(maxsize=16_384)
def name_key(name: str) -> str:
    """The same for every way of writing one name. `Leyden#Inns` is a heading of Leyden, and `Room #3` a name."""
    return " ".join(folded(_HEADING.sub("", name)).split())[:300]


def picture_key(name: str) -> str:
    return name_key(PurePosixPath(name).stem)


def links_in(text: str) -> list[Link]:
    return [Link.of(found) for found in LINK.finditer(text)]


def without_brackets(text: str) -> str:
    return LINK.sub(lambda found: "" if found[1] else Link.of(found).label, text)


def _read_link(state: StateInline, silent: bool) -> bool:
    found = LINK.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push("named", "", 0).meta["link"] = Link.of(found)
    state.pos = found.end() if found else state.pos
    return bool(found)


def _draw_link(renderer: object, tokens: Any, index: int, options: object, env: Any) -> str:
    return str(env["draw"](tokens[index].meta["link"]))


# Images are off because the content security policy would refuse them. Link references, and the cells that
# pad a table's short rows, would let a note of 20,000 characters swell to many megabytes.
_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable(["image", "reference"])
_markdown.inline.ruler.before("link", "named", _read_link)
_markdown.add_render_rule("named", _draw_link)
import_module("markdown_it.rules_block.table").MAX_AUTOCOMPLETED_CELLS = 50  # type: ignore[attr-defined]


def rendered(text: str, draw: Callable[[Link], str]) -> SafeString:
    """`draw` gives the markup of each link, escaped."""
    return SafeString(_markdown.render(text, {"draw": draw}))


@lru_cache(maxsize=128)
def note_markup(text: str, follow: str = "") -> SafeString:
    """A link leads to the address `follow`, which looks its name up then. So this is the same for every reader."""

    def draw(link: Link) -> str:
        if not follow:
            return escape(link.label)
        return format_html('<a href="{}?name={}" hx-boost="false">{}</a>', follow, quote(link.name), link.label)

    return rendered(text, draw)
