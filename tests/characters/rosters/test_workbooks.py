import pytest

from characters.rosters.files import spreadsheet_rows
from characters.rosters.reader import read_file, read_text
from rules.character.sheet import Sheet
from tests.characters.rosters.spreadsheets import ods, xlsx
from tests.characters.rosters.test_cells import BOOKS
from tests.characters.rosters.test_files import ROWS, SAMPLES, read
from tests.characters.rosters.untidy import untidy_workbook

BOOK = BOOKS["lotfp"]


@pytest.fixture(params=["untidy.xlsx", "untidy.ods"])
def roster(request):
    return read_file((SAMPLES / request.param).read_bytes(), BOOK)


def test_merged_cells_and_saved_formulas_are_read(roster):
    gerlach, annika = roster.entries
    sheet = Sheet(BOOK, gerlach.totals)
    assert (sheet.score("str"), sheet.hit_points, sheet.max_hit_points, sheet.xp) == (14, 4, 9, 2500)
    assert [item.name for item in gerlach.gear + annika.gear] == ["Sword", "Chain mail", "Dagger", "Rope"]
    assert annika.fields["player_name"] == "Sam"


def test_what_is_hidden_is_named_or_kept_from_players(roster):
    assert roster.remarks == [
        "The sheet “Last year” is hidden, and was not read.",
        "Row 6 (“Annika”) is hidden, and was not read.",
        "Row 7 (“Hirelings”) is not a character, and was passed over.",
    ]
    assert roster.entries[0].fields == {"player_name": "Sam", "referee_notes": "Plot (hidden): A spy"}


def test_an_error_and_a_shared_sum_are_named(roster):
    error, shared = map(str, roster.problems)
    assert error.startswith("Row 8, column L (XP): The spreadsheet shows the error #N/A")
    assert shared.startswith("Row 9, column M (Silver): This is part of the merged cell M8")


def test_the_text_to_mend_reads_as_the_file_did(roster):
    again = read_text(roster.text, BOOK)
    assert [(entry.changes, *entry[4:]) for entry in again.entries] == [
        (entry.changes, *entry[4:]) for entry in roster.entries
    ]
    assert again.problems == roster.problems


def test_a_formula_with_no_saved_value_is_named():
    problems = map(str, read_file(untidy_workbook(), BOOK).problems)
    assert any(each.startswith("Row 3, column L (XP): This formula has no saved value") for each in problems)


def test_excels_escapes_are_undone():
    [entry] = read(xlsx([[*ROWS[0], "Gear", "Notes"], [*ROWS[1], "Sword_x000D_\nShield", "a_x000D_\nb"]])).entries
    assert ([item.kind for item in entry.gear], entry.fields["notes"]) == (["melee", "shield"], "a\nb")


@pytest.mark.parametrize("make", [xlsx, ods])
def test_a_percentage_is_not_read_as_its_fraction(make):
    *_, row = spreadsheet_rows(make([["70%", "100%", "7%", "1"]]))
    assert list(row.cells.values()) == ["70%", "100%", "7%", "1"]
