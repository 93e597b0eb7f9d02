import json
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.safestring import SafeString

from campaigns.access import Seat, member_seat
from campaigns.caching import remembered
from campaigns.pages import is_htmx, reads_together
from campaigns.parameters import number_in
from campaigns.reading import read, stored
from campaigns.waiting import heavy_sum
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
from training.queries.activities import MOST_QUESTIONS, open_questions, who_has_questions
from training.queries.charts import forecast_chart
from training.queries.expeditions import unsettled
from training.queries.forecasts import compare, deadline_chances, next_deadlines, tutors_at_hand
from training.queries.history import since_last_look, turn_notices, turn_rolls
from training.queries.orders import describe_order
from training.queries.planner import WEEKS, Grid
from training.queries.plans import Schedule, in_play, shared_schedules
from training.queries.turns import Preview, latest_turn, preview
from training.views.grid import row_markup

ROWS = 100
LATEST_ROLLS = 6


@reads_together
def planner(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    today, schedules, expeditions = seat.campaign.day, _schedules(seat), unsettled(seat)
    week, ahead = preview(schedules), next_deadlines(seat)
    show, group = request.GET.get("show"), request.GET.get("group")
    page = Paginator(_listed(request, schedules, week), ROWS).get_page(request.GET.get("page"))
    offset = number_in(request.GET, "week", 0, 0, MAX_TURN_DAYS // WEEK - WEEKS)
    grid = Grid(seat, today + offset * WEEK, flagged=bool(ahead))
    starts = range(grid.first_day, grid.end, WEEK)
    requests = [(each, order) for each in schedules for order in each.orders if order.state == State.REQUESTED]
    context = {
        "title": "Planner",
        "section": "planner",
        "week": week,
        "page": page,
        "drawn": SafeString("".join(_drawn(grid, each) for each in page)),
        "anybody": bool(schedules),
        "weeks": [(grid.dates[day], day == today, _flags_in_week(day, ahead)) for day in starts],
        "earlier": max(0, offset - WEEKS) if offset else None,
        "later": offset + WEEKS if offset + 2 * WEEKS <= MAX_TURN_DAYS // WEEK else None,
        "groups": sorted({each.character.group for each in schedules} - {""}),
        "show": show,
        "group": group,
        "requests": [describe_order(seat, *pair) for pair in requests] if seat.is_referee else [],
        "ready": _ready_for_a_level(seat, schedules),
        "news": since_last_look(seat),
        "turn": latest_turn(seat.campaign),
        "unplanned": not any(each.plan.orders for each in schedules),
        "days_due": _days_due(seat),
        "expeditions": expeditions,
        "outings": [*map(stored, expeditions)],
    }
    asked = seat.is_referee and seat.read(who_has_questions)
    questions = list(open_questions(seat)[: MOST_QUESTIONS + 1]) if asked else []
    context |= {"questions": questions[:MOST_QUESTIONS], "more_questions": len(questions) > MOST_QUESTIONS}
    return render(request, "training/planner.html", context)


@reads_together
def prospects(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """What lies under the grid. It is fetched after the planner, with the same query."""
    seat = member_seat(request, campaign_id)
    schedules, ahead = _schedules(seat), next_deadlines(seat)
    with heavy_sum(seat.user):
        in_time = deadline_chances(seat, schedules, ahead[0]) if ahead else []
        featured = _featured(seat, _listed(request, schedules, preview(schedules)), ahead)
    chances = {each.order.pk: f"⚑ {'' if each.exact else '≥ '}{percent(each.chance)} in time" for each in in_time}
    context = {
        "title": "Prospects",
        "section": "planner",
        "deadline": ahead[0] if ahead else None,
        "in_time": json.dumps(chances, ensure_ascii=False),
        "unlikely": [each for each in in_time if each.stand_ins is not None],
        "on_course": sum(each.stand_ins is None for each in in_time),
    }
    context |= featured | _latest(seat)
    return render(request, "training/prospects.html" + ("#panels" if is_htmx(request) else ""), context)


def _schedules(seat: Seat) -> list[Schedule]:
    """A player's own first, and NPCs last."""
    living = [each for each in shared_schedules(seat, seat.read(in_play)) if each.plan.sheet.condition != "dead"]
    return sorted(living, key=lambda each: (seat.sight_of(each.character) == "fellow", each.character.npc))


def _listed(request: HttpRequest, schedules: list[Schedule], week: Preview) -> list[Schedule]:
    idle, group = {character.pk for character in week.idle}, request.GET.get("group")
    listed = [each for each in schedules if request.GET.get("show") != "idle" or each.character.pk in idle]
    return [each for each in listed if not group or each.character.group == group]


def _flags_in_week(first_day: int, deadlines: list[JournalEntry]) -> list[str]:
    return [str(entry) for entry in deadlines if 0 <= entry.day - first_day < WEEK]


def _drawn(grid: Grid, schedule: Schedule) -> str:
    character = schedule.character
    inputs = (
        stored(character),
        schedule.plan,
        [*map(stored, schedule.orders)],
        grid.first_day,
        grid.calendar,
        grid.flagged,
    )
    slot = "planner row", character.pk, grid.seat.sight_of(character)
    return remembered(slot, inputs, lambda: row_markup(grid.row(schedule)))


def _ready_for_a_level(seat: Seat, schedules: list[Schedule]) -> list[tuple[Character, list[Quote], bool]]:
    """Each with the levels that could be booked, and whether the seat may book them."""
    return [
        (character, attempts, may_play(seat, character))
        for character, plan, orders in schedules
        if (attempts := levels_to_book(plan.sheet, (order.as_planned().goal for order in orders)))
    ]


def _pace(campaign_id: int) -> QuerySet[Pace]:
    return Pace.objects.filter(campaign=campaign_id)


def _days_due(seat: Seat) -> tuple[int, str] | None:
    """By how much the clock is behind real time, in days and in words."""
    pace = next(iter(read(_pace, seat.campaign.pk)), None)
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
