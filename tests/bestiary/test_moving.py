from django.core.management import call_command

from bestiary.models import Encounter
from bestiary.services import fighting, rounds
from characters.models import Character
from tests.bestiary.cast import Battle


def test_a_fight_goes_on_after_export_and_import(table, tmp_path):
    battle, file = Battle(table), str(tmp_path / "campaign.json")
    battle.add("2", hidden=True)
    battle.do(rounds.start_fight)
    battle.do(fighting.attack, 20, 8, attacker=2, target=1)
    call_command("export", table.campaign.pk, file)
    call_command("import", file, "--user", table.referee.username)

    copy = Encounter.objects.exclude(pk=battle.pk).get()
    table.campaign, battle.pk = copy.campaign, copy.pk
    assert battle.hit_points == {"Maud": 12, "Ogre A": 18, "Ogre B": 18}
    battle.take_back()
    assert battle.hit_points["Maud"] == 20
    assert Character.objects.get(pk=battle.maud.pk).totals["wounds"] == {"": 8}
