import pytest
from django.core.management import call_command
from hypothesis import settings

from tests.cast import Table

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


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
