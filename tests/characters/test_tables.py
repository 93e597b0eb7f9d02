import pytest

from characters.models import Roll
from characters.queries.rulebook import rules_in_force
from characters.queries.tables import struck_rows
from characters.services.house_rules import save_house_rules
from characters.services.tables import remove_table, roll_on_table, save_table, strike_rows
from rules.basics.dice import ScriptedDice
from rules.basics.errors import RuleError
from rules.tables.reader import read_table
from tests.characters.house_rules.pages import Editor

WEATHER = "Weather (2d6)\n2-5 Rain for 1d4 days\n6–9 Cloud\n10+ Sun"
RUMOURS = "The well is dry // False\nThe miler is in debt to the abbey\nThe ford is watched"


def add(table, name, text, **more):
    return save_table(seat=table.seat(), name=name, reading=read_table(text), **more)


def draw(table, key, *faces, secret=False):
    return roll_on_table(seat=table.seat(), key=key, dice=ScriptedDice(faces), secret=secret)[0].outcome


def struck(table, key="rumours"):
    rows = table.rulebook.random_tables[key].marked
    return sorted(rows[mark].text for mark in rows.keys() & struck_rows(table.campaign).marks)


def test_a_pasted_table_is_previewed_named_after_its_title_and_saved(table):
    editor = Editor(table, "new_table")
    preview = editor.client.post(editor.address, editor.values | {"rows": WEATHER, "preview": "1"})
    assert [round(chance, 4) for _, chance in preview.context["rows"]] == [0.2778, 0.5556, 0.1667]
    editor.save(rows=WEATHER)
    assert draw(table, "house_weather", 1, 2, 3) == "Rain for 3 days"


@pytest.mark.parametrize(
    ("rows", "name", "told"),
    [
        ("1-2 A\n4-6 B", "Odd", "a gap at 3"),
        ("1-4 A\n4-6 B", "Odd", "an overlap at 4"),
        ("A\nB", "", "Give the table a name"),
        ("A\nB", "rumours", "Two are named rumours"),
        ("A\nSee [Odd]", "Odd", "The tables go round in a circle: Odd → Odd"),
    ],
)
def test_a_table_that_cannot_be_saved_says_why_and_keeps_the_typing(table, rows, name, told):
    editor = Editor(table, "new_table").press(rows=rows, name=name)
    assert (editor.status, editor.values["rows"].strip()) == (422, rows) and told in editor.errors


@pytest.mark.parametrize("text", [WEATHER, RUMOURS, "d66\n11-33 Low\n34-66 High", "Take heed:\tnow\n1 A|B\n2 *C*"])
def test_saving_a_table_unchanged_changes_nothing(table, text):
    key = add(table, "Mine", text)
    before = rules_in_force(table.campaign).layer
    Editor(table, "edit_table", key).save()
    assert rules_in_force(table.campaign).layer == before


def test_one_table_leads_to_another(table):
    add(table, "Weather", WEATHER)
    key = add(table, "Road", "Nothing\n2d4 wolves. Roll on Weather")
    assert draw(table, key, 2, 3, 4, 6, 6) == "7 wolves. Roll on Weather → Weather: Sun"


def test_a_drawn_row_is_struck_stays_so_when_mended_and_can_be_put_back(table):
    add(table, "Rumours", RUMOURS, key="rumours", strikes=True)
    assert [draw(table, "rumours", 1), draw(table, "rumours", 1)] == ["The well is dry", RUMOURS.split("\n")[1]]
    Editor(table, "edit_table", "rumours").save(
        rows="A new one\nThe miller is in debt to the abbey\nThe ford is watched"
    )
    assert struck(table) == ["The miller is in debt to the abbey"]
    marks = list(table.rulebook.random_tables["rumours"].marked)
    for _ in range(2):
        strike_rows(seat=table.seat(), key="rumours", marks=marks, struck=True)
    assert Roll.objects.filter(kind="struck").count() == 2
    with pytest.raises(RuleError, match="no row left"):
        draw(table, "rumours", 1)
    table.client().post(table.url("strike_rows", "rumours"), {"row": marks[1:]})
    assert struck(table) == ["A new one"]


def test_only_an_open_draw_reaches_a_player(table):
    key = add(table, "Omens", "A crow\nAn owl")
    draw(table, key, 1), draw(table, key, 2, secret=True)
    log = table.client(table.player).get(table.url("dice_log")).text
    assert ("A crow" in log, "An owl" in log) == (True, False)


def test_a_table_that_an_activity_draws_on_stays_and_the_books_own_goes_back(table):
    key = add(table, "Omens", "A crow\nAn owl")
    watch = {"name": "Watch birds", "outcomes": [{"text": "An omen", "table": key}]}
    save_house_rules(seat=table.seat(), layer=rules_in_force(table.campaign).layer | {"activities": [watch]})
    with pytest.raises(RuleError, match="Watch birds would have no Omens"):
        remove_table(seat=table.seat(), key=key)
    add(table, "Rumours", RUMOURS, key="rumours", strikes=True)
    remove_table(seat=table.seat(), key="rumours")
    assert table.rulebook.random_tables["rumours"].rows == ()
