"""A workbook with all that spreadsheets do to a table. samples/untidy.xlsx and .ods are it, saved by LibreOffice."""

import io

from openpyxl import Workbook


def untidy_workbook():
    book = Workbook()
    old, sheet = book.active, book.create_sheet("Party")
    headings = ["Name", "Player", "Class", "STR", "DEX", "CON", "INT", "WIS", "CHA", "HP", None, "XP", "Silver", "Gear"]
    old.title, old.sheet_state, book.active = "Last year", "hidden", 1
    old.append(headings)
    old.append(["Gerlach", "Sam", "Fighter 1", 3, 3, 3, 3, 3, 3])
    for row in [
        [*headings, "Plot", "Notes"],
        [*[None] * 9, "Now", "Max"],
        ["Gerlach", "Sam", "Fighter 2", 14, 9, 13, 8, 10, 11, 4, 9, "=2000+500", 10, "Sword", "A spy", '=""'],
        [*[None] * 13, "Chain mail"],
        ["Annika", None, "Specialist 1", 9, 13, 10, 14, 7, 12, 5, 5, 0, 20, "Dagger\nRope"],
        ["Annika", "Sam", "Specialist 1", 3, 3, 3, 3, 3, 3],
        ["Hirelings"],
        ["Tam", "Jo", "Cleric 1", 11, 8, 12, 10, 15, 13, 6, 6, "=NA()", 30],
        ["Quill", "Jo", "Magic-User 1", 6, 11, 9, 16, 12, 10, 3, 3, 0],
    ]:
        sheet.append(row)
    for merged in [*(f"{at}1:{at}2" for at in "ABCDEFGHILMNOP"), "J1:K1", "A3:A4", "B3:B5", "A7:N7", "M8:M9"]:
        sheet.merge_cells(merged)
    sheet.row_dimensions[6].hidden = sheet.column_dimensions["O"].hidden = True
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
