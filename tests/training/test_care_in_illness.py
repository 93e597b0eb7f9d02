"""Long care is open to a patient who can stand, for its second save."""

import pytest

from rules.basics.dice import ScriptedDice
from rules.basics.errors import RuleError
from rules.character.health import die, wound
from tests.training.steps import change, empress_only, osric, roll
from training.models import Care, Notice
from training.services.care import start_care
from training.services.turns import undo_turn

pytestmark = empress_only


def treat(table, patient):
    """It helps, at 5 sp a day."""
    healer = table.add("Hob", skills={"medicine": 4})
    return start_care(seat=table.seat(), patient_id=patient.pk, healer_id=healer.pk, dice=ScriptedDice([4, 2, 3]))


@pytest.mark.parametrize("turns", [[7], [1] * 7, [2, 5]])
def test_it_heals_no_faster_and_is_paid_for_until_the_purse_fails(table, turns):
    table.set_options(living_cost=10)
    patient = table.add(silver=29, hit_points=20)
    change(table, patient, wound, 10)
    assert "Start long care" in table.client().get(table.url("training", patient)).text
    treat(table, patient)
    for days in turns:
        roll(table, days)
    sheet = table.sheet(patient)
    assert (sheet.hit_points, sheet.purse, Care.objects.get().ended) == (17, 290 - 5 * 50 - 70, True)
    assert Notice.objects.get(kind="care").day == 5


def test_it_outlasts_a_wound_and_comes_back_with_an_undo(table):
    patient = table.add(silver=30)
    treat(table, patient)
    change(table, patient, wound, 7)
    roll(table, 3)
    assert (table.sheet(patient).hit_points, Care.objects.get().ended) == (3, False)
    roll(table, 7)
    assert Care.objects.get().ended
    undo_turn(seat=table.seat())
    assert (Care.objects.get().ended, table.sheet(patient).purse) == (False, 150)


def test_the_second_save_is_rolled_only_after_a_failure(table, monkeypatch):
    patient, client = osric(table), table.client()
    url, ticked = table.url("roll", patient, "save"), {"key": "fortitude", "again": "on"}
    fails = (table.sheet(patient).saves["fortitude"].value - 1) / 20
    assert client.get(url, ticked).context["trial"].odds[0][1] == pytest.approx(1 - fails**2)
    dice = ScriptedDice([20, 1, 20])
    monkeypatch.setattr("characters.views.rolling.RandomDice", lambda: dice)
    client.post(url, ticked)
    client.post(url, ticked)
    assert list(patient.rolls.order_by("pk").values_list("success", flat=True)) == [True, False, True]


def test_the_dead_are_not_treated(table):
    patient = osric(table)
    change(table, patient, die)
    with pytest.raises(RuleError, match="is dead"):
        treat(table, patient)
