from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from campaigns.models import Turn
from characters.models import Roll
from rules.basics.dice import RandomDice
from rules.basics.errors import Conflict
from rules.character.health import die, take_back_death
from tests.cast import Table
from tests.training.steps import FAIL, HTMX, PASS, agnes, book, change, empress_only, osric, roll, standing, stealth
from training.services.turns import advance_clock, undo_turn


def press(table, client=None, **seen):
    return (client or table.client()).post(table.url("roll_turn"), {"from_day": 0, "days": 7, **seen})


def test_six_days_roll_nothing_and_the_seventh_rolls_four_dice(table):
    character = osric(table)
    book(table, character, stop_attempts=1)
    roll(table, 6)
    assert not Roll.objects.exists()
    roll(table, 1, 3, 4, 2, 4)
    rolled = Roll.objects.get()
    assert (rolled.faces, rolled.target, rolled.day, stealth(table, character)) == ([3, 4, 2, 4], 13, 6, 4)


@empress_only
def test_a_months_combat_brings_the_level_and_its_hit_die(table):
    maud = table.add("Maud", {"warrior": 2})
    book(table, maud, "class:warrior", stop_attempts=1)
    turn = roll(table, 28, 2, 3, 4, 7)
    assert (table.sheet(maud).class_line, table.sheet(maud).max_hit_points) == ("Warrior 3", 6 + 7 + 1)
    page = table.client(table.player).get(table.url("report", turn)).text
    assert "Warrior 3, +8 hp" in page and "9 ≤ 13" in page


def test_a_second_press_is_told_that_the_clock_has_moved(table):
    for number in range(6):
        book(table, osric(table, f"Osric {number}"))
    first, second = press(table), press(table)
    assert (first.status_code, second.status_code) == (302, 409)
    assert "The clock has moved" in second.text
    assert (standing(table)[0], Roll.objects.filter(kind="training").count()) == (7, 6)


def test_a_press_from_before_a_turn_and_its_undo_does_nothing(table):
    undo_turn(seat=table.seat(), turn_id=roll(table).pk)
    assert press(table, marker=0).status_code == 409
    assert standing(table)[0] == 0


def test_two_referees_pressing_at_once_make_one_turn(committed_db):
    table, both_ready = Table(), Barrier(2)
    for number in range(6):
        book(table, osric(table, f"Osric {number}"))

    def press_at_once(seat):
        both_ready.wait()
        try:
            return type(advance_clock(seat=seat, from_day=0, days=7, dice=RandomDice()))
        except Conflict:
            return Conflict
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(press_at_once, [table.seat(), table.seat()])) == {Turn, Conflict}
    assert (standing(table)[0], Roll.objects.filter(kind="training").count()) == (7, 6)


def test_an_error_at_the_seventeenth_of_thirty_applies_nothing(table):
    for number in range(30):
        book(table, osric(table, f"Osric {number}"))
    before = standing(table)
    with pytest.raises(IndexError):
        roll(table, 7, *PASS * 16)
    assert (standing(table), Turn.objects.count(), Roll.objects.count()) == (before, 0, 0)


def test_an_error_in_storing_applies_nothing(table, monkeypatch):
    book(table, osric(table), tutor=agnes(table))
    before = standing(table)
    monkeypatch.setattr(Roll.objects, "bulk_create", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        roll(table, 7, *PASS)
    assert standing(table) == before


def test_a_short_purse_is_flagged_in_the_preview_and_halts_the_order(table):
    character = osric(table)
    order = book(table, character, stop_attempts=3, tutor=agnes(table))
    table.add("Idle Ida")
    page = table.client().get(table.url("roll_turn"), {"days": 21}).text
    assert "15 Apr" in page and "Osric Vane has 20 sp, and Mother Agnes asks 50 sp" in page and "1 idle" in page
    assert not Roll.objects.exists()
    turn = roll(table, 21, *FAIL, *PASS)
    order.refresh_from_db()
    assert (table.sheet(character).purse, order.state, order.attempts) == (200, "halted", 2)
    assert "halts" in table.client().get(table.url("report", turn)).text


@empress_only
def test_a_death_taken_back_brings_back_the_character_and_the_order(table):
    maud = table.add("Maud", {"warrior": 2}, flat_hit_points=True)
    book(table, maud, "class:warrior", stop_attempts=1)
    roll(table, 10)
    change(table, maud, die)
    roll(table, 7)
    assert "Maud" not in table.client().get(table.url("planner")).text
    change(table, maud, take_back_death)
    roll(table, 18, 1, 1, 1)
    assert table.sheet(maud).level == 3
    assert list(maud.facts.filter(kind="death", voided=False).values_list("amount", flat=True).order_by("pk")) == [
        1,
        -1,
    ]


def test_living_costs_spare_npcs_and_the_retired(table):
    table.set_options(living_cost=10)
    party = [table.add("A", silver=5), table.add("B", silver=5, npc=True), table.add("C", silver=5, status="retired")]
    roll(table)
    assert [table.sheet(each).purse for each in party] == [-20, 50, 50]
    assert "(debt)" in table.client().get(table.url("planner")).text


def test_skipping_ahead_stops_at_the_next_success(table):
    book(table, osric(table), stop_on_success=True)
    assert roll(table, 84, *FAIL, *FAIL, *PASS, until="success").days == 21


@pytest.mark.parametrize(
    ("asked", "days"), [({"weeks": 2, "days": 3}, 17), ({"date": "1 May"}, 30), ({"until": "halt"}, 84)]
)
def test_skip_ahead_leads_to_a_preview(table, asked, days):
    assert f"days={days}&" in table.client().post(table.url("skip_ahead"), asked)["Location"]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({}, "1 to 3,660"),
        ({"days": 3661}, "1 to 3,660"),
        ({"date": "1 May 1600"}, "not ahead"),
        ({"date": "?"}, "date"),
    ],
)
def test_a_bad_skip_names_its_cause(table, asked, cause):
    response = table.client().post(table.url("skip_ahead"), asked, headers=HTMX)
    assert response.status_code == 422 and cause in response.text


@pytest.mark.parametrize("until", ["", "any"])
@pytest.mark.parametrize("days", [0, -7, 3661, 10**30, -(10**30)])
def test_a_turn_of_a_bad_length_names_the_limit(table, days, until):
    response = table.client().post(table.url("roll_turn"), {"from_day": 0, "days": days, "until": until}, headers=HTMX)
    assert response.status_code == 422 and "1 to 3,660" in response.text


def test_the_report_copies_as_markdown_without_secrets_or_markup(table):
    book(table, osric(table, "*@everyone* [x](y)"), stop_attempts=1)
    book(table, osric(table, "Spy", hidden=True), stop_attempts=1)
    book(table, osric(table, "Plotter"), stop_attempts=1, secrecy=1)
    text = table.client().get(table.url("report", roll(table, 7, *PASS * 3))).context["markdown"]
    assert text == (
        "## 1–7 April 1632\n\n- **\\*\\@\u200beveryone\\* \\[x\\]\\(y\\)**: "
        "Stealth → 4, 4d6 (1 1 1 1) 4 ≤ 13. ✓ Stealth 3 → 4"
    )


def test_skipping_ahead_stops_when_an_order_ends(table):
    character = osric(table)
    book(table, character, stop_attempts=2)
    book(table, character, "skill:climb", stop_level=6)
    assert roll(table, 365, *FAIL * 2, until="end").days == 14
