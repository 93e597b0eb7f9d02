"""Taking back what an expedition brought."""

import pytest

from rules.character.advancement import gain_level, mark_save
from rules.character.health import wound
from rules.character.purse import payment
from tests.training.steps import change, come_back, empress_only, osric, roll, send_away, standing
from training.services.turns import undo_turn
from whetstone.verification import faults_in


def take_back(table):
    address = table.url("take_back_homecoming")
    asked = table.client().get(address)
    return asked.text, lambda: table.client().post(address, asked.context["form"].initial)


@empress_only
def test_all_that_it_brought_goes_and_can_be_entered_again(table):
    table.set_options(saves="field")
    thief, fallen = osric(table, "Thief"), osric(table, "Fallen")
    absence, _ = send_away(table, [thief, fallen], 0, 20)
    roll(table, 21)
    before = standing(table)
    members = {thief: {"hit_points": 2, "field_goal": "skill:climb", "saves_made": "wits"}, fallen: {"died": "on"}}
    come_back(table, members, absence, treasure="3000", xp=900)()
    assert standing(table) != before
    assert take_back(table)[1]().url == f"{table.url('homecoming')}?absence={absence.pk}"
    assert standing(table) == before
    assert list(thief.rolls.values_list("voided", flat=True)) == [True]
    come_back(table, {thief: {}, fallen: {}}, absence, treasure="300")()
    assert [table.sheet(each).purse for each in (thief, fallen)] == [2700, 2700]
    assert not list(faults_in(table.campaign.pk))


def test_a_second_press_leaves_the_return_before_alone(table):
    character = osric(table)
    come_back(table, {character: {}}, days=7, xp=100)()
    come_back(table, {character: {}}, days=7, xp=50, move_clock="")()
    _, press = take_back(table)
    assert (press().status_code, press().status_code) == (302, 409)
    assert table.sheet(character).xp == 100


def test_later_turns_must_be_undone_first(table):
    character = osric(table)
    assert "Nobody has come back" in take_back(table)[0]
    come_back(table, {character: {"hit_points": 1}}, days=7)()
    _, press = take_back(table)
    roll(table)
    assert "since the return from The Abbey. Undo those turns first" in press().text
    undo_turn(seat=table.seat())
    press()
    assert (standing(table)[0], table.sheet(character).wounds) == (7, 0)


@pytest.mark.parametrize(
    ("options", "later", "named"),
    [
        ({}, lambda sheet: wound(sheet, -2), "1 → 3 hp"),
        ({"advancement": "experience"}, lambda sheet: gain_level(sheet, next(iter(sheet.levels)), None, "xp"), "Spec"),
        ({"saves": "field"}, lambda sheet: mark_save(sheet, "wits", made=False), "Wits"),
    ],
)
@empress_only
def test_what_rests_on_it_is_named_and_goes_only_once_the_referee_was_told(table, options, later, named):
    table.set_options(**options)
    character = osric(table)
    before = standing(table)[1]
    come_back(table, {character: {"hit_points": 1, "saves_made": "wits"}}, days=7, xp=5000)()
    _, untold = take_back(table)
    change(table, character, later)
    assert untold().status_code == 409
    text, told = take_back(table)
    assert f"<li>Osric Vane: {named}" in text
    told()
    assert standing(table)[1] == before


def test_silver_that_was_spent_stays_spent(table):
    character = osric(table)
    come_back(table, {character: {}}, days=7, treasure="100")()
    change(table, character, lambda sheet: [payment(2000)])
    take_back(table)[1]()
    assert table.sheet(character).purse == -800
