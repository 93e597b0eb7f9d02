"""The panel that opens when a number on a sheet is pressed: odds first, then the dice."""

import re

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from campaigns.access import Seat, member_seat
from campaigns.pages import status_for
from characters.access import played_character
from characters.forms.procedures import PROCEDURES, ROLLS
from characters.models import Roll
from characters.queries.history import visible_rolls
from characters.queries.sheets import sheet_of
from characters.services.rolling import roll_trial
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError


def pressed_roll(request: HttpRequest) -> bool:
    """Without JavaScript, a second button posts the form only to see its odds."""
    return request.method == "POST" and "preview" not in request.POST


def show_result(request: HttpRequest, rolls: list[Roll]) -> HttpResponse:
    """Back to the same form, as it was filled in, so that reloading the result cannot roll again."""
    query: QueryDict = request.POST.copy()
    query.pop("csrfmiddlewaretoken", None)
    query["rolled"] = f"{rolls[0].pk}-{rolls[-1].pk}"
    return redirect(f"{request.path}?{query.urlencode()}")


def just_rolled(request: HttpRequest, seat: Seat) -> list[Roll]:
    span = re.fullmatch(r"([0-9]{1,18})-([0-9]{1,18})", request.GET.get("rolled", ""))
    if not span:
        return []
    rolls = list(visible_rolls(seat).filter(pk__range=(int(span[1]), int(span[2]))).order_by("pk")[:1000])
    return [roll for roll in rolls if roll.revision == rolls[0].revision]


def problems(form: forms.BaseForm) -> list[str]:
    """Every error, to stand where the odds would. Only that part is redrawn as the form is filled in."""
    return [
        f"{form[name].label}: {error}" if name in form.fields and not form[name].is_hidden else str(error)
        for name, errors in form.errors.items()
        for error in errors
    ]


def roll(request: HttpRequest, campaign_id: int, character_id: int, what: str) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    sheet = sheet_of(seat.campaign, character)
    if what not in ROLLS or not ROLLS[what].offered(sheet.rulebook):
        raise Http404("This campaign has no such roll.")
    given = request.POST if request.method == "POST" else request.GET
    form = ROLLS[what]({name: str(given[name]) for name in given}, seat, character, sheet)
    trial, status = None, 422
    if form.is_valid():
        try:
            if pressed_roll(request):
                rolls = roll_trial(
                    seat=seat,
                    character_id=character.pk,
                    plan=form.trial,
                    dice=RandomDice(),
                    other_id=form.other_id,
                    gives=form.gives,
                    secret=form.cleaned_data.get("secret", False),
                )
                return show_result(request, rolls)
            trial = form.trial(sheet)
        except RuleError as error:
            form.add_error(None, str(error))
            status = status_for(error)
    folded = [form[name] for name in form.folded if name in form.fields]
    shown = {
        "title": f"{character}: {trial.title if trial and what in ('save', 'skill', 'book') else form.title}",
        "section": "party",
        "base": character.get_absolute_url(),
        "form": form,
        "fields": [field for field in form.visible_fields() if field.name not in form.folded],
        "folded": folded,
        "unfolded": bool(folded) and any(field.data and field.data != field.field.initial for field in folded),
        "trial": trial,
        "problems": problems(form),
        "rolls": just_rolled(request, seat),
        "related": [
            (slug, procedure.title)
            for slug, procedure in PROCEDURES.items()
            if what == "skill" and procedure.skill == form.key and procedure.offered(sheet.rulebook)
        ],
    }
    status = status if form.errors and request.method == "POST" else 200
    return render(request, "characters/sheet/roll.html", shown, status=status)
