"""No page of a campaign speaks in another game's words."""

import html
import re

from rules.book.files import write_ruleset
from rules.book.rulebook import build_rulebook
from rules.book.rulesets import RULESETS

# Names in some game that are also plain words of the site.
EVERYDAY = {"Search", "Melee", "Missile", "Initiative", "Magic", "Shield", "Spells"}
# Pages that are about the choice of a game or read the stat blocks of any, and files that carry the site's lists.
ABOUT_OTHER_GAMES = re.compile(r"^/(campaigns/|api/v1/(docs|openapi))|/paste|/export")
NOT_MENDED_YET = re.compile(r"/(bestiary|listings|encounters)")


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
    own = " ".join([write_ruleset(rulebook.ruleset), *words_of(rulebook), "AC bonus"])
    others = {word for key in RULESETS for word in words_of(build_rulebook(key))}
    return {word for word in others - EVERYDAY if not re.search(rf"\b{re.escape(word)}\b", own)}


def read_out(page):
    """The text, with the attributes that are shown or spoken."""
    spoken = re.findall(r'(?:placeholder|aria-label|title|alt)="([^"]*)"', page)
    return html.unescape(" ".join([re.sub(r"<[^>]*>", " ", page), *spoken]))


def test_no_page_speaks_in_another_games_words(any_world):
    foreign = foreign_words(any_world.table.rulebook)
    assert len(foreign) > 15
    pattern, found = re.compile(rf"\b({'|'.join(map(re.escape, foreign))})\b"), {}
    for address in any_world.addresses(admin_too=False):
        if NOT_MENDED_YET.search(address):
            continue
        if not ABOUT_OTHER_GAMES.search(address) and (words := pattern.findall(read_out(any_world.page(address)))):
            found[address] = sorted(set(words))
    assert not found, "\n".join(map(str, found.items()))
