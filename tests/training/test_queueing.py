"""Where a new order goes, and what the forms that book it offer."""

import pytest

from tests.training.steps import PASS, book, empress_only, osric, roll


def press(table, character, query, user=None, **data):
    address = f"{table.url('pick_goal', character)}?{query}"
    day = table.client(user).get(address).context["form"].initial["day"]
    return table.client(user).post(address, {"choice": "skill:climb", "day": day, **data}, follow=True)


def queue(character):
    return list(character.orders.order_by("position").values_list("goal", "first_day"))


def offered(table, character, **query):
    form = table.client().get(table.url("new_order", character), query).context["form"]
    return {group: [name for _, name in goals] for group, goals in form.fields["goal"].widget.choices[1:]}


@empress_only
def test_an_order_behind_one_of_unknown_length_starts_when_that_ends(table):
    character = osric(table)
    book(table, character, stop_level=5)
    press(table, character, "day=49")
    assert queue(character) == [("skill:stealth", None), ("skill:climb", None)]
    roll(table, 21, *PASS, *PASS, 1, 1, 1)
    assert table.sheet(character).skill("climb").level == 2


@pytest.mark.parametrize(("stops", "data"), [({"stop_level": 5}, {"start": "day"}), ({"stop_attempts": 2}, {})])
def test_an_order_keeps_its_day_when_told_to_or_when_the_one_ahead_has_a_known_end(table, stops, data):
    character = osric(table)
    book(table, character, **stops)
    press(table, character, "day=49", **data)
    assert queue(character)[1] == ("skill:climb", 49)


def test_the_whole_order_form_follows_an_order_of_unknown_length_too(table):
    character = osric(table)
    book(table, character, stop_on_success=True)
    page = table.client().get(table.url("new_order", character), {"day": 49})
    assert page.context["form"]["first_day"].value() is None
    assert "It starts after Stealth until it succeeds." in page.text


def test_queue_next_goes_straight_behind_its_order(table):
    character = osric(table)
    first = book(table, character, stop_attempts=1)
    book(table, character, "skill:search", stop_attempts=1)
    assert f'?after={first.pk}">Queue next' in table.client().get(table.url("order", first)).text
    press(table, character, f"after={first.pk}")
    assert [goal for goal, _ in queue(character)] == ["skill:stealth", "skill:climb", "skill:search"]


def test_the_notice_names_what_was_asked(table):
    character = osric(table)
    assert "Booked for Osric Vane: Climb, 1 attempt, from 8 April 1632." in press(table, character, "day=7").text
    asked = press(table, character, "day=0", table.player, persist="on").text
    assert "Asked for Osric Vane: Climb until it succeeds. It waits for the referee." in asked


def test_the_order_form_leads_with_one_stop_and_offers_open_goals(lotfp_table):
    table, character = lotfp_table, osric(lotfp_table)
    table.set_options(advancement="levels")
    form = table.client().get(table.url("new_order", character)).context["form"]
    assert (form.usual_stop.name, form.other_stops.in_use) == ("stop_level", False)
    names = [name for names in offered(table, character).values() for name in names]
    assert "Specialist" in names and not {"Dwarf", "Elf"} & set(names)


def test_a_stop_that_is_in_use_is_not_folded_away(table):
    order = book(table, osric(table), purse_floor=100)
    assert table.client().get(table.url("edit_order", order)).context["form"].other_stops.in_use


@empress_only
def test_a_spell_is_offered_behind_the_level_that_opens_it(table):
    mage = table.add("Ysolde", {"mage.wizard": 4}, scores={"intellect": 16})
    assert not any("Fly" in names for names in offered(table, mage).values())
    book(table, mage, "class:mage.wizard", stop_level=5)
    assert "Fly" in offered(table, mage)["Once the orders ahead succeed"]
