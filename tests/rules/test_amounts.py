import pytest

from rules.basics.amounts import parse_amount, parse_sum
from rules.basics.errors import RuleError
from rules.book.rulesets import RULESETS

GOLD = RULESETS["bx"].coinage


@pytest.mark.parametrize(
    ("text", "least", "most", "shown"),
    [
        ("3", 3, 3, "3"),
        ("-1d4", -4, -1, "-1d4"),
        ("− 1d4", -4, -1, "-1d4"),
        ("1d6x10", 10, 60, "1d6 × 10"),
        ("10 * D6", 10, 60, "1d6 × 10"),
        ("(2d4+1) × 1,000", 3000, 9000, "(2d4+1) × 1,000"),
        ("1d6 x 2 x (skill + 1)", 8, 48, "1d6 × 8"),
        ("1d4 - skill", -2, 1, "1d4-3"),
        ("Skill", 3, 3, "3"),
    ],
)
def test_an_amount_is_read_as_people_write_it(text, least, most, shown):
    amount = parse_amount(text, {"skill": 3})
    assert (amount.least, amount.most, str(amount)) == (least, most, shown)


@pytest.mark.parametrize(
    ("text", "mean", "shown"),
    [
        ("5 sp", 50, "5 sp"),
        ("2 gp 5 sp", 250, "2 gp 5 sp"),
        ("12", 1200, "12 gp"),
        ("1d6 x 2 gp", 700, "1d6 × 2 gp"),
        ("1d6 x 100", 35_000, "1d6 × 100 gp"),
        ("2d4 Silver", 50, "2d4 sp"),
        ("-1d6gp", -350, "-1d6 gp"),
        ("1d4 pp", 1250, "1d4 × 5 gp"),
    ],
)
def test_a_sum_is_in_the_main_coin_unless_it_names_another(text, mean, shown):
    amount = parse_sum(text, GOLD, {})
    assert (amount.mean, amount.in_coins(GOLD)) == (mean, shown)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("lots", "may use the words skill"), ("1d6 x", "is not an amount"), ("1d6 x 1d4", "Only one factor")],
)
def test_what_is_no_amount_is_refused_with_its_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        parse_amount(text, {"skill": 3})
