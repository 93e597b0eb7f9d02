"""Every form that the site offers, and every write of the API, is sent twice."""

import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaigns.models import Press
from tests.hostile.presses import every_press, route_of

LEFT_OUT = {
    "add_sample": "It is for an account without a campaign.",
    "admin_sign_in": "It only redirects.",
    **dict.fromkeys(["history", "log"], "They take the free roller's form, as the dice log does."),
    "skip_ahead": "It only leads to the preview.",
    "api:quote_order": "It only tells the odds.",
    "deed_turn": "Nobody in this game turns undead. It is sent as every other deed is.",
    "setup": "It is for a site without an admin.",
    "retry_discord": "It writes nothing, and starts a sender that takes a lease.",
    "change_password": "It ends the session that sent it, so its repeat is asked to sign in.",
}


def twin_of(client):
    """The same browser, to which no answer has come yet."""
    twin = Client(**client.defaults)
    twin.cookies = deepcopy(client.cookies)
    return twin


def gist(response):
    notices = [str(notice) for notice in response.wsgi_request._messages]
    return response.status_code, response.get("Location"), response.text.partition('name="press_key"')[0], notices


def writes(queries):
    return [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]


def test_every_write_sent_twice_has_one_effect_and_the_same_answer(world):
    takes_writes, done = set(), set()
    for target, who, send in every_press(world):
        client = world.clients[who]
        connection.queries_log.clear()  # once it is full, it shows no new query
        with transaction.atomic():
            with CaptureQueriesContext(connection) as queries:
                first = send(twin_of(client), target)
            if first.status_code not in (200, 404, 405):
                takes_writes.add(route_of(target))
            if first.status_code < 400 and any("campaigns_press" not in sql for sql in writes(queries)):
                done.add(route_of(target))
                with CaptureQueriesContext(connection) as queries:
                    second = send(twin_of(client), target)
                if not first.wsgi_request.session.modified:
                    assert not writes(queries), target
                assert gist(second) == gist(first), target
            elif not first.wsgi_request.session.modified:
                assert not Press.objects.exists(), target
            transaction.set_rollback(True)
    untried = takes_writes - done - LEFT_OUT.keys()
    assert not untried, f"Give these a press that does something, in presses.py: {untried}"


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite lets one writer in at a time")
def test_every_write_sent_twice_at_the_same_instant_is_done_by_one_and_repeated_to_the_other(
    committed_db, world, monkeypatch
):
    monkeypatch.setattr("whetstone.discord.outbox._send_soon", lambda webhook: None)
    presses, done = every_press(world), set()
    saved = {model: list(model._base_manager.all()) for model in apps.get_models() if model._meta.app_label != "auth"}
    together = threading.Barrier(2)

    def race(press):
        target, who, send = press
        twin = twin_of(world.clients[who])
        together.wait()
        try:
            with CaptureQueriesContext(connection) as queries:
                return send(twin, target), [sql for sql in writes(queries) if "campaigns_press" not in sql]
        finally:
            connection.close()

    for press in presses:
        if (target := press[0]) in done:
            continue
        with ThreadPoolExecutor(2) as pool:
            (one, wrote), (other, also_wrote) = pool.map(race, [press, press])
        if one.status_code < 400 and (wrote or also_wrote):
            done.add(target)
            assert not (wrote and also_wrote) or one.wsgi_request.session.modified, target
            assert gist(one) == gist(other), target
            put_back(saved)
    assert len(done) > 90


@transaction.atomic
def put_back(saved):
    with connection.cursor() as cursor:
        cursor.execute("; ".join(f"DELETE FROM {model._meta.db_table}" for model in saved))
    for model, rows in saved.items():
        model._base_manager.bulk_create(rows)
