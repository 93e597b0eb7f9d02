from http.cookies import SimpleCookie

import pytest
from django.db import transaction
from django.test import Client

from campaigns.services.accounts import issue_token
from tests.access.world import MARKER, Access, access_table, address, all_routes, furnish

pytestmark = pytest.mark.usefixtures("unrecorded")

ALLOWED = {
    "visitor": {Access.PUBLIC},
    "stranger": {Access.PUBLIC, Access.SIGNED_IN},
    "fellow": {Access.PUBLIC, Access.SIGNED_IN, Access.MEMBER},
    "player": {Access.PUBLIC, Access.SIGNED_IN, Access.MEMBER, Access.OWNER},
    "referee": set(Access) - {Access.SITE_ADMIN},
}


def methods(url):
    return ("GET", "POST", "DELETE") if url.startswith("/api/") else ("GET", "POST")


def asker(table, who):
    """Makes requests as one member of the cast. Each leaves nothing behind, in the database or in the cookies."""
    client, bearer = Client(), {}
    if who != "visitor":
        client.force_login(getattr(table, who))
        bearer["Authorization"] = f"Bearer {issue_token(user=getattr(table, who), name='Test')}"
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}

    def ask(method, url):
        client.cookies = SimpleCookie(cookies)
        with transaction.atomic():
            response = client.generic(method, url, headers=bearer if url.startswith("/api/") else {})
            response.body = b"".join(response) if response.streaming else response.content
            transaction.set_rollback(True)
        return response

    return ask


def test_the_access_table_names_every_route():
    assert {name for name, _ in all_routes()} == set(access_table())


@pytest.mark.parametrize("who", ALLOWED)
def test_each_route_admits_only_those_it_should(table, who):
    values, rights, wrong = furnish(table), access_table(), []
    ask = asker(table, who)
    for name, arguments in all_routes():
        url = address(name, arguments, values)
        responses = [ask(method, url) for method in methods(url)]
        seen = {"sign in" if r.get("Location", "").startswith("/sign-in?") else r.status_code for r in responses}
        seen -= {405}
        if rights[name] in ALLOWED[who]:
            right = not seen & {"sign in", 401, 403, 404, 500}
        elif who == "visitor":
            right = seen <= {"sign in", 401}
        else:
            right = seen <= ({404} if who == "stranger" and rights[name] != Access.SITE_ADMIN else {403, 404})
        if not right or not seen:
            wrong.append((name, rights[name].name, seen))
    assert not wrong


def pages_with_the_marker(table, who, values):
    ask = asker(table, who)
    for name, arguments in all_routes():
        urls = [address(name, arguments, values)]
        for key in arguments:
            for secret in values.get(f"secret {key}", ()):
                urls.append(address(name, arguments, values | {key: secret, f"{name}.{key}": secret}))
        for url in urls:
            for method in methods(url):
                response = ask(method, url)
                if MARKER.lower() in f"{response.body!r} {response.headers} {response.cookies}".lower():
                    yield url


@pytest.mark.parametrize("who", ["player", "fellow", "visitor"])
def test_no_secret_reaches_a_player(table, who):
    assert not list(pages_with_the_marker(table, who, furnish(table)))
