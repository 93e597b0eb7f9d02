"""samples/bx.json is Open Game Content, under the licence in rules/book/games/bx-licence.md."""

import json
from pathlib import Path

import pytest

from rules.basics.dice import ScriptedDice
from rules.character.advancement import award_xp, gain_level, why_no_level
from rules.character.facts import Change, Kind
from rules.character.gear import Gear, armour_figures, attack_with, defence_of, gear_from, gear_warnings, load_of
from tests.rules.sheets import make_sheet

TABLES = json.loads((Path(__file__).parent / "samples/bx.json").read_text())
AVERAGE = dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 10)


def bx(levels, silver=0, **scores):
    return make_sheet(levels, ruleset="bx", scores=AVERAGE | scores, silver=silver)


def bought(sheet, *names):
    return [gear_from(sheet.rulebook.equipment_named(name)) for name in names]


@pytest.mark.parametrize("table", TABLES["classes"], ids=lambda table: table["name"])
def test_every_level_of_a_class_is_as_its_table_says(table):
    key = table["name"].lower().replace("-", "_")
    for index, xp in enumerate(table["xp"]):
        sheet = bx({key: index + 1})
        path = sheet.rulebook.paths[key]
        assert (sheet.xp, sheet.combat["attack"].value, path.die) == (xp, table["attack"][index], table["hit_die"])
        assert {name: save.value for name, save in sheet.saves.items()} == {
            name: column[index] for name, column in table["saves"].items()
        }
        slots = table["slots"][index] if "slots" in table else []
        assert sheet.spells_per_day.get(path, ()) == tuple(filter(None, slots))
        for skill, column in table.get("skills", {}).items():
            assert sheet.skill(skill).level == column[index]
        if 9 <= index + 1 < len(table["xp"]) and table["hit_dice"][index + 1] == 9:
            gained = [each.amount for each in gain_level(sheet, path, None) if each.kind is Kind.HIT_POINTS]
            assert gained == [table["flat_hit_points"][index + 1] - table["flat_hit_points"][index]]
    assert why_no_level(sheet, path) == f"The {table['name']} class ends at level {len(table['xp'])}."


def test_the_spells_and_weapons_are_those_of_the_tables():
    rulebook = bx({}).rulebook
    listed = {(name, int(level), spell) for name, by in TABLES["spells"].items() for level in by for spell in by[level]}
    assert {(spell.spell_list, spell.level, spell.name) for spell in rulebook.spells.values()} == listed
    for weapon in TABLES["equipment"]:
        if "damage" in weapon:
            held = rulebook.equipment_named(weapon["name"])
            wanted = weapon["damage"], weapon["weight_coins"], weapon["cost_gp"] * 100
            assert (held.damage, held.weight, held.price) == wanted


def test_wisdom_comes_off_wands_and_spells_alone():
    assert [save.value for save in bx({"fighter": 1}, wis=16).saves.values()] == [12, 11, 14, 15, 14]


def test_level_0_is_the_normal_human():
    sheet = bx({})
    assert (sheet.combat["attack"].value, sheet.saves["death"].value) == (-1, 14)


@pytest.mark.parametrize(("strength", "gained"), [(16, 1100), (13, 1050), (9, 1000), (6, 900), (3, 800)])
def test_a_prime_requisite_adds_its_percentage(strength, gained):
    sheet = bx({"fighter": 1}, str=strength)
    assert sheet.after(award_xp(sheet, 1000)).xp == gained


def test_the_dead_are_those_at_0():
    assert bx({"fighter": 1}).after([Change(Kind.WOUNDS, "", 6)]).condition == "dead"


def test_a_hit_die_brings_at_least_1():
    sheet = bx({"thief": 1}, con=3)
    assert sheet.after(gain_level(sheet, sheet.rulebook.paths["thief"], ScriptedDice([1]))).max_hit_points == 7


def test_armour_class_and_its_descending_twin():
    sheet = make_sheet({"fighter": 4}, ruleset="bx", descending_armour=True)
    armour_class = armour_figures(sheet, bought(sheet, "Plate mail", "Shield"))["armour_class"].value
    assert (armour_class, sheet.rulebook.shown_armour_class(armour_class)) == (18, 1)
    assert sheet.rulebook.shown_attack(sheet.combat["attack"].value) == "THAC0 17"


def test_strength_adds_to_damage_in_melee_alone():
    sheet = bx({"fighter": 1}, str=16)
    assert [str(attack_with(sheet, each).damage) for each in bought(sheet, "Sword", "Sling")] == ["1d8+2", "1d4"]


@pytest.mark.parametrize(("gold", "feet"), [(0, 120), (320, 120), (321, 90), (521, 60), (1520, 30), (1521, 0)])
def test_movement_goes_by_weight_with_small_gear_as_80(gold, feet):
    assert load_of(bx({"fighter": 1}, gold), [Gear("Rope"), Gear("Torch", 6)]).movement.exploring == feet


def test_broken_demands_and_forbidden_gear_are_warned_of():
    assert bx({"dwarf": 1}, con=8).unmet_demands == ["The Dwarf class needs CON 9 or more."]
    cleric, thief = bx({"cleric": 1}), bx({"thief": 1})
    assert list(gear_warnings(cleric, bought(cleric, "Sword", "Mace", "Plate mail"))) == [
        "Sword is forbidden to the Cleric class."
    ]
    assert len(list(gear_warnings(thief, bought(thief, "Chainmail", "Shield", "Leather", "Sword")))) == 2


def test_a_20_always_hits_and_a_1_always_misses():
    sheet = bx({"fighter": 14}, str=18)
    target, attack = defence_of(sheet, []), attack_with(sheet, *bought(sheet, "Sword"))
    assert attack.chance_to_reach(target.armour_class) == 0.95
    assert attack.chance_to_reach(60) == 0.05


def test_gold_is_the_main_coin():
    money = bx({}).rulebook.money
    assert [money.parse(text) for text in ("3", "1 pp", "1 ep", "2 sp 5 cp")] == [300, 500, 50, 25]
    assert money.show(1234) == "12 gp 3 sp 4 cp"
