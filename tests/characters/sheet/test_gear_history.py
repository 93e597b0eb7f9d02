"""Items gained and lost are history."""

import contextlib
import io
import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Item
from characters.queries.gear import gear_of
from characters.queries.history import can_take_back
from characters.services import gear
from characters.services.creation import add_characters, newcomer
from characters.services.recorder import ANYTHING, Unconfirmed, open_recorder
from characters.services.taking_back import take_back_act
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.character.facts import Change, Kind
from rules.character.items import gain_item, holding, lose_item
from tests.rules.sheets import opening_changes
from tests.site.test_api import Api
from training.services.turns import advance_clock, undo_turn
from whetstone.archive.export import export_campaign, export_character
from whetstone.archive.importing import import_campaign, import_character
from whetstone.verification import faults_in

RING = {"name": "Ring", "modifiers": {"armour_class": 1}, "weight": 3}


class Owner:
    """One character's gear, through the services."""

    def __init__(self, table, character):
        self.table, self.character = table, character

    @property
    def who(self):
        return {"seat": self.table.seat(), "character_id": self.character.pk}

    def add(self, **values):
        return gear.add_item(**self.who, values=values)

    def change(self, item, **values):
        version = Item.objects.get(pk=item.pk).version
        gear.change_item(**self.who, item_id=item.pk, version=version, values=values)

    def take_back(self, note, agreed=0):
        fact = self.character.facts.filter(note__startswith=note, voided=False).latest("pk")
        return take_back_act(**self.who, fact_id=fact.pk, agreed=agreed)

    def turn(self, rule):
        """A day passes, and brings what the rule returns."""
        seat = self.table.seat()
        advance_clock(seat=seat, from_day=seat.campaign.day, days=1, dice=RandomDice(1))
        with open_recorder(seat) as recorder:
            recorder.turn, character = seat.campaign.turns.latest("pk"), recorder.character(self.character.pk)
            recorder.record(character, rule(recorder.sheet(character)), "Work", day=recorder.turn.from_day)

    @property
    def held(self):
        assert list(faults_in(self.table.campaign.pk)) == []
        return [(item.name, item.quantity) for item in gear_of(self.character)]


@pytest.fixture
def owner(table, osric):
    return Owner(table, osric)


def test_a_fact_makes_a_line_that_works_at_once_and_goes_with_its_turn(table, osric, owner):
    owner.turn(lambda sheet: [Change(Kind.ITEM, "Dagger +1", 2, "Won"), *gain_item(sheet, "Wand of Sleep", 1, 7)])
    dagger, wand = gear_of(osric)
    assert (dagger.quantity, dagger.kind, dagger.damage, dagger.bonus, wand.charges) == (2, "melee", "1d4", 1, 7)
    undo_turn(seat=table.seat())
    assert (owner.held, Item.with_gone.count()) == ([], 0)


@pytest.mark.parametrize(
    ("since", "named"),
    [
        (lambda owner, item: gear.use_magic(**owner.who, item_id=item.pk, spell="sleep"), "Cast Sleep from"),
        (lambda owner, item: gear.use_up_one(**owner.who, item_id=item.pk), "Used Wand"),
        (lambda owner, item: gear.remove_item(**owner.who, item_id=item.pk), "Removed Wand"),
        (lambda owner, item: owner.change(item, name="Old Nod"), "Renamed Wand of Sleep to Old Nod"),
        (lambda owner, item: owner.change(item, charges=20), "charges 7 → 20"),
    ],
)
def test_undoing_a_gain_asks_about_what_was_done_with_it(table, osric, owner, since, named):
    owner.turn(lambda sheet: gain_item(sheet, "Wand of Sleep", 1, 7))
    since(owner, osric.items.get())
    owner.add(name="Rope")
    with pytest.raises(Unconfirmed, match=named):
        undo_turn(seat=table.seat())
    undo_turn(seat=table.seat(), void_dependents=True)
    assert owner.held == [("Rope", 1)]


def test_a_thing_lost_in_a_turn_takes_its_modifiers_and_brings_them_back(table, osric, owner):
    owner.add(**RING)
    owner.turn(lambda sheet: lose_item(sheet, "ring"))
    assert (owner.held, table.sheet(osric).total("armour_class")) == ([("Ring", 0)], 0)
    with pytest.raises(RuleError, match="Ring has since been used up in a turn"):
        owner.take_back("Added Ring")
    undo_turn(seat=table.seat())
    assert (owner.held, table.sheet(osric).total("armour_class")) == ([("Ring", 1)], 1)


def test_no_rule_can_take_more_than_there_is(owner):
    owner.add(name="Torch", quantity=2)
    with pytest.raises(RuleError, match="less than nothing of Torch"):
        owner.turn(lambda sheet: [Change(Kind.ITEM, "Torch", -3)])
    assert owner.held == [("Torch", 2)]


def test_a_removed_line_comes_back_whole_beside_a_new_one_of_its_name(table, osric, owner):
    ring = owner.add(**RING)
    before = gear_of(osric)
    gear.remove_item(**owner.who, item_id=ring.pk)
    owner.add(name="Ring")
    assert table.sheet(osric).total("armour_class") == 0
    assert owner.take_back("Removed") == "Taken back: Removed Ring; -1 AC (Ring)."
    assert (gear_of(osric)[:1], owner.held, table.sheet(osric).total("armour_class")) == (before, [("Ring", 1)] * 2, 1)


