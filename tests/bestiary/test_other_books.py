"""Invented blocks in the manner of many books. The right values are model-labelled."""

import json
import random
import re

import pytest
from django.core.management import call_command

from bestiary.statblocks.reader import read_text
from tests.bestiary.cast import AVERAGES, SAMPLES, read, sample
from tests.bestiary.test_reader import attacks_of, one

MISREAD = json.loads(sample("misread/expected.json"))


def usual_dice(attacks):
    """One entry for each blow of the usual routine."""
    dice = []
    for attack in attacks:
        if not attack["name"].startswith("or "):
            count = re.match(r"(\d+) × ", attack["name"])
            dice += [attack["damage"]] * (int(count[1]) if count else 1)
    return sorted(dice)


@pytest.mark.parametrize("name", MISREAD)
def test_an_awkward_file_gives_its_right_values(capsys, name):
    call_command("monsters", str(SAMPLES / "misread" / name), "--json", *MISREAD[name]["args"])
    for got, right in zip(json.loads(capsys.readouterr().out), MISREAD[name]["expected"], strict=True):
        for key, value in right.items():
            if key == "attacks":
                assert usual_dice(got[key]) == usual_dice(value)
            else:
                assert got[key] == value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'MARSH HULK\nFREQUENCY: Rare\nARMOR CLASS: 3\nMOVE: 9"//12"\nHIT DICE: 7 + 2\n% IN LAIR: 30%\n'
            "NO. OF ATTACKS: 3\nDAMAGE/ATTACK: 1-6/1-6/2-12\nPSIONIC ABILITY: Nil\nAttack/Defense Modes: Nil",
            ("MARSH HULK", 7, 6, None, "2 × attack 1d6; attack 2d6"),
        ),
        (
            "Mud Wyrm\nArmor Class:   4      No. Appearing:   1-4\nHit Dice:   5+1 (L)     Morale:   9\n"
            "Attacks:   2 claws/1 bite   Treasure Type: D\nDamage:   1-4/1-4/2-12   Alignment:   Neutral",
            ("Mud Wyrm", 5, 5, 9, "2 × claws 1d4; bite 2d6"),
        ),
        (
            "Snow Lurker: #E 1d6 | MV 40 | DX 12 | AC 6 | HD 2+2 | #A 3/1 (claw/claw/bite) | D 1d4/1d4/1d6 | ML 8",
            ("Snow Lurker", 2, 3, 8, "2 × claw 1d4; bite 1d6"),
        ),
        (
            "Fen Drake\nMedium Animal—Animal Intelligence—Neutral\nLevel 4 AC 5 HP 18\n"
            "Attacks 2 claws (+3, 1d4) and bite (+3, 1d8)\nSpeed 40 Morale 8 XP 80",
            ("Fen Drake", 4, 4, 8, "2 × claws 1d4; bite 1d8"),
        ),
        (
            "Pit Imp (Their vital stats are HD 2d8, HP 9, AC 4. They attack with a bite for 1d6 damage.)",
            ("Pit Imp", 2, 5, None, "bite 1d6"),
        ),
        (
            "Iron Boar\nAC: 4\nHD: 5\nAttack 1: Tusks 2d4\nAttack 2: Trample 2d6\nMorale: 9",
            ("Iron Boar", 5, 5, 9, "Tusks 2d4; Trample 2d6"),
        ),
        (
            "Lich Moth\nWants: To drink the light of lanterns\nand the warmth of those who carry them\n"
            "HD: 2\nAC: 7\nAttack: proboscis d6",
            ("Lich Moth", 2, 2, None, "proboscis 1d6"),
        ),
        (
            "Odd Vine\nAC: 4\nHD: 5\nMove: Special\nAttacks: Branch (1d12)",
            ("Odd Vine", 5, 5, None, "Branch 1d12"),
        ),
        (
            "Name HD AC Atk. Dmg. Move ML Save\nBig Cat 3 6 [13] 2 1d8 40' 8 14+",
            ("Big Cat", 3, 3, 8, "2 × attack 1d8"),
        ),
        (
            "Gnoll: Init +1; Atk spear +2 melee (1d8+1); AC 4; HD 2d8; MV 30’; Act 1d20; SV Fort +3, Ref +0; AL C.",
            ("Gnoll", 2, 5, None, "spear 1d8+1"),
        ),
        (
            "Ghoul (Its vital stats are HD 2d8, AC 4, move 30 ft. Its primary attributes are physical. "
            "It attacks with 2 claws for 1d3 damage and a bite for 1d6.)",
            ("Ghoul", 2, 5, None, "2 × claws 1d3; bite 1d6"),
        ),
        (
            "Thorn Elk\nLevel 3 AC 7 HP 3d8 (13)\nAttacks 2 hooves (+2, 1d4) Speed 80 Morale 5 XP 40 Enc 2d4",
            ("Thorn Elk", 3, 2, 5, "2 × hooves 1d4"),
        ),
        (
            "Hill Ogre\nHD 4 AC 5 Atk +5 x2 Dmg 1d10+2 Shock 3/15 Move 30' ML 9 Inst 4 Save 13+",
            ("Hill Ogre", 4, 4, 9, "2 × attack 1d10+2"),
        ),
        ("Mud Man\nA.C. 8, H.D. 2, Att. 1, Dam. 1-6, Mor. 9", ("Mud Man", 2, 1, 9, "attack 1d6")),
        ("Iron Cobra\nHit Dice: 1\nArmor: 0\nDmg/Attack: 1-3 + poison", ("Iron Cobra", 1, 9, None, "attack 1d3")),
        (
            "## Gloom Bat\n*A blind horror.*\n\n| AC | HD | Att | ML |\n|---|---|---|---|\n| 6 | 2 | bite (1d4) | 8 |",
            ("Gloom Bat", 2, 3, 8, "bite 1d4"),
        ),
    ],
)
def test_a_book_that_the_reader_was_not_made_for(text, expected):
    reading = one(text, "descending")
    monster = reading.monster
    assert (monster.name, monster.hd_low, monster.coverage, monster.morale, attacks_of(monster)) == expected
    assert not reading.warnings


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Att 2 × claw (1d3 + paralysis), 1 × bite (1d3 + paralysis)", "2 × claw 1d3; bite 1d3"),
        ("Att 1 bite, 1 gaze, Dam 1d12 + poison bite, petrification gaze", "bite 1d12; gaze special"),
        ("Att 2 claws + 1 weapon + special, Dam 1-4/1-4/1-6 + special", "2 × claws 1d4; weapon 1d6"),
        ("Att 2 claws/2 heads, Dam 1-3/1-3/2-8/1-10", "2 × claws 1d3; heads 2d4; heads 1d10"),
        ("#AT 9, D 1-3 (x8)/1-6", "8 × attack 1d3; attack 1d6"),
        ("Att claw/claw/bite 1d4/1d4/3d8", "2 × claw 1d4; bite 3d8"),
        ("Att fist/fist (1d6)", "2 × fist 1d6"),
        ("#AT 1; D poison", "poison special"),
        ("#AT 1; D 1 + disease", "attack 1"),
        ("#A 1 (bite) D 2d4", "bite 2d4"),
        ("Att claws (2x1d6), beak (2d6)", "2 × claws 1d6; beak 2d6"),
        ("Atk claw +3 melee (1d6+1) or spit +2 missile fire (1d4)", "claw 1d6+1; or spit 1d4"),
        ("Att 1 club for 3-18 or hurl rocks for 3-30", "club 3d6; or hurl rocks 3d10"),
    ],
)
def test_an_attack_line_that_fits_needs_no_warning(written, expected):
    reading = one(f"Thing: AC 5 [14], HD 3, {written}, ML 9")
    assert (attacks_of(reading.monster), reading.warnings) == (expected, ())


