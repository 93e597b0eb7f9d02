import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.basics.combat import Attack, Defence, attack_odds, mean_damage, sneak_attack, strike
from rules.basics.dice import ScriptedDice, parse_expression
from rules.basics.errors import RuleError
from rules.basics.figures import figure
from rules.book.rulebook import build_rulebook
from rules.character.trials import blind_attack, grapple_trial, known_target
from tests.rules.enumeration import mean_of

SWORD = Attack("Sword", 3, parse_expression("1d8"))
CHAIN = Defence(12, 16, 2)


@pytest.mark.parametrize(
    ("faces", "result", "damage"),
    [([8], "miss", 0), ([9, 5], "armour", 3), ([12, 1], "armour", 0), ([13, 5], "full", 5)],
)
def test_an_attack_misses_hits_armour_or_does_full_damage(faces, result, damage):
    assert strike(SWORD, CHAIN, ScriptedDice(faces))[:2] == (result, damage)


def test_a_plain_defence_has_no_band_of_armour():
    assert [Defence.plain(16).against(total) for total in (15, 16)] == ["miss", "full"]


def test_a_sneak_attack_multiplies_what_is_left_after_protection():
    stab = sneak_attack(SWORD, to_hit=4, multiplier=3, skill="Stealth")
    assert strike(stab, CHAIN, ScriptedDice([5, 6]))[:2] == ("armour", 12)


@given(
    bonus=st.integers(-12, 22),
    damage=st.sampled_from(["1", "1d2-3", "1d4-1", "1d6", "2d3+1", "1d4-1d3"]),
    coverage=st.integers(0, 8),
    protection=st.integers(0, 7),
    multiplier=st.integers(1, 3),
)
def test_the_odds_of_an_attack_are_those_of_its_dice(bonus, damage, coverage, protection, multiplier):
    attack = Attack("Claw", bonus, parse_expression(damage), multiplier)
    defence = Defence(12, 12 + coverage, protection)
    odds = attack_odds(attack, defence)
    assert odds.full == pytest.approx(mean_of(lambda dice: strike(attack, defence, dice).result == "full"))
    assert odds.hit == pytest.approx(mean_of(lambda dice: strike(attack, defence, dice).result != "miss"))
    assert odds.mean_damage == pytest.approx(mean_of(lambda dice: strike(attack, defence, dice).damage))


def test_the_largest_dice_have_a_mean_too():
    assert mean_damage(parse_expression("100d1000"), 150) == pytest.approx(50_050 - 150)


@pytest.mark.parametrize("opposing", [-25, 0, 2, 7, 30])
def test_the_odds_of_a_grapple_are_those_of_its_dice(opposing):
    trial = grapple_trial(figure("Power", 2), 0, opposing)
    for outcome, chance in trial.odds:
        seen = mean_of(lambda dice, outcome=outcome: trial.roll(dice).own[0].outcome == outcome)
        assert chance == pytest.approx(seen)


def test_an_attack_on_an_unknown_target_claims_no_hit():
    trial = blind_attack(build_rulebook("empress"), SWORD)
    attack, damage = trial.roll(ScriptedDice([11, 4])).own
    assert (attack.success, attack.outcome, damage.outcome) == (None, "Reaches AC 14", "4 damage if it hits")
    assert dict(trial.odds)["Plate, AC 18"] == 0.3


def test_a_target_is_made_from_what_is_known_of_it():
    empress, lotfp = build_rulebook("empress"), build_rulebook("lotfp")
    assert known_target(empress, None) is None
    assert known_target(empress, 16, None, 2) == CHAIN
    assert known_target(lotfp, 16) == Defence(16, 16, 0)
    with pytest.raises(RuleError, match="Hit Class"):
        known_target(empress, 10)
    with pytest.raises(RuleError, match="give the AC"):
        known_target(empress, None, None, 2)
