import io
from datetime import date

import pytest
from openpyxl import Workbook

from bestiary.statblocks.reader import decode
from tests.bestiary.cast import read
from tests.bestiary.test_reader import outline

TABLE = [
    ["Monster", "HD", "AC", "Attack 1", "Damage 1", "Attack 2", "Damage 2", "Morale %", "Habitat"],
    ["Lion, Cave", "5.0", "6 [13]", "2 claws", "1d4+1", "bite", "1d10", "83%", "Hills;\ncaves"],
    ["Wolf", "2+2", "7 [12]", "bite", "1d6", None, None, "42%", None],
]
READ = [("Lion, Cave", 5, 5, 22, 3, 9, "2 × claws 1d4+1; bite 1d10"), ("Wolf", 2, 2, 11, 2, 6, "bite 1d6")]


def xlsx(rows, change=lambda sheet: None):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(file)
    return file.getvalue()


def csv(rows, separator):
    return "\r\n".join(separator.join(f'"{cell or ""}"' for cell in row) for row in rows).encode("utf-8-sig")


@pytest.mark.parametrize("title", [[], [["Beasts of the Marches"], []]], ids=["bare", "titled"])
@pytest.mark.parametrize("save", [xlsx, *(lambda rows, mark=mark: csv(rows, mark) for mark in ",;\t")])
def test_a_table_reads_the_same_however_it_is_saved(save, title):
    readings = read(decode(save([*title, *TABLE])))
    assert [outline(reading) for reading in readings] == READ
    assert "Habitat: Hills; caves" in readings[0].monster.notes
    assert not [reading.warnings for reading in readings if reading.warnings]


@pytest.mark.parametrize(
    ("cell", "value", "said"),
    [
        ("E3", date(2026, 1, 6), "Damage 1: The spreadsheet has made this the date 2026-01-06"),
        ("B3", date(2026, 1, 2), "HD: The spreadsheet has made this the date 2026-01-02"),
        ("H3", "#N/A", "Morale %: The spreadsheet shows the error #N/A"),
        ("B3", "=B2-3", "HD: This formula has no saved value"),
    ],
)
def test_a_cell_that_the_spreadsheet_spoilt_is_named(cell, value, said):
    lion, wolf = read(decode(xlsx(TABLE, lambda sheet: sheet.__setitem__(cell, value))))
    assert outline(lion) == READ[0]
    assert said in " ".join([wolf.problem, *wolf.warnings])


def test_a_hidden_row_is_read_with_a_warning():
    lion, wolf = read(decode(xlsx(TABLE, lambda sheet: setattr(sheet.row_dimensions[3], "hidden", True))))
    assert (lion.warnings, wolf.warnings) == ((), ("This row is hidden in the spreadsheet.",))
    assert outline(wolf) == READ[1]


def test_a_row_of_totals_is_no_monster():
    rows = [*TABLE, ["Total", 7, 13, *[None] * 6]]
    assert [outline(reading) for reading in read(decode(csv(rows, ",")))] == READ
