from collections import Counter
from functools import cache
from itertools import product
from random import Random

import pytest

from rules.basics.calendar import Calendar, Date
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.character.facts import Change, Kind
from rules.downtime import counsel
from rules.downtime.advice import advise, tidy_aims
from rules.downtime.booking import check_order
from rules.downtime.events import Ended, Paid, Thrown, Worked
from rules.downtime.forecast import chances_by, forecast
from rules.downtime.goals import Aid, quote, succeed
from rules.downtime.outlook import outlook
from rules.downtime.plans import Aim, Order, Stops
from rules.downtime.solver import COPPER, WHOLE_BUDGET, TooLarge
from rules.downtime.teachers import Lesson
from tests.rules.downtime import after, away, events, order, plan, run
from tests.rules.sheets import make_sheet

CALENDAR = Calendar(Date(1632, 1, 1))
EVERYTHING = ("skill:*", "class:*", "spell:*")


def lesson(bonus, silver, teaches=EVERYTHING, kind="tutor"):
    return Lesson(Aid(f"{kind} {bonus:+} at {silver}", bonus, silver * 10, kind), tuple(teaches))


def best(*aims, weeks=8, silver=200, lessons=(), days=None):
    named = tuple(map(Aim.named, aims or ["skill:stealth:5"]))
    return Order(
        9, named[0].goal, Stops(last_day=(days or weeks * 7) - 1, aims=named, budget=silver * 10), lessons=lessons
    )


def osric(silver=200, **more):
    return make_sheet(**{"skills": {"stealth": 3}, "silver": silver, **more})


def asked(question, sheet=None, *ahead, **fields):
    return advise(plan(*ahead, question, sheet=sheet or osric(), **fields), question)


@pytest.mark.parametrize(
    ("lessons", "chance"), [((), 0.5980), ((lesson(2, 30),), 0.8658), ((lesson(2, 30), lesson(4, 80)), 0.8851)]
)
def test_the_worked_cases(lessons, chance):
    assert asked(best(lessons=lessons)).chance == pytest.approx(chance, abs=5e-5)


def test_hiring_until_the_money_runs_out_does_worse():
    hired, alone = order(level=5, aids=(lesson(2, 30).aid,)), order(id=2, level=5)
    assert forecast(plan(hired, alone, sheet=osric()))[2].done_by(56) == pytest.approx(0.8509, abs=5e-5)


def test_what_more_would_buy_is_the_answer_to_that_question():
    lessons = (lesson(2, 30), lesson(4, 80))
    advice = asked(best(lessons=lessons))
    assert advice.a_week_later == pytest.approx(asked(best(weeks=9, lessons=lessons)).chance)
    assert advice.more_money == 800
    assert advice.with_more_money == pytest.approx(asked(best(silver=280, lessons=lessons), osric(280)).chance)
    always = forecast(plan(order(level=5, aids=(lessons[1].aid,)), sheet=osric(10_000)))[1].done_by(56)
    assert advice.with_any_money == pytest.approx(always)


def test_of_equal_chances_the_cheaper_wins():
    sure = osric(scores=dict.fromkeys(osric().rulebook.ruleset.attributes, 30))
    advice = asked(best(lessons=(lesson(2, 30),)), sure)
    assert (advice.chance, advice.mean_cost, advice.first.attempt.aids) == (1, 0, ())


def test_the_planner_draws_it_for_as_long_as_it_is_likely_to_run():
    question = best("skill:stealth:5", "skill:climb:4")
    course, odds = outlook(plan(question, sheet=osric()), 56), forecast(plan(question, sheet=osric()))[question.id]
    likely = [day for day in range(0, 56, 7) if odds.running_at(day) >= 0.25]
    assert [stint.first_day for stint in course.stretches] == likely == list(range(0, 49, 7))
    assert not course.halts


def test_it_gives_up_rather_than_pay_for_what_cannot_be_finished():
    question = plan(best(weeks=2, lessons=(lesson(2, 30),)), sheet=osric())
    passage = run(question, 14, 6, 6, 6, 6)
    [ending] = events(passage, Ended)
    assert (len(events(passage, Paid)), ending.outcome, ending.day) == (1, "stopped", 6)
    assert ending.reason == "Even if every roll succeeds it takes 14 days, with 7 left."


