from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.basics.dice import ScriptedDice, Throw, parse_expression, read_table_dice, read_table_throw
from rules.basics.errors import RuleError
from rules.basics.odds import chance_at_most, percent


@pytest.mark.parametrize(
    ("text", "plain"), [("2d6+1", "2d6+1"), (" D20 − 2 ", "1d20-2"), ("d%", "1d100"), ("1d6+1d4-1+2", "1d6+1d4+1")]
)
def test_an_expression_is_read_as_people_type_it(text, plain):
    assert str(parse_expression(text)) == plain


@pytest.mark.parametrize(
    ("text", "cause"), [("", "not a roll"), ("2d", "not a roll"), ("101d6", "100 dice"), ("1d1001", "1,000 sides")]
)
def test_a_bad_expression_names_its_fault(text, cause):
    with pytest.raises(RuleError, match=cause):
        parse_expression(text)


def test_a_roll_keeps_each_die():
    assert parse_expression("2d6-1d4+1").roll(ScriptedDice([6, 5, 2])) == Throw((6, 5, 2), 10)


@pytest.mark.parametrize(("text", "faces"), [("3 4 2 4", (3, 4, 2, 4)), ("3,4,2,4", (3, 4, 2, 4)), ("13", ())])
def test_table_dice_are_faces_or_a_total(text, faces):
    assert read_table_dice(text, 4, 6) == Throw(faces, 13, typed=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("3 4 2", "3 dice"), ("7 1 1 1", "cannot show 7"), ("25", "between 4 and 24"), ("three", "not dice")],
)
def test_impossible_table_dice_are_refused(text, cause):
    with pytest.raises(RuleError, match=cause):
        read_table_dice(text, 4, 6)


def test_a_typed_throw_gets_its_bonus_added():
    assert read_table_throw("7", parse_expression("1d8-4")) == Throw((7,), 3, typed=True)


@given(st.integers(1, 5), st.integers(-2, 32))
def test_chances_match_enumeration(count, target):
    made = sum(sum(faces) <= target for faces in product(range(1, 7), repeat=count))
    assert chance_at_most(count, target) == pytest.approx(made / 6**count)


def test_only_a_certainty_shows_as_one():
    assert [percent(chance) for chance in (0, 0.001, 0.444, 0.999, 1)] == ["0%", "<1%", "44%", ">99%", "100%"]


@pytest.mark.parametrize(
    ("written", "shown", "total"),
    [
        ("1d10x10", "1d10×10", 30),
        ("3d6×10", "3d6×10", 90),
        ("2d6 * 1,000", "2d6×1000", 6000),
        ("(1d6+1) X 10", "1d6×10+10", 40),
        ("1d4x5-1d4+2", "1d4×5-1d4+2", 14),
    ],
)
def test_dice_may_be_multiplied(written, shown, total):
    dice = parse_expression(written)
    assert (str(dice), dice.roll(ScriptedDice([3] * 3)).total, parse_expression(shown)) == (shown, total, dice)


@pytest.mark.parametrize("written", ["1d6x0", "1d6x99999", "5-1d6x2", "1d6x1d6", "((1d6))", "1d6x"])
def test_a_senseless_multiple_is_refused(written):
    with pytest.raises(RuleError):
        parse_expression(written)
