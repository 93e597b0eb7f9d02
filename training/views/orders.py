from copy import copy
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.pages import changed, form_page, posted
from campaigns.parameters import id_in
from campaigns.waiting import heavy_sum
from characters.access import may_play, may_take_from, played_character, visible_character
from characters.queries.holders import party_holder
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from rules.basics.errors import RuleError
from rules.downtime.activities import Undertaking
from rules.downtime.attempts import activity_of
from training.forms.choices import CharactersField, day_in, living
from training.forms.orders import STOPS, ApproveForm, DeclineForm, OrderForm, PickForm
from training.models import Order
from training.models.orders import QUEUED, State
from training.queries.charts import ForecastChart, StayBar, forecast_chart, stay_chart
from training.queries.companies import companies
from training.queries.drafts import Terms, draft_order, uncertain_order_before
from training.queries.forecasts import compare, next_deadlines, tutors_at_hand
from training.queries.offers import offers
from training.queries.orders import describe_order, fund_would_pay, in_full
from training.queries.plans import Schedule, in_play, load_schedule, load_schedules
from training.services import orders
from training.views.advice import advise


def pick_goal(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    schedule, tutors = load_schedule(seat, played_character(seat, character_id)), tutors_at_hand(seat)
    day, after = _start(request, seat, schedule)
    form = PickForm(posted(request), initial={"day": day})

    def save(given: dict[str, Any]) -> HttpResponse:
        after_id = after.pk if after and given["start"] != "day" else None
        terms = form.terms(schedule.plan.sheet, tutors, follows=after_id is not None)
        booked = orders.book_orders(seat=seat, character_ids=[character_id], terms=terms, after_id=after_id)
        return _booked(request, seat, booked)

    character, sheet = schedule.character, schedule.plan.sheet
    context = {"character": character, "sheet": sheet, "day": day, "goal_groups": offers(sheet.on(day), tutors)}
    if after:
        context |= {"after": describe_order(seat, schedule, after), "start": f"after={after.pk}"}
        title = f"{character}: what next?"
    else:
        context |= {"start": f"day={day}"}
        title = f"{character}, from {seat.campaign.calendar.full(day)}"
    return form_page(request, form, save, title=title, template="training/pick.html", context=context)


def new_order(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    schedule = load_schedule(seat, played_character(seat, character_id))
    day, after = _start(request, seat, schedule)
    after_id = after.pk if after else None
    initial = {"goal": request.GET.get("goal"), "first_day": day if "day" in request.GET and not after else None}
    if _wants_fields(request):
        return _fields(request, OrderForm(seat, schedule.plan, initial={"goal": request.POST.get("goal")}))
    model = schedule.character.orders.filter(seat.may_see(), pk=id_in(request.GET, "like_order") or 0).first()
    form = OrderForm(seat, schedule.plan, posted(request), initial={"goal": model.goal} if model else initial)
    if model:
        form.copy(model, leaving={*STOPS, "first_day", "days_done"})
    intro = f"It starts after {describe_order(seat, schedule, after).what}." if after else ""

    def save(given: dict[str, Any]) -> HttpResponse:
        booked = orders.book_orders(
            seat=seat, character_ids=[character_id], terms=form.terms(), now=given["now"], after_id=after_id
        )
        return _booked(request, seat, booked)

    if "preview" in request.POST:
        return _preview(request, seat, schedule, form, after_id=after_id)
    submit = "Book it" if seat.is_referee else "Ask for it"
    title, template = f"An order for {schedule.character}", "training/order_form.html"
    return form_page(request, form, save, title=title, submit=submit, template=template, context={"intro": intro})


def book_many(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    if _wants_fields(request):
        return _fields(request, OrderForm(seat, None, initial={"goal": request.POST.get("goal")}))
    form = OrderForm(seat, None, posted(request), initial={"characters": request.GET.getlist("character")})
    form.fields["characters"] = CharactersField(character for character, _ in living(seat))

    def save(given: dict[str, Any]) -> HttpResponse:
        booked = orders.book_orders(seat=seat, character_ids=given["characters"], terms=form.terms(), now=given["now"])
        return _booked(request, seat, booked)

    if "preview" in request.POST:
        lines, refusals = [], []
        chosen = in_play(seat).filter(pk__in=form.cleaned_data["characters"] if form.is_valid() else [])
        for schedule in load_schedules(seat, chosen):
            try:
                lines.append(describe_order(seat, schedule, draft_order(seat, schedule, form.terms())[0]))
            except RuleError as error:
                refusals.append(str(error))
        return render(request, "training/order_preview.html", {"lines": lines, "refusals": refusals})
    return form_page(
        request,
        form,
        save,
        title="One order for several",
        submit="Book it",
        template="training/order_form.html",
        context={"companies": companies(seat)},
    )


def show_order(request: HttpRequest, campaign_id: int, order_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    schedule, order = _load(seat, order_id)
    line = describe_order(seat, schedule, order)
    context: dict[str, Any] = {"title": f"{line.character}: {line.what}", "line": line, "order": order}
    if order.state in QUEUED:
        queue = [order] if order.amends_id else schedule.queue
        place = queue.index(order)
        context |= {
            "queued": True,
            "chart": _chart(seat, schedule, order) if line.worth_a_forecast else None,
            "plays": may_play(seat, schedule.character),
            "before": queue[:place],
            "after": queue[place + 1 :],
        }
        if line.attempt.dearest and may_take_from(seat, fund := party_holder(seat.campaign)):
            purses = sheet_of(seat.campaign, fund).purse, schedule.plan.sheet.purse
            context["from_fund"] = fund_would_pay(*purses, order, line.attempt)
    return render(request, "training/order.html", context)


def edit_order(request: HttpRequest, campaign_id: int, order_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    schedule, order = _load(seat, order_id, to_change=True)
    if order.aims:
        return advise(request, seat, schedule, order)
    if _wants_fields(request):
        return _fields(request, OrderForm(seat, schedule.plan, order=order, initial={"goal": request.POST.get("goal")}))
    form = OrderForm(seat, schedule.plan, posted(request), order=order)

    def save(given: dict[str, Any]) -> HttpResponse:
        edited = orders.change_order(seat=seat, order_id=order_id, terms=form.terms(), version=given["version"])
        return _booked(request, seat, [edited])

    if "preview" in request.POST:
        return _preview(request, seat, schedule, form, copy(order))
    title = f"Change the order for {schedule.character}"
    return form_page(request, form, save, title=title, template="training/order_form.html")


@require_POST
def act_on_order(request: HttpRequest, campaign_id: int, order_id: int) -> HttpResponse:
    seat, action = member_seat(request, campaign_id), request.POST.get("action")
    _load(seat, order_id, to_change=True)
    if action == "cancel":
        orders.cancel_order(seat=seat, order_id=order_id)
    elif action == "resume":
        orders.resume_order(seat=seat, order_id=order_id)
    elif action == "fund":
        paid = rulebook_of(seat.campaign).money.show(orders.pay_fee_from_fund(seat=seat, order_id=order_id))
        return changed(request, _planner(seat), f"The fund has put {paid} into the purse, for the fee.")
    elif action in ("now", "earlier", "later"):
        orders.move_order(seat=seat, order_id=order_id, where=action)
    else:
        raise RuleError("Say what is to be done with the order.")
    return changed(request, _planner(seat), "The order is cancelled." if action == "cancel" else "")


@require_POST
def approve(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat, form = referee_seat(request, campaign_id), ApproveForm(request.POST)
    if not form.is_valid():
        raise RuleError("No request was named.")
    approved, refusals = orders.approve_requests(seat=seat, versions=form.versions())
    if refusals:
        raise RuleError(f"{approved} approved. These still wait: {' '.join(refusals)}")
    return changed(request, _planner(seat), f"{approved} approved.")


def decline(request: HttpRequest, campaign_id: int, order_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    line = describe_order(seat, *_load(seat, order_id))

    def save(given: dict[str, Any]) -> HttpResponse:
        orders.decline_request(seat=seat, order_id=order_id, word=given["word"])
        return changed(request, _planner(seat), "The request is declined.")

    title = f"Decline {line.character}'s request: {line.what}"
    return form_page(request, DeclineForm(posted(request)), save, title=title, submit="Decline")


def _load(seat: Seat, order_id: int, *, to_change: bool = False) -> tuple[Schedule, Order]:
    order = get_object_or_404(Order.objects.filter(seat.may_see()), pk=order_id, character__campaign=seat.campaign)
    character = (played_character if to_change else visible_character)(seat, order.character_id)
    return load_schedule(seat, character), order


def _start(request: HttpRequest, seat: Seat, schedule: Schedule) -> tuple[int, Order | None]:
    """The day that a new order is for, and the order that it is to follow instead of waiting for that day."""
    asked = request.POST if "day" in request.POST else request.GET
    day, named = day_in(asked, seat.campaign), schedule.order(id_in(request.GET, "after"))
    return day, named or (uncertain_order_before(schedule, day) if "day" in asked else None)


def _wants_fields(request: HttpRequest) -> bool:
    return request.POST.get("preview") == "fields"


def _fields(request: HttpRequest, form: OrderForm) -> HttpResponse:
    """Those for the goal that has just been chosen, unless the form has them already."""
    if form.fields_for == request.POST.get("fields_for"):
        return HttpResponse(status=204)
    form.carry_over(request.POST)
    return render(request, "training/order_form.html#terms", {"form": form})


def _preview(
    request: HttpRequest,
    seat: Seat,
    schedule: Schedule,
    form: OrderForm,
    old: Order | None = None,
    after_id: int | None = None,
) -> HttpResponse:
    """The forecast under a form, as it is being filled in."""
    context: dict[str, Any] = {}
    try:
        if form.is_valid():
            context["stays"] = _stays(seat, schedule, form.terms(), old, after_id)
            order, _ = draft_order(seat, schedule, form.terms(), old, after_id)
            if old and order is not old:
                context["starts_afresh"] = old.days_done > 0
                schedule = schedule._replace(orders=[each for each in schedule.orders if each != old])
            if form.cleaned_data.get("now"):
                order.position, order.first_day = min([0, *(each.position for each in schedule.orders)]) - 1, None
            line = context["line"] = describe_order(seat, schedule, order)
            context["chart"] = _chart(seat, schedule, order) if line.worth_a_forecast else None
    except RuleError as error:
        context["refusals"] = [str(error)]
    return render(request, "training/order_preview.html", context)


def _stays(seat: Seat, schedule: Schedule, terms: Terms, old: Order | None, after_id: int | None) -> list[StayBar]:
    """Where the order names its days. They are shown also when the days that it names cannot be enough."""
    activity = activity_of(schedule.plan.sheet.rulebook, terms.goal)
    if not (activity and activity.days_needed):
        return []
    cheapest = replace(terms, particulars=terms.particulars._replace(days=0), last_day=None, days_done=None)
    _, attempt = draft_order(seat, schedule, cheapest, copy(old), after_id)
    return stay_chart(attempt, terms.particulars.days or attempt.days) if isinstance(attempt, Undertaking) else []


def _chart(seat: Seat, schedule: Schedule, order: Order) -> ForecastChart:
    with heavy_sum(seat.user):
        prospects = compare(schedule, order, tutors_at_hand(seat))
    return forecast_chart(prospects, next_deadlines(seat), schedule.plan.sheet.rulebook.money)


def _booked(request: HttpRequest, seat: Seat, booked: list[Order]) -> HttpResponse:
    """Says what was booked, so that a slip of the finger shows."""
    schedules = load_schedules(seat, [order.character for order in booked])
    lines = [describe_order(seat, schedule, order) for schedule, order in zip(schedules, booked, strict=True)]
    order, who = booked[0], lines[0].character if len(lines) == 1 else f"{len(lines)} characters"
    what = f"{who}: {in_full(seat.campaign, order)}."
    if order.state == State.REQUESTED:
        message = f"{'A change is asked' if order.amends_id else 'Asked'} for {what} It waits for the referee."
    else:
        message = f"Booked for {what}"
    giveaway = next((line.giveaway for line in lines if line.giveaway), "")
    return changed(request, _planner(seat), f"{message} {giveaway}".rstrip())


def _planner(seat: Seat) -> str:
    return reverse("planner", args=[seat.campaign.pk])
