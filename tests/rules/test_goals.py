import pytest

from rules.basics.dice import ScriptedDice, Throw
from rules.basics.errors import RuleError
from rules.character.facts import Change, Kind
from rules.downtime.goals import Aid, Goal, attempt_rolled, parse_goal, quote, quotes, succeed
from tests.rules.sheets import make_sheet


def attempt(sheet, goal, **terms):
    return quote(sheet, parse_goal(sheet.rulebook, goal), **terms)


def train(sheet, goal, times=1, dice=None):
    for _ in range(times):
        sheet = sheet.after(succeed(sheet, parse_goal(sheet.rulebook, goal), dice))
    return sheet


@pytest.mark.parametrize(
    ("ruleset", "levels", "options", "goal", "dice", "attribute", "days"),
    [
        ("lotfp", {"fighter": 2}, {}, "class:fighter", 3, "STR", 28),
        ("lotfp", {"magic_user": 6}, {}, "class:magic_user", 4, "INT", 28),
        ("lotfp", {"elf": 2}, {}, "class:elf", 2, "INT", 28),
        ("lotfp", {"cleric": 1}, {}, "class:cleric", 1, "WIS", 28),
        ("lotfp", {"dwarf": 3}, {}, "class:dwarf", 4, "CON", 28),
        ("lotfp", {"halfling": 1}, {}, "class:halfling", 2, "DEX", 28),
        ("lotfp", {}, {}, "class:specialist", 1, "DEX", 28),
        ("lotfp", {"magic_user": 5}, {}, "spell:fly", 3, "INT", 7),
        ("empress", {"specialist": 1}, {}, "skill:stealth", 4, "Agility", 7),
        ("empress", {"warrior": 4}, {}, "class:warrior", 5, "Toughness", 28),
        ("empress", {"warrior": 4}, {}, "class:mage.priest", 1, "Intellect", 28),
        ("empress", {"mage.wizard": 6}, {"advancement": "levels"}, "class:mage.wizard", 7, "Intellect", 28),
        ("empress", {"specialist": 2}, {"advancement": "levels"}, "class:specialist", 3, "Dexterity", 28),
        ("empress", {"warrior": 1}, {"skills_open_to_all": True, "skill_days": 3}, "skill:climb", 2, "Agility", 3),
    ],
)
def test_a_goal_sets_the_dice_attribute_and_days(ruleset, levels, options, goal, dice, attribute, days):
    quoted = attempt(make_sheet(levels, ruleset=ruleset, skills={"stealth": 3}, **options), goal)
    assert (quoted.dice, quoted.attribute, quoted.days, quoted.closed) == (dice, attribute, days, "")


@pytest.mark.parametrize(
    ("sheet", "goal", "reason"),
    [
        (make_sheet({"warrior": 1}), "skill:climb", "needs a Specialist level"),
        (make_sheet(skills={"climb": 6}), "skill:climb", "no higher"),
        (make_sheet({"specialist": 1, "mage.wizard": 4}, skills={"arcana": 4}), "skill:arcana", "no higher"),
        (make_sheet(skills={"climb": 4}, scores={"agility": 4}), "skill:climb", "the chance is 0"),
        (make_sheet({"fighter": 9}, ruleset="lotfp"), "class:fighter", "ends at Fighter 9"),
        (make_sheet({"fighter": 1}, ruleset="lotfp"), "class:cleric", "one class"),
        (make_sheet({"warrior": 10, "specialist": 10}), "class:warrior", "20 is the highest"),
        (make_sheet(), "class:specialist", "every 4 skill steps"),
        (make_sheet({"mage.wizard": 4}), "spell:fly", "level 3 spells"),
        (make_sheet({"mage.wizard": 5}, learn_spells=False), "spell:fly", "not learnt by training"),
        (make_sheet({"cleric": 1}, ruleset="lotfp"), "spell:cleric_bless", "already known"),
        (make_sheet(advancement="levels"), "skill:climb", "come with levels"),
        (make_sheet({"warrior": 1}, advancement="experience"), "class:warrior", "from XP"),
    ],
)
def test_a_closed_goal_says_why(sheet, goal, reason):
    assert reason in attempt(sheet, goal).closed
    assert attempt(sheet, goal).chance == 0


def test_bonuses_temporary_scores_and_another_attribute_set_the_target():
    sheet = make_sheet(scores={"nerve": 9}).after([Change(Kind.BOOST, "nerve:5", 2)])
    aids = (Aid("Mother Agnes", 2), Aid("a cold", -1))
    quoted = attempt(sheet, "skill:climb", aids=aids, attribute="nerve")
    assert (quoted.target, quoted.working) == (12, "Nerve 11 + 2 Mother Agnes - 1 a cold")
    assert attempt(sheet.on(6), "skill:climb", attribute="nerve").target == 9


def test_arcana_trains_by_its_trained_level():
    quoted = attempt(make_sheet({"specialist": 1, "mage.wizard": 4}, skills={"arcana": 2}), "skill:arcana")
    assert (quoted.title, quoted.dice) == ("Arcana → 5", 3)


@pytest.mark.parametrize(("ruleset", "steps"), [("empress", 4), ("lotfp", 2)])
def test_skill_steps_make_a_specialist_level_without_points(ruleset, steps):
    almost = train(make_sheet(ruleset=ruleset), "skill:climb", steps - 1)
    there = train(almost, "skill:search", dice=ScriptedDice([5]))
    assert (almost.level, there.level, there.unspent_points, there.max_hit_points) == (1, 2, 0, 6 + 5 + 1)


def test_hobbies_and_other_classes_steps_make_no_level():
    assert train(make_sheet(), "skill:cooking", 4).level == 1
    assert train(make_sheet({"warrior": 1}, skills_open_to_all=True), "skill:climb", 4).level == 1


def test_by_hand_and_field_experience_leave_hit_points_and_saves_alone():
    before = make_sheet({"warrior": 1}, hit_dice="by_hand", saves="field")
    after = train(before, "class:warrior")
    assert (after.level, after.max_hit_points) == (2, before.max_hit_points)
    assert after.saves["fortitude"].value == before.saves["fortitude"].value
    assert after.combat["attack"].value == before.combat["attack"].value + 1


def test_a_whole_specialist_level_brings_its_points():
    assert train(make_sheet(advancement="levels"), "class:specialist").unspent_points == 4


def test_only_spells_within_reach_are_listed():
    listed = {each.goal for each in quotes(make_sheet({"mage.wizard": 1}))}
    assert Goal("spell", "sleep") in listed
    assert Goal("spell", "fly") not in listed


def test_an_unknown_goal_is_refused():
    with pytest.raises(RuleError, match="not a class, skill or spell"):
        parse_goal(make_sheet().rulebook, "skill:flying")


def test_a_skill_that_a_modifier_holds_at_0_is_never_told_as_less():
    attempt = quote(make_sheet(ruleset="lotfp", scores={"int": 3}), Goal("skill", "languages"))
    assert attempt.title == "Languages → 0"
    assert attempt_rolled(attempt, Throw((6, 6), 12), []).outcome == "Languages stays 0"
