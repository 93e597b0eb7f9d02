from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from campaigns.access import Seat, member_seat
from campaigns.caching import cached_for_seat
from campaigns.parameters import number_in
from characters.access import may_play
from characters.models import Character
from rules.basics.calendar import WEEK
from rules.basics.odds import percent
from rules.basics.words import counted
from rules.downtime.attempts import attempt_at
from rules.downtime.booking import levels_to_book
from rules.downtime.goals import Quote
from rules.downtime.plans import MAX_TURN_DAYS
from training.models import JournalEntry, Order, Pace
from training.models.orders import State
from training.queries.activities import MOST_QUESTIONS, open_questions
from training.queries.charts import forecast_chart
from training.queries.expeditions import unsettled
from training.queries.forecasts import compare, deadline_chances, deadlines, tutors_at_hand
from training.queries.history import turn_notices, turn_rolls
from training.queries.orders import describe_order
from training.queries.planner import WEEKS, Grid
from training.queries.plans import Schedule, in_play, load_schedules
from training.queries.turns import latest_turn, preview
from training.views.grid import cells_markup

ROWS = 100
LATEST_ROLLS = 6


@cached_for_seat
def planner(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    today, calendar = seat.campaign.day, seat.campaign.calendar
    schedules = [each for each in load_schedules(seat, in_play(seat)) if each.plan.sheet.condition != "dead"]
    schedules.sort(
        key=lambda each: (not seat.is_referee and each.character.owner_id != seat.user.pk, each.character.npc)
    )
    week, ahead = preview(schedules), list(deadlines(seat)[:3])
    in_time = deadline_chances(seat, schedules, ahead[0]) if ahead else []
    chances = {each.order.pk: f"⚑ {'' if each.exact else '≥ '}{percent(each.chance)} in time" for each in in_time}

    show, group = request.GET.get("show"), request.GET.get("group")
    idle = {character.pk for character in week.idle}
    listed = [each for each in schedules if show != "idle" or each.character.pk in idle]
    listed = [each for each in listed if not group or each.character.group == group]
    page = Paginator(listed, ROWS).get_page(request.GET.get("page"))
    offset = number_in(request.GET, "week", 0, 0, MAX_TURN_DAYS // WEEK - WEEKS)
    grid = Grid(seat, today + offset * WEEK, chances)
    starts = range(grid.first_day, grid.end, WEEK)
    requests = [(each, order) for each in schedules for order in each.orders if order.state == State.REQUESTED]
    context = {
        "title": "Planner",
        "section": "planner",
        "week": week,
        "page": page,
        "drawn": [(row, cells_markup(row)) for row in map(grid.row, page)],
        "anybody": bool(schedules),
        "weeks": [(calendar.short(day), day == today, [e for e in ahead if 0 <= e.day - day < WEEK]) for day in starts],
        "earlier": max(0, offset - WEEKS) if offset else None,
        "later": offset + WEEKS if offset + 2 * WEEKS <= MAX_TURN_DAYS // WEEK else None,
        "groups": sorted({each.character.group for each in schedules} - {""}),
        "show": show,
        "group": group,
        "requests": [describe_order(seat, *pair) for pair in requests] if seat.is_referee else [],
        "ready": _ready_for_a_level(seat, schedules),
        "deadline": ahead[0] if ahead else None,
        "unlikely": [each for each in in_time if each.stand_ins is not None],
        "on_course": sum(each.stand_ins is None for each in in_time),
        "days_due": _days_due(seat),
        "expeditions": unsettled(seat),
    }
    questions = list(open_questions(seat)[: MOST_QUESTIONS + 1])
    context |= {"questions": questions[:MOST_QUESTIONS], "more_questions": len(questions) > MOST_QUESTIONS}
    context |= _featured(seat, listed, ahead) | _latest(seat)
    return render(request, "training/planner.html", context)


def _ready_for_a_level(seat: Seat, schedules: list[Schedule]) -> list[tuple[Character, list[Quote], bool]]:
    """Each with the levels that could be booked, and whether the seat may book them."""
    return [
        (character, attempts, may_play(seat, character))
        for character, plan, orders in schedules
        if (attempts := levels_to_book(plan.sheet, (order.as_planned().goal for order in orders)))
    ]


def _days_due(seat: Seat) -> tuple[int, str] | None:
    """By how much the clock is behind real time, in days and in words."""
    pace = Pace.objects.filter(campaign=seat.campaign).first()
    due = pace.day_on(timezone.localdate()) - seat.campaign.day if pace else 0
    if due < 1:
        return None
    weeks, days = divmod(due, WEEK)
    parts = [counted(count, unit) for count, unit in ((weeks, "week"), (days, "day")) if count]
    return min(due, MAX_TURN_DAYS), f"{' and '.join(parts)} {'is' if due in (1, WEEK) else 'are'}"


def _featured(seat: Seat, schedules: list[Schedule], ahead: list[JournalEntry]) -> dict[str, Any]:
    """The forecast of the order whose end is most in doubt; for a player, one of their own."""
    running: list[tuple[Schedule, Order]] = [
        (each, order) for each in schedules for order in each.orders[:1] if order.state == State.ACTIVE
    ]
    if not running:
        return {}
    own = [pair for pair in running if not seat.is_referee and pair[0].character.owner_id == seat.user.pk]
    schedule, order = max(own or running, key=_suspense)
    line = describe_order(seat, schedule, order)
    if not line.worth_a_forecast:
        return {}
    prospects = compare(schedule, order, tutors_at_hand(seat), most=3)
    chart = forecast_chart(prospects, ahead, schedule.plan.sheet.rulebook.money)
    return {"featured": line, "chart": chart}


def _suspense(pair: tuple[Schedule, Order]) -> tuple[bool, bool, bool, float]:
    plan = pair[0].plan
    order = plan.orders[0]
    chance, stops = attempt_at(plan.sheet, order, plan).chance, order.stops
    has_level = stops.level is not None or bool(stops.aims)
    return has_level, stops.on_success, not pair[1].is_activity, chance * (1 - chance)


def _latest(seat: Seat) -> dict[str, Any]:
    turn = latest_turn(seat.campaign)
    if turn is None:
        return {}
    rolls = list(turn_rolls(seat, turn).filter(kind="training", voided=False)[: LATEST_ROLLS + 1])
    return {
        "turn": turn,
        "turn_span": turn.span(seat.campaign.calendar),
        "rolls": rolls[:LATEST_ROLLS],
        "more_rolls": len(rolls) > LATEST_ROLLS,
        "notices": turn_notices(seat, turn).filter(kind__in=["halted", "debt", "care", "warning"])[:LATEST_ROLLS],
    }
