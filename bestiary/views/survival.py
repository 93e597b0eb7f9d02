"""Will they survive? It loads after the encounter's page, which need not wait for it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from bestiary.forms.encounters import RISKS, BalanceForm
from bestiary.queries.survival import prospects
from bestiary.services.acts import play
from bestiary.views.encounters import refereed_fight
from campaigns.pages import changed, is_htmx
from campaigns.parameters import id_in
from campaigns.waiting import heavy_sum
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.basics.odds import percent
from rules.fights.joining import Resize
from rules.fights.survival import number_for


def survival(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    state = fight.state
    foes = [band for band in state.bands.values() if not band.place.allied and state.members_of(band.number)]
    band = next((each for each in foes if each.number == id_in(request.GET, "band")), next(iter(foes), None))
    shown: dict[str, Any] = {"encounter": fight.encounter, "foes": foes, "band": band, "risks": RISKS}
    try:
        with heavy_sum(seat.user):
            shown["prospects"] = prospects(fight, band)
    except RuleError as error:
        shown["problem"] = str(error)
    inline = is_htmx(request) and request.headers.get("HX-Target") == "survival"
    return render(
        request, "bestiary/survival.html" + ("#odds" if inline else ""), {**shown, "title": "Will they survive?"}
    )


@require_POST
def balance(request: HttpRequest, campaign_id: int, encounter_id: int, band_number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    band, form = fight.state.band(band_number), BalanceForm(request.POST)
    if not form.is_valid() or not any(form.cleaned_data.values()):
        raise RuleError("Say how many there are to be, or what the chance of a death is to be.")
    heads, news = form.cleaned_data["heads"], ""
    if not heads:
        with heavy_sum(seat.user):
            nearest = number_for(fight.state, band, 1 / form.cleaned_data["one_in"])
        heads = nearest.heads
        news = f"{heads} × {band} comes nearest: about {percent(nearest.survival.any_dead)} that someone dies."
    play(seat=seat, encounter_id=encounter_id, action=Resize(band_number, heads), dice=RandomDice())
    return changed(request, fight.encounter.get_absolute_url(), news)
