"""Sheets for tests of the rules, without a database."""

from rules.basics.money import SILVER
from rules.book.options import Options
from rules.book.rulebook import build_rulebook
from rules.character.facts import THIRDS, Change, Kind, Tally
from rules.character.sheet import Sheet


def opening_changes(book, levels=None, scores=None, skills=None, silver=0, hit_points=6):
    levels = {"specialist": 1} if levels is None else levels
    return [
        *(Change(Kind.SCORE, key, (scores or {}).get(key, 13)) for key in book.ruleset.attributes),
        *(Change(kind, key, level) for key, level in levels.items() for kind in (Kind.LEVEL, Kind.PEAK)),
        Change(Kind.PEAK, "", sum(levels.values())),
        *(Change(Kind.SKILL, key, (level - 1) * THIRDS) for key, level in (skills or {}).items()),
        Change(Kind.COIN, "", silver * SILVER),
        Change(Kind.HIT_POINTS, "", hit_points),
    ]


def make_sheet(levels=None, *, ruleset="empress", scores=None, skills=None, silver=0, hit_points=6, **options):
    """Every score is 13 unless given; a Specialist 1 unless `levels` is given."""
    book = build_rulebook(ruleset, Options(**options))
    return Sheet(book, Tally().plus(opening_changes(book, levels, scores, skills, silver, hit_points)))
