"""What falls on each day of one month."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Count, Q
from django.urls import reverse

from campaigns.access import Seat
from characters.access import may_play
from characters.models import Roll
from characters.queries.retainers import wages_from
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import visible_characters
from rules.basics.calendar import WEEK
from rules.basics.words import counted
from rules.downtime.outlook import Stint, outlook
from training.models import Absence
from training.queries.forecasts import journal_entries
from training.queries.plans import Schedule

ROLLS_AHEAD = 400  # days. Further off, little is still as it is booked.
NAMED = 3
MOON_MARKS = {"full": "○", "last quarter": "◑", "new": "●", "first quarter": "◐"}


class Mark(NamedTuple):
    look: str  # CSS classes
    text: str
    href: str = ""
    detail: str = ""


class Day(NamedTuple):
    day: int
    number: int
    weekday: str
    moons: list[tuple[str, str]]  # a sign, and its words
    marks: list[Mark]


def month_days(seat: Seat, schedules: Sequence[Schedule], days: range) -> list[Day]:
    calendar, marks = seat.campaign.calendar, defaultdict(list)
    found = _entries(seat, days), _absences(seat, days), _rolls(seat, schedules, days), _wages(seat, schedules, days)
    for day, mark in (each for source in found for each in source):
        marks[day].append(mark)
    return [
        Day(
            day,
            number,
            calendar.weekday(day),
            [(MOON_MARKS[phase], f"{moon.name}: {phase}") for moon in calendar.moons if (phase := moon.phase(day))],
            marks[day],
        )
        for number, day in enumerate(days, 1)
    ]


def _names(names: Sequence[str]) -> str:
    return ", ".join(names[:NAMED]) + (f" and {len(names) - NAMED} more" if len(names) > NAMED else "")


def _entries(seat: Seat, days: range) -> Iterator[tuple[int, Mark]]:
    calendar = seat.campaign.calendar
    for entry in journal_entries(seat).filter(Q(day__gte=days[0]) | ~Q(repeats=""), day__lte=days[-1]).defer("text"):
        text = f"{'⚑ ' if entry.deadline else '↻ ' if entry.repeats else ''}{entry}"
        mark = Mark(
            "deadline" if entry.deadline else "entry", text, entry.get_absolute_url(), "secret" if entry.secret else ""
        )
        yield from ((day, mark) for day in days if entry.falls_on(calendar, day))


def _absences(seat: Seat, days: range) -> Iterator[tuple[int, Mark]]:
    """Those who are away together share a mark. It is told in full where it begins."""
    during = Q(last_day=None) | Q(last_day__gte=days[0])
    absences = Absence.objects.filter(during, character__in=visible_characters(seat), first_day__lte=days[-1])
    companies = defaultdict(list)
    columns = "title", "first_day", "last_day", "expedition", "character__name"
    for *company, name in absences.order_by("first_day", "pk").values_list(*columns):
        companies[tuple(company)].append(name)
    for (title, first, last, expedition), names in companies.items():
        href = reverse("expedition", args=[seat.campaign.pk, expedition]) if expedition else ""
        look, until = (
            "expedition" if expedition else "away",
            "no end set" if last is None else f"to {seat.campaign.calendar.short(last)}",
        )
        first, last = max(first, days[0]), days[-1] if last is None else min(last, days[-1])
        yield first, Mark(look, title, href, f"{_names(names)}, {until}")
        yield from ((day, Mark(f"{look} goes-on", title)) for day in range(first + 1, last + 1))


def _rolls(seat: Seat, schedules: Sequence[Schedule], days: range) -> Iterator[tuple[int, Mark]]:
    """Those that were made, and those that are due if all goes as the planner shows."""
    campaign, due = seat.campaign, defaultdict(list)
    made = Roll.objects.filter(seat.may_see(), campaign=campaign, kind="training", voided=False)
    for day, count in made.filter(day__range=(days[0], days[-1])).values_list("day").annotate(Count("pk")):
        that_day = dict.fromkeys(("first_day", "last_day"), campaign.calendar.full(day))
        yield (
            day,
            Mark("rolled", f"{counted(count, 'attempt')} made", reverse("log", args=[campaign.pk], query=that_day)),
        )
    ahead = days.stop - campaign.day
    for character, plan, _ in schedules if 0 < ahead <= ROLLS_AHEAD else ():
        for stint in outlook(plan, ahead).stretches if plan.orders and plan.sheet.condition != "dead" else ():
            if isinstance(stint, Stint) and stint.rolls:
                due[stint.first_day + stint.days - 1].append(character.name)
    for day, names in due.items():
        week = {"week": (day - campaign.day) // WEEK}
        href = reverse("planner", args=[campaign.pk], query=week)
        yield day, Mark("due", f"{counted(len(names), 'attempt')} due", href, _names(names))


def _wages(seat: Seat, schedules: Sequence[Schedule], days: range) -> Iterator[tuple[int, Mark]]:
    """They are paid by the day, so each is shown where it begins and ends, and the month's sum on its last day."""
    employers = [each.character.pk for each in schedules if may_play(seat, each.character)]
    wages = [wage for owed in wages_from(seat.campaign, employers, days[0]).values() for wage in owed]
    for wage in wages:
        yield wage.first_day, Mark("wages", "Wages begin", detail=wage.name)
        if wage.last_day is not None:
            yield wage.last_day, Mark("wages", "Wages end", detail=wage.name)
    if copper := sum(wage.due(days[0], len(days)) for wage in wages):
        names = _names(list(dict.fromkeys(wage.name for wage in wages if wage.days_in(days[0], len(days)))))
        yield (
            days[-1],
            Mark("wages", f"The month’s wages: {rulebook_of(seat.campaign).money.show(copper)}", detail=names),
        )
