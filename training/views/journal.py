"""The Calendar page: the month, the journal, its deadlines, who is free, and real time."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import member_seat, referee_seat
from campaigns.pages import changed, form_page, go_to, posted, previous_page
from campaigns.parameters import number_in
from campaigns.waiting import heavy_sum
from rules.basics.calendar import LAST_DAY, WEEK
from rules.basics.errors import RuleError
from rules.downtime.plans import MAX_TURN_DAYS
from training.forms.journal import BoardForm, EntryForm, PaceForm
from training.models import Pace
from training.queries.board import availability
from training.queries.forecasts import deadline_chances, journal_entries
from training.queries.month import Day, month_days
from training.queries.plans import in_play, shared_schedules
from training.services import journal as entries
from training.services.pace import set_pace

ENTRIES = 10


def journal(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    today, form = seat.campaign.day, BoardForm(seat, request.GET)
    day = form.cleaned_data["on"] if form.is_valid() else today
    calendar, schedules = seat.campaign.calendar, shared_schedules(seat, seat.read(in_play))
    month = calendar.month_of(number_in(request.GET, "day", day, -LAST_DAY, LAST_DAY))
    days, week = month_days(seat, schedules, month), calendar.week if calendar.weekday(month[0]) else ()
    page = Paginator(journal_entries(seat).order_by("-day", "-pk"), ENTRIES).get_page(request.GET.get("page"))
    context = {
        "title": "Calendar",
        "section": "journal",
        "form": form,
        "day": day,
        "board": availability(schedules, day),
        "month": calendar.full(month[0]).partition(" ")[2],
        "days": days,
        "week": week,
        "weeks": _in_weeks(days, len(week) or WEEK, week.index(days[0].weekday) if week else 0),
        "earlier": month[0] - 1,
        "later": month.stop,
        "page": page,
        "pace": Pace.objects.filter(campaign=seat.campaign).first(),
    }
    return render(request, "training/journal.html", context)


def _in_weeks(days: list[Day], width: int, blanks: int) -> list[list[Day | None]]:
    cells: list[Day | None] = [*[None] * blanks, *days, *[None] * (-(blanks + len(days)) % width)]
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def entry(request: HttpRequest, campaign_id: int, entry_id: int) -> HttpResponse:
    found = get_object_or_404(journal_entries(member_seat(request, campaign_id)), pk=entry_id)
    return render(request, "training/entry_page.html", {"title": found.title, "section": "journal", "entry": found})


def edit_entry(request: HttpRequest, campaign_id: int, entry_id: int | None = None) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    entry = get_object_or_404(seat.campaign.journal, pk=entry_id) if entry_id is not None else None
    marking = "deadline" in request.GET
    day = None if marking else number_in(request.GET, "day", seat.campaign.day, -LAST_DAY, LAST_DAY)
    initial = vars(entry) if entry else {"day": day, "deadline": marking}

    def save(given: dict[str, Any]) -> HttpResponse:
        entries.save_entry(seat=seat, entry_id=entry_id, **given)
        date = seat.campaign.calendar.full(given["day"])
        return changed(request, reverse("journal", args=[campaign_id]), f"Saved under {date}.")

    title = f"Change “{entry}”" if entry else "Mark a deadline" if marking else "A journal entry"
    form = EntryForm(seat, posted(request), initial=initial)
    if marking and not entry:
        for name in ("repeats", "every", "last_day"):
            del form.fields[name]
    return form_page(request, form, save, title=title, template="training/entry.html", context={"entry": entry})


@require_POST
def delete_entry(request: HttpRequest, campaign_id: int, entry_id: int) -> HttpResponse:
    entries.delete_entry(seat=referee_seat(request, campaign_id), entry_id=entry_id)
    calendar = reverse("journal", args=[campaign_id])
    from_its_page = previous_page(request).endswith(reverse("entry", args=[campaign_id, entry_id]))
    return (go_to if from_its_page else changed)(request, calendar, "The entry is deleted.")


def deadline(request: HttpRequest, campaign_id: int, entry_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    entry = get_object_or_404(journal_entries(seat), pk=entry_id)
    if not 0 < entry.day - seat.campaign.day <= MAX_TURN_DAYS:
        raise RuleError(f"Chances are worked out for days that are still ahead, by at most {MAX_TURN_DAYS:,} days.")
    with heavy_sum(seat.user):
        chances = deadline_chances(seat, shared_schedules(seat, seat.read(in_play)), entry)
    chances.sort(key=lambda each: each.chance)
    title = f"{entry}, {seat.campaign.calendar.full(entry.day)}"
    return render(request, "training/deadline.html", {"title": title, "chances": chances})


def pace(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    initial = Pace.objects.filter(campaign=seat.campaign).values().first() or {"game_days": 1}

    def save(given: dict[str, Any]) -> HttpResponse:
        set_pace(seat=seat, **given)
        return changed(request, reverse("journal", args=[campaign_id]), "Saved.")

    intro = "The planner says how many days are due, and nothing is rolled until you press. Untying forgets them."
    form = PaceForm(posted(request), initial=dict(initial))
    return form_page(request, form, save, title="Tie the clock to real time", context={"intro": intro})
