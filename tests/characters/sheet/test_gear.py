"""Gear by the price list's names, and the modifiers that it gives."""

import io

import pytest

from characters.models import Item
from characters.services.creation import add_characters, newcomer
from rules.basics.dice import RandomDice
from tests.rules.sheets import opening_changes
from training.services.turns import advance_clock, undo_turn
from whetstone.archive.export import export_campaign, export_character
from whetstone.archive.importing import import_campaign, import_character
from whetstone.verification import faults_in

AS_OPENED = {"quantity": 1, "kind": "", "bulk": "", "carried": "on", "in_use": "on"}
RING = {"name": "Ring", "modifiers": "+1 AC and saves"}


def add(table, character, **typed):
    return table.client().post(table.url("add_item", character), AS_OPENED | typed, follow=True)


def edit(table, character, item, **typed):
    url, client = table.url("edit_item", character, item), table.client()
    form = client.get(url).context["form"]
    shown = {field.name: field.value() for field in form if field.value() not in (None, "")}
    return client.post(url, shown | typed)


@pytest.fixture
def aldric(bx_table):
    return bx_table.add("Aldric", {"fighter": 1}, owner=bx_table.player)


@pytest.mark.parametrize("kind", ["", "melee"])
def test_a_dagger_does_1d4(any_table, kind):
    character = any_table.add(levels={})
    assert "Added Dagger (1d4" in add(any_table, character, name="Dagger", kind=kind).text
    assert character.items.values_list("kind", "damage").get() == ("melee", "1d4")


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ({"name": "Chain mail"}, {"kind": "armour", "armour": "chain"}),
        ({"name": "Sword +1"}, {"kind": "melee", "damage": "1d8", "bonus": 1}),
        ({"name": "Polearm"}, {"kind": "melee", "bulk": "oversized"}),
        ({"name": "12 iron spikes"}, {"quantity": 12, "bulk": "none"}),
        ({"name": "Dagger", "quantity": 3, "carried": ""}, {"quantity": 3, "carried": False, "damage": "1d4"}),
        ({"name": "Dagger", "kind": "melee", "damage": "d6"}, {"damage": "1d6"}),
        ({"name": "Dagger", "kind": "gear"}, {"kind": "gear", "damage": "", "bulk": "normal"}),
        ({"name": "Rusty dagger", "kind": "melee"}, {"damage": "1d4"}),
        ({"name": "Ring (+1 AC)", "modifiers": "Climb +1"}, {"modifiers": {"armour_class": 1, "climb": 1}}),
        ({"name": "Rope, 50 feet", "bulk": "bundle"}, {"name": "Rope, 50 feet", "bulk": "bundle"}),
    ],
)
def test_what_is_left_blank_comes_from_the_name(lotfp_table, typed, stored):
    character = lotfp_table.add(levels={"fighter": 1})
    add(lotfp_table, character, **typed)
    assert character.items.values(*stored).get() == stored


def test_a_ring_stacks_with_a_magic_shield_and_each_is_a_line_of_the_working(bx_table, aldric):
    add(bx_table, aldric, name="Shield +1")
    page = add(bx_table, aldric, **RING).text
    assert "Armour Class 14 = 10 + 1 Ring + 1 DEX + 2 Shield +1" in page
    assert "Death 11 = 12 - 1 Ring" in page
    assert "Wands 11 = 13 - 1 WIS - 1 Ring" in page


@pytest.mark.parametrize(
    ("typed", "death"),
    [
        ({"in_use": ""}, 12),
        ({"carried": ""}, 12),
        ({"quantity": 0}, 12),
        ({"remove": "1"}, 12),
        ({"name": "Ring: of Warding"}, 11),
        ({"modifiers": "-2 to saves"}, 14),
        ({"modifiers": ""}, 12),
    ],
)
def test_modifiers_follow_every_change_to_their_item(bx_table, aldric, typed, death):
    add(bx_table, aldric, **RING)
    assert edit(bx_table, aldric, aldric.items.get(), **typed).status_code == 302
    assert bx_table.sheet(aldric).saves["death"].value == death
    assert list(faults_in(bx_table.campaign.pk)) == []


def test_the_last_one_used_takes_its_modifiers_with_it(bx_table, aldric):
    add(bx_table, aldric, name="Charm", modifiers="STR +3")
    assert "STR 16 = 13 + 3 Charm" in bx_table.client().get(aldric.get_absolute_url()).text
    bx_table.client().post(bx_table.url("use_item", aldric), {"item": aldric.items.get().pk})
    assert bx_table.sheet(aldric).score("str") == 13


@pytest.mark.parametrize("typed", ["+1 luck", "AC", "+5000 AC"])
def test_bad_modifiers_are_refused_with_the_typing_kept(bx_table, aldric, typed):
    response = add(bx_table, aldric, name="Ring", modifiers=typed)
    assert (response.status_code, list(response.context["form"].errors)) == (422, ["modifiers"])
    assert f'value="{typed}"' in response.text


def test_modifiers_outlast_an_undo_and_travel_in_exports(bx_table, aldric):
    seat = bx_table.seat()
    turn = advance_clock(seat=seat, from_day=0, days=7, dice=RandomDice(1))
    add(bx_table, aldric, **RING)
    undo_turn(seat=seat, turn_id=turn.pk)
    export_campaign(seat.campaign.pk, whole := io.BytesIO())
    export_character(bx_table.seat(bx_table.player), aldric.pk, single := io.BytesIO())
    elsewhere = import_campaign(user=bx_table.stranger, file=io.BytesIO(whole.getvalue()))
    copy = import_character(seat=seat, file=io.BytesIO(single.getvalue()), as_copy=True)
    for character in (aldric, copy, elsewhere.characters.get()):
        assert bx_table.sheet(character).saves["death"].value == 11
        assert list(faults_in(character.campaign_id)) == []


def test_a_newcomers_items_give_their_modifiers(bx_table):
    changes = opening_changes(bx_table.rulebook, {"fighter": 1}, None, None, 0, 6)
    arriving = newcomer("Aldric", changes, [Item(name="Amulet", modifiers={"hit_points": 2})])
    [aldric] = add_characters(seat=bx_table.seat(), newcomers=[arriving])
    shown = bx_table.client().get(bx_table.url("max_hit_points", aldric)).context
    assert (shown["most"], shown["modifiers"], shown["unlisted"]) == (8, [(2, "Amulet")], 0)


def test_verify_names_an_item_that_the_history_does_not_know(bx_table, aldric):
    Item.objects.create(character=aldric, name="Ring", modifiers={"armour_class": 1})
    [fault] = faults_in(bx_table.campaign.pk)
    assert fault.endswith("the gear in use and the history differ by +1 AC (Ring).")


def test_the_form_asks_only_what_the_game_has(table):
    form = table.client().get(table.url("add_item", table.add())).context["form"]
    assert [label for _, label in form.fields["shield_size"].choices] == ["Medium", "Small", "Large"]
    assert "weight" not in form.fields
