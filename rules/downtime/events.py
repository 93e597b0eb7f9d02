"""What happens to one character as days pass."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rules.basics.rolls import Rolled
from rules.character.facts import Change
from rules.downtime.attempts import Attempt
from rules.downtime.plans import Absence, Order, Progress
from rules.downtime.plans import Ending as Ending


class Worked(NamedTuple):
    """Unbroken days of one attempt."""

    day: int
    days: int
    order: Order
    attempt: Attempt
    before: Progress


class Away(NamedTuple):
    """Days of an absence or, without one, of lying incapacitated."""

    day: int
    days: int
    absence: Absence | None
    hit_points: tuple[int, int]  # before and after
    interrupts: bool


class Paid(NamedTuple):
    day: int
    order: Order
    attempt: Attempt


class Changed(NamedTuple):
    day: int
    changes: Sequence[Change]
    reason: str
    order: Order | None = None


class Thrown(NamedTuple):
    day: int
    rolled: Rolled
    order: Order | None = None


class Ended(NamedTuple):
    day: int
    clock: int  # the first day on which the order no longer runs
    order: Order
    outcome: Ending
    reason: str
    progress: Progress
    shortfall: tuple[int, int] | None = None  # the fee, and the purse that could not cover it


class News(NamedTuple):
    day: int
    kind: Literal["return", "recovery", "care", "debt", "warning"]
    text: str
    order: Order | None = None


Event = Worked | Away | Paid | Changed | Thrown | Ended | News
