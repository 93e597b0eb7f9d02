"""The sheet, its copies and its dice in B/X."""

import re

import pytest
from django.test import Client
from django.utils.html import strip_tags

from characters.models import Item, Roll
from characters.services.sharing import share_sheet

CLASSES = ["fighter", "cleric", "magic_user", "thief", "dwarf", "elf", "halfling", None]
OTHER_GAMES = r"Coverage|Protection(?! from)|Hit Class|Sneak Attack|Power|Specialist|Bulk|Difficulty|Perks|In silver"


@pytest.fixture
def wren(bx_table):
    wren = bx_table.add("Wren", {"thief": 1}, owner=bx_table.player)
    Item.objects.create(character=wren, name="Sword", kind="melee", damage="1d8")
    Item.objects.create(character=wren, name="Leather", kind="armour", armour="leather")
    return wren


def page_of(table, character):
    return table.client().get(character.get_absolute_url()).text


def attack(table, character, **typed):
    url = table.url("roll", character, "attack")
    return table.client().post(url, {"key": character.items.first().pk, **typed}, follow=True)


@pytest.mark.parametrize("path", CLASSES)
def test_no_page_of_any_class_speaks_of_another_game(bx_table, path):
    character = bx_table.add("Wren", {path: 8} if path else {})
    Item.objects.create(character=character, name="Plate mail", kind="armour", armour="plate")
    Item.objects.create(character=character, name="Shield", kind="shield")
    share_sheet(seat=bx_table.seat(), character_id=character.pk)
    character.refresh_from_db()
    client = bx_table.client()
    base = character.get_absolute_url()
    links = re.findall(rf'href="({base}(?:roll|gear|spells|purse|ledger)[^"]*)"', page_of(bx_table, character))
    assert len(links) > 15
    pages = [client.get(link) for link in (base, *links, bx_table.url("group_check"))]
    pages.append(client.get(bx_table.url("print_pack"), {"character": character.pk}))
    pages.append(Client().get(bx_table.url("shared_sheet", character.share_token)))
    for page in pages:
        assert page.status_code == 200
        assert re.findall(OTHER_GAMES, strip_tags(page.text)) == []


def test_a_thiefs_percentage_is_rolled_on_d100(bx_table, wren, load_dice):
    assert 'aria-label="Roll Open Locks: 15% "' in page_of(bx_table, wren)
    load_dice(25)
    url = bx_table.url("roll", wren, "skill")
    assert (
        "Modifier, in percent" in bx_table.client().post(url, {"key": "open_locks", "modifier": 10}, follow=True).text
    )
    assert Roll.objects.values_list("dice", "target", "chance", "success").get() == ("1d100", 25, 0.25, True)


@pytest.mark.parametrize(
    ("faces", "armour_class", "outcomes"),
    [((20, 1), 40, ["Hit, on a natural 20", "2 damage"]), ((1,), 0, ["Miss, on a natural 1"])],
)
def test_a_natural_20_hits_and_a_natural_1_misses(bx_table, wren, load_dice, faces, armour_class, outcomes):
    load_dice(*faces)
    assert "A 20 on the die always hits" in attack(bx_table, wren, armour_class=armour_class).text
    assert [roll.outcome for roll in Roll.objects.order_by("pk")] == outcomes


def test_only_a_thief_is_offered_a_back_stab(bx_table, wren, load_dice):
    load_dice(10, 3)
    attack(bx_table, wren, armour_class=15, sneak="stealth")
    assert [roll.outcome for roll in Roll.objects.order_by("pk")] == ["Hit", "8 damage"]
    fighter = bx_table.add("Aldric", {"fighter": 1})
    assert "Back-stab" not in bx_table.client().get(bx_table.url("roll", fighter, "attack")).text


def test_descending_armour_class_and_thac0_are_shown_and_typed(bx_table, wren, load_dice):
    assert "Attack with Sword: +1 to hit" in page_of(bx_table, wren)
    bx_table.set_options(descending_armour=True)
    page = page_of(bx_table, wren)
    assert "<small>Armour Class</small><b>6</b> [13]" in page
    assert "Attack with Sword: 18 THAC0" in page
    assert "Damage of Sword: 1d8+1" in page
    load_dice(18)
    assert "THAC0 18 against AC -1 needs 19 on the die." in attack(bx_table, wren, armour_class=-1).text
    assert Roll.objects.values_list("chance", "success").get() == (0.1, False)


def test_load_goes_by_weight_and_money_by_gold(bx_table, wren):
    client = bx_table.client()
    client.post(bx_table.url("change_purse", wren), {"amount": "61", "way": "award", "secrecy": 0})
    client.post(bx_table.url("add_item", wren), {"name": "Lantern", "quantity": 1, "carried": "on"})
    page = page_of(bx_table, wren)
    assert "Weight in coins 401 = 60 Sword + 200 Leather + 80 for small gear + 61 in the purse" in page
    assert "<b>Lightly encumbered</b>: the weight of 401 coins" in page
    assert "<b>61 gp</b>" in page
    assert "+61 gp" in client.get(bx_table.url("ledger", wren)).text
    assert wren.facts.get(kind="coin", amount=6100).note == "+61 gp"


def test_forbidden_gear_and_a_broken_demand_are_warned_of_and_kept(bx_table):
    dwarf = bx_table.add("Brokk", {"dwarf": 1}, scores={"con": 8})
    Item.objects.create(character=dwarf, name="Long bow", kind="missile")
    page = page_of(bx_table, dwarf)
    assert "The Dwarf class needs CON 9 or more. Long bow is forbidden to the Dwarf class." in page
    assert "Attack with Long bow" in page


def test_class_abilities_come_with_their_level(bx_table, wren):
    assert [each.name for each in bx_table.client().get(wren.get_absolute_url()).context["abilities"]] == ["Back-stab"]
    master = page_of(bx_table, bx_table.add("Magpie", {"thief": 14}))
    assert "Arcane scrolls" in master
    assert "for level 15" not in master
