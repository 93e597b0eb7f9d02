"""A furnished campaign with a marker in every secret, and the table of who may use each route.

Each `tests/access/routes_*.py` gives `ROUTES`, from URL name to `Access`, and `furnish(table, values)`,
which makes rows and returns the URL arguments that reach them. A route can have values of its own under
`"name.argument"`. Lists under `"secret argument"` are ids of secret rows, which are tried as well.
"""

import pkgutil
from enum import Enum
from importlib import import_module

from django.urls import URLResolver, get_resolver, reverse

import tests.access

MARKER = "XYZZY"


class Access(Enum):
    PUBLIC = "anyone"
    SIGNED_IN = "any account"
    MEMBER = "anyone in the campaign"
    OWNER = "the character's player, and referees"
    REFEREE = "referees"
    SITE_ADMIN = "site admins"


def _parts():
    names = (module.name for module in pkgutil.iter_modules(tests.access.__path__))
    return [import_module(f"tests.access.{name}") for name in sorted(names) if name.startswith("routes_")]


def access_table():
    return {name: access for part in _parts() for name, access in part.ROUTES.items()}


def all_routes(resolver=None, prefix="", arguments=()):
    """Each route's name and argument names. Django's admin guards its own."""
    for entry in (resolver or get_resolver()).url_patterns:
        own = (*arguments, *entry.pattern.regex.groupindex)
        if not isinstance(entry, URLResolver):
            yield f"{prefix}{entry.name}", own
        elif entry.namespace != "admin":
            yield from all_routes(entry, f"{prefix}{entry.namespace}:" if entry.namespace else prefix, own)


def furnish(table):
    table.osric = table.add("Osric Vane", skills={"stealth": 3}, silver=500, owner=table.player, referee_notes=MARKER)
    table.spy = table.add(f"{MARKER} the spy", silver=500, npc=True, hidden=True)
    values = {
        "campaign_id": table.campaign.pk,
        "character_id": table.osric.pk,
        "secret character_id": [table.spy.pk],
    }
    for part in _parts():
        values |= part.furnish(table, values)
    return values


def address(name, arguments, values):
    return reverse(name, kwargs={key: values.get(f"{name}.{key}", values.get(key)) for key in arguments})
