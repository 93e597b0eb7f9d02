"""No page of a campaign speaks in another game's words."""

import html
import re

from rules.book.files import write_ruleset
from rules.book.rulebook import build_rulebook
from rules.book.rulesets import RULESETS

# Names in some game that are also plain words of the site.
EVERYDAY = {"Search", "Melee", "Missile", "Initiative", "Magic", "Shield", "Spells"}
# Pages on which a game is chosen, and the formats for programs that all games share.
FOR_EVERY_GAME = re.compile(r"^/(campaigns|setup)/|^/api/v1/(docs|openapi|.*/listings)|/export|/bestiary/text")


def words_of(rulebook):
    ruleset, armour = rulebook.ruleset, rulebook.armour_rule
    named = (*ruleset.classes, *ruleset.traditions, *ruleset.skills, *ruleset.figures, *ruleset.perks)
    labels = (ruleset.attributes, ruleset.saves, armour.target_figures, armour.armour_columns)
    return {
        ruleset.name,
        f"in {rulebook.money.coin.name}",
        f"In {rulebook.money.coin.name}",
        *(["THAC0"] if ruleset.numbers.descending_from else []),
        *(["HC"] if "hit_class" in armour.target_figures else []),
        *(each.name for each in named),
        *(label for each in labels for label in each.values()),
    }


def foreign_words(rulebook):
    spell_lists = [name.title() for name in rulebook.spell_lists]
    own = " ".join([write_ruleset(rulebook.ruleset), *words_of(rulebook), *spell_lists, "AC bonus"])
    others = {word for key in RULESETS for word in words_of(build_rulebook(key))}
    return {word for word in others - EVERYDAY if not re.search(rf"\b{re.escape(word)}\b", own)}


def read_out(page):
    """The text, with the attributes that are shown or spoken."""
    spoken = re.findall(r'(?:placeholder|aria-label|title|alt)="([^"]*)"', page)
    return html.unescape(" ".join([re.sub(r"<[^>]*>", " ", page), *spoken]))


def foreign_words_in(page, foreign):
    """Neither a will-o'-the-wisp nor “Will they survive?” is a Will save."""
    return set(re.findall(rf"\b({'|'.join(map(re.escape, foreign))})\b(?!-| they)", read_out(page)))


def test_the_library_speaks_in_no_games_words(any_table):
    any_table.client().post(any_table.url("library"), {"all": ""})
    page = any_table.client().get(any_table.url("print_listings")).text
    assert "Dragon" in page
    assert not foreign_words_in(page, foreign_words(any_table.rulebook))


def test_no_page_speaks_in_another_games_words(any_world):
    foreign, found = foreign_words(any_world.table.rulebook), {}
    assert len(foreign) > 15
    for address in any_world.addresses(admin_too=False):
        words = set() if FOR_EVERY_GAME.search(address) else foreign_words_in(any_world.page(address), foreign)
        if address.endswith("/paste"):
            words -= {game.name for game in RULESETS.values()}  # the books that it can read
        if words:
            found[address] = sorted(words)
    assert not found, "\n".join(map(str, found.items()))
