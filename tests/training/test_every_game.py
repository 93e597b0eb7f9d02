"""Downtime in every ruleset: levels by roll and by paid training, rest, money, and the referee's corrections."""

import csv
import io
import re

import pytest

from campaigns.models import Secrecy
from characters.models import Fact, Roll
from characters.models import Table as SiteTable
from characters.services.corrections import correct_figures
from characters.services.danger import take_damage
from characters.services.house_rules import store_layer
from characters.services.levels import Award, award_xp
from characters.services.lists import editing_site_lists
from rules.basics.dice import RandomDice, ScriptedDice, Throw
from rules.basics.errors import RuleError
from rules.book.rulesets import RULESETS
from rules.character.purse import receive
from rules.downtime.forecast import forecast
from rules.downtime.goals import Goal, quote
from rules.downtime.homecoming import field_quotes
from rules.downtime.investments import risks
from tests.cast import Table
from tests.site.test_export import exported, imported
from tests.training.steps import agnes, book, change, roll, send_away, standing
from training.models import Notice, Order
from training.queries.history import attempts, luck
from training.queries.plans import load_schedule
from training.queries.turns import dice_needed, preview
from training.services.care import start_care
from training.services.corrections import correct_roll
from training.services.expeditions import train_in_the_field
from training.services.investments import move_investment
from training.services.orders import approve_requests, resume_order
from training.services.turns import enter_table_dice, undo_turn
from whetstone.verification import faults_in


class Game(Table):
    """With `pupil`, who has one level in the first class, 8 hit points and 1,000 of the main coin."""

    def __init__(self, ruleset):
        super().__init__(ruleset)
        self.path, self.money = next(iter(self.rulebook.paths)), self.rulebook.money
        self.goal, self.coin = f"class:{self.path}", self.money.coin.worth
        self.pupil = self.add("Wren", {self.path: 1}, hit_points=8, owner=self.player, flat_hit_points=True)
        change(self, self.pupil, lambda sheet: [receive(1000 * self.coin)])

    def earn(self, level):
        sheet = self.sheet(self.pupil)
        award_xp(
            seat=self.seat(), awards=[Award(self.pupil.pk, None, sheet.xp_needed(level) - sheet.xp)], reason="Loot"
        )

    def state(self):
        """Level, and coins in the purse."""
        assert not list(faults_in(self.campaign.pk))
        sheet = self.sheet(self.pupil)
        return sheet.level, sheet.purse / self.coin

    def schedule(self):
        self.pupil.refresh_from_db()
        return load_schedule(self.seat(), self.pupil)

    def shown(self, *route, user=None):
        page = self.client(user).get(self.url(*route))
        assert page.status_code == 200
        return " ".join(re.sub(r"<[^>]*>", " ", page.text).split())

    def rest(self, damage, days=7):
        take_damage(seat=self.seat(), character_id=self.pupil.pk, damage=damage)
        send_away(self, [self.pupil], 0, days - 1, "rest", "Rest")


@pytest.fixture(params=RULESETS)
def game(request, db):
    return Game(request.param)


@pytest.fixture
def paid(game):
    game.set_options(advancement="experience_and_training", xp_level_fee=100 * game.coin)
    return game


def test_a_players_request_for_a_whole_level_is_approved_rolled_corrected_and_undone(game):
    game.set_options(advancement="levels", level_fee=30 * game.coin)
    tutor = agnes(game, teaches=["class:*"], fee=50 * game.coin)
    asked = book(game, game.pupil, game.goal, user=game.player, tutor=tutor, stop_attempts=1)
    approve_requests(seat=game.seat(), versions={asked.pk: asked.version})
    before, turn = standing(game), roll(game, 28, 1, 1)
    assert game.state() == (2, 920)
    assert f"fee 80 {game.money.main}" in game.shown("report", turn)
    wrong = game.pupil.rolls.get()
    correct_roll(seat=game.seat(), roll_id=wrong.pk, throw=Throw((6, 6), 12), reason="Cocked", dice=RandomDice())
    assert game.state() == (2, 920) and game.pupil.rolls.get(voided=False).comparison == "12 ≤ 15"
    undo_turn(seat=game.seat())
    assert standing(game) == before


