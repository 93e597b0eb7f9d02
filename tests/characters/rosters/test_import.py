import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from characters.models import Character, Roll
from characters.queries.history import GROWTH
from characters.rosters.reader import read_file
from characters.services.creation import add_characters, items_from, newcomer
from characters.services.house_rules import save_house_rules
from characters.services.recorder import open_recorder
from characters.services.rosters import import_roster
from rules.basics.dice import RandomDice
from rules.book.files import read_rules
from rules.character.advancement import gain_level
from rules.character.creation import random_character
from rules.character.facts import THIRDS, Change, Kind
from rules.character.gear import Gear
from rules.character.opening import Opening, opening_balance
from rules.character.sheet import Sheet
from rules.downtime.summary import sheet_summary
from tests.characters.rosters.spreadsheets import xlsx
from tests.characters.rosters.test_files import HEADINGS, MAUD, ROWS, SAMPLES, TEXT


def send(table, **values):
    return table.client().post(table.url("import_roster"), values)


def confirm(table, preview, **values):
    return send(table, **{"text": preview.context["form"]["text"].value(), "import": preview.context["mark"], **values})


def names():
    return list(Character.objects.order_by("pk").values_list("name", flat=True))


def test_a_file_is_previewed_and_then_stored_once(table):
    preview = send(table, file=SimpleUploadedFile("party.xlsx", xlsx(ROWS)))
    assert "Ysolde Pärn" in preview.text and not names()
    assert [confirm(table, preview).status_code for _ in range(2)] == [302, 422]
    assert names() == [row[0] for row in ROWS[1:]]
    osric = table.sheet(Character.objects.get(name="Osric Vane"))
    assert (osric.skill("stealth").level, osric.unspent_points, Roll.objects.count()) == (3, 0, 0)


def test_a_second_press_of_import_gets_the_first_answer(table):
    preview = send(table, text=TEXT)
    assert [confirm(table, preview, press_key="one", copies="on").status_code for _ in range(2)] == [302, 302]
    assert names() == [row[0] for row in ROWS[1:]]
    assert "all in the campaign already" in confirm(table, preview, press_key="another").text


def test_the_preview_shows_the_columns_armour_class_attacks_and_purse(bx_table):
    text = "Name,Class,STR,DEX,CON,INT,WIS,CHA,XP,Gear,Notes (DM)\n"
    text += "Hild,Fighter 2,13,9,9,9,9,9,2345,Plate; Sword; 12 gp,A spy"
    preview = send(bx_table, text=text)
    [row] = preview.context["rows"]
    assert (row["armour_class"], row["attacks"]) == (16, ["Sword: +1 (1d8+1)"])
    assert "12 gp" in preview.text and "<dd>the referee’s notes</dd>" in preview.text
    confirm(bx_table, preview)
    hild = Character.objects.get()
    assert (hild.notes, hild.referee_notes) == ("", "A spy")
    assert [fact.note for fact in hild.facts.filter(GROWTH) if fact.kind == Kind.XP] == ["2,345 XP"]


def test_an_export_reads_back_after_a_level_is_lost_with_points_unspent(lotfp_table):
    book = lotfp_table.rulebook
    opening = Opening(dict.fromkeys(book.ruleset.attributes, 10), {book.paths["specialist"]: 1}, unspent=6 * THIRDS)
    [annika] = add_characters(seat=lotfp_table.seat(), newcomers=[newcomer("Annika", opening_balance(book, opening))])
    [entry] = read_file(lotfp_table.client().get(lotfp_table.url("export_roster")).content, book).entries
    assert Sheet(book, entry.totals).unspent_points == lotfp_table.sheet(annika).unspent_points == 6


def test_typing_in_reads_gear_coins_and_percentages_as_a_roster_does(bx_table):
    typed = {f"score.{key}": 10 for key in bx_table.rulebook.ruleset.attributes}
    typed |= {"name": "Wick", "class": "thief", "class_level": 3, "purse": "5", "skill.open_locks": 40}
    typed["gear"] = "Dagger\nLeather, lantern, 14 gp, Flail"
    page = bx_table.client().post(bx_table.url("type_in_character"), typed, follow=True)
    wick = Character.objects.get()
    sheet = bx_table.sheet(wick)
    assert (sheet.purse, sheet.skill("open_locks").level, sheet.skill("move_silently").level) == (1900, 40, 30)
    assert list(wick.items.order_by("pk").values_list("kind", flat=True)) == ["melee", "armour", "gear", "melee"]
    assert "“Flail” does 1d6" in page.text


