"""What is remembered must be what would be worked out afresh, for whoever asks and whatever has changed."""

import re

import pytest
from django.test import Client

from campaigns import caching
from campaigns.models import Campaign, Membership, User
from characters.models import Character, Item
from characters.services.danger import take_damage
from rules.basics.dice import RandomDice
from tests.access.world import furnish
from training.models import Absence, Expedition, JournalEntry, Order, Tutor
from training.queries.planner import Grid
from training.services.turns import advance_clock, undo_turn


def test_pages_are_the_same_from_memory_as_afresh_after_each_kind_of_change(any_table, unrecorded):
    table = any_table
    furnish(table)
    seat, osric, dice = table.seat(), table.osric, RandomDice(3)
    clients = [table.client(user) for user in (table.referee, table.player, table.fellow)]
    addresses = [
        *map(table.url, ("party", "planner", "prospects")),
        table.url("sheet", osric),
        table.url("shop", osric),
    ]

    def pages():
        texts = (client.get(address).text for client in clients for address in addresses)
        return [re.sub(r'(token|press_key)" value="[^"]+', "", text) for text in texts]

    changes = [
        lambda: take_damage(seat=seat, character_id=osric.pk, damage=1),
        lambda: advance_clock(seat=seat, from_day=table.seat().campaign.day, days=7, dice=dice),
        lambda: undo_turn(seat=seat, void_dependents=True),
        lambda: Item.objects.create(character=osric, name="Oak shield", kind="shield"),
        lambda: Tutor.objects.update(name="Renamed", bonus=3, fee=10),
        lambda: Order.objects.update(secrecy=1),
        lambda: Absence.objects.update(title="Elsewhere"),
        lambda: Character.with_holders.update(name="Changeling", perks={}, prepared=[]),
        lambda: Character.objects.update(owner=table.fellow),
        lambda: table.set_options(living_cost=7),
        lambda: Character.objects.update(notes="New", referee_notes="Newer", group="Van", portrait_mark="new"),
        lambda: Character.objects.filter(pk=osric.pk).update(npc=True, status="benched"),
        lambda: User.objects.update(first_name="Renamed"),
        lambda: Campaign.objects.update(name="Renamed"),
        lambda: Expedition.objects.update(title="Renamed"),
        lambda: JournalEntry.objects.update(title="Renamed", deadline=True, day=table.seat().campaign.day + 9),
        lambda: take_damage(seat=seat, character_id=osric.pk, damage=99),
        lambda: Membership.objects.update(is_referee=True),
    ]
    before, shown = pages(), 0
    for number, change in enumerate(changes):
        change()
        remembered = pages()
        caching._kept.clear()
        caching._used = 0
        assert remembered == pages(), number
        shown += remembered != before
        before = remembered
    assert shown >= len(changes) - 2


def test_a_wound_redraws_one_row_of_the_planner_and_got_it_none(table, monkeypatch):
    party = [table.add(f"Number {number}") for number in range(5)]
    client, drawn, row = table.client(), [], Grid.row
    client.get(table.url("planner"))
    monkeypatch.setattr(Grid, "row", lambda grid, schedule: drawn.append(schedule.character) or row(grid, schedule))
    take_damage(seat=table.seat(), character_id=party[2].pk, damage=1)
    revision = table.seat().campaign.revision
    table.client(table.player).post(table.url("seen"), {"revision": revision})
    client.get(table.url("planner"))
    assert (drawn, table.seat().campaign.revision) == ([party[2]], revision)


def test_memory_is_bounded_and_the_least_lately_used_goes_first(monkeypatch):
    monkeypatch.setattr(caching, "ROOM", 3)
    monkeypatch.setattr(caching, "_used", 0)
    monkeypatch.setattr(caching, "_kept", type(caching._kept)())
    worked = []
    for slot in "abcadab":
        caching.remembered(slot, 1, lambda slot=slot: worked.append(slot))
    assert worked == list("abcdb")


@pytest.mark.parametrize("page", ["party", "sheet"])
def test_the_forms_of_remembered_markup_work_on_each_device(table, page):
    osric = table.add()
    Item.objects.create(character=osric, name="Torch", quantity=3)
    for _ in range(2):
        device = Client(enforce_csrf_checks=True)
        device.force_login(table.referee)
        text = device.get(table.url(page, *([osric] if page == "sheet" else []))).text
        for token in set(re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', text)):
            assert device.post(table.url("seen"), {"csrfmiddlewaretoken": token}).status_code == 302
        assert "csrf-token" not in text and token
