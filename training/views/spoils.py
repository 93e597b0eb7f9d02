"""What a fight has brought, shown before it is given."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bestiary.views.encounters import refereed_fight
from bestiary.views.previews import wants_preview, with_trial
from campaigns.pages import changed, form_page, go_to, posted
from characters.views.rolling import problems
from rules.basics.errors import RuleError
from training.forms.dungeon import SpoilsForm
from training.queries.expeditions import expedition_of
from training.queries.spoils import divide_spoils
from training.services.spoils import award_spoils, send_spoils


def spoils(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    form, trial = with_trial(lambda data: SpoilsForm(data, initial={"loot": fight.encounter.loot}), posted(request))
    shown: dict[str, Any] = {"expedition": expedition_of(fight.encounter), "problems": problems(trial)}
    try:
        if trial.is_valid():
            given = trial.cleaned_data
            division = divide_spoils(
                fight, given["loot"], given["other_xp"], treasure_gives_xp=given["treasure_gives_xp"]
            )
            shown |= {"division": division, "terms": division.haul.xp_terms(fight.rulebook.money)}
    except RuleError as error:
        shown["problems"] = [str(error)]
    if wants_preview(form):
        return render(request, "expeditions/spoils.html#division", shown)

    def save(given: dict[str, Any]) -> HttpResponse:
        if "send" in request.POST:
            expedition = send_spoils(seat=seat, encounter_id=encounter_id, loot=given["loot"])
            return go_to(request, expedition.get_absolute_url(), "Its XP and loot are shared out when they come home.")
        award_spoils(seat=seat, encounter_id=encounter_id, **given)
        return changed(request, fight.encounter.get_absolute_url(), "XP and loot are shared out.")

    return form_page(request, form, save, title="XP and loot", template="expeditions/spoils.html", context=shown)
