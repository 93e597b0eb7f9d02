import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.rosters.gear import read_gear, write_gear
from characters.rosters.names import Names
from characters.rosters.reader import read_text
from rules.book.rulebook import build_rulebook
from rules.character.gear import Gear
from rules.character.sheet import Sheet
from rules.downtime.summary import sheet_summary

BOOKS = {key: build_rulebook(key) for key in ("empress", "lotfp")}
NAMES = Names(BOOKS["empress"])


def read(cells, ruleset="empress"):
    row = {"Name": "Wren", **dict.fromkeys(BOOKS[ruleset].ruleset.attributes.values(), "10"), **cells}
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([row, row.values()])
    return read_text(text.getvalue(), BOOKS[ruleset])


def summary(cells, ruleset="empress"):
    roster = read(cells, ruleset)
    assert not roster.problems
    return sheet_summary("", Sheet(BOOKS[ruleset], roster.entries[0].totals))


@pytest.mark.parametrize(
    "cells",
    [
        {"Class": "Warrior 1 / Mage (Priest) 2"},
        {"Class": "warrior1, PRIEST2"},
        {"Class": "Warrior 1; Mage 2 (Priest)"},
        {"Class": "1st level Fighter and 2nd-level Priest"},
        {"Class": "W1/Priest (2)", "Level": "3"},
        {"Class": "Warrior/Priest", "Lvl": "1/2"},
        {"Warrior": "1", "Priest level": "2", "Specialist": "0"},
    ],
)
def test_classes(cells):
    assert summary(cells)["classes"] == {"Warrior": 1, "Mage (Priest)": 2}


@pytest.mark.parametrize("text", ["Magic-User", "magic user", "MU", "M-U", "Magic–User 6"])
def test_a_lotfp_class_with_its_level_in_another_column(text):
    assert summary({"Class": text, "Level": "6.0"}, "lotfp")["classes"] == {"Magic-User": 6}


@pytest.mark.parametrize("text", ["", "–", "none", "Level 0", "0-level", "Hireling"])
def test_level_0(text):
    assert summary({"Class": text})["level"] == 0


@pytest.mark.parametrize(
    "cells",
    [
        {"Skills": "Stealth 3; Sleight of Hand 2; Cooking 3"},
        {"Skills": "stealth: 3, sleight-of-hand=2\nHobby (Cooking) 3"},
        {"Skills": "Stealth 3 in 6, Sleight of Hand 2/6, Cooking (3)"},
        {"Skills": "3 Stealth 2 Sleight 3 Cooking"},
        {"Skills": "Stealth 6 points; Sleight of Hand 2", "Hobbies": "Cooking 3"},
        {"Stealth": "3-in-6", "Sleight of Hand": "2", "Cooking": "3", "Climb": ""},
    ],
)
def test_skills(cells):
    raised = {name: level for name, level in summary(cells)["skills"].items() if level > 1}
    assert raised == {"Stealth": 3, "Sleight of Hand": 2, "Cooking": 3}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"HP": "9"}, {"hit_points": 9, "max_hit_points": 9}),
        ({"Hit Points": "−2 / 9"}, {"hit_points": -2, "max_hit_points": 9}),
        ({"HP": "4", "HP (max)": "9"}, {"hit_points": 4, "max_hit_points": 9}),
        ({"XP": "12,500"}, {"xp": 12500}),
        ({"Experience": "12\u00a0500 XP"}, {"xp": 12500}),
        ({"Silver": "1.200,5"}, {"silver": 1200.5}),
        ({"Silver": "12,5"}, {"silver": 12.5}),
        ({"Purse": "2 gp 5 sp"}, {"silver": 105}),
        ({"Gold": "2", "SP": "-5", "Copper": "10"}, {"silver": 96}),
        (
            {"Spells": "sleep, Light, Continual, Mass Charm Person"},
            {"spells": ["Sleep", "Light, Continual", "Charm Person, Mass"]},
        ),
        ({"Status": "Deceased"}, {"condition": "dead"}),
        ({"Bonuses": "Attack +2, Hit Class -1"}, {"attack": 2, "hit_class": 11}),
    ],
)
def test_other_columns(cells, expected):
    assert {key: summary(cells)[key] for key in expected} == expected


