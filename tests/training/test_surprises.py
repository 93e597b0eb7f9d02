"""An undo, take-back or correction asks before it changes anyone's condition, and leaves no impossible total."""

import re
from html import unescape

import pytest

from bestiary.services import fighting, rounds
from characters.services.corrections import correct_figures, set_hit_points, take_back_death
from characters.services.danger import take_damage
from characters.services.house_rules import store_layer
from characters.services.levels import Award, award_xp
from characters.services.recorder import Unconfirmed
from characters.services.rolling import roll_trial
from rules.basics.dice import RandomDice, ScriptedDice, Throw, parse_expression
from rules.basics.errors import RuleError
from rules.character.checks import skill_check
from rules.character.purse import payment
from rules.character.trials import check_trial
from tests.bestiary.cast import Battle
from tests.training.steps import FAIL, HTMX, agnes, book, change, empress_only, osric, roll, standing
from training.queries.history import since_last_look
from training.services.corrections import correct_roll
from training.services.orders import resume_order
from training.services.turns import undo_turn
from whetstone.verification import faults_in


def hurt(table, character, damage, user=None):
    take_damage(seat=table.seat(user), character_id=character.pk, damage=damage)


def health(table, character):
    assert not list(faults_in(table.campaign.pk))
    sheet = table.sheet(character)
    return sheet.hit_points, sheet.max_hit_points, sheet.condition


def go_ahead(table, asked):
    """Sends the form on the page as it stands."""
    fields = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', asked.text.rpartition("<form")[2])
    return table.client().post(asked.request["PATH_INFO"], {name: unescape(value) for name, value in fields})


def healed_and_hurt_again(table):
    character = osric(table, hit_points=8)
    hurt(table, character, 7)
    turn = roll(table)
    hurt(table, character, 6)
    return character, turn


def test_an_undo_that_would_kill_names_them_and_takes_the_later_wound_too(lotfp_table):
    table = lotfp_table
    character, turn = healed_and_hurt_again(table)
    before = standing(table)
    with pytest.raises(Unconfirmed, match=r"Osric Vane would be dead at -5 hp.*leaves 1 of 8 hp"):
        undo_turn(seat=table.seat())
    assert standing(table) == before
    asked = table.client().get(table.url("undo_turn", turn))
    assert "would be dead at -5 hp" in asked.text and "8 → 2 hp" in asked.text
    assert go_ahead(table, asked).status_code == 302
    assert health(table, character) == (1, 8, "wounded")
    roll(table)
    assert health(table, character) == (8, 8, "well")


@empress_only
def test_an_undo_that_lays_someone_up_asks_and_the_week_rolled_again_mends_it(table):
    character, turn = healed_and_hurt_again(table)
    asked = table.client().post(table.url("undo_turn", turn))
    assert asked.status_code == 409 and "from 2 of 8 hp (standing) to -5 of 8 hp (critical)" in asked.text
    go_ahead(table, asked)
    assert health(table, character) == (-5, 8, "critical")
    roll(table)
    assert health(table, character) == (2, 8, "wounded")


@empress_only
def test_a_yes_answers_only_the_question_that_was_shown(table):
    character, turn = healed_and_hurt_again(table)
    asked = table.client().get(table.url("undo_turn", turn))
    hurt(table, character, 1)
    again = go_ahead(table, asked)
    assert again.status_code == 409 and "to -6 of 8 hp" in again.text
    assert health(table, character) == (1, 8, "wounded")


def test_players_are_told_of_a_week_undone(table):
    roll(table)
    undo_turn(seat=table.seat())
    for user in (table.player, table.fellow):
        (news,) = since_last_look(table.seat(user))
        assert re.match(r"⚠ The turn of 1 April 1632 to 7 April 1632 was undone", news.text)


@pytest.mark.parametrize(
    ("damage", "maximum", "left"), [(10, 6, 2), (2, 6, 6), (0, 6, 6), (0, 20, 20), (10, 20, 2), (13, 1, -1)]
)
def test_correcting_the_maximum_wounds_nobody(table, damage, maximum, left):
    character = osric(table, hit_points=12)
    hurt(table, character, damage)
    figures = {"seen": {"hit_points": 12}, "wanted": {"hit_points": maximum}}
    correct_figures(seat=table.seat(), character_id=character.pk, reason="Miscounted", **figures)
    assert health(table, character)[:2] == (left, maximum)


def wounded_in_a_fight(table, damage):
    battle = Battle(table)
    battle.add("1", 4, 4, 4, 4)
    battle.do(rounds.start_fight, 3, 3)
    battle.do(fighting.wound, amounts={1: (parse_expression(str(damage)), False)})
    return battle


