"""Days on which nobody trains."""

from collections.abc import Sequence

from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.bulk import update_instances
from campaigns.services.locking import next_version
from characters.services.recorder import Recorder, open_recorder
from rules.basics.errors import RuleError
from rules.downtime.booking import check_absence
from training.models import Absence
from training.queries.expeditions import company_of
from training.queries.plans import load_schedules
from training.services.companies import drop_if_empty, follow_change, gather_expeditions


def book_absence(
    *, seat: Seat, character_ids: Sequence[int], kind: str, title: str, first_day: int, last_day: int | None
) -> list[Absence]:
    """For all of them or, if one has a clash, for none. Without a last day it is open-ended."""
    with open_recorder(seat) as recorder:
        _check_right(seat, kind)
        check_not_past(recorder, first_day)
        absences = [
            Absence(
                character=recorder.character(key),
                kind=kind,
                title=title or Absence.Kind(kind).label,
                first_day=first_day,
                last_day=last_day,
            )
            for key in dict.fromkeys(character_ids)
        ]
        check_clashes(recorder, absences)
        booked = Absence.objects.filter(pk__in=[each.pk for each in Absence.objects.bulk_create(absences)])
        gather_expeditions(booked)
        return list(booked.order_by("pk"))


def change_absence(
    *,
    seat: Seat,
    absence_id: int,
    title: str,
    first_day: int,
    last_day: int | None,
    together: bool = False,
    version: int | None = None,
) -> None:
    """With `together`, for everyone who is booked for the same thing. Days already spent stay as they were."""
    with open_recorder(seat) as recorder:
        chosen = _load(recorder, absence_id)
        next_version(chosen, version)
        if first_day != chosen.first_day:
            check_not_past(recorder, min(first_day, chosen.first_day))
        if last_day != chosen.last_day:
            check_not_past(recorder, min(day for day in (last_day, chosen.last_day) if day is not None) + 1)
        absences = _company(recorder, chosen, together)
        for absence in absences:
            if not absence.as_planned().ended_before(recorder.campaign.day, chosen.last_day):
                absence.last_day = last_day
            absence.title, absence.first_day = title or absence.title, first_day
            absence.version += 1
        check_clashes(recorder, absences)
        update_instances(Absence, absences, ["title", "first_day", "last_day", "version"])
        follow_change(absences)


def end_absence(*, seat: Seat, absence_id: int, together: bool = False) -> None:
    """Cancel it or, if it has begun, make yesterday its last day."""
    with open_recorder(seat) as recorder:
        today = recorder.campaign.day
        for absence in _company(recorder, _load(recorder, absence_id), together):
            if absence.first_day >= today:
                absence.delete()
                drop_if_empty(absence.expedition_id)
            elif absence.last_day is None or absence.last_day >= today:
                absence.last_day = today - 1
                next_version(absence, None)
                absence.save()


def check_clashes(recorder: Recorder, absences: Sequence[Absence]) -> None:
    schedules = load_schedules(recorder.seat, [absence.character for absence in absences], whole=True)
    refusals = []
    for absence, schedule in zip(absences, schedules, strict=True):
        try:
            check_absence(schedule.plan, absence.as_planned(), recorder.campaign.calendar)
        except RuleError as error:
            refusals.append(str(error))
    if refusals:
        raise RuleError(" ".join(dict.fromkeys(refusals)))


def check_not_past(recorder: Recorder, day: int) -> None:
    if day < recorder.campaign.day:
        today = recorder.campaign.calendar.full(recorder.campaign.day)
        raise RuleError(f"The days before {today} have been spent. To change them, undo the turn first.")


def _load(recorder: Recorder, absence_id: int) -> Absence:
    absence = get_object_or_404(Absence, pk=absence_id, character__campaign=recorder.campaign)
    recorder.character(absence.character_id)
    _check_right(recorder.seat, absence.kind)
    return absence


def _company(recorder: Recorder, absence: Absence, together: bool) -> list[Absence]:
    company = company_of(absence)
    return list(company if together and recorder.seat.is_referee else company.filter(pk=absence.pk))


def _check_right(seat: Seat, kind: str) -> None:
    if kind == Absence.Kind.ADVENTURE and not seat.is_referee:
        raise RuleError("Adventures are the referee's to book and to change.")
