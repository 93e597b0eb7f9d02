"""The library as shipped: native blocks, with a blank line between."""

from importlib.resources import files

from bestiary.models.listings import split_tags
from bestiary.statblocks.reader import read_tagged
from rules.book.rulebook import build_rulebook
from rules.monsters.averages import averages_of
from rules.monsters.listing import Monster


def shipped_library() -> list[tuple[Monster, list[str]]]:
    averages = averages_of(build_rulebook("empress"))
    text = files("bestiary").joinpath("library.txt").read_text(encoding="utf-8")
    entries = (read_tagged(block, averages) for block in text.split("\n\n"))
    return [(monster, split_tags(tags)) for monster, tags in entries]