@empress_only
def test_healing_on_the_sheet_mends_only_what_a_take_back_leaves(table):
    battle = Battle(table)
    hurt(table, battle.maud, 1)
    battle.add("1", 4, 4, 4, 4)
    battle.do(rounds.start_fight, 3, 3)
    battle.do(fighting.wound, amounts={1: (parse_expression("5"), False)})
    hurt(table, battle.maud, -3)
    battle.take_back()
    assert health(table, battle.maud) == (20, 20, "well")
    hurt(table, battle.maud, 2)
    assert health(table, battle.maud) == (18, 20, "wounded")


@empress_only
def test_taking_back_a_killing_blow_asks_in_the_dialog(table):
    battle = wounded_in_a_fight(table, 30)
    press = {"step": "back", "seen": battle.fight.encounter.version}
    asked = table.client().post(battle.url("fight_step"), press, headers=HTMX)
    assert (asked.status_code, asked["HX-Retarget"]) == (409, "#dialog")
    assert "Maud goes from -10 of 20 hp (dead) to 20 of 20 hp (standing)." in asked.text
    go_ahead(table, asked)
    assert health(table, battle.maud) == (20, 20, "well")


@empress_only
def test_correcting_a_hit_die_under_someone_hurt_since_asks(table):
    maud = table.add("Maud", {"warrior": 1})
    book(table, maud, "class:warrior", stop_attempts=1)
    roll(table, 28, 1, 1, 8)
    hurt(table, maud, 10)
    address = table.url("correct_roll", maud.rolls.get(kind="hit_die"))
    asked = table.client().post(address, {"throw": "1", "reason": "cocked & lost"})
    assert "Maud goes from 5 of 15 hp (standing) to -2 of 8 hp (incapacitated)." in asked.text
    go_ahead(table, asked)
    assert health(table, maud) == (-2, 8, "incapacitated")
    assert maud.rolls.get(kind="hit_die", voided=False).working == "corrected: cocked & lost"


@pytest.mark.parametrize(("right", "attempts"), [(23, 2), (4, 2)])
def test_correcting_a_die_keeps_a_later_resume(table, right, attempts):
    character = osric(table)
    order = book(table, character, stop_level=6, tutor=agnes(table))
    roll(table, 21, *FAIL, *FAIL)
    change(table, character, lambda sheet: [payment(-5000)])
    resume_order(seat=table.seat(), order_id=order.pk)
    wrong = character.rolls.earliest("pk")
    correct_roll(
        seat=table.seat(), roll_id=wrong.pk, throw=Throw((), right, True), reason="misread", dice=ScriptedDice([6] * 5)
    )
    order.refresh_from_db()
    assert (order.state, order.attempts) == ("active", attempts)


def test_only_the_referee_heals_or_rolls_for_the_dead_and_nobody_gives_them_xp(table):
    character = osric(table)
    hurt(table, character, 20, table.player)
    player, who = table.seat(table.player), {"character_id": character.pk}
    for refused in (
        lambda: hurt(table, character, -20, table.player),
        lambda: set_hit_points(seat=player, hit_points=6, seen=-14, **who),
        lambda: roll_trial(
            seat=player, plan=lambda sheet: check_trial(skill_check(sheet, "climb")), dice=RandomDice(), **who
        ),
        lambda: award_xp(seat=table.seat(), awards=[Award(character.pk, 0, 100)], reason="Late"),
    ):
        with pytest.raises(RuleError, match="Osric Vane is dead"):
            refused()
    assert (health(table, character), character.rolls.count()) == ((-14, 6, "dead"), 0)
    take_back_death(seat=table.seat(), reason="A slip", **who)
    hurt(table, character, -2, table.player)
    assert health(table, character) == (3, 6, "wounded")


def test_correcting_a_figure_that_lays_someone_up_asks_first(table):
    tough = {"name": "Tough", "level": 2, "modifiers": {"hit_points": 4}}
    store_layer(table.campaign, {"classes": [{"key": "specialist", "abilities": [tough]}]})
    character = osric(table, levels={"specialist": 2})
    hurt(table, character, 7)
    address = table.url("correct", character)
    form = table.client().get(address).context["form"]
    figures = [field for field in form if field.field.show_hidden_initial]
    typed = {name: field.value() for field in figures for name in (field.name, field.html_initial_name)}
    asked = table.client().post(address, typed | {"level.specialist": 1, "reason": "Miscopied"})
    assert "from 3 of 10 hp (standing) to -1 of 6 hp (incapacitated)" in asked.text
    assert health(table, character) == (3, 10, "wounded")
    go_ahead(table, asked)
    assert health(table, character) == (-1, 6, "incapacitated")
