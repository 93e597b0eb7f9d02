import re
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import psycopg
import pytest

from tests.cast import PASSWORD
from tests.site.servers import Site, empty_database, submit


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """Two servers, started at the same moment on one empty database, and the first account."""
    with empty_database() as database:
        site = Site(tmp_path_factory.mktemp("site"), database)
        with site.serving("--workers", "2") as first, site.serving("--workers", "1") as second:
            admin = first.ready().client()
            second.ready()
            assert submit(admin, first.setup_path, username="agnes", password=PASSWORD).status_code == 302
            yield first, second, admin, site


def test_a_page_comes_with_hashed_and_compressed_static_files(running):
    client = running[0].client()
    page = client.get("/", follow_redirects=True)
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    files = re.findall(r'"(/static/\S+\.[0-9a-f]{12}\.(?:css|js))"', page.text)
    assert len(files) >= 4
    for file in files:
        response = client.get(file)
        assert (response.status_code, response.headers["Content-Encoding"]) == (200, "gzip")
        assert "immutable" in response.headers["Cache-Control"]


def test_two_servers_share_the_set_up_link_and_the_generated_key(running):
    first, second, admin, _ = running
    assert first.setup_path == second.setup_path
    assert second.client().get(second.setup_path).status_code == 404
    assert "agnes" in second.client(cookies=admin.cookies).get("/account").text


def test_workers_never_get_each_others_results(running):
    server, _, admin, _ = running
    names = [f"Campaign {letter * 8}" for letter in "ABCDEFGH"]
    fields = {"start": "1 April 1632", "ruleset": "empress", "advancement": "training"}
    pages = {name: submit(admin, "/campaigns/new", name=name, **fields).headers["Location"] for name in names}

    def names_seen(name):
        # A connection for each request, so that they spread over the workers.
        client = server.client(cookies={"sessionid": admin.cookies["sessionid"]}, headers={"Connection": "close"})
        return [set(re.findall(r"Campaign [A-H]{8}", client.get(pages[name]).text)) for _ in range(12)]

    with ThreadPoolExecutor(len(names)) as pool:
        assert list(pool.map(names_seen, names)) == [[{name}] * 12 for name in names]


def test_servers_carry_on_when_postgresql_drops_their_connections(running):
    server, _, admin, site = running
    if not (database := site.env["DATABASE_URL"]):
        pytest.skip("SQLite has no connections to lose.")
    with psycopg.connect(database) as own:
        others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        assert own.execute(f"SELECT pg_terminate_backend(pid, 5000) FROM {others}").fetchall()
    client = server.client(cookies=admin.cookies, headers={"Connection": "close"})
    assert [client.get("/account").status_code for _ in range(10)] == [200] * 10


def test_another_host_name_is_refused_with_advice(running):
    response = running[0].client().get("/sign-in", headers={"Host": "elsewhere.example"})
    assert (response.status_code, "WHETSTONE_URL" in response.text) == (400, True)


def test_a_taken_port_is_one_clear_line(running, tmp_path):
    done = Site(tmp_path).run("serve", "--port", running[0].url.rpartition(":")[2])
    assert (done.returncode, done.stderr.count("\n"), "Choose another --port" in done.stderr) == (1, 1, True)


def test_a_database_that_is_down_is_one_clear_line_without_the_password(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        site = Site(tmp_path, f"postgres://me:hunter2@127.0.0.1:{deaf.getsockname()[1]}/whetstone")
        done = site.run("token", "agnes")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Cannot reach the PostgreSQL database" in done.stderr
    assert "hunter2" not in done.stderr
    assert not (site.data / "whetstone.sqlite3").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["serve", "--prot", "8000"], "unrecognized arguments: --prot 8000. See `whetstone serve --help`."),
        (["odds", "13", "--from", "3"], "required: --to"),
        (["rooster"], "Did you mean roster?"),
    ],
)
def test_a_slip_on_the_command_line_is_one_clear_line(tmp_path, arguments, cause):
    done = Site(tmp_path).run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_a_command_that_stores_nothing_needs_no_data_folder_or_database(tmp_path):
    (tmp_path / "wolf.txt").write_text("Wolf: AC 7 [12], HD 2")
    site = Site(tmp_path, "not an address")
    done = site.run("monsters", "wolf.txt")
    assert (done.returncode, "Wolf" in done.stdout, site.data.exists()) == (0, True, False)


def test_an_older_sqlite_file_is_copied_before_it_is_migrated(tmp_path):
    site = Site(tmp_path)
    assert site.run("migrate", "contenttypes").returncode == 0
    (tmp_path / "empty.json").write_text("{}")
    assert "A copy of it is kept" in site.run("import", "empty.json", "--user", "agnes").stderr
    [copy] = site.data.glob("before-upgrade-*.sqlite3")
    with closing(sqlite3.connect(copy)) as old:
        assert old.execute("SELECT DISTINCT app FROM django_migrations").fetchall() == [("contenttypes",)]


def test_the_workers_of_a_killed_server_give_up_its_port(running):
    with running[3].serving("--workers", "2") as doomed:
        doomed.ready().process.kill()
        with pytest.raises(httpx.ConnectError):
            for _ in range(200):
                with suppress(httpx.ReadError, httpx.RemoteProtocolError):
                    doomed.client().get("/healthz")
                time.sleep(0.05)
