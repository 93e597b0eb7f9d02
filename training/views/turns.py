from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.models import Turn
from campaigns.pages import changed, form_page, posted
from campaigns.parameters import number_in
from characters.models import Roll
from characters.views.confirming import confirming
from rules.basics.calendar import WEEK
from rules.basics.dice import RandomDice, parse_expression
from rules.basics.errors import Conflict, RuleError
from rules.basics.words import counted
from rules.downtime.plans import MAX_TURN_DAYS
from rules.downtime.turn import MILESTONES
from training.forms.turns import CorrectionForm, SkipForm, TableDiceForm, TurnForm, UndoForm
from training.queries.activities import open_questions, who_has_questions
from training.queries.fees import with_fees
from training.queries.history import as_markdown, public_part, turn_notices, turn_rolls, with_parts
from training.queries.plans import in_play, shared_schedules
from training.queries.turns import (
    dice_needed,
    held_throws,
    latest_turn,
    preview,
    turn_marker,
    turn_money,
)
from training.queries.undo import question_before_undoing
from training.services import turns
from training.services.corrections import check_has_dice, correct_roll
from training.services.field_rolls import correct_field_roll

REPORT_ROLLS = 200


def roll(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    if request.method == "POST":
        form = TurnForm(request.POST)
        if not form.is_valid():
            raise RuleError("This form is incomplete. Reload the page and try again.")
        return redirect(
            "report", campaign_id, turns.advance_clock(seat=seat, dice=RandomDice(), **form.cleaned_data).pk
        )
    days, until = _days(request), request.GET.get("until", "")
    today, calendar = seat.campaign.day, seat.campaign.calendar
    held = held_throws(seat.campaign).values()
    length = "the week" if days == WEEK else counted(days, "day")
    context = {
        "title": f"Roll {length}, {calendar.span(today, today + days - 1)}",
        "form": TurnForm(initial=_seen(seat, days) | {"until": until}),
        "days": days,
        "until": MILESTONES.get(until, "").lower(),
        "week": preview(shared_schedules(seat, seat.read(in_play)), days),
        "typed": sum(throw.typed for throw in held),
    }
    return render(request, "training/preview.html", context)


def skip_ahead(request: HttpRequest, campaign_id: int) -> HttpResponse:
    form = SkipForm(referee_seat(request, campaign_id).campaign, posted(request))

    def show_preview(given: dict[str, Any]) -> HttpResponse:
        query = urlencode({"days": form.length(), "until": given["until"]})
        return redirect(f"{reverse('roll_turn', args=[campaign_id])}?{query}")

    intro = "Everything that falls due is rolled in date order. A stop with no length looks twelve weeks ahead."
    return form_page(request, form, show_preview, title="Skip ahead", submit="Preview", context={"intro": intro})


def table_dice(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat, days = referee_seat(request, campaign_id), _days(request)
    today = seat.campaign.day
    form = TableDiceForm(dice_needed(seat, days), posted(request), initial=_seen(seat, days))
    if form.is_bound and (seen := TurnForm(request.POST)).is_valid():
        # Outside the form: dice typed for a turn that has been rolled are of no more use.
        turns.check_clock(seat.campaign, seen.cleaned_data["from_day"], seen.cleaned_data["marker"])

    def save(given: dict[str, Any]) -> HttpResponse:
        turn = turns.enter_table_dice(
            seat=seat,
            from_day=given["from_day"],
            marker=given["marker"],
            days=days,
            throws=form.throws(),
            roll_the_rest="finish" in request.POST,
            dice=RandomDice(),
        )
        return redirect("report", campaign_id, turn.pk) if turn else redirect(request.get_full_path())

    held = held_throws(seat.campaign).values()
    context = {"held": len(held), "typed": any(throw.typed for throw in held)}
    title = f"Table dice, {seat.campaign.calendar.span(today, today + days - 1)}"
    return form_page(request, form, save, title=title, template="training/table_dice.html", context=context)


@require_POST
def discard_dice(request: HttpRequest, campaign_id: int) -> HttpResponse:
    turns.discard_table_dice(seat=referee_seat(request, campaign_id))
    return changed(request, reverse("planner", args=[campaign_id]), "The dice that were typed in are discarded.")


def report(request: HttpRequest, campaign_id: int, turn_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    turn, calendar = get_object_or_404(seat.campaign.turns, pk=turn_id), seat.campaign.calendar
    all_rolls = turn_rolls(seat, turn)
    first = list(all_rolls[: REPORT_ROLLS + 1])  # most turns have one page, and need no count
    page = Paginator(all_rolls if len(first) > REPORT_ROLLS else first, REPORT_ROLLS).get_page(request.GET.get("page"))
    rolls, notices = with_parts(with_fees(seat, page)), list(turn_notices(seat, turn)[:REPORT_ROLLS])
    costs, earned = turn_money(seat, turn)
    context = {
        "title": turn.span(calendar),
        "section": "history",
        "turn": turn,
        "page": page,
        "rolls": rolls,
        "notices": notices,
        "costs": costs[:REPORT_ROLLS],
        "paid": sum(cost.copper for cost in costs),
        "earned": earned,
        "questions": open_questions(seat).filter(turn=turn).count() if seat.read(who_has_questions) else 0,
        "tally": _tally([each.success for each in rolls if each.kind == "training" and not each.voided]),
        "correctable": seat.is_referee and not turn.voided and turn.to_day == seat.campaign.day,
        "markdown": as_markdown(calendar, turn, *public_part(seat, rolls, notices)),
    }
    return render(request, "training/report.html", context)


def undo(request: HttpRequest, campaign_id: int, turn_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    turn: Turn = get_object_or_404(seat.campaign.turns, pk=turn_id)
    if turn != latest_turn(seat.campaign):
        raise Conflict("That is no longer the latest turn, so nothing was undone.")
    question, span = question_before_undoing(seat.campaign, turn), turn.span(seat.campaign.calendar)
    form, title = UndoForm(posted(request), initial={"agreed": question.answer}), f"Undo {span}?"

    def act(agreed: int) -> HttpResponse:
        turns.undo_turn(seat=seat, turn_id=turn_id, agreed=agreed)
        return changed(request, reverse("planner", args=[campaign_id]), f"{span} is undone.")

    def save(given: dict[str, Any]) -> HttpResponse:
        return confirming(request, act, title=title)

    context = {"turn": turn, "question": question}
    return form_page(request, form, save, title=title, template="training/undo.html", context=context)


def correct(request: HttpRequest, campaign_id: int, roll_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    wrong = get_object_or_404(Roll, pk=roll_id, campaign=seat.campaign)
    if wrong.turn_id is None and not wrong.in_the_field:
        raise Http404("Only the rolls of a turn and field rolls can be corrected.")
    check_has_dice(wrong)
    form, title = CorrectionForm(parse_expression(wrong.dice), posted(request)), f"Correct {wrong.who}'s roll"

    def act(agreed: int) -> HttpResponse:
        # Seeded, so that any further dice fall the same way when the referee has been asked and presses again.
        dice = RandomDice(seed=int(salted_hmac("correction", str(roll_id)).hexdigest(), 16))
        if wrong.in_the_field:
            correct_field_roll(seat=seat, roll_id=roll_id, dice=dice, agreed=agreed, **form.cleaned_data)
            return changed(request, reverse("log", args=[campaign_id]), "The field roll is corrected.")
        correct_roll(seat=seat, roll_id=roll_id, dice=dice, agreed=agreed, **form.cleaned_data)
        return redirect("report", campaign_id, wrong.turn_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        return confirming(request, act, title=title)

    intro = f"{wrong.label}: {wrong.dice} came to {wrong.total}."
    if not wrong.in_the_field:
        intro += f" {wrong.who} lives through the turn again, keeping their other dice where those still fit."
        intro += " Nobody else is touched."
    return form_page(request, form, save, title=title, submit="Correct it", context={"intro": intro})


def _tally(results: list[bool | None]) -> str:
    """Such as `3 attempts, 2 successful, and 1 other activity`. None is neither a success nor a failure."""
    others = results.count(None)
    attempts = f"{counted(len(results) - others, 'attempt')}, {results.count(True)} successful"
    activities = "activity" if others == 1 else "activities"
    if others == len(results):
        return f"{others} {activities}" if others else "No attempts"
    return f"{attempts}, and {others} other {activities}" if others else attempts


def _days(request: HttpRequest) -> int:
    return number_in(request.GET, "days", WEEK, 1, MAX_TURN_DAYS)


def _seen(seat: Seat, days: int) -> dict[str, int]:
    return {"from_day": seat.campaign.day, "marker": turn_marker(seat.campaign), "days": days}
