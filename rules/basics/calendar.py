"""Labels for day numbers. Day 0 is the campaign's first day."""

import datetime
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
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


class Date(NamedTuple):
    year: int
    month: int  # from 1
    day: int


@dataclass(frozen=True)
class Calendar:
    """Gregorian, unless the campaign has months of its own."""

    start: Date
    months: tuple[tuple[str, int], ...] = ()  # name and days
    weekdays: tuple[str, ...] = ()  # from the weekday of day 0

    @property
    def month_names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.months) or _MONTHS

    @property
    def year_days(self) -> int:
        return sum(days for _, days in self.months) or 365

    def date(self, day: int) -> Date:
        return _date(self, day)

    def day_of(self, date: Date) -> int:
        return self._ordinal(date) - self._ordinal(self.start)

    def weekday(self, day: int) -> str:
        if self.weekdays:
            return self.weekdays[day % len(self.weekdays)]
        return "" if self.months else _WEEKDAYS[(self._ordinal(self.start) + day) % WEEK]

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

    def _ordinal(self, date: Date) -> int:
        if abs(date.year) > MAX_YEAR:
            raise RuleError(f"Years run to {MAX_YEAR:,}.")
        if not 1 <= date.month <= len(self.month_names):
            raise RuleError(f"The year has {len(self.month_names)} months, so there is no month {date.month}.")
        missing = RuleError(f"There is no {date.day} {self.month_names[date.month - 1]} in {date.year}.")
        if self.months:
            if not 1 <= date.day <= self.months[date.month - 1][1]:
                raise missing
            return date.year * self.year_days + sum(d for _, d in self.months[: date.month - 1]) + date.day - 1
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
    year, within = divmod(ordinal, calendar.year_days)
    month = 0
    while within >= calendar.months[month][1]:
        within -= calendar.months[month][1]
        month += 1
    return Date(year, month + 1, within + 1)
