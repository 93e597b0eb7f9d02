import csv
import io
import json
from datetime import date
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from characters.rosters.files import MAX_BYTES, MAX_UNPACKED
from characters.rosters.reader import read_file
from rules.basics.errors import RuleError
from rules.book.rulebook import build_rulebook
from tests.characters.rosters.spreadsheets import ods, xlsx, zipped

SAMPLES = Path(__file__).with_name("samples")
BOOK = build_rulebook("empress")
TEXT = (SAMPLES / "party-empress.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(TEXT)))
HEADINGS, MAUD = TEXT.splitlines()[:2]


def read(content):
    return read_file(content.encode() if isinstance(content, str) else content, BOOK)


def sheets(content):
    roster = read(content)
    assert not roster.problems
    return [(entry.name, entry.totals.totals) for entry in roster.entries]


def joined(separator, rows=ROWS, edge=""):
    return "".join(edge + separator.join(row) + edge + "\n" for row in rows)


def roster_command(*arguments):
    out = io.StringIO()
    call_command("roster", *map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


@pytest.mark.parametrize("ruleset", ["empress", "lotfp"])
def test_the_command_gives_the_sample_sheets_without_a_database(ruleset):
    expected = json.loads((SAMPLES / f"party-{ruleset}.json").read_text(encoding="utf-8"))
    printed = json.loads(roster_command(SAMPLES / f"party-{ruleset}.csv", "--rules", ruleset, "--json"))
    assert [{key: sheet[key] for key in expected[0]} for sheet in printed] == expected
    assert expected[-1]["name"] in roster_command(SAMPLES / f"party-{ruleset}.csv", "--rules", ruleset)


def test_the_command_goes_by_a_file_of_house_rules():
    expected = json.loads((SAMPLES / "party-marches.json").read_text(encoding="utf-8"))
    printed = json.loads(roster_command(SAMPLES / "party-marches.csv", "--rules", SAMPLES / "marches.toml", "--json"))
    for sheet, wanted in zip(printed, expected, strict=True):
        assert wanted["skills"].items() <= sheet["skills"].items()
        assert {key: sheet[key] for key in wanted} == wanted | {"skills": sheet["skills"]}


@pytest.mark.parametrize("name", ["Fighter/Thief", "Half-Elf", "Knight of St. John", "Ведьмак", "Elf Ranger", "Mage"])
def test_a_house_class_is_read_whatever_its_name(tmp_path, name):
    rules, roster = tmp_path / "house.toml", tmp_path / "party.csv"
    rules.write_text(f'extends = "bx"\n[[classes]]\nname = "{name}"\nlike = "Thief"\n', encoding="utf-8")
    rows = f"Name,Class,Level,STR,DEX,CON,INT,WIS,CHA\nA,{name} 3,,9,9,9,9,9,9\nB,{name.lower()},3,9,9,9,9,9,9"
    roster.write_text(rows, encoding="utf-8")
    printed = json.loads(roster_command(roster, "--rules", rules, "--json"))
    assert [(sheet["classes"], sheet["skills"]["Open Locks"]) for sheet in printed] == [({name: 3}, 25)] * 2


def test_the_command_says_what_is_wrong(tmp_path):
    with pytest.raises(CommandError, match="Cannot read"):
        roster_command(tmp_path / "missing.csv")
    with pytest.raises(CommandError, match="looks like a roster for LotFP"):
        roster_command(SAMPLES / "party-lotfp.csv", "--rules", "empress")
    (tmp_path / "bad.csv").write_text(TEXT.replace(",15,", ",lots,", 1), encoding="utf-8")
    with pytest.raises(CommandError, match=r"Row 2, column C \(Toughness\): “lots” is not a number"):
        roster_command(tmp_path / "bad.csv")


FORMS = {
    "tabs": joined("\t"),
    "semicolons, with a list left unquoted": joined(";"),
    "markdown": joined(" | ", [ROWS[0], ["---"] * 10, *ROWS[1:]], edge="|"),
    "windows": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": joined("\t").encode("utf-16"),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "title, gaps and footnote": "Our party, 1632\n\n" + TEXT.replace("\n", "\n,,,\n") + "Last changed in May\n",
    "repeated headings and a total": TEXT.replace("Wren", f"{HEADINGS}\nWren") + "Total,,52,60,58,54,64,51,53,\n",
    "columns in another order": joined(",", [row[::-1] for row in ROWS]),
    "short headings": TEXT.replace(HEADINGS, "CHARACTER:,class/level,tou,Agi,DEX,Int.,Per,Nerve (3d6),cha,skills"),
    "xlsx": xlsx([["Our party"], [], *ROWS]),
    "ods": ods(ROWS),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_roster_as_people_save_it_reads_the_same(form):
    assert sheets(FORMS[form]) == sheets(TEXT) == sheets(read(FORMS[form]).text)


@pytest.mark.parametrize("make", [xlsx, ods])
def test_a_stray_far_off_cell_is_passed_over_with_a_remark(make):
    roster = read(make(ROWS, stray="oops"))
    assert len(roster.entries) == 5 and len(roster.text) < 500
    assert roster.remarks == ["Row 1048576 (“oops”) is not a character, and was passed over."]


def test_hit_points_that_a_spreadsheet_took_for_a_date_are_named():
    [problem] = read(xlsx([[*ROWS[0], "HP"], [*ROWS[1], date(2026, 4, 9)]])).problems
    assert "turned this into the date 2026-04-09" in problem.cause


def test_a_nickname_in_quotes_is_text():
    assert sheets(joined("\t").replace("Wren", '"Red" Wren'))[3][0] == '"Red" Wren'


@pytest.mark.parametrize(
    ("code_page", "names"),
    [
        ("cp1251", ["Добрыня"]),
        ("cp1251", ["Иван", "Ольга", "Алёша"]),
        ("cp1250", ["Michał"]),
        ("cp1250", ["Łukasz Wąsik", "Żaneta"]),
        ("cp1252", ["Søren", "Éowa", "Niño"]),
    ],
)
def test_names_saved_by_windows_are_whole(code_page, names):
    text = "\r\n".join([HEADINGS, *(MAUD.replace("Maud Harrow", name) for name in names)])
    assert [entry.name for entry in read(text.encode(code_page)).entries] == names


def test_five_thousand_records_are_read():
    assert len(read(f"{HEADINGS}\n" + f"{MAUD}\n" * 5000).entries) == 5000


def test_five_megabytes_are_read():
    assert sheets(TEXT.encode().ljust(MAX_BYTES - 1).replace(b" " * 100, b" " * 99 + b"\n") + b"\n") == sheets(TEXT)


REFUSED = {
    "at most 5,000": f"{HEADINGS}\n" + f"{MAUD}\n" * 5001,
    "at most 5 MB": TEXT.encode().ljust(MAX_BYTES + 1),
    "unpacks to more than 50 MB": zipped("content.xml", " " * (MAX_UNPACKED + 1)),
    "over 200 cells": HEADINGS + ",x" * 191,
    "empty": "\n\n",
    "no character below": HEADINGS,
    "No row of headings": MAUD,
    "no heading for Nerve": TEXT.replace("Nerve", "Luck"),
    "mean the same": f"{HEADINGS},Dex\n{MAUD},3",
    "run down the side": joined(",", list(zip(*ROWS, strict=True))),
    "Row 2 opens a quotation mark": TEXT.replace(MAUD, f'{MAUD}"Climb 2'),
    "damaged": xlsx(ROWS)[:900],
    "not an xlsx or ods": zipped("word/document.xml", "<a/>"),
    "Save it as xlsx": b"\xd0\xcf\x11\xe0" + bytes(100),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(cause):
    with pytest.raises(RuleError, match=cause):
        read(REFUSED[cause])
