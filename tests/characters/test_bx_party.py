"""The party's pages in a game of one class each, gold, demands and percentages, and with a house class."""

import pytest

from characters.models import Character
from characters.services.house_rules import save_house_rules
from rules.basics.dice import RandomDice
from rules.book.files import read_rules
from rules.character.creation import outline, random_character, spell_allowance, starting_kit
from rules.character.facts import Tally
from rules.character.gear import gear_warnings
from rules.character.sheet import Sheet
from tests.characters.test_creation import build, scores
from tests.characters.test_levels import as_opened, award, give_xp
from tests.characters.test_party import listed

RANGER = """
extends = "bx"
[[classes]]
name = "Ranger"
like = "Fighter"
xp = [0, 2500, 5000, 10000]
attack = [0, 0, 1, 2]
least_scores = { wis = 12 }
slots = [[], [], [1], [2]]
spell_list = "Magic-User"
"""


@pytest.fixture
def ranger(bx_table):
    save_house_rules(seat=bx_table.seat(), layer=read_rules(RANGER)[1])
    return next(path for path in bx_table.rulebook.offered_paths if path.name == "Ranger")


def text_of(response):
    return " ".join(response.text.split())


def correct(table, character, values):
    form = table.client().get(table.url("correct", character)).context["form"]
    return table.client().post(table.url("correct", character), as_opened(form) | values | {"reason": "Misread"})


def test_a_broken_demand_is_warned_of_and_the_referee_sees_it_before_approving(bx_table):
    table, dwarf = bx_table, {"class": "dwarf", "class_level": 1, "score.con": 8}
    warned = build(table, dwarf, table.player)
    assert "The Dwarf class needs CON 9 or more." in warned.text and not Character.objects.exists()
    build(table, dwarf | {"anyway": warned.context["form"].unheeded}, table.player)
    assert "⚠ The Dwarf class needs CON 9 or more." in table.client().get(table.url("party")).text


def test_forbidden_gear_is_warned_of_and_percentages_are_typed_in(bx_table):
    table = bx_table
    typed = {"name": "Wren", "class": "thief", "class_level": 3, "gear": "plate mail, dagger", "purse": "12"}
    typed |= scores(table) | {"skill.open_locks": 40, "skill.spot_stonework": 1}
    warned = table.client().post(table.url("type_in_character"), typed)
    assert "is forbidden to the Thief class" in warned.text and not Character.objects.exists()
    table.client().post(table.url("type_in_character"), typed | {"anyway": warned.context["form"].unheeded})
    sheet = table.sheet(Character.objects.get())
    assert [sheet.shown_skill(key) for key in ("open_locks", "pick_pockets", "spot_stonework")] == ["40%", "30%", "1"]
    assert ">12 gp<" in table.client().get(table.url("party")).text


def test_a_first_class_names_the_demands_that_it_would_break(bx_table):
    hob = bx_table.add("Hob", {}, scores={"int": 5})
    choices = dict(bx_table.client().get(bx_table.url("level_up", hob)).context["form"].fields["path"].choices)
    assert (choices["fighter"], choices["elf"]) == ("Fighter 1", "Elf 1 ⚠ The Elf class needs INT 9 or more.")


def test_a_player_builds_a_house_class_as_far_as_it_goes(bx_table, ranger):
    table = bx_table
    table.set_options(starting_level=6)
    assert "ends at level 4" in build(table, {"class": ranger.key, "class_level": 6}, table.player).text
    build(table, {"class": ranger.key, "class_level": 4}, table.player)
    wren = Character.objects.get()
    assert (table.sheet(wren).class_line, table.sheet(wren).xp) == ("Ranger 4", 10_000)
    assert listed(table, q="rangers") == {"Ranger 1 or more": ["Wren"]}
    assert "The Ranger class ends at level 4." in table.client().get(table.url("level_up", wren)).text


def test_starting_spells_begin_with_the_first_level_that_casts(bx_table, ranger):
    book = bx_table.rulebook
    assert [spell_allowance(outline(book, {}, {ranger: level})) for level in (1, 2, 3, 4)] == [0, 0, 1, 2]


