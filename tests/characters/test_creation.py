import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Character, Roll
from characters.services.creation import add_characters, newcomer
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.character.creation import random_character


def scores(table, score=13):
    return {f"score.{key}": score for key in table.rulebook.ruleset.attributes}


def build(table, values, user=None):
    return table.client(user).post(table.url("new_character"), {"name": "Wren", **scores(table), **values})


def test_a_mixed_character_is_built_with_points_and_spells(table):
    classes = {"class.warrior": 1, "class.mage.alchemist": 1, "class.specialist": 1}
    choices = {"skill.stealth": 2, "save.will": 1, "spells": ["sleep"], "flat_hit_points": "on", "purse": "2 gp"}
    assert build(table, classes | choices | {"owner": table.player.pk}).status_code == 302
    wren = Character.objects.get()
    sheet = table.sheet(wren)
    assert sheet.class_line == "Warrior 1 / Mage (Alchemist) 1 / Specialist 1"
    assert (sheet.max_hit_points, sheet.purse, sheet.unspent_points, sheet.skill("stealth").level) == (12, 1000, 1, 3)
    assert len(sheet.known_spells) == 4 and sheet.knows(table.rulebook.spells["sleep"])
    assert (wren.owner, wren.approved, wren.flat_hit_points) == (table.player, True, True)


def test_every_lotfp_class_and_level_0_can_be_built(lotfp_table):
    for key in (*lotfp_table.rulebook.paths, ""):
        build(lotfp_table, {"class": key, "class_level": 2, "npc": "on"})
    lines = [lotfp_table.sheet(character).class_line for character in Character.objects.order_by("pk")]
    assert ", ".join(lines) == "Fighter 2, Specialist 2, Magic-User 2, Cleric 2, Dwarf 2, Elf 2, Halfling 2, Level 0"


def test_a_players_character_has_the_starting_level_and_waits_for_approval(table):
    refused = build(table, {"class.warrior": 2}, table.player)
    assert refused.status_code == 422 and "start at level 1" in refused.text and 'value="Wren"' in refused.text
    build(table, {"class.warrior": 1, "hidden": "on", "owner": table.fellow.pk}, table.player)
    wren = Character.objects.get()
    assert (wren.owner, wren.approved, wren.hidden) == (table.player, False, False)
    assert "Wren" not in table.client(table.fellow).get(table.url("party")).text
    table.client().post(f"{table.url('approve_characters')}?character={wren.pk}")
    assert "Wren" in table.client(table.fellow).get(table.url("party")).text


@pytest.mark.parametrize("page", ["new_character", "type_in_character"])
def test_level_0_is_made_only_after_a_warning(table, page):
    player, values = table.client(table.player), {"name": "Wren", **scores(table)}
    warned = player.post(table.url(page), values)
    assert "level 0, and new characters here start at level 1" in warned.text and not Character.objects.exists()
    player.post(table.url(page), values | {"anyway": warned.context["form"].unheeded})
    table.set_options(starting_level=0)
    player.post(table.url(page), values)
    assert Character.objects.count() == 2


def test_the_caps_are_shown_before_anything_is_stored(table):
    values = {"preview": 1, "class.specialist": 1, "skill.stealth": 2}
    assert "2 of 4 skill points left.</b> Stealth 1 → 3" in " ".join(build(table, values).text.split())
    assert "takes 5 skill points" in build(table, values | {"skill.lore": 2, "skill.climb": 1}).text
    assert "Stealth: Ensure this value is less than or equal to 2" in build(table, values | {"skill.stealth": 3}).text
    assert not Character.objects.exists()


def test_a_starting_mix_fills_in_the_starting_level(table):
    table.set_options(starting_level=4)
    assert "Warrior 1 / Mage 1 / Specialist 2" in build(table, {"mix": "Ranger"}, table.player).text


def test_a_players_rolled_attributes_fill_the_form_and_stay_in_the_log(table):
    form = build(table, {"roll": ""}, table.player).context["form"]
    assert list(form.typed("score").values()) == [roll.total for roll in Roll.objects.order_by("pk")]


@pytest.mark.parametrize(
    ("values", "status"),
    [
        ({"score.nerve": -10, "score.agility": 99, "class.warrior": 20}, 302),
        ({"score.nerve": -11}, 422),
        ({"score.nerve": 100}, 422),
        ({"class.warrior": 20, "class.specialist": 1}, 422),
        ({"class.warrior": "9" * 5000}, 422),
        ({"name": "a\0b"}, 422),
        ({"name": "a" * 101}, 422),
    ],
)
@pytest.mark.parametrize("page", ["new_character", "type_in_character"])
def test_limits(table, page, values, status):
    assert table.client().post(table.url(page), {"name": "Wren", **scores(table), **values}).status_code == status
    assert Character.objects.count() == (status == 302)


def test_an_existing_character_is_typed_in_as_it_stands(table):
    values = {"name": "Osric", "class.specialist": 2, "skill.stealth": 5, "max_hit_points": 9, "hit_points": 4}
    table.client().post(table.url("type_in_character"), values | scores(table) | {"gear": "10 torches, chain mail"})
    osric = Character.objects.get()
    sheet = table.sheet(osric)
    assert (sheet.hit_points, sheet.max_hit_points, sheet.skill("stealth").level, sheet.unspent_points) == (4, 9, 5, 0)
    gear = osric.items.order_by("pk").values_list("name", "quantity", "armour")
    assert list(gear) == [("torches", 10, ""), ("chain mail", 1, "chain")]
    assert not Roll.objects.exists()


def test_one_press_makes_a_character_or_a_hireling(table):
    table.set_options(starting_level=3)
    for values in ({}, {"hireling": ""}):
        table.client().post(table.url("random_character"), values)
    made = [(table.sheet(each).level, each.npc, each.share) for each in Character.objects.order_by("pk")]
    assert made == [(3, False, 1), (0, True, 0.5)]
    assert all(each.items.filter(kind="melee").exists() for each in Character.objects.all())


def test_a_random_characters_dice_are_in_the_log(table):
    table.client(table.player).post(table.url("random_character"))
    character = Character.objects.get()
    sheet = table.sheet(character)
    *scores, hit_die, silver = character.rolls.order_by("pk").values_list("total", flat=True)
    assert scores == [sheet.score(key) for key in table.rulebook.ruleset.attributes]
    assert (sheet.max_hit_points, sheet.purse) == (max(1, hit_die + sheet.modifier("toughness")), silver * 100)


def test_a_campaign_holds_a_thousand_characters_stored_in_bulk(table):
    changes, seat = random_character(table.rulebook, RandomDice(1), 0)[0][-2:], table.seat()
    with CaptureQueriesContext(connection) as queries:
        add_characters(seat=seat, newcomers=[newcomer(f"Extra {n}", changes) for n in range(1000)])
    assert len(queries) < 100  # SQLite takes small batches
    with pytest.raises(RuleError, match="at most 1,000 characters"):
        add_characters(seat=seat, newcomers=[newcomer("One more", changes)])
