"""Hiring a retainer, their share, and their loyalty."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from rules.basics.dice import Dice, Expression, Throw, parse_expression
from rules.basics.errors import RuleError
from rules.basics.figures import Figure, Term, figure
from rules.basics.money import Coinage
from rules.basics.odds import chance_up_to
from rules.basics.rolls import Rolled
from rules.book.hiring import Answer, Job, row_for
from rules.book.layers import spelling
from rules.book.rulebook import Rulebook
from rules.character.sheet import Sheet

HIRING, LOYALTY, LOYALTY_CHECK = "hiring", "loyalty", "loyalty_check"  # kinds of roll, all for referees alone
DAY, MONTH = "day", "month"

_ANSWERS = {"no": "Declines", "again": "Thinks it over", "yes": "Accepts"}


class Shares(NamedTuple):
    treasure: Fraction
    xp: Fraction
    xp_kept: Fraction = Fraction(1)  # of the XP that their share comes to. Nobody gets the rest


def xp_kept(part: int, kept: Fraction) -> int:
    """Odd points are dropped."""
    return int(part * kept)


def retainers_shares(rulebook: Rulebook, share: Fraction) -> Shares:
    """Someone who serves for a wage alone takes no XP."""
    hiring = rulebook.ruleset.hiring
    xp = Fraction(str(hiring.xp_share)) if share and hiring.xp_share else share
    return Shares(share, xp, Fraction(hiring.xp_percent, 100))


class Pay(NamedTuple):
    copper: int = 0
    period: str = DAY
    share: Fraction = Fraction(0)

    def in_words(self, money: Coinage) -> str:
        parts = [f"{money.show(self.copper)} a {self.period}"] if self.copper else []
        if self.share:
            named = {Fraction(1, 2): "a half share", Fraction(1): "a full share"}
            parts.append(named.get(self.share, f"{float(self.share):g} of a share"))
        return " and ".join(parts) or "no pay"


def job_named(rulebook: Rulebook, name: str) -> Job:
    jobs = rulebook.ruleset.hiring.jobs
    for job in jobs:
        if spelling(job.name) == spelling(name):
            return job
    raise RuleError(f"“{name[:40]}” is none of {', '.join(job.name for job in jobs)}.")


def usual_pay(job: Job, period: str = DAY) -> Pay:
    """By the other period, if the job is not paid by this one."""
    wages = {DAY: job.day, MONTH: job.month}
    period = next((each for each in (period, DAY, MONTH) if wages[each]), period)
    return Pay(wages[period], period, Fraction(str(job.share)))


def most_retainers(employer: Sheet) -> int | None:
    return employer.rulebook.hiring_rule.most(_score(employer))


def hiring_modifier(employer: Sheet, *terms: Term, skill: str = "") -> Figure:
    """`skill` stands in for the game's usual one, as Animal Handling does with a war animal."""
    rulebook, own = employer.rulebook, []
    attribute, skill = rulebook.ruleset.hiring.attribute, skill or rulebook.ruleset.hiring.skill
    if attribute:
        reaction = rulebook.hiring_rule.reaction(_score(employer), employer.modifier(attribute))
        own.append((reaction, rulebook.ruleset.attributes[attribute]))
    if skill and rulebook.skills[skill].scale == "in_6":
        held = employer.skill(skill)
        own.append((max(0, held.level - 1), f"for {held.skill.name} {held.level}"))
    return figure("Modifier", None, *own, *terms, signed=True)


def set_loyalty(employer: Sheet) -> int | None:
    """None in a game that rolls for it."""
    return employer.rulebook.hiring_rule.set_loyalty(_score(employer))


def hiring_dice(rulebook: Rulebook, modifier: Figure) -> Expression:
    return _plus(rulebook.ruleset.hiring.dice, modifier.value)


def loyalty_from(rulebook: Rulebook, total: int) -> int:
    return row_for(rulebook.ruleset.hiring.loyalties, total).loyalty


def loyalty_roll(rulebook: Rulebook, name: str, modifier: Figure, throw: Throw, subject: str = "") -> Rolled:
    dice, outcome = hiring_dice(rulebook, modifier), f"Loyalty {loyalty_from(rulebook, throw.total)}"
    return Rolled(LOYALTY, f"Loyalty of {name}", str(dice), throw, subject, working=modifier.working, outcome=outcome)


