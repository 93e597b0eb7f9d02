"""Seeded play in any order: no change to history surprises anyone or leaves a total that cannot be."""

from contextlib import suppress
from random import Random

import pytest

from bestiary.services import acts, fighting, preparing, rounds
from characters.models import Item, Roll
from characters.queries.holders import party_holder
from characters.services import corrections, levels, trade
from characters.services.danger import take_damage
from characters.services.hiring import Proposal, hire
from characters.services.house_rules import save_house_rules
from characters.services.recorder import ANYTHING, Unconfirmed
from characters.services.retainers import dismiss
from characters.services.taking_back import take_back_act
from rules.basics.dice import RandomDice, parse_expression
from rules.basics.errors import RuleError
from rules.character import health
from rules.character.caps import broken_caps
from rules.character.retainers import Pay
from rules.downtime.activities import undertakings
from rules.downtime.goals import quotes
from rules.downtime.homecoming import Homecoming, Returner
from rules.downtime.particulars import Particulars, spells_to_choose
from tests.bestiary.cast import listed
from tests.training.steps import DOCK_WORK, book, send_away, standing
from training.queries.activities import open_questions
from training.queries.expeditions import settlement_of
from training.queries.homecomings import Spoils
from training.queries.turns import latest_turn
from training.services.corrections import correct_roll
from training.services.expeditions import bring_home, come_home, take_back_homecoming
from training.services.loot import save_loot
from training.services.rulings import answer_question, forgive_days
from training.services.turns import advance_clock, undo_turn
from whetstone.verification import faults_in

PRESSES = 90  # and on until the referee has been asked something


