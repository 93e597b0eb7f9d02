import pytest

from rules.basics.dice import ScriptedDice


@pytest.fixture
def osric(table):
    return table.add("Osric Vane", skills={"stealth": 3}, silver=100, owner=table.player)


@pytest.fixture
def player(table):
    return table.client(table.player)


@pytest.fixture
def load_dice(monkeypatch):
    """Sets the faces that the pages roll next."""

    def load(*faces):
        dice = ScriptedDice(faces)
        for module in ("rolling", "dice_log", "spells"):
            monkeypatch.setattr(f"characters.views.{module}.RandomDice", lambda: dice)

    return load
