import pytest

from rules.basics.errors import RuleError
from rules.book.files import read_rules, write_house_rules, write_ruleset
from rules.book.layers import apply
from rules.book.rulebook import build_rulebook
from rules.book.rulesets import RULESETS
from rules.book.site import lists_as_layer, served_by_tables
from rules.book.validation import as_layer, ruleset_from
from rules.character.advancement import gain_level
from rules.character.facts import Change, Kind, Tally
from rules.character.gear import Gear, armour_figures
from rules.character.modifiers import gear_changes, read_modifiers, show_modifiers
from rules.character.sheet import Sheet
from rules.data import shipped_lists
from rules.downtime.summary import sheet_summary
from tests.rules.sheets import make_sheet, opening_changes

RANGER = """
extends = "bx"
[[classes]]
name = "Ranger"
like = "Fighter"
xp = [0, 2500, 5000]
saves.breath = [13, 13, 11]
"""


def rulebook_from(text):
    key, layer = read_rules(text)
    return build_rulebook(key, house_rules=layer)


@pytest.mark.parametrize("key", RULESETS)
def test_every_class_of_a_shipped_game_reaches_its_last_level(key):
    rulebook = build_rulebook(key)
    for path in rulebook.paths.values():
        sheet = Sheet(rulebook, Tally().plus(opening_changes(rulebook, {})))
        for level in range(1, path.top_level + 1):
            sheet = sheet.after(gain_level(sheet, path, None))
            summary = sheet_summary("Anyone", sheet)
            assert (summary["level"], summary["saves"].keys()) == (level, rulebook.ruleset.saves.keys())


@pytest.mark.parametrize("key", RULESETS)
def test_a_game_printed_whole_reads_back_the_same(key):
    assert as_layer(rulebook_from(write_ruleset(RULESETS[key])).ruleset) == as_layer(RULESETS[key])


@pytest.mark.parametrize("key", served_by_tables())
def test_the_lists_that_a_site_starts_with_say_what_the_file_says(key):
    shipped = as_layer(RULESETS[key])
    listed = as_layer(ruleset_from(apply(shipped, lists_as_layer(RULESETS[key], shipped_lists()))))
    for each in shipped["classes"]:
        each["knows_all_spells"] = bool(each["knows_all_spells"])  # a list's column is never left open
    assert listed == shipped


def test_a_class_takes_what_it_does_not_give_from_the_one_it_is_like():
    rulebook = rulebook_from(RANGER)
    sheet = Sheet(rulebook, Tally().plus(opening_changes(rulebook, {"house_ranger": 3}, {"wis": 10})))
    assert (sheet.saves["breath"].value, sheet.saves["death"].value, sheet.top_level, sheet.xp) == (11, 12, 3, 5000)
    assert "house_ranger" not in build_rulebook("bx").paths


def test_house_rules_are_written_as_they_were_given():
    key, layer = read_rules(RANGER)
    written = write_house_rules(key, layer)
    assert read_rules(written) == (key, layer)
    assert "house_" not in written


@pytest.mark.parametrize(
    ("wrong", "right", "message"),
    [
        ('like = "Fightr"', 'like = "Fighter"', "classes, Ranger, like: nothing before it is named “Fightr”"),
        ("[13, 13]", "[13, 13, 11]", "classes, Ranger, saves.breath: there is no entry for level 3"),
        ("saves.fire", "saves.breath", "classes, Ranger, saves: “fire” is none of"),
        ("[0, 2500, 2500]", "[0, 2500, 5000]", "level 3 needs 2,500, which is no more than level 2"),
        ('[0, "lots", 5000]', "[0, 2500, 5000]", "classes, Ranger, xp, entry 2"),
        ("hit_dice = 8\nxp =", "xp =", "hit_dice: there is no such key. Is it hit_die?"),
        ('name = "Ranger', 'name = "Ranger"', "line 4"),
        ('"dnd"', '"bx"', "extends: “dnd” is none of empress, lotfp, bx"),
        ("", 'extends = "bx"', "extends: it is missing"),
        ("[classes]", "[[classes]]", r"each entry begins with a line \[\[classes\]\]"),
    ],
)
def test_a_bad_file_names_its_line_or_key(wrong, right, message):
    with pytest.raises(RuleError, match=message):
        read_rules(RANGER.replace(right, wrong))


def test_a_file_past_a_limit_is_refused():
    with pytest.raises(RuleError, match="at most 1 MB"):
        read_rules(RANGER + "#" * 2**20)
    with pytest.raises(RuleError, match="at most 100 classes"):
        read_rules('extends = "bx"\n' + "".join(f'[[classes]]\nname = "C{n}"\nlike = "Elf"\n' for n in range(101)))


@pytest.mark.parametrize("key", RULESETS)
def test_a_ring_stacks_with_a_shield_and_each_is_a_line_of_the_working(key):
    bare = make_sheet(ruleset=key)
    ring = Gear("Ring", modifiers=read_modifiers(bare.rulebook, "+1 AC and saves"))
    shield = Gear("Buckler", kind="shield")
    gear = [ring, shield._replace(bonus=1)]
    sheet = bare.after(gear_changes(bare, gear))
    armour_class = armour_figures(sheet, gear)["armour_class"]
    assert armour_class.value == armour_figures(bare, [shield])["armour_class"].value + 2
    assert "Ring" in armour_class.working and "Buckler" in armour_class.working
    for name, save in sheet.saves.items():
        assert (save.value, "Ring" in save.working) == (bare.saves[name].value - 1, True)
    assert sheet.after(gear_changes(sheet, [ring._replace(in_use=False)])).tally.totals == bare.tally.totals


def test_modifiers_read_back_as_they_are_shown():
    rulebook = build_rulebook("lotfp")
    modifiers = read_modifiers(rulebook, "+2 to STR; Sleight of Hand −1, +1 AC & hp")
    assert modifiers == {"str": 2, "sleight_of_hand": -1, "armour_class": 1, "hit_points": 1}
    assert read_modifiers(rulebook, show_modifiers(rulebook, modifiers)) == modifiers
    with pytest.raises(RuleError, match="“\\+1 luck” is not an amount on a figure"):
        read_modifiers(rulebook, "+1 luck")


def test_a_class_ability_counts_from_its_level():
    rulebook = rulebook_from(RANGER + 'abilities = [{ name = "Keen eye", level = 2, modifiers = { Missile = 1 } }]')
    first = Sheet(rulebook, Tally().plus(opening_changes(rulebook, {"house_ranger": 1}, {"dex": 10})))
    second = first.after([Change(Kind.LEVEL, "house_ranger", 1)])
    assert (first.combat["missile"].value, second.combat["missile"].value) == (0, 1)
    assert "Keen eye" in second.combat["missile"].working
