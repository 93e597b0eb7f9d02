"""Sheets for tests of the rules, without a database."""

from dataclasses import replace

from rules.book.rulebook import build_rulebook
from rules.book.rulesets import RULESETS
from rules.character.facts import THIRDS, Change, Kind, Tally
from rules.character.sheet import Sheet


def opening_changes(book, levels=None, scores=None, skills=None, silver=0, hit_points=6):
    if levels is None:
        levels = {"specialist" if "specialist" in book.paths else "thief": 1}
    return [
        *(Change(Kind.SCORE, key, (scores or {}).get(key, 13)) for key in book.ruleset.attributes),
        *(Change(kind, key, level) for key, level in levels.items() for kind in (Kind.LEVEL, Kind.PEAK)),
        Change(Kind.PEAK, "", sum(levels.values())),
        *(Change(Kind.SKILL, key, (level - 1) * THIRDS) for key, level in (skills or {}).items()),
        Change(Kind.COIN, "", silver * book.money.coin.worth),
        Change(Kind.HIT_POINTS, "", hit_points),
    ]


def make_sheet(levels=None, *, ruleset="empress", scores=None, skills=None, silver=0, hit_points=6, **options):
    """Unless given, every score is 13 and the class is Specialist or Thief 1. `silver` is in the main coin."""
    book = build_rulebook(ruleset, replace(RULESETS[ruleset].options, **options))
    return Sheet(book, Tally().plus(opening_changes(book, levels, scores, skills, silver, hit_points)))
