import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from django import forms

from campaigns.fields import VersionField, validated
from campaigns.models import Campaign
from rules.basics.calendar import Calendar, Date, Leap, Moon

MAX_MONTHS = MAX_WEEKDAYS = 40
MAX_MONTH_DAYS = 400
LONGEST_NAME = 30
MAX_MOONS, MAX_LEAP_YEARS = 8, 10_000
_FESTIVAL = re.compile(r"(?<=[0-9sy)])[ ,;:(–-]+festival\)?[,;.]?$", re.IGNORECASE)
_MOON = re.compile(r"(.+?)[ ,;:]+([0-9]{1,4}(?:[.,][0-9]{1,6})?)(?: days?)?[ ,;]+full (?:on )?(.+)", re.IGNORECASE)


def whole_date(calendar: Calendar, text: str) -> Date:
    """Refuses a date without a year, which would quietly take the example's."""
    date = calendar.date(validated(lambda: calendar.parse(text)))
    if date != calendar.date(validated(lambda: calendar.parse(text, 4 * calendar.year_days + 1))):
        raise forms.ValidationError(f"Give the year too, like {calendar.full(0)}.")
    return date


class CalendarForm(forms.Form):
    """Asks for today's date, which a referee knows, and works the first day's out from it."""

    version = VersionField()
    today = forms.CharField(label="Today's date", help_text="In the months below, with its year.")
    weekday = forms.CharField(
        label="Today's weekday", required=False, help_text="Only with weekdays of your own. In a festival, the next."
    )
    months = forms.CharField(
        label="Your own months",
        required=False,
        widget=forms.Textarea({"rows": 6, "placeholder": "Frostmoon 30\nMidwinter 1 festival\nThaw 28"}),
        help_text="One a line, with its days. A “festival” is outside the week. Leave empty for Gregorian months.",
    )
    weekdays = forms.CharField(
        label="Your own weekdays",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="In order, with commas between. A week of training stays seven days.",
    )

    leap_month = forms.CharField(
        label="A leap day goes in", required=False, help_text="One of your own months. It may have 0 days otherwise."
    )
    leap_years = forms.CharField(
        label="In every so many years",
        required=False,
        max_length=40,
        help_text="“4, 100, 400” is every 4th, but not every 100th, yet every 400th.",
    )
    moons = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2, "placeholder": "The moon 29.53, full on 4 May 1632"}),
        help_text="One a line, with its days from full to full, and any date on which it is full.",
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        self.day, calendar = campaign.day, campaign.calendar
        initial: dict[str, Any] = {
            "version": campaign.version,
            "today": calendar.full(self.day),
            "months": "\n".join(
                f"{name} {days}{' festival' if month in calendar.festivals else ''}"
                for month, (name, days) in enumerate(calendar.months, 1)
            ),
            "moons": "\n".join(
                f"{moon.name} {moon.days:.10g}, full on {calendar.full(moon.full_on)}" for moon in calendar.moons
            ),
        }
        if weekdays := calendar.weekdays:
            initial["weekdays"] = ", ".join(calendar.week)
            initial["weekday"] = weekdays[calendar.weekdays_before(self.day) % len(weekdays)]
        if leap := calendar.leap:
            initial["leap_month"] = calendar.month_names[leap.month - 1]
            initial["leap_years"] = ", ".join(map(str, leap.years))
        self.festivals: list[int] = []
        super().__init__(data, initial=initial)

    def clean_months(self) -> tuple[tuple[str, int], ...]:
        lines = [" ".join(line.split()) for line in self.cleaned_data["months"].splitlines() if line.strip()]
        months = []
        for month, typed in enumerate(lines[: MAX_MONTHS + 1], 1):
            line = _FESTIVAL.sub("", typed[:200])
            if line != typed[:200]:
                self.festivals.append(month)
            found = re.fullmatch(r"(.*?[^\W\d].*?)[ ,;:=(–-]+([0-9]+)(?: days?)?\)?[,;.]?", line[:200], re.IGNORECASE)
            if not found or not (0 if month in self.festivals else 1) <= int(found[2]) <= MAX_MONTH_DAYS:
                raise forms.ValidationError(
                    f"“{line[:40]}” needs a name and then its days, from 1 to {MAX_MONTH_DAYS}, like Frostmoon 30."
                )
            if len(re.findall(r"[0-9]+ *[,;]", line[:200])) > line.endswith((",", ";")):
                raise forms.ValidationError(f"“{line[:40]}” looks like several months. Give each its own line.")
            months.append((found[1], int(found[2])))
        _check_names([name for name, _ in months], "months", MAX_MONTHS)
        if months and len(self.festivals) == len(months):
            raise forms.ValidationError("At least one month must be no festival.")
        return tuple(months)

    def clean_leap_years(self) -> tuple[int, ...]:
        years = tuple(map(int, re.findall("[0-9]+", self.cleaned_data["leap_years"])))
        in_range = all(1 < every <= MAX_LEAP_YEARS for every in years)
        if not in_range or any(longer <= shorter or longer % shorter for shorter, longer in pairwise(years)):
            raise forms.ValidationError(
                f"Give numbers from 2 to {MAX_LEAP_YEARS:,}, each a multiple of the one before."
            )
        return years

    def clean_weekdays(self) -> tuple[str, ...]:
        names = [name.strip() for name in re.split(r"[,;\t\n]", self.cleaned_data["weekdays"]) if name.strip()]
        _check_names(names, "weekdays", MAX_WEEKDAYS)
        return tuple(names)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        months, weekdays = data["months"], data["weekdays"]
        first_month = next((month for month, (_, days) in enumerate(months, 1) if days), 1)
        calendar = Calendar(Date(1632, first_month, 1), months, (), tuple(self.festivals), self._leap())
        with _under("today"):
            calendar = replace(calendar, start=whole_date(calendar, data["today"]))
        calendar = replace(calendar, start=calendar.date(-self.day))
        validated(lambda: calendar.full(self.day))
        if weekdays:
            names = [name.casefold() for name in weekdays]
            weekday = data["weekday"].casefold() or names[0]
            if weekday not in names:
                raise forms.ValidationError({"weekday": f"This is none of your weekdays: {', '.join(weekdays)}."})
            first = (names.index(weekday) - calendar.weekdays_before(self.day)) % len(names)
            calendar = replace(calendar, weekdays=weekdays[first:] + weekdays[:first], week_starts=-first % len(names))
        with _under("moons"):
            return {**data, "calendar": replace(calendar, moons=self._moons(calendar))}

    def _leap(self) -> Leap | None:
        month, years = self.cleaned_data["leap_month"].casefold(), self.cleaned_data["leap_years"]
        names = [name.casefold() for name, _ in self.cleaned_data["months"]]
        if (month or years) and month not in names:
            raise forms.ValidationError(
                {"leap_month": "Name one of your own months. The Gregorian ones leap as it is."}
            )
        if month and not years:
            raise forms.ValidationError({"leap_years": "Say how often, like 4."})
        for name, days in self.cleaned_data["months"]:
            if not days and name.casefold() != month:
                raise forms.ValidationError({"months": f"{name} has no days, and does not take the leap day."})
        return Leap(names.index(month) + 1, years) if month else None

    def _moons(self, calendar: Calendar) -> tuple[Moon, ...]:
        moons = []
        for line in [" ".join(line.split()) for line in self.cleaned_data["moons"].splitlines() if line.strip()]:
            found = _MOON.fullmatch(line[:200])
            if not found or (days := float(found[2].replace(",", "."))) < 4:
                like = f"The moon 29.53, full on {calendar.full(self.day)}"
                raise forms.ValidationError(f"“{line[:40]}” needs a name, 4 days or more, and a date, like {like}.")
            full_on = validated(partial(calendar.parse, found[3], self.day, nearest=True))
            moons.append(Moon(found[1], days, full_on))
            _check_names([moon.name for moon in moons], "moons", MAX_MOONS)
        return tuple(moons)


@contextmanager
def _under(field: str) -> Iterator[None]:
    try:
        yield
    except forms.ValidationError as error:
        raise forms.ValidationError({field: error}) from None


def _check_names(names: list[str], kind: str, most: int) -> None:
    if len(names) > most:
        raise forms.ValidationError(f"A calendar has at most {most} {kind}.")
    seen = set()
    for name in names:
        if len(name) > LONGEST_NAME:
            raise forms.ValidationError(f"“{name[:40]}” is longer than {LONGEST_NAME} characters.")
        if name.casefold() in seen:
            raise forms.ValidationError(f"Two {kind} are named {name}.")
        seen.add(name.casefold())
