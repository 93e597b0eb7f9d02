import pytest

from rules.basics.errors import RuleError
from tests.training.steps import osric, send_away
from training.queries.companies import companies
from training.queries.drafts import Terms
from training.services.orders import book_orders


def test_a_group_or_an_adventure_under_way_is_ticked_in_one_press(table):
    hob, wren = osric(table, "Hob", group="Tuesday"), osric(table, "Wren")
    osric(table, "Old Tom", group="Tuesday", status="retired")
    send_away(table, [wren], 0, 6)
    send_away(table, [hob], 7, 13, title="Next week")
    assert {name: set(ids) for name, ids in companies(table.seat())} == {
        "Everyone": {hob.pk, wren.pk},
        "Nobody": set(),
        "Tuesday": {hob.pk},
        "The Abbey": {wren.pk},
    }


def test_only_a_referee_is_offered_those_sets(table):
    osric(table)
    pages = [table.client(user).get(table.url("new_absence")).text for user in (table.referee, table.player)]
    assert ["data-tick" in page for page in pages] == [True, False]


def test_an_order_refused_for_many_names_three_and_counts_the_rest(table):
    warriors = [table.add(f"Guard {number}", {"warrior": 1}).pk for number in range(5)]
    with pytest.raises(RuleError, match=r"Guard 2.* 2 more cannot take it\.$"):
        book_orders(seat=table.seat(), character_ids=warriors, terms=Terms("skill:climb"))
