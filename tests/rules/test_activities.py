from collections import Counter
from itertools import product

import pytest

from rules.basics.calendar import Calendar, Date
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.book.files import read_rules
from rules.book.rulebook import build_rulebook
from rules.book.rulesets import RULESETS
from rules.character.facts import Change, Kind
from rules.character.items import gain_item, holding
from rules.character.sheet import Sheet
from rules.downtime.activities import undertakings
from rules.downtime.attempts import attempt_at
from rules.downtime.booking import check_order
from rules.downtime.events import Away, Ended, News, Thrown
from rules.downtime.forecast import forecast
from rules.downtime.goals import Aid
from rules.downtime.particulars import Particulars
from tests.rules.downtime import after, away, events, order, plan, run
from tests.rules.sheets import make_sheet

DOCK_WORK = """
[[activities]]
name = "Dock work"
days = 7
cost = "5 sp"
roll = "2d6"
modifier = "STR"
outcomes = [
    { up_to = 5, text = "Hurt", hit_points = "-1d4" },
    { up_to = 9, text = "Steady", money = "2 gp" },
    { text = "Foreman", money = "1d6 x 2 gp" },
]
"""
BRAWL = """
[[activities]]
name = "Brawl"
days = 2
outcomes = [{ text = "Jailed", days_lost = "1d6", score = "str", score_change = -2, score_days = 9, xp = 100 }]
"""
LIBRARY = Aid("The college", 3, 0, "library", 20_000)


def with_rules(text, sheet=None):
    sheet = sheet or make_sheet({"fighter": 1}, ruleset="bx", silver=10)
    key, layer = read_rules(f'extends = "{sheet.rulebook.ruleset.key}"\n{text}')
    return Sheet(build_rulebook(key, sheet.rulebook.options, house_rules=layer), sheet.tally)


def doing(key, id=1, *, aids=(), attribute="", stops=None, **particulars):
    booked = order(
        f"activity:{key}", id, aids=aids, attribute=attribute, **({"attempts": 1} if stops is None else stops)
    )
    return booked._replace(particulars=Particulars(**particulars))


def wizard(ruleset="lotfp", level=3, silver=5000):
    return make_sheet({"magic_user": level}, ruleset=ruleset, silver=silver)


def spell(sheet, name):
    return next(each.key for each in sheet.rulebook.spell_lists["magic_user"] if each.name == name)


def research(sheet, days=21, aids=(LIBRARY,), **others):
    return doing("research_a_spell", aids=aids, spells=(spell(sheet, "Invisibility"),), days=days, **others)


def lines(passage):
    return [event.rolled for event in events(passage, Thrown) if event.rolled.kind == "training"]


def lived(before, days, *faces):
    passage = run(before, days, *faces)
    return after(before, passage, days), passage


def test_dock_work_has_the_worked_odds_and_mean():
    attempt = attempt_at(with_rules(DOCK_WORK), doing("house_dock_work"))
    assert [round(each.chance, 4) for each in attempt.outcomes] == [0.1667, 0.5556, 0.2778]
    assert [each.effects for each in attempt.outcomes] == ["−1d4 hp", "+2 gp", "+1d6 × 2 gp"]
    assert attempt.mean_gain == pytest.approx(200 * 20 / 36 + 700 * 10 / 36 - 50)


def test_the_odds_are_what_every_throw_comes_to():
    docker = plan(doing("house_dock_work"), sheet=with_rules(DOCK_WORK))
    seen = Counter(lines(run(docker, 7, *faces, 1))[0].outcome for faces in product(range(1, 7), repeat=2))
    told = attempt_at(docker.sheet, docker.orders[0]).outcomes
    assert {each.text: round(each.chance * 36) for each in told} == seen


@pytest.mark.parametrize(
    ("faces", "purse", "hit_points", "effects"),
    [((1, 3, 4), 950, 2, "−4 hp"), ((1, 4), 1150, 6, "+2 gp"), ((4, 5, 6), 2150, 6, "+12 gp")],
)
def test_an_outcome_has_its_effects(faces, purse, hit_points, effects):
    docker, passage = lived(plan(doing("house_dock_work"), sheet=with_rules(DOCK_WORK)), 7, *faces)
    assert (docker.sheet.purse, docker.sheet.hit_points, lines(passage)[0].effects) == (purse, hit_points, effects)


