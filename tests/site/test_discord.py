import json
import re
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.utils import timezone

from campaigns.models import Secrecy, Webhook
from rules.basics.dice import RandomDice, ScriptedDice, Throw
from rules.basics.errors import RuleError
from tests.cast import Table
from training.queries.drafts import Terms
from training.services.corrections import correct_roll
from training.services.orders import book_orders
from training.services.turns import advance_clock, undo_turn
from whetstone.discord.client import parse_address
from whetstone.discord.outbox import SENDER, WAITER, resume

ADDRESS = "https://discord.com/api/webhooks/123/s3cret-token"


class Channel(HTTPServer):
    """Stands in for Discord. It gives the `answers` in turn, and then takes every message."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answers, self.requests, self.open = [], [], threading.Event()
        self.open.set()

    def received(self):
        for thread in threading.enumerate():
            if thread.name == SENDER:
                thread.join(30)
        requests, self.requests = self.requests, []
        return requests


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.open.wait(30)
        self.server.requests.append(message | {"path": self.path})
        status, headers, *body = self.server.answers.pop(0) if self.server.answers else (200, {}, {"id": "1"})
        if not re.match(r"DiscordBot \(https?://\S+, [0-9]\S*\)", self.headers["User-Agent"]):
            status, headers, body = 403, {}, []  # as Cloudflare does, with no JSON
        if status:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body[0]).encode() if body else b"<html>")

    def log_message(self, *arguments):
        pass


def pauses():
    return [thread for thread in threading.enumerate() if thread.name == WAITER and not thread.finished.is_set()]


def end_the_pause():
    [timer] = pauses()
    timer.cancel()
    Webhook.objects.update(busy_until=timezone.now())
    timer.function()
    return timer.interval


def error(status, code, message):
    return status, {"Content-Type": "application/json"}, {"code": code, "message": message}


@pytest.fixture
def channel(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with Channel() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        settings.DISCORD_API = f"http://127.0.0.1:{server.server_port}"
        yield server
        for timer in pauses():
            timer.cancel()
        server.received()
        server.shutdown()


@pytest.fixture
def table(committed_db, channel):
    table = Table()
    table.client().post(table.url("discord"), {"address": ADDRESS})
    [greeting] = channel.received()
    assert greeting["path"] == "/webhooks/123/s3cret-token?wait=true"
    return table


def book(table, character, **terms):
    book_orders(seat=table.seat(), character_ids=[character.pk], terms=Terms("skill:climb", **terms))


def roll(table, dice=None, days=7):
    seat = table.seat()
    return advance_clock(seat=seat, from_day=seat.campaign.day, days=days, dice=dice or RandomDice(seed=1))


def settings_page(table):
    return table.client().get(table.url("discord")).text


@pytest.mark.parametrize(
    "address",
    [
        "http://discord.com/api/webhooks/1/a",
        "https://discord.com.example/api/webhooks/1/a",
        "https://discord.com@example.test/api/webhooks/1/a",
        "https://discord.com:444/api/webhooks/1/a",
        "https://discord.com/api/webhooks/1/../../users",
        "https://discord.com/api/webhooks/1/a\nHost: example.test",
    ],
)
def test_only_discords_own_addresses_are_accepted(address):
    with pytest.raises(RuleError, match="not a Discord webhook"):
        parse_address(address)


def test_older_and_thread_addresses_are_accepted():
    assert parse_address(" https://ptb.discordapp.com/api/v10/webhooks/1/a_B?thread_id=7 ") == ("1/a_B", "7")


def test_a_turn_is_one_digest_without_secrets_or_pings_and_its_undo_is_announced(table, channel):
    book(table, table.add("@everyone"))
    book(table, table.add("The spy", hidden=True))
    book(table, table.add("Wren", owner=table.player), secrecy=Secrecy.PRIVATE)
    table.add("[Hob](https://example.test) <@1>")
    roll(table, ScriptedDice([1, 2] * 3))
    [digest] = channel.received()
    undo_turn(seat=table.seat())
    [undone] = channel.received()
    [embed] = digest["embeds"]
    assert digest["allowed_mentions"] == undone["allowed_mentions"] == {"parse": []}
    assert embed["description"] == r"✓ **\@everyone**: Climb 1 → 2 · 2d6 \[1 2\] 3 ≤ 13"
    assert embed["fields"][0]["value"] == r"\[Hob\]\(https\://example.test\) \<\@1\>, Wren"
    assert "1–7 April 1632 was undone" in undone["content"]
    assert "s3cret" not in settings_page(table)


def test_a_corrected_roll_is_announced_unless_it_is_secret(table, channel):
    osric, spy, wren = table.add(), table.add("The spy", hidden=True), table.add("Wren")
    book(table, osric)
    book(table, spy)
    book(table, wren, secrecy=Secrecy.SECRET)
    roll(table, ScriptedDice([1, 2] * 3))
    channel.received()
    for character in (spy, wren, osric):
        right = Throw((3, 4), 7, typed=True)
        correct_roll(seat=table.seat(), roll_id=character.rolls.get().pk, throw=right, reason="Misread", dice=None)
    [message] = channel.received()
    assert "A roll of 1–7 April 1632 was corrected" in message["content"]
    assert message["embeds"][0]["description"] == r"✓ **Osric Vane**: Climb 1 → 2 · 2d6 \[3 4\] 7 ≤ 13"


def test_a_long_digest_keeps_within_discords_limits(table, channel):
    for number in range(12):
        book(table, table.add(f"{number} {'🎲' * 90}"))
        table.add(f"{number} {'_' * 90}")
    roll(table, days=28)
    [embed] = channel.received()[0]["embeds"]
    for text, limit in ((embed["description"], 4096), (embed["fields"][0]["value"], 1024)):
        assert limit * 0.7 < len(text.encode("utf-16-le")) / 2 <= limit
        assert text.endswith(" more")


def test_turns_do_not_wait_for_discord_and_go_out_in_order(table, channel):
    channel.open.clear()
    for _ in range(3):
        roll(table)
    assert (table.seat().campaign.day, channel.requests) == (21, [])
    channel.open.set()
    titles = [message["embeds"][0]["title"] for message in channel.received()]
    assert titles == ["1–7 April 1632", "8–14 April 1632", "15–21 April 1632"]


def test_a_rate_limit_is_waited_out_or_if_long_reported(table, channel, monkeypatch):
    waits = []
    monkeypatch.setattr("whetstone.discord.client.time", type("Clock", (), {"sleep": waits.append}))
    channel.answers = [
        (429, {"Retry-After": "3"}, {"message": "You are being rate limited.", "retry_after": 2.5, "global": False}),
        (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1"}),
    ]
    roll(table)
    assert (len(channel.received()), waits) == (2, [2.5, 1])
    channel.answers = [(429, {"Retry-After": "600"})]
    roll(table)
    channel.received()
    assert "pause of 600 seconds" in settings_page(table)
    assert table.client().post(table.url("retry_discord")).status_code == 422
    roll(table)
    assert channel.received() == []
    assert 600 <= end_the_pause() < 601
    assert (len(channel.received()), "pause of" in settings_page(table)) == (2, False)


def test_a_restart_sends_what_waits_once_the_dead_servers_lease_is_over(table, channel):
    Webhook.objects.update(busy_until=timezone.now() + timedelta(seconds=90))
    roll(table)
    assert channel.received() == []
    resume()
    assert 60 < end_the_pause() < 91
    assert channel.received()[0]["embeds"][0]["title"] == "1–7 April 1632"


@pytest.mark.parametrize(
    ("refusal", "advice", "tries"),
    [
        (error(400, 200000, "Message was blocked by automatic moderation"), "AutoMod rules", 1),
        (error(400, 220001, "Webhooks posted to forum channels must have a thread_name or thread_id"), "a forum", 2),
        (error(403, 160005, "Thread is locked"), "Unlock the thread", 2),
    ],
)
def test_a_refusal_is_told_in_discords_words_and_holds_up_no_later_message(table, channel, refusal, advice, tries):
    channel.answers = [refusal] * tries
    roll(table)
    channel.received()
    assert refusal[2]["message"] in settings_page(table) and advice in settings_page(table)
    roll(table)
    sent = [message["embeds"][0]["title"] for message in channel.received()]
    assert (sent[-1], len(sent), Webhook.objects.get().waiting.count()) == ("8–14 April 1632", tries, 0)


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        (error(404, 10003, "Unknown Channel"), "The thread is gone"),
        ((404, {}), "status 404"),
        (error(401, 50027, "Invalid Webhook Token"), "Invalid Webhook Token"),
        ((500, {}), "status 500"),
        ((307, {"Location": "/elsewhere"}), "status 307"),
        ((None, {}), "not be reached"),
    ],
)
def test_a_failure_is_shown_and_can_be_retried(table, channel, answer, shown):
    channel.answers = [answer]
    roll(table)
    [failed] = channel.received()
    assert shown in settings_page(table)
    table.client().post(table.url("retry_discord"))
    assert channel.received() == [failed]
    assert shown not in settings_page(table)


def test_a_deleted_webhook_is_never_used_again(table, channel):
    channel.answers = [error(404, 10015, "Unknown Webhook")]
    roll(table)
    channel.received()
    assert ("Paste a new address" in settings_page(table), Webhook.objects.exists()) == (True, False)
