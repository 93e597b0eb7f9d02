"""A roll as the dice log keeps it."""

from typing import NamedTuple

from rules.basics.dice import Dice, Throw
from rules.basics.errors import RuleError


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
    effects: str = ""  # what an activity's outcome came to
    drawn: str = ""  # the mark of a table's row


class KeptDice:
    """Dice that keep their throws for the log. `face` is a single die that was rolled at the table."""

    def __init__(self, dice: Dice, kind: str, label: str, face: int | None = None) -> None:
        self.dice, self.kind, self.label, self.face = dice, kind, label, face
        self.rolls: list[Rolled] = []

    def roll(self, count: int, sides: int) -> tuple[int, ...]:
        if self.face and self.face > sides:
            raise RuleError(f"A d{sides} cannot show {self.face}.")
        faces = (self.face,) if self.face else self.dice.roll(count, sides)
        throw = Throw(faces, sum(faces), typed=bool(self.face))
        self.rolls.append(Rolled(self.kind, self.label, f"{count}d{sides}", throw))
        return faces


def hit_dice_from(dice: Dice, face: int | None = None) -> KeptDice:
    return KeptDice(dice, "hit_die", "Hit die", face)
