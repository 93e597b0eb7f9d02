import pytest

from rules.basics.dice import RandomDice, ScriptedDice
from rules.basics.errors import RuleError
from rules.book.options import Options
from rules.book.rulebook import build_rulebook
from rules.character.creation import Blueprint, carry_out, random_character, spell_allowance, starting_mixes
from rules.character.facts import Kind, Tally
from rules.character.opening import Opening, opening_balance
from rules.character.sheet import Sheet
from rules.downtime.goals import Goal, succeed

BOOK = build_rulebook("empress")
SCORES = dict.fromkeys(BOOK.ruleset.attributes, 13)


def sheet_from(changes, book=BOOK):
    return Sheet(book, Tally().plus(changes))


def test_what_a_plan_leaves_open_is_rolled_and_kept_for_the_log():
    scores = {key: 13 for key in SCORES if key != "nerve"}
    changes, rolls = carry_out(
        BOOK, Blueprint(scores, {BOOK.paths["warrior"]: 2}), ScriptedDice([1, 2, 3, 8, 5, 6, 6, 6])
    )
    sheet = sheet_from(changes)
    assert (sheet.score("nerve"), sheet.max_hit_points, sheet.purse) == (6, 15, 1800)
    assert [rolled.throw.total for rolled in rolls] == [6, 8, 5, 18]


def test_starting_spells_are_picked_and_the_rest_drawn():
    def known(*spells):
        plan = Blueprint(SCORES, {BOOK.paths["mage.wizard"]: 3}, spells=spells)
        return sheet_from(carry_out(BOOK, plan, RandomDice(1))[0]).known_spells

    assert [spell.level for spell in known()] == [1, 1, 1, 1, 1, 2]
    assert {"sleep", "web"} < {spell.key for spell in known("sleep", "web")}
    with pytest.raises(RuleError, match="can cast"):
        known("fly")
    with pytest.raises(RuleError, match="starts with 6"):
        known(*list(BOOK.spells)[:7])


def test_the_starting_mixes():
    mixes = {mix.name: [path.class_name for path in mix.paths(BOOK, 6)] for mix in starting_mixes(BOOK)}
    assert set(mixes["Paladin"]) == set(mixes["Ranger"]) == {"Warrior", "Mage", "Specialist"}
    assert (mixes["Ranger"].count("Specialist"), mixes["Knight"].count("Warrior")) == (3, 5)
    assert not starting_mixes(build_rulebook("lotfp"))


@pytest.mark.parametrize("ruleset", ["empress", "lotfp"])
def test_random_characters_are_whole_and_of_every_class(ruleset):
    classes = set()
    for seed in range(84):
        book = build_rulebook(ruleset, Options(starting_level=seed % 21, d20_skills=seed % 4 == 0))
        sheet = sheet_from(random_character(book, RandomDice(seed))[0], book)
        assert (sheet.level, sheet.unspent_points, sheet.condition) == (seed % 21, 0, "well")
        assert len(sheet.tally.of(Kind.SPELL)) == spell_allowance(sheet)
        classes |= set(sheet.levels)
    assert classes == set(book.offered_paths)


def test_an_opening_balance_leaves_no_points_and_counts_towards_no_level():
    opening = Opening(SCORES, {BOOK.paths["specialist"]: 2}, {"stealth": 12, "climb": 9}, max_hit_points=5)
    sheet = sheet_from(opening_balance(BOOK, opening))
    assert (sheet.unspent_points, sheet.max_hit_points) == (0, 5)
    assert sheet.after(succeed(sheet, Goal("skill", "lore"), None)).level == 2
