from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.basics.dice import RandomDice, ScriptedDice, Throw
from rules.basics.errors import RuleError
from rules.character.facts import Change, Kind
from rules.downtime.asking import answer_from
from rules.downtime.events import Ended, News, Thrown
from rules.downtime.plans import Book, Care, Investment, Progress
from rules.downtime.turn import days_until, pass_time
from tests.rules.downtime import AGNES, after, away, events, order, plan, rolls, run
from tests.rules.sheets import make_sheet

FAIL, PASS = (6, 6, 6, 6), (1, 1, 1, 1)


def wounded(wounds, **options):
    return make_sheet(silver=120, **options).after([Change(Kind.WOUNDS, "", wounds)])


def test_an_attempt_is_rolled_as_its_seventh_day_ends():
    osric = plan(order(attempts=1))
    six_days = run(osric, 6)
    osric = after(osric, six_days, 6)
    last_day = run(osric, 1, 3, 4, 2, 4)
    assert (rolls(six_days), rolls(last_day)) == ([], [(6, "4d6", True)])
    assert after(osric, last_day, 1).sheet.skill("stealth").level == 4


def test_one_over_the_target_fails():
    assert rolls(run(plan(order(attempts=1)), 7, 3, 4, 3, 4)) == [(6, "4d6", False)]


def test_a_jump_rolls_in_date_order_and_a_success_adds_a_die():
    passage = run(plan(order()), 28, *FAIL, *PASS, *[6] * 10)
    assert rolls(passage) == [(6, "4d6", False), (13, "4d6", True), (20, "5d6", False), (27, "5d6", False)]


def test_the_partys_dice_are_drawn_in_date_order():
    maud = plan(order("class:warrior", 1, attempts=1), sheet=make_sheet({"warrior": 1}), id=1)
    osric = plan(order(id=2, attempts=1), id=2)
    assert rolls(run([maud, osric], 28, *FAIL, 1, 1)) == [(6, "4d6", False), (27, "2d6", True)]


def test_an_order_halts_when_the_purse_cannot_pay_and_the_next_begins():
    osric = plan(order(attempts=3, aids=(AGNES,)), order("skill:climb", 2, attempts=1))
    passage = run(osric, 21, *FAIL, *FAIL, 1, 1)
    halt = events(passage, Ended)[0]
    assert (halt.day, halt.outcome, halt.reason) == (14, "halted", "Osric has 20 sp, and Mother Agnes asks 50 sp.")
    assert (after(osric, passage, 21).sheet.purse, rolls(passage)[-1]) == (200, (20, "2d6", True))


@pytest.mark.parametrize(
    ("stops", "faces", "attempts", "outcome"),
    [
        ({"attempts": 2}, (*PASS, *FAIL, 6), 2, "stopped"),
        ({"on_success": True}, (*FAIL, *PASS), 2, "reached"),
        ({"level": 5}, (*PASS, *FAIL, 6, *PASS, 1), 3, "reached"),
        ({"last_day": 19}, FAIL * 2, 2, "stopped"),
        ({"last_day": 20}, FAIL * 3, 3, "stopped"),
        ({"purse_floor": 700, "aids": (AGNES,)}, FAIL, 1, "stopped"),
        ({"purse_floor": 200, "aids": (AGNES,)}, FAIL * 2, 2, "stopped"),
        ({}, [1] * 15, 3, "stopped"),
    ],
)
def test_each_stop_ends_the_order(stops, faces, attempts, outcome):
    passage = run(plan(order(**stops)), 70, *faces)
    assert (len(rolls(passage)), [each.outcome for each in events(passage, Ended)]) == (attempts, [outcome])


def test_an_order_halts_once_its_dice_cannot_make_the_target():
    passage = run(plan(order(level=6), sheet=make_sheet(skills={"stealth": 3}, scores={"agility": 4})), 14, *PASS)
    assert [(each.outcome, "chance is 0" in each.reason) for each in events(passage, Ended)] == [("halted", True)]


def test_an_order_waits_for_its_first_day():
    assert rolls(run(plan(order(attempts=1, first_day=10)), 30, *PASS)) == [(16, "4d6", True)]


@pytest.mark.parametrize(("restart", "roll_day", "purse"), [(False, 11, 700), (True, 14, 200)])
def test_an_interrupted_attempt_resumes_or_starts_over_with_its_fee(restart, roll_day, purse):
    sheet = make_sheet(skills={"stealth": 3}, silver=120, restart_interrupted=restart)
    osric = plan(order(attempts=1, aids=(AGNES,)), sheet=sheet, absences=(away(3, 7),))
    passage = run(osric, 20, *FAIL)
    assert (rolls(passage)[0][0], after(osric, passage, 20).sheet.purse) == (roll_day, purse)


