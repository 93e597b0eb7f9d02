import re
import zlib
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.test import Client
from django.urls import reverse

from campaigns.models import ApiToken, Invitation, Press, User
from campaigns.services.accounts import issue_token
from campaigns.signals import turn_changed
from tests.cast import PASSWORD
from training.models import Order


def key_in(page):
    return re.search(r'name="press_key" value="([\w-]+)"', page.text)[1]


@pytest.fixture
def book(table):
    address = table.url("api:book_order", table.add(owner=table.player))

    def send(key, goal="skill:climb", user=table.referee):
        headers = {"Authorization": f"Bearer {issue_token(user=user, name='Bot')}", "Idempotency-Key": key}
        return Client().post(address, {"goal": goal, "stop_attempts": 1}, "application/json", headers=headers)

    return send


def test_a_key_belongs_to_one_account_and_one_request(table, book):
    first, again = book("k"), book("k")
    assert (again.status_code, again.json(), again["Idempotent-Replayed"]) == (201, first.json(), "true")
    other = book("k", goal="skill:stealth")
    assert (other.status_code, "different request" in other.json()["detail"]) == (422, True)
    assert book("k", user=table.player).json()["id"] != first.json()["id"]
    assert "at most 255" in book("k" * 256).json()["detail"]
    assert Order.objects.count() == 2


def test_a_refusal_leaves_its_key_free(book):
    assert [book("k", goal="skill:nothing").status_code, book("k").status_code] == [422, 201]


def test_answers_are_dropped_after_a_day(book):
    book("old")
    Press.objects.update(created=F("created") - timedelta(hours=25))
    book("new")
    assert Press.objects.count() == 1


def test_a_cached_page_has_a_new_key_each_time(table):
    client = table.client()
    assert len({key_in(client.get(table.url("party"))) for _ in range(3)}) == 3


def test_a_new_token_is_shown_to_a_repeat_but_cannot_be_read_from_the_database(table):
    client, sent = table.client(), {"name": "Bot", "press_key": "a key"}
    tokens = {re.search(r"wst_[\w-]+", client.post("/account/tokens", sent).text)[0] for _ in range(2)}
    assert len(tokens) == ApiToken.objects.count() == 1
    with pytest.raises(zlib.error):
        zlib.decompress(Press.objects.get().sealed_answer)


def test_a_newcomer_whose_reply_was_lost_is_signed_in_by_the_repeat_until_the_password_changes(table):
    link = reverse("join", args=[Invitation.objects.create(campaign=table.campaign).token])

    def signed_in_by_pressing():
        browser = Client()
        browser.post(link, {"username": "wren", "password": PASSWORD, "press_key": "a key"})
        return browser.get("/").status_code == 200

    assert [signed_in_by_pressing(), signed_in_by_pressing()] == [True, True]
    User.objects.filter(username="wren").update(password="another")
    assert not signed_in_by_pressing()


def test_an_upload_is_the_same_press_only_with_the_same_file(table):
    client, exported = table.client(), table.client().get(table.url("export_campaign")).getvalue()
    for content in (exported, exported, exported + b"\n"):
        client.post("/campaigns/import", {"file": SimpleUploadedFile("a.json", content), "press_key": "a key"})
    assert table.referee.memberships.count() == 3


def test_a_fault_after_the_service_takes_the_act_back_with_its_key(table, monkeypatch):
    client = table.client()
    client.raise_request_exception = False
    monkeypatch.setattr("campaigns.pages.redirect", lambda address: 1 / 0)
    answer = client.post(table.url("invite"), {"press_key": "a key"})
    assert (answer.status_code, Invitation.objects.count(), Press.objects.count()) == (500, 0, 0)


def test_a_repeated_turn_is_announced_once(table, django_capture_on_commit_callbacks, monkeypatch):
    announced = []
    monkeypatch.setattr(turn_changed, "send_robust", lambda sender, turn: announced.append(turn))
    headers = {"Authorization": f"Bearer {issue_token(user=table.referee, name='Bot')}", "Idempotency-Key": "k"}
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(2):
            answer = Client().post(table.url("api:roll_turn"), {"from_day": 0}, "application/json", headers=headers)
            assert (answer.status_code, answer.json()["day"]) == (201, 7)
    assert len(announced) == 1
