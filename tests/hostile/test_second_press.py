"""Every form that the site offers, and every write of the API, is sent twice."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaigns.models import Press
from tests.access.world import address, all_routes
from tests.hostile.reading import Page
from whetstone.api.root import api


def form_presses(world):
    """Each form with each of its buttons, and each route bare, as a button outside any form would send it."""
    seen = set()
    for page in world.addresses(admin_too=False):
        forms = [form for form in Page(world.page(page), page).forms if form.method == "POST"]
        assert all("press_key" in form.values for form in forms), page
        offered = [
            (form.address, form.values | dict([button] if button else []))
            for form in forms
            for button in dict(reversed(form.buttons)).items() or [None]
        ]
        for target, values in [*offered, (page, {"press_key": "bare"})]:
            if (mark := (target, frozenset(values))) not in seen and not target.startswith(("/api/", "/sign-")):
                seen.add(mark)
                yield target, lambda client, target=target, values=values: client.post(target, values)


def api_presses(world):
    bodies = {"book_order": {"goal": "skill:climb"}, "roll_turn": {"from_day": world.table.seat().campaign.day}}
    arguments = dict(all_routes())
    for operations in api.get_openapi_schema()["paths"].values():
        for method, operation in operations.items():
            if method != "get":
                name = operation["summary"].lower().replace(" ", "_")
                target = address(f"api:{name}", arguments[f"api:{name}"], world.values)
                sent = method.upper(), target, json.dumps(bodies.get(name, {})), "application/json"
                yield target, lambda client, sent=sent: client.generic(*sent, headers={"Idempotency-Key": repr(sent)})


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
    client, done = world.clients["referee"], set()
    for target, send in [*form_presses(world), *api_presses(world)]:
        with transaction.atomic():
            with CaptureQueriesContext(connection) as queries:
                first = send(twin_of(client))
            if first.status_code < 400 and any("campaigns_press" not in sql for sql in writes(queries)):
                done.add(target)
                with CaptureQueriesContext(connection) as queries:
                    second = send(twin_of(client))
                if not first.wsgi_request.session.modified:
                    assert not writes(queries), target
                assert gist(second) == gist(first), target
            elif not first.wsgi_request.session.modified:
                assert not Press.objects.exists(), target
            transaction.set_rollback(True)
    assert len(done) > 60
    assert sum(target.startswith("/api/") for target in done) >= 4


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite lets one writer in at a time")
def test_every_write_sent_twice_at_the_same_instant_is_done_by_one_and_repeated_to_the_other(committed_db, world):
    client, done = world.clients["referee"], 0
    saved = {model: list(model._base_manager.all()) for model in apps.get_models() if model._meta.app_label != "auth"}
    together = threading.Barrier(2)

    def race(send):
        twin = twin_of(client)
        together.wait()
        try:
            with CaptureQueriesContext(connection) as queries:
                return send(twin), [sql for sql in writes(queries) if "campaigns_press" not in sql]
        finally:
            connection.close()

    for target, send in [*form_presses(world), *api_presses(world)]:
        with ThreadPoolExecutor(2) as pool:
            (one, wrote), (other, also_wrote) = pool.map(race, [send, send])
        if one.status_code < 400 and (wrote or also_wrote):
            done += 1
            assert not (wrote and also_wrote) or one.wsgi_request.session.modified, target
            assert gist(one) == gist(other), target
            put_back(saved)
    assert done > 60


@transaction.atomic
def put_back(saved):
    with connection.cursor() as cursor:
        cursor.execute("; ".join(f"DELETE FROM {model._meta.db_table}" for model in saved))
    for model, rows in saved.items():
        model._base_manager.bulk_create(rows)