class Play:
    """Each press is a method. One that changes history returns a function of what the referee agrees to."""

    def __init__(self, table, seed):
        self.table, self.random, self.dice = table, Random(seed), RandomDice(seed)
        paths = self.random.sample(list(table.rulebook.paths), 2)
        self.party = [
            table.add(name, {path: 1}, silver=90_000, hit_points=8) for name, path in zip("AB", paths, strict=True)
        ]
        self.encounter = preparing.prepare_encounter(seat=table.seat(), name="Toll", dice=self.dice)
        fight = {"seat": table.seat(), "encounter_id": self.encounter.pk, "dice": self.dice}
        preparing.add_creatures(listing_id=listed(table).pk, count=parse_expression("1"), hd=4, **fight)
        rounds.start_fight(**fight)
        self.asked = 0

    def hurt(self, seat, who):
        take_damage(seat=seat, character_id=who.pk, damage=self.random.randint(-6, 8))

    def strike(self, seat, who):
        blow = parse_expression("1d8"), self.random.random() < 0.3
        amounts = {self.party.index(who) + 1: blow}
        fighting.wound(seat=seat, encounter_id=self.encounter.pk, amounts=amounts, dice=self.dice)

    def revive(self, seat, who):
        corrections.take_back_death(seat=seat, character_id=who.pk, reason="A slip")

    def train(self, seat, who):
        open_goals = [each.goal for each in quotes(self.table.sheet(who)) if not each.closed and not each.is_new]
        if open_goals:
            book(self.table, who, str(self.random.choice(open_goals)), stop_attempts=2)

    def take_up(self, seat, who):
        sheet = self.table.sheet(who)
        activity = self.random.choice([each.activity for each in undertakings(sheet) if not each.barred])
        spells = [spell.key for spell in spells_to_choose(sheet, activity)[:1]]
        named = Particulars(self.random.choice(["Tower", "Pale Fire"]), spells=tuple(spells), spell_level=1, steps=2)
        attribute = next(iter(sheet.rulebook.ruleset.attributes)) if activity.modifier == "chosen" else ""
        book(self.table, who, f"activity:{activity.key}", stop_attempts=2, particulars=named, attribute=attribute)

    def answer(self, seat, who):
        if question := open_questions(seat).first():
            answer_question(seat=seat, question_id=question.pk, answer="A rival")

    def forgive(self, seat, who):
        forgive_days(seat=seat, character_id=who.pk)

    def rest(self, seat, who):
        send_away(self.table, [who], seat.campaign.day, seat.campaign.day + 2, "rest", "Rest")

    def roll(self, seat, who):
        advance_clock(seat=seat, from_day=seat.campaign.day, days=self.random.choice([2, 7, 30]), dice=self.dice)

    def gain_xp(self, seat, who):
        levels.award_xp(seat=seat, awards=[levels.Award(who.pk, None, 3000)], reason="Loot")

    def lose_level(self, seat, who):
        sheet = self.table.sheet(who)
        for path in sheet.levels:
            levels.lose_level(seat=seat, character_id=who.pk, path=path.key, seen=sheet.level, reason="A wight")
            return

    def come_home(self, seat, who):
        left = self.random.randint(-1, self.table.sheet(who).max_hit_points)
        homecoming = Homecoming("The Abbey", seat.campaign.day, 3, [Returner(who.pk, hit_points=left)], 500, 2500)
        come_home(seat=seat, homecoming=homecoming, seen_day=seat.campaign.day, move_clock=True, dice=self.dice)

    def come_home_late(self, seat, who):
        """With loot, to a return that may lie before today, and perhaps without the one who was booked."""
        if not (out := self.table.campaign.expeditions.filter(revision=None).first()):
            [absence] = send_away(
                self.table, [who], seat.campaign.day, self.random.choice([None, seat.campaign.day + 4])
            )
            save_loot(seat=seat, expedition_id=absence.expedition_id, name="Ring (+1 saves)", worth=50)
            return
        returner = Returner(
            who.pk, hit_points=self.random.choice([None, 1]), died=self.random.random() < 0.15, heir="party"
        )
        home = Homecoming(out.title, out.first_day, self.random.randint(1, 12), [returner], 500, 0, 20)
        clock = {"seen_day": seat.campaign.day, "move_clock": self.random.random() < 0.7}
        bring_home(
            seat=seat, expedition_id=out.pk, homecoming=home, spoils=Spoils(), dice=self.dice, agreed=ANYTHING, **clock
        )

    def deal(self, seat, who):
        giver, taker = self.random.sample([*self.party, party_holder(seat.campaign)], 2)
        items = {line.pk: 1 for line in Item.objects.filter(character=giver.pk, quantity__gt=0)[:1]}
        if self.random.random() < 0.4:
            trade.buy(seat=seat, character_id=who.pk, basket={"dagger": 2})
        elif self.random.random() < 0.7:
            trade.give(seat=seat, giver=giver.ref, taker=taker.ref, copper=30, items=items)
        else:
            trade.sell(seat=seat, seller=giver.ref, items=items, copper=10)

    def take_back_deal(self, seat, who):
        if facts := list(who.facts.filter(voided=False).exclude(deal="").order_by("pk")):
            which = {"character_id": who.pk, "fact_id": self.random.choice(facts).pk}
            return lambda agreed: take_back_act(seat=seat, agreed=agreed, **which)
        return None

    def hire_or_dismiss(self, seat, who):
        if serving := who.retainers.filter(serving=True).first():
            dismiss(seat=seat, retainer_id=serving.pk)
        else:
            hire(seat=seat, proposal=Proposal(who.pk, "Linkboy", Pay(100, "month")), dice=self.dice, certain=True)

    def correct_maximum(self, seat, who):
        figures = {"hit_points": self.table.sheet(who).max_hit_points}, {"hit_points": self.random.randint(1, 14)}
        return lambda agreed: corrections.correct_figures(
            seat=seat, character_id=who.pk, seen=figures[0], wanted=figures[1], reason="Miscounted", agreed=agreed
        )

    def undo(self, seat, who):
        return lambda agreed: undo_turn(seat=seat, agreed=agreed)

    def take_back_blow(self, seat, who):
        self.encounter.refresh_from_db()
        seen = self.encounter.version
        if self.encounter.acts.filter(voided=False).count() > 3:
            return lambda agreed: acts.take_back(seat=seat, encounter_id=self.encounter.pk, seen=seen, agreed=agreed)
        return None

    def take_back_return(self, seat, who):
        revision = settlement_of(seat.campaign).revision
        return lambda agreed: take_back_homecoming(seat=seat, revision=revision, agreed=agreed, undo_days=True)

    def correct_die(self, seat, who):
        turn = latest_turn(seat.campaign)
        if rolls := turn and list(Roll.objects.filter(turn=turn, voided=False).exclude(dice="").order_by("pk")):
            wrong = self.random.choice(rolls)
            right = {"roll_id": wrong.pk, "throw": parse_expression(wrong.dice).roll(self.dice), "reason": "Misread"}
            return lambda agreed: correct_roll(seat=seat, dice=RandomDice(wrong.day), agreed=agreed, **right)
        return None

    def conditions(self):
        return {each.name: health.standing(self.table.sheet(each)) for each in self.party}

    def amend(self, act):
        before, stored, question = self.conditions(), standing(self.table), None
        try:
            act(0)
        except Unconfirmed as unconfirmed:
            assert standing(self.table) == stored
            question, self.asked = unconfirmed.question, self.asked + 1
            act(question.answer)
        for name, condition in self.conditions().items():
            if condition != before[name]:
                assert question, f"{name} became {condition} unasked"
                assert any(line.startswith(name) and line.endswith(f"({condition}).") for line in question.conditions)

    def press(self):
        usual = [self.hurt, self.strike, self.revive, self.train, self.take_up, self.roll, self.undo]
        usual += [self.correct_die, self.answer, self.deal, self.come_home_late]
        rare = [self.rest, self.gain_xp, self.lose_level, self.come_home, self.correct_maximum, self.forgive]
        rare += [self.take_back_deal, self.hire_or_dismiss]
        press = self.random.choice([*usual, *usual, *rare, self.take_back_blow, self.take_back_return])
        with suppress(RuleError):
            if act := press(self.table.seat(), self.random.choice(self.party)):
                self.amend(act)


@pytest.mark.parametrize("advancement", ["training", "levels", "experience", "experience_and_training"])
def test_random_play(any_table, advancement):
    table = any_table
    table.set_options(advancement=advancement, rest_healing="1d3")
    save_house_rules(seat=table.seat(), layer={"activities": [DOCK_WORK]})
    play = Play(table, seed=sum(f"{table.campaign.ruleset} {advancement}".encode()))
    for count in range(4 * PRESSES):
        if count >= PRESSES and play.asked:
            break
        play.press()
        for character in play.party:
            sheet = table.sheet(character)
            assert sheet.max_hit_points >= max(1, sheet.hit_points)
            assert not any(broken_caps(character.totals))
    assert not list(faults_in(table.campaign.pk))
    assert play.asked