@pytest.mark.parametrize("text", ["15", "15.0", "15,00", "15 (+1)", "15 +1", "1.5e+01", "１５", "'+15"])
def test_scores(text):
    assert summary({"Nerve": text})["scores"]["nerve"] == 15


@pytest.mark.parametrize(
    ("column", "text", "cause"),
    [
        ("Name", "", "no name"),
        ("Name", "a" * 101, "over 100"),
        ("Name", "a\0b", "control character"),
        ("Nerve", "", "missing"),
        ("Nerve", "100", "-10 to 99"),
        ("Nerve", "-11", "-10 to 99"),
        ("Nerve", "12.5", "whole number"),
        ("Class", "Bard 2", "“Bard” is not a class"),
        ("Class", "Warrior / Mage", "one level for each class"),
        ("Class", "Warrior 15 / Mage 6", "20 is the highest"),
        ("Class", "Warrior -1", "under 0"),
        ("Class", "3", "one level for each class"),
        ("Skills", "Steath 3", "“Steath” is not a skill in these rules. Did you mean Stealth?"),
        ("Skills", "Stealth 7", "1 to 6"),
        ("Skills", "Stealth +2", "what was added"),
        ("Skills", "Stealth, Climb 2", "one level for each skill"),
        ("Skills", "Stealth 2; Stealth 3", "twice"),
        ("HP", "9/4", "more than the maximum"),
        ("HP", "0", "at least 1"),
        ("XP", "2.000", "thousands or a fraction"),
        ("Silver", "1.200", "thousands or a fraction"),
        ("Spells", "Fireball", "not a spell"),
        ("Notes", "a" * 20_001, "20,000"),
        ("Gear", "a," * 201, "at most 200"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_cell_is_named_by_row_column_and_cause(column, text, cause):
    [problem] = read({column: text}).problems
    assert problem.row == 2 and f"({column})" in problem.column and cause in problem.cause


def test_a_level_column_must_agree_with_the_classes():
    assert "Level column says 3" in read({"Class": "Warrior 2", "Level": "3"}).problems[0].cause
    assert "needs a class" in read({"Level": "3"}).problems[0].cause


@given(
    st.sampled_from(["Class", "Level", "Nerve", "HP", "XP", "Silver", "Skills", "Spells", "Gear", "Share", "Bonuses"]),
    st.text(max_size=12) | st.lists(st.sampled_from([*'0129 ,.;/()+-"edx²%', "Mage", "Climb"])).map("".join),
)
def test_any_cell_is_read_or_named(column, text):
    roster = read({column: text})
    assert bool(roster.entries) != bool(roster.problems)


def test_gear_as_people_list_it():
    text = "Sword +1 (1d8), short bow, Chainmail, large shield, 10 torches, Arrows x20, 50 ft rope, Map (torn, wet)"
    assert read_gear(text, NAMES) == [
        Gear("Sword +1", kind="melee", damage="1d8", bonus=1),
        Gear("short bow", kind="missile"),
        Gear("Chainmail", kind="armour", armour="chain"),
        Gear("large shield", kind="shield", shield_size="large"),
        Gear("torches", 10),
        Gear("Arrows", 20, bulk="bundle"),
        Gear("50 ft rope"),
        Gear("Map (torn, wet)"),
    ]


ITEMS = st.builds(
    lambda name, fields, **others: Gear(name, **fields, **others),
    st.lists(st.sampled_from([*' ,;"()', "10", "x2", "sword", "shield", "chain", "arrows", "+1", "1d6"]), max_size=8)
    .map(lambda parts: "".join(parts).strip())
    .filter(bool),
    st.sampled_from(
        [
            {},
            {"kind": "melee", "damage": "2d4+1", "bonus": -1},
            {"kind": "missile", "damage": "3"},
            {"kind": "armour", "armour": "plate"},
            {"kind": "shield", "shield_size": "large"},
        ]
    ),
    quantity=st.integers(0, 3),
    bulk=st.sampled_from(["normal", "bundle", "oversized", "none"]),
    carried=st.booleans(),
    in_use=st.booleans(),
)


@given(st.lists(ITEMS, max_size=4))
def test_written_gear_reads_back_the_same(gear):
    assert read_gear(write_gear(gear, NAMES), NAMES) == gear
