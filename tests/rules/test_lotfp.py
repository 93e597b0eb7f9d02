"""The LotFP sheet against its tables, at every level of every class."""

import json
from pathlib import Path

import pytest

from rules.basics.dice import ScriptedDice
from rules.book.rulebook import build_rulebook
from rules.character.creation import build
from rules.character.facts import Tally
from rules.character.sheet import Sheet
from tests.rules.sheets import make_sheet

TABLES = {
    name: table["rows"]
    for name, table in json.loads(Path(__file__).with_name("samples").joinpath("lotfp.json").read_text()).items()
}
BOOK = build_rulebook("lotfp")
AVERAGE = dict.fromkeys(BOOK.ruleset.attributes, 10)
CHARTS = {"magic_user": "slots_magic_user", "elf": "slots_magic_user", "cleric": "slots_cleric"}


def lotfp(levels, skills=None, **scores):
    return make_sheet(levels, ruleset="lotfp", scores=AVERAGE | scores, skills=skills)


def row_at(table, level):
    return next(row for row in TABLES[table] if row["level"] == level)


@pytest.mark.parametrize("key", [row["class"] for row in TABLES["hit_points"]])
def test_every_level_of_a_class_matches_the_tables(key):
    for level in range(1, 21):
        sheet = lotfp({key: level})
        saves = next(
            r for r in TABLES["saves"] if r["class"] == key and r["from_level"] <= level <= (r["to_level"] or 20)
        )
        assert {name: save.value for name, save in sheet.saves.items()}.items() <= saves.items()
        attack = row_at("attack_bonus", level)["fighter" if key == "fighter" else "all_others"]
        assert sheet.combat["attack"].value == attack
        assert sheet.xp_needed(level) == row_at("xp", level)[key]
        chart = row_at(CHARTS[key], level) if key in CHARTS else {}
        slots = tuple(count for column, count in chart.items() if column != "level" and count)
        assert list(sheet.spells_per_day.values()) == ([slots] if slots else [])
        band = max(start for start in (1, 4, 7, 10, 13) if start <= level)
        raised = {row["skill"]: row[f"level_{band}"] for row in TABLES["demihuman_skills"] if row["class"] == key}
        skills = {row["skill"]: row["default"] for row in TABLES["skills"]} | raised
        assert {held.skill.name: held.level for held in sheet.skills} == skills


@pytest.mark.parametrize("row", TABLES["hit_points"], ids=lambda row: row["class"])
def test_hit_points_match_the_table(row):
    def maximum(level, faces, con):
        changes = build(BOOK, AVERAGE | {"con": con}, [BOOK.paths[row["class"]]] * level, ScriptedDice(faces))
        return Sheet(BOOK, Tally().plus(changes)).max_hit_points

    assert maximum(1, [1], con=3) == row["min_hp_level_1"]
    best = [row["die_level_1"], *[row["die_levels_2_9"]] * 8]
    modifier = 2 + (row["class"] == "dwarf")
    late = row["fixed_hp_level_10_plus"] + modifier * row["con_after_9"]
    assert maximum(11, best, con=16) == sum(best) + 9 * modifier + 2 * late


def test_level_0_has_its_own_row():
    expected = {row["key"]: row["value"] for row in TABLES["level_0"]}
    sheet = lotfp({})
    assert {name: save.value for name, save in sheet.saves.items()} == expected["saves"]
    assert sheet.combat["attack"].value == expected["attack_bonus"]


@pytest.mark.parametrize("spell_list", ["magic_user", "cleric"])
def test_the_spell_lists_are_whole(spell_list):
    listed = {(row["level"], name) for row in TABLES[f"spells_{spell_list}"] for name in row["names"]}
    assert {(spell.level, spell.name) for spell in BOOK.spells.values() if spell.spell_list == spell_list} == listed


def test_modifiers_reach_attacks_saves_and_two_skills():
    sheet = lotfp({"fighter": 1}, {"open_doors": 5}, str=16, dex=8, int=5, wis=13)
    assert [figure.value for figure in sheet.combat.values()] == [2, 4, 1]
    assert [save.value for save in sheet.saves.values()] == [13, 11, 14, 12, 18]
    assert (sheet.skill("open_doors").level, sheet.skill("languages").level) == (6, 0)


def test_a_dwarf_and_a_halfling_each_have_one_better_modifier():
    assert [lotfp({"dwarf": 1}).modifier(key) for key in ("con", "dex")] == [1, 0]
    assert [lotfp({"halfling": 1}).modifier(key) for key in ("con", "dex")] == [0, 1]


def test_a_demihumans_table_is_a_floor():
    assert [lotfp({"elf": 4}, {"search": trained}).skill("search").level for trained in (2, 5)] == [3, 5]