class Bid:
    """An offer of service, with its exact odds. `bonus` is the referee's own."""

    def __init__(self, employer: Sheet, job: Job, pay: Pay, bonus: int = 0) -> None:
        self.employer, self.job, self.pay = employer, job, pay
        self.rulebook, self.hiring = employer.rulebook, employer.rulebook.ruleset.hiring
        self.usual = usual_pay(job, pay.period)
        self.modifier = hiring_modifier(employer, self._pay_term(), (bonus, "by the referee"))
        self.dice = hiring_dice(self.rulebook, self.modifier)

    @property
    def chance(self) -> float:
        """That it is accepted, however often the dice must be rolled again."""
        return sum(chance for answer, chance in self._answers.items() if answer.answer == "yes")

    @property
    def terms(self) -> str:
        return self.pay.in_words(self.rulebook.money)

    @property
    def needs(self) -> str:
        """What the totals mean, such as `to 10, declines; 11 or more, accepts`."""
        rows, parts = self.hiring.answers, []
        for row, following in zip(rows, (*rows[1:], None), strict=True):
            span = f"to {following.from_total - 1}" if following else f"{row.from_total} or more"
            bonus = f" with {row.loyalty:+} loyalty" if row.loyalty else ""
            parts.append(f"{span}, {'roll again' if row.answer == 'again' else _ANSWERS[row.answer].lower()}{bonus}")
        return "; ".join(parts)

    @property
    def loyalties(self) -> dict[int, float]:
        """The chance of each, in someone who accepts."""
        fixed, chances = set_loyalty(self.employer), defaultdict[int, float](float)
        rolled = [(loyalty_from(self.rulebook, total), chance) for total, chance in self._totals]
        for answer, weight in self._answers.items():
            if answer.answer == "yes":
                for loyalty, chance in rolled if fixed is None else [(fixed, 1.0)]:
                    chances[loyalty + answer.loyalty] += chance * weight / self.chance
        return dict(sorted(chances.items()))

    def ask(self, name: str, dice: Dice, typed: Throw | None = None) -> tuple[Answer, Sequence[Rolled]]:
        if not self._answers:
            raise RuleError(f"Every total of {self.dice} means another roll, so nobody would ever answer.")
        rolls: list[Rolled] = []
        while True:
            throw = typed or self.dice.roll(dice)
            answer = row_for(self.hiring.answers, throw.total)
            if answer.answer == "again" and typed:
                raise RuleError(f"That comes to {throw.total}, which means roll again. Type the next roll.")
            line = Rolled(HIRING, f"Offer to {name}", str(self.dice), throw, working=self.modifier.working)
            if answer.answer != "again":
                last = line._replace(success=answer.answer == "yes", chance=self.chance)
                return answer, [*rolls, last._replace(outcome=_ANSWERS[answer.answer])]
            rolls.append(line._replace(outcome=_ANSWERS["again"]))

    def loyalty(self, name: str, dice: Dice, typed: Throw | None = None) -> tuple[int, Sequence[Rolled]]:
        if (fixed := set_loyalty(self.employer)) is not None:
            return fixed, []
        throw = typed or self.dice.roll(dice)
        return loyalty_from(self.rulebook, throw.total), [loyalty_roll(self.rulebook, name, self.modifier, throw)]

    @cached_property
    def _totals(self) -> list[tuple[int, float]]:
        totals = range(self.dice.least, self.dice.most + 1)
        return [(total, chance_up_to(self.dice, total) - chance_up_to(self.dice, total - 1)) for total in totals]

    @cached_property
    def _answers(self) -> dict[Answer, float]:
        """The chance that each is the final one."""
        final = defaultdict[Answer, float](float)
        for total, chance in self._totals:
            if (answer := row_for(self.hiring.answers, total)).answer != "again":
                final[answer] += chance
        return {answer: chance / sum(final.values()) for answer, chance in final.items()}

    def _pay_term(self) -> Term:
        """By the wage, or by the share in a job that usually has no wage."""
        if self.usual.copper:
            ratio = self._daily(self.pay) / self._daily(self.usual)
        else:
            ratio = self.pay.share / self.usual.share if self.usual.share else Fraction(1)
        if ratio >= Fraction(3, 2):
            return self.hiring.half_again, "for generous pay"
        tenths = max(0, int((1 - ratio) * 10))
        return self.hiring.each_tenth_less * tenths, "for low pay"

    def _daily(self, pay: Pay) -> Fraction:
        return Fraction(pay.copper, self.hiring.month_days if pay.period == MONTH else 1)


def check_dice(rulebook: Rulebook) -> Expression:
    return parse_expression(rulebook.ruleset.hiring.check)


def check_loyalty(rulebook: Rulebook, loyalty: int, throw: Throw, modifier: int = 0) -> Rolled:
    dice, target = check_dice(rulebook), figure("Loyalty", loyalty, (modifier, "by the referee"))
    holds = throw.total <= target.value
    return Rolled(
        LOYALTY_CHECK,
        "Loyalty check",
        str(dice),
        throw,
        target=target.value,
        under=True,
        success=holds,
        chance=chance_up_to(dice, target.value),
        working=target.working,
        outcome="Stays loyal" if holds else "Loyalty fails",
    )


def _score(employer: Sheet) -> int:
    attribute = employer.rulebook.ruleset.hiring.attribute
    return employer.score(attribute) if attribute else 0


def _plus(written: str, bonus: int) -> Expression:
    dice = parse_expression(written)
    return Expression(dice.pools, dice.bonus + bonus)
