"""How a game hires retainers: the `[hiring]` table of a rules file, and the two ways of reading it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from rules.basics.dice import parse_expression
from rules.basics.errors import RuleError
from rules.book.entries import Count, Level, Name, Price, Signed

MAX_SHARE = 99

_Share = Annotated[float, Field(ge=0, le=MAX_SHARE)]
_Dice = Annotated[str, Field(max_length=40)]


@dataclass(frozen=True)
class Answer:
    from_total: Signed
    answer: Literal["no", "again", "yes"]
    loyalty: Signed = 0  # added to the retainer's


@dataclass(frozen=True)
class LoyaltyRow:
    from_total: Signed
    loyalty: Count


@dataclass(frozen=True)
class ScoreRow:
    from_score: Signed
    reaction: Signed
    loyalty: Count
    most: Count  # retainers at one time


@dataclass(frozen=True)
class Job:
    """What someone is hired as, with the usual terms."""

    name: Name
    day: Price = 0
    month: Price = 0
    share: _Share = 0
    level: Level = 0  # of a stranger who answers the call


@dataclass(frozen=True)
class Hiring:
    dice: _Dice = "2d6"
    attribute: str = ""
    skill: str = ""  # each level past the first adds 1
    half_again: Signed = 0  # for half as much pay again
    each_tenth_less: Signed = 0
    answers: Annotated[tuple[Answer, ...], Field(min_length=1, max_length=50)] = (Answer(0, "no"), Answer(7, "yes"))
    loyalties: Annotated[tuple[LoyaltyRow, ...], Field(min_length=1, max_length=50)] = (LoyaltyRow(0, 7),)
    scores: Annotated[tuple[ScoreRow, ...], Field(max_length=50)] = ()
    most: Count = 0  # retainers at one time, where the score does not say; 0 for no limit
    check: _Dice = "2d6"  # holds at or under loyalty
    month_days: Annotated[int, Field(ge=1, le=365)] = 30
    xp_share: _Share = 0  # of a retainer who has any share; 0 for the same as of treasure
    xp_percent: Annotated[int, Field(ge=0, le=100)] = 100  # how much of it they keep
    animal_hit_points: Annotated[int, Field(ge=1, le=999)] = 9
    animal_damage: _Dice = "1d6"
    jobs: Annotated[tuple[Job, ...], Field(min_length=1, max_length=100)] = (Job("Retainer", share=0.5),)


Row = TypeVar("Row", Answer, LoyaltyRow, ScoreRow)


def row_for(rows: Sequence[Row], value: int) -> Row:
    """Each row holds from its number up. The first also holds below it."""
    return next((row for row in reversed(rows) if _start(row) <= value), rows[0])


def _start(row: Answer | LoyaltyRow | ScoreRow) -> int:
    return row.from_score if isinstance(row, ScoreRow) else row.from_total


@dataclass(frozen=True)
class RolledLoyalty:
    """The attribute's usual modifier counts, and a second roll sets the loyalty."""

    hiring: Hiring

    def reaction(self, score: int, modifier: int) -> int:
        return modifier

    def set_loyalty(self, score: int) -> int | None:
        """None where it is rolled."""
        return None

    def most(self, score: int) -> int | None:
        return self.hiring.most or None


class LoyaltyByScore(RolledLoyalty):
    """The employer's score gives the reaction, the loyalty and the limit."""

    def reaction(self, score: int, modifier: int) -> int:
        return row_for(self.hiring.scores, score).reaction

    def set_loyalty(self, score: int) -> int | None:
        return row_for(self.hiring.scores, score).loyalty

    def most(self, score: int) -> int | None:
        return row_for(self.hiring.scores, score).most


HIRING = {"rolled": RolledLoyalty, "by_score": LoyaltyByScore}


def hiring_problems(hiring: Hiring, behaviour: str) -> Iterator[str]:
    for name in ("dice", "check", "animal_damage"):
        try:
            dice = parse_expression(getattr(hiring, name))
        except RuleError as error:
            yield f"{name}: {error}"
            continue
        if name != "animal_damage" and (len(dice.pools) != 1 or dice.least < 0 or dice.most > 100):
            yield f"{name}: it is one kind of die, like 2d6, and comes to between 0 and 100."
    for name in ("answers", "loyalties", "scores"):
        if any(_start(lower) >= _start(higher) for lower, higher in pairwise(getattr(hiring, name))):
            yield f"{name}: each row must begin higher than the one before."
    if "again" in (hiring.answers[0].answer, hiring.answers[-1].answer):
        yield "answers: the first and the last are yes or no, or the rolling might never end."
    if behaviour == "by_score" and not (hiring.scores and hiring.attribute):
        yield "scores: hiring by score needs an attribute and its scores."
    if len({job.name.casefold() for job in hiring.jobs}) < len(hiring.jobs):
        yield "jobs: two have the same name."
