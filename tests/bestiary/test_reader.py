from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestiary.statblocks.reader import MAX_BYTES, decode, read_text
from bestiary.statblocks.writer import write_block
from rules.basics.dice import parse_expression
from rules.basics.errors import RuleError
from tests.bestiary.cast import AVERAGES, read, sample

CHAPTER = sample("chapter.md")
# Name, lowest and highest HD, hit points, Coverage, morale and attacks.
BEASTS = [
    ("Mire Toad", 2, 2, 11, 2, 6, "2 × claw 1d3; bite 1d4+1"),
    ("Reed Stalker", 3, 5, None, 5, 8, "spear 1d6"),
    ("Salt Crab*", 12, 12, 54, 6, 7, "2 × pincers 2d6; bite 1d8"),
    ("Barrow Hound", 4, 4, 19, 4, None, "Bite 1d10"),
    ("Eel-men", 0, 0, 2, 1, None, "spear 1d6; or bite 1d3"),
    ("Fen Lurker", 1, 1, 3, 4, 10, "weapon 1d6"),
    ("Bog Wight", 3, 3, 14, 2, 9, "claw 1d6"),
]


def attacks_of(monster):
    return "; ".join(f"{attack.name} {attack.damage}" for attack in monster.attacks)


def outline(reading):
    monster = reading.monster
    figures = monster.hd_low, monster.hd_high, monster.hp, monster.coverage, monster.morale
    return monster.name, *figures, attacks_of(monster)


def one(text, ac_system=None):
    (reading,) = read(text, ac_system)
    return reading


def test_a_chapter_in_every_dialect_is_read_without_a_doubt():
    chapter = read_text(CHAPTER, AVERAGES)
    assert [outline(reading) for reading in chapter.readings] == BEASTS
    assert not [warning for reading in chapter.readings for warning in reading.warnings]
    assert "Crabs are eaten at midsummer." in chapter.prose


def test_each_block_reads_the_same_alone():
    for reading in read(CHAPTER):
        assert one(reading.source).monster == reading.monster


@pytest.mark.parametrize(
    "retyped",
    [
        str.upper,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("×", "x").replace("-1", "–1"),
        lambda text: text.replace("Hit Dice:", "**Hit Dice:**").replace("Morale", "__Morale__"),
        lambda text: text.replace("3 Hit Dice", "3 Hit\nDice"),
    ],
)
def test_how_it_was_typed_changes_no_figure(retyped):
    assert [outline(reading)[1:6] for reading in read(retyped(CHAPTER))] == [beast[1:6] for beast in BEASTS]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_may_be_saved_in_any_usual_encoding(encoding):
    text = "Pärn’s Hound: Armor 14, Move 120’, ½ Hit Die, bite 1d6, Morale 9"
    assert decode(text.encode(encoding)).lstrip("\ufeff") == text


def test_conversion_fills_in_the_rest_and_keeps_what_has_no_field():
    reading = one("Hill Troll: AC 4 [15], HD 6, Att 1 × club (2d6), MV 90’ (30’), ML 10, Size: large, XP 650")
    assert write_block(reading.monster).splitlines() == [
        "Hill Troll",
        "HD: 6, HP: 27, Morale: 10, Move: 90’ (30’)",
        "HC: 10, AC: 15, Protection: 3",
        "Initiative: 5, AM: +6, PM: +6",
        "Ref: 12, For: 12, Will: 12, Wits: 12, Mind: 12",
        "Attacks -",
        "- club - Damage: 2d6",
        "Notes: XP: 650",
    ]
    assert "Initiative, AM, PM and saves are the averages for its HD." in reading.assumed


@pytest.mark.parametrize(
    ("written", "low", "high", "hp"),
    [
        ("4+1", 4, 4, 19),
        ("1-1", 1, 1, 3),
        ("½", 0, 0, 2),
        ("1/2", 0, 0, 2),
        ("1d4 hit points", 0, 0, 2),
        ("1 hp", -1, -1, 1),
        ("1d2 hp", -1, -1, 1),
        ("9** (+8)", 9, 9, 40),
        ("3 to 7", 3, 7, None),
        ("10-12", 10, 12, None),
        ("8 / 12 / 16", 8, 16, None),
        ("100", 100, 100, 450),
    ],
)
def test_hit_dice(written, low, high, hp):
    reading = one(f"Thing\nArmor Class: 5 [14]\nHit Dice: {written}")
    assert (*outline(reading)[1:4], reading.warnings) == (low, high, hp, ())


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2 tentacle attacks for 1d8 damage each, 1 bite for 2d6", "2 × tentacle 1d8; bite 2d6"),
        ("fists 1d6/1d6", "2 × fists 1d6"),
        ("bite 1 point", "bite 1"),
        ("Att 1 × bite (2-8) or 1 × gaze (petrification)", "bite 2d4; or gaze special"),
        ("#AT 3 (2 claws, bite), DG 1d4/1d4/1d8", "2 × claws 1d4; bite 1d8"),
        ("Att 1 dagger or 1 spell, Dam 1d4 or per spell", "dagger 1d4; or spell special"),
    ],
)
def test_attacks(written, expected):
    assert attacks_of(one(f"Thing: AC 5 [14], 3 Hit Dice, {written}, Morale 9").monster) == expected


