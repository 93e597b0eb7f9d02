import gc

import pytest
from django.core.management import call_command
from django.template import Template
from hypothesis import settings

from tests.cast import Table

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def pytest_collection_finish():
    """Otherwise a sixth of the run goes on searching the same modules for garbage."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def unrecorded(monkeypatch):
    """For tests that fetch thousands of pages, and never ask which templates drew them."""
    monkeypatch.setattr(Template, "_render", lambda template, context: template.nodelist.render(context))


@pytest.fixture
def table(db):
    return Table()


@pytest.fixture
def lotfp_table(db):
    return Table("lotfp")


@pytest.fixture(scope="session")
def seeded_rows(django_db_setup, django_db_blocker, tmp_path_factory):
    path = tmp_path_factory.mktemp("seeds") / "seeds.json"
    with django_db_blocker.unblock():
        call_command(
            "dumpdata",
            exclude=["contenttypes", "auth"],
            natural_foreign=True,
            output=path,
            verbosity=0,
        )
    return path


@pytest.fixture
def committed_db(seeded_rows, transactional_db):
    """For tests with threads or a browser. They empty the database, so what migrations seeded is put back."""
    call_command("loaddata", seeded_rows, verbosity=0)
