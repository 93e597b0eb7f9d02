"""Text on its way in from a file, and out to a chat."""

import re
import sys
from pathlib import Path

from chardetng_py import detect
from charset_normalizer import from_bytes

from rules.basics.errors import RuleError

_MARKUP = re.compile(r"[\\*_~`|<>#&\[\]()@-]|:(?=\S)|^\+")


def read_input(name: str, limit: int) -> bytes:
    """A command's file, or standard input for `-`. One byte past the limit is enough to refuse any size."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise RuleError(f"Cannot read {name}: {error.strerror}.") from None


def text_in(content: bytes) -> str | None:
    """None if it is not text. What is not Unicode is in the code page that Firefox would take it for."""
    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "utf_16_le", detect(content)], threshold=1).best()
    return None if text is None else str(text)


def escape_markdown(text: str) -> str:
    """One line that Markdown and Discord show as typed: no formatting, link or emoji code."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
