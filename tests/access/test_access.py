import pytest

from tests.access.asking import asker, methods
from tests.access.world import Access, access_table, address, all_routes, furnish

pytestmark = pytest.mark.usefixtures("unrecorded")

ALLOWED = {
    "visitor": {Access.PUBLIC},
    "stranger": {Access.PUBLIC, Access.SIGNED_IN},
    "fellow": {Access.PUBLIC, Access.SIGNED_IN, Access.MEMBER},
    "player": {Access.PUBLIC, Access.SIGNED_IN, Access.MEMBER, Access.OWNER},
    "referee": set(Access) - {Access.SITE_ADMIN},
}


def test_the_access_table_names_every_route():
    assert {name for name, _ in all_routes()} == set(access_table())


@pytest.mark.parametrize("who", ALLOWED)
def test_each_route_admits_only_those_it_should(any_table, who):
    values, rights, wrong = furnish(any_table), access_table(), []
    ask = asker(any_table, who)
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
