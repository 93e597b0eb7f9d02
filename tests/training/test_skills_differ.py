"""The settings and house rules that make one goal harder to train than another."""

import pytest

from characters.services.house_rules import store_layer
from rules.basics.dice import ScriptedDice
from rules.basics.errors import RuleError
from rules.downtime.goals import Goal, quote, quotes
from tests.training.steps import FAIL, PASS, agnes, book, osric, roll, stealth
from training.models import Order
from training.queries.drafts import Terms
from training.services.expeditions import train_in_the_field
from training.services.orders import change_order


def rule(table, **stealth):
    store_layer(table.campaign, {"skills": [{"key": "stealth", **stealth}]})


def test_a_skill_has_its_own_days_and_penalty(table):
    rule(table, days=21, bonus=-3)
    character = osric(table)
    book(table, character, stop_attempts=1, tutor=agnes(table))
    roll(table, 21, 4, 3, 3, 3)
    made = character.rolls.get()
    assert (made.day, made.comparison) == (20, "13 > 12")
    assert made.working.endswith("13 - 3 for Stealth + 2 Mother Agnes")
    climb = quote(table.sheet(character), Goal("skill", "climb"))
    assert (climb.days, climb.target) == (7, 13)


def test_a_skill_that_demands_a_tutor_takes_any_tutor_but_no_bonus(table):
    rule(table, needs_tutor=True)
    character, tutor = osric(table), agnes(table, bonus=0)
    with pytest.raises(RuleError, match="In this campaign, it needs a tutor"):
        book(table, character, bonus=2, bonus_reason="a gift")
    assert f'value="skill:stealth {tutor.pk}"' in table.client().get(table.url("pick_goal", character)).text
    order = book(table, character, stop_attempts=1, tutor=tutor)
    assert "Alone" not in table.client().get(table.url("order", order)).text
    roll(table, 7, *PASS)
    train_in_the_field(seat=table.seat(), character_id=character.pk, goal="skill:stealth", dice=ScriptedDice([1] * 6))
    assert stealth(table, character) == 5


def test_an_order_without_the_tutor_now_demanded_finishes_its_attempt_and_halts(table):
    character = osric(table)
    book(table, character, stop_level=6)
    roll(table, 3)
    rule(table, needs_tutor=True)
    roll(table, 21, *FAIL)
    assert list(Order.objects.values_list("state", "attempts")) == [("halted", 1)]


def test_the_base_fee_is_paid_once_an_attempt_whoever_joins(table):
    table.set_options(skill_fee=100)
    character = osric(table)
    order = book(table, character, stop_attempts=1)
    roll(table, 3)
    assert table.sheet(character).purse == 1100
    change_order(seat=table.seat(), order_id=order.pk, terms=Terms(order.goal, stop_attempts=1, tutor=agnes(table)))
    roll(table, 4, *FAIL)
    assert table.sheet(character).purse == 600 and "fee 60 sp" in table.client().get(table.url("log")).text


def test_each_kind_of_goal_has_its_own_fee(table):
    fees = {"skill": 1, "spell": 2, "combat": 3, "casting": 4, "new_class": 5}
    table.set_options(**{f"{step}_fee": fee for step, fee in fees.items()})
    party = [table.add(key, {key: 1}) for key in table.rulebook.paths] + [table.add("Wat", {})]
    found = {(each.step, each.fee) for character in party for each in quotes(table.sheet(character))}
    assert found == {*fees.items(), ("level", 0)}


def test_a_spell_needs_a_source(any_table):
    table = any_table
    table.set_options(spell_needs_source=True)
    path = next(path for path in table.rulebook.paths.values() if path.chart and not path.knows_all_spells)
    caster = table.add("Ysolde", {path.key: 1})
    goal = next(str(each.goal) for each in quotes(table.sheet(caster)) if each.step == "spell")
    with pytest.raises(RuleError, match="needs a source"):
        book(table, caster, goal)
    book(table, caster, goal, tome=agnes(table, name="A scroll", kind="tome", teaches=[goal], bonus=0, fee=0))
    roll(table, 7, 1)
    assert goal.removeprefix("spell:") in [spell.key for spell in table.sheet(caster).known_spells]


def test_the_referee_sets_how_many_successes_make_a_specialist_level(table):
    table.set_options(steps_per_level=3)
    character = osric(table, skills={}, flat_hit_points=True)
    book(table, character, "skill:climb", stop_level=6)
    roll(table, 14, *[1] * 5)
    assert table.sheet(character).level == 1
    roll(table, 7, *PASS)
    assert table.sheet(character).level == 2


def test_a_percentage_is_not_trained(table):
    rule(table, scale="percent", base=2)
    with pytest.raises(RuleError, match="A percentage comes with levels"):
        book(table, osric(table, skills={}))
