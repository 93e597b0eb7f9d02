"""The planner's pages in each game."""

import re

import pytest

from tests.training.steps import agnes, book, roll
from training.models import Order

EMPRESS_WORDS = r"Scholarship|Medicine|books|Warrior|Hobbies|Toughness"


def cleric(table, **fields):
    return table.add("Odo", {"cleric": 2}, owner=table.player, **fields)


def shown(table, *route, **query):
    page = table.client().get(table.url(*route), query)
    assert page.status_code == 200
    return re.sub(r"<[^>]*>", " ", page.text)


def all_pages(table, character, order):
    routes = [(name,) for name in ("planner", "tutors", "new_tutor", "log", "journal", "new_absence", "book_many")]
    routes += [(name, character) for name in ("training", "pick_goal", "new_order", "investments", "sheet")]
    routes += [("order", order), ("edit_order", order)]
    return {route[0]: shown(table, *route) for route in routes}


def test_bx_reads_and_tells_every_sum_in_gold(bx_table):
    table = bx_table
    table.set_options(advancement="levels")
    character = cleric(table, silver=5000)
    teaching = {"name": "Agnes", "kind": "tutor", "bonus": 1, "fee": "50", "teaches": ["class:*"], "version": 0}
    table.client().post(table.url("new_tutor"), teaching)
    tutor = table.campaign.tutors.get()
    table.client().post(
        table.url("new_order", character), {"goal": "class:cleric", "tutor": tutor.pk, "purse_floor": 20}
    )
    order = Order.objects.get()
    assert (tutor.fee, order.purse_floor) == (5000, 2000)
    roll(table, 28, 6, 6, 6)

    pages = all_pages(table, character, order)
    assert (
        "keeping 20 gp" in pages["order"] and "fee 50 gp" in pages["log"] and "Agnes (+1, 50 gp)" in pages["new_order"]
    )
    assert [name for name, text in pages.items() if re.search(r"In silver|[0-9]{2} sp\b", text)] == []
    exported = table.client().get(table.url("log_csv")).text.splitlines()
    assert [line.split(",")[-2] for line in exported] == ["Fee (gp)", "50"]


@pytest.mark.parametrize("table", ["bx", "lotfp"], indirect=True)
def test_no_page_has_another_games_words(table):
    table.set_options(advancement="levels")
    character = cleric(table, silver=5000)
    order = book(table, character, "class:cleric", tutor=agnes(table, teaches=["class:*"]))
    pages = all_pages(table, character, order)
    assert {name: found for name, text in pages.items() if (found := re.findall(EMPRESS_WORDS, text))} == {}


def test_only_kinds_of_goal_that_the_campaign_trains_are_offered(bx_table):
    for page in ("new_tutor", "book_many", "log"):
        assert "Open Locks" not in shown(bx_table, page) and "Sleep" in shown(bx_table, page)
    assert "Every skill" not in shown(bx_table, "new_tutor")
    assert "Roll a skill" not in shown(bx_table, "book_many")


def test_an_order_cannot_aim_past_the_top_level_of_its_class(bx_table):
    bx_table.set_options(advancement="levels")
    address = bx_table.url("new_order", bx_table.add("Pip", {"halfling": 2}))
    assert "a level from 3 to 8" in bx_table.client().post(address, {"goal": "class:halfling", "stop_level": 9}).text
