from fractions import Fraction

import pytest

from rules.basics.dice import ScriptedDice
from rules.basics.errors import RuleError
from rules.basics.shares import divide
from rules.character.advancement import award_hit_die, award_xp, gain_level, lose_level, mark_save, take_level
from rules.character.attributes import change_for_a_time, change_for_good, end_change
from rules.character.corrections import correct, correctables
from rules.character.gear import armour_figures
from rules.character.points import room_for, spend_points
from tests.rules.sheets import make_sheet


def gain(sheet, key, *faces, source="given"):
    return sheet.after(gain_level(sheet, sheet.rulebook.paths[key], ScriptedDice(faces) if faces else None, source))


def lose(sheet, key):
    return sheet.after(lose_level(sheet, sheet.rulebook.paths[key]))


def spend(sheet, saves=None, **skills):
    return sheet.after(spend_points(sheet, skills, saves or {}))


def specialist(levels=1, **options):
    sheet = make_sheet({}, **options)
    for _ in range(levels):
        sheet = gain(sheet, "specialist")
    return sheet


def bare(sheet):
    return armour_figures(sheet, [])


def corrected(sheet, wanted):
    return sheet.after(correct(sheet, wanted, bare))


@pytest.mark.parametrize(("key", "half"), [("warrior", 4), ("specialist", 3), ("mage.wizard", 2)])
def test_a_level_brings_its_die_or_half_of_it_with_toughness(key, half):
    assert gain(make_sheet(), key).max_hit_points == 6 + half + 1
    assert gain(make_sheet(), key, 2 * half).max_hit_points == 6 + 2 * half + 1
    assert gain(make_sheet(scores={"toughness": 3}), key, 1).max_hit_points == 6 + 1


def test_the_first_class_die_replaces_that_of_level_0_but_never_lowers_the_maximum():
    assert [gain(make_sheet({}), "warrior", face).max_hit_points for face in (8, 1)] == [9, 6]


def test_a_level_lost_and_won_back_brings_neither_die_nor_points():
    before = specialist(2)
    assert lose(before, "specialist").saves["wits"].value == before.saves["wits"].value + 1
    after = gain(lose(before, "specialist"), "specialist", 6)
    assert after.tally.totals == before.tally.totals
    assert gain(after, "specialist", 6).max_hit_points == before.max_hit_points + 7


def test_level_20_is_the_highest_and_lotfp_has_one_class():
    with pytest.raises(RuleError, match="20 is the highest"):
        gain(make_sheet({"warrior": 12, "specialist": 8}), "mage.wizard")
    with pytest.raises(RuleError, match="one class"):
        gain(make_sheet(ruleset="lotfp"), "fighter")


def test_by_hand_leaves_the_dice_of_training_for_the_referee():
    sheet = gain(make_sheet(hit_dice="by_hand"), "warrior", source="training")
    assert (sheet.max_hit_points, sheet.owed_hit_dice) == (6, 1)
    sheet = sheet.after(award_hit_die(sheet, ScriptedDice([8])))
    assert (sheet.max_hit_points, sheet.owed_hit_dice) == (15, 0)
    assert gain(sheet, "warrior").max_hit_points == 20


def test_under_field_experience_a_save_improves_only_when_made_and_failed():
    first = gain(make_sheet(saves="field"), "warrior", source="training")
    sheet = gain(first, "warrior", source="training")
    assert sheet.saves["fortitude"].value == first.saves["fortitude"].value == 12
    for made, number in ((True, 12), (True, 12), (False, 11), (False, 11)):
        sheet = sheet.after(mark_save(sheet, "fortitude", made=made))
        assert sheet.saves["fortitude"].value == number


def test_xp_pays_for_levels_on_the_fighters_scale_or_the_classs_own():
    for ruleset, due in (("empress", 1), ("lotfp", 2)):
        sheet = make_sheet(ruleset=ruleset, advancement="experience")
        assert sheet.after(award_xp(sheet, 3000)).levels_due == due


def test_xp_rises_to_the_level_held_and_falls_with_a_lost_one():
    sheet = make_sheet({"warrior": 3}, advancement="experience")
    sheet = sheet.after(award_xp(sheet, 100))
    assert sheet.xp == 4100
    assert (lose(sheet, "warrior").xp, lose(sheet, "warrior").levels_due) == (2000, 0)


def test_xp_cannot_be_taken_back_below_the_level_held():
    sheet = make_sheet({"warrior": 3}, advancement="experience")
    with pytest.raises(RuleError, match="4,000"):
        award_xp(sheet, -100)


def test_a_new_class_needs_both_xp_and_training():
    sheet = make_sheet(advancement="experience")
    warrior = sheet.rulebook.paths["warrior"]
    with pytest.raises(RuleError, match="No level is due"):
        take_level(sheet, warrior, None, granted=False, trained=True)
    sheet = sheet.after(award_xp(sheet, 2000))
    with pytest.raises(RuleError, match="training is at hand"):
        take_level(sheet, warrior, None, granted=False, trained=False)
    assert sheet.after(take_level(sheet, warrior, None, granted=False, trained=True)).level == 2


