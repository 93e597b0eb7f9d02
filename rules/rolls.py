"""A roll as the dice log keeps it."""

from typing import NamedTuple

from rules.dice import Throw


class Rolled(NamedTuple):
    kind: str  # training, save, skill, attack, damage, hit_die, free and so on
    label: str  # what it was for, with names as they were
    dice: str  # such as 4d6 or 1d20+3
    throw: Throw
    subject: str = ""  # the key of the goal, save or skill
    target: int | None = None
    under: bool = False  # the total had to be at or under the target, not at or over
    success: bool | None = None
    chance: float | None = None
    working: str = ""  # how the target or bonus came about
    outcome: str = ""
