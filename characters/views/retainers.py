"""Hiring, and what there is to do about a retainer."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.pages import changed, form_page, go_to, posted
from campaigns.parameters import id_in
from characters.access import played_character
from characters.forms.retainers import HireForm, LoyaltyCheckForm, QuickNpcForm, TermsForm
from characters.models import Retainer, Roll
from characters.queries.retainers import services, visible_offers, visible_retainers
from characters.queries.rulebook import rulebook_of
from characters.services import hiring, npcs, retainers
from characters.views.rolling import just_rolled, problems, show_result
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.basics.odds import chance_up_to
from rules.character.retainers import HIRING, LOYALTY, check_dice


def hire(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """The query may name the `employer` and the `candidate`, or a player's `offer` that is to be answered."""
    seat = member_seat(request, campaign_id)
    initial: dict[str, Any] = {name: id_in(request.GET, name) for name in ("employer", "candidate")}
    offer_id = id_in(request.GET, "offer") if seat.is_referee else None
    if offer := visible_offers(seat).filter(pk=offer_id).first() if offer_id else None:
        initial = {"employer": offer.employer_id, "candidate": offer.candidate_id, "name": offer.name, "job": offer.job}
        initial |= {"wage": offer.copper, "period": offer.period, "share": offer.share.normalize()}
    form = HireForm(posted(request), seat, initial)
    if "preview" in request.POST:
        shown = {"bid": form.bid()} if form.is_valid() else {"problems": problems(form)}
        return render(request, "retainers/odds.html", shown)

    def save(data: dict[str, Any]) -> HttpResponse:
        back = reverse("party", args=[campaign_id])
        if not seat.is_referee:
            hiring.make_offer(seat=seat, proposal=form.proposal())
            return changed(request, back, "The offer is made. The referee will roll for the answer.")
        retainer = hiring.hire(
            seat=seat,
            proposal=form.proposal(),
            dice=RandomDice(),
            bonus=data["bonus"] or 0,
            typed=data.get("typed"),
            certain="certain" in request.POST,
            offer_id=offer_id,
        )
        return changed(request, back, _answer(seat, retainer))

    return form_page(request, form, save, title="Hire a retainer", template="retainers/hire.html")


def _answer(seat: Seat, retainer: Retainer | None) -> str:
    latest = Roll.objects.filter(campaign=seat.campaign, revision=seat.campaign.revision, kind__in=(HIRING, LOYALTY))
    dice = [f"{roll.dice} came to {roll.total}: {roll.outcome.lower()}." for roll in latest.order_by("pk")]
    ending = f"{retainer.character} serves {retainer.employer}." if retainer else "Nobody is hired."
    return " ".join([*dice, ending])


@require_POST
def drop_offer(request: HttpRequest, campaign_id: int, offer_id: int) -> HttpResponse:
    hiring.drop_offer(seat=member_seat(request, campaign_id), offer_id=offer_id)
    return changed(request, reverse("party", args=[campaign_id]), "The offer is dropped.")


def retainer(request: HttpRequest, campaign_id: int, retainer_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    found = get_object_or_404(visible_retainers(seat), pk=retainer_id)
    back, book = played_character(seat, found.employer_id).get_absolute_url(), rulebook_of(seat.campaign)
    which: dict[str, Any] = {"seat": seat, "retainer_id": retainer_id}
    if "pay" in request.POST:
        return changed(request, back, f"{book.money.show(retainers.pay_what_is_owed(**which))} is paid.")
    if "dismiss" in request.POST:
        retainers.dismiss(**which)
        return changed(request, back, f"{found.character} has left {found.employer}’s service.")
    if "take_back" in request.POST:
        retainers.take_back_hire(**which)
        return go_to(request, back, "The hire is taken back.")
    service = next(iter(services(visible_retainers(seat).filter(pk=retainer_id))), None)
    if service is None:
        raise Http404("That service has ended.")
    context = {"title": f"{found.character} and {found.employer}", "service": service, "retainer": found}
    if not (seat.is_referee and found.serving):
        return render(request, "retainers/retainer.html", context)
    form = TermsForm(posted(request), book, service)

    def save(data: dict[str, Any]) -> HttpResponse:
        retainers.change_terms(terms=form.pay(), loyalty=data["loyalty"], version=data["version"], **which)
        return changed(request, back, "Saved.")

    return form_page(request, form, save, title="", template="retainers/retainer.html", context=context)


def loyalty(request: HttpRequest, campaign_id: int, retainer_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found, book = get_object_or_404(visible_retainers(seat), pk=retainer_id), rulebook_of(seat.campaign)

    def save(data: dict[str, Any]) -> HttpResponse:
        rolled = retainers.roll_loyalty(
            seat=seat, retainer_id=retainer_id, dice=RandomDice(), modifier=data["modifier"], typed=data["table_dice"]
        )
        return show_result(request, [rolled])

    dice, form = check_dice(book), LoyaltyCheckForm(posted(request), book)
    context = {"retainer": found, "dice": dice, "chance": chance_up_to(dice, found.loyalty)}
    context["rolls"] = just_rolled(request, seat)
    title, template = f"{found.character}’s loyalty", "retainers/loyalty.html"
    return form_page(request, form, save, title=title, submit="Roll secretly", template=template, context=context)


@require_POST
def quick_npc(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    form = QuickNpcForm(request.POST, rulebook_of(seat.campaign))
    if not form.is_valid():
        raise RuleError(" ".join(problems(form)))
    npc = npcs.quick_npc(seat=seat, dice=RandomDice(), **form.cleaned_data)
    return go_to(request, npc.get_absolute_url(), f"{npc} is hidden from players until you show or hire them.")