def test_an_attempt_already_under_way_needs_only_its_last_days_and_no_fee():
    osric = plan(order(attempts=1, aids=(AGNES,))._replace(progress=Progress(0, 5, True)))
    passage = run(osric, 7, *FAIL)
    assert (rolls(passage), after(osric, passage, 7).sheet.purse) == ([(1, "4d6", False)], 1200)


@pytest.mark.parametrize(("last_day", "target"), [(5, 13), (6, 15)])
def test_the_score_on_the_day_of_the_roll_counts(last_day, target):
    sheet = make_sheet().after([Change(Kind.BOOST, f"agility:{last_day}", 2)])
    assert events(run(plan(order(attempts=1), sheet=sheet), 7), Thrown)[0].rolled.target == target


def test_living_costs_alone_take_a_purse_below_nothing():
    osric = plan(sheet=make_sheet(silver=5, living_cost=20))
    passage = run(osric, 7)
    assert after(osric, passage, 7).sheet.purse == -90
    assert [(news.day, news.kind) for news in events(passage, News)] == [(2, "debt")]


def test_wounds_heal_except_on_adventures():
    osric = plan(sheet=wounded(5), absences=(away(0, 3),))
    assert after(osric, run(osric, 7), 7).sheet.hit_points == 4


def test_the_incapacitated_train_only_once_they_are_up():
    assert rolls(run(plan(order(attempts=1), sheet=wounded(8)), 14, 1, 1)) == [(9, "2d6", True)]


def test_nothing_happens_to_the_dead_and_their_order_keeps_its_days():
    started = order()._replace(progress=Progress(0, 3, True))
    passage = run(plan(started, sheet=wounded(20, living_cost=10, restart_interrupted=True)), 28)
    assert (passage.events, passage.progress) == ([], {1: started.progress})


@pytest.mark.parametrize(("helps", "hit_points", "purse"), [(True, 2, 1050), (False, 0, 1000)])
def test_care_is_paid_for_until_the_patient_is_up(helps, hit_points, purse):
    patient = plan(sheet=wounded(10), care=Care(50, helps))
    patient = after(patient, run(patient, 3 if helps else 4), 3)
    assert (patient.sheet.hit_points, patient.sheet.purse, patient.care is None) == (hit_points, purse, helps)


def test_care_ends_before_it_would_cause_debt():
    patient = plan(sheet=wounded(13), care=Care(500, True))
    patient = after(patient, run(patient, 3), 3)
    assert (patient.sheet.hit_points, patient.sheet.purse, patient.care) == (-2, 200, None)


@pytest.mark.parametrize(
    ("book", "days", "level"),
    [
        (Book("Crypts"), 2, 2),
        (Book("Crypts"), 7, 4),
        (Book("Crypts", foreign=True), 7, 2),
        (Book("Crypts"), 10, 1),
        (Book("Crypts"), 20, 0),
        (Book("Crypts", kept="carried"), 20, 4),
        (Book("Crypts", kept="gone"), 7, 0),
    ],
)
def test_a_book_skill_rises_with_study_and_fades_without_the_books(book, days, level):
    sheet = make_sheet(skills={"scholarship": 4, "languages": 2})
    scholar = plan(sheet=sheet, books=(book,), absences=(away(0, 6, "study", "Crypts"), away(7, None)))
    assert after(scholar, run(scholar, days), days).sheet.tally.get(Kind.BOOK, "Crypts") == level


def test_an_investment_returns_each_year_with_the_business_bonus():
    sheet = make_sheet(skills={"business": 3}).after([Change(Kind.INVESTED, "Mill", 10_000)])
    miller = plan(sheet=sheet, investments=(Investment("Mill", "stable", 0),))
    passage = run(miller, 730, 8, 1)
    assert [event.day for event in events(passage, Thrown)] == [364, 729]
    assert after(miller, passage, 730).sheet.tally.get(Kind.INVESTED, "Mill") == 10_000 * 106 // 100 * 99 // 100


def test_table_dice_are_asked_for_in_rounds():
    maud = plan(order("class:warrior", attempts=1), sheet=make_sheet({"warrior": 1}), flat_hit_points=False)
    known = {}
    for dice, throw in (("2d6", Throw((), 7, True)), ("1d8", Throw((8,), 8, True))):
        [ask] = pass_time([maud], 28, answer_from(None, known)).asks
        assert ask.slot.dice == dice
        known[ask.slot] = throw
    passage = pass_time([maud], 28, answer_from(None, known))
    assert (passage.asks, after(maud, passage, 28).sheet.max_hit_points) == ([], 6 + 8 + 1)


