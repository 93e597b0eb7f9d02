from tests.access.world import Access

ROUTES = {"sheet": Access.MEMBER}


def furnish(table, values):
    return {}