def test_an_outcome_that_could_kill_says_so_and_the_dead_work_no_more():
    frail = with_rules(DOCK_WORK, make_sheet({"fighter": 1}, ruleset="bx", silver=10, hit_points=3))
    docker = plan(doing("house_dock_work", stops={}), sheet=frail)
    assert attempt_at(frail, docker.orders[0]).outcomes[0].effects == "−1d4 hp, which could be fatal"
    docker, passage = lived(docker, 28, 1, 1, 4)
    assert (docker.sheet.condition, len(lines(passage))) == ("dead", 1)
    assert [news.text for news in events(passage, News)] == ["Dock work has left Osric dead."]


def test_days_lost_and_a_changed_score_run_on_into_the_next_turn():
    brawler = plan(doing("house_brawl"), doing("work", 2), sheet=with_rules(BRAWL))
    brawler, _ = lived(brawler, 4, 5)
    assert (brawler.sheet.score("str"), brawler.sheet.xp, brawler.sheet.tally.get(Kind.DAYS_LOST)) == (11, 105, 3)
    brawler, passage = lived(brawler, 10, 3)
    assert [(event.day, event.days) for event in events(passage, Away)] == [(4, 3)]
    assert [event.day for event in events(passage, Ended)] == [13]
    assert (brawler.sheet.score("str"), brawler.sheet.tally.get(Kind.DAYS_LOST)) == (13, 0)


@pytest.mark.parametrize("seed", range(5))
def test_one_long_turn_of_activities_equals_many_short_ones(seed):
    sheet = with_rules(DOCK_WORK + BRAWL, make_sheet({"fighter": 2}, ruleset="lotfp", silver=500, hit_points=9))
    orders = doing("house_brawl"), doing("house_dock_work", 2, stops={"attempts": 6}), doing("carouse", 3)
    start = short = plan(*orders, sheet=sheet, absences=(away(20, 24),))
    dice = RandomDice(seed)
    for _ in range(24):
        short = after(short, run(short, 3, dice=dice), 3)
    assert after(start, run(start, 72, dice=RandomDice(seed)), 72).sheet.tally.totals == short.sheet.tally.totals


@pytest.mark.parametrize(("skill", "faces", "silver"), [("", (4,), 8), ("stealth", (4, 4), 8), ("stealth", (3, 4), 32)])
def test_work_pays_for_each_level_of_a_skill_and_one_more(skill, faces, silver):
    worker = plan(doing("work", skill=skill), sheet=make_sheet(skills={"stealth": 3}))
    assert lived(worker, 7, *faces)[0].sheet.purse == silver * 10


def test_carousing_runs_into_debt_and_gives_its_cost_in_xp():
    sheet = make_sheet({"fighter": 1}, ruleset="lotfp", silver=120, advancement="experience")
    reveller, passage = lived(plan(doing("carouse"), sheet=sheet), 2, 20, 3)
    assert (reveller.sheet.purse, reveller.sheet.xp) == (-1800, 300)
    assert [news.kind for news in events(passage, News)] == ["debt"]


def test_where_xp_does_not_count_carousing_leaves_a_contact_to_the_referee():
    reveller, _ = lived(plan(doing("carouse"), sheet=make_sheet(silver=600)), 2, 20, 3)
    assert (reveller.sheet.xp, reveller.sheet.tally.of(Kind.QUESTION)) == (0, {"1:0": 1})


def test_a_rolled_cost_needs_a_purse_for_the_most_that_it_can_be():
    passage = run(plan(doing("gather_rumours"), sheet=make_sheet(silver=29)), 7)
    assert [ended.reason for ended in events(passage, Ended)] == ["Osric has 29 sp, and Gather rumours may cost 30 sp."]


