from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection
from django.test import Client

from tests.site.servers import Site
from whetstone import server
from whetstone.archive.document import MAX_BYTES
from whetstone.checks import check_settings
from whetstone.databases import database_settings


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"PUBLIC_URL": "whetstone.example.org"}, "WHETSTONE_URL"),
        ({"PUBLIC_URL": "http://example.org/whetstone"}, "no path"),
        ({"PUBLIC_URL": "https://example.org"}, "WHETSTONE_PROXIES"),
        ({"TRUSTED_PROXIES": ["nginx"]}, "“nginx”"),
        ({"BACKUPS_KEPT": "a few"}, "WHETSTONE_BACKUPS"),
        ({"GIVEN_SECRET_KEY": "short"}, "WHETSTONE_SECRET_KEY"),
        ({"PUBLIC_URL": "http://example.org", "DEBUG": True}, "WHETSTONE_DEBUG"),
    ],
)
def test_a_bad_setting_is_explained(settings, values, named):
    assert not check_settings()
    for name, value in values.items():
        setattr(settings, name, value)
    [problem] = check_settings()
    assert named in problem.msg


@pytest.mark.parametrize("url", ["mysql://me@host/db", "postgres://me@host", "postgres://me:a/b@host/db", "whetstone"])
def test_a_malformed_database_address_never_falls_back_to_sqlite(url):
    with pytest.raises(ImproperlyConfigured, match="postgres://USER"):
        database_settings(url, Path(), 4)


@pytest.mark.parametrize("port", ["", ":6432"])
def test_a_socket_folder_in_the_database_address_keeps_its_slashes_and_case(port):
    found = database_settings(f"postgres://me:a%40b@%2Frun%2FPg{port}/db", Path(), 4)
    assert [str(found[name]) for name in ("HOST", "PORT", "NAME", "PASSWORD")] == ["/run/Pg", port[1:], "db", "a@b"]


@pytest.mark.parametrize(
    ("sender", "headers", "status", "told"),
    [
        ("10.0.0.2", {"Proto": "https"}, 200, ""),
        ("::ffff:10.0.0.2", {"Proto": "HTTPS, http", "For": "203.0.113.9, 10.0.0.3"}, 200, ""),
        ("10.0.0.2", {"Proto": "http", "For": "203.0.113.9"}, 301, ""),
        ("203.0.113.9", {}, 301, ""),
        ("172.18.0.1", {"Proto": "https"}, 502, "connects from 172.18.0.1. Add that address to WHETSTONE_PROXIES"),
        ("10.0.0.2", {"For": "203.0.113.9"}, 502, "must send the header X-Forwarded-Proto"),
    ],
)
def test_a_proxy_is_believed_or_else_explained(db, settings, caplog, sender, headers, status, told):
    settings.TRUSTED_PROXIES, settings.SECURE_SSL_REDIRECT = ["10.0.0.0/8"], True
    sent = {f"X-Forwarded-{name}": value for name, value in headers.items()}
    response = Client().get("/sign-in", REMOTE_ADDR=sender, headers=sent)
    assert (response.status_code, told in response.text, told in caplog.text) == (status, True, True)
    assert response.wsgi_request.META["REMOTE_ADDR"] == ("203.0.113.9" if "For" in headers else sender)


@pytest.mark.parametrize("chosen", ["", "true"])
def test_hsts_preload_is_a_choice(tmp_path, chosen):
    site = Site(tmp_path, WHETSTONE_URL="https://example.org", WHETSTONE_HSTS_PRELOAD=chosen)
    assert f"SECURE_HSTS_PRELOAD = {bool(chosen)}" in site.run("diffsettings", "--all").stdout


def test_phones_are_given_the_home_networks_address_first(monkeypatch):
    class Adapter:
        def __init__(self, address):
            self.ip, self.ips = address, [self]

    own = ["127.0.0.1", "172.17.0.1", ("fe80::1", 0, 2), "192.168.1.20", "169.254.3.3"]
    monkeypatch.setattr(server.ifaddr, "get_adapters", lambda: map(Adapter, own))
    assert server.network_hosts("0.0.0.0") == ["192.168.1.20", "172.17.0.1"]
    assert server.network_hosts("127.0.0.1") == []


def test_without_its_database_the_site_answers_503(table):
    def down(*call):
        raise OperationalError("down")

    client = table.client()
    client.raise_request_exception = False
    assert client.get("/healthz").status_code == 200
    with connection.execute_wrapper(down):
        assert client.get("/healthz").status_code == 503
        page = client.get("/")
    assert (page.status_code, "Try again in a moment" in page.text) == (503, True)


def test_error_pages_say_what_to_do_next(table, monkeypatch):
    strict = Client(enforce_csrf_checks=True)
    broken = table.client()
    broken.raise_request_exception = False
    monkeypatch.setattr("campaigns.views.campaigns.settings_tab", lambda tab: 1 / 0)
    answers = [
        (table.client(table.player).get(table.url("keeping")), 403, "Only a referee can do that. Ask"),
        (table.client().get("/nowhere"), 404, "ask for a new one"),
        (strict.post("/sign-in"), 403, "reload the page"),
        (broken.get(table.url("keeping")), 500, "Go back and see how it stands"),
        (Client().post("/sign-in", CONTENT_LENGTH=2 * MAX_BYTES), 413, "at most 100 MB"),
    ]
    for response, status, advice in answers:
        assert (response.status_code, advice in response.text) == (status, True)
