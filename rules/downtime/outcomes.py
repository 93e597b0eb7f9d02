"""An attempt has weighted outcomes, and an outcome has effects. Training and activities both keep to this."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from rules.basics.dice import Dice, Expression, Throw
from rules.basics.rolls import Rolled
from rules.character.facts import Change


class Outcome(NamedTuple):
    text: str
    chance: float
    success: bool
    effects: str = ""  # in words, with the dice still to roll
    place: int = 0  # in the activity's list


class Conclusion(NamedTuple):
    """An attempt as the dice had it."""

    success: bool
    changes: list[Change]
    rolls: list[Rolled]  # the attempt's own line of the log comes first
    reason: str
    cost: int = 0  # copper that was rolled for, and is paid now


class Roller(Protocol):
    """Where an attempt gets real dice."""

    @property
    def hit_dice(self) -> Dice | None:
        """None if the character's hit points are flat. It logs its own rolls."""

    def throw(
        self, kind: str, subject: str, dice: Expression, label: str, target: int | None = None, under: bool = True
    ) -> Throw: ...

    def draw(self, table: str, subject: str) -> list[Rolled]:
        """The rolls of one draw, of which the first tells the result. There are none if no row is left."""


def likeliest(outcomes: Sequence[Outcome], success: bool) -> Outcome:
    """Of the successes or of the failures, if the attempt can have any."""
    return max(outcomes, key=lambda each: (each.success == success, each.chance))
