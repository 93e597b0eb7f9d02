"""A furnished campaign with a marker in every secret, and the table of who may use each route.

Each `tests/access/routes_*.py` gives `ROUTES`, from URL name to `Access`, and `furnish(table, values)`,
which makes rows in any ruleset and returns the URL arguments that reach them. A route can have values of its own
under `"name.argument"`. Lists under `"secret argument"` are ids of secret rows, which are tried as well.
"""

import pkgutil
from enum import Enum
from importlib import import_module

from django.urls import URLResolver, get_resolver, reverse

import tests.access
from rules.basics.calendar import WEEK
from rules.book.rulebook import ways_to_advance
from rules.downtime.goals import quotes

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


def _trainee(rulebook):
    """Someone with a goal for one week: a skill where skills are trained, or else a spell."""
    if rulebook.options.advancement == "training":
        return {"skills": {"stealth": 3}}
    return {"levels": {learner_of_spells(rulebook): 1}}


def learner_of_spells(rulebook):
    return next(path.key for path in rulebook.offered_paths if path.slots and not path.knows_all_spells)


def furnish(table):
    table.set_options(advancement=ways_to_advance(table.rulebook.ruleset)[0])
    trainee = _trainee(table.rulebook) | {"silver": 500}
    table.osric = table.add("Osric Vane", **trainee, owner=table.player, referee_notes=MARKER)
    table.spy = table.add(f"{MARKER} the spy", **trainee, npc=True, hidden=True)
    goals = {str(each.goal): each for each in quotes(table.sheet(table.osric)) if not each.closed}
    table.long_goal = "skill:stealth" if "skill:stealth" in goals else next(iter(goals))
    table.short_goal = next(goal for goal in goals if goals[goal].days == WEEK and goal != table.long_goal)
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
