"""A combatant's deeds. Players reach their own characters' by the character, and referees anyone's."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import urlencode

from bestiary.forms.deeds import AttackForm, DeedForm
from bestiary.forms.magic import DEEDS
from bestiary.queries.encounters import visible_encounters
from bestiary.queries.fights import Fight
from bestiary.queries.viewpoints import Viewpoint
from bestiary.services.fighting import do_deed
from bestiary.views.previews import with_trial
from bestiary.views.rolling import odds_context, roll_page
from campaigns.access import member_seat, referee_seat
from characters.access import played_character
from rules.basics.dice import RandomDice
from rules.basics.errors import Conflict, RuleError
from rules.fights.state import Combatant


def by_character(
    request: HttpRequest, campaign_id: int, encounter_id: int, character_id: int, deed: str
) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    view = Viewpoint(seat, Fight(get_object_or_404(visible_encounters(seat), pk=encounter_id)))
    return _deed_page(request, view, view.of_character(character), deed)


def by_number(request: HttpRequest, campaign_id: int, encounter_id: int, number: int, deed: str) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    view = Viewpoint(seat, Fight(get_object_or_404(visible_encounters(seat), pk=encounter_id)))
    return _deed_page(request, view, view.state.combatant(number), deed)


def address_of(view: Viewpoint, doer: Combatant, deed: str) -> str:
    encounter = view.fight.encounter
    name, key = (f"deed_{deed}", doer.character) if doer.character else (f"fight_{deed}", doer.number)
    return reverse(name, args=[encounter.campaign_id, encounter.pk, key])


def deeds_of(view: Viewpoint, doer: Combatant) -> list[tuple[str, str]]:
    """The label and address of each that is open to them."""
    offered = {deed: form.label for deed, form in DEEDS.items() if form.offered(view, doer)}
    if doer.place.held_by:
        offered["grapple"] = "Break free"
    able = view.state.running and not doer.hindrance
    return [(label, address_of(view, doer, deed)) for deed, label in offered.items() if able]


def turn_context(view: Viewpoint) -> dict[str, Any]:
    """For the panel of whoever acts, if the viewer plays them."""
    doer = view.acting
    if not doer or doer.hindrance or not view.plays(doer):
        return {"acting": doer}
    others = [(label, address) for label, address in deeds_of(view, doer) if label != AttackForm.label]
    shown = {"acting": doer, "doer": doer, "deeds": others, "wait": doer.character and address_of(view, doer, "wait")}
    if AttackForm.offered(view, doer):
        form, trial = with_trial(lambda data: AttackForm(data, view, doer, "turn_%s"), None)
        shown |= odds_context(trial) | {"form": form, "address": address_of(view, doer, "attack")}
    return shown


def _deed_page(request: HttpRequest, view: Viewpoint, doer: Combatant, deed: str) -> HttpResponse:
    kind, what, address = DEEDS[deed], request.GET.get("what", ""), request.path
    title = f"{doer}: {kind.label}"
    if (choices := kind.choices_for(doer)) is not None:
        if not what and request.method == "GET":
            return render(request, "bestiary/choose.html", {"title": title, "choices": choices.items()})
        if what not in choices:
            raise Conflict(f"{doer} no longer has that at hand.")
        title, address = f"{doer}: {choices[what]}", f"{address}?{urlencode({'what': what})}"
    elif kind is AttackForm and not kind.offered(view, doer):
        raise RuleError(f"{doer} has no attacks.")

    def roll(form: DeedForm) -> None:
        given = form.cleaned_data
        do_deed(
            seat=view.seat,
            encounter_id=view.fight.encounter.pk,
            deed=form.deed(),
            dice=RandomDice(),
            then_pass=given.get("then_pass", False),
            seen=given.get("seen"),
        )

    return roll_page(
        request, view.fight.encounter, lambda data: kind(data, view, doer, what=what), roll, title, address
    )
