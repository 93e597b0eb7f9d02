from itertools import product

import pytest

from rules.basics.combat import grapple_chance
from rules.basics.dice import ScriptedDice
from rules.basics.errors import RuleError
from rules.book.rulebook import build_rulebook
from rules.character.gear import Gear
from rules.fights.fight import Squad, morale_check, side_odds
from rules.fights.fighters import Adventurer, Creature, Manner
from rules.monsters.averages import Averages
from rules.monsters.in_play import stat_rows
from rules.monsters.listing import ListedAttack, Monster
from tests.bestiary.cast import AVERAGES, ogre
from tests.rules.sheets import make_sheet

EMPRESS = build_rulebook("empress")


@pytest.mark.parametrize(
    ("hd", "hp", "modifier", "initiative", "saves", "damage"),
    [
        (-5, 1, -1, -2, (16, 16, 16), "1"),
        (0, 2, 0, -1, (15, 16, 16), "1d2"),
        (7, 31, 7, 6, (7, 12, 16), "1d10"),
        (21, 94, 21, 20, (2, 5, 16), "4d12"),
        (40, 180, 40, 39, (2, 2, 16), "4d12"),
    ],
)
def test_averages_below_within_and_past_the_table(hd, hp, modifier, initiative, saves, damage):
    row = AVERAGES.at(hd)
    assert (AVERAGES.hit_points(hd), row.modifier, row.initiative) == (hp, modifier, initiative)
    assert (tuple(row.saves.values()), row.damage) == (saves, damage)


def test_a_broken_table_names_its_row():
    with pytest.raises(RuleError, match="at 3 HD"):
        Averages([{**EMPRESS.tables["monster_averages"][4], "damage": "lots"}])


def test_offsets_move_the_row_and_unsigned_damage_is_fixed():
    creature = ogre(attacks=(ListedAttack("Club", "+1"), ListedAttack("Rock", "2d6"), ListedAttack("Nip", "1"))).at(
        5, AVERAGES
    )
    assert [attack.damage for attack in creature.attacks] == ["1d10", "2d6", "1"]
    assert (creature.attack, creature.power, creature.morale, creature.ac) == (4, 6, 9, 14)
    assert ogre().at(-1, AVERAGES).attack == -1


def test_a_compact_listing_generalises_to_one_that_gives_it_back():
    creature = ogre().at(4, AVERAGES)
    generic = creature.generalised(AVERAGES)
    assert (generic.hd_span, generic.attack, generic.saves["fortitude"]) == ("2 to 7", -1, "good")
    assert generic.at(4, AVERAGES) == creature


def test_rolled_hit_points_are_at_least_1():
    assert ogre().at(3, AVERAGES).roll_hit_points(ScriptedDice([8, 1, 2])).throw.total == 11
    assert ogre(hp_modifier=-1).at(0, AVERAGES).roll_hit_points(ScriptedDice([1])).throw.total == 1


@pytest.mark.parametrize(
    "figures", [{"hd_high": 101}, {"hd_low": 5}, {"ac": 11}, {"hp": 0}, {"attack": 1000}, {"hp": 4}]
)
def test_impossible_figures_are_refused(figures):
    with pytest.raises(RuleError):
        Monster(**{"name": "Thing", "hd_low": 1, "hd_high": 1, **figures})


def test_in_lotfp_a_monster_has_one_armour_class_and_a_fighters_saves():
    rows = stat_rows(ogre().at(4, AVERAGES), build_rulebook("lotfp"))
    assert rows[1:3] == [[("AC", "16")], [("Attack", "+3")]]
    assert dict(rows[3]) == {"Paralyze": "12", "Poison": "10", "Breath": "13", "Device": "11", "Magic": "14"}


def test_a_creature_makes_all_its_attacks_but_those_made_instead():
    attacks = (
        ListedAttack("2 × claw", "1d4"),
        ListedAttack("bite", "1d8 + poison"),
        ListedAttack("or spit", "1d6", "10 / 20 / 30"),
    )
    routines = Creature(ogre(attacks=attacks).at(4, AVERAGES), EMPRESS).routines(Manner(with_power=True))
    assert [[(blow.name, blow.bonus) for blow in routine.attacks] for routine in routines] == [
        [("claw", 5), ("claw", 5), ("bite", 5)],
        [("claw", 5), ("claw", 5)],
        [("claw", 5)],
        [("bite", 5)],
        [("spit", 3)],
    ]


def test_the_odds_of_a_side_match_enumeration():
    sheet = make_sheet({"warrior": 2})
    plated, bare = Adventurer(sheet, [Gear("Plate", kind="armour", armour="plate")]), Adventurer(sheet, [])
    ogres = Squad(Creature(ogre().at(4, AVERAGES), EMPRESS), 2, 36)
    outcomes = [
        (d20 + 3 >= 12, 0 if d20 + 3 < 12 else d8 if d20 + 3 >= ac else max(0, d8 - protection))
        for d20, d8, (ac, protection) in product(range(1, 21), range(1, 9), [(18, 3), (12, 0), (12, 0)])
    ]
    odds = side_odds([ogres], [Squad(plated, 1, 10), Squad(bare, 2, 20)])
    assert odds.hit == pytest.approx(sum(hit for hit, _ in outcomes) / len(outcomes))
    assert odds.damage == pytest.approx(2 * sum(damage for _, damage in outcomes) / len(outcomes))
    assert odds.rounds == 7


@pytest.mark.parametrize("lead", [-25, -3, 0, 4, 25])
def test_the_chance_of_a_grapple_matches_enumeration(lead):
    wins = sum(mine + lead > theirs for mine, theirs in product(range(1, 21), repeat=2))
    assert grapple_chance(lead + 2, 2) == pytest.approx(wins / 400)


def test_morale_holds_at_or_under_its_number():
    assert morale_check(9, -2).chance == pytest.approx(21 / 36)
