"""The shipped games: one file each in `games/`."""

import tomllib
from importlib.resources import files

from rules.book.layers import with_keys
from rules.book.ruleset import Ruleset
from rules.book.validation import ruleset_from


def _shipped() -> dict[str, Ruleset]:
    texts = (
        path.read_text("utf-8")
        for path in files("rules.book").joinpath("games").iterdir()
        if path.name.endswith(".toml")
    )
    rulesets = [ruleset_from(with_keys(tomllib.loads(text), {}, prefix="")) for text in texts]
    return {each.key: each for each in sorted(rulesets, key=lambda each: (_FIRST.get(each.key, 0), each.name))}


DEFAULT = "empress"
_FIRST = {DEFAULT: -2, "lotfp": -1}

RULESETS = _shipped()
