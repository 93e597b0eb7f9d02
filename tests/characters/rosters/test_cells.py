import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.rosters.reader import read_text
from rules.book.rulebook import build_rulebook
from rules.character.sheet import Sheet
from rules.downtime.summary import sheet_summary

BOOKS = {key: build_rulebook(key) for key in ("empress", "lotfp", "bx")}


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


def test_the_misspelt_spell_of_a_list_is_the_one_blamed():
    [problem] = read({"Spells": "Read Magic, Sleep, Magic Misile, Detect Magic"}).problems
    assert problem.cause == "“Magic Misile” is not a spell in these rules. Did you mean Magic Missile?"


@pytest.mark.parametrize(
    ("ruleset", "cells", "copper"),
    [
        ("lotfp", {"Money (gold)": "3"}, 1500),
        ("lotfp", {"Wealth in gp": "3", "Silver pieces": "2"}, 1520),
        ("lotfp", {"Treasure [cp]": "3"}, 3),
        ("lotfp", {"Money": "3"}, 30),
        ("lotfp", {"Money": "1 gp, 2 sp and 3 cp"}, 523),
        ("lotfp", {"Equipment": "Mace; Bedroll; 6 sp; 5 cp"}, 65),
        ("lotfp", {"Gear": "rope, 1,200 sp, 2 gold pieces, pouch with 5 cp", "Silver": "1"}, 13015),
        ("lotfp", {"Gear": "50 gp gem, ring (20 sp), 3 silver daggers"}, 0),
        ("bx", {"Money": "3"}, 300),
        ("bx", {"PP": "1", "GP": "1", "EP": "1", "SP": "1", "CP": "1"}, 661),
        ("bx", {"Gear": "Sword, 30gp, Platinum: 2"}, 4000),
    ],
)
def test_money_is_in_the_coin_that_it_names(ruleset, cells, copper):
    assert summary(cells, ruleset)["copper"] == copper


SHEET = dict.fromkeys((skill.name for skill in BOOKS["lotfp"].offered_skills), "1")


@pytest.mark.parametrize(
    ("cells", "open_doors", "languages"),
    [
        ({"Class": "Fighter", **SHEET, "Open Doors": "3", "Languages": "2"}, 3, 2),
        ({"Class": "Fighter", **SHEET}, 3, 2),
        ({"Class": "Fighter", "Skills": "Open Doors 3, Languages 2"}, 3, 2),
        ({"Class": "Specialist", **SHEET, "Open Doors": "3", "Languages": "4"}, 3, 4),
        ({"Class": "Specialist", "Skills": ", ".join(f"{k} {v}" for k, v in (SHEET | {"Languages": 4}).items())}, 3, 4),
        ({"Class": "Specialist", "Skills": "Languages 2"}, 3, 3),
    ],
)
def test_skills_copied_from_a_sheet_get_their_modifiers_once(cells, open_doors, languages):
    skills = summary({"STR": "16", "INT": "14", **cells}, "lotfp")["skills"]
    assert (skills["Open Doors"], skills["Languages"]) == (open_doors, languages)


def test_a_skill_that_may_hold_its_modifier_is_remarked_on():
    [remark] = read({"Class": "Specialist", "INT": "14", "Languages": "3"}, "lotfp").remarks
    assert "Languages 3 is taken as trained, so the sheet adds +1" in remark


@pytest.mark.parametrize(
    "cells",
    [
        {"Skills": "Open Locks 40%, Move Silently 30%, Hear Noise 1-3"},
        {"Open Locks": "0.4", "Move Silently": "30 %", "Hear Noise": "3 in 6"},
    ],
)
def test_percentages_are_kept_as_given(cells):
    skills = summary({"Class": "Thief 3", **cells}, "bx")["skills"]
    assert (skills["Open Locks"], skills["Move Silently"], skills["Hear Noise"]) == (40, 30, 3)


@pytest.mark.parametrize(
    "heading",
    [
        *("Notes (GM only)", "Notes (secret)", "Notes (DM)", "Notes [private]", "G.M.’s notes", "Notes - referee"),
        *("Secret", "Private", "DM", "Hidden notes", "Notes (not for players)", "Notes (mine)", "Referee notes"),
        *("Background (secret)", "Curse (GM)", "Gear (DM only)", "Secret goal", "Game Master info"),
    ],
)
def test_a_column_that_hints_at_a_secret_is_the_referees(heading):
    roster = read({"Notes": "Tall", heading: "A werewolf"})
    [entry] = roster.entries
    assert entry.fields["notes"] == "Tall" and "A werewolf" in entry.fields["referee_notes"] and not entry.gear
    assert roster.columns[-1] == (heading, "the referee’s notes")


def test_a_secret_column_of_yes_and_no_hides_the_character():
    assert read({"Secret": "yes"}).entries[0].fields == {"hidden": True}


def test_columns_with_no_field_are_kept_in_the_notes():
    roster = read({"Alignment": "Chaotic", "Notes": "Tall", "Age": "31", "Dex (mod)": "+1", "Faith": "-"})
    assert roster.entries[0].fields["notes"] == "Tall\n\nAlignment: Chaotic\n\nAge: 31"
    assert dict(roster.columns)["Dex (mod)"] == "worked out afresh"