def test_a_renaming_is_taken_back_with_the_uses_under_the_new_name(table, osric, owner):
    ring = owner.add(**RING, quantity=3)
    owner.change(ring, name="Ring of Kas")
    gear.use_up_one(**owner.who, item_id=ring.pk)
    assert (owner.held, table.sheet(osric).terms("armour_class")) == ([("Ring of Kas", 2)], [(1, "Ring of Kas")])
    with pytest.raises(Unconfirmed, match="Used Ring of Kas") as asked:
        owner.take_back("Renamed")
    owner.take_back("Renamed", asked.value.question.answer)
    assert (owner.held, table.sheet(osric).terms("armour_class")) == ([("Ring", 3)], [(1, "Ring")])


def test_two_lines_of_one_name_are_kept_apart_and_counted_together(table, osric, owner):
    owner.add(name="Torch", quantity=2)
    stored = owner.add(name="Torch", quantity=10, carried=False)
    gear.use_up_one(**owner.who, item_id=stored.pk)
    assert (owner.held, holding(table.sheet(osric), "torch")) == ([("Torch", 2), ("Torch", 9)], 11)
    owner.turn(lambda sheet: lose_item(sheet, "Torch", 3))
    assert owner.held == [("Torch", 0), ("Torch", 8)]


def test_lines_that_a_script_stored_stay_when_later_acts_are_taken_back(table, osric, owner):
    torch, _ = (Item.objects.create(character=osric, name="Torch", quantity=count) for count in (5, 0))
    assert owner.held == [("Torch", 5), ("Torch", 0)]
    owner.turn(lambda sheet: gain_item(sheet, "Torch", 2))
    assert owner.held == [("Torch", 7), ("Torch", 0)]
    undo_turn(seat=table.seat())
    gear.use_up_one(**owner.who, item_id=torch.pk)
    owner.take_back("Used")
    assert owner.held == [("Torch", 5), ("Torch", 0)]


def test_a_starting_kit_is_one_line_and_uses_are_left_out_of_the_growth(table):
    kit = [Item(name=f"Thing {number}", quantity=3) for number in range(60)]
    arriving = newcomer("Maud", opening_changes(table.rulebook, None, None, None, 0, 6), kit)
    [maud] = add_characters(seat=table.seat(), newcomers=[arriving])
    gear.use_up_one(seat=table.seat(), character_id=maud.pk, item_id=kit[9].pk)
    growth, of_gear = (table.client().get(table.url("timeline", maud) + view) for view in ("", "?gear"))
    assert (growth.text.count("Starting gear"), "and 55 more" in growth.text, "Used" in growth.text) == (1, True, False)
    assert [facts[0].reason for facts, _ in of_gear.context["runs"][0][1]] == ["Gear used", "Starting gear"]
    assert "Take back" not in table.client(table.player).get(table.url("timeline", maud)).text


def test_the_referee_takes_back_from_the_timeline_and_is_asked_first(table, osric, owner):
    gear.use_up_one(**owner.who, item_id=owner.add(name="Torch", quantity=4).pk)
    client, url = table.client(), table.url("take_back_act", osric)
    added = {"fact": osric.facts.get(note="Added Torch × 4").pk}
    asked = client.post(url, added)
    assert (asked.status_code, "Used Torch (3 left)" in asked.text, owner.held) == (409, True, [("Torch", 3)])
    assert client.post(url, added | {"agreed": asked.context["question"].answer}).status_code == 302
    assert (owner.held, "taken back already" in client.post(url, added).text) == ([], True)
    assert client.post(url, {"fact": osric.facts.get(kind=Kind.COIN).pk}).status_code == 422


def test_magic_is_used_in_one_press_until_it_is_spent(table, osric, owner, player):
    wand, scroll = owner.add(name="Wand of Sleep and Web", charges=1), owner.add(name="scroll of knock")
    rod = owner.add(name="Rod of Wonder", charges=2)

    def press(value):
        return player.post(table.url("use_item", osric), {"magic": value}, follow=True).text

    page = player.get(osric.get_absolute_url()).text
    for value in (f"{wand.pk}=sleep", f"{wand.pk}=web", f"{scroll.pk}=knock", f"{rod.pk}="):
        assert f'name="magic" value="{value}"' in page
    assert "holds no such spell" in press(f"{wand.pk}=knock")
    assert "Cast Web from Wand of Sleep and Web (0 charges left)." in press(f"{wand.pk}=web")
    assert "has no charges left" in press(f"{wand.pk}=web")
    assert "Read Knock from scroll of knock." in press(f"{scroll.pk}=knock")
    assert "nothing left of scroll of knock" in press(f"{scroll.pk}=knock")
    assert "Used Rod of Wonder (1 charge left)." in press(f"{rod.pk}=")
    assert owner.held == [("Wand of Sleep and Web", 1), ("Rod of Wonder", 1)]
    owner.take_back("Read Knock")
    shown = Api(table, table.player).get(f"/characters/{osric.pk}")["gear"]
    assert [(each["spells"], each["charges"]) for each in shown] == [(["Sleep", "Web"], 0), (["Knock"], 0), ([], 1)]