def test_a_project_goes_by_steps_and_ends_with_the_last():
    tower = doing("project", attribute="intellect", stops={"level": 2}, name="The tower", steps=2, cost=100)
    builder, passage = lived(plan(tower, sheet=make_sheet(silver=100)), 70, 1, 1, 3, 3, 6, 6)
    assert [line.success for line in lines(passage)] == [False, True, True]
    assert (builder.orders, builder.sheet.purse, len(builder.sheet.tally.of(Kind.QUESTION))) == ((), 700, 1)


def test_a_projects_forecast_is_exact():
    tower = doing("project", attribute="intellect", stops={"level": 2}, name="The tower", steps=2)
    told, step = forecast(plan(tower))[1], 26 / 36
    assert (told.done_by(14), told.mean_weeks) == pytest.approx((step**2, 2 / step))
    assert told.assumed == []


def test_a_forecast_says_what_it_assumed_for_the_orders_behind_too():
    docker = plan(doing("house_dock_work"), doing("house_brawl", 2), sheet=with_rules(DOCK_WORK + BRAWL))
    assert forecast(docker)[2].assumed == [
        "Each attempt at Dock work brings its mean, 2 gp 5 sp 6 cp.",
        "What Dock work does to hit points is left out.",
        "Each attempt at Brawl loses 4 days, its mean.",
        "What Brawl does to scores and XP is left out.",
    ]


def test_research_has_the_worked_odds_and_costs():
    sheet = wizard()
    helped, alone = attempt_at(sheet, research(sheet)), attempt_at(sheet, research(sheet, aids=()))
    assert (helped.fee, helped.chance, round(alone.chance, 4)) == (5250, 0.625, 0.0463)
    assert [round(each.chance, 4) for each in helped.outcomes] == [0.625, 0.0375, 0.3375]
    best = helped.cheapest_stay
    assert (best.days, round(best.chance, 4), round(best.cost_of_a_success / 10)) == (27, 0.9074, 744)


def test_a_library_worth_too_little_is_as_none():
    sheet = wizard()
    assert round(attempt_at(sheet, research(sheet, aids=(LIBRARY._replace(worth=19_990),))).chance, 4) == 0.0463


@pytest.mark.parametrize(
    ("faces", "learnt", "questions"), [((4, 4, 3), True, 0), ((4, 4, 4, 2), False, 0), ((4, 4, 4, 1), False, 1)]
)
def test_enough_days_succeed_and_one_failure_in_ten_is_cursed(faces, learnt, questions):
    sheet = wizard()
    scholar, passage = lived(plan(research(sheet), sheet=sheet), 21, *faces)
    assert bool(scholar.sheet.tally.get(Kind.SPELL, spell(sheet, "Invisibility"))) == learnt
    assert len(scholar.sheet.tally.of(Kind.QUESTION)) == questions
    assert [(line.dice, line.throw.total, line.target, line.working) for line in lines(passage)] == [("", 0, None, "")]


@pytest.mark.parametrize("displaced", [False, True])
def test_an_interruption_loses_all(displaced):
    sheet = wizard()
    scholar, _ = lived(plan(research(sheet), sheet=sheet), 7)
    if displaced:
        scholar = scholar._replace(orders=(doing("work", 2), *scholar.orders))
    scholar, passage = lived(scholar if displaced else scholar._replace(absences=(away(7, 7),)), 40)
    assert (lines(passage)[0].success, lines(passage)[0].outcome) == (False, "The work was interrupted, and is lost")
    assert (scholar.orders, scholar.sheet.tally.of(Kind.SPELL)) == ((), {})


def test_a_scroll_is_needed_for_copying_and_is_used_up():
    sheet = wizard()
    copying = doing("copy_from_a_scroll", aids=(LIBRARY,), spells=(spell(sheet, "Invisibility"),), days=11)
    assert attempt_at(sheet, copying).barred == "It needs “Scroll of Invisibility” among the gear."
    copyist, _ = lived(plan(copying, sheet=sheet.after(gain_item(sheet, "scroll of invisibility"))), 11, 6)
    assert (holding(copyist.sheet, "Scroll of Invisibility"), len(copyist.sheet.tally.of(Kind.SPELL))) == (0, 1)


