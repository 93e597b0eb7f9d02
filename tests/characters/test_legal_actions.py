"""No sequence of legal actions breaks a cap, or makes a sheet disagree with its history."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from characters.services import corrections, levels
from characters.services.creation import create_at_random
from characters.services.recorder import open_recorder
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.character.facts import Kind, Tally
from rules.downtime.goals import quotes, succeed

OPTIONS = {
    "advancement": ["training", "levels", "experience"],
    "hit_dice": ["follow", "by_hand"],
    "saves": ["follow", "field"],
    "naturalism": ["own", "off", "merged"],
    "d20_skills": [False, True],
    "starting_level": [0, 1, 3, 18],
}
SKILLS = ("stealth", "arcana", "naturalism", "cooking", "languages", "architecture")
ACTIONS = ("level", "level", "lose", "spend", "spend", "train", "die", "xp", "score", "wound", "revive", "switch")


def act(table, character, action, chance):
    """Tries one thing through its service. The rules may refuse it."""
    sheet, seat, dice = table.sheet(character), table.seat(), RandomDice(chance.random())
    book, on = sheet.rulebook, {"seat": seat, "character_id": character.pk}
    path = chance.choice([*book.paths, *[held.key for held in sheet.levels] * 4, *["specialist"] * 3])
    if action == "level":
        levels.level_up(**on, path=path, seen=sheet.level, dice=dice, trained=True)
    elif action == "lose":
        levels.lose_level(**on, path=path, seen=sheet.level, reason="")
    elif action == "spend":
        skills = {chance.choice([key for key in SKILLS if key in book.skills]): chance.randint(1, 4)}
        saves = {chance.choice(list(sheet.saves)): chance.choice([0, 0, 1])}
        levels.spend_points(**on, skills=skills, saves=saves, seen=sheet.unspent_points)
    elif action == "train":
        goals = [q.goal for q in quotes(sheet) if not q.closed and (q.goal.kind == "class" or q.goal.key in SKILLS)]
        with open_recorder(seat) as recorder:
            recorder.record(character, succeed(sheet, chance.choice(goals), dice) if goals else [], "Training")
    elif action == "die":
        levels.award_hit_die(**on, seen=sheet.owed_hit_dice, dice=dice)
    elif action == "xp":
        levels.award_xp(
            seat=seat, awards=[levels.Award(character.pk, sheet.xp, chance.randint(-3000, 9000))], reason=""
        )
    elif action == "score":
        change = {"amount": chance.randint(-30, 70), "lasting": chance.random() < 0.5, "days": None}
        corrections.change_attribute(**on, attribute=book.ruleset.hardiness, reason="", **change)
    elif action == "wound":
        corrections.set_hit_points(**on, hit_points=chance.randint(-10, 20), seen=sheet.hit_points)
    elif action == "revive":
        corrections.take_back_death(**on, reason="")
    else:
        table.set_options(d20_skills=not book.options.d20_skills)


def check(table, character):
    sheet = table.sheet(character)
    tally, numbers = sheet.tally, sheet.rulebook.numbers
    history = [fact.change for fact in character.facts.filter(voided=False)]
    assert tally.totals == Tally().plus(history).totals

    peak = tally.get(Kind.PEAK)
    assert sheet.level <= peak <= 20
    assert len(sheet.levels) <= 1 or sheet.rulebook.ruleset.mixes_classes
    dice = sum(change.kind is Kind.HIT_POINTS for change in history) + sheet.owed_hit_dice
    assert dice in (peak, peak + 1)  # one for each highest level, and perhaps that of level 0
    assert sheet.hit_points <= sheet.max_hit_points >= 1
    assert sheet.xp >= 0
    assert all(-10 <= sheet.score(key) <= 99 for key in sheet.rulebook.ruleset.attributes)
    assert all(0 < thirds <= 15 for thirds in tally.of(Kind.SKILL).values())
    assert all(save.value >= 2 for save in sheet.saves.values())

    spent, saves = Counter(), Counter()
    for key, thirds in tally.of(Kind.SPENT).items():
        grant, _, subject = key.partition(":")
        spent[grant] += thirds
        assert thirds <= 3 * (1 if subject.startswith("save/") else numbers["points_per_skill"])
        saves[grant] += subject.startswith("save/")
    assert all(spent[grant] <= tally.get(Kind.POINTS, grant) <= 12 for grant in spent)
    assert all(count <= numbers["save_bonuses_per_level"] for count in saves.values())


@pytest.mark.parametrize("which", ["table", "lotfp_table"])
def test_legal_actions_keep_the_caps_and_the_history(db, request, which):
    table, accepted = request.getfixturevalue(which), Counter()
    for seed in range(10):
        chance = Random(seed)
        table.set_options(**{name: chance.choice(values) for name, values in OPTIONS.items()})
        character = create_at_random(seat=table.seat(), hireling=False, dice=RandomDice(seed))
        for action in chance.choices(ACTIONS, k=24):
            with suppress(RuleError):
                act(table, character, action, chance)
                accepted[action] += 1
            check(table, character)
    assert accepted.keys() >= {"level", "lose", "spend", "train", "xp", "score", "wound"}
