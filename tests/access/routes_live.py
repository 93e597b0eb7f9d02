from tests.access.world import Access

ROUTES = {"revision": Access.MEMBER, "view_as": Access.REFEREE}


def furnish(table, values):
    return {}
