import pytest

from tests.cast import Table


@pytest.fixture(params=["empress", "lotfp"])
def table(request, db):
    """The games in which a skill is trained. `test_every_game.py` plays all of them, by each way to advance."""
    return Table(request.param)
