from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaigns.access import Seat, member_seat
from campaigns.pages import form_page, go_to, posted
from characters.forms.creation import BuildForm, ExistingForm
from characters.models import Character
from characters.queries.party import group_names
from characters.queries.rulebook import rulebook_of
from characters.services import creation
from characters.views.levels import try_points
from characters.views.summary import raised_skills, shown_figures
from rules.basics.dice import RandomDice
from rules.book.rulebook import Rulebook
from rules.character.creation import starting_mixes
from rules.character.opening import opening_balance

_REDRAWING = {"preview", "roll", "mix"}


def build(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """Every button but the main one only draws the form again, with what follows from the choices so far."""
    seat = member_seat(request, campaign_id)
    book = rulebook_of(seat.campaign)
    redrawing = not _REDRAWING.isdisjoint(request.POST)
    form = BuildForm(_filled_in(request, seat, book) if redrawing else posted(request), seat, book)
    context = {"section": "party", "groups": group_names(seat), "mixes": starting_mixes(book), "book": book}
    if form.sheet:
        tried = try_points(form, form.sheet)
        after = tried["after"]
        context |= tried | {"skills": raised_skills(after), "combat": shown_figures(after, after.combat)}
    if redrawing:
        form.errors.clear()
        form.unheeded = ""
        return render(request, "party/build.html", context | {"form": form, "title": "A new character"})

    def save(_: dict[str, Any]) -> HttpResponse:
        character = creation.create_character(seat=seat, plan=form.plan(), dice=RandomDice(), **form.seating())
        return _welcome(request, character)

    return form_page(request, form, save, title="A new character", template="party/build.html", context=context)


def _filled_in(request: HttpRequest, seat: Seat, book: Rulebook) -> Any:
    data: Any = request.POST.copy()
    if "roll" in data:
        for key, score in creation.roll_attributes(seat=seat, dice=RandomDice()).items():
            data[f"score.{key}"] = score
    for mix in starting_mixes(book):
        if mix.name == data.get("mix"):
            level = sum(BuildForm(data, seat, book).levels().values()) if seat.is_referee else 0
            for name, value in BuildForm.values_for(mix, book, level or book.options.starting_level).items():
                data[name] = value
    return data


def type_in(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    book = rulebook_of(seat.campaign)
    form = ExistingForm(posted(request), seat, book)

    def save(data: dict[str, Any]) -> HttpResponse:
        made = creation.newcomer(
            changes=opening_balance(book, form.opening()),
            items=creation.items_from(data["gear"].gear),
            notes=data["notes"],
            flat_hit_points=data["flat_hit_points"],
            **form.seating(),
        )
        [character] = creation.add_characters(seat=seat, newcomers=[made], reason="Opening balance")
        if doubts := data["gear"].doubts:
            messages.warning(request, " ".join(doubts[:5]))
        return _welcome(request, character)

    context = {"section": "party", "groups": group_names(seat)}
    return form_page(request, form, save, title="A new character", template="party/type_in.html", context=context)


@require_POST
def at_random(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    return _welcome(
        request, creation.create_at_random(seat=seat, hireling="hireling" in request.POST, dice=RandomDice())
    )


def _welcome(request: HttpRequest, character: Character) -> HttpResponse:
    news = "has joined the party" if character.approved else "is made, and waits for the referee’s approval"
    return go_to(request, character.get_absolute_url(), f"{character} {news}.")