def test_xp_does_not_lift_a_character_from_level_0():
    sheet = make_sheet({}, advancement="experience")
    assert sheet.after(award_xp(sheet, 9000)).levels_due == 0


def test_shares_lose_nothing():
    assert divide(900, [Fraction(1)] * 4 + [Fraction(1, 2)]) == [200, 200, 200, 200, 100]
    assert divide(100, [Fraction(1), Fraction(0), Fraction(1), Fraction(1)]) == [34, 0, 33, 33]


def test_a_specialist_level_brings_four_points_with_two_on_a_skill_and_one_on_a_save():
    sheet = spend(specialist(), {"will": 1}, stealth=2, cooking=1)
    assert (sheet.skill("stealth").level, sheet.skill("cooking").level, sheet.saves["will"].value) == (3, 3, 12)
    assert sheet.unspent_points == 0
    with pytest.raises(RuleError, match="at most 2 points on Stealth"):
        spend(specialist(), stealth=3)
    with pytest.raises(RuleError, match="at most 1 save"):
        spend(specialist(), {"will": 1, "wits": 1})
    with pytest.raises(RuleError, match="takes 5 skill points, and there are 4"):
        spend(specialist(), stealth=2, climb=2, lore=1)


def test_points_of_several_levels_can_be_spent_in_any_order():
    sheet = spend(spend(specialist(2), climb=2), lore=2)
    assert spend(sheet, stealth=4).skill("stealth").level == 5


def test_no_point_is_wasted_on_a_skill_at_six():
    sheet = gain(make_sheet({"mage.wizard": 8}), "specialist")
    assert room_for(sheet, "arcana") == 1
    with pytest.raises(RuleError, match="no higher"):
        spend(sheet, arcana=2)


def test_d20_points_are_thirds():
    sheet = specialist(d20_skills=True)
    assert (sheet.unspent_points, room_for(sheet, "stealth")) == (12, 6)
    sheet = spend(sheet, {"will": 1}, stealth=6, cooking=1)
    assert (sheet.unspent_points, sheet.shown_skill("stealth"), sheet.shown_skill("cooking")) == (3, "11+", "15+")


def test_lotfp_points_are_four_then_two_without_a_cap_and_buy_no_saves():
    sheet = specialist(2, ruleset="lotfp")
    assert (sheet.unspent_points, spend(sheet, stealth=5).skill("stealth").level) == (6, 6)
    with pytest.raises(RuleError, match="do not buy saves"):
        spend(sheet, {"poison": 1})


def test_a_change_for_a_time_ends_by_itself_or_when_told():
    sheet = make_sheet().after(change_for_a_time(make_sheet(), "agility", -5, 7))
    assert [sheet.on(day).score("agility") for day in (0, 6, 7)] == [8, 8, 13]
    sheet = sheet.after(change_for_a_time(sheet, "nerve", 3, None)).on(500)
    assert sheet.saves["will"].value == 12
    assert sheet.after(end_change(sheet, sheet.boosts[0].key)).score("nerve") == 13


def test_scores_stay_within_their_limits_when_a_change_ends():
    sheet = make_sheet().after(change_for_a_time(make_sheet(), "nerve", -10, 7))
    assert sheet.after(change_for_good(sheet, "nerve", 86)).on(7).score("nerve") == 99
    for amount in (87, -14):
        with pytest.raises(RuleError, match="-10 to 99"):
            change_for_good(sheet, "nerve", amount)


@pytest.mark.parametrize("options", [{}, {"d20_skills": True}, {"ruleset": "lotfp"}, {"naturalism": "merged"}])
def test_every_figure_can_be_corrected_and_all_at_once(options):
    sheet = specialist(2, **options)
    figures = [each for each in correctables(sheet, bare(sheet)) if not each.key.startswith("level.")]
    wanted = {each.key: each.value + 1 for each in figures} | {"level.specialist": 3}
    after = corrected(sheet, wanted)
    assert {each.key: each.value for each in correctables(after, bare(after))}.items() >= wanted.items()


def test_a_save_at_its_bound_is_corrected_to_the_number_typed():
    assert corrected(make_sheet({"warrior": 20}), {"save.fortitude": 5}).saves["fortitude"].value == 5


def test_a_level_corrected_away_takes_its_points_and_can_be_gained_afresh():
    sheet = corrected(specialist(2), {"level.specialist": 1})
    assert sheet.unspent_points == 4
    again = gain(sheet, "specialist")
    assert (again.unspent_points, again.max_hit_points) == (8, sheet.max_hit_points + 4)


def test_corrections_keep_to_the_rules():
    dwarf = make_sheet({"dwarf": 1}, ruleset="lotfp")
    assert corrected(dwarf, {"level.dwarf": 0, "level.fighter": 2}).class_line == "Fighter 2"
    for wanted, cause in (
        ({"level.fighter": 2}, "one class"),
        ({"skill.architecture": 1}, "no lower than 3"),
        ({"score.str": 100}, "-10 to 99"),
    ):
        with pytest.raises(RuleError, match=cause):
            corrected(dwarf, wanted)