@pytest.mark.parametrize(
    "written",
    [
        "#AT 2, Dmg 1d3/1d3/1d6",
        "Att 1 bite, Dam 1d6×2",
        "Atk club (2d8), Act 2d20",
        "Att 1 per head, Dam 1-10",
        "Att 5 to 12 × bite (1d10)",
        "Att 1 claw or bite, Dam 1d2 claw or bite",
        "Att 1 bite, Dam 1d4 + 1d6/round blood drain",
    ],
)
def test_an_attack_line_that_does_not_fit_is_a_warning_and_is_kept_in_notes(written):
    reading = one(f"Thing: AC 5 [14], HD 3, {written}, ML 9")
    assert reading.warnings
    assert written.split()[-1] in reading.monster.notes


def test_every_blow_of_a_routine_lands_however_it_is_written():
    chance = random.Random(6)
    ways = ["{n} × {name} ({dice}{effect})", "{n}x {name} {dice}", "{n} {name} for {dice} each", "{name} (x{n}) {dice}"]
    for _ in range(300):
        names = chance.sample(["claw", "bite", "tail", "horn", "sting"], chance.randint(1, 3))
        routine = [(chance.randint(1, 4), name, chance.choice(["1d4", "2d6", "1d8+1"])) for name in names]
        way, effect = chance.choice(ways), chance.choice(["", " + poison"])
        parts = [way.format(n=n, name=name, dice=dice, effect=effect) for n, name, dice in routine]
        line = chance.choice([", ", " and ", "; ", " / "]).join(parts)
        attacks = one(f"Thing\nAC: 5 [14]\nHD: 3\nAttacks: {line}\nMorale: 9").monster.attacks
        assert [(each.count, each.bare_name, each.damage) for each in attacks] == routine, line


