import pytest

from characters.models import Roll
from rules.basics.dice import ScriptedDice, Throw
from rules.basics.errors import Conflict, RuleError
from rules.character.facts import Kind
from rules.character.purse import payment
from tests.training.steps import FAIL, PASS, agnes, book, change, empress_only, osric, roll, standing, stealth
from training.models import HeldThrow
from training.services.corrections import correct_roll
from training.services.expeditions import train_in_the_field
from training.services.orders import resume_order
from training.services.turns import undo_turn


def enter(table, *typed, days=7, **extra):
    client, address = table.client(), f"{table.url('table_dice')}?days={days}"
    form = client.get(address).context["form"]
    return client.post(address, form.initial | dict(zip(form.asks, typed, strict=True)) | extra)


def correct(table, wrong, throw, *faces):
    correct_roll(seat=table.seat(), roll_id=wrong.pk, throw=throw, reason="misread", dice=ScriptedDice(faces))


@pytest.mark.parametrize(("typed", "faces"), [("3 4 2 4", [3, 4, 2, 4]), ("3,4,2,4", [3, 4, 2, 4]), ("13", [])])
def test_typed_dice_count_and_are_marked(table, typed, faces):
    character = osric(table)
    book(table, character, stop_attempts=1)
    enter(table, typed)
    rolled = Roll.objects.get()
    assert (rolled.faces, rolled.total, rolled.typed, stealth(table, character)) == (faces, 13, True, 4)


@pytest.mark.parametrize(("typed", "reason"), [("3 4 2", "That is 3 dice"), ("7 1 1 1", "cannot show 7")])
def test_impossible_dice_are_refused_and_the_typing_kept(table, typed, reason):
    for name in ("A", "B"):
        book(table, osric(table, name), stop_attempts=1)
    response = enter(table, "1 2 3 4", typed)
    assert response.status_code == 422
    assert reason in response.text and 'value="1 2 3 4"' in response.text
    assert standing(table)[0] == 0


@empress_only  # in LotFP a second success would ask for a hit die
def test_several_weeks_are_asked_for_in_rounds_and_blanks_are_rolled(table):
    character = osric(table)
    book(table, character, stop_attempts=3)
    enter(table, "4", days=21)
    assert standing(table)[0] == 0
    assert enter(table, "4", days=21).status_code == 422  # the success added a die
    enter(table, "30", days=21)
    enter(table, "", days=21)
    rolled = Roll.objects.filter(kind="training").order_by("pk").values_list("dice", "typed")
    assert (list(rolled), standing(table)[0]) == ([("4d6", True), ("5d6", True), ("5d6", False)], 21)
    assert not HeldThrow.objects.exists()


def test_the_rest_can_be_left_to_the_machine(table):
    book(table, osric(table), stop_attempts=3)
    enter(table, "24", days=21, finish="")
    attempts = Roll.objects.filter(kind="training").order_by("pk")
    assert list(attempts.values_list("typed", flat=True)) == [True, False, False]


def test_a_blank_that_was_rolled_cannot_be_rolled_again(table):
    for name in ("A", "B"):
        book(table, osric(table, name), stop_attempts=2)
    enter(table, "", "24", days=14)
    table.client().post(table.url("discard_dice"))
    held = HeldThrow.objects.get()
    roll(table, 7, *FAIL)
    assert list(Roll.objects.order_by("pk").values_list("faces", "typed")) == [(held.faces, False), (list(FAIL), False)]


def test_dice_typed_for_rolls_that_have_since_changed_are_not_used(table):
    book(table, osric(table), stop_attempts=1)
    form = table.client().get(table.url("table_dice")).context["form"]
    book(table, osric(table, "Another"), stop_attempts=1)
    response = table.client().post(table.url("table_dice"), form.initial | dict.fromkeys(form.asks, "13"))
    assert (response.status_code, standing(table)[0]) == (409, 0)
    assert 'value="13"' in response.text


