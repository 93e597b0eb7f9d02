"""How a character means to spend their days."""

import re
from typing import Literal, NamedTuple

from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook
from rules.character.sheet import Sheet
from rules.downtime.goals import Aid, Goal, parse_goal
from rules.downtime.particulars import NO_PARTICULARS, Particulars
from rules.downtime.teachers import Lesson

MAX_ORDERS = 100
MAX_AIMS = 6
MAX_TURN_DAYS = 3660

ADVENTURE, DUTY, REST, STUDY = "adventure", "duty", "rest", "study"
LOST = "lost"  # days that an outcome has cost, which nobody books
CARRIED, AT_HOME, GONE = "carried", "home", "gone"

Ending = Literal["reached", "stopped", "halted"]


class Aim(NamedTuple):
    goal: Goal
    level: int = 1  # a spell that is known counts as 1

    def __str__(self) -> str:
        return str(self.goal) if self.goal.kind == "spell" else f"{self.goal}:{self.level}"

    @classmethod
    def named(cls, text: str) -> "Aim":
        """From `skill:stealth:5` or `spell:fly`."""
        if not (found := re.fullmatch(r"([^:]+):([^:]+)(?::([0-9]{1,4}))?", text)):
            raise RuleError(f"“{text[:60]}” is no level or spell. They are named like skill:stealth:5 and spell:fly.")
        return cls(Goal(found[1], found[2]), int(found[3] or 1))


class Choice(NamedTuple):
    """What a best plan picks for one attempt."""

    goal: Goal
    aids: tuple[Aid, ...] = ()


class Stops(NamedTuple):
    """An order ends at whichever comes first."""

    attempts: int | None = None
    on_success: bool = False
    level: int | None = None
    last_day: int | None = None
    purse_floor: int | None = None
    aims: tuple[Aim, ...] = ()  # with these it is a best plan, which picks each attempt until all are met
    budget: int = 0  # the most that a best plan spends

    @property
    def waits_for_gain(self) -> bool:
        """The dice decide how long the order lasts."""
        return self.on_success or self.level is not None or bool(self.aims)


class Progress(NamedTuple):
    attempts: int = 0  # those already rolled
    days_done: int = 0  # of the attempt under way
    paid: bool = False
    spent: int = 0  # of a best plan's budget
    choice: Choice | None = None  # a best plan's attempt under way

    def afresh(self, attempts: int = 0) -> "Progress":
        """With no attempt under way, and so many more made."""
        return Progress(self.attempts + attempts, spent=self.spent)


class Order(NamedTuple):
    id: int
    goal: Goal
    stops: Stops = Stops()
    aids: tuple[Aid, ...] = ()
    attribute: str = ""
    first_day: int | None = None
    progress: Progress = Progress()
    particulars: Particulars = NO_PARTICULARS  # of an activity
    lessons: tuple[Lesson, ...] = ()  # for a best plan to pick from


class Absence(NamedTuple):
    id: int
    kind: str
    title: str  # for study, the topic
    first_day: int
    last_day: int | None

    def covers(self, day: int) -> bool:
        return self.first_day <= day and (self.last_day is None or day <= self.last_day)

    def studies(self, topic: str) -> bool:
        return self.kind == STUDY and self.title.casefold() == topic.casefold()

    def ended_before(self, day: int, others_last_day: int | None) -> bool:
        """Whether it was over by `day`, and sooner than for the others who went."""
        if self.last_day is None or self.last_day >= day:
            return False
        return others_last_day is None or self.last_day < others_last_day

    def overlaps(self, other: "Absence") -> bool:
        return self.covers(other.first_day) or other.covers(self.first_day)


class Care(NamedTuple):
    """Medicine's long care. It is paid for whether or not the one check succeeded."""

    daily_fee: int
    helps: bool
    for_illness: bool = False  # begun for someone who could stand, so getting up does not end it


class Book(NamedTuple):
    topic: str
    foreign: bool = False
    kept: str = AT_HOME


class Investment(NamedTuple):
    name: str
    risk: str
    first_day: int


class Wage(NamedTuple):
    """So much copper for so many days. A month's is paid a day's worth at a time, and no odd copper is lost."""

    key: str
    name: str
    copper: int
    days: int
    first_day: int
    last_day: int | None = None

    def days_in(self, day: int, days: int) -> int:
        return self._served(day + days) - self._served(day)

    def due(self, day: int, days: int) -> int:
        return self.copper * self._served(day + days) // self.days - self.copper * self._served(day) // self.days

    def _served(self, clock: int) -> int:
        return max(0, (clock if self.last_day is None else min(clock, self.last_day + 1)) - self.first_day)


class Plan(NamedTuple):
    """One character on the sheet's day, with their queue of orders."""

    id: int
    name: str
    sheet: Sheet
    orders: tuple[Order, ...] = ()
    absences: tuple[Absence, ...] = ()
    care: Care | None = None
    books: tuple[Book, ...] = ()
    investments: tuple[Investment, ...] = ()
    flat_hit_points: bool = False
    pays_keep: bool = True
    wages: tuple[Wage, ...] = ()

    def free_from(self, day: int) -> int | None:
        """The first day from `day` on without an absence; None if one has no end."""
        for absence in sorted(self.absences, key=lambda absence: absence.first_day):
            if absence.covers(day):
                if absence.last_day is None:
                    return None
                day = absence.last_day + 1
        return day


def parse_aim(book: Rulebook, text: str) -> Aim:
    aim = Aim.named(text)
    parse_goal(book, str(aim.goal))
    return aim
