import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.book.listcheck import check_lists
from rules.book.rulebook import build_rulebook
from rules.book.rulesets import RULESETS
from rules.character.advancement import gain_level, level_0_hit_points
from rules.character.facts import Tally
from rules.character.gear import armour_figures, load_of
from rules.character.sheet import Sheet
from rules.data import shipped_lists
from rules.downtime.investments import risks
from rules.downtime.summary import sheet_summary
from rules.monsters.averages import averages_of
from tests.rules.sheets import opening_changes

CELLS = ["", " ", "0", "1", "-1", "7", "999", "1.5", "1e3", "d6", "x", "level", "mage", "nerve", "1,1", '"', "٣"]


def work_out_every_sheet(lists):
    dice = RandomDice(seed=1)
    for ruleset in RULESETS:
        book = build_rulebook(ruleset, lists=lists)
        risks(book)
        averages_of(book).at(25)
        for path in book.paths.values():
            sheet = Sheet(book, Tally().plus(opening_changes(book, {}, silver=5000)))
            level_0_hit_points(sheet, dice)
            for _ in range(2):
                sheet = sheet.after(gain_level(sheet, path, dice))
            sheet_summary("Osric", sheet)
            load_of(sheet, [])
            armour_figures(sheet, [])


def test_the_shipped_lists_pass():
    check_lists(shipped_lists())


@settings(max_examples=40)
@given(st.data())
def test_any_edit_of_a_table_that_passes_breaks_no_sheet(data):
    tables = [dict(table) for table in shipped_lists()["tables"]]
    table = data.draw(st.sampled_from(tables))
    lines = [line.split(",") for line in table["rows"].splitlines()]
    line = data.draw(st.sampled_from(lines))
    if data.draw(st.integers(0, 4)):
        line[data.draw(st.integers(0, len(line) - 1))] = data.draw(st.sampled_from(CELLS))
    else:
        lines.remove(line)
    table["rows"] = "\n".join(map(",".join, lines))
    lists = {**shipped_lists(), "tables": tables}
    try:
        check_lists(lists)
    except RuleError:
        assume(False)
    work_out_every_sheet(lists)


def test_imported_lists_need_the_numbers_of_their_own_ruleset_only():
    """So that an export still opens after a ruleset has been added."""
    shipped = shipped_lists()
    numbers = next(table for table in shipped["tables"] if table["key"] == "numbers")
    older = numbers | {"rows": "\n".join(",".join(line.split(",")[:2]) for line in numbers["rows"].splitlines())}
    lists = shipped | {"tables": [older if table is numbers else table for table in shipped["tables"]]}
    check_lists(lists, imported_for="empress")
    for ruleset in ("", "lotfp"):
        with pytest.raises(RuleError, match="must name these columns, with commas between: lotfp"):
            check_lists(lists, imported_for=ruleset)
