"""What is known of a character: changes that add up to a tally, from which the sheet is derived.

Every change is an amount added under a kind and a key. Sums do not depend on order, so voiding any
change needs no replay.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from rules.book import entries

THIRDS = 3  # skills are stored in thirds of a level, which are the d20 option's points
MAX_THIRDS = 15
MAX_PERCENT = 199
MAX_SKILL = entries.MAX_SKILL
MAX_LEVEL = entries.MAX_LEVEL
LOWEST_SCORE = -10
HIGHEST_SCORE = 99
MAX_HIT_POINTS = 9_999
MAX_XP = 1_000_000_000


class Kind(StrEnum):
    SCORE = "score"  # key: attribute
    BOOST = "boost"  # a score changed for a time; key: attribute:last day, or attribute: if open-ended
    LEVEL = "level"  # key: path
    PEAK = "peak"  # highest level ever held; key: path, or empty for the character's level
    UNSAVED = "unsaved"  # levels that leave the saves alone; key: path
    OWED_DIE = "owed_die"  # hit dice left for the referee to award; key: path:character level
    HIT_POINTS = "hit_points"  # the maximum
    WOUNDS = "wounds"
    STABILISED = "stabilised"  # until the next wound
    DEATH = "death"  # by decree, whatever the hit points
    SKILL = "skill"  # thirds above level 1; key: skill
    STEPS = "steps"  # training successes towards the next Specialist level
    POINTS = "points"  # thirds granted; key: the Specialist level that brought them
    SPENT = "spent"  # thirds spent; key: level:skill, or level:save/save
    SAVE = "save"  # a bonus; key: save
    MARK = "mark"  # field experience; key: save:made or save:failed
    ADJUST = "adjust"  # the referee's correction; key: a combat figure
    MODIFIER = "modifier"  # of an item in use; key: figure:the item's name
    ITEM = "item"  # a quantity; key: the item's name (see `items` for a second line of that name)
    CHARGES = "charges"  # of a wand or staff; key: the item's
    REMOVED = "removed"  # the line was struck off the sheet; key: the item's
    OWNED = "owned"  # a beast, vehicle or house is there while it has 1; key: what it is, such as Mule
    PERK = "perk"  # key: slot:perk
    SPELL = "spell"  # key: spell
    BOOK = "book"  # key: topic
    INVESTED = "invested"  # copper; key: the investment's name
    PROJECT = "project"  # steps made; key: its name, casefolded
    DAYS_LOST = "days_lost"  # that are still to pass
    QUESTION = "question"  # left to the referee, whose answer is a -1; key: day:number
    OWED = "owed"  # copper, of wages that could not be paid; key: the retainer's
    RETAINER = "retainer"  # won by an activity; key: their name
    XP = "xp"
    COIN = "coin"  # copper


ITEM_KINDS = frozenset((Kind.ITEM, Kind.CHARGES, Kind.REMOVED))


class Change(NamedTuple):
    kind: Kind
    key: str
    amount: int
    note: str = ""  # what the history shows, such as "Stealth 3 → 4"; empty for bookkeeping


Totals = dict[str, dict[str, int]]


class Tally:
    """Changes summed by kind and key. Immutable, and without zero entries."""

    __slots__ = ("totals",)

    def __init__(self, totals: Totals | None = None) -> None:
        self.totals: Totals = totals or {}

    def get(self, kind: Kind, key: str = "") -> int:
        amounts = self.totals.get(kind)
        return amounts.get(key, 0) if amounts else 0

    def of(self, kind: Kind) -> Mapping[str, int]:
        return self.totals.get(kind) or {}

    def plus(self, changes: Iterable[Change]) -> "Tally":
        touched: Totals = {}
        for kind, key, amount, _ in changes:
            if (amounts := touched.get(kind)) is None:
                amounts = touched[str(kind)] = dict(self.totals.get(kind, ()))
            if total := amounts.pop(key, 0) + amount:
                amounts[key] = total
        return Tally({kind: amounts for kind, amounts in (self.totals | touched).items() if amounts})


def rests_on(later: Change, earlier: Change) -> bool:
    """Whether a later change makes no sense once an earlier gain is taken back."""
    if earlier.kind in ITEM_KINDS:
        return later.kind in ITEM_KINDS and later.key == earlier.key and _needs_the_item(later, earlier)
    if earlier.amount <= 0:
        return False
    if earlier.kind is Kind.OWNED:
        return True
    if earlier.kind is Kind.POINTS:
        spent = later.kind is Kind.SPENT and later.key.partition(":")[0] == earlier.key
        return spent or (later[:2] == earlier[:2] and later.amount < 0)
    if earlier.kind in (Kind.LEVEL, Kind.PEAK, Kind.SKILL):
        return later[:2] == earlier[:2]
    if earlier.kind in (
        Kind.HIT_POINTS,
        Kind.OWED_DIE,
        Kind.STEPS,
        Kind.MARK,
        Kind.BOOST,
        Kind.BOOK,
        Kind.INVESTED,
        Kind.DEATH,
        Kind.STABILISED,
        Kind.DAYS_LOST,
        Kind.QUESTION,
        Kind.OWED,
    ):
        return later[:2] == earlier[:2] and later.amount < 0
    return earlier.kind is Kind.SPELL and later[:2] == earlier[:2]


def _needs_the_item(later: Change, earlier: Change) -> bool:
    """Removing or renaming a line counted all that it then held, so it rests on a loss as much as on a gain."""
    if later.kind is Kind.REMOVED:
        return True
    if earlier.amount <= 0:
        return False
    if later.kind is earlier.kind:
        return later.amount < 0
    return (earlier.kind, later.kind) == (Kind.ITEM, Kind.CHARGES)
