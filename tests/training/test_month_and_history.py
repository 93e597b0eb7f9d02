import re
from html import unescape

import pytest

from campaigns.forms.calendars import CalendarForm
from campaigns.services.campaigns import change_calendar
from characters.models import Fact, Roll
from rules.basics.calendar import Calendar, Date, Leap, Moon
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from training.queries.drafts import Terms
from training.services.absences import book_absence
from training.services.journal import save_entry
from training.services.orders import book_orders
from training.services.turns import advance_clock
from training.services.tutors import save_tutor

OWN = {
    "version": 0,
    "today": "29 Frost 1492",
    "weekday": "Ox",
    "months": "Frost 30\nMidwinter: 1 day (festival)\nShieldmeet 0, Festival\nThaw 28",
    "weekdays": "Hare, Ox, Crow",
    "leap_month": "shieldmeet",
    "leap_years": "every 4",
    "moons": "Selene 8, full on 30 Frost",
}


def own_calendar(table, **changes):
    form = CalendarForm(OWN | changes, table.seat().campaign)
    assert form.is_valid(), form.errors
    change_calendar(seat=table.seat(), calendar=form.cleaned_data["calendar"])
    return table.seat().campaign.calendar


def marks(table, day, user=None):
    days = table.client(user).get(table.url("journal"), {"day": day}).context["days"]
    return {each.number: [mark.text for mark in each.marks] for each in days if each.marks}


def test_leap_rules_can_spell_out_the_gregorian_calendar():
    usual = Calendar(Date(1632, 4, 1))
    months = tuple((name, usual.month_days(1633, month)) for month, name in enumerate(usual.month_names, 1))
    spelt = Calendar(usual.start, months, leap=Leap(2, (4, 100, 400)))
    for day in [*range(24_700, 25_200), *range(-800_000, 400_000, 311)]:
        assert spelt.date(day) == usual.date(day)
        assert spelt.day_of(spelt.date(day)) == day


def test_festivals_and_a_leap_day_stand_outside_the_week(table):
    calendar = own_calendar(table)
    assert [calendar.long(day) for day in range(5)] == [
        *("Ox, 29 Frost 1492", "Crow, 30 Frost 1492", "1 Midwinter 1492", "1 Shieldmeet 1492", "Hare, 1 Thaw 1492")
    ]
    weekdays = [name for day in range(-500, 500) if (name := calendar.weekday(day))]
    assert weekdays[3:] == weekdays[:-3]
    assert (calendar.parse("Midwinter 1492"), calendar.parse("shieldmeet", 4)) == (2, 3 + 4 * 59 + 1)
    with pytest.raises(RuleError, match="no 1 Shieldmeet in 1493"):
        calendar.parse("1 Shieldmeet 1493")
    shown = CalendarForm(None, table.seat().campaign)
    assert own_calendar(table, **{field.name: field.value() for field in shown}) == calendar
    page = table.client().get(table.url("journal")).context
    assert (page["week"], page["weeks"][-1][2].number) == (("Hare", "Ox", "Crow"), 30)
    assert page["days"][29].moons == [("○", "Selene: full")]


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("leap_month", "June"),
        ("leap_years", "4, 10"),
        ("leap_years", ""),
        ("moons", "Selene"),
        ("months", "Shieldmeet 1 festival"),
    ],
)
def test_a_calendar_that_cannot_work_is_refused_beside_its_cause(table, field, typed):
    assert list(CalendarForm(OWN | {field: typed}, table.campaign).errors) == [field]


def test_a_moon_reaches_each_phase_once_a_round():
    phases = [phase for day in range(-2953, 0) if (phase := Moon("Luna", 29.53, 0).phase(day))]
    assert phases == ["full", "last quarter", "new", "first quarter"] * 100


@pytest.mark.parametrize(
    ("start", "unit", "every", "next_ones"),
    [
        ("31 January 1632", "month", 1, ["29 February 1632", "31 March 1632", "30 April 1632"]),
        ("29 February 1632", "year", 2, ["28 February 1634", "29 February 1636", "28 February 1638"]),
        ("1 April 1632", "week", 2, ["15 April 1632", "29 April 1632", "13 May 1632"]),
        ("1 April 1632", "day", 10, ["11 April 1632", "21 April 1632", "1 May 1632"]),
    ],
)
def test_what_recurs_keeps_its_date(start, unit, every, next_ones):
    calendar = Calendar(Date(1632, 1, 1))
    first = calendar.parse(start)
    days = [day for day in range(-50, 2400) if calendar.recurs(first, unit, every, day)]
    assert list(map(calendar.full, days[:4])) == [start, *next_ones]


def test_the_month_shows_what_falls_in_it_and_keeps_secrets(table):
    seat, osric, spy = table.seat(), table.add(skills={"stealth": 3}), table.add("Spy", hidden=True)
    book_orders(seat=seat, character_ids=[osric.pk], terms=Terms("skill:climb", stop_attempts=1))
    book_absence(seat=seat, character_ids=[spy.pk], kind="duty", title="Spying", first_day=9, last_day=10)
    save_entry(seat=seat, day=-5, title="Market", secret=False, repeats="week", last_day=10)
    save_entry(seat=seat, day=19, title="Tide", deadline=True)
    assert marks(table, 0, table.player) == {3: ["↻ Market"], 7: ["1 attempt due"], 10: ["↻ Market"]}
    assert marks(table, 0) == marks(table, 0, table.player) | {
        10: ["↻ Market", "Spying"],
        11: ["Spying"],
        20: ["⚑ Tide"],
    }
    advance_clock(seat=table.seat(), from_day=0, days=7, dice=RandomDice(1))
    assert marks(table, 0)[7] == ["1 attempt made"]


def test_paging_through_the_whole_history_shows_each_row_once(table):
    seat = table.seat()
    tutor = save_tutor(seat=seat, name="Agnes", teaches=["skill:*"], fee=10)
    pupils = [table.add(name, silver=500).pk for name in ("Osric", "Maud")]
    book_orders(seat=seat, character_ids=pupils, terms=Terms("skill:climb", stop_attempts=15, tutor=tutor))
    entries = [save_entry(seat=seat, day=day, title=f"Day {day}") for day in (40, 3, 90, 3, 500)]
    advance_clock(seat=table.seat(), from_day=0, days=105, dice=RandomDice(1))
    client, query, seen = table.client(), "", []
    while query is not None:
        page = client.get(f"{table.url('history')}?{query}")
        for kind, rows in page.context["runs"]:
            seen += [fact for line, _ in rows for fact in line] if kind == "fact" else rows
        query = next(iter(map(unescape, re.findall(r'href="\?([^"]+)">Older', page.text))), None)
    assert len(seen) == len(set(seen)) > 60
    assert {*Roll.objects.all(), *Fact.objects.filter(kind="coin"), *entries[:4]} <= set(seen)
    assert entries[4] not in seen
    only = client.get(table.url("history"), {"show": "money", "character": pupils[0], "last_day": "7 April 1632"})
    assert [line[0].amount for line, _ in only.context["runs"][0][1]] == [-10, 5000]
    paid = -sum(Fact.objects.filter(character=pupils[0], amount__lt=0, kind="coin").values_list("amount", flat=True))
    assert dict(client.get(table.url("tutor", tutor)).context["paid"])["Osric"] == paid