def test_a_bare_armour_class_is_asked_about_and_never_guessed():
    text = "Skeleton: AC 12, HD 1, ML 12"
    assert one(text).asks_ac_system
    assert one(text).monster is None
    answers = ["descending", "ascending", "basic-fantasy", "lotfp"]
    assert [one(text, system).monster.coverage for system in answers] == [0, 2, 1, 0]


@pytest.mark.parametrize(
    ("figures", "quoted"),
    [
        ("AC 5 [16], HD 2", "5 [16]"),
        ("AC 7 [12] or 5 [14], HD 2", "7 [12] or 5 [14]"),
        ("AC 5 [14], HD 2½", "2½"),
        ("AC 5 [14], HD 2, ML 15", "15"),
        ("AC 5 [14], HD 2, ML varies", "varies"),
        ("AC 5 [14], HD 2, Att 1 × bite (1d6 × 12)", "1 × bite (1d6 × 12)"),
    ],
)
def test_a_doubtful_value_is_a_warning_that_quotes_it(figures, quoted):
    (warning,) = one(f"Thing: {figures}").warnings
    assert f"“{quoted}”" in warning


def test_one_bad_block_loses_no_other():
    readings = read("Ant: AC 3 [16], HD 4\nBee: AC 7 [12], HD 101\nCat: AC 5 [14], HD ?\nDog: AC 7 [12], HD 2")
    assert [bool(reading.monster) for reading in readings] == [True, False, False, True]
    assert (readings[1].line, readings[1].problem) == (2, "A monster has from -1 to 100 Hit Dice, not 101.")
    assert "“?”" in readings[2].problem


def test_monsters_side_by_side_or_on_rows_are_each_read():
    columns = "Eel\n\tMud\tConger\nArmor Class:\t7 [12]\t5 [14]\nHit Dice:\t1\t5\nMorale:\t7\t8"
    rows = "| Name | AC | HD | ML |\n|-|-|-|-|\n| Eel, Mud | 7 [12] | 1 | 7 |\n| Eel, Conger | 5 [14] | 5 | 8 |"
    for text in (columns, rows):
        assert [outline(each)[:6] for each in read(text)] == [
            ("Eel, Mud", 1, 1, 4, 2, 7),
            ("Eel, Conger", 5, 5, 22, 4, 8),
        ]


def test_figures_in_the_middle_of_a_sentence_end_at_their_bracket():
    ghouls, wight = read(
        "By the well are 3 ghouls (AC 6, HD 2, DG 1d3, ML 9) eating, and a wight (AC 5, HD 3, DG 1d6, ML 12)."
    )
    assert outline(ghouls)[:6] == ("ghouls", 2, 2, 9, 3, 9)
    assert outline(wight)[:6] == ("wight", 3, 3, 13, 4, 12)
    assert wight.warnings == ("The name “wight” was taken from a sentence.",)


def test_the_limits_on_blocks_and_size():
    line = "Rat: AC 9 [10], HD 1\n"
    assert len(read(line * 5000)) == 5000
    with pytest.raises(RuleError, match="more than 5,000 stat blocks"):
        read(line * 5001)
    assert len(read(decode(line.ljust(MAX_BYTES).encode()))) == 1
    for too_big in (lambda: decode(b" " * (MAX_BYTES + 1)), lambda: read("é" * (MAX_BYTES // 2 + 1))):
        with pytest.raises(RuleError, match="more than 5 MB"):
            too_big()


SCRAPS = [
    *"()[]|\t\n,;:.-+/*×½ #\\²٣İ\0\x85",
    " or ",
    " HD ",
    "hp",
    "AC ",
    "0d0",
    "999999",
    "HC: ",
    "Attacks -\n",
    " to ",
]
damage = st.tuples(st.integers(0, 3000), st.integers(0, 12), st.sampled_from(SCRAPS) | st.text(max_size=3))


@settings(max_examples=60)
@given(st.lists(damage, max_size=40))
def test_mangled_text_never_crashes_the_reader(cuts):
    text = f"{CHAPTER}\n{sample('ogre-generic.txt')}\n{sample('ogre-compact.txt')}"
    for at, length, scrap in cuts:
        text = text[:at] + scrap + text[at + length :]
    for reading in read(text, "descending"):
        assert bool(reading.monster) != bool(reading.problem)
        if reading.monster:
            assert reading.monster.at(3, AVERAGES).hp >= 1


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"0123456789dD+-−% ²٣\0", "1000", "100"]), max_size=12).map("".join) | st.text())
def test_any_text_is_a_roll_or_is_refused(text):
    with suppress(RuleError):
        expression = parse_expression(text)
        assert sum(pool.count for pool in expression.pools) <= 100
        assert all(1 <= pool.sides <= 1000 for pool in expression.pools)
