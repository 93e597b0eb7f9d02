"""The sheet under a referee's own classes, perks, shields and spells."""

import pytest
from django.test import Client

from characters.models import Item
from characters.services.house_rules import save_house_rules
from characters.services.levels import lose_level
from characters.services.sharing import share_sheet
from characters.services.writing import version_of
from whetstone.verification import faults_in

RANGER = {
    "name": "Ranger",
    "like": "Fighter",
    "xp": [0, 2500, 5000, 10000],
    "attack": [0, 0, 1, 2],
    "slots": [[], [], [], [1]],
    "spell_list": "Cleric",
    "skills": {"Tracking": [20, 30, 40, 50]},
    "abilities": [{"name": "Wary", "level": 2, "modifiers": {"Breath": 2}}],
    "forbidden": ["Plate mail"],
}
MARCHES = {
    "skills": [{"name": "Tracking", "attribute": "wis", "scale": "percent", "base": 0}],
    "classes": [RANGER],
    "spells": [{"name": "Cure Light Wounds", "text": "Heals **1d6+1** <script>"}],
    "shields": [{"name": "Tower", "bonus": 2, "weight": 200}],
}
PERKS = {"perks": [{"name": "Iron hide", "text": "Scars upon scars.", "modifiers": {"Protection": 1}}]}


@pytest.fixture
def ranger(bx_table):
    save_house_rules(seat=bx_table.seat(), layer=MARCHES)
    return bx_table.add("Tam", {"house_ranger": 4})


def test_a_house_class_reads_the_same_on_the_sheet_in_print_and_when_shared(bx_table, ranger):
    Item.objects.create(character=ranger, name="Plate mail", kind="armour", armour="plate")
    share_sheet(seat=bx_table.seat(), character_id=ranger.pk)
    ranger.refresh_from_db()
    for page in (
        bx_table.client().get(ranger.get_absolute_url()),
        bx_table.client().get(bx_table.url("print_pack"), {"character": ranger.pk}),
        Client().get(bx_table.url("shared_sheet", ranger.share_token)),
    ):
        assert "Tracking 50 = 50 for Ranger 4" in page.text
        assert "Breath 11 = 13 - 2 Wary" in page.text
        assert "Plate mail is forbidden to the Ranger class." in page.text
        assert "Heals <strong>1d6+1</strong> &lt;script&gt;" in page.text
        assert "for level 5" not in page.text


def test_a_shield_is_chosen_from_the_list(bx_table, ranger):
    client, url = bx_table.client(), bx_table.url("add_item", ranger)
    assert client.get(url).context["form"].fields["shield_size"].choices == [("shield", "Shield"), ("tower", "Tower")]
    pavise = {
        "name": "Pavise",
        "quantity": 1,
        "kind": "shield",
        "shield_size": "tower",
        "carried": "on",
        "in_use": "on",
    }
    page = client.post(url, pavise, follow=True).text
    assert "Armour Class 13 = 10 + 1 DEX + 2 Pavise" in page
    assert "200 Pavise" in page


def test_a_listed_perk_gives_its_modifiers_while_its_level_is_held(table):
    save_house_rules(seat=table.seat(), layer=PERKS)
    maud = table.add("Maud", {"warrior": 3}, owner=table.player)
    player, url = table.client(table.player), table.url("perks", maud)
    assert '<option value="Iron hide">' in player.get(url).text
    page = player.post(url, {"perk_0": "iron  HIDE", "version": version_of({})}, follow=True).text
    assert "Protection 1 = 1 Iron hide" in page
    assert "Scars upon scars." in page
    assert "Took the perk Iron hide" in player.get(table.url("timeline", maud)).text
    lose_level(seat=table.seat(), character_id=maud.pk, path="warrior", seen=3, reason="A wight")
    assert table.sheet(maud).terms("protection") == []
    assert list(faults_in(table.campaign.pk)) == []


def test_a_perk_in_ones_own_words_replaces_a_listed_one(table):
    save_house_rules(seat=table.seat(), layer=PERKS)
    maud, version = table.add("Maud", {"warrior": 3}), version_of({})
    for text, terms in (("Iron hide", [(1, "Iron hide")]), ("Cleaves", [])):
        table.client().post(table.url("perks", maud), {"perk_0": text, "version": version})
        assert table.sheet(maud).terms("protection") == terms
        version = version_of(maud.perks)
