import pytest

from rules.basics.dice import ScriptedDice
from rules.basics.errors import RuleError
from rules.character import procedures
from rules.character.checks import d6_check, plain_save
from tests.rules.enumeration import mean_of
from tests.rules.sheets import make_sheet

CHECK = d6_check("Skill", 3)
SAVE = plain_save("Wits", 15)


def test_a_bargain_takes_4d20_percent_off():
    trial = procedures.bargain_trial(CHECK, "Yarmouth", 2000, set())
    assert trial.roll(ScriptedDice([3, 10, 10, 10, 5])).own[1].outcome == "35% off: 130 sp instead of 200 sp"
    assert [rolled.success for rolled in trial.roll(ScriptedDice([4])).own] == [False]


def test_a_market_is_the_same_however_it_is_typed():
    with pytest.raises(RuleError, match="already failed"):
        procedures.bargain_trial(CHECK, "The  FISH market", None, {procedures.market_key("fish market")})


@pytest.mark.parametrize("d20", [False, True])
@pytest.mark.parametrize(("level", "troops"), [(1, 1), (3, 100), (6, 100_000)])
def test_each_level_of_command_leads_ten_times_as_many(level, troops, d20):
    sheet = make_sheet({"warrior": 2, "specialist": 1}, skills={"command": level}, d20_skills=d20)
    notes = procedures.command_trial(sheet, CHECK, troops).notes
    assert f"Leads up to {troops:,}, whose Initiative is then +2." in notes
    with pytest.raises(RuleError, match="leads up to"):
        procedures.command_trial(sheet, CHECK, troops + 1)


def test_loyalty_counts_charisma_and_leadership_or_for_a_beast_animal_handling():
    sheet = make_sheet(scores={"charisma": 16}, skills={"leadership": 3, "animal_handling": 2})
    assert [procedures.loyalty_modifier(sheet, animal=animal).value for animal in (False, True)] == [4, 3]
    trial = procedures.loyalty_trial(sheet, "animal", 5, -1)
    assert trial.needs == "2d6 ≤ 7"
    assert trial.odds[0][1] == pytest.approx(21 / 36) == mean_of(lambda dice: trial.roll(dice).own[0].success)


def test_first_aid_takes_1d6_rounds_and_stabilises():
    thrown = procedures.first_aid_trial(CHECK, None).roll(ScriptedDice([2, 5]))
    assert [rolled.outcome for rolled in thrown.own] == ["Stabilised", "Takes 5 rounds"]


def test_first_aid_grants_a_further_save_only_if_it_succeeds():
    trial = procedures.first_aid_trial(CHECK, SAVE)
    saved = mean_of(lambda dice: bool((save := trial.roll(dice).other) and save.success))
    assert trial.odds[0][1] == pytest.approx(0.15) == saved


def test_close_inspection_gets_a_wits_save_or_sees_through():
    def deceive(inspection):
        return procedures.deception_trial(CHECK, inspection, SAVE, forgery=False, literate=False)

    believed = mean_of(lambda dice: bool((save := deceive("save").roll(dice).other) and not save.success))
    assert [deceive(way).odds[0][1] for way in ("casual", "save", "close")] == pytest.approx([0.5, believed, 0])


def test_forgery_needs_letters():
    with pytest.raises(RuleError, match="read and write"):
        procedures.deception_trial(CHECK, "casual", SAVE, forgery=True, literate=False)


def test_a_group_succeeds_by_any_or_by_all():
    assert [chance for _, chance in procedures.group_odds([CHECK, SAVE])] == pytest.approx([0.65, 0.15])
