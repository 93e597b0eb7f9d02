"""A sheet hands its figures on to the next, which must be as if it had been worked out afresh."""

import random
from functools import cached_property

import pytest

from rules.book.rulebook import build_rulebook
from rules.character.facts import Change, Kind, Tally
from rules.character.sheet import Sheet
from tests.rules.sheets import opening_changes

FIGURES = [name for name, held in vars(Sheet).items() if isinstance(held, cached_property)]


def figures(sheet):
    return {name: getattr(sheet, name) for name in FIGURES} | {key: sheet.skill(key) for key in sheet.rulebook.skills}


@pytest.mark.parametrize("game", ["empress", "lotfp", "bx"])
def test_after_a_change_of_any_kind_every_figure_is_as_afresh(game):
    book, luck = build_rulebook(game), random.Random(game)
    paths, attributes, skills = list(book.paths), list(book.ruleset.attributes), list(book.skills)
    sheet = Sheet(book, Tally().plus(opening_changes(book, {paths[0]: 3}, None, None, 0, 20)))
    figured = ["attack", "saves", *attributes, *skills]
    keys = {
        Kind.SCORE: attributes,
        Kind.BOOST: [f"{key}:{day}" for key in attributes for day in ("", 3, 20, 60)],
        Kind.LEVEL: paths[:2],
        Kind.UNSAVED: paths[:2],
        Kind.SKILL: skills,
        Kind.SAVE: list(book.ruleset.saves),
        Kind.ADJUST: figured,
        Kind.MODIFIER: [f"{key}:Ring" for key in figured],
        Kind.SPELL: list(book.spells),
        Kind.POINTS: ["1"],
        Kind.SPENT: ["1:climb"],
    }
    for kind in luck.sample([*Kind] * 4, 4 * len(Kind)):
        figures(sheet)
        change = Change(kind, luck.choice(keys.get(kind, [""])), luck.randint(1, 3))
        sheet = sheet.on(sheet.day + 1) if luck.random() < 0.5 else sheet
        sheet = sheet.after([change])
        assert figures(sheet) == figures(Sheet(book, sheet.tally, sheet.day)), change
