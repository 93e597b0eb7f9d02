import io

import pytest
from django.core.management import call_command
from django.urls import reverse

from campaigns.models import Campaign, User
from campaigns.services.installation import open_installation
from characters.queries.gear import gear_by_character
from rules.character.gear import armour_figures
from tests.cast import PASSWORD
from tests.characters.rosters.test_files import SAMPLES
from training.queries.plans import queued_orders


def demo(table, *arguments):
    call_command("demo", "--user", table.referee.username, *map(str, arguments), stdout=io.StringIO())
    table.campaign = Campaign.objects.latest("pk")


@pytest.mark.parametrize("rules", ["empress", "lotfp", "bx", SAMPLES / "marches.toml"])
def test_the_sample_is_played_and_planned_in_any_rules(table, rules):
    demo(table, "--rules", rules, "--characters", 10)
    assert (table.campaign.characters.count(), table.campaign.turns.count()) == (10, 5)
    assert len({order.character_id for order in queued_orders(table.seat())}) >= 4
    assert ("Ranger" in [path.name for path in table.rulebook.offered_paths]) == (rules == SAMPLES / "marches.toml")
    ysolde = table.campaign.characters.get(name="Ysolde Pärn")
    armour_class = armour_figures(table.sheet(ysolde), gear_by_character([ysolde.pk])[ysolde.pk])["armour_class"]
    assert "Ring of the Tides" in armour_class.working
    assert table.client().get(table.url("planner")).status_code == 200
    call_command("verify", stdout=io.StringIO())


def test_the_sample_makes_do_with_the_classes_that_are_left(table, tmp_path):
    hidden = "".join(f'[[classes]]\nname = "{name}"\nretired = true\n' for name in ("Fighter", "Thief", "Magic-User"))
    (tmp_path / "house.toml").write_text(f'extends = "bx"\n[options]\nadvancement = "experience"\n{hidden}')
    demo(table, "--rules", tmp_path / "house.toml")
    held = {path.name for each in table.campaign.characters.all() for path in table.sheet(each).levels}
    assert held and held <= {"Cleric", "Dwarf", "Elf", "Halfling"}
    assert table.campaign.options.advancement == "experience"


def test_an_account_with_no_campaign_chooses_the_rules_of_its_sample(db, client):
    client.force_login(User.objects.create_user("agnes"))
    assert 'value="bx"' in client.get(reverse("home")).text
    for _ in range(2):
        client.post(reverse("add_sample"), {"ruleset": "bx"})
    assert Campaign.objects.get().ruleset == "bx"


def test_setting_up_chooses_the_rules_of_the_sample(db, client):
    answers = {"username": "agnes", "password": PASSWORD, "sample": "on", "sample_rules": "lotfp"}
    client.post(reverse("setup", args=[open_installation().setup_token]), answers)
    assert Campaign.objects.get().ruleset == "lotfp"
