"""The referee's presses in a fight."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from bestiary.forms import actions
from bestiary.forms.encounters import SURPRISES
from bestiary.forms.listings import hd_field
from bestiary.queries.fights import Fight
from bestiary.queries.viewpoints import Viewpoint
from bestiary.services import acts, fighting, preparing, rounds
from bestiary.views.deeds import deeds_of
from bestiary.views.encounters import refereed, refereed_fight
from bestiary.views.rolling import roll_page
from campaigns.access import Seat
from campaigns.pages import changed, form_page, posted
from campaigns.parameters import ids_in
from characters.views.confirming import confirming
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError


@require_POST
def step(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    """Starts the fight, passes the turn, ends it, says who plays it, or takes the latest act back."""
    seat, encounter = refereed(request, campaign_id, encounter_id)
    press: dict[str, Any] = {
        "seat": seat,
        "encounter_id": encounter_id,
        "seen": _posted(request, "seen", forms.IntegerField()),
    }

    def take_back(agreed: int) -> HttpResponse:
        act = acts.take_back(**press, agreed=agreed)
        return changed(request, encounter.get_absolute_url(), f"Taken back: {act}.")

    match request.POST.get("step"):
        case "start":
            surprise = _posted(request, "surprise", forms.ChoiceField(choices=SURPRISES.items(), required=False))
            rounds.start_fight(**press, dice=RandomDice(), surprise=surprise)
        case "next":
            rounds.next_turn(**press, dice=RandomDice())
        case "end":
            rounds.end_fight(**press)
        case "players" | "alone" as who:
            preparing.let_players_act(seat=seat, encounter_id=encounter_id, allowed=who == "players")
        case "back":
            return confirming(request, take_back, title="Take it back?")
        case _:
            raise _incomplete()
    return changed(request, encounter.get_absolute_url())


@require_POST
def move(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, encounter = refereed(request, campaign_id, encounter_id)
    how = _posted(request, "how", forms.ChoiceField(choices=[(each, each) for each in get_args(preparing.Move)]))
    preparing.move(seat=seat, encounter_id=encounter_id, numbers=sorted(ids_in(request.POST, "number")), how=how)
    return changed(request, encounter.get_absolute_url())


@require_POST
def scale(request: HttpRequest, campaign_id: int, encounter_id: int, band_number: int) -> HttpResponse:
    seat, encounter = refereed(request, campaign_id, encounter_id)
    hd = _posted(request, "hd", hd_field("Hit Dice", required=True))
    preparing.scale_band(seat=seat, encounter_id=encounter_id, number=band_number, hd=hd, dice=RandomDice())
    return changed(request, encounter.get_absolute_url())


@require_POST
def experience(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, encounter = refereed(request, campaign_id, encounter_id)
    fighting.count_experience(seat=seat, encounter_id=encounter_id, line_ids=ids_in(request.POST, "line"))
    return changed(request, encounter.get_absolute_url())


@require_POST
def wounds(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, encounter = refereed(request, campaign_id, encounter_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        fighting.wound(seat=seat, encounter_id=encounter_id, amounts=given["amounts"], dice=RandomDice())
        return changed(request, encounter.get_absolute_url())

    return form_page(
        request, actions.WoundsForm(request.POST, Fight(encounter).state.in_order), save, title="Damage", submit="Apply"
    )


def combatant(request: HttpRequest, campaign_id: int, encounter_id: int, number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    member = fight.member(number)
    form = actions.AdjustForm(posted(request), member.combatant)
    shown = {"encounter": fight.encounter, "fight": fight, "member": member}
    shown["deeds"] = deeds_of(Viewpoint(seat, fight), member.combatant)
    return _change_page(request, seat, fight, form, str(member), template="bestiary/combatant.html", context=shown)


def order(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    lasts = "this round" if fight.state.by_side else "the rest of the fight"
    shown = {"intro": f"Initiative, for {lasts}. The highest acts first, and nobody gets a second turn."}
    form = actions.OrderForm(posted(request), fight.state)
    return _change_page(request, seat, fight, form, "Change the order", context=shown)


def stealth(request: HttpRequest, campaign_id: int, encounter_id: int, number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    sneaker = fight.state.combatant(number)
    form = partial(actions.StealthForm, state=fight.state, sneaker=sneaker)
    return _roll_page(request, seat, fight, form, f"{sneaker} sneaks")


def saves(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    who = request.GET.get("who", "party")
    side, everyone = {"party": True, "foes": False}.get(who), fight.state.in_order
    ticked = [each for each in everyone if str(each.number) == who or (each.standing and each.place.allied == side)]
    form = partial(actions.SaveForm, state=fight.state, ticked=ticked)
    return _roll_page(request, seat, fight, form, "Saves and effects")


def morale(request: HttpRequest, campaign_id: int, encounter_id: int, band_number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    band = fight.state.band(band_number)
    return _roll_page(request, seat, fight, partial(actions.MoraleForm, band=band), f"Morale: {band}")


def reaction(request: HttpRequest, campaign_id: int, encounter_id: int, band_number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    band = fight.state.band(band_number)
    form = partial(actions.ReactionForm, state=fight.state, band=band)
    return _roll_page(request, seat, fight, form, f"Reaction: {band}")


def _roll_page(
    request: HttpRequest, seat: Seat, fight: Fight, make: Callable[[Any], actions.RefereesForm], title: str
) -> HttpResponse:
    def roll(form: actions.RefereesForm) -> None:
        acts.play(seat=seat, encounter_id=fight.encounter.pk, action=form.action(), dice=RandomDice())

    return roll_page(request, fight.encounter, make, roll, title)


def _change_page(
    request: HttpRequest,
    seat: Seat,
    fight: Fight,
    form: actions.AdjustForm | actions.OrderForm,
    title: str,
    **page: Any,
) -> HttpResponse:
    def save(given: dict[str, Any]) -> HttpResponse:
        if form.has_changed():
            acts.play(seat=seat, encounter_id=fight.encounter.pk, action=form.action(), dice=RandomDice())
        return changed(request, fight.encounter.get_absolute_url())

    return form_page(request, form, save, title=title, **page)


def _posted(request: HttpRequest, name: str, field: forms.Field) -> Any:
    try:
        return field.clean(request.POST.get(name))
    except forms.ValidationError:
        raise _incomplete() from None


def _incomplete() -> RuleError:
    return RuleError("That press is incomplete. Reload the page and try again.")
