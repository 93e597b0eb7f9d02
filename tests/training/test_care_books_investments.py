import pytest

from rules.basics.dice import ScriptedDice
from rules.basics.errors import RuleError
from rules.character.facts import Kind
from rules.character.health import wound
from tests.training.steps import change, empress_only, osric, roll, send_away, stealth
from training.services.care import start_care


@empress_only
def test_long_care_has_one_check_and_a_daily_cost(table):
    patient, healer = osric(table), table.add("Hob", skills={"medicine": 4})

    def treat():
        return start_care(seat=table.seat(), patient_id=patient.pk, healer_id=healer.pk, dice=ScriptedDice([4, 2, 3]))

    change(table, patient, wound, 9)
    assert "Hob · 1d6 ≤ 4 · 67%" in table.client().get(table.url("start_care", patient)).text
    treat()
    with pytest.raises(RuleError, match="one check"):
        treat()
    assert "Tended by Hob for 5 sp a day" in table.client(table.player).get(table.url("training", patient)).text
    roll(table, 3)
    assert (table.sheet(patient).hit_points, table.sheet(patient).purse) == (2, 1100)


@empress_only
def test_books_are_limited_and_raise_a_skill_by_study(table):
    table.set_options(book_topics=1)
    scholar, client = osric(table, skills={"scholarship": 3}), table.client()
    client.post(table.url("books", scholar), {"topic": "Crypts", "kept": "home"})
    assert "allows 1 book skill" in client.post(table.url("books", scholar), {"topic": "Eels", "kept": "home"}).text
    with pytest.raises(RuleError, match=r"has no books on “crpyts”\. Name the study after one of these: Crypts"):
        send_away(table, [scholar], 0, 6, "study", "crpyts", table.player)
    send_away(table, [scholar], 0, 6, "study", "crypts", table.player)
    roll(table)
    assert table.sheet(scholar).tally.of(Kind.BOOK) == {"Crypts": 3}


def test_money_goes_into_an_investment_grows_and_comes_out(table):
    character, client = osric(table), table.client()

    def move(silver):
        return client.post(table.url("investments", character), {"name": "Mill", "risk": "stable", "copper": silver})

    assert "The purse holds 120 sp, which is less" in move(200).text
    move(100)
    roll(table, 365, 8)
    assert "Mill is worth 104 sp" in move(-105).text
    move(-104)
    assert table.sheet(character).purse == 1240


def test_a_field_roll_costs_no_time_or_money(table):
    character = osric(table)
    table.client().post(table.url("field_training", character), {"goal": "skill:stealth", "table_dice": "13"})
    assert (stealth(table, character), table.sheet(character).purse, table.campaign.day) == (4, 1200, 0)
