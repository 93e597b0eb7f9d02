"""How a turn gets its dice: it asks, and says what for, so that the table can answer."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from rules.basics.dice import Dice, Expression, Throw


class RollKey(NamedTuple):
    """Tells one roll of a turn from every other."""

    character: int
    day: int
    kind: str
    subject: str
    dice: str


class Ask(NamedTuple):
    slot: RollKey
    expression: Expression
    label: str
    target: int | None = None
    under: bool = True  # the total must be at or under the target, not at or over


class Unanswered(Exception):
    """The dice for this ask are still to come, and its character waits for them."""

    def __init__(self, ask: Ask) -> None:
        self.ask = ask


Answer = Callable[[Ask], Throw]


def answer_from(dice: Dice | None, known: Mapping[RollKey, Throw] | None = None, *, again: bool = True) -> Answer:
    """Gives the known throws, and rolls the others, each once. Without dice, those go unanswered.

    Throws are remembered only if the same days will be lived through `again`.
    """
    throws = dict(known or {})

    def answer(ask: Ask) -> Throw:
        if ask.slot in throws:
            return throws[ask.slot]
        if dice is None:
            raise Unanswered(ask)
        throw = ask.expression.roll(dice)
        if again:
            throws[ask.slot] = throw
        return throw

    return answer
