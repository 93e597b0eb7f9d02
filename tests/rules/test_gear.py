import pytest

from rules.basics.combat import Defence
from rules.character.gear import (
    FISTS,
    Gear,
    armour_figures,
    attack_with,
    defence_of,
    from_hiding,
    load_of,
    to_hit,
    weapons_in,
)
from tests.rules.sheets import make_sheet

CHAIN = Gear("Chain shirt", kind="armour", armour="chain")
PLATE = Gear("Plate", kind="armour", armour="plate")
SHIELD = Gear("Shield", kind="shield")
SWORD = Gear("Sword", kind="melee", damage="1d8")
BOW = Gear("Bow", kind="missile", damage="1d6", bonus=1)


@pytest.mark.parametrize(
    ("items", "points", "feet"), [(5, 0, 120), (6, 1, 120), (10, 1, 120), (11, 2, 90), (16, 3, 60), (21, 4, 30)]
)
def test_items_make_encumbrance_which_sets_movement(items, points, feet):
    load = load_of(make_sheet(), [Gear("Torch", items)])
    assert (load.points.value, load.movement.exploring) == (points, feet)


def test_encumbrance_shows_its_working():
    gear = [
        Gear("Torches", 10),
        Gear("Arrows", 20, bulk="bundle"),
        Gear("Ring", bulk="none"),
        Gear("Anvil", bulk="oversized", carried=False),
        Gear("Oil", 0, bulk="bundle"),
        PLATE,
        SHIELD,
    ]
    load = load_of(make_sheet(silver=12_500), gear)
    assert load.items.working == "Items 13 = 10 Torches + 1 Arrows + 2 for 250 coins"
    assert load.points.working == "Encumbrance 5 = 2 for 13 items + 2 Plate + 1 Shield (oversized)"
    assert load.movement == ("Overencumbered", 0, 0, 0, 0)


def test_a_dwarf_carries_five_more_items():
    assert load_of(make_sheet({"dwarf": 1}, ruleset="lotfp"), [Gear("Torch", 10)]).points.value == 0


def test_only_the_best_armour_in_use_protects_and_a_shield_is_left_to_the_referee():
    sheet = make_sheet()
    assert defence_of(sheet, []) == Defence(12, 12, 0)
    assert defence_of(sheet, [CHAIN, PLATE, SHIELD]) == Defence(12, 18, 3)
    assert defence_of(sheet, [CHAIN, PLATE._replace(in_use=False)]) == Defence(12, 16, 2)
    assert armour_figures(sheet, [CHAIN])["armour_class"].working == "Armour Class 16 = 12 Hit Class + 4 Chain shirt"


def test_lotfp_armour_class_counts_dex_and_shield_unless_surprised():
    sheet, gear = make_sheet({"fighter": 1}, ruleset="lotfp"), [CHAIN, SHIELD]
    assert defence_of(sheet, gear) == Defence.plain(18)
    assert defence_of(sheet, gear, missile=True) == Defence.plain(19)
    assert defence_of(sheet, gear, surprised=True) == Defence.plain(14)


@pytest.mark.parametrize(
    ("ruleset", "levels", "scores", "bonuses"),
    [
        ("empress", {"warrior": 2}, {"toughness": 18, "dexterity": 10}, [6, 4, 6]),
        ("empress", {"warrior": 2}, {"toughness": 10, "dexterity": 18}, [6, 7, 3]),
        ("lotfp", {"fighter": 2}, {"str": 6, "dex": 16}, [2, 6, 2]),
    ],
)
def test_sword_bow_and_fists_each_use_their_own_figure(ruleset, levels, scores, bonuses):
    sheet = make_sheet(levels, ruleset=ruleset, scores=scores)
    assert [to_hit(sheet, weapon).value for weapon in (SWORD, BOW, FISTS)] == bonuses


def test_a_weapon_left_behind_cannot_be_used():
    assert weapons_in([SWORD._replace(carried=False), BOW, CHAIN]) == [BOW, FISTS]


def test_a_sneak_attack_adds_stealth_or_deception_but_in_lotfp_only_multiplies():
    def gains(sheet, skill):
        plain = attack_with(sheet, SWORD)
        sneak = from_hiding(sheet, plain, skill)
        return sneak.bonus - plain.bonus, sneak.multiplier

    skills = {"stealth": 4, "sneak_attack": 3}
    empress = make_sheet(skills={**skills, "deception": 2})
    assert (gains(empress, "stealth"), gains(empress, "deception")) == ((4, 3), (2, 3))
    assert gains(make_sheet(ruleset="lotfp", skills=skills), "stealth") == (0, 3)