def test_bad_rows_are_named_and_nothing_is_written_until_they_are_settled(table):
    preview = send(table, text=TEXT.replace("Maud Harrow", "").replace("Tinker", "Smithing"))
    assert "Row 2, column A (Name): The character has no name." in preview.text
    assert "Row 3, column J (Skills): “Smithing” is not a skill" in preview.text
    assert confirm(table, preview).status_code == 422 and not names()
    assert "has changed" in confirm(table, preview, text=TEXT).text and not names()
    confirm(table, preview, leave_out="on")
    assert names() == ["Ysolde Pärn", "Wren", "Piers the Linkboy"]


def test_a_character_imported_twice_is_offered_as_a_copy(table):
    maud = table.add("MAUD HARROW")
    preview = send(table, text=f"{HEADINGS}\n{MAUD}")
    assert "Already in the campaign" in preview.text and "nobody new" in confirm(table, preview).text
    confirm(table, preview, copies="on")
    assert names() == ["MAUD HARROW", "Maud Harrow (copy)"]
    assert table.sheet(maud).class_line == "Specialist 1"


def test_a_named_player_gains_no_access(table):
    confirm(table, send(table, text=f"{HEADINGS},Player\n{MAUD},player"))
    assert list(Character.objects.values_list("player_name", "owner")) == [("player", None)]


def test_more_than_a_campaign_holds_is_refused_with_the_typing_kept(table):
    refused = send(table, text=f"{HEADINGS}\n" + f"{MAUD}\n" * 1001)
    assert "at most 1,000 characters" in refused.text and MAUD in refused.text


def test_the_template_reads_without_a_remark(any_table):
    table = any_table
    roster = read_file(table.client().get(table.url("roster_template")).content, table.rulebook)
    assert (len(roster.entries), roster.problems, roster.remarks) == (1, [], [])


def test_a_house_class_is_imported_and_its_export_reads_back(bx_table):
    _, house_rules = read_rules((SAMPLES / "marches.toml").read_text(encoding="utf-8"))
    save_house_rules(seat=bx_table.seat(), layer=house_rules)
    book = bx_table.rulebook
    entries = read_file((SAMPLES / "party-marches.csv").read_bytes(), book).entries
    sheets = [
        sheet_summary(each.name, bx_table.sheet(each)) for each in import_roster(seat=bx_table.seat(), entries=entries)
    ]
    exported = read_file(bx_table.client().get(bx_table.url("export_roster")).content, book)
    assert (exported.problems, exported.remarks) == ([], [])
    assert all(sheet_summary(each.name, Sheet(book, each.totals)) in sheets for each in exported.entries)
    assert (len(exported.entries), sheets[-1]["classes"]) == (5, {"Ranger": 4})


@pytest.mark.parametrize(
    ("which", "options"),
    [
        ("table", {"saves": "field"}),
        ("table", {"d20_skills": True, "naturalism": "merged"}),
        ("lotfp_table", {}),
        ("bx_table", {}),
    ],
)
def test_an_export_reads_back_the_same(db, request, which, options):
    table, dice = request.getfixturevalue(which), RandomDice(3)
    table.set_options(**options)
    gear = [Gear("=Blade; of (Doom)", 2, "melee", damage="1d8"), Gear("Coat", kind="armour", armour="chain")]
    gear.append(Gear("Ring", modifiers={"armour_class": 1, "saves": 1, "hit_points": 3}))
    fields = {"notes": '=1+1\n"Two", lines', "referee_notes": "'@x", "group": "-A", "status": "benched", "hidden": True}
    made = [
        newcomer(f"=A{n:02}", random_character(table.rulebook, dice, min(n, 7))[0], items_from(gear), **fields)
        for n in range(14)
    ]
    characters = add_characters(seat=table.seat(), newcomers=made)
    with open_recorder(table.seat()) as recorder:
        for character in characters[1:]:
            sheet = recorder.sheet(character)
            changes = [Change(Kind.WOUNDS, "", 9), Change(Kind.COIN, "", -1235), Change(Kind.ADJUST, "attack", -1)]
            recorder.record(character, changes + gain_level(sheet, next(iter(sheet.levels)), dice, "training"), "")

    content = table.client().get(table.url("export_roster")).content
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "@"))]
    roster = read_file(content, table.rulebook)
    assert (roster.problems, roster.remarks) == ([], [])
    for entry, character in zip(roster.entries, characters, strict=True):
        read_back = sheet_summary(entry.name, Sheet(table.rulebook, entry.totals))
        assert read_back == sheet_summary(character.name, table.sheet(character))
        assert (entry.gear, entry.fields["notes"], entry.fields["referee_notes"]) == (gear, fields["notes"], "'@x")
        assert (entry.fields["group"], entry.fields["hidden"]) == ("-A", True)