def brute_force(start):
    """The best (chance, -cost) over every attempt with every pair of aids, living each day in turn."""
    question = start.orders[0]
    aims, end, options = question.stops.aims, question.stops.last_day + 1, start.sheet.rulebook.options
    copper = min(COPPER, WHOLE_BUDGET / max(1, question.stops.budget))  # what counts as an equal chance
    tutors = [None, *(each for each in question.lessons if each.aid.kind == "tutor")]
    tomes = [None, *(each for each in question.lessons if each.aid.kind != "tutor")]

    def absent(day):
        return any(each.covers(day) for each in start.absences)

    @cache
    def sheet_after(gains, day):
        sheet = start.sheet.on(day)
        for goal in gains:
            sheet = sheet.after(succeed(sheet, goal, None))
        return sheet

    @cache
    def value(gains, day, spent):
        sheet = sheet_after(gains, day)
        wanted = [aim.goal for aim in aims if quote(sheet, aim.goal).held < aim.level]
        if not wanted or day >= end:
            return float(not wanted), 0.0
        tried, purse = [], sheet.purse - spent - options.living_cost * day
        for goal, *pair in product(wanted, tutors, tomes):
            hired = [each for each in pair if each]
            attempt = quote(sheet, goal, tuple(each.aid for each in hired))
            worked = [each for each in range(day, end) if not absent(each)][: attempt.days]
            if absent(day) or attempt.closed or len(worked) < attempt.days:
                continue
            broken = worked[-1] - day >= attempt.days and options.restart_interrupted
            too_dear = attempt.fee > max(0, min(purse, question.stops.budget - spent))
            if broken or too_dear or any(each.teacher.why_not(sheet, attempt) for each in hired):
                continue
            chance, then = (
                quote(sheet_after(gains, worked[-1]), goal, attempt.aids).chance,
                (worked[-1] + 1, spent + attempt.fee),
            )
            won, lost = value((*gains, goal), *then), value(gains, *then)
            tried.append(
                (chance * won[0] + (1 - chance) * lost[0], chance * won[1] + (1 - chance) * lost[1] - attempt.fee)
            )
        found = tried or [value(gains, day + 1, spent)]
        return max([(0.0, 0.0), *found], key=lambda pair: pair[0] + pair[1] * copper)

    return value((), 0, 0)


def small_case(seed):
    luck = Random(seed)
    options = {
        "skill_days": luck.choice([3, 7]),
        "spell_days": luck.choice([4, 7]),
        "casting_days": 7,
        "skill_fee": luck.choice([0, 0, 50]),
        "living_cost": luck.choice([0, 0, 20]),
        "restart_interrupted": luck.random() < 0.4,
        "spell_needs_source": luck.random() < 0.4,
    }
    scores = {key: luck.randint(6, 13) for key in osric().rulebook.ruleset.attributes}
    if seed % 3:
        sheet = osric(luck.choice([40, 150, 900]), scores=scores, **options)
        aims = luck.sample(["skill:stealth:4", "skill:climb:3", "skill:search:2"], luck.randint(1, 2))
    else:
        sheet = make_sheet({"magic_user": 2}, ruleset="lotfp", scores=None, silver=150, **options, **TRAINED)
        aims = ["class:magic_user:3", "spell:web"]
    if luck.random() < 0.4:
        change, last_day = luck.choice([-4, 3]), luck.randint(2, 16)
        attributes = sheet.rulebook.ruleset.attributes
        sheet = sheet.after(Change(Kind.BOOST, f"{key}:{last_day}", change) for key in attributes)
    lessons = tuple(
        lesson(luck.randint(0, 4), luck.choice([0, 13, 30, 45]), luck.choice([EVERYTHING, ["skill:climb"]]), kind)
        for kind in luck.sample(["tutor", "tutor", "tome"], luck.randint(0, 3))
    )
    first = luck.randint(0, 20)
    absences = (away(first, first + luck.randint(0, 6)),) if luck.random() < 0.5 else ()
    question = best(*aims, days=luck.randint(18, 38), silver=luck.choice([30, 100, 500]), lessons=lessons)
    return plan(question, sheet=sheet, absences=absences)


TRAINED = {"advancement": "training", "learn_spells": True}
SEEDS = range(54)


@pytest.mark.parametrize("seed", SEEDS)
def test_it_agrees_with_brute_force_and_with_the_order_followed_roll_by_roll(seed):
    start = small_case(seed)
    advice, (chance, gain) = advise(start, start.orders[0]), brute_force(start)
    assert (advice.chance, advice.mean_cost) == pytest.approx((chance, -gain), abs=1e-9)
    # With an order behind it, the forecast lives through every attempt as a turn does.
    followed = start._replace(orders=(*start.orders, order("skill:search", 2, attempts=1)))
    for booked in (forecast(start)[9], forecast(followed)[9]):
        assert (booked.ever, booked.mean_fees) == pytest.approx((advice.chance, advice.mean_cost), abs=1e-9)


def test_the_random_cases_are_not_all_hopeless_or_free():
    answers = [advise(start, start.orders[0]) for start in map(small_case, SEEDS)]
    assert sum(0.01 < each.chance < 0.99 for each in answers) > 20
    assert sum(each.mean_cost > 0 for each in answers) > 15


@pytest.mark.parametrize("seed", SEEDS)
def test_one_long_turn_equals_many_short_ones(seed):
    def told(passage):
        return [
            *((each.day, each.rolled) for each in events(passage, Thrown)),
            *((each.day, each.attempt.aids) for each in events(passage, Paid)),
            *((each.day, each.outcome, each.reason, each.progress) for each in events(passage, Ended)),
        ]

    start, dice, short = small_case(seed), RandomDice(seed=seed), []
    whole = told(run(start, 40, dice=RandomDice(seed=seed)))
    for days in (1, 2, 4, 3, 7, 5, 1, 6, 11):
        passage = run(start, days, dice=dice)
        start, short = after(start, passage, days), short + told(passage)
    assert Counter(short) == Counter(whole) and whole