def test_a_labelled_line_is_never_a_name_and_goes_into_notes():
    reading = one("Type: Undead\nHabitat: Marsh\nArmor Class: 4 [15]\nHit Dice: 3\nMorale: 9\nDiet: Eels")
    assert reading.warnings == ("No name was found above the figures.",)
    named = one(f"Fen Lantern\nType: Undead\nHabitat: Marsh\n{reading.source}").monster
    assert (named.name, named.notes) == ("Fen Lantern", "Type: Undead; Habitat: Marsh; Diet: Eels")


@pytest.mark.parametrize(("percent", "score"), [(5, 2), (40, 6), (55, 7), (70, 8), (90, 10), (100, 12)])
def test_a_percentage_morale_is_the_score_with_the_nearest_chance(percent, score):
    reading = one(f"Thing: AC 5 [14], HD 3, ML {percent}%")
    assert (reading.monster.morale, reading.warnings) == (score, ())


def test_damage_under_an_unknown_label_is_a_warning():
    assert "Damage Done: 1-3" in one("Asp\nHit Dice: 1\nAC: 5 [14]\nDamage Done: 1-3\nMorale: 7").warnings[0]


def test_only_a_table_with_no_names_takes_the_name_above_it():
    table = "# Wolves\n| {}AC | HD | ML |\n| {}7 [12] | 2 | 8 |\n| {}6 [13] | 4 | 8 |"
    assert [each.name for each in read(table.format("", "", ""))] == ["Wolves", "Unnamed monster"]
    assert [each.name for each in read(table.format("Name | ", " | ", "Dire | "))] == ["Unnamed monster", "Dire"]


def test_a_pair_that_sums_to_20_needs_no_warning():
    assert [(each.monster.coverage, each.warnings) for each in read("Ant: AC 6 [14], HD 3")] == [(4, ())]


def test_prose_that_has_figures_is_reported():
    chapter = read_text("Wolf: AC 7 [12], HD 2\n\nIn the den its mother (AC 4, HD 3) sleeps.", AVERAGES)
    assert chapter.suspects == {3: "In the den its mother (AC 4, HD 3) sleeps."}
