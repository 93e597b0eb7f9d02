"""The library as shipped: native blocks, each with a last line of tags."""

from importlib.resources import files

from bestiary.models.listings import split_tags
from bestiary.statblocks.reader import read_one
from rules.book.rulebook import build_rulebook
from rules.monsters.averages import averages_of
from rules.monsters.listing import Monster


def shipped_library() -> list[tuple[Monster, list[str]]]:
    averages = averages_of(build_rulebook("empress"))
    text = files("bestiary").joinpath("library.txt").read_text(encoding="utf-8")
    entries = (entry.rpartition("Tags: ") for entry in text.split("\n\n"))
    return [(read_one(block, averages), split_tags(tags)) for block, _, tags in entries]
