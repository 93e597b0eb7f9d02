"""Activities, as a rules file writes them. docs/activities.md explains each key."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rules.basics.amounts import Amount, parse_amount, parse_sum
from rules.basics.dice import parse_expression
from rules.basics.errors import about
from rules.basics.money import MAX_SUM, Coinage
from rules.book.entries import LARGEST, LARGEST_XP, Key, Level, Name, Signed, Text

CHOSEN = "chosen"  # in place of a skill, attribute or spell: the one that the order names
ROLLS = ("roll", "skill", "save", "days_needed")
MAX_DAYS = 3660
MAX_OUTCOMES = 100
WIDEST_ROLL = 1000  # totals; exact odds for more take too long

# What an amount may name, with a usual value to check it by. `cost` is known only to an outcome.
WORDS = {"level": 1, "skill": 1, "spell": 1}

Written = Annotated[
    str, BeforeValidator(lambda given: str(given) if type(given) in (int, float) else given), Field(max_length=100)
]
Line = Annotated[str, Field(max_length=300)]
Asked = Literal["name", "cost", "steps", "known_spell", "known_spells", "unknown_spell", "new_spell"]
Workplace = Literal["library", "laboratory"]


@dataclass(frozen=True)
class ListedOutcome:
    text: Annotated[str, Field(min_length=1, max_length=300)]
    up_to: Signed | None = None  # the highest total of the activity's `roll`; the last outcome takes the rest
    when: Literal["", "success", "failure"] = ""  # of a check or save, which has no ranges
    one_in: Annotated[int, Field(ge=0, le=100)] = 0  # it comes this seldom, and otherwise the next outcome does
    success: bool | None = None  # unless given: if it is a check's success, or gives a spell, item, retainer or step
    money: Written = ""
    xp: Written = ""
    instead_of_xp: Line = ""  # a question for the referee, in a campaign where XP does not count
    hit_points: Written = ""
    score: str = ""
    score_change: Written = ""
    score_days: Written = ""
    item: Annotated[str, Field(max_length=100)] = ""
    quantity: Written = ""
    charges: Written = ""
    uses_up: bool = False  # the item that the activity needs
    retainer: Annotated[str, Field(max_length=100)] = ""  # the name of an animal that will serve and fight
    spell: str = ""
    days_lost: Written = ""
    steps: Annotated[int, Field(ge=0, le=9)] = 0
    table: str = ""
    draws: Annotated[int, Field(ge=1, le=10)] = 1
    question: Line = ""

    @property
    def succeeds(self) -> bool:
        if self.success is not None:
            return self.success
        return self.when == "success" or (
            not self.when and bool(self.spell or self.item or self.retainer or self.steps)
        )


@dataclass(frozen=True)
class Activity:
    key: Key
    name: Name
    outcomes: Annotated[tuple[ListedOutcome, ...], Field(min_length=1, max_length=MAX_OUTCOMES)] = (
        ListedOutcome("Done"),
    )
    text: Text = ""
    title: Annotated[str, Field(max_length=100)] = ""  # of one order, such as "Research {spell}"
    asks: tuple[Asked, ...] = ()
    days: Written = "7"
    cost: Written = ""
    daily_cost: Written = ""
    debt: bool = False  # what the purse lacks is owed

    # At most one roll.
    roll: Written = ""
    skill: str = ""
    save: str = ""
    days_needed: Written = ""  # rolled in secret against the days that the order names
    modifier: str = ""  # an attribute, whose modifier adds to `roll` or comes off `days_needed`
    workplaces: tuple[Workplace, ...] = ()  # without them, twice the days are needed
    workplace_worth: Written = ""

    # Who may.
    classes: tuple[str, ...] = ()
    least_level: Level = 0
    casters: Literal["", "studied", "granted"] = ""  # those who learn their spells, or who know a whole list
    needs_skill: str = ""  # better than untrained
    needs_spell: str = ""
    needs_item: Annotated[str, Field(max_length=100)] = ""
    retired: bool = False

    @property
    def asks_for_spells(self) -> Asked | None:
        return next((each for each in self.asks if "spell" in each), None)

    @property
    def is_magic(self) -> bool:
        return bool(self.casters or self.asks_for_spells)

    @property
    def checked(self) -> bool:
        """Its outcomes go by success and failure, and not by ranges."""
        return bool(self.skill or self.save or self.days_needed)


def activity_problems(activity: Activity, money: Coinage) -> Iterator[str]:
    """Each begins with the key that is wrong. Bad amounts raise."""
    rolls = [name for name in ROLLS if getattr(activity, name)]
    if len(rolls) > 1:
        yield f"{rolls[1]}: an activity has at most one roll, and this has {rolls[0]} too."
    if activity.modifier and not (activity.roll or activity.days_needed):
        yield "modifier: it goes with a roll or days_needed, and there is neither."
    if activity.workplaces and not activity.days_needed:
        yield "workplaces: they go with days_needed."
    if sum("spell" in each for each in activity.asks) > 1:
        yield "asks: it can ask for spells in one way only."
    yield from _amount_problems(activity, money)
    yield from _check_problems(activity) if activity.checked else _range_problems(activity)
    for outcome, following in zip(activity.outcomes, (*activity.outcomes[1:], None), strict=True):
        where = f"outcomes, {outcome.text[:40]}"
        yield from (f"{where}, {problem}" for problem in _effect_problems(activity, outcome, money))
        if outcome.one_in and not (following and (following.when, following.up_to) == (outcome.when, outcome.up_to)):
            yield f"{where}, one_in: the next outcome must have the same range, to come the rest of the time."


def _amount_problems(activity: Activity, money: Coinage) -> Iterator[str]:
    amounts = _amounts(activity, ("days", "days_needed"), ("cost", "daily_cost", "workplace_worth"), money, WORDS)
    for name in ("days", "daily_cost", "workplace_worth"):
        if amounts[name].rolled:
            yield f"{name}: it cannot take dice, as it must be known beforehand."
    yield from (f"{name}: it cannot be negative." for name, amount in amounts.items() if amount.least < 0)
    yield from (f"{name}: it is too large." for name, amount in amounts.items() if amount.most > MAX_SUM)
    if not 1 <= amounts["days"].least <= MAX_DAYS:
        yield f"days: an activity takes from 1 to {MAX_DAYS:,}."
    if activity.days_needed and not amounts["days_needed"].rolled:
        yield "days_needed: it needs dice. For a fixed time, use days."
    with about("roll"):
        dice = parse_expression(activity.roll) if activity.roll else amounts["days_needed"].dice
    if activity.roll and not dice.pools:
        yield "roll: it has no dice in it. Write it like 2d6."
    if dice.most - dice.least >= WIDEST_ROLL:
        yield f"{'roll' if activity.roll else 'days_needed'}: its dice may have at most {WIDEST_ROLL:,} totals."


def _check_problems(activity: Activity) -> Iterator[str]:
    for outcome in activity.outcomes:
        if not outcome.when or outcome.up_to is not None:
            yield f'outcomes, {outcome.text[:40]}: after a check, it has when = "success" or "failure", and no up_to.'
    for result in ("success", "failure"):
        if (count := sum(each.when == result and not each.one_in for each in activity.outcomes)) != 1:
            yield f"outcomes: one must be for a {result}, and {count or 'none'} {'are' if count else 'is'}."


def _range_problems(activity: Activity) -> Iterator[str]:
    usual = [outcome for outcome in activity.outcomes if not outcome.one_in]
    if len(usual) > 1 and not activity.roll:
        yield "roll: it is missing, and something must choose between the outcomes."
    for outcome in activity.outcomes:
        if outcome.when:
            yield f"outcomes, {outcome.text[:40]}, when: it goes with a skill, a save or days_needed."
    for lower, higher in pairwise(usual):
        if lower.up_to is None:
            yield f"outcomes, {lower.text[:40]}, up_to: it is missing. Only the last outcome goes without."
        elif higher.up_to is not None and higher.up_to <= lower.up_to:
            yield f"outcomes, {higher.text[:40]}, up_to: it must be more than the one before, {lower.up_to}."


def _effect_problems(activity: Activity, outcome: ListedOutcome, money: Coinage) -> Iterator[str]:
    limits = dict.fromkeys(("hit_points", "score_change", "quantity", "charges"), LARGEST)
    limits |= {"score_days": MAX_DAYS, "days_lost": MAX_DAYS, "xp": LARGEST_XP}
    with about(f"outcomes, {outcome.text[:40]}", ", "):
        amounts = _amounts(outcome, tuple(limits), ("money",), money, WORDS | {"cost": 1})
    for name, amount in amounts.items():
        if max(amount.most, -amount.least) > limits.get(name, MAX_SUM):
            yield f"{name}: it is too large."
        if amount.least < 0 and name in ("quantity", "charges", "score_days", "days_lost"):
            yield f"{name}: it cannot be negative."
    if len({bool(outcome.score), bool(outcome.score_change), bool(outcome.score_days)}) > 1:
        yield "score: a changed score needs all of score, score_change and score_days."
    if (outcome.quantity or outcome.charges) and not outcome.item:
        yield "item: it is missing."
    if outcome.uses_up and not activity.needs_item:
        yield "uses_up: the activity has no needs_item."
    if outcome.spell == CHOSEN and not activity.asks_for_spells:
        yield "spell: none is chosen, as the activity asks for none."


def _amounts(
    entry: object, plain: tuple[str, ...], sums: tuple[str, ...], money: Coinage, words: Mapping[str, int]
) -> dict[str, Amount]:
    amounts = {}
    for name in (*plain, *sums):
        with about(name):
            written = getattr(entry, name)
            amounts[name] = parse_sum(written, money, words) if name in sums else parse_amount(written, words)
    return amounts
