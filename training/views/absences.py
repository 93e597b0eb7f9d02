from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import Seat, member_seat
from campaigns.pages import changed, form_page, posted
from characters.access import played_character
from rules.basics.calendar import WEEK
from training.forms.absences import AbsenceForm, ChangeAbsenceForm
from training.forms.choices import day_in
from training.models import Absence
from training.queries.companies import companies
from training.queries.expeditions import company_of
from training.services import absences


def new_absence(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat, asked = member_seat(request, campaign_id), request.GET
    initial: dict[str, Any] = {"first_day": day_in(asked, seat.campaign), "characters": asked.getlist("character")}
    initial["days"] = asked.get("days", WEEK)
    form = AbsenceForm(
        seat, posted(request), initial=initial | {"kind": asked.get("kind"), "title": asked.get("title")}
    )

    def save(given: dict[str, Any]) -> HttpResponse:
        absences.book_absence(seat=seat, character_ids=form.who(), kind=given["kind"], **form.span())
        return changed(request, reverse("planner", args=[campaign_id]), "Booked.")

    title = "Time away from training"
    shown = {"companies": companies(seat)}
    return form_page(
        request, form, save, title=title, submit="Book it", template="training/who_form.html", context=shown
    )


def edit_absence(request: HttpRequest, campaign_id: int, absence_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    absence = _load(seat, absence_id)
    company = company_of(absence).count() if seat.is_referee else 1
    initial = {name: getattr(absence, name) for name in ("title", "first_day", "last_day", "version")}
    form = ChangeAbsenceForm(seat, company, posted(request), initial=initial)

    def save(given: dict[str, Any]) -> HttpResponse:
        together, version = given.get("together", False), given["version"]
        absences.change_absence(seat=seat, absence_id=absence_id, together=together, version=version, **form.span())
        return changed(request, reverse("planner", args=[campaign_id]), "Saved.")

    title = f"{absence.character}: {absence}"
    return form_page(request, form, save, title=title, template="training/absence.html", context={"absence": absence})


@require_POST
def end_absence(request: HttpRequest, campaign_id: int, absence_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    absences.end_absence(seat=seat, absence_id=_load(seat, absence_id).pk, together="together" in request.POST)
    return changed(request, reverse("planner", args=[campaign_id]))


def _load(seat: Seat, absence_id: int) -> Absence:
    absence = get_object_or_404(Absence, pk=absence_id, character__campaign=seat.campaign)
    absence.character = played_character(seat, absence.character_id)
    return absence
