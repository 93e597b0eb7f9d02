"""The calendar with its journal, and the list of tutors."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import member_seat, referee_seat
from campaigns.pages import changed, form_page, posted
from characters.queries.rulebook import rulebook_of
from rules.basics.errors import RuleError
from rules.downtime.plans import MAX_TURN_DAYS
from training.forms.choices import goal_choices
from training.forms.setting import WHOLE_KINDS, BoardForm, EntryForm, PaceForm, TutorForm
from training.models import Pace
from training.queries.board import availability
from training.queries.forecasts import journal_entries, race
from training.queries.plans import in_play, load_schedules
from training.services import setting

ENTRIES = 20


def journal(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    today, form = seat.campaign.day, BoardForm(seat, request.GET)
    day = form.cleaned_data["on"] if form.is_valid() else today
    page = Paginator(journal_entries(seat).order_by("-day", "-pk"), ENTRIES).get_page(request.GET.get("page"))
    context = {
        "title": "Calendar",
        "section": "journal",
        "form": form,
        "day": day,
        "board": availability(load_schedules(seat, in_play(seat)), day),
        "page": page,
        "pace": Pace.objects.filter(campaign=seat.campaign).first(),
    }
    return render(request, "training/journal.html", context)


def edit_entry(request: HttpRequest, campaign_id: int, entry_id: int | None = None) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    entry = get_object_or_404(seat.campaign.journal, pk=entry_id) if entry_id is not None else None
    marking = "deadline" in request.GET
    initial = vars(entry) if entry else {"day": None if marking else seat.campaign.day, "deadline": marking}

    def save(given: dict[str, Any]) -> HttpResponse:
        setting.save_entry(seat=seat, entry_id=entry_id, **given)
        return changed(request, reverse("journal", args=[campaign_id]), "Saved.")

    title = f"Change “{entry}”" if entry else "Mark a deadline" if marking else "A journal entry"
    form = EntryForm(seat, posted(request), initial=initial)
    return form_page(request, form, save, title=title, template="training/entry.html", context={"entry": entry})


@require_POST
def delete_entry(request: HttpRequest, campaign_id: int, entry_id: int) -> HttpResponse:
    setting.delete_entry(seat=referee_seat(request, campaign_id), entry_id=entry_id)
    return changed(request, reverse("journal", args=[campaign_id]), "The entry is deleted.")


def deadline(request: HttpRequest, campaign_id: int, entry_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    entry = get_object_or_404(journal_entries(seat), pk=entry_id)
    if not 0 < entry.day - seat.campaign.day <= MAX_TURN_DAYS:
        raise RuleError(f"Chances are worked out for days that are still ahead, by at most {MAX_TURN_DAYS:,} days.")
    races = sorted(race(seat, load_schedules(seat, in_play(seat)), entry), key=lambda each: each.chance)
    title = f"{entry}, {seat.campaign.calendar.full(entry.day)}"
    return render(request, "training/deadline.html", {"title": title, "races": races})


def pace(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    initial = Pace.objects.filter(campaign=seat.campaign).values().first() or {"game_days": 1}

    def save(given: dict[str, Any]) -> HttpResponse:
        setting.set_pace(seat=seat, **given)
        return changed(request, reverse("journal", args=[campaign_id]), "Saved.")

    intro = "Counting from today, the planner says how many days are due. Nothing is rolled until you press."
    form = PaceForm(posted(request), initial=dict(initial))
    return form_page(request, form, save, title="Tie the clock to real time", context={"intro": intro})


def tutors(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    names = dict(WHOLE_KINDS) | {
        key: name for _, goals in goal_choices(rulebook_of(seat.campaign)) for key, name in goals
    }
    listed = seat.campaign.tutors.order_by("retired", "name")
    rows = [(tutor, [names[goal] for goal in tutor.teaches if goal in names]) for tutor in listed]
    context = {"title": "Tutors, tomes and libraries", "section": "planner", "rows": rows}
    return render(request, "training/tutors.html", context)


def edit_tutor(request: HttpRequest, campaign_id: int, tutor_id: int | None = None) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    tutor = get_object_or_404(seat.campaign.tutors, pk=tutor_id) if tutor_id is not None else None
    form = TutorForm(seat, posted(request), initial=vars(tutor) if tutor else {})
    if tutor is None:
        del form.fields["retired"]

    def save(given: dict[str, Any]) -> HttpResponse:
        setting.save_tutor(seat=seat, tutor_id=tutor_id, **given)
        return changed(request, reverse("tutors", args=[campaign_id]), "Saved.")

    title = str(tutor) if tutor else "A tutor, tome or library"
    return form_page(request, form, save, title=title, template="training/tutor_form.html")
