"""The one history: rolls, facts and journal entries in a single list, newest first."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from heapq import merge
from itertools import groupby, islice
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from campaigns.access import Seat
from characters.models import Character, Fact, Roll
from characters.queries import history
from training.models import JournalEntry
from training.queries.forecasts import journal_entries
from training.queries.history import attempts

VIEWS = {
    "": "Everything",
    "training": "Training",
    "dice": "Dice",
    "money": "Money",
    "growth": "Growth",
    "sheets": "Growth, wounds and study",
    "gear": "Gear",
    "journal": "Journal",
}
Row = Roll | Fact | JournalEntry


@dataclass(frozen=True)
class Wanted:
    show: str = ""
    character: Character | None = None
    first_day: int | None = None
    last_day: int | None = None
    goal: str = ""  # as is the next, for training only
    result: str = ""


class Stretch(NamedTuple):
    rows: list[Row]
    older: dict[str, int]  # where each source goes on, or empty at the end


def stretch_of(seat: Seat, wanted: Wanted, before: Mapping[str, int | None]) -> Stretch:
    """Each source is read by id from where `before` says, so that the oldest page costs what the newest does."""
    sources, read = _sources(seat, wanted), []
    span = {"day__gte": wanted.first_day, "day__lte": wanted.last_day}
    for name, rows in sources.items():
        rows = rows.filter(**{lookup: day for lookup, day in span.items() if day is not None})
        read.append([(name, row) for row in _going_on(rows, before.get(name), wanted)[: history.PAGE + 1]])
    newest = list(islice(merge(*read, key=lambda each: _when(each[1]), reverse=True), history.PAGE + 1))
    page = newest[: history.PAGE]
    older = {name: row.pk for name, row in page} if len(newest) > len(page) else {}
    return Stretch([row for _, row in page], older)


def in_runs(rows: Iterable[Row]) -> list[tuple[str, list[Any]]]:
    """Neighbours of one kind, which a page draws together."""
    return [(kind, list(run)) for kind, run in groupby(rows, lambda row: str(row._meta.model_name))]


def _when(row: Row) -> tuple[int, float]:
    return row.day, float("inf") if isinstance(row, JournalEntry) else row.revision


def _going_on(rows: QuerySet[Any], before: int | None, wanted: Wanted) -> QuerySet[Any]:
    if rows.model is JournalEntry:
        last = rows.filter(pk=before).first() if before else None
        return (rows.filter(Q(day__lt=last.day) | Q(day=last.day, pk__lt=last.pk)) if last else rows).order_by(
            "-day", "-pk"
        )
    # Adding 0 stops PostgreSQL from walking the whole site's facts by id in search of one character's few.
    sparse = rows.model is Fact and wanted.character and wanted.show != "money"
    return (rows.filter(pk__lt=before) if before else rows).order_by((F("pk") + 0 if sparse else F("pk")).desc())


def _sources(seat: Seat, wanted: Wanted) -> dict[str, QuerySet[Any]]:
    """By the name of the parameter that pages each. A source that stands alone goes by `before`."""
    whose = {"character": wanted.character} if wanted.character else {}
    rolls = history.visible_rolls(seat).filter(**whose)
    facts = Fact.objects.filter(seat.may_see(), character__campaign=seat.campaign, **whose)
    if not seat.is_referee:
        keeper = Q(character__keeper__approved=True) | Q(character__keeper__owner=seat.user)
        facts = facts.filter(Q(character__keeper=None) | keeper & Q(character__keeper__hidden=False))
    facts, entries = facts.select_related("by").annotate(who=F("character__name")), journal_entries(seat)
    if wanted.character:
        entries = entries.filter(text__icontains=f"[[{wanted.character.name}")
    if not wanted.show:
        entries = entries.filter(day__lte=seat.campaign.day)
        return {"before": rolls, "facts": facts.filter(history.MONEY | history.GROWTH), "entries": entries}
    kinds = {"money": history.MONEY, "growth": history.GROWTH, "sheets": history.SHEETS, "gear": history.OF_GEAR}
    if wanted.show in kinds:
        return {"before": facts.filter(kinds[wanted.show])}
    training = attempts(seat, goal=wanted.goal, result=wanted.result).filter(**whose)
    return {"before": {"training": training, "dice": rolls, "journal": entries}[wanted.show]}