@pytest.mark.parametrize(("wanted", "days"), [("success", 14), ("halt", 15), ("return", 11), ("any", 11)])
def test_skipping_ahead_draws_no_die_past_its_stop(wanted, days):
    party = [plan(order(aids=(AGNES,))), plan(id=2, absences=(away(0, 10),))]
    # Scripted dice run out, and so fail the test, if one too many is drawn.
    faces = FAIL if days < 14 else FAIL + PASS
    assert days_until(party, wanted, 100, answer_from(ScriptedDice(faces))) == days


@pytest.mark.parametrize("days", [0, -7, 3661])
def test_a_turn_has_limits(days):
    with pytest.raises(RuleError, match="1 to 3,660 days"):
        run(plan(), days)


GOALS = ["skill:stealth", "skill:scholarship", "skill:business", "class:warrior", "class:mage.wizard", "spell:sleep"]


@st.composite
def parties(draw):
    def maybe(low, high):
        return draw(st.none() | st.integers(low, high))

    options = {
        "restart_interrupted": draw(st.booleans()),
        "living_cost": draw(st.sampled_from([0, 30])),
        "daily_healing": draw(st.integers(0, 2)),
        "combat_days": 9,
    }
    party = []
    for key in (1, 2):
        sheet = make_sheet({"specialist": 1, "warrior": 1}, skills={"scholarship": 2}, silver=150, **options).after(
            [
                Change(Kind.WOUNDS, "", draw(st.sampled_from([0, 3, 9]))),
                Change(Kind.BOOST, f"agility:{draw(st.integers(0, 30))}", draw(st.integers(-12, 3))),
                Change(Kind.INVESTED, "Mill", 5000),
            ]
        )
        orders = [
            order(
                draw(st.sampled_from(GOALS)),
                key * 10 + index,
                aids=draw(st.sampled_from([(), (AGNES,)])),
                first_day=maybe(0, 20),
                attempts=maybe(1, 3),
                on_success=draw(st.booleans()),
                level=maybe(2, 4),
                last_day=maybe(5, 50),
                purse_floor=maybe(0, 1000),
            )._replace(progress=draw(st.sampled_from([Progress(), Progress(0, 2, True)])))
            for index in range(draw(st.integers(0, 3)))
        ]
        start = draw(st.integers(0, 20))
        party.append(
            plan(
                *orders,
                sheet=sheet,
                id=key,
                flat_hit_points=False,
                absences=(away(start, start + 2, "study", "Crypts"), away(start + 5, maybe(start + 5, 40))),
                care=draw(st.none() | st.just(Care(400, True))),
                books=(Book("Crypts"),),
                investments=(Investment("Mill", "wild", draw(st.integers(-364, -320))),),
            )
        )
    return party


@given(parties(), st.integers(1, 60), st.integers(0, 1000))
def test_one_long_turn_equals_as_many_turns_of_one_day(party, days, seed):
    def told(passage):
        return [(key, each) for key, each in passage.events if isinstance(each, Thrown | Ended | News)]

    def plain(story):
        return sorted(repr((key, each if isinstance(each, News) else each._replace(order=None))) for key, each in story)

    whole = run(party, days, dice=RandomDice(seed))
    stepped, dice, story = party, RandomDice(seed), []
    for _ in range(days):
        passage = run(stepped, 1, dice=dice)
        stepped, story = [after(each, passage, 1) for each in stepped], story + told(passage)
    assert plain(story) == plain(told(whole))
    for at_once, by_days in zip((after(each, whole, days) for each in party), stepped, strict=True):
        assert at_once.sheet.tally.totals == by_days.sheet.tally.totals
        assert (at_once.orders, at_once.care) == (by_days.orders, by_days.care)


@given(parties(), st.integers(1, 60), st.integers(0, 1000), st.integers(1, 5))
def test_a_turn_told_in_stages_is_the_same_turn(party, days, seed, steps):
    whole, stages = run(party, days, dice=RandomDice(seed)), []
    with mock.patch("rules.downtime.turn.STAGE_STEPS", steps):
        rest = pass_time(party, days, answer_from(RandomDice(seed), again=False), tell=stages.append)
    assert rest == whole._replace(events=[])
    assert [event for stage in stages for event in stage] == whole.events


def test_a_long_turn_holds_only_a_stage_of_its_events_at_a_time():
    stages, endless = [], plan(order(), sheet=make_sheet(skills={"stealth": 5}))
    with mock.patch("rules.downtime.turn.STAGE_STEPS", 10):
        pass_time([endless], 700, answer_from(ScriptedDice([6] * 600)), tell=stages.append)
    counts = [sum(isinstance(event, Thrown) for _, event in stage) for stage in stages]
    assert (sum(counts), max(counts)) == (100, 10)
