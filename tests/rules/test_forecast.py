from math import prod, sqrt

import pytest

from rules.basics.dice import RandomDice
from rules.basics.odds import chance_at_most
from rules.character.facts import Change, Kind
from rules.downtime.events import Ended, Paid
from rules.downtime.forecast import chances_by, forecast, forecast_last, settle_ahead, weekly_skill_odds
from rules.downtime.goals import Aid
from rules.downtime.outlook import Leave, outlook
from rules.downtime.plans import Progress
from tests.rules.downtime import AGNES, away, events, order, plan, run
from tests.rules.sheets import make_sheet

RICH = make_sheet(skills={"stealth": 3}, silver=1_000_000)


@pytest.mark.parametrize(
    ("aids", "in_four_weeks", "mean"),
    [((), 0.2633, 8.83), ((Aid("a tip", 2),), 0.5797, 4.78), ((AGNES,), 0.5797, 4.78)],
)
def test_stealth_from_3_to_5(aids, in_four_weeks, mean):
    found = forecast(plan(order(level=5, aids=aids), sheet=RICH))[1]
    assert (round(found.done_by(28), 4), round(found.mean_weeks, 2)) == (in_four_weeks, mean)
    assert found.mean_fees == pytest.approx(sum(aid.fee for aid in aids) * found.mean_weeks)
    by_week, mean_weeks = weekly_skill_odds([chance_at_most(dice, 15 if aids else 13) for dice in (4, 5)], 300)
    assert (found.by_week(300), found.mean_weeks) == (pytest.approx(by_week, abs=1e-9), pytest.approx(mean_weeks))


def test_the_mean_of_a_long_shot_reaches_past_the_horizon():
    found = forecast(plan(order(level=6), sheet=make_sheet(skills={"stealth": 5}, scores={"agility": 6})))[1]
    assert (found.mean_weeks, found.weeks_until(0.9)) == (pytest.approx(6**6), None)


def test_a_purse_that_runs_out_caps_the_chance():
    found = forecast(plan(order(level=5, aids=(AGNES,))))[1]
    both = chance_at_most(4, 15) * chance_at_most(5, 15)
    assert (found.ever, found.halts, found.mean_fees) == pytest.approx((both, 1 - both, 1000))


def test_an_open_ended_absence_leaves_the_order_undecided():
    found = forecast(plan(order(level=4), absences=(away(0, None),)))[1]
    assert (found.ever, found.undecided, found.mean_weeks) == (0, 1, None)


def test_an_order_without_a_goal_is_done_at_its_first_gain():
    assert forecast(plan(order(attempts=3)))[1].ever == pytest.approx(1 - (1 - chance_at_most(4, 13)) ** 3)


def test_too_much_work_shortens_the_horizon_and_leaves_the_near_chances_exact():
    queue = plan(*(order(f"skill:{key}", id, level=6) for id, key in enumerate(("stealth", "climb", "search"))))
    short, full = forecast(queue, max_steps=50)[1], forecast(queue, 365)[1]
    assert 28 < short.horizon < 365
    assert short.done_by(short.horizon) == pytest.approx(full.done_by(short.horizon))


QUEUES = {
    "alone": plan(order(level=5)),
    "under way, then away": plan(order(level=5)._replace(progress=Progress(0, 3, True)), absences=(away(10, 24),)),
    "a shared purse": plan(
        order(on_success=True, aids=(AGNES,)),
        order("skill:climb", 2, level=4, aids=(AGNES,)),
        sheet=make_sheet(skills={"stealth": 3}, silver=330, living_cost=10),
    ),
    "a spell behind its level": plan(
        order("class:mage.wizard", attempts=2, on_success=True),
        order("spell:fly", 2, on_success=True),
        sheet=make_sheet({"mage.wizard": 4}, scores={"intellect": 10}),
    ),
    "a blessing that lapses": plan(
        order(level=6),
        sheet=make_sheet(skills={"stealth": 3}, scores={"agility": 5}).after([Change(Kind.BOOST, "agility:30", 12)]),
    ),
}


