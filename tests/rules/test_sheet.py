import pytest

from rules.book.rulebook import build_rulebook
from rules.character.facts import Change, Kind
from rules.character.health import die, set_hit_points, take_back_death, wound
from tests.rules.sheets import make_sheet

AVERAGE = dict.fromkeys(build_rulebook("empress").ruleset.attributes, 10)


def values(figures):
    return {key: figure.value for key, figure in figures.items()}


def test_modifiers_follow_the_table_and_go_on_past_it():
    bands = {-4: (-10, 0, 1), -3: (2, 3), -2: (4, 5), -1: (6, 8), 0: (9, 12), 1: (13, 15), 2: (16, 17), 3: (18, 19)}
    expected = {score: modifier for modifier, scores in bands.items() for score in scores}
    expected |= {20: 4, 21: 5, 29: 13, 30: 15, 31: 17}
    book = build_rulebook("empress")
    assert {score: book.modifier(score) for score in expected} == expected


@pytest.mark.parametrize(
    ("levels", "saves"),
    [
        ({}, (15, 15, 15, 15, 15)),
        ({"warrior": 1}, (13, 13, 14, 14, 14)),
        ({"specialist": 3}, (14, 14, 14, 11, 14)),
        ({"mage.wizard": 2, "mage.priest": 1}, (14, 14, 11, 14, 11)),
        ({"warrior": 20}, (2, 2, 14, 14, 14)),
    ],
)
def test_each_save_falls_with_its_own_class(levels, saves):
    assert tuple(values(make_sheet(levels, scores=AVERAGE).saves).values()) == saves


def test_each_save_has_its_own_attribute():
    scores = AVERAGE | {"toughness": 13, "agility": 16, "nerve": 18, "perception": 8, "intellect": 4}
    saves = values(make_sheet({}, scores=scores).saves)
    assert saves == {"fortitude": 14, "reflexes": 13, "will": 12, "wits": 16, "mind": 17}


def test_a_figure_shows_its_working_and_its_bound():
    assert make_sheet({"warrior": 2}).saves["fortitude"].working == "Fortitude 11 = 14 - 1 Toughness - 2 Warrior"
    assert make_sheet({"warrior": 20}).saves["fortitude"].working.endswith("but never under 2")


@pytest.mark.parametrize(("levels", "bonus"), [({}, 0), ({"mage.wizard": 5}, 1), ({"warrior": 3, "specialist": 2}, 4)])
def test_combat_figures_add_warrior_levels_and_one_for_any_level(levels, bonus):
    sheet = make_sheet(levels, scores={"dexterity": 13, "toughness": 16, "agility": 8})
    assert values(sheet.combat) == {"attack": 1 + bonus, "power": 2 + bonus, "initiative": bonus - 1, "hit_class": 12}


def test_casting_counts_each_tradition_and_all_else_counts_them_together():
    sheet = make_sheet({"warrior": 2, "mage.wizard": 3, "mage.priest": 3})
    assert {path.tradition: slots for path, slots in sheet.spells_per_day.items()} == {"Wizard": (2, 1), "Priest": (3,)}
    assert sheet.skill("arcana").level == 4
    assert sheet.perk_slots == ["Mage 3", "Mage 6"]


def test_a_priest_knows_the_list_as_far_as_the_chart_reaches():
    known = make_sheet({"mage.priest": 4}).known_spells
    assert {(spell.spell_list, spell.level) for spell in known} == {("cleric", 1), ("cleric", 2)}
    assert not make_sheet({"mage.wizard": 4}).known_spells


def test_arcana_is_at_most_six_in_all():
    held = make_sheet({"mage.wizard": 8}, skills={"arcana": 4}).skill("arcana")
    assert (held.trained, held.level) == (4, 6)


def test_each_skill_has_its_attribute():
    expected = {
        "agility": "Climb, Stealth, Dancing",
        "dexterity": "Craft, First Aid, Sleight of Hand, Sneak Attack, Tinker, Calligraphy, Juggling, Painting, "
        "Play Instrument, Prestidigitation, Sewing, Sketching",
        "intellect": "Arcana, Architecture, Languages, Lore, Medicine, Naturalism, Scholarship, Literature, Poetry",
        "perception": "Bushcraft, Search, Angling, Cooking, Gambling, Gardening",
        "charisma": "Animal Handling, Business, Command, Deception, Leadership, Partying, Singing, Stagecraft",
        "str": "Climb, Open Doors",
        "dex": "Sleight of Hand, Sneak Attack, Stealth, Tinker",
        "int": "Architecture, Languages",
        "wis": "Bushcraft, Search",
    }
    found = {}
    for skill in (*build_rulebook("empress").offered_skills, *build_rulebook("lotfp").offered_skills):
        found.setdefault(skill.attribute, []).append(skill.name)
    assert {attribute: ", ".join(names) for attribute, names in found.items()} == expected


def test_naturalism_can_be_off_or_merged_under_the_higher_level():
    def shown(**options):
        sheet = make_sheet(skills={"naturalism": 4, "arcana": 2}, **options)
        assert {held.skill for held in sheet.notable_skills} == {held.skill for held in sheet.skills if held.level > 1}
        return {held.skill.name: held.level for held in sheet.skills if held.level > 1}

    assert shown() == {"Arcana": 2, "Naturalism": 4}
    assert shown(naturalism="off") == {"Arcana": 2}
    assert shown(naturalism="merged") == {"Alchemy": 4}


def test_a_d20_skill_starts_at_18_and_falls_by_points_and_the_modifier():
    sheet = make_sheet({"mage.wizard": 2}, scores=AVERAGE | {"agility": 16}, skills={"stealth": 6}, d20_skills=True)
    assert [sheet.d20_number(key).value for key in ("lore", "climb", "arcana", "stealth")] == [18, 16, 15, 2]
    assert sheet.d20_number("climb", "nerve").value == 18
    assert [sheet.after([Change(Kind.SKILL, "lore", points)]).skill("lore").level for points in (2, 3)] == [1, 2]


@pytest.mark.parametrize(("ruleset", "critical", "dead"), [("empress", -4, -8), ("lotfp", -3, -4)])
def test_hit_points_give_the_condition(ruleset, critical, dead):
    sheet = make_sheet(ruleset=ruleset)
    at = (6, 1, 0, critical + 1, critical, dead + 1, dead)
    conditions = " ".join(sheet.after(set_hit_points(sheet, hit_points)).condition for hit_points in at)
    assert conditions == "well wounded incapacitated incapacitated critical critical dead"


def test_healing_stops_at_the_maximum():
    hurt = make_sheet().after(wound(make_sheet(), 2))
    assert hurt.after(wound(hurt, -50)).hit_points == 6


def test_a_death_taken_back_keeps_old_wounds_but_not_mortal_ones():
    for damage, left in ((2, 4), (20, 1)):
        hurt = make_sheet().after(wound(make_sheet(), damage))
        dead = hurt.after(die(hurt))
        assert dead.condition == "dead"
        assert dead.after(take_back_death(dead)).hit_points == left
