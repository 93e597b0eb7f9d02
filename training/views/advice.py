"""The adviser. A question is asked with GET, and its answer is booked with POST."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse

from campaigns.access import Seat, member_seat
from campaigns.pages import changed, form_page
from characters.access import played_character
from rules.basics.errors import RuleError
from training.forms.advice import AdviceForm
from training.models import Order
from training.models.orders import State
from training.queries.advice import answer
from training.queries.orders import describe_order
from training.queries.plans import Schedule, load_schedule
from training.services.orders import book_orders, change_order


def adviser(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    return advise(request, seat, load_schedule(seat, played_character(seat, character_id)))


def advise(request: HttpRequest, seat: Seat, schedule: Schedule, order: Order | None = None) -> HttpResponse:
    """With an `order`, it changes that best plan."""
    asked = request.POST if request.method == "POST" else request.GET or (order and _question_of(order, schedule))
    form = AdviceForm(seat, schedule, asked or None, order=order)
    title, template = f"The best plan for {schedule.character}", "training/advice.html"
    context = {"title": title, "form": form, "order": order, "sheet": schedule.plan.sheet}
    now = form.is_valid() and form.cleaned_data.get("now", False)
    if form.is_valid():
        try:
            context["answer"] = answer(seat, schedule, form.terms(), now=now, old=order)
        except RuleError as error:
            form.add_error(None, str(error))

    def save(given: dict[str, Any]) -> HttpResponse:
        if order:
            booked = change_order(seat=seat, order_id=order.pk, terms=form.terms(), version=given["version"])
        else:
            [booked] = book_orders(seat=seat, character_ids=[schedule.character.pk], terms=form.terms(), now=now)
        line = describe_order(seat, load_schedule(seat, schedule.character), booked)
        told = f"Booked for {line.character}: {line.what}."
        if booked.state == State.REQUESTED:
            told = f"Asked for {line.character}: {line.what}. It waits for the referee."
        back = reverse("training", args=[seat.campaign.pk, schedule.character.pk])
        return changed(request, back, f"{told} {line.giveaway}".rstrip())

    if request.method == "POST":
        return form_page(request, form, save, title=title, template=template, context=context)
    answer_alone = request.headers.get("HX-Target") == "advice"
    return render(request, "training/advice_live.html" if answer_alone else template, context)


def _question_of(order: Order, schedule: Schedule) -> QueryDict:
    question, money = QueryDict(mutable=True), schedule.plan.sheet.rulebook.money
    last_day = schedule.character.campaign.calendar.full(order.last_day or 0)
    question.update({"last_day": last_day, "budget": money.show(order.budget)})
    question.update({"secrecy": str(order.secrecy), "version": str(order.version)})
    question.setlist("aim", [str(aim) for aim in order.aims])
    return question
