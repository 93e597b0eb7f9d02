from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.pages import changed, form_page, go_to, posted
from campaigns.parameters import id_in
from characters.access import played_character
from characters.queries.sheets import with_sheets
from rules.calendar import WEEK
from rules.dice import RandomDice
from rules.errors import RuleError
from training.forms.absences import AbsenceForm, ChangeAbsenceForm, HomecomingForm, ReturnerForm
from training.forms.choices import day_in, living
from training.models import Absence
from training.queries.expeditions import company_of, expeditions
from training.services import absences
from training.services.expeditions import come_home


def new_absence(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat, asked = member_seat(request, campaign_id), request.GET
    initial = {"first_day": day_in(asked, seat.campaign), "days": WEEK, "characters": asked.getlist("character")}
    form = AbsenceForm(
        seat, posted(request), initial=initial | {"kind": asked.get("kind"), "title": asked.get("title")}
    )

    def save(given: dict[str, Any]) -> HttpResponse:
        absences.book_absence(seat=seat, character_ids=given["characters"], kind=given["kind"], **form.span())
        return changed(request, reverse("planner", args=[campaign_id]), "Booked.")

    title = "Time away from training"
    return form_page(request, form, save, title=title, submit="Book it", template="training/who_form.html")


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


def homecoming(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """For the expedition that `?absence=` is part of or, without it, for one that sets out today."""
    seat = referee_seat(request, campaign_id)
    today, data = seat.campaign.day, posted(request)
    initial: dict[str, Any] = {"seen_day": today, "first_day": today, "move_clock": True}
    members, went = living(seat), set[int]()
    if key := id_in(request.GET, "absence"):
        booked = _load(seat, key)
        last_day = max(today - 1, booked.first_day) if booked.last_day is None else booked.last_day
        initial |= {"title": booked.title, "first_day": booked.first_day, "days": last_day - booked.first_day + 1}
        away = [each.character for each in company_of(booked).filter(settled=False).order_by("character__search_name")]
        went = {character.pk for character in away}
        stayed = [pair for pair in members if pair[0].pk not in went] if booked.first_day >= today else []
        members = [*with_sheets(seat.campaign, away), *stayed]
    rows = [ReturnerForm(character, sheet, character.pk in went, data) for character, sheet in members]
    form = HomecomingForm(rows, data, initial=initial)

    def save(given: dict[str, Any]) -> HttpResponse:
        seen_day, move_clock = given["seen_day"], given["move_clock"]
        turn, lines = come_home(
            seat=seat, homecoming=form.homecoming(), seen_day=seen_day, move_clock=move_clock, dice=RandomDice()
        )
        address = reverse("report", args=[campaign_id, turn.pk]) if turn else reverse("planner", args=[campaign_id])
        return go_to(request, address, " ".join([f"Back from {given['title']}.", *(f"{line}." for line in lines[:12])]))

    if "preview" in request.POST:
        return render(request, "training/homecoming_preview.html", _shares(seat, form))
    context = {"section": "planner", "first_day": initial["first_day"], "others": [] if key else expeditions(seat)}
    title = "Back from the expedition"
    return form_page(request, form, save, title=title, template="training/homecoming.html", context=context)


def _shares(seat: Seat, form: HomecomingForm) -> dict[str, Any]:
    if not form.is_valid() or not form.went:
        return {}
    home = form.homecoming()
    try:
        shares = [(member, *share) for member, share in zip(form.went, home.shares(), strict=True)]
    except RuleError as error:
        return {"refusal": str(error)}
    return {"shares": shares, "back_on": home.back_on, "offers": home.earns_field_training(seat.campaign.options)}


def _load(seat: Seat, absence_id: int) -> Absence:
    absence = get_object_or_404(Absence, pk=absence_id, character__campaign=seat.campaign)
    absence.character = played_character(seat, absence.character_id)
    return absence