def test_a_tutor_can_be_all_that_makes_a_step_possible():
    weak = osric(scores=dict.fromkeys(osric().rulebook.ruleset.attributes, 3))
    alone = asked(best("skill:stealth:4"), weak)
    assert alone.chance == 0 and "No tutor at hand makes up for that" in alone.first.reason
    helped = asked(best("skill:stealth:4", silver=60, lessons=(lesson(9, 30),)), weak)
    assert helped.chance == pytest.approx(1 - (1 - 435 / 1296) ** 2)
    penniless = asked(best("skill:stealth:4", silver=0, lessons=(lesson(9, 30),)), weak)
    assert penniless.chance == 0 and "money" in penniless.first.reason and penniless.with_more_money > 0


def test_a_spell_brings_the_casting_level_that_it_needs():
    sheet = make_sheet({"magic_user": 2}, ruleset="lotfp", **TRAINED)
    aims = tidy_aims(sheet, [Aim.named("spell:web")])
    assert list(map(str, aims)) == ["class:magic_user:3", "spell:web"]
    assert asked(best(*map(str, aims), weeks=26), sheet).first.attempt.step == "casting"
    assert "needs a caster" in asked(best("spell:web"), sheet).first.reason


def test_a_level_that_needs_no_roll_is_certain_and_hires_nobody():
    sheet = make_sheet({"fighter": 1}, ruleset="bx", silver=5000, advancement="experience_and_training")
    sheet = sheet.after([Change(Kind.XP, "", 2500)])
    advice = asked(best("class:fighter:2", silver=50_000, lessons=(lesson(2, 30),)), sheet)
    assert (advice.chance, advice.first.attempt.aids, advice.on_failure) == (1, (), None)


def test_the_orders_ahead_are_counted_however_they_end():
    question, ahead = best(lessons=(lesson(2, 30),)), order("skill:climb", on_success=True, aids=(Aid("Tom", 0, 200),))
    odds = quote(osric(), ahead.goal).chance
    expected = sum(
        odds * (1 - odds) ** (weeks - 1)
        * asked(best(weeks=8 - weeks, lessons=question.lessons), osric(200 - 20 * weeks)).chance
        for weeks in range(1, 8)
    )  # fmt: skip
    advice = asked(question, osric(), ahead)
    assert (advice.chance, advice.first.day) == (pytest.approx(expected), 7)
    assert advice.ahead_of_queue == pytest.approx(0.8658, abs=5e-5)
    assert asked(question, osric(), order("skill:climb", first_day=90)).first.reason.endswith("leave it no time.")


def test_days_lost_come_first():
    jailed = osric().after([Change(Kind.DAYS_LOST, "", 7)])
    assert asked(best(weeks=9), jailed).chance == pytest.approx(0.5980, abs=5e-5)


def test_it_waits_rather_than_pay_for_an_attempt_that_an_absence_would_void():
    start = plan(best(lessons=(lesson(2, 30),)), sheet=osric(restart_interrupted=True), absences=(away(4, 9),))
    assert events(run(start, 20), Worked)[0].day == 10


def test_a_deadline_has_the_exact_chance_though_orders_wait_behind():
    start = plan(best(lessons=(lesson(2, 30),)), order("skill:climb", 2, level=4), sheet=osric())
    assert chances_by(start, 56, max_steps=5)[9] == (pytest.approx(0.8658, abs=5e-5), True)


def test_an_attempt_at_what_has_since_been_granted_is_dropped():
    start = plan(best("skill:climb:2", "skill:stealth:4"), sheet=osric())
    start = after(start, run(start, 3), 3)
    goal = start.orders[0].progress.choice.goal
    granted = start._replace(sheet=start.sheet.after(succeed(start.sheet, goal, None)))
    [worked] = events(run(granted, 3), Worked)
    assert worked.attempt.goal != goal and worked.before.days_done == 0


def test_a_turn_and_its_forecast_solve_once():
    aims = "skill:climb:3", "skill:stealth:5"
    start = plan(best(*aims, weeks=20, lessons=(lesson(2, 31),)), order("skill:search", 2, attempts=1), sheet=osric())
    before = counsel._solved.cache_info().misses
    run(start, 200), forecast(start)
    assert counsel._solved.cache_info().misses == before + 1


@pytest.mark.parametrize(
    "question",
    [
        best("skill:climb:5", "skill:search:5", "skill:stealth:6", weeks=500),
        best(*(f"skill:{key}:6" for key in ("climb", "search", "stealth", "tinker", "bushcraft")), weeks=26),
        best(
            "skill:climb:4",
            "skill:search:4",
            "skill:stealth:6",
            weeks=80,
            silver=3000,
            lessons=(lesson(1, 7), lesson(3, 97)),
        ),
    ],
)
def test_too_large_a_question_says_what_to_narrow(question):
    start = plan(question, sheet=osric(3000))
    with pytest.raises(TooLarge, match="fewer goals or levels, a nearer date"):
        advise(start, question)
    with pytest.raises(RuleError, match="too much to work out"):
        check_order(start, question, CALENDAR)
