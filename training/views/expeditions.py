from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from campaigns.access import Seat, referee_seat
from campaigns.pages import form_page, go_to, posted
from campaigns.parameters import id_in
from characters.queries.fallout import question_before_voiding
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import with_sheets
from characters.views.confirming import confirming
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from training.forms.absences import HomecomingForm, ReturnerForm
from training.forms.choices import living
from training.forms.turns import TakeBackForm
from training.models import Absence
from training.queries.expeditions import company_of, expeditions, latest_settlement
from training.services.expeditions import come_home, take_back_homecoming


def homecoming(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """For the expedition that `?absence=` is part of or, without it, for one that sets out today."""
    seat = referee_seat(request, campaign_id)
    today, data = seat.campaign.day, posted(request)
    initial: dict[str, Any] = {"seen_day": today, "first_day": today, "move_clock": True}
    members, went = living(seat), set[int]()
    if key := id_in(request.GET, "absence"):
        booked = get_object_or_404(Absence, pk=key, character__campaign=seat.campaign)
        last_day = max(today - 1, booked.first_day) if booked.last_day is None else booked.last_day
        initial |= {"title": booked.title, "first_day": booked.first_day, "days": last_day - booked.first_day + 1}
        away = [each.character for each in company_of(booked).filter(revision=None).order_by("character__search_name")]
        went = {character.pk for character in away}
        stayed = [pair for pair in members if pair[0].pk not in went] if booked.first_day >= today else []
        members = [*with_sheets(seat.campaign, away), *stayed]
    rows = [ReturnerForm(character, sheet, character.pk in went, data) for character, sheet in members]
    form = HomecomingForm(rows, rulebook_of(seat.campaign).money, data, initial=initial)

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


def take_back(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    latest = latest_settlement(seat)
    question = question_before_voiding(seat.campaign, latest.facts, latest.dependents)
    form = TakeBackForm(posted(request), initial={"revision": latest.revision, "agreed": question.answer})
    title = f"Take back what {latest.absence} brought?"

    def act(agreed: int) -> HttpResponse:
        absence = take_back_homecoming(seat=seat, revision=form.cleaned_data["revision"], agreed=agreed)
        again = f"{reverse('homecoming', args=[campaign_id])}?absence={absence.pk}"
        return go_to(request, again, f"What {absence} brought is taken back. Enter it again, now or later.")

    def save(given: dict[str, Any]) -> HttpResponse:
        return confirming(request, act, title=title)

    context = {"question": question}
    return form_page(request, form, save, title=title, template="training/take_back.html", context=context)


def _shares(seat: Seat, form: HomecomingForm) -> dict[str, Any]:
    if not form.is_valid() or not form.went:
        return {}
    home = form.homecoming()
    try:
        shares = [(member, *share) for member, share in zip(form.went, home.shares(), strict=True)]
    except RuleError as error:
        return {"refusal": str(error)}
    return {"shares": shares, "back_on": home.back_on, "offers": home.earns_field_training(seat.campaign.options)}
