"""Bringing an expedition home, and taking that back."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from campaigns.access import Seat, referee_seat
from campaigns.pages import form_page, go_to, posted
from campaigns.parameters import id_in
from characters.queries.fallout import debts_without, question_before_voiding
from characters.queries.rulebook import rulebook_of
from characters.views.confirming import confirming
from characters.views.rolling import problems
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError, about
from rules.basics.words import listed
from rules.character.facts import Kind
from rules.downtime.homecoming import aftermath
from training.forms.expeditions import HomecomingForm
from training.forms.turns import TakeBackForm
from training.models import Absence, Expedition
from training.queries.companies import companies
from training.queries.expeditions import company_of, loot_name, members_of, settlement_of, unsettled
from training.queries.homecomings import Reckoning, first_wrong_day, reckon
from training.queries.turns import latest_turn
from training.services.expeditions import bring_home, take_back_homecoming


def homecoming(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """For the `expedition` in the query, or that of an `absence`. With neither, for one that sets out today."""
    seat = referee_seat(request, campaign_id)
    expedition, booked = _company(request, seat)
    form = HomecomingForm(posted(request), seat, expedition, booked)
    if "preview" in request.POST:
        return render(request, "expeditions/preview.html", _preview(seat, expedition, form))
    title = "Back from the expedition"

    def act(agreed: int) -> HttpResponse:
        given = form.cleaned_data
        settled = bring_home(
            seat=seat,
            expedition_id=expedition.pk,
            homecoming=form.homecoming(),
            spoils=form.spoils(),
            seen_day=given["seen_day"],
            move_clock=given["move_clock"],
            version=given["version"],
            dice=RandomDice(),
            agreed=agreed,
        )
        return go_to(request, settled.expedition.get_absolute_url(), f"Back from {given['title']}.")

    def save(given: dict[str, Any]) -> HttpResponse:
        return confirming(request, act, title=title)

    context = {"section": "planner", "expedition": expedition, "others": [] if booked else unsettled(seat)}
    return form_page(
        request,
        form,
        save,
        title=title,
        template="expeditions/homecoming.html",
        context=context | {"companies": companies(seat)},
    )


def _company(request: HttpRequest, seat: Seat) -> tuple[Expedition, list[Absence]]:
    campaign, key = seat.campaign, id_in(request.GET, "expedition")
    if absence_id := id_in(request.GET, "absence"):
        absence = get_object_or_404(Absence, pk=absence_id, character__campaign=campaign)
        if not (key := absence.expedition_id):
            return Expedition(campaign=campaign, first_day=absence.first_day), list(company_of(absence))
    if not key:
        return Expedition(campaign=campaign, first_day=campaign.day), []
    expedition = get_object_or_404(campaign.expeditions, pk=key)
    return expedition, members_of(seat, expedition)


def _preview(seat: Seat, expedition: Expedition, form: HomecomingForm) -> dict[str, Any]:
    if not form.is_valid():
        theirs = [f"{member.character}, {problem}" for member in form.went for problem in problems(member)]
        blank = [str(form[name].label) for name in form.errors if form.has_error(name, "required")]
        if len(blank) == len(form.errors) and not theirs:
            return {"blank": listed(blank)}
        return {"problems": [*problems(form), *theirs]}
    try:
        reckoning = reckon(seat, expedition, form.homecoming(), form.spoils())
        rows = _rows(seat, form, reckoning)
    except RuleError as error:
        return {"problems": [str(error)]}
    home, book = reckoning.homecoming, rulebook_of(seat.campaign)
    return {
        "home": home,
        "rows": rows,
        "coin_terms": reckoning.haul.coin_terms,
        "xp_terms": reckoning.haul.xp_terms(book.money),
        "stashed": [loot_name(book, each) for each in reckoning.loot if each.taker and each.taker.holder],
        "stayed": [each.character for each in reckoning.stayed],
        "late": [text for _, text in reckoning.late],
        "again_from": first_wrong_day(reckoning.late),
        "ahead": home.back_on > seat.campaign.day and not form.cleaned_data["move_clock"],
        "offers": home.earns_field_training(book.options),
    }


def _rows(seat: Seat, form: HomecomingForm, reckoning: Reckoning) -> list[dict[str, Any]]:
    home, book, rows = reckoning.homecoming, rulebook_of(seat.campaign), []
    for member, returner, (copper, xp) in zip(form.went, home.returners, home.shares(), strict=True):
        with about(member.character):
            changes = [each for lot, _ in aftermath(member.sheet, returner, copper, xp, "") for each in lot]
        gained = [change for change in changes if change.kind is Kind.XP][-1:]
        told = [each.note for each in changes if each.note and each.kind not in (Kind.COIN, Kind.XP, Kind.DEATH)]
        told += [change.note for change in gained if change.amount != xp]
        told += (
            [f"loses {float(1 - returner.xp_kept):.0%} of the XP, as a retainer"]
            if xp and returner.xp_kept != 1
            else []
        )
        told += [loot_name(book, each) for each in reckoning.loot if each.taker == member.character]
        shown = {"character": member.character, "copper": copper, "xp": sum(change.amount for change in gained)}
        rows.append(shown | {"told": told, "died": returner.died})
    return rows


def take_back(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """For the `expedition` in the query, or else the one that came home last."""
    seat, revision = referee_seat(request, campaign_id), None
    if key := id_in(request.GET, "expedition"):
        expedition = get_object_or_404(seat.campaign.expeditions, pk=key)
        if not (revision := expedition.revision):
            raise RuleError(f"{expedition} has not been brought home, so there is nothing to take back.")
    latest = settlement_of(seat.campaign, revision)
    question = question_before_voiding(seat.campaign, latest.facts, latest.dependents)
    form = TakeBackForm(posted(request), initial={"revision": latest.revision, "agreed": question.answer})
    own_turn = latest.absence.expedition and latest.absence.expedition.turn
    if not (own_turn and own_turn == latest_turn(seat.campaign)):
        del form.fields["undo_days"]
    if not latest.later_turns:
        del form.fields["roll_again"]
    title = f"Take back what {latest.absence} brought?"

    def act(agreed: int) -> HttpResponse:
        given: dict[str, Any] = form.cleaned_data | {"agreed": agreed}
        absence = take_back_homecoming(seat=seat, **given)
        again = f"{reverse('homecoming', args=[campaign_id])}?absence={absence.pk}"
        return go_to(request, again, f"What {absence} brought is taken back. Mend the figures, now or later.")

    def save(given: dict[str, Any]) -> HttpResponse:
        return confirming(request, act, title=title)

    debts = [] if latest.later_turns else debts_without(seat.campaign, [*latest.facts, *latest.dependents])
    context = {"question": question, "debts": debts}
    return form_page(request, form, save, title=title, template="expeditions/take_back.html", context=context)
