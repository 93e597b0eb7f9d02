"""The presses of a fight."""

from collections.abc import Callable
from typing import Any, TypeVar, get_args

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from bestiary.forms import actions
from bestiary.forms.listings import hd_field
from bestiary.queries.fights import Fight
from bestiary.services import acts, fighting, preparing, rounds
from bestiary.views.encounters import refereed, refereed_fight
from bestiary.views.previews import sent, wants_preview, with_trial
from campaigns.pages import changed, form_page
from campaigns.parameters import ids_in
from characters.views.confirming import confirming
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError

Action = TypeVar("Action", bound=actions.ActionForm)


@require_POST
def step(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    """Starts the fight, passes the turn, ends it, or takes the latest act back."""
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
            rounds.start_fight(**press, dice=RandomDice())
        case "next":
            rounds.next_turn(**press, dice=RandomDice())
        case "end":
            rounds.end_fight(**press)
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
        request, actions.WoundsForm(request.POST, Fight(encounter).members), save, title="Damage", submit="Apply"
    )


def combatant(request: HttpRequest, campaign_id: int, encounter_id: int, number: int) -> HttpResponse:
    _, fight = refereed_fight(request, campaign_id, encounter_id)
    member = fight.member(number)
    shown = {"encounter": fight.encounter, "fight": fight, "member": member, "title": str(member)}
    return render(request, "bestiary/combatant.html", shown)


def attack(request: HttpRequest, campaign_id: int, encounter_id: int, number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    member = fight.member(number)

    def roll(form: actions.AttackForm) -> None:
        given = {
            key: form.cleaned_data[key] for key in {"routine", "surprised", "then_pass", "seen"} & form.fields.keys()
        }
        fighting.attack(
            seat=seat,
            encounter_id=encounter_id,
            attacker=number,
            target=_target(form),
            manner=form.manner,
            dice=RandomDice(),
            **given,
        )

    return _roll_page(request, fight, lambda data: actions.AttackForm(data, fight, member), roll, f"{member} attacks")


def grapple(request: HttpRequest, campaign_id: int, encounter_id: int, number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    member = fight.member(number)

    def roll(form: actions.GrappleForm) -> None:
        modifier, target = form.cleaned_data["modifier"], _target(form)
        fighting.grapple(
            seat=seat, encounter_id=encounter_id, attacker=number, target=target, modifier=modifier, dice=RandomDice()
        )

    return _roll_page(request, fight, lambda data: actions.GrappleForm(data, fight, member), roll, f"{member} grapples")


def stealth(request: HttpRequest, campaign_id: int, encounter_id: int, number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    member = fight.member(number)

    def roll(form: actions.StealthForm) -> None:
        modifier = form.cleaned_data["modifier"]
        fighting.sneak(
            seat=seat,
            encounter_id=encounter_id,
            sneaker=number,
            observers=form.observers,
            modifier=modifier,
            dice=RandomDice(),
        )

    return _roll_page(request, fight, lambda data: actions.StealthForm(data, fight, member), roll, f"{member} sneaks")


def saves(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    who = request.GET.get("who", "party")
    side = {"party": True, "foes": False}.get(who)
    ticked = [each for each in fight.members if str(each.number) == who or (each.standing and each.row.allied == side)]

    def roll(form: actions.SaveForm) -> None:
        fighting.roll_saves(seat=seat, encounter_id=encounter_id, dice=RandomDice(), **form.cleaned_data)

    return _roll_page(request, fight, lambda data: actions.SaveForm(data, fight, ticked), roll, "Saves")


def morale(request: HttpRequest, campaign_id: int, encounter_id: int, band_number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    band = fight.band(band_number)

    def roll(form: actions.MoraleForm) -> None:
        fighting.check_morale(
            seat=seat, encounter_id=encounter_id, number=band_number, dice=RandomDice(), **form.cleaned_data
        )

    return _roll_page(request, fight, lambda data: actions.MoraleForm(data, band), roll, f"Morale: {band}")


def _roll_page(
    request: HttpRequest, fight: Fight, make: Callable[[Any], Action], roll: Callable[[Action], None], title: str
) -> HttpResponse:
    form, trial = with_trial(make, sent(request))
    shown = {
        "odds": trial.odds() if trial.is_valid() else None,
        "trial": trial,
        "address": request.path,
        "title": title,
    }
    if wants_preview(form):
        template = "bestiary/odds.html" if request.method == "GET" else "bestiary/action.html"
        return render(request, template, {**shown, "form": form})

    def save(given: dict[str, Any]) -> HttpResponse:
        roll(form)
        return changed(request, fight.encounter.get_absolute_url())

    return form_page(request, form, save, title=title, template="bestiary/action.html", context=shown)


def _target(form: forms.Form) -> int:
    if form.cleaned_data["target"] is None:
        raise RuleError("Press a target to roll against it.")
    return int(form.cleaned_data["target"])


def _posted(request: HttpRequest, name: str, field: forms.Field) -> Any:
    try:
        return field.clean(request.POST.get(name))
    except forms.ValidationError:
        raise _incomplete() from None


def _incomplete() -> RuleError:
    return RuleError("That press is incomplete. Reload the page and try again.")