def test_charges_are_read_from_a_name_and_edited(table, osric, player):
    typed = {"name": "Wand of Sleep (12 charges)", "quantity": 1, "carried": "on", "in_use": "on"}
    player.post(table.url("add_item", osric), typed)
    wand = osric.items.get()
    assert (wand.name, wand.charges) == ("Wand of Sleep", 12)
    edited = typed | {"name": wand.name, "kind": "gear", "bulk": "normal", "version": wand.version, "charges": 20}
    player.post(table.url("edit_item", osric, wand), edited)
    assert table.sheet(osric).tally.of(Kind.CHARGES) == {"Wand of Sleep": 20}


def test_exports_carry_what_was_removed(table, osric, owner):
    gear.remove_item(**owner.who, item_id=owner.add(**RING).pk)
    whole, one = io.BytesIO(), io.BytesIO()
    export_campaign(table.campaign.pk, whole)
    export_character(table.seat(), osric.pk, one)
    campaign = import_campaign(user=table.referee, file=io.BytesIO(whole.getvalue()))
    assert Item.with_gone.get(character__campaign=campaign).gone
    copy = Owner(table, import_character(seat=table.seat(), file=io.BytesIO(one.getvalue()), as_copy=True))
    assert copy.held == []
    copy.take_back("Removed")
    assert [item.modifiers for item in gear_of(copy.character)] == [RING["modifiers"]]


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda rows: rows.update(quantity=9), "has Torch × 9, but the history comes to Torch × 4"),
        (lambda rows: rows.update(charges=2), "has Torch × 4 (2 charges), but"),
        (lambda rows: rows.update(gone=True), "struck off, but"),
        (lambda rows: rows.delete(), "has no line for Torch, but"),
    ],
)
def test_verify_holds_the_lines_to_the_facts(table, osric, owner, harm, words):
    owner.add(name="Torch", quantity=4)
    harm(osric.items.all())
    [fault] = faults_in(table.campaign.pk)
    assert words in fault


def test_an_act_costs_the_same_queries_for_few_as_for_many_and_none_without_items(table):
    def queries(count, rule):
        party = [table.add(f"Member {number}") for number in range(count)]
        with CaptureQueriesContext(connection) as made, open_recorder(table.seat()) as recorder:
            for member in party:
                recorder.record(member, rule(recorder.sheet(member)), "Loot")
        return [query["sql"] for query in made]

    def loot(sheet):
        return [*gain_item(sheet, "Rope"), *gain_item(sheet, "Wand of Web", 1, 3)]

    assert len(queries(2, loot)) == len(queries(12, loot))
    assert not any("characters_item" in sql for sql in queries(2, lambda sheet: [Change(Kind.XP, "", 1)]))


@pytest.mark.parametrize("seed", range(3))
def test_any_play_stays_sound_and_taking_it_all_back_leaves_nothing(table, osric, owner, seed):
    chance, names = random.Random(seed), ["Ring", "ring", "Wand of Sleep", "Scroll of Sleep and Web"]

    def takeable():
        return [fact for fact in osric.facts.order_by("pk") if can_take_back(fact)]

    def line():
        return chance.choice([*osric.items.order_by("pk")] or [owner.add(name="Ring")])

    def values():
        counts = {"quantity": chance.randrange(4), "charges": chance.randrange(3), "in_use": chance.random() < 0.7}
        return {"name": chance.choice(names), "modifiers": {"saves": chance.randrange(1, 3)}, **counts}

    acts = [
        lambda: owner.add(**values()),
        lambda: owner.change(line(), **values()),
        lambda: owner.change(line(), quantity=chance.randrange(5)),
        lambda: gear.use_up_one(**owner.who, item_id=line().pk),
        lambda: gear.use_magic(**owner.who, item_id=line().pk, spell=chance.choice(["sleep", ""])),
        lambda: gear.remove_item(**owner.who, item_id=line().pk),
        lambda: owner.turn(lambda sheet: gain_item(sheet, chance.choice(names), 2, chance.randrange(2))),
        lambda: owner.turn(lambda sheet: lose_item(sheet, chance.choice(names))),
        lambda: undo_turn(seat=table.seat(), void_dependents=True),
        lambda: takeable() and take_back_act(**owner.who, fact_id=chance.choice(takeable()).pk, agreed=ANYTHING),
    ]
    for step in range(60):
        with contextlib.suppress(RuleError):
            chance.choice(acts)()
        if step % 6 == 0:
            assert sum(quantity for _, quantity in owner.held) == sum(table.sheet(osric).tally.of(Kind.ITEM).values())
    while table.seat().campaign.day:
        undo_turn(seat=table.seat(), void_dependents=True)
    while facts := takeable():
        take_back_act(**owner.who, fact_id=facts[0].pk, agreed=ANYTHING)
    assert (owner.held, table.sheet(osric).total("saves")) == ([], 0)
