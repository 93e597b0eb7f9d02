import pytest
from django.db import transaction
from django.db.models import Sum
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from characters.models import Roll
from rules.basics.dice import RandomDice
from rules.basics.errors import Conflict, RuleError
from rules.character.health import wound
from rules.character.points import spend_on_skill
from rules.character.purse import payment
from tests.training.steps import (
    FAIL,
    PASS,
    agnes,
    book,
    change,
    empress_only,
    osric,
    roll,
    send_away,
    standing,
    stealth,
)
from training.services.books import save_books
from training.services.care import start_care
from training.services.investments import move_investment
from training.services.orders import cancel_order
from training.services.turns import undo_turn
from training.services.voiding import HasDependents


def test_an_undone_week_is_as_before_and_falls_due_once_more(table):
    character = osric(table)
    book(table, character, stop_attempts=1, tutor=agnes(table))
    before = standing(table)
    roll(table, 7, *PASS)
    undo_turn(seat=table.seat())
    assert standing(table) == before
    roll(table, 7, *FAIL)
    assert list(Roll.objects.order_by("pk").values_list("total", "voided")) == [(4, True), (24, False)]
    assert (stealth(table, character), table.sheet(character).purse) == (3, 700)
    assert "voided</span>" in table.client(table.player).get(table.url("log")).text


@empress_only
def test_undo_takes_back_the_latest_turn_and_then_the_one_before(table):
    book(table, osric(table), stop_level=6)
    start, first = standing(table), roll(table, 10, *PASS)
    middle, second = standing(table), roll(table, 4, *PASS, 1)
    with pytest.raises(Conflict):
        undo_turn(seat=table.seat(), turn_id=first.pk)
    for turn, earlier in ((second, middle), (first, start)):
        assert table.client().post(table.url("undo_turn", turn), {"version": 0}).status_code == 302
        assert standing(table) == earlier
    assert table.client().post(table.url("undo_turn", first), {"version": 0}).status_code == 409
    with pytest.raises(RuleError, match="nothing to undo"):
        undo_turn(seat=table.seat())


def test_what_stands_alone_is_kept(table):
    character = osric(table)
    running = book(table, character, stop_attempts=2)
    roll(table, 7, *PASS)
    change(table, character, lambda _: [payment(-1000)])
    change(table, character, wound, 2)
    later = book(table, character, "skill:climb", stop_attempts=1)
    cancel_order(seat=table.seat(), order_id=running.pk)
    undo_turn(seat=table.seat())
    sheet = table.sheet(character)
    assert (sheet.purse, sheet.hit_points, sheet.skill("stealth").level) == (2200, 4, 3)
    assert [row[:2] for row in standing(table)[2]] == [(running.pk, "cancelled"), (later.pk, "active")]


def test_a_point_spent_from_an_undone_level_is_named_before_it_goes(table):
    table.set_options(advancement="levels")
    character = osric(table, flat_hit_points=True)
    book(table, character, "class:specialist", stop_attempts=1)
    before, turn = standing(table), roll(table, 28, 1, 1)
    change(table, character, spend_on_skill, "climb")
    with pytest.raises(HasDependents, match="Climb 1 → 2"):
        undo_turn(seat=table.seat())
    unwarned = table.client().post(table.url("undo_turn", turn), {"version": 0})
    assert unwarned.status_code == 409 and "Climb 1 → 2" in unwarned.text
    told = table.client().get(table.url("undo_turn", turn)).context["form"].initial
    assert table.client().post(table.url("undo_turn", turn), told).status_code == 302
    assert standing(table) == before


@empress_only
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(1, 400), min_size=1, max_size=3), st.booleans(), st.integers(0, 20), st.integers(0, 12))
def test_turns_and_their_undoing_leave_all_as_it_was_and_a_purse_equals_its_ledger(table, turns, restart, gone, wounds):
    with transaction.atomic():
        table.set_options(living_cost=5, restart_interrupted=restart)
        pupil, patient = osric(table, silver=400), osric(table, "Hob", skills={"medicine": 6, "scholarship": 3})
        book(table, pupil, stop_level=6, tutor=agnes(table))
        book(table, pupil, "class:warrior", at_hand=True, days_done=9)
        book(table, patient, "skill:climb", purse_floor=500)
        send_away(table, [pupil], gone, gone + 9)
        save_books(seat=table.seat(), character_id=patient.pk, topic="Crypts", foreign=False, kept="home")
        send_away(table, [patient], gone, gone + 2, "study", "Crypts")
        move_investment(seat=table.seat(), character_id=pupil.pk, name="Mill", risk="wild", copper=500)
        change(table, patient, wound, wounds)
        if wounds >= 6:
            start_care(seat=table.seat(), patient_id=patient.pk, healer_id=pupil.pk, dice=RandomDice(seed=gone))
        earlier = []
        for days in turns:
            earlier.append(standing(table))
            roll(table, days)
            for character in (pupil, patient):
                ledger = character.facts.filter(kind="coin", voided=False).aggregate(sum=Sum("amount"))["sum"]
                assert table.sheet(character).purse == ledger
        while earlier:
            undo_turn(seat=table.seat(), void_dependents=True)
            assert standing(table) == earlier.pop()
        transaction.set_rollback(True)
