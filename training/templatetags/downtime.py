"""Fragments that pages of lower apps include."""

from typing import Any

from django import template

from campaigns.access import Seat
from characters.models import Character
from characters.queries.sheets import sheet_of
from rules.character.facts import Kind
from rules.downtime.inventions import foreseeing
from training.queries.activities import projects_under_way
from training.queries.companies import companies
from training.queries.history import since_last_look
from training.queries.orders import describe_order
from training.queries.plans import Schedule, absences_from, make_plan, queued_orders

register = template.Library()

SHOWN = 3


@register.inclusion_tag("training/card.html")
def training_card(seat: Seat, character: Character, plays: bool) -> dict[str, Any]:
    orders = list(queued_orders(seat).filter(character=character))
    absences = list(absences_from([character.pk], seat.campaign.day))
    sheet = foreseeing(sheet_of(seat.campaign, character), (order.as_planned() for order in orders))
    plan = make_plan(character, sheet, (), absences, (), (), (), ())
    schedule = Schedule(character, plan, orders)
    return {
        "campaign": seat.campaign,
        "calendar": seat.campaign.calendar,
        "coinage": plan.sheet.rulebook.money,
        "character": character,
        "plays": plays,
        "queue": [describe_order(seat, schedule, order) for order in schedule.queue[:SHOWN]],
        "days_lost": plan.sheet.tally.get(Kind.DAYS_LOST),
        "projects": projects_under_way(seat, schedule),
        "absences": absences[:1],
    }


@register.inclusion_tag("training/news.html")
def since_you_last_looked(seat: Seat) -> dict[str, Any]:
    news = None if seat.is_referee else since_last_look(seat)
    return {"campaign": seat.campaign, "calendar": seat.campaign.calendar, "news": news}


@register.inclusion_tag("training/ticks.html")
def tick_buttons(seat: Seat) -> dict[str, Any]:
    """For a form with a box for each character."""
    return {"sets": companies(seat) if seat.is_referee else []}
