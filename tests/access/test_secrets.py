"""All that a player can fetch is searched for the marker that is planted in every secret."""

from itertools import product

import pytest

from tests.access.asking import asker, methods, names_read
from tests.access.world import MARKER, address, all_routes, furnish

pytestmark = pytest.mark.usefixtures("unrecorded")

HTMX = {"HX-Request": "true"}
# It finds the marker in a search, and is not the marker when the page says it back.
FRAGMENT = MARKER[:-1].lower()
# The secret rows that a query's parameter may name, by a word in its name. Any other is taken to name a character.
ROWS = ("order", "absence", "entry", "listing", "encounter", "item", "expedition", "offer", "version")


def addresses(name, arguments, values):
    yield address(name, arguments, values)
    for key in arguments:
        for secret in values.get(f"secret {key}", ()):
            yield address(name, arguments, values | {key: secret, f"{name}.{key}": secret})


def queries(parameters, values):
    """Each parameter that the view looked for, as a switch, as a search, and as the id of each secret row."""
    for name in sorted(parameters):
        row = next((row for row in ROWS if row in name), "character")
        yield from (f"?{name}={value}" for value in (1, FRAGMENT, *values[f"secret {row}_id"]))


def answers(table, who, values, routes):
    ask = asker(table, who)
    for name, arguments in routes:
        first, *secret = addresses(name, arguments, values)
        with names_read() as parameters:
            is_open = ask("GET", first).status_code == 200
        for url, method, headers in product([first, *secret], methods(first), ({}, HTMX)):
            yield url, ask(method, url, **headers)
        for query, headers in product(queries(parameters, values) if is_open else (), ({}, HTMX)):
            yield first + query, ask("GET", first + query, **headers)


def pages_with_the_marker(table, who, only=""):
    routes = [route for route in all_routes() if only in route[0]]
    for url, response in answers(table, who, furnish(table), routes):
        if MARKER.lower() in f"{response.body!r} {response.headers} {response.cookies}".lower():
            yield url


def test_no_secret_reaches_a_player(any_table):
    assert not list(pages_with_the_marker(any_table, "player"))


@pytest.mark.parametrize("who", ["fellow", "visitor"])
def test_no_secret_reaches_anyone_else(table, who):
    assert not list(pages_with_the_marker(table, who))


def test_the_walk_finds_secrets_through_a_query_for_someone_who_may_see_them(table):
    assert any(url.endswith(f"?q={FRAGMENT}") for url in pages_with_the_marker(table, "referee", only="listings"))
