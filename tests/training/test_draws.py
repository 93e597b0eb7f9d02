"""Activities draw on tables inside a turn, and a struck row comes back with undo or correction."""

import pytest

from characters.models import Fact, Roll
from characters.queries.tables import struck_rows
from characters.services.house_rules import save_house_rules
from rules.basics.dice import ScriptedDice, Throw
from tests.training.steps import book, osric, roll
from training.queries.turns import dice_needed
from training.services.corrections import correct_roll
from training.services.turns import enter_table_dice, undo_turn
from whetstone.verification import faults_in

RUMOURS = ["The well is dry", "The miller owes 1d6 x 10 sp", "The abbot is dead", "The ford is watched"]
ONE, TWO = (4, 4, 1), (6, 6, 1)  # the 2d6, and then the die of the cost


def set_rumours(table, rows, **keys):
    save_house_rules(seat=table.seat(), layer={"tables": [{"name": "Rumours", "rows": rows, **keys}]})


@pytest.fixture
def listeners(table):
    set_rumours(table, RUMOURS)
    pair = osric(table), osric(table, "Tam")
    for each in pair:
        book(table, each, "activity:gather_rumours", stop_attempts=1)
    return pair


def heard(character):
    return character.rolls.get(kind="training", voided=False).effects


def struck(table):
    rows = table.rulebook.random_tables["rumours"].marked
    return sorted(rows[mark].low for mark in struck_rows(table.campaign).marks)


def correct(table, character, kind, faces, *more):
    wrong = character.rolls.filter(kind=kind, voided=False).earliest("pk")
    throw = Throw(faces, sum(faces) + wrong.total - sum(wrong.faces), typed=True)
    correct_roll(seat=table.seat(), roll_id=wrong.pk, throw=throw, reason="Cocked", dice=ScriptedDice(more))


def test_two_who_roll_the_same_row_hear_different_rumours_and_undo_gives_them_back(table, listeners):
    turn = roll(table, 7, *ONE, 4, *TWO, 4, 4, 3)
    assert [*map(heard, listeners)] == ["The ford is watched", "The well is dry; The miller owes 30 sp"]
    assert (struck(table), list(faults_in(table.campaign.pk))) == ([1, 2, 4], [])
    undo_turn(seat=table.seat(), turn_id=turn.pk)
    assert struck(table) == []


def test_a_corrected_draw_gives_its_row_back_and_takes_nobody_elses(table, listeners):
    first, second = listeners
    roll(table, 7, *ONE, 1, *ONE, 3)
    correct(table, first, "table", (3,))
    assert (heard(first), heard(second), struck(table)) == ("The ford is watched", "The abbot is dead", [3, 4])
    correct(table, first, "table", (1,))
    assert struck(table) == [1, 3]


def test_a_draw_stands_when_another_die_is_corrected_whatever_has_been_freed_or_added(table, listeners):
    first, second = listeners
    roll(table, 7, *ONE, 3, *ONE, 3)
    correct(table, first, "training", (1, 1))
    set_rumours(table, ["A new one", *RUMOURS])
    correct(table, second, "training", (6, 6), 1)
    assert (heard(second), struck(table)) == ("The ford is watched; A new one", [1, 5])


def test_an_empty_table_asks_the_referee_and_can_be_filled_before_a_correction(table):
    listener = osric(table)
    book(table, listener, "activity:gather_rumours", stop_attempts=1)
    roll(table, 7, *ONE)
    asked = Fact.objects.filter(kind="question", voided=False)
    assert asked.get().note == "Rumours has no row left to draw. What do they get instead?"
    set_rumours(table, RUMOURS)
    correct(table, listener, "amount", (2,), 1)
    assert (heard(listener), asked.count()) == ("The well is dry", 0)


def test_typed_dice_reach_every_draw(table, listeners):
    rounds = []
    while needed := dice_needed(table.seat(), 7) if table.seat().campaign.day == 0 else []:
        rounds.append([ask.slot.kind for _, ask in needed])
        totals = {"training": 12, "table": 1}
        throws = {ask.slot: Throw((), totals.get(ask.slot.kind, 2), typed=True) for _, ask in needed}
        enter_table_dice(seat=table.seat(), from_day=0, days=7, throws=throws, dice=ScriptedDice([]))
    assert [*map(heard, listeners)] == [
        "The well is dry; The miller owes 20 sp",
        "The abbot is dead; The ford is watched",
    ]
    assert rounds[2] == ["table", "table"] and not Roll.objects.filter(typed=False).exists()


def test_skipping_ahead_draws_each_row_once(table, listeners):
    turn = roll(table, 30, *ONE, 1, *ONE, 1, 5, until="success")
    assert (turn.days, [*map(heard, listeners)]) == (3, ["The well is dry", "The miller owes 50 sp"])


def test_a_digit_of_a_d66_can_be_corrected(table, listeners):
    set_rumours(table, [{"low": 11, "high": 33, "text": "Low"}, {"low": 34, "high": 66, "text": "High"}], dice="d66")
    first = listeners[0]
    roll(table, 7, *ONE, 3, 3, 1, 1, 1)
    units = first.rolls.filter(kind="table").latest("pk")
    correct_roll(seat=table.seat(), roll_id=units.pk, throw=Throw((4,), 4), reason="Cocked", dice=ScriptedDice([]))
    assert (heard(first), struck(table)) == ("High", [34])


def test_a_renamed_table_is_still_drawn_on(table, listeners):
    set_rumours(table, RUMOURS, key="rumours", name="Tavern talk")
    roll(table, 7, *ONE, 1, 1, 1, 1)
    assert listeners[0].rolls.get(kind="table").label == "Tavern talk"
