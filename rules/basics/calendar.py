"""Labels for day numbers. Day 0 is the campaign's first day."""

import datetime
import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import floor
from typing import NamedTuple

from rules.basics.errors import RuleError

WEEK = 7
MAX_YEAR = 99_999
LAST_DAY = 30_000_000

_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
# The Gregorian calendar repeats, weekdays included, which carries `datetime` past its years 1 to 9999.
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146_097
_LEAP_GAP = 8  # years, at most
PHASES = ("full", "last quarter", "new", "first quarter")
REPEATS = ("day", "week", "month", "year")


class Date(NamedTuple):
    year: int
    month: int  # from 1
    day: int


class Leap(NamedTuple):
    """`(2, (4, 100, 400))`: month 2 has a day more in every 4th year, but not every 100th, yet every 400th."""

    month: int
    years: tuple[int, ...]  # each a multiple of the one before

    def days_before(self, year: int) -> int:
        """Counted from year 0."""
        return sum(-(-year // every) * (-1 if place % 2 else 1) for place, every in enumerate(self.years))

    def days_in(self, year: int, month: int) -> int:
        return self.days_before(year + 1) - self.days_before(year) if month == self.month else 0


class Moon(NamedTuple):
    name: str
    days: float  # from full to full
    full_on: int

    def phase(self, day: int) -> str:
        """One of `PHASES` if the moon reaches it on that day, and otherwise empty."""
        at_dawn, at_dusk = (floor((day - self.full_on + half) * 4 / self.days) for half in (-0.5, 0.5))
        return PHASES[at_dusk % 4] if at_dusk > at_dawn else ""


@dataclass(frozen=True)
class Calendar:
    """Gregorian, unless the campaign has months of its own."""

    start: Date
    months: tuple[tuple[str, int], ...] = ()  # name and days
    weekdays: tuple[str, ...] = ()  # from the weekday of day 0
    festivals: tuple[int, ...] = ()  # the months, from 1, whose days are outside the week
    leap: Leap | None = None
    moons: tuple[Moon, ...] = ()
    week_starts: int = 0  # the place in `weekdays` of the one that a grid begins with

    @property
    def month_names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.months) or _MONTHS

    @property
    def year_days(self) -> int:
        """Of a common year."""
        return sum(days for _, days in self.months) or 365

    def date(self, day: int) -> Date:
        return _date(self, day)

    def day_of(self, date: Date) -> int:
        return self._ordinal(date) - self._ordinal(self.start)

    def weekday(self, day: int) -> str:
        if self.festivals and self.date(day).month in self.festivals:
            return ""
        if self.weekdays:
            return self.weekdays[self.weekdays_before(day) % len(self.weekdays)]
        return "" if self.months else _WEEKDAYS[(self._ordinal(self.start) + day) % WEEK]

    @property
    def week(self) -> tuple[str, ...]:
        """The weekdays as a grid has them. Months of one's own have none unless they are given."""
        return self.weekdays[self.week_starts :] + self.weekdays[: self.week_starts] or (
            () if self.months else _WEEKDAYS
        )

    def weekdays_before(self, day: int) -> int:
        """The days from day 0 on that are in no festival."""
        return day - self._festival_days(self.date(day)) + self._festival_days(self.start) if self.festivals else day

    def month_days(self, year: int, month: int) -> int:
        if self.months:
            return self.months[month - 1][1] + (self.leap.days_in(year, month) if self.leap else 0)
        return monthrange((year - 1) % _CYCLE_YEARS + 1, month)[1]

    def month_of(self, day: int) -> range:
        year, month, within = self.date(day)
        return range(day - within + 1, day - within + 1 + self.month_days(year, month))

    def recurs(self, first: int, unit: str, every: int, day: int) -> bool:
        """Whether what began on `first`, and comes back `every` so many of a `unit`, falls on `day`.

        What is dated past a short month's end falls on its last day. Weeks and months pass over festivals.
        """
        if day <= first or unit == "day":
            return day >= first and (day - first) % every == 0
        began, date = self.date(first), self.date(day)
        same_date = date.day == min(began.day, self.month_days(date.year, date.month))
        if unit == "year":
            return same_date and date.month == began.month and (date.year - began.year) % every == 0
        if date.month in self.festivals:
            return False
        if unit == "week":
            return (self.weekdays_before(day) - self.weekdays_before(first)) % (every * (len(self.week) or WEEK)) == 0
        return same_date and (self._months_before(date) - self._months_before(began)) % every == 0

    def long(self, day: int) -> str:
        """`Thursday, 1 April 1632`"""
        return ", ".join(filter(None, (self.weekday(day), self.full(day))))

    def full(self, day: int) -> str:
        """`1 April 1632`"""
        date = self.date(day)
        return f"{date.day} {self.month_names[date.month - 1]} {date.year}"

    def short(self, day: int) -> str:
        """`1 Apr`"""
        date = self.date(day)
        return f"{date.day} {self.months[date.month - 1][0] if self.months else _MONTHS[date.month - 1][:3]}"

    def span(self, first: int, last: int) -> str:
        """`25–31 March 1632`"""
        start, end = self.date(first), self.date(last)
        if first == last:
            return self.full(last)
        if start[:2] == end[:2]:
            return f"{start.day}–{self.full(last)}"
        opening = self.full(first)
        return f"{opening.rpartition(' ')[0] if start.year == end.year else opening} – {self.full(last)}"

    def relabel(self, text: str, new: "Calendar") -> str:
        """`text`, with each date that `full` wrote put into the `new` calendar."""
        names = "|".join(map(re.escape, sorted(self.month_names, key=len, reverse=True)))

        def relabelled(found: re.Match[str]) -> str:
            try:
                return new.full(self.day_of(Date(int(found[3]), self.month_names.index(found[2]) + 1, int(found[1]))))
            except RuleError:
                return found[0]

        return re.sub(rf"\b([0-9]{{1,4}}) ({names}) (-?[0-9]{{1,6}})\b", relabelled, text)

    def parse(self, text: str, today: int = 0, *, past: bool = False, nearest: bool = False) -> int:
        """Read `3 June 1632`, `June 3rd` or `1632-06-03`.

        Without a year it is the next such date from `today` on, the last (`past`), or the `nearest` on either side.
        """
        plain = " ".join(text.casefold().replace(",", " ").split())
        if iso := re.fullmatch(r"(-?[0-9]{3,6})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", plain):
            return self.day_of(Date(int(iso[1]), int(iso[2]), int(iso[3])))
        month, rest = self._find_month(plain[:200])
        numbers = [int(number) for number in re.findall(r"(?:(?<= )-)?[0-9]+", rest)]
        if month in self.festivals and self.months[month - 1][1] <= 1 and len(numbers) < 2:
            # A festival of one day needs no number: `Midwinter 1492`.
            numbers = [1, *numbers] if not numbers or abs(numbers[0]) > 2 else numbers
        if not month or len(numbers) not in (1, 2):
            raise RuleError(f"“{text[:40]}” is not a date that can be read. Write it like {self.full(today)}.")
        if len(numbers) == 2:
            return self.day_of(Date(numbers[1], month, numbers[0]))
        days = self._days_around(today, month, numbers[0])
        sensible = days if nearest else [day for day in days if (day <= today if past else day >= today)]
        return min(sensible or days, key=lambda day: (abs(day - today), -day))

    def _days_around(self, today: int, month: int, day: int) -> list[int]:
        """That day of the month in the years around `today`, as far as it takes to meet a leap day."""
        year, days = self.date(today).year, []
        for each in range(year - _LEAP_GAP, year + _LEAP_GAP + 1):
            with suppress(RuleError):
                days.append(self.day_of(Date(each, month, day)))
        return days or [self.day_of(Date(year, month, day))]

    def _find_month(self, plain: str) -> tuple[int, str]:
        names = [name.casefold() for name in self.month_names]
        for name in sorted(names, key=len, reverse=True):
            if found := re.search(rf"(?<![^\W\d]){re.escape(name)}(?![^\W\d])", plain):
                return names.index(name) + 1, f"{plain[: found.start()]} {plain[found.end() :]}"
        for word in reversed(re.findall(r"[^\W\d]{3,}", plain)):
            matches = [index for index, name in enumerate(names, 1) if name.startswith(word)]
            if len(matches) == 1:
                return matches[0], plain.replace("-", " ")
        return 0, plain

    def _new_year(self, year: int) -> int:
        return year * self.year_days + (self.leap.days_before(year) if self.leap else 0)

    def _festival_days(self, before: Date) -> int:
        """Since year 0."""
        days = before.year * sum(self.months[month - 1][1] for month in self.festivals)
        if self.leap and self.leap.month in self.festivals:
            days += self.leap.days_before(before.year)
        days += sum(self.month_days(before.year, month) for month in self.festivals if month < before.month)
        return days + (before.day - 1 if before.month in self.festivals else 0)

    def _months_before(self, date: Date) -> int:
        ordinary = len(self.month_names) - len(self.festivals)
        return date.year * ordinary + date.month - sum(month < date.month for month in self.festivals)

    def _ordinal(self, date: Date) -> int:
        if abs(date.year) > MAX_YEAR:
            raise RuleError(f"Years run to {MAX_YEAR:,}.")
        if not 1 <= date.month <= len(self.month_names):
            raise RuleError(f"The year has {len(self.month_names)} months, so there is no month {date.month}.")
        missing = RuleError(f"There is no {date.day} {self.month_names[date.month - 1]} in {date.year}.")
        if self.months:
            if not 1 <= date.day <= self.month_days(date.year, date.month):
                raise missing
            earlier = sum(self.month_days(date.year, month) for month in range(1, date.month))
            return self._new_year(date.year) + earlier + date.day - 1
        cycles, year = divmod(date.year - 1, _CYCLE_YEARS)
        try:
            return cycles * _CYCLE_DAYS + datetime.date(year + 1, date.month, date.day).toordinal() - 1
        except (ValueError, OverflowError):
            raise missing from None


@lru_cache(maxsize=8192)
def _date(calendar: Calendar, day: int) -> Date:
    ordinal = calendar._ordinal(calendar.start) + day
    if not calendar.months:
        cycles, within = divmod(ordinal, _CYCLE_DAYS)
        date = datetime.date.fromordinal(within + 1)
        return Date(date.year + cycles * _CYCLE_YEARS, date.month, date.day)
    cycle = calendar.leap.years[-1] if calendar.leap else 1
    year = ordinal * cycle // calendar._new_year(cycle)
    while calendar._new_year(year) > ordinal:
        year -= 1
    while calendar._new_year(year + 1) <= ordinal:
        year += 1
    month, within = 1, ordinal - calendar._new_year(year)
    while within >= (days := calendar.month_days(year, month)):
        month, within = month + 1, within - days
    return Date(year, month, within + 1)
