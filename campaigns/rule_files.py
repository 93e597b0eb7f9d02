"""The rules that a command is told to go by."""

from pathlib import Path

from campaigns.text import read_input, text_in
from rules.basics.errors import RuleError
from rules.book.files import MAX_BYTES, TOO_BIG, read_rules, shipped_key
from rules.book.layers import Layer
from rules.book.rulesets import RULESETS

RULES_METAVAR = "|".join([*RULESETS, "FILE"])


def rules_named(name: str) -> tuple[str, Layer]:
    """A shipped game by its name, or a rules file: the game's key, and the house rules over it."""
    try:
        return shipped_key(name), {}
    except RuleError as error:
        if name != "-" and not Path(name).exists():
            raise RuleError(f"{error} Nor is there a file of that name.") from None
    content = read_input(name, MAX_BYTES)
    if len(content) > MAX_BYTES:
        raise RuleError(TOO_BIG)
    if (text := text_in(content)) is None:
        raise RuleError(f"{name} is not text, so it is not a rules file.")
    try:
        return read_rules(text)
    except RuleError as error:
        raise RuleError(f"{name}: {error}") from None
