import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.basics.errors import RuleError
from rules.basics.money import parse_money, show_money


@pytest.mark.parametrize(
    ("text", "copper"), [("120", 1200), ("12.5 sp", 125), ("2 GP 5sp", 1050), ("1,200", 12_000), ("-3 cp", -3)]
)
def test_money_is_read_as_copper(text, copper):
    assert parse_money(text) == copper


@pytest.mark.parametrize("text", ["", "lots", "1.25 sp", "2 gp 5", "12,5", "9" * 30])
def test_doubtful_money_is_refused(text):
    with pytest.raises(RuleError):
        parse_money(text)


@given(st.integers(-(10**10), 10**10))
def test_shown_money_reads_back(copper):
    assert parse_money(show_money(copper)) == copper