def test_a_level_needs_its_xp_and_then_days_and_a_fee_but_no_roll(paid):
    with pytest.raises(RuleError, match=r"Level 2 needs [0-9,]+ XP, and there are 0"):
        book(paid, paid.pupil, paid.goal)
    paid.earn(2)
    assert "Have the XP for a level" in paid.shown("planner")
    book(paid, paid.pupil, paid.goal, stop_attempts=1)
    before = standing(paid)
    assert "No roll · ends 14 Apr" in paid.shown("planner") and dice_needed(paid.seat(), 14) == []
    roll(paid, 13)
    assert paid.state() == (1, 800)
    turn = roll(paid, 1)
    assert paid.state() == (2, 800)
    report = paid.shown("report", turn)
    assert "no roll" in report and f"fee 200 {paid.money.main}" in report and "Correct the dice" not in report
    assert paid.client().get(paid.url("correct_roll", paid.pupil.rolls.get())).status_code == 422
    assert luck(attempts(paid.seat())) == []
    (row,) = csv.DictReader(io.StringIO(paid.client().get(paid.url("log_csv")).content.decode("utf-8-sig")))
    assert (row["Total"], row["Chance"], row["Result"], row[f"Fee ({paid.money.main})"]) == ("", "", "success", "200")
    file = exported(paid.campaign)
    undo_turn(seat=paid.seat())
    undo_turn(seat=paid.seat())
    assert standing(paid) == before
    assert not list(faults_in(imported(paid, file).pk))


def test_the_preview_and_forecast_of_several_levels_are_what_happens(paid):
    paid.earn(3)
    order = book(paid, paid.pupil, paid.goal, stop_level=3)
    week, ahead = preview([paid.schedule()], 35), forecast(paid.schedule().plan)[order.pk]
    assert (week.rolls, week.sure_levels, week.fees) == (0, 2, 500 * paid.coin)
    assert (ahead.done_by(34), ahead.done_by(35), ahead.mean_fees) == (0, 1, 500 * paid.coin)
    assert "still at it" not in paid.shown("planner") and "No roll" in paid.shown("order", order)
    assert roll(paid, 365, until="end").days == 35
    assert paid.state() == (3, 500)


def test_an_order_ends_with_the_xp_and_halts_with_the_purse(paid):
    paid.set_options(xp_level_fee=300 * paid.coin)
    paid.earn(3)
    order = book(paid, paid.pupil, paid.goal, stop_level=5)
    roll(paid, 50)
    main = paid.money.main
    assert f"Wren has 400 {main}, and the training costs 900 {main}." in Notice.objects.get(kind="halted").text
    change(paid, paid.pupil, lambda sheet: [receive(500 * paid.coin)])
    resume_order(seat=paid.seat(), order_id=order.pk)
    roll(paid, 50)
    assert paid.state() == (3, 0) and Order.objects.get().reason.startswith("Level 4 needs")


def test_with_the_roll_a_failure_costs_the_fee_and_can_be_corrected(paid):
    paid.set_options(xp_level_roll=True)
    paid.earn(2)
    book(paid, paid.pupil, paid.goal, stop_on_success=True, bonus=-5, bonus_reason="mud")
    roll(paid, 15, 6, 6)
    assert paid.state() == (1, 600)
    wrong = paid.pupil.rolls.get()
    correct_roll(seat=paid.seat(), roll_id=wrong.pk, throw=Throw((1, 2), 3), reason="Misread", dice=RandomDice())
    assert paid.state() == (2, 800)


def test_a_paid_level_brings_its_hit_die_which_can_be_corrected(paid):
    paid.set_options(hit_dice="by_hand")
    paid.campaign.characters.update(flat_hit_points=False)
    paid.earn(2)
    book(paid, paid.pupil, paid.goal, stop_attempts=1)
    roll(paid, 14, 1)
    wrong = paid.pupil.rolls.get(kind="hit_die")
    correct_roll(seat=paid.seat(), roll_id=wrong.pk, throw=Throw((4,), 4), reason="Misread", dice=RandomDice())
    assert (paid.state(), paid.sheet(paid.pupil).max_hit_points) == ((2, 800), 13)


def test_the_field_gives_no_level_that_needs_no_roll_and_level_1_is_granted(paid):
    paid.earn(2)
    assert field_quotes(paid.sheet(paid.pupil)) == []
    with pytest.raises(RuleError, match="needs no roll"):
        train_in_the_field(seat=paid.seat(), character_id=paid.pupil.pk, goal=paid.goal, dice=RandomDice())
    novice = paid.sheet(paid.add("Wat", {}))
    assert quote(novice, Goal("class", paid.path)).closed == "Level 1 is the referee's to grant."


def test_a_secret_paid_level_is_kept_from_the_other_players(paid):
    paid.earn(2)
    book(paid, paid.pupil, paid.goal, stop_attempts=1, secrecy=Secrecy.SECRET)
    report = paid.shown("report", roll(paid, 14), user=paid.fellow)
    assert "Wren" not in report and "paid" not in report


