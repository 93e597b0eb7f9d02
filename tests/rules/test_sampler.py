from functools import cache
from math import sqrt
from statistics import fmean, pstdev

import pytest

from rules.basics.combat import hit_chances
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.fights.sampler import sample
from rules.fights.survival import number_for, variants
from rules.fights.usual import as_usual, play_through
from rules.monsters.listing import ListedAttack
from tests.bestiary.cast import ogre
from tests.rules.fights import BOW, CHAIN, SWORD, Skirmish, monster


def test_the_warrior_beats_the_ogre_73_9_percent_of_the_time():
    fight = Skirmish().join(levels={"warrior": 3}, scores={"agility": 10}, hit_points=17).add(1, monster(morale=12))
    warrior, foe = fight[1], fight[2]
    assert (warrior.fighter.usual.attacks[0].bonus, warrior.fighter.initiative) == (5, 4)
    blows, returns = (hit_chances(a.fighter.usual.attacks[0], b.defence) for a, b in ((warrior, foe), (foe, warrior)))
    for chances in (blows, returns):
        chances[0] = 1 - sum(chance for damage, chance in chances.items() if damage)

    @cache
    def wins(own, theirs):
        ends = (
            a * b * (1 if dealt >= theirs else 0 if taken >= own else wins(own - taken, theirs - dealt))
            for dealt, a in blows.items()
            for taken, b in returns.items()
            if dealt or taken
        )
        return sum(ends) / (1 - blows[0] * returns[0])

    assert round(wins(17, 18), 3) == 0.739
    estimate = sample(fight.state, 100_000, seed=1)
    assert estimate.party_wins == pytest.approx(wins(17, 18), abs=estimate.error)


@pytest.mark.parametrize(
    ("game", "save", "initiative_die"), [("empress", "will", True), ("lotfp", "poison", False), ("bx", "death", False)]
)
def test_the_sampler_agrees_with_step(game, save, initiative_die):
    claws = ListedAttack("2 × claw", "1d3", rider=f"{save} save or 1d6 damage, halved and stunned")
    fight = Skirmish(game, initiative_die=initiative_die)
    fight.join(gear=[SWORD, CHAIN], hit_points=14).join("Hob", gear=[BOW], hit_points=9)
    fight.add(3, monster(0, "1d2", f"{save} save or death", hp=3, morale=7, name="Adder"))
    fight.add(1, ogre(attacks=(claws,), morale=8), hd=2).add(2, monster(1, "1d4", name="Dog", morale=6), allied=True)
    runs, dice, usual = 500, RandomDice(7), as_usual(fight.state)
    played = zip(*(play_through(usual, dice) for _ in range(runs)), strict=True)
    for results, sampled in zip(played, sample(fight.state, 40_000, seed=7), strict=False):
        assert pstdev(results) > 0.1
        assert sampled == pytest.approx(fmean(results), abs=3 * pstdev(results) / sqrt(runs))


def test_a_fight_that_nobody_can_win_ends():
    fight = Skirmish().join().add(1, monster(damage="gaze", hc=99, ac=99))
    assert sample(fight.state, 10)[:4] == (0, 0, 0, 100)
    assert play_through(as_usual(fight.state), RandomDice(1)) == (False, False, False, 100)


def test_more_or_stronger_creatures_are_deadlier_and_a_number_is_picked_for_a_risk():
    fight = Skirmish("bx").join().join("Hob").join("Wren").add(2, ogre(hd_low=1), hd=2)
    band = fight.state.bands[1]
    risks = {(each.heads, each.hd): each.survival.any_dead for each in variants(fight.state, band)}
    assert list(risks) == [(1, 2), (3, 2), (4, 2), (2, 1), (2, 3), (2, 4)]
    assert risks[1, 2] < risks[3, 2] < risks[4, 2]
    assert risks[2, 1] < risks[2, 3] < risks[2, 4]
    assert number_for(fight.state, band, risks[4, 2] - 0.01).heads == 4


@pytest.mark.parametrize(("damage", "runs", "message"), [("1d8", 100_001, "100,000"), ("100d1000", 10, "500 faces")])
def test_too_much_is_refused(damage, runs, message):
    with pytest.raises(RuleError, match=message):
        sample(Skirmish().join().add(1, monster(damage=damage)).state, runs)