def test_a_wand_goes_by_all_its_spells_levels_and_arrives_charged():
    sheet = wizard()
    keys = spell(sheet, "Sleep"), spell(sheet, "Invisibility")
    sheet = sheet.after([Change(Kind.SPELL, key, 1) for key in keys])
    wand = doing("make_a_wand", aids=(LIBRARY._replace(worth=30_000),), spells=keys, days=59)
    assert attempt_at(sheet, wand).working == "1d6 × 30 days, doubled without a laboratory worth 3,000 sp, -1 INT"
    maker, _ = lived(plan(wand, sheet=sheet), 59, 1)
    assert maker.sheet.tally.of(Kind.CHARGES) == {"Wand of Sleep and Invisibility": 10}


def test_a_cleric_writes_and_invents_without_a_library_and_does_nothing_else():
    sheet = make_sheet({"cleric": 3}, ruleset="lotfp")
    magic = [each for each in undertakings(sheet) if each.activity.asks_for_spells and not each.barred]
    assert [each.name for each in magic] == ["Write a holy scroll", "Pray for a new spell"]
    praying = attempt_at(sheet, doing("pray_for_a_new_spell", name="Calm Seas", spell_level=1, days=13))
    assert (praying.fee, round(praying.chance, 4)) == (13_000, 0.5563)


def test_magic_in_bx_takes_fixed_days_and_fails_three_times_in_twenty():
    sheet = wizard("bx")
    attempt = attempt_at(sheet, doing("research_a_spell", spells=(spell(sheet, "Invisibility"),)))
    assert (attempt.days, attempt.fee, attempt.chance) == (28, 200_000, pytest.approx(0.85))


@pytest.mark.parametrize(
    ("booked", "cause"),
    [
        (doing("research_a_spell"), "Choose a spell"),
        (doing("research_a_spell", spells=("nothing",)), "not a spell of this campaign"),
        (doing("invent_a_spell", name="sleep", spell_level=1), "a spell named sleep already"),
        (doing("invent_a_spell", name="Doom", spell_level=3), "level 3 spells"),
        (doing("invent_a_spell", name="Doze", spell_level=1, days=2), "2 days cannot be enough"),
        (doing("project", name="The tower", steps=2), "Choose an attribute"),
        (doing("work", stops={"on_success": True}), "neither succeeds nor fails"),
        (doing("carouse", stops={"level": 2}), "no levels"),
    ],
)
def test_an_order_that_cannot_be_is_refused_with_its_cause(booked, cause):
    with pytest.raises(RuleError, match=cause):
        check_order(plan(booked, sheet=wizard()), booked, Calendar(Date(1632, 4, 1)))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"5 sp"', '"5 ducats"', "Dock work, cost: “5 ducats” is not an amount"),
        ("days = 7", 'days = "1d6"', "days: it cannot take dice"),
        ("days = 7", "days = 0", "days: an activity takes from 1"),
        ("up_to = 9", "up_to = 4", "Steady, up_to: it must be more than the one before, 5"),
        ("up_to = 9, ", "", "Steady, up_to: it is missing"),
        ('"STR"', '"Luck"', "modifier: “Luck” is none of"),
        ('"-1d4"', '"ouch"', "outcomes, Hurt, hit_points: “ouch” is not an amount"),
        ("hit_points", "hitpoints", "Hurt, hitpoints: there is no such key. Is it hit_points?"),
        ('roll = "2d6"', 'roll = "2d6"\nsave = "death"', "at most one roll"),
        ('roll = "2d6"', 'roll = "100d100"', "at most 1,000 totals"),
    ],
)
def test_a_bad_activity_is_named_by_its_key(old, new, cause):
    with pytest.raises(RuleError, match=cause):
        with_rules(DOCK_WORK.replace(old, new))


def test_a_house_activity_can_take_a_shipped_ones_place_with_another_roll():
    sheet = with_rules(DOCK_WORK.replace("Dock work", "Carouse"))
    assert attempt_at(sheet, doing("carouse")).roll == "2d6+1"


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_shipped_activitys_chances_add_up(ruleset):
    sheet = make_sheet(ruleset=ruleset)
    assert {round(sum(outcome.chance for outcome in each.outcomes), 9) for each in undertakings(sheet)} == {1}