@empress_only
def test_a_correction_replays_one_character_and_can_be_undone(table):
    table.set_options(living_cost=10)
    first, other = osric(table, "A"), osric(table, "B")
    tutor = agnes(table)
    book(table, first, stop_on_success=True, tutor=tutor)
    book(table, first, "skill:climb", stop_attempts=1)
    book(table, other, stop_attempts=1)
    before = standing(table)
    roll(table, 14, *FAIL, *PASS, *FAIL)
    untouched = list(other.facts.values()), list(other.rolls.values())
    correct(table, first.rolls.get(day=6), Throw((), 12, True), 1, 1)
    sheet = table.sheet(first)
    assert (stealth(table, first), sheet.skill("climb").level, sheet.purse) == (4, 2, 1200 - 500 - 140)
    assert (list(other.facts.values()), list(other.rolls.values())) == untouched
    assert list(first.rolls.order_by("pk").values_list("total", "voided")) == [
        (24, True),
        (24, True),
        (12, False),
        (2, False),
    ]
    assert first.rolls.get(total=12).working.endswith("corrected: misread")
    assert not first.facts.filter(voided=True, reason__startswith="Living")
    undo_turn(seat=table.seat())
    assert standing(table) == before


@empress_only
def test_correcting_to_and_fro_keeps_the_hit_die(table):
    maud = table.add("Maud", {"warrior": 1})
    book(table, maud, "class:warrior", stop_attempts=1, bonus=-3, bonus_reason="a cold")
    roll(table, 28, 1, 1, 2)
    for total, hit_points in ((12, 6), (2, 9)):
        correct(table, maud.rolls.get(kind="training", voided=False), Throw((), total, True))
        assert table.sheet(maud).max_hit_points == hit_points
    wrong = maud.rolls.get(kind="hit_die", voided=False)
    table.client().post(table.url("correct_roll", wrong), {"throw": "8", "reason": "cocked"})
    assert table.sheet(maud).max_hit_points == 15


def test_a_correction_is_refused_once_the_turn_cannot_be_replayed(table):
    character = osric(table)
    book(table, character, stop_attempts=2)
    roll(table, 7, *FAIL)
    wrong, before = character.rolls.get(), standing(table)
    table.set_options(living_cost=10)
    with pytest.raises(RuleError, match="Undo the turn instead"):
        correct(table, wrong, Throw((), 4, True))
    assert standing(table) == before
    roll(table, 1)
    with pytest.raises(Conflict, match="latest turn"):
        correct(table, wrong, Throw((), 4, True))


def test_a_correction_is_refused_if_a_later_gain_has_taken_its_room(table):
    character = table.add(skills={"stealth": 5})
    book(table, character, stop_attempts=1)
    roll(table, 7, *[6] * 6)
    wrong = character.rolls.get()
    train_in_the_field(seat=table.seat(), character_id=character.pk, goal="skill:stealth", dice=ScriptedDice([1] * 6))
    with pytest.raises(RuleError, match=r"has changed since then.*outside 0 to 15"):
        correct(table, wrong, Throw((), 6, True))
    assert table.sheet(character).tally.get(Kind.SKILL, "stealth") == 15


def test_a_correction_is_refused_if_the_fee_that_it_calls_for_has_been_spent(table):
    character = osric(table)
    book(table, character, stop_on_success=True, tutor=agnes(table))
    roll(table, 8, *PASS)
    change(table, character, lambda sheet: [payment(sheet.purse)])
    before = standing(table)
    with pytest.raises(RuleError, match="50 sp more in fees, and the purse now holds 0 sp"):
        correct(table, character.rolls.get(), Throw((), 24, True))
    assert standing(table) == before


def test_an_order_resumed_since_the_turn_is_no_part_of_a_correction(table):
    character = osric(table, silver=0)
    halted = book(table, character, tutor=agnes(table))
    book(table, character, "skill:climb", stop_attempts=2)
    roll(table, 7, 6, 6)
    roll(table, 7, 6, 6, 6)
    change(table, character, lambda sheet: [payment(-500)])
    resume_order(seat=table.seat(), order_id=halted.pk)
    correct(table, character.rolls.latest("pk"), Throw((), 18, True))
    halted.refresh_from_db()
    assert (halted.state, character.rolls.filter(voided=False).latest("pk").total) == ("active", 18)
