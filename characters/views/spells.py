from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import member_seat, referee_seat
from campaigns.pages import changed, form_page, posted
from characters.access import played_character
from characters.forms.spells import KnownSpellsForm, PrepareForm
from characters.queries.gear import prepared_by
from characters.queries.sheets import sheet_of
from characters.services import spells
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.character.spells import Prepared


def prepare(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    form = PrepareForm(posted(request), sheet_of(seat.campaign, character), prepared_by(character))

    def save(choices: dict[str, Any]) -> HttpResponse:
        spells.prepare_spells(seat=seat, character_id=character_id, choices=choices)
        return changed(request, character.get_absolute_url(), "The day's spells are prepared.")

    intro = "This starts a new day: every spell below is ready to cast." if form.fields else "There are no spell slots."
    return form_page(request, form, save, title=f"{character}'s spells", submit="Prepare", context={"intro": intro})


@require_POST
def cast(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    """The button pressed is named `cast` or `restore`, and its value is the slot and the spell."""
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    slot, _, spell = (request.POST.get("cast") or request.POST.get("restore", "")).partition("=")
    if not spell:
        raise RuleError("Say which spell was cast.")
    wanted = Prepared(slot, spell, "cast" in request.POST)
    if save := spells.spend_spell(seat=seat, character_id=character_id, wanted=wanted, dice=RandomDice()):
        verdict = f"{save.label}: {save.comparison}, {'made' if save.success else 'failed'}."
        level = messages.SUCCESS if save.success else messages.WARNING
        messages.add_message(request, level, f"{verdict} {save.outcome}." if save.outcome else verdict)
    return changed(request, character.get_absolute_url())


def known(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = played_character(seat, character_id)
    form = KnownSpellsForm(posted(request), sheet_of(seat.campaign, character))

    def save(values: dict[str, Any]) -> HttpResponse:
        reason, seen = values.pop("reason"), set(values.pop("seen").split())
        ticked = {key for keys in values.values() for key in keys}
        spells.change_known_spells(
            seat=seat, character_id=character_id, gained=ticked - seen, lost=seen - ticked, reason=reason
        )
        return changed(request, character.get_absolute_url(), "The known spells are saved.")

    return form_page(request, form, save, title=f"Spells that {character} knows")
