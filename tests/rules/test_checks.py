from itertools import product

import pytest

from rules.basics.dice import ScriptedDice
from rules.basics.errors import RuleError
from rules.character.checks import (
    FEATS,
    Observer,
    book_check,
    chance_unnoticed,
    d6_check,
    plain_save,
    save_check,
    skill_check,
    sneak_past,
)
from rules.character.facts import Change, Kind
from rules.character.trials import check_then_save
from tests.rules.enumeration import mean_of
from tests.rules.sheets import make_sheet


def successes(check):
    return mean_of(lambda dice: check.roll(dice).success)


@pytest.mark.parametrize(("level", "chance"), [(-1, 0), (0, 0), (1, 1 / 6), (5, 5 / 6), (6, 35 / 36), (7, 35 / 36)])
def test_a_skill_is_so_many_in_6_and_a_master_fails_on_two_sixes(level, chance):
    check = d6_check("Climb", level)
    assert check.chance == pytest.approx(chance) == successes(check)


@pytest.mark.parametrize(("level", "feat"), [*product((1, 4), FEATS), (6, "master"), (6, "easy")])
def test_the_odds_of_a_feat_are_those_of_its_dice(level, feat):
    check = skill_check(make_sheet(skills={"climb": level}), "climb", feat=feat)
    assert check.chance == pytest.approx(successes(check))


def test_a_feat_keeps_every_face_and_counts_its_successes():
    sheet = make_sheet(skills={"climb": 3})
    hard, easy = (
        skill_check(sheet, "climb", feat=feat).roll(ScriptedDice([2, 3, 4])) for feat in ("legendary", "very_easy")
    )
    assert (hard.throw.faces, hard.throw.total, hard.success, easy.success) == ((2, 3, 4), 2, False, True)


@pytest.mark.parametrize("modifier", [-30, -2, 0, 30])
def test_a_save_adds_its_modifier_and_a_skill_bonus_to_the_die(modifier):
    check = save_check(make_sheet({"warrior": 2}, skills={"climb": 3}), "fortitude", modifier, "climb")
    assert (check.target, check.dice.bonus) == (11, modifier + 3)
    assert check.working.startswith("Fortitude 11 = 14 - 1 Toughness - 2 Warrior")
    assert check.chance == pytest.approx(successes(check))


def test_arcana_rolls_with_its_bonus_from_mage_levels():
    assert skill_check(make_sheet({"mage.wizard": 5}, skills={"arcana": 2}), "arcana").target == 4


def test_merged_naturalism_rolls_at_the_higher_level_under_its_new_name():
    check = skill_check(make_sheet(skills={"naturalism": 4}, naturalism="merged"), "arcana")
    assert (check.label, check.target) == ("Alchemy", 4)


@pytest.mark.parametrize(("tinker", "on_d6", "on_d20"), [(2, 2, 14), (5, 4, 8)])
def test_complex_work_uses_the_lower_of_craft_and_tinker(tinker, on_d6, on_d20):
    for d20, target in ((False, on_d6), (True, on_d20)):
        sheet = make_sheet(skills={"craft": 4, "tinker": tinker}, d20_skills=d20)
        assert skill_check(sheet, "craft", capped_by="tinker").target == target


def test_a_hobby_that_stands_in_loses_a_level_or_three_points():
    assert skill_check(make_sheet(skills={"angling": 3}), "angling", stand_in=1).target == 2
    assert skill_check(make_sheet(skills={"angling": 3}, d20_skills=True), "angling", stand_in=1).dice.bonus == -3


def test_on_d20_any_attribute_may_be_picked_and_difficulty_is_a_modifier():
    sheet = make_sheet(skills={"climb": 3}, scores={"toughness": 18}, d20_skills=True)
    assert skill_check(sheet, "climb").needs == "1d20 ≥ 11"
    assert skill_check(sheet, "climb", -4, attribute="toughness").needs == "1d20-4 ≥ 9"
    with pytest.raises(RuleError, match="not extra rolls"):
        skill_check(sheet, "climb", feat="master")


@pytest.mark.parametrize(("d20", "needs"), [(False, "1d6 ≤ 2"), (True, "1d20 ≥ 14")])
def test_a_book_skill_rolls_like_a_skill_until_it_is_forgotten(d20, needs):
    sheet = make_sheet(d20_skills=d20)
    assert book_check(sheet.after([Change(Kind.BOOK, "Heraldry", 2)]), "Heraldry").needs == needs
    with pytest.raises(RuleError, match="Heraldry"):
        book_check(sheet, "Heraldry")


@pytest.mark.parametrize(("rescue", "chance"), [(False, 1 / 3 * 0.4), (True, 1 - 2 / 3 * 0.6)])
def test_a_save_may_follow_a_check(rescue, chance):
    trial = check_then_save(d6_check("Climb", 2), plain_save("Reflexes", 13), rescue=rescue)
    assert trial.odds[0][1] == pytest.approx(chance) == mean_of(lambda dice: trial.roll(dice).own[-1].success)


@pytest.mark.parametrize(
    ("faces", "vigilant", "unwary"),
    [([1, 1], False, False), ([1, 20], True, False), ([6, 1], True, False), ([6, 20], True, True)],
)
def test_the_vigilant_notice_on_either_roll_and_the_unwary_on_both(faces, vigilant, unwary):
    for watching, noticed in ((True, vigilant), (False, unwary)):
        observer = Observer(plain_save("Wits", 14), watching)
        assert sneak_past(d6_check("Stealth", 3), [observer], ScriptedDice(faces)).noticed_by == [noticed]


def test_distance_and_distraction_come_off_the_observers_save():
    assert Observer(plain_save("Wits", 14), far=True, distraction=-3).save.needs == "1d20-5 ≥ 14"


@pytest.mark.parametrize("vigilance", [(True,), (False,), (True, False)])
def test_the_chance_to_go_unnoticed_is_that_of_the_dice(vigilance):
    stealth = d6_check("Stealth", 4)
    observers = [Observer(plain_save("Wits", 12), vigilant, far=not vigilant) for vigilant in vigilance]
    unnoticed = mean_of(lambda dice: not any(sneak_past(stealth, observers, dice).noticed_by))
    assert chance_unnoticed(stealth, *observers) == pytest.approx(unnoticed)
