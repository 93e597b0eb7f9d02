"""Dates as people type them. The campaign begins on 1 April 1632."""

from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.services.campaigns import change_calendar
from rules.basics.calendar import Calendar, Date
from tests.training.steps import book, osric, roll, send_away
from training.models import Notice, Pace
from training.services.orders import cancel_order


@pytest.mark.parametrize(
    ("typed", "deadline", "filed"),
    [
        ("30 April", "", "30 April 1632"),
        ("3 June", "", "3 June 1632"),
        ("1 February", "", "1 February 1632"),
        ("1 February", "on", "1 February 1633"),
        ("1 February 1640", "", "1 February 1640"),
    ],
)
def test_a_journal_entry_takes_the_nearest_year_and_a_deadline_the_next(table, typed, deadline, filed):
    roll(table, 30)
    table.client().post(table.url("new_entry"), {"title": "A fair", "day": typed, "deadline": deadline, "version": 0})
    assert table.campaign.calendar.full(table.campaign.journal.get().day) == filed


@pytest.mark.parametrize(
    ("first_day", "last_day", "found"),
    [
        ("1 April", "31 December", 4),
        ("", "31 December", 4),
        ("8 April", "21 April", 2),
        ("", "14 April", 2),
        ("15 April", "", 2),
        ("1 January", "14 April", 2),
        ("1 December", "31 December 1632", 0),
    ],
)
def test_the_logs_dates_make_a_span(table, first_day, last_day, found):
    book(table, osric(table), stop_attempts=4)
    roll(table, 28)
    page = table.client().get(table.url("log"), {"first_day": first_day, "last_day": last_day})
    assert (page.status_code, len(page.context["rolls"])) == (200, found)


def test_yesterday_is_refused_as_a_first_day_and_not_booked_for_next_year(table):
    character = osric(table)
    roll(table)
    answer = table.client().post(table.url("new_order", character), {"goal": "skill:climb", "first_day": "7 April"})
    assert "7 April 1632 has passed" in answer.text


def test_a_last_day_follows_the_first_over_new_year(table):
    character = osric(table)
    dates = {"first_day": "1 March 1633", "last_day": "10 April"}
    table.client().post(table.url("new_absence"), {"kind": "rest", "characters": [character.pk], **dates})
    assert table.campaign.calendar.full(character.absences.get().last_day) == "10 April 1633"


@pytest.mark.parametrize(("typed", "last_day"), [({"days": 10}, 9), ({"last_day": "20 April"}, 19), ({}, 6)])
def test_an_absence_is_extended_by_its_days_or_its_last_day(table, typed, last_day):
    [absence] = send_away(table, [osric(table)], 0, 6)
    shown = {"first_day": "1 April 1632", "last_day": "7 April 1632", "version": 0}
    assert table.client().post(table.url("absence", absence), shown | typed).status_code == 302
    absence.refresh_from_db()
    assert absence.last_day == last_day


def test_old_notices_follow_a_change_of_calendar(table):
    cancel_order(seat=table.seat(), order_id=book(table, osric(table), last_day=40).pk)
    change_calendar(seat=table.seat(), calendar=Calendar(Date(7, 1, 1), (("Thaw", 30), ("Sowing", 30))))
    assert Notice.objects.get().text == "The referee cancelled Osric Vane's order “Stealth, to 11 Sowing 7”."


@pytest.mark.parametrize("game_days", [7, 1])
def test_saving_real_time_keeps_the_days_that_are_due(table, game_days):
    table.client().post(table.url("pace"), {"game_days": 7, "real_days": 2})
    Pace.objects.update(real_date=timezone.localdate() - timedelta(days=6))
    table.client().post(table.url("pace"), {"game_days": game_days, "real_days": 2})
    assert "3 weeks are due" in table.client().get(table.url("planner")).text


def test_marking_a_deadline_offers_no_repeats(table):
    address, client = table.url("new_entry") + "?deadline", table.client()
    assert "Repeats" not in client.get(address).text
    client.post(address, {"title": "The siege", "day": "1 June 1632", "deadline": "on", "version": 0})
    assert list(table.campaign.journal.values_list("deadline", "repeats")) == [(True, "")]