def test_random_characters_come_from_every_class_and_break_no_demand(bx_table, ranger):
    book, classes = bx_table.rulebook, set()
    for seed in range(150):
        sheet = Sheet(book, Tally().plus(random_character(book, RandomDice(seed), 1 + seed % 14)[0]))
        assert not sheet.unmet_demands and not list(gear_warnings(sheet, starting_kit(sheet)))
        classes.update(sheet.levels)
    assert classes == set(book.offered_paths)


def test_an_award_shows_what_prime_requisites_make_of_each_share(bx_table):
    table = bx_table
    party = [table.add(name, {"fighter": 1}, scores={"str": score}) for name, score in (("A", 16), ("B", 9), ("C", 3))]
    preview = award(table, 3000, party)
    rows = [(row["gain"], row["working"]) for row in preview.context["rows"]]
    assert rows == [("+1,100", "1,000 +10%"), ("+1,000", ""), ("+800", "1,000 -20%")]
    award(table, 3000, party, shown=preview.context["shown"])
    assert [table.sheet(character).xp for character in party] == [1100, 1000, 800]


def test_a_level_that_has_its_xp_waits_for_training(bx_table):
    table = bx_table
    table.set_options(advancement="experience_and_training")
    hob, player = table.add("Hob", {"fighter": 1}, owner=table.player), table.client(table.player)
    assert "ready to train" in award(table, 2000, [hob]).text
    give_xp(table, 2000, hob)
    party = player.get(table.url("party")).text
    assert f'{table.url("pick_goal", hob)}">ready to train' in party and "level due" not in party
    assert "also needs training" in player.post(table.url("level_up", hob), {"version": 1, "path": "fighter"}).text
    assert "with no days and no fee" in table.client().get(table.url("level_up", hob)).text


def test_descending_figures_are_shown_and_corrected_as_such(bx_table):
    table = bx_table
    hob = table.add("Hob", {"fighter": 4})
    table.set_options(descending_armour=True)
    party = text_of(table.client().get(table.url("party")))
    assert ">THAC0</th>" in party and '<td class="figure">8</td><td class="figure wide-only">17</td>' in party
    [(_, [row])] = table.client().get(table.url("referee_screen")).context["groups"]
    shown = {figure.name: figure.shown for figure in row["combat"]}
    assert shown == {"THAC0": "17", "Melee THAC0": "16", "Missile THAC0": "16", "Armour Class": "8"}
    assert "Melee THAC0" in build(table, {"preview": 1, "class": "fighter"}).text
    correct(table, hob, {"combat.attack": 15, "combat.armour_class": 5})
    table.set_options(descending_armour=False)
    party = text_of(table.client().get(table.url("party")))
    assert '<td class="figure">14</td><td class="figure wide-only">+4</td>' in party


def test_a_corrected_percentage_keeps_its_difference(bx_table):
    table = bx_table
    wren = table.add("Wren", {"thief": 1})
    assert "Unspent points" not in table.client().get(table.url("correct", wren)).text
    correct(table, wren, {"skill.open_locks": 25, "skill.spot_stonework": 1})
    table.client().post(table.url("level_up", wren), {"version": 1, "path": "thief"})
    assert [table.sheet(wren).shown_skill(key) for key in ("open_locks", "spot_stonework")] == ["30%", "1"]


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("open locks 20%", {"Open Locks 20% or more": ["Wren"]}),
        ("Open Locks", {"Open Locks 1% or more": ["Wren", "Pip"]}),
        ("open doors", {"Open Doors 3 or more": ["Gorm"]}),
        ("stonework", {"Spot Stonework 1 or more": ["Gorm"]}),
        ("infravision", {"Infravision": ["Gorm"]}),
    ],
)
def test_search_knows_percentages_and_class_abilities(bx_table, question, found):
    bx_table.add("Pip", {"thief": 1}, scores={"str": 9})
    bx_table.add("Wren", {"thief": 2}, scores={"str": 9})
    bx_table.add("Gorm", {"dwarf": 1})
    assert listed(bx_table, q=question) == found
