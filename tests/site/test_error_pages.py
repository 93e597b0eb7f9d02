"""Each error page says what to do next, and links to somewhere to do it."""

import pytest
from django.db import OperationalError
from django.test import Client


def advises(response, status, advice):
    return response.status_code == status and advice in response.text and "Your campaigns" in response.text


def test_a_player_at_a_referees_page_is_told_whom_to_ask(table):
    assert advises(table.client(table.player).get(table.url("roll_turn")), 403, "Ask whoever runs the campaign")


def test_a_dead_link_says_to_ask_for_a_new_one(table):
    assert advises(table.client().get("/nowhere"), 404, "ask for a new one")
    assert advises(table.client(table.stranger).get(table.url("planner")), 404, "ask for a new one")


def test_a_form_from_before_signing_in_again_says_to_reload(table):
    client = Client(enforce_csrf_checks=True)
    client.force_login(table.referee)
    assert advises(client.post(table.url("roll_turn")), 403, "reload the page and send it again")


@pytest.mark.parametrize(
    ("fault", "status", "advice"),
    [(ValueError, 500, "Go back and see how it stands"), (OperationalError, 503, "Try again in a moment")],
)
def test_a_fault_says_what_to_do_and_keeps_its_details_to_the_log(table, monkeypatch, fault, status, advice):
    def fail(*arguments):
        raise fault("XYZZY")

    monkeypatch.setattr("training.views.turns.preview", fail)
    client = table.client()
    client.raise_request_exception = False
    response = client.get(table.url("roll_turn"))
    assert advises(response, status, advice)
    assert "XYZZY" not in response.text
