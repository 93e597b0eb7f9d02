from tests.access.world import Access

ROUTES = {"party": Access.MEMBER}


def furnish(table, values):
    return {}
