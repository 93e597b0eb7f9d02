"""Nobody waits behind long work. A second thread holds it open, so no test here depends on a clock."""

import threading
from contextlib import contextmanager

import pytest
from django.db import connection

from campaigns.services.accounts import issue_token
from campaigns.waiting import heavy_sum
from rules.basics.dice import RandomDice
from rules.downtime.homecoming import Homecoming, Returner
from tests.training.steps import book, send_away
from training.queries.homecomings import Spoils
from training.services.expeditions import bring_home
from training.services.turns import advance_clock

HTMX = {"HX-Request": "true"}


class Slow(RandomDice):
    def __init__(self, pause):
        super().__init__(1)
        self.pause = pause

    def roll(self, *dice):
        self.pause()
        return super().roll(*dice)


@contextmanager
def held_open(work):
    """`work` is given a function to call in the midst of it, which returns when the block ends."""
    midway, release = threading.Event(), threading.Event()

    def run():
        try:
            work(lambda: (midway.set(), release.wait(60)))
        finally:
            connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    try:
        assert midway.wait(60)
        yield
    finally:
        release.set()
        thread.join()


def test_during_a_long_skip_presses_are_turned_away_and_reads_go_on(committed_db, table, monkeypatch):
    monkeypatch.setattr("campaigns.waiting.TOLD_EVERY", 0)
    osric = table.add(owner=table.player, skills={"stealth": 3})
    book(table, osric, "skill:stealth", stop_attempts=1, first_day=48)
    referee, player, stranger = (table.client(user) for user in (table.referee, table.player, table.stranger))
    token = {"Authorization": f"Bearer {issue_token(user=table.referee, name='Test')}"}
    seat, notes, typed = table.seat(), table.url("notes", osric), {"text": "My words", "press_key": "one"}
    typed["version"] = player.get(osric.get_absolute_url()).context["notes_version"]

    with held_open(lambda pause: advance_clock(seat=seat, from_day=0, days=108, dice=Slow(pause))):
        told = player.post(notes, typed, headers=HTMX)
        assert (told.status_code, told.text[:29]) == (423, "A turn is being rolled (50%).")
        assert 'name="text" value="My words"' in player.post(notes, typed).text
        assert (
            referee.post(table.url("api:write_page"), {"title": "A"}, "application/json", headers=token).status_code
            == 409
        )
        assert player.get(table.url("party")).status_code == stranger.get("/healthz").status_code == 200
        assert referee.get("/progress").json() == {"doing": "A turn is being rolled", "percent": 50}
        assert player.get("/progress").status_code == 204
        elsewhere = stranger.post(f"/c/{table.other_campaign.pk}/dice", {"quick": "d6"})
        assert elsewhere.status_code == (423 if connection.vendor == "sqlite" else 302)
    assert player.post(notes, typed).status_code == 302
    assert (table.sheet(osric).day, osric.notes, referee.get("/progress").status_code) == (108, "My words", 204)


def test_rolling_many_days_again_for_a_late_return_is_long_work(committed_db, table):
    osric = table.add(skills={"stealth": 3})
    book(table, osric, "skill:stealth", stop_attempts=1, first_day=48)
    [absence] = send_away(table, [osric], first_day=0, last_day=None)
    seat, referee = table.seat(), table.client()
    advance_clock(seat=seat, from_day=0, days=108, dice=RandomDice(1))
    homecoming = Homecoming(absence.title, 0, 3, [Returner(osric.pk)], 0, 0)

    def come_back(pause):
        spoils, dice = Spoils(), Slow(pause)
        ways = {"seen_day": 108, "move_clock": False, "expedition_id": absence.expedition_id}
        bring_home(seat=seat, homecoming=homecoming, spoils=spoils, dice=dice, **ways)

    with held_open(come_back):
        assert referee.get("/progress").json()["doing"] == "A turn is being rolled"
    assert referee.get("/progress").status_code == 204


@pytest.mark.parametrize("route", ["order", "prospects", "adviser"])
def test_an_account_has_one_heavy_sum_at_a_time(committed_db, table, route):
    osric = table.add(owner=table.player, skills={"stealth": 3})
    book(table, osric, "skill:stealth", stop_level=5)
    address = table.url(route, *{"order": [osric.orders.get()], "adviser": [osric]}.get(route, []))
    question = {"aim": "skill:climb:2", "last_day": "1 June 1632"}
    player, referee = table.client(table.player), table.client()

    def summing(pause):
        with heavy_sum(table.player):
            pause()

    with held_open(summing):
        refused = player.get(address, question, headers=HTMX)
        assert (refused.status_code, refused["Retry-After"]) == (429, "1")
        assert referee.get(address, question).status_code == player.get(table.url("planner")).status_code == 200
    assert player.get(address, question).status_code == 200
