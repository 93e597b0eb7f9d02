"""A form whose odds are shown, and redrawn as it is filled in, before its roll."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bestiary.forms.odds import ActionForm
from bestiary.models import Encounter
from bestiary.views.previews import sent, wants_preview, with_trial
from campaigns.pages import changed, form_page
from characters.views.rolling import problems
from rules.basics.errors import RuleError

Form = TypeVar("Form", bound=ActionForm)


def odds_context(trial: ActionForm) -> dict[str, Any]:
    try:
        if trial.is_valid():
            return {"trial": trial, "odds": trial.odds(), "notes": trial.notes()}
    except RuleError as error:
        trial.add_error(None, str(error))
    return {"trial": trial, "problems": problems(trial)}


def roll_page(
    request: HttpRequest,
    encounter: Encounter,
    make: Callable[[Any], Form],
    roll: Callable[[Form], None],
    title: str,
    address: str = "",
) -> HttpResponse:
    form, trial = with_trial(make, sent(request))
    shown = odds_context(trial) | {"address": address or request.path, "title": title}
    if wants_preview(form):
        template = "bestiary/odds.html" if request.method == "GET" else "bestiary/action.html"
        return render(request, template, {**shown, "form": form})

    def save(given: dict[str, Any]) -> HttpResponse:
        roll(form)
        return changed(request, encounter.get_absolute_url())

    return form_page(request, form, save, title=title, template="bestiary/action.html", context=shown)
