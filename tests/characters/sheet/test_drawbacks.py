"""A tradition's drawbacks are rolled when it casts."""

import pytest

from characters.models import Roll
from characters.services.gear import add_item
from characters.services.house_rules import save_house_rules
from characters.services.spells import change_known_spells, prepare_spells
from characters.services.taking_back import take_back_act
from rules.basics.errors import RuleError
from tests.characters.house_rules.pages import change
from whetstone.verification import faults_in

SLOT = "mage.wizard:1:1"
PRICE = {
    "failure_text": "The stars look back.",
    "failure_damage": "1d4",
    "failure_attribute": "Nerve",
    "failure_loss": "2",
    "failure_days": 3,
    "failure_table": "Carousing mishaps",
}


@pytest.fixture
def mage(table):
    mage = table.add("Ysolde", {"mage.wizard": 1}, owner=table.player)
    who = {"seat": table.seat(), "character_id": mage.pk}
    change_known_spells(**who, gained=["sleep"], lost=[], reason="A gift")
    prepare_spells(**who, choices={SLOT: "sleep"})
    return mage


@pytest.fixture
def press(table, player, mage):
    return lambda button: player.post(table.url("cast_spell", mage), {button: f"{SLOT}=sleep"}, follow=True).text


def wizards(table, **drawbacks):
    save_house_rules(seat=table.seat(), layer={"traditions": [{"name": "Wizard", **drawbacks}]})


def test_a_shipped_tradition_rolls_nothing(press):
    assert ("Restore Sleep" in press("cast"), Roll.objects.count()) == (True, 0)


def test_a_failed_save_brings_its_price_once_and_only_the_referee_takes_it_back(table, mage, player, press, load_dice):
    wizards(table, **PRICE)
    save = table.sheet(mage).saves["mind"].value
    assert f"Mind save: 1d20 ≥ {save}, {(21 - save) * 5}%" in player.get(mage.get_absolute_url()).text
    load_dice(save - 1, 3, 10, 2)
    assert "failed. The stars look back; 6 → 3 hp; Nerve 13 → 11 for 3 days; You bought 3 goats." in press("cast")
    press("cast")
    press("restore")
    sheet = table.sheet(mage)
    assert (sheet.hit_points, sheet.score("nerve"), sheet.on(3).score("nerve"), Roll.objects.count()) == (3, 11, 13, 4)

    take_back_act(seat=table.seat(), character_id=mage.pk, fact_id=mage.facts.latest("pk").pk)
    sheet = table.sheet(mage)
    assert (sheet.hit_points, sheet.score("nerve"), Roll.objects.filter(voided=False).count()) == (6, 13, 0)
    load_dice(save)
    assert "made. No harm comes of it." in press("cast")
    assert (table.sheet(mage).hit_points, list(faults_in(table.campaign.pk))) == (6, [])


def test_a_score_falls_no_lower_than_scores_go(table, mage, press, load_dice):
    wizards(table, casting_save="Will", failure_attribute="nerve", failure_loss="99")
    load_dice(1)
    assert "Will save, casting Sleep" in press("cast")
    assert table.sheet(mage).score("nerve") == -10


def test_an_item_must_be_in_hand(table, mage, press):
    wizards(table, focus="Yew wand")
    for values in ({"name": "Wand"}, {"name": "Yew wand", "carried": False}):
        add_item(seat=table.seat(), character_id=mage.pk, values=values)
    assert "Wizard spells need this in hand: Yew wand." in press("cast")
    mage.refresh_from_db()
    assert mage.prepared == [[SLOT, "sleep", False]]
    add_item(seat=table.seat(), character_id=mage.pk, values={"name": "Old wand of yew"})
    assert "Restore Sleep" in press("cast")


def test_they_are_set_in_the_editor(table):
    editor = change(table, "traditions", "wizard")
    assert "Lowered by: say how much" in editor.press(failure_attribute="nerve").errors
    editor.save(PRICE | {"failure_attribute": "nerve", "casting_save": "will", "failure_table": "carousing_mishaps"})
    tradition = table.rulebook.paths["mage.wizard"].of_tradition
    assert (tradition.casting_save, tradition.failure_damage, tradition.failure_days) == ("will", "1d4", 3)


@pytest.mark.parametrize(
    "wrong", [{"casting_save": "Luck"}, {"failure_damage": "lots"}, {"failure_attribute": "Luck"}, {"failure_days": -1}]
)
def test_a_wrong_one_is_named(table, wrong):
    with pytest.raises(RuleError, match=f"Wizard, {next(iter(wrong))}"):
        wizards(table, **wrong)
