"""The referee's random tables."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import referee_seat
from campaigns.pages import changed, form_page, go_to, posted
from characters.forms.tables import TableForm
from characters.queries.rulebook import house_rules_version, rulebook_of, rules_in_force
from characters.queries.tables import draws_in, struck_rows
from characters.services import tables as services
from characters.views.rolling import just_rolled, problems, show_result
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.tables.draws import DRAW, free_chances

RECENT = 10


def tables(request: HttpRequest, campaign_id: int) -> HttpResponse:
    campaign = referee_seat(request, campaign_id).campaign
    struck = struck_rows(campaign).marks
    listed = sorted(rulebook_of(campaign).random_tables.values(), key=lambda table: table.name.casefold())
    shown = {
        "title": "Tables",
        "section": "history",
        "tables": [(table, len(table.marked.keys() - struck)) for table in listed if not table.retired],
        "rolls": draws_in(campaign).filter(kind=DRAW).order_by("-pk")[:RECENT],
    }
    return render(request, "tables/list.html", shown)


def table(request: HttpRequest, campaign_id: int, key: str) -> HttpResponse:
    campaign = referee_seat(request, campaign_id).campaign
    found, struck = services.table_in(rulebook_of(campaign), key), struck_rows(campaign).marks
    chances, rules = free_chances(found, struck), rules_in_force(campaign)
    original = rules.entries_beneath("tables").get(key)
    shown = {
        "title": found.name,
        "section": "history",
        "linked_as": found.name,
        "table": found,
        "rows": [(mark, row, chances[mark], mark in struck) for mark, row in found.marked.items()],
        "struck": [mark for mark in found.marked if mark in struck],
        "of_the_book": bool(original),
        "is_house_rule": original != rules.entries("tables")[key],
    }
    return render(request, "tables/table.html", shown)


def edit(request: HttpRequest, campaign_id: int, key: str = "") -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    before = services.table_in(rulebook_of(seat.campaign), key) if key else None
    form = TableForm(posted(request), before, house_rules_version(seat.campaign))
    if "preview" in request.POST:
        faults, reading = problems(form), form.reading
        rows = list(zip(reading.rows, reading.chances, strict=True)) if reading else []
        return render(request, "tables/preview.html", {"problems": faults, "reading": reading, "rows": rows})

    def save(data: dict[str, Any]) -> HttpResponse:
        if not data["name"]:
            raise RuleError("Give the table a name.")
        saved = services.save_table(
            seat=seat,
            key=key,
            name=data["name"],
            reading=form.reading,
            strikes=data["strikes"],
            version=data["version"] if key else None,
        )
        return go_to(request, reverse("table", args=[campaign_id, saved]), f"{data['name']} is saved.")

    title = before.name if before else "New table"
    return form_page(request, form, save, title=title, template="tables/form.html", context={"section": "history"})


def remove(request: HttpRequest, campaign_id: int, key: str) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found = services.table_in(rulebook_of(seat.campaign), key)

    def save(data: dict[str, Any]) -> HttpResponse:
        services.remove_table(seat=seat, key=key)
        return go_to(request, reverse("tables", args=[campaign_id]), f"Your {found.name} is dropped.")

    context = {"intro": "The rows that you wrote go. What has been drawn stays in the dice log."}
    form = forms.Form(posted(request))
    return form_page(request, form, save, title=f"Drop your {found.name}", submit="Drop it", context=context)


def roll(request: HttpRequest, campaign_id: int, key: str) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found = services.table_in(rulebook_of(seat.campaign), key)
    if request.method == "POST":
        secret = "secret" in request.POST
        return show_result(request, services.roll_on_table(seat=seat, key=key, dice=RandomDice(), secret=secret))
    rolls = just_rolled(request, seat)
    row = found.marked.get(rolls[0].drawn) if rolls else None
    shown = {"title": found.name, "section": "history", "table": found, "rolls": rolls, "row": row}
    return render(request, "tables/roll.html", shown)


@require_POST
def strike(request: HttpRequest, campaign_id: int, key: str) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    services.strike_rows(seat=seat, key=key, marks=request.POST.getlist("row"), struck="struck" in request.POST)
    return changed(request, reverse("table", args=[campaign_id, key]))