def test_each_day_of_rest_rolls_until_the_wounds_are_gone(game):
    game.set_options(daily_healing=0, rest_healing="1d3")
    game.rest(6)
    planner = game.shown("planner")
    assert "2 → about 8 hp" in planner and "1 will roll for rest" in planner
    before = standing(game)
    roll(game, 7, 3, 1, 3)
    rolls = game.pupil.rolls.order_by("day")
    assert list(rolls.values_list("day", "outcome")) == [(0, "3 hp healed"), (1, "1 hp healed"), (2, "2 hp healed")]
    assert game.sheet(game.pupil).hit_points == 8
    correct_roll(seat=game.seat(), roll_id=rolls[0].pk, throw=Throw((1,), 1), reason="Cocked", dice=ScriptedDice([2]))
    assert [each.total for each in rolls.filter(voided=False)] == [1, 1, 3, 2]
    assert game.state() == (1, 1000) and game.sheet(game.pupil).hit_points == 8
    undo_turn(seat=game.seat())
    assert standing(game) == before


def test_rest_adds_to_daily_healing_and_can_be_typed_in(game):
    game.set_options(daily_healing=1, rest_healing="1d3")
    game.rest(7, days=1)
    ((_, ask),) = dice_needed(game.seat(), 2)
    enter_table_dice(seat=game.seat(), from_day=0, days=2, throws={ask.slot: Throw((3,), 3, True)}, dice=RandomDice())
    assert game.sheet(game.pupil).hit_points == 1 + 1 + 3 + 1


def test_money_is_told_in_the_games_own_coins(game):
    game.set_options(living_cost=2 * game.coin)
    store_layer(game.campaign, {"investments": {"mill": "1d4"}})
    move_investment(seat=game.seat(), character_id=game.pupil.pk, name="Mill", risk="mill", copper=100 * game.coin)
    roll(game, 366, 4)
    notes = Fact.objects.filter(kind__in=["coin", "invested"]).order_by("pk").values_list("note", flat=True)
    told = "-100 X; Mill 0 X → 100 X; Mill 100 X → 104 X; -732 X".replace("X", game.money.main).replace("-", "−")
    assert "; ".join(list(notes)[-4:]) == told


def test_the_sites_table_of_investments_reaches_the_games_that_it_serves(table):
    with editing_site_lists():
        SiteTable.objects.filter(key="investments").update(rows="risk,return_percent\nmill,1d4\n")
    assert {risk: str(dice) for risk, dice in risks(table.rulebook).items()} == {"mill": "1d4"}


def test_bx_heals_only_by_rest_and_charges_gold_for_a_level(db):
    game = Game("bx")
    game.set_options(advancement="experience_and_training")
    game.earn(2)
    assert quote(game.sheet(game.pupil), Goal("class", game.path)).fee == 200 * 100
    game.rest(7, days=2)
    roll(game, 7, 2, 3)
    assert game.sheet(game.pupil).hit_points == 6 and Roll.objects.filter(dice="1d3").count() == 2


def test_long_care_costs_the_main_coin(db):
    game = Game("bx")
    medicine = {"key": "medicine", "name": "Medicine", "attribute": next(iter(game.rulebook.ruleset.attributes))}
    store_layer(game.campaign, {"skills": [medicine], "numbers": {"dead_at": -10, "critical_at": -5}})
    take_damage(seat=game.seat(), character_id=game.pupil.pk, damage=9)
    healer = game.add("Odo", {game.path: 1})
    care = start_care(seat=game.seat(), patient_id=game.pupil.pk, healer_id=healer.pk, dice=ScriptedDice([1, 2, 3]))
    assert (care.daily_fee, game.pupil.rolls.get().outcome) == (500, "5 gp a day")


def test_a_percentage_is_corrected_to_the_figure_and_a_level_only_to_the_top_of_its_class(bx_table):
    def correct(character, key, seen, wanted):
        figures = {"seen": {key: seen}, "wanted": {key: wanted}}
        correct_figures(seat=bx_table.seat(), character_id=character.pk, reason="Miscopied", **figures)
        return bx_table.sheet(character)

    thief, halfling = bx_table.add("Wren", {"thief": 1}), bx_table.add("Pip", {"halfling": 2})
    for seen, wanted in ((15, 40), (40, 5), (5, 0)):
        assert correct(thief, "skill.open_locks", seen, wanted).skill("open_locks").level == wanted
    with pytest.raises(RuleError, match="Halfling runs from 0 to 8"):
        correct(halfling, "level.halfling", 2, 9)
    assert correct(halfling, "level.halfling", 2, 8).level == 8
