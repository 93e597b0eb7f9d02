"""The party page, the sheet and the print pack, with what downtime adds to them."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import Seat, member_seat
from campaigns.caching import remembered
from campaigns.pages import reads_together
from campaigns.reading import stored
from characters.access import visible_character
from characters.models import Character
from characters.views.party import party_context
from characters.views.sheet import pack_of, sheet_context
from rules.character.facts import Kind
from training.queries.activities import projects_under_way
from training.queries.companies import companies
from training.queries.history import since_last_look
from training.queries.orders import describe_order
from training.queries.plans import shared_schedules

ORDERS_SHOWN = 3


@require_safe
@reads_together
def party(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    return render(request, "party/party.html", party_context(request, seat) | {"news": since_last_look(seat)})


@reads_together
def sheet(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = visible_character(seat, character_id)
    news = since_last_look(seat) if character.owner_id == seat.user.pk else []
    shown = sheet_context(seat, character) | _training_card(seat, character) | {"news": news}
    return render(request, "characters/sheet/page.html", shown)


def _training_card(seat: Seat, character: Character) -> dict[str, Any]:
    [schedule] = shared_schedules(seat, [character], upkeep=False)
    orders = [*map(stored, schedule.orders)]
    queue = remembered(
        ("queue", character.pk, seat.sight_of(character)),
        (schedule.plan, orders, seat.campaign.calendar),
        lambda: [describe_order(seat, schedule, order) for order in schedule.queue[:ORDERS_SHOWN]],
    )
    return {
        "queue": queue,
        "planned": (queue, orders),
        "days_lost": schedule.plan.sheet.tally.get(Kind.DAYS_LOST),
        "projects": projects_under_way(seat, schedule),
        "absences": schedule.plan.absences[:1],
    }


def print_pack(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    template, shown = pack_of(request, seat)
    return render(request, template, shown | {"companies": companies(seat)})
