"""An attempt at an activity: its days and cost, its exact odds, and playing it out."""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from rules.basics.amounts import Amount, parse_amount, parse_sum
from rules.basics.dice import Dice, Expression, Throw, parse_expression
from rules.basics.figures import Term
from rules.basics.money import MAX_SUM
from rules.basics.odds import chance_up_to, percent
from rules.basics.rolls import Rolled
from rules.basics.words import counted
from rules.book.activities import CHOSEN, MAX_DAYS, Activity, ListedOutcome
from rules.character.checks import save_check, skill_check
from rules.character.facts import MAX_SKILL, Change, Kind
from rules.character.purse import payment
from rules.character.retainers import LOYALTY, hiring_dice, hiring_modifier, loyalty_roll, set_loyalty
from rules.character.sheet import Sheet
from rules.character.skill_levels import Percentage
from rules.downtime.effects import AMOUNTS, Effects, project_name
from rules.downtime.goals import ACTIVITY, Aid, Goal
from rules.downtime.outcomes import Conclusion, Outcome, Roller
from rules.downtime.particulars import (
    NO_PARTICULARS,
    Particulars,
    activity_title,
    chosen_spells,
    item_lacking,
    what_is_missing,
    why_barred,
    why_not_these,
)

DAYS_NEEDED = "days_needed"  # the kind of a roll that only referees see
AMOUNT = "amount"  # the kind of a roll for a cost or an effect; its subject is the goal, a slash and what it is for


class Trial(NamedTuple):
    """An activity's one roll. Without a target, its outcomes go by ranges."""

    dice: Expression
    working: str = ""
    target: int | None = None
    under: bool = False

    def met_by(self, total: int) -> bool:
        return self.target is not None and (total <= self.target if self.under else total >= self.target)

    @property
    def chance(self) -> float:
        if self.target is None:
            return 0.0
        return chance_up_to(self.dice, self.target) if self.under else 1 - chance_up_to(self.dice, self.target - 1)


class Stay(NamedTuple):
    """A number of days that an order could name."""

    days: int
    chance: float
    cost: int

    @property
    def cost_of_a_success(self) -> float:
        return self.cost / self.chance


