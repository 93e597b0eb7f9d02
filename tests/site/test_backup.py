import gzip
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection

from campaigns.models import Campaign, Press, User
from campaigns.services.accounts import issue_token, token_user
from rules.basics.errors import RuleError
from tests.cast import PASSWORD, Table
from tests.site.played import next_month, play, sheets
from tests.site.servers import Site
from whetstone.archive.backup import restore_backup, write_backup


@pytest.fixture
def played(committed_db):
    return play(Table())


def backed_up(**options):
    write_backup(file := io.BytesIO(), **options)
    return file.getvalue()


def rows(backup):
    """By table, without the two columns that a restore renews."""
    tables = {}
    for line in map(json.loads, gzip.decompress(backup).splitlines()):
        renewed = ("rules_stamp", "revision") if line.get("table") == "campaigns.campaign" else ()
        for row in line.get("rows", ()):
            kept = {name: value for name, value in zip(line["columns"], row, strict=True) if name not in renewed}
            tables.setdefault(line["table"], []).append(kept)
    return tables


def test_a_site_goes_to_sqlite_and_back_into_an_empty_database_and_plays_on(played, tmp_path, client):
    token, stamp = issue_token(user=played.player, name="Bot"), played.campaign.rules_stamp
    call_command("backup", tmp_path / "first.backup", stderr=io.StringIO())
    original, expected = rows((tmp_path / "first.backup").read_bytes()), next_month(played.campaign)
    laptop = Site(tmp_path)
    assert laptop.run("restore", "first.backup").returncode == laptop.run("backup", "second.backup").returncode == 0

    call_command("flush", interactive=False)
    call_command("restore", tmp_path / "second.backup", stdout=io.StringIO())
    assert rows(backed_up()) == original
    assert Campaign.objects.get(pk=played.campaign.pk).rules_stamp != stamp
    assert next_month(played.campaign) == expected
    assert token_user(token) == played.player
    assert client.post("/sign-in", {"username": "player", "password": PASSWORD}).status_code == 302


def test_a_backup_shows_one_moment_and_holds_up_no_turn(played):
    before, pool = rows(backed_up()), ThreadPoolExecutor(1)

    def roll_meanwhile(table, done):
        if table == "campaigns.campaign" or table == "training.order":
            pool.submit(lambda: (next_month(played.campaign), connection.close())).result(timeout=20)

    assert rows(backed_up(progress=roll_meanwhile)) == before
    assert played.campaign.day == 24 + 2 * 28


def test_a_site_with_data_is_replaced_only_when_told_and_only_by_a_whole_backup(played):
    good, as_it_was = backed_up(), sheets(played.campaign)
    lines = gzip.decompress(good).splitlines(keepends=True)
    next_month(played.campaign)
    before = rows(backed_up())
    with pytest.raises(RuleError, match="--replace"):
        restore_backup(io.BytesIO(good))
    causes = {
        "cut off": good[:-200],
        "not a Whetstone backup": b'{"format":"whetstone-campaign"}',
        "damaged": good[:-6] + bytes(byte ^ 1 for byte in good[-6:]),
        "newer": gzip.compress(b'{"format":"whetstone-backup","version":2}\n'),
        "as many rows": gzip.compress(b"".join(lines[:1] + lines[2:])),
        "do not fit together": gzip.compress(b"".join(lines[:2] + lines[1:])),
    }
    for cause, content in causes.items():
        with pytest.raises(RuleError, match=cause):
            restore_backup(io.BytesIO(content), replace=True)
    assert rows(backed_up()) == before
    signed_in = played.client()
    restore_backup(io.BytesIO(good), replace=True)
    assert (sheets(played.campaign), signed_in.get("/").status_code) == (as_it_was, 302)
    assert User.objects.create_user("newcomer").pk > played.stranger.pk


def test_a_backup_holds_no_answers_to_presses(played):
    played.client().post(played.url("invite"), {"press_key": "a key"})
    assert (Press.objects.count(), "campaigns.press" in rows(backed_up())) == (1, False)