@pytest.mark.parametrize("name", QUEUES)
def test_the_forecast_agrees_with_real_turns(name):
    queue, days, runs, dice = QUEUES[name], 70, 1200, RandomDice(seed=7)
    last = queue.orders[-1].id
    expected, clocks, fees = forecast(queue, days)[last], [], 0
    for _ in range(runs):
        passage = run(queue, days, dice=dice)
        clocks += [end.clock for end in events(passage, Ended) if (end.order.id, end.outcome) == (last, "reached")]
        fees += sum(paid.attempt.fee for paid in events(passage, Paid) if paid.order.id == last)
    assert expected.done_by(days) > 0.05
    for clock in range(7, days + 1, 7):
        chance = expected.done_by(clock)
        seen = sum(each <= clock for each in clocks) / runs
        assert seen == pytest.approx(chance, abs=4 * sqrt(chance * (1 - chance) / runs))
    assert fees / runs == pytest.approx(expected.mean_fees, rel=0.05)


@pytest.mark.parametrize("name", QUEUES)
@pytest.mark.parametrize("stops", [{}, {"attempts": 3}, {"last_day": 50}, {"purse_floor": 500, "aids": (AGNES,)}])
def test_a_deadline_has_the_chances_of_the_whole_forecast(name, stops):
    queue = QUEUES[name]._replace(orders=(*QUEUES[name].orders, order("skill:search", 9, **stops)))
    whole = {key: (pytest.approx(each.done_by(70)), True) for key, each in forecast(queue, 70).items()}
    assert chances_by(queue, 70) == whole


def test_the_last_order_is_drawn_while_it_is_likely_to_last():
    drawn = outlook(plan(order(level=5, aids=(AGNES,)), sheet=RICH), 56).stretches
    assert [round(stint.still * 100) for stint in drawn] == [100, 100, 80, 59, 42, 30]


def test_what_follows_an_order_of_unknown_length_is_drawn_at_its_earliest():
    drawn = outlook(plan(order(level=5), order("skill:climb", 2, attempts=1)), 56).stretches
    assert [(stint.first_day, stint.earliest) for stint in drawn] == [(0, False), (7, False), (14, True)]


def test_an_absence_splits_an_attempt():
    maud = plan(order("class:warrior", attempts=1), sheet=make_sheet({"warrior": 1}), absences=(away(21, 34),))
    first, leave, rest = outlook(maud, 56).stretches
    assert (first.days, first.rolls, rest.first_day, rest.days, rest.rolls) == (21, False, 35, 7, True)
    assert isinstance(leave, Leave) and leave.interrupts


@pytest.mark.parametrize("last_day", [5, 6, 7, 13])
def test_a_temporary_score_counts_only_for_the_rolls_within_its_days(last_day):
    blessed = RICH.after([Change(Kind.BOOST, f"agility:{last_day}", 5)])
    chances = [chance_at_most(4, 18 if day <= last_day else 13) for day in (6, 13, 20)]
    found = forecast(plan(order(on_success=True), sheet=blessed))[1]
    assert found.done_by(21) == pytest.approx(1 - prod(1 - chance for chance in chances))


def four_orders(silver, fee=500):
    skills = ("stealth", "climb", "search", "bushcraft")
    queue = [order(f"skill:{key}", n, level=4, aids=(Aid("Agnes", 2, fee * (n % 2)),)) for n, key in enumerate(skills)]
    return plan(*queue, sheet=make_sheet(skills=dict.fromkeys(skills, 3), silver=silver))


@pytest.mark.parametrize("silver", [20_000, 400, 120])
def test_pooled_purses_and_a_settled_queue_give_what_following_every_purse_does(silver):
    queue = four_orders(silver)
    # A floor that is never met makes the forecast follow each purse.
    first = queue.orders[0]
    floored = first._replace(stops=first.stops._replace(purse_floor=-(10**9)))
    exact = forecast(queue._replace(orders=(floored, *queue.orders[1:])), 30 * 7, 10**6)[3]
    ahead = queue._replace(orders=queue.orders[:-1])
    for found in (forecast(queue, 30 * 7)[3], forecast_last(queue, lambda pooled: settle_ahead(ahead, pooled))):
        assert found.horizon >= 30 * 7
        assert found.by_week(30) == pytest.approx(exact.by_week(30), abs=1e-9)
    assert 0.1 < exact.done_by(30 * 7) < 1


def test_a_long_paid_queue_is_followed_to_its_end_in_few_steps():
    assert forecast(four_orders(20_000), max_steps=2500)[3].mean_weeks == pytest.approx(
        forecast(four_orders(0, fee=0))[3].mean_weeks
    )
