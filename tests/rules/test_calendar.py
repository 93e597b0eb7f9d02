import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.basics.calendar import Calendar, Date
from rules.basics.errors import RuleError

APRIL = Calendar(Date(1632, 4, 1))
OWN = Calendar(Date(7, 2, 9), (("Thaw", 30), ("High Sun", 10), ("Rot", 20)), ("Oneday", "Twoday", "Market"))


@pytest.mark.parametrize(
    ("start", "a_week_on"), [(Date(1631, 12, 28), "4 January 1632"), (Date(1632, 2, 25), "3 March 1632")]
)
def test_a_week_crosses_years_and_leap_days_to_the_same_weekday(start, a_week_on):
    calendar = Calendar(start)
    assert (calendar.full(7), calendar.weekday(7)) == (a_week_on, calendar.weekday(0))


def test_a_campaign_has_its_own_months_and_weekdays():
    assert [OWN.long(day) for day in (0, 2, 22)] == ["Oneday, 9 High Sun 7", "Market, 1 Rot 7", "Twoday, 1 Thaw 8"]


@pytest.mark.parametrize("text", ["3 June 1632", "June 3rd", "3 jun", "1632-06-03", "Thursday, 3 JUNE 1632"])
def test_dates_are_read_as_people_type_them(text):
    assert APRIL.parse(text) == 63


def test_a_date_without_a_year_is_the_next_or_the_last():
    assert (APRIL.parse("31 March"), APRIL.parse("31 March", past=True)) == (364, -1)


@pytest.mark.parametrize(("text", "cause"), [("3/6/1632", "Write it like"), ("31 June", "no 31 June")])
def test_an_ambiguous_or_impossible_date_is_refused(text, cause):
    with pytest.raises(RuleError, match=cause):
        APRIL.parse(text)


@given(st.sampled_from([APRIL, OWN, Calendar(Date(-50, 1, 1)), Calendar(Date(40_000, 1, 1))]), st.integers(0, 200_000))
def test_a_shown_date_reads_back(calendar, day):
    assert calendar.parse(calendar.full(day)) == day
