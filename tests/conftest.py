import gc
import random
import re
from types import SimpleNamespace

import pytest
from django.template import Template
from hypothesis import settings

from bestiary.models import LibraryListing
from characters.queries.rulebook import LISTS
from rules.book.rulesets import RULESETS
from tests.cast import Table

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


# Whole walks, real programs, and repeats in another ruleset, besides the tests that are marked where they stand.
SLOW = re.compile(
    r"test_no_field_or_parameter|tests/released/test_stored|test_the_released_tests|test_the_sampler_agrees"
    r"|tests/browser/(?!test_planner)|tests/site/test_serve|test_a_site_goes_to_sqlite|test_secrets.py::.*anyone_else"
    r"|test_every_entry_saved|test_every_shipped_activity|test_every_write_sent_twice"
    r"|(tests/(access|hostile|campaigns)/|tests/training/(?!test_every_game)).*\[.*(lotfp|bx)"
)
ON_SQLITE_TOO = re.compile(
    r"tests/(notebook|campaigns)/|tests/site/test_(serve|backup|export|verify|old_files|settings|api|discord)"
    r"|test_second_press|test_an_id_that_names_nothing|test_no_field.*empress|test_search|test_listings|test_log"
    r"|test_undo|test_month_and_history|test_bad_days.py::test_(the|restore)"
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for marker, tests in {"slow": SLOW, "sqlite": ON_SQLITE_TOO}.items():
            if tests.search(item.nodeid):
                item.add_marker(marker)


def pytest_collection_finish():
    """Otherwise a sixth of the run goes on searching the same modules for garbage."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def same_luck_every_run(request, monkeypatch):
    """Views roll real dice. Here those are seeded by the test's name, so that no test fails by chance."""
    source = random.Random(request.node.name)

    def seeded(seed):
        return source if seed is None else random.Random(seed)

    monkeypatch.setattr("rules.basics.dice.random", SimpleNamespace(Random=seeded))


@pytest.fixture
def unrecorded(monkeypatch):
    """For tests that fetch thousands of pages, and never ask which templates drew them."""
    monkeypatch.setattr(Template, "_render", lambda template, context: template.nodelist.render(context))


@pytest.fixture
def unbatched(monkeypatch):
    """For tests that count queries, as many that are sent together would count as one."""
    monkeypatch.setattr("campaigns.reading.recall", lambda slot: None)


@pytest.fixture
def table(db):
    return Table()


@pytest.fixture
def lotfp_table(db):
    return Table("lotfp")


@pytest.fixture
def bx_table(db):
    return Table("bx")


@pytest.fixture(params=RULESETS)
def any_table(request, db):
    return Table(request.param)


@pytest.fixture(scope="session")
def seeded_rows(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        return {model: list(model.objects.values()) for model in (*LISTS.values(), LibraryListing)}


@pytest.fixture
def committed_db(seeded_rows, transactional_db):
    """For tests with threads or a browser. They empty the database, so what migrations seeded is put back."""
    for model, rows in seeded_rows.items():
        model.objects.bulk_create([model(**row) for row in rows], ignore_conflicts=True)
