import pytest

from characters.queries.rulebook import rules_in_force
from tests.characters.house_rules.pages import Editor, change

DOCK_WORK = {
    "name": "Dock work",
    "cost": "5 sp",
    "roll": "2d6",
    "modifier": "str",
    **{"outcomes-1-up_to": 5, "outcomes-1-text": "A crate falls on you", "outcomes-1-hit_points": "-1d4"},
    **{"outcomes-2-up_to": 9, "outcomes-2-text": "Steady work", "outcomes-2-money": "2 gp"},
    **{"outcomes-3-text": "Foreman for the week", "outcomes-3-money": "1d6 x 2 gp"},
}


def odds(table, typed):
    editor = Editor(table, "new_rule", "activities")
    return editor.client.post(editor.address, editor.values | typed | {"preview": "1"}).context


def test_the_odds_show_while_it_is_typed_for_anyone_in_the_party(bx_table):
    def chances(**more):
        return [round(each.chance, 4) for each in odds(bx_table, DOCK_WORK | more)["attempt"].outcomes]

    assert chances(name="") == [0.2778, 0.5556, 0.1667]
    assert chances(odds_for=bx_table.add(levels={"fighter": 1}).pk) == [0.1667, 0.5556, 0.2778]
    assert rules_in_force(bx_table.campaign).layer == {}


def test_a_new_activity_is_saved_and_read_by_a_player(bx_table):
    Editor(bx_table, "new_rule", "activities").save(DOCK_WORK)
    outcomes = bx_table.rulebook.activities["house_dock_work"].outcomes
    assert [(each.up_to, each.money) for each in outcomes] == [(5, ""), (9, "2 gp"), (None, "1d6 x 2 gp")]
    page = bx_table.client(bx_table.player).get(bx_table.url("rule_entry", "activities", "house_dock_work"))
    assert "Foreman for the week" in page.text and "Draws" not in page.text


@pytest.mark.parametrize(
    ("slip", "told"),
    [
        ({"outcomes-2-up_to": 4}, "Outcomes, “Steady work”, Roll up to: it must be more than the one before, 5."),
        ({"outcomes-2-money": "lots"}, "Outcomes, “Steady work”, Money: “lots” is not an amount."),
        ({"outcomes-2-text": ""}, "Outcome 2, What happens: This field is required."),
        ({"roll": "", "modifier": ""}, "Dice: it is missing"),
    ],
)
def test_a_slip_is_named_in_the_forms_own_words(bx_table, slip, told):
    assert told in odds(bx_table, DOCK_WORK | slip)["problems"][0]
    assert told in Editor(bx_table, "new_rule", "activities").press(DOCK_WORK | slip).errors


def test_every_shipped_activity_comes_through_the_form_unchanged(any_table):
    for key in any_table.rulebook.activities:
        change(any_table, "activities", key).save()
    assert rules_in_force(any_table.campaign).layer == {}
