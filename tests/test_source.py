"""Habits of the source that no linter holds."""

import ast
import re
from pathlib import Path

from rules.book.rulesets import RULESETS

ROOT = Path(__file__).parent.parent
PACKAGES = ("rules", "campaigns", "characters", "training", "bestiary", "notebook", "whetstone")
TEMPLATES = sorted((ROOT / "templates").rglob("*.html"))
MODULES = [path for name in PACKAGES for path in sorted((ROOT / name).rglob("*.py")) if "migrations" not in path.parts]
LONGEST_TEMPLATE_LINE = 200

KEY = rf"""["'](?:{"|".join(RULESETS)})["']"""
FLAG = r"\b(?:armour_protects|initiative_by_side|mixes_classes|skill_variants)\b|ruleset\.behaviours"
ASKS_WHICH_GAME = re.compile(rf"{FLAG}|(?:[=!]=|\bin|\bcase) [(\[{{]?{KEY}|{KEY} (?:[=!]=|in\b)")


def lines_of(paths):
    for path in paths:
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            yield f"{path.relative_to(ROOT).as_posix()}:{number}", line


def nodes_of(paths, kind):
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, kind):
                yield f"{path.relative_to(ROOT).as_posix()}:{node.lineno}", node


def test_only_the_rulebook_knows_which_game_it_is():
    for asking in ('{% if campaign.ruleset == "bx" %}', "key in ('lotfp', 'bx')", "if ruleset.armour_protects:"):
        assert ASKS_WHICH_GAME.search(asking)
    found = [place for place, line in lines_of([*MODULES, *TEMPLATES]) if ASKS_WHICH_GAME.search(line)]
    # The table of moves keeps the released flags working.
    assert [place for place in found if not place.startswith(("rules/book/", "rules/moves.py"))] == []


def test_no_module_assumes_silver():
    """These names stay for the released interface. The project asks the rulebook's coinage."""
    imports = nodes_of(MODULES, ast.ImportFrom)
    assumed = {"show_money", "parse_money", "SILVER", "GOLD"}
    assert [place for place, node in imports if assumed & {each.name for each in node.names}] == []


def test_no_form_lives_in_a_view_module():
    classes = nodes_of([path for path in MODULES if "views" in path.with_suffix("").parts], ast.ClassDef)
    assert [place for place, node in classes if any("Form" in ast.unparse(base) for base in node.bases)] == []


def test_no_template_line_is_too_long_to_read():
    assert [place for place, line in lines_of(TEMPLATES) if len(line) > LONGEST_TEMPLATE_LINE] == []