class Undertaking:
    """The next attempt at an activity. It answers what a `Quote` answers for training."""

    step = ACTIVITY
    charge = "Costs"  # what the ledger calls its own fee
    steady = False  # its outcomes do more than climb a level

    def __init__(
        self,
        sheet: Sheet,
        activity: Activity,
        particulars: Particulars = NO_PARTICULARS,
        aids: tuple[Aid, ...] = (),
        attribute: str = "",
    ) -> None:
        self.sheet, self.activity, self.particulars, self.aids = sheet, activity, particulars, aids
        self.money = sheet.rulebook.money
        self.goal = Goal(ACTIVITY, activity.key)
        self.name = self.title = activity_title(sheet.rulebook, activity, particulars)
        self.held = sheet.tally.get(Kind.PROJECT, project_name(activity, particulars).casefold())
        self.is_new = activity.asks_for_spells in ("unknown_spell", "new_spell")
        self.spells = chosen_spells(sheet, activity, particulars)
        self._attribute = attribute if activity.modifier == CHOSEN else activity.modifier
        skill = particulars.skill if activity.skill == CHOSEN else activity.skill
        self._skill = skill if skill in sheet.rulebook.skills else ""
        self._words = {
            "level": sheet.level,
            "skill": in_sixths(sheet, self._skill),
            "spell": sum(spell.level for spell in self.spells) or 1,
        }
        if particulars.steps:
            self.title = f"{self.name} → step {min(self.held + 1, particulars.steps)} of {particulars.steps}"

    # Who may

    @cached_property
    def barred(self) -> str:
        return next(self._bars(), "")

    @property
    def lacking(self) -> str:
        """What the order has yet to say."""
        return next(what_is_missing(self.activity, self.particulars, self._attribute), "")

    @cached_property
    def closed(self) -> str:
        hopeless = self.activity.days_needed and not self.chance
        too_few = f"{counted(self.days, 'day')} cannot be enough, so the chance is 0." if hopeless else ""
        return self.barred or self.lacking or too_few

    def _bars(self) -> Iterator[str]:
        yield from why_barred(self.sheet, self.activity)
        yield from why_not_these(self.sheet, self.activity, self.particulars)
        if not self.lacking and (needed := item_lacking(self.sheet, self.activity, self.particulars)):
            yield f"It needs “{needed}” among the gear."
        if 0 < self.particulars.steps <= self.held:
            yield f"{self.name} is finished."

    # Days and money

    @cached_property
    def days(self) -> int:
        if self.activity.days_needed:
            return self.particulars.days or (self.cheapest_stay.days if self.cheapest_stay else MAX_DAYS)
        return max(1, min(MAX_DAYS, parse_amount(self.activity.days, self._words).least))

    @cached_property
    def rolled_cost(self) -> Amount:
        """It is paid when it is rolled, on the last day. Any other cost is in the `fee`."""
        cost = self._sum(self.activity.cost)
        return cost if cost.rolled else Amount()

    @cached_property
    def base_fee(self) -> int:
        return self._cost_of(self.days)

    @cached_property
    def fee(self) -> int:
        return self.base_fee + sum(aid.fee for aid in self.aids)

    @property
    def purse_needed(self) -> int:
        return 0 if self.activity.debt else self.fee + self.rolled_cost.most

    @property
    def dearest(self) -> int:
        return self.fee + self.rolled_cost.most

    @property
    def cost(self) -> str:
        """In words; empty if it is free."""
        rolled = self.rolled_cost.in_coins(self.money) if self.rolled_cost else ""
        return " + ".join(filter(None, (self.money.show(self.fee) if self.fee else "", rolled)))

    @cached_property
    def mean_gain(self) -> float:
        """In copper, with all costs taken off."""
        return self._mean("money") - self.rolled_cost.mean - self.fee

    @property
    def on_average(self) -> str:
        """The mean gain or cost in words; empty unless it differs from the fee."""
        gain = round(self.mean_gain)
        if gain == -self.fee:
            return ""
        return f"{'brings' if gain >= 0 else 'costs'} {self.money.show(abs(gain))} on average"

    def _sum(self, written: str) -> Amount:
        return parse_sum(written, self.money, self._words)

    def _cost_of(self, days: int) -> int:
        fixed = 0 if self.rolled_cost else self._sum(self.activity.cost).least
        return max(0, min(MAX_SUM, fixed + self._sum(self.activity.daily_cost).least * days + self.particulars.cost))

    # The roll

    @cached_property
    def trial(self) -> Trial | None:
        sheet, activity, bonus = self.sheet, self.activity, sum(amount for amount, _ in self._terms)
        if activity.days_needed:
            needed, working = self._days_needed
            return Trial(needed.dice, working, (self.days + bonus) // needed.times, under=True)
        if activity.roll:
            dice = parse_expression(activity.roll)
            return Trial(Expression(dice.pools, dice.bonus + bonus), _worked(self._terms))
        if not (activity.save or self._skill):
            return None
        check = save_check(sheet, activity.save, bonus) if activity.save else skill_check(sheet, self._skill, bonus)
        return Trial(check.dice, check.working, check.target, check.under)

    @property
    def roll(self) -> str:
        if not (trial := self.trial):
            return "No roll"
        if self.activity.days_needed:
            return "Days needed: secret"
        return str(trial.dice) if trial.target is None else f"{trial.dice} {'≤' if trial.under else '≥'} {trial.target}"

    @property
    def has_roll(self) -> bool:
        return self.trial is not None

    @property
    def working(self) -> str:
        return self.trial.working if self.trial else ""

    @property
    def odds(self) -> str:
        if self.activity.days_needed:
            return f"{counted(self.days, 'day')} · {percent(self.chance)}"
        if self.judged:
            return f"{self.roll} · {percent(self.chance)}"
        return self.on_average or self.roll

    @cached_property
    def stays(self) -> list[Stay]:
        """Where the days needed are secret: each number of days that betters the chance."""
        needed, bonus = self._days_needed[0], sum(amount for amount, _ in self._terms)
        totals = range(needed.dice.least, needed.dice.most + 1) if self.activity.days_needed else ()
        chances = {max(1, total * needed.times - bonus): chance_up_to(needed.dice, total) for total in totals}
        fees = sum(aid.fee for aid in self.aids)
        return [Stay(days, chance, self._cost_of(days) + fees) for days, chance in chances.items() if days <= MAX_DAYS]

    @cached_property
    def cheapest_stay(self) -> Stay | None:
        """For each success. Of equals, the one that takes fewest days for each."""
        return min(self.stays, key=lambda stay: (round(stay.cost_of_a_success), stay.days / stay.chance), default=None)

    @cached_property
    def missing_workplaces(self) -> list[str]:
        worth = self._sum(self.activity.workplace_worth).least
        at_hand = {aid.kind for aid in self.aids if aid.worth >= worth}
        missing = [kind for kind in self.activity.workplaces if kind not in at_hand]
        return [f"a {kind} worth {self.money.show(worth)}" if worth else f"a {kind}" for kind in missing]

    @cached_property
    def _terms(self) -> list[Term]:
        """A library's or a tutor's bonus is for training. The referee's own counts here too."""
        terms = [self.sheet.attribute_term(self._attribute), *((a.bonus, a.name) for a in self.aids if not a.kind)]
        return [term for term in terms if term[0]]

    @cached_property
    def _days_needed(self) -> tuple[Amount, str]:
        needed = parse_amount(self.activity.days_needed, self._words)
        needed = needed._replace(times=max(1, needed.times))
        parts = [f"{needed} days"]
        if self.missing_workplaces:
            needed = needed._replace(times=needed.times * 2)
            parts.append(f"doubled without {' and '.join(self.missing_workplaces)}")
        parts.append(_worked([(-amount, label) for amount, label in self._terms]))
        return needed, ", ".join(filter(None, parts))

    # Outcomes

    @cached_property
    def judged(self) -> bool:
        """Whether it can succeed and fail. If not, every attempt counts as a success, and none is called one."""
        return len({listed.succeeds for _, listed, _ in self._weighed()}) > 1

    @cached_property
    def outcomes(self) -> list[Outcome]:
        outcomes = []
        for place, listed, chance in self._weighed():
            effects = self._effects(listed, self.sheet, round(self.fee + self.rolled_cost.mean))
            success = listed.succeeds or not self.judged
            outcomes.append(Outcome(effects.text(listed.text), chance, success, effects.in_words(), place))
        return outcomes

    @cached_property
    def chance(self) -> float:
        if self.barred:
            return 0.0
        return min(1.0, sum(chance for _, listed, chance in self._weighed() if listed.succeeds or not self.judged))

    def _weighed(self) -> Iterator[tuple[int, ListedOutcome, float]]:
        """Each listed outcome that this order's roll allows for, with its chance."""
        trial, outcomes = self.trial, self.activity.outcomes
        left = {"success": trial.chance, "failure": 1 - trial.chance} if trial else {"failure": 1.0}
        taken = 0.0
        for place, listed in enumerate(outcomes):
            if listed.when and listed.when not in left:
                continue
            if listed.when:
                chance = left[listed.when] / (listed.one_in or 1)
                left[listed.when] -= chance
            else:
                bounded = trial and listed.up_to is not None and listed.up_to != outcomes[-1].up_to
                reach = chance_up_to(trial.dice, listed.up_to or 0) if trial and bounded else 1.0
                chance = max(0.0, reach - taken) / (listed.one_in or 1)
                taken += chance
            yield place, listed, chance

    def _effects(self, listed: ListedOutcome, sheet: Sheet, cost: int) -> Effects:
        words = self._words | {"cost": cost // self.money.coin.worth}
        return Effects(self.activity, listed, self.particulars, self.spells, words, sheet)

    def _mean(self, name: str) -> float:
        cost = round(self.fee + self.rolled_cost.mean)
        amounts = (
            (each, self._effects(self.activity.outcomes[each.place], self.sheet, cost)) for each in self.outcomes
        )
        return sum(outcome.chance * effects.amount(name).mean for outcome, effects in amounts)

    # Forecasts

    def suppose(self, sheet: Sheet, outcome: Outcome, hit_dice: Dice | None = None) -> list[Change]:
        """What a forecast takes an outcome to do: see `assumed`."""
        effects = self._effects(self.activity.outcomes[outcome.place], sheet, self.fee)
        quantity = round(effects.amount("quantity").mean) if effects.listed.quantity else 1
        averages = (Kind.COIN, round(self.mean_gain) + self.fee), (Kind.DAYS_LOST, round(self._mean("days_lost")))
        changes = [Change(kind, "", amount) for kind, amount in averages if amount]
        return changes + effects.lasting(quantity, round(effects.amount("charges").mean))

    @cached_property
    def assumed(self) -> list[str]:
        """Where a forecast of it is not exact."""
        possible = [self.activity.outcomes[outcome.place] for outcome in self.outcomes if outcome.chance]
        said = []
        if self.rolled_cost or any(listed.money for listed in possible):
            gain = round(self.mean_gain)
            verb = "brings" if gain >= 0 else "costs"
            said.append(f"Each attempt at {self.name} {verb} its mean, {self.money.show(abs(gain))}.")
        if any(listed.days_lost for listed in possible):
            said.append(
                f"Each attempt at {self.name} loses {counted(round(self._mean('days_lost')), 'day')}, its mean."
            )
        others = {"hit_points": "hit points", "score": "scores", "xp": "XP"}
        if changed := [noun for name, noun in others.items() if any(getattr(listed, name) for listed in possible)]:
            said.append(f"What {self.name} does to {' and '.join(changed)} is left out.")
        return said

    # Playing it out

    def play(self, sheet: Sheet, roller: Roller) -> Conclusion:
        """`sheet` is the character on the morning after, with the purse and wounds of that day."""
        rolls: list[Rolled] = []

        def value(name: str, amount: Amount, label: str = "") -> int:
            if not amount.rolled:
                return amount.least
            subject, label = f"{self.goal}/{name}", f"{self.name}: {label or AMOUNTS[name]}"
            throw = roller.throw(AMOUNT, subject, amount.dice, label)
            total = throw.total * amount.times
            shown = self.money.show(total) if name in ("cost", "money") else f"{total:,}"
            rolls.append(Rolled(AMOUNT, label, str(amount.dice), throw, subject, outcome=shown))
            return total

        line, secret = self._throw(roller)
        paid = value("cost", self.rolled_cost, "cost")
        paid = paid if self.activity.debt else min(paid, max(0, sheet.purse))
        *rare, usual = self._candidates((secret or line).throw.total)
        dice = ((each, Amount(parse_expression(f"1d{each.one_in}"))) for each in rare)
        lucky = (each for n, (each, die) in enumerate(dice) if value(f"one_in{n}", die, f"on a 1, {each.text}") == 1)
        listed = next(lucky, usual)
        effects = self._effects(listed, sheet.after([payment(paid)]), self.fee + paid)
        changes = effects.changes(value)
        rolls += self._loyalty_rolls(sheet, effects.retainer, roller)
        told, questions = [_told(change) for change in changes], effects.questions
        for number in range(listed.draws if listed.table else 0):
            if drawn := roller.draw(listed.table, f"{self.goal}/{number}"):
                rolls += drawn
                told.append(drawn[0].outcome)
            else:
                table = sheet.rulebook.random_tables[listed.table]
                questions.append(f"{table.name} has no row left to draw. What do they get instead?")
        changes += [
            Change(Kind.QUESTION, f"{sheet.day - 1}:{number}", 1, question) for number, question in enumerate(questions)
        ]
        line = line._replace(
            success=listed.succeeds if self.judged else None,
            chance=self.chance if self.judged else None,
            outcome=effects.text(listed.text),
            effects="; ".join(filter(None, told)),
        )
        logged = [line, *([secret] if secret else []), *rolls]
        return Conclusion(listed.succeeds or not self.judged, changes, logged, self.name, paid)

    def _loyalty_rolls(self, sheet: Sheet, name: str, roller: Roller) -> list[Rolled]:
        """The activity's skill stands in for the one that usually counts in hiring."""
        if not name or set_loyalty(sheet) is not None:
            return []
        modifier, subject = hiring_modifier(sheet, skill=self._skill), f"{self.goal}/loyalty"
        throw = roller.throw(LOYALTY, subject, hiring_dice(sheet.rulebook, modifier), f"Loyalty of {name}")
        return [loyalty_roll(sheet.rulebook, name, modifier, throw, subject)]

    def _throw(self, roller: Roller) -> tuple[Rolled, Rolled | None]:
        """The line that players see, and the secret roll if the dice are one."""
        subject, trial = str(self.goal), self.trial
        line = Rolled("training", self.title, "", Throw((), 0), subject)
        if trial is None:
            return line, None
        kind = DAYS_NEEDED if self.activity.days_needed else line.kind
        label = f"{self.title}: days needed" if self.activity.days_needed else self.title
        throw = roller.throw(kind, subject, trial.dice, label, trial.target, trial.under)
        rolled = Rolled(kind, label, str(trial.dice), throw, subject, trial.target, trial.under, working=trial.working)
        if not self.activity.days_needed:
            return rolled, None
        needed = max(1, throw.total * self._days_needed[0].times - sum(amount for amount, _ in self._terms))
        return line, rolled._replace(outcome=f"{counted(needed, 'day')} needed, {self.days:,} given")

    def _candidates(self, total: int) -> list[ListedOutcome]:
        """Those that a total leads to: any rare ones, and then the usual one."""
        outcomes = list(self.activity.outcomes)
        if self.activity.checked:
            result = "success" if self.trial and self.trial.met_by(total) else "failure"
            outcomes = [each for each in outcomes if each.when == result]
        else:
            top = outcomes[-1].up_to
            outcomes = [each for each in outcomes if each.up_to is None or each.up_to == top or total <= each.up_to]
        return outcomes[: len(list(takewhile(lambda each: each.one_in, outcomes))) + 1]


def undertakings(sheet: Sheet) -> list[Undertaking]:
    """Every activity on offer, open or closed, before any order has named its particulars."""
    return [Undertaking(sheet, activity) for activity in sheet.rulebook.activities.values() if not activity.retired]


def in_sixths(sheet: Sheet, key: str) -> int:
    if not key:
        return 0
    held = sheet.skill(key)
    return min(MAX_SKILL, round(held.level * 6 / 100)) if isinstance(held, Percentage) else held.level


def _worked(terms: list[Term]) -> str:
    return ", ".join(f"{amount:+} {label}" for amount, label in terms)


def _told(change: Change) -> str:
    return f"{-change.amount:+} hp".replace("-", "−") if change.kind is Kind.WOUNDS else change.note
