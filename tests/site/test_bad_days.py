"""A damaged file, a full disk and a kill at the worst moment, through the real command."""

import gzip
import json
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from io import BytesIO

import pytest
from django.db import connection

from campaigns.models import Campaign
from rules.basics.errors import RuleError
from tests.cast import PASSWORD
from tests.site.servers import COMMAND, Site, submit
from whetstone.archive.backup import restore_backup, write_backup
from whetstone.archive.rolling import back_up_today


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("played"))
    assert site.run("demo", "--user", "agnes", "--characters", 2).returncode == 0
    password = f"from campaigns.models import User; a = User.objects.get(); a.set_password({PASSWORD!r}); a.save()"
    assert site.run("shell", "-c", password).returncode == site.run("backup", "site.backup").returncode == 0
    return site


@pytest.fixture
def site(played, tmp_path):
    shutil.copytree(played.folder, tmp_path, dirs_exist_ok=True)
    return Site(tmp_path)


@pytest.fixture
def small_disk(site):
    """The data folder becomes a disk of its own. Gives a function that fills it."""
    site.data.rename(site.folder / "copy")
    site.data.mkdir()
    if subprocess.run(["sh", "-c", 'mount -t tmpfs -o size=64m none "$0"', site.data], capture_output=True).returncode:
        pytest.skip("Only root can make a small disk.")
    shutil.copytree(site.folder / "copy", site.data, dirs_exist_ok=True)
    yield lambda: subprocess.run(["dd", "if=/dev/zero", f"of={site.data}/filler", "bs=4k"], capture_output=True)
    subprocess.run(["umount", "--lazy", site.data], check=True)


def one_line(done):
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("part", ["header", "facts"])
def test_a_damaged_file_is_named_and_restore_sets_it_aside(site, part):
    file = site.data / "whetstone.sqlite3"
    with closing(sqlite3.connect(file)) as database:
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'characters_fact'")
    with file.open("r+b") as opened:
        opened.seek(0 if part == "header" else (page - 1) * 4096)
        opened.write(b"rubbish!" * 512)
    damaged = file.read_bytes()
    for command in (["serve", "--port", 8391], ["verify"], ["backup", "other.backup"]):
        assert f"{file} is damaged" in one_line(site.run(*command))
    assert "not a Whetstone backup" in one_line(site.run("restore", __file__, "--replace"))
    assert file.read_bytes() == damaged
    # From a pipe, as in Docker.
    restore, backup = [*COMMAND, "restore", "/dev/stdin", "--replace"], (site.folder / "site.backup").read_bytes()
    assert b"is kept as" in subprocess.run(restore, input=backup, env=site.env, capture_output=True).stdout
    assert [each.read_bytes() for each in site.data.glob("damaged-*.sqlite3")] == [damaged]
    assert "Checked 1 campaign" in site.run("verify").stdout


@pytest.mark.slow
def test_a_full_disk_is_named_and_a_backup_to_another_works(site, small_disk):
    with site.serving("--workers", "1") as server:
        client = server.ready().client()
        submit(client, "/sign-in", username="agnes", password=PASSWORD)
        while not list(site.data.glob("backups/whetstone-*.backup")):
            time.sleep(0.1)
        small_disk()
        answer = submit(client, "/c/1/notebook/new", title="Long", text="word " * 19_000)
        assert (answer.status_code, "disk is full" in answer.text) == (503, True)
        assert f"The disk that holds {site.data} is full" in server.log.read_text()
        assert site.run("backup", "running.backup").returncode == 0
    for ending in ("-shm", "-wal"):
        (site.data / f"whetstone.sqlite3{ending}").unlink(missing_ok=True)
    small_disk()
    assert site.run("backup", "stopped.backup").returncode == 0
    assert f"{site.data}/here.backup is full" in one_line(site.run("backup", site.data / "here.backup"))
    assert f"The disk that holds {site.data} is full" in one_line(site.run("demo", "--user", "agnes"))


@pytest.mark.slow
def test_a_start_that_was_killed_after_its_last_migration_is_finished_by_the_next(site):
    def rights(*statements):
        with closing(sqlite3.connect(site.data / "whetstone.sqlite3")) as database, database:
            for statement in statements:
                database.execute(statement)
            return [database.execute(f"SELECT count(*) FROM auth_{table}").fetchone()[0] for table in tables]

    tables = ("group_permissions", "group", "permission")
    before = rights()
    assert rights(*(f"DELETE FROM auth_{table}" for table in tables)) == [0, 0, 0]
    site.run("demo", "--user", "agnes", "--characters", 1)
    assert rights() == before


def test_the_page_says_that_the_file_is_damaged(table):
    def damaged(*call):
        with closing(sqlite3.connect(__file__)) as no_database:
            no_database.execute("SELECT * FROM sqlite_master")

    client = table.client()
    client.raise_request_exception = False
    with connection.execute_wrapper(damaged):
        pages = [client.get("/", headers=headers).text for headers in ({}, {"HX-Request": "true"})]
    assert all("file is damaged" in page and "sound" not in page for page in pages)


def test_the_latest_days_backups_are_kept_and_an_admin_downloads_one(committed_db, table, settings, tmp_path):
    settings.DATA, folder = tmp_path, tmp_path / "backups"
    folder.mkdir()
    for name in ("whetstone-2001-01-01", "whetstone-2001-01-02", "mine"):
        (folder / f"{name}.backup").touch()
    back_up_today(2)
    mine, yesterdays, todays = sorted(folder.iterdir())
    assert (mine.stem, yesterdays.stem, todays.stat().st_mode & 0o777) == ("mine", "whetstone-2001-01-02", 0o600)
    table.referee.is_superuser = True
    table.referee.save()
    assert 'href="/backup"' in table.client().get("/").text
    for content in (todays.read_bytes(), b"".join(table.client().get("/backup"))):
        Campaign.objects.update(name="Lost")
        restore_backup(BytesIO(content), replace=True)
        assert table.seat().campaign.name == "The Salt Marches"


@pytest.mark.parametrize(
    ("label", "column", "value", "cause"),
    [
        ("characters.character", "prepared", [["slot"]], "column “prepared”: it is wrong at 0"),
        ("characters.character", "totals", {"coin": 5}, "column “totals”: it is wrong at coin"),
        ("campaigns.campaign", "calendar_values", {"start": [1632, 2, 30]}, "calendar cannot be read"),
    ],
)
def test_restore_checks_json_columns_as_import_does(committed_db, table, label, column, value, cause):
    table.add()
    write_backup(file := BytesIO())
    lines = [json.loads(line) for line in gzip.decompress(file.getvalue()).splitlines()]
    batch = next(line for line in lines if line.get("table") == label)
    batch["rows"][0][batch["columns"].index(column)] = value
    with pytest.raises(RuleError, match=cause):
        restore_backup(BytesIO(gzip.compress("\n".join(map(json.dumps, lines)).encode())), replace=True)
    assert table.campaign.characters.get().prepared == []
