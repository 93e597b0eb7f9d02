from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import referee_seat
from campaigns.pages import changed, form_page, posted
from characters.access import played_character
from characters.forms.levels import AttributeForm, CorrectionForm, DeathForm, DeathTakenBackForm
from characters.queries.gear import gear_of
from characters.queries.sheets import sheet_of
from characters.services import corrections
from characters.views.confirming import confirming
from rules.basics.errors import Conflict
from rules.character.corrections import correctables
from rules.character.gear import armour_figures


def correct(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = played_character(seat, character_id)
    sheet = sheet_of(seat.campaign, character)
    form = CorrectionForm(posted(request), correctables(sheet, armour_figures(sheet, gear_of(character))))
    title = f"Correct {character}"

    def act(agreed: int) -> HttpResponse:
        news = corrections.correct_figures(
            seat=seat,
            character_id=character_id,
            seen=form.seen(),
            wanted=form.wanted(),
            reason=form.cleaned_data["reason"],
            agreed=agreed,
        )
        return changed(request, character.get_absolute_url(), news)

    def save(data: dict[str, Any]) -> HttpResponse:
        try:
            return confirming(request, act, title=title)
        except Conflict:
            form.catch_up()
            raise

    return form_page(request, form, save, title=title, submit="Correct", template="party/correct.html")


def change_attribute(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = played_character(seat, character_id)
    sheet = sheet_of(seat.campaign, character)

    def save(data: dict[str, Any]) -> HttpResponse:
        lasting = data.pop("term") == "good"
        news = corrections.change_attribute(seat=seat, character_id=character_id, lasting=lasting, **data)
        return changed(request, character.get_absolute_url(), news)

    labels = sheet.rulebook.ruleset.attributes
    return form_page(
        request,
        AttributeForm(posted(request), sheet),
        save,
        title=f"Change an attribute of {character}",
        submit="Change",
        template="party/attribute.html",
        context={"character": character, "boosts": [(labels[boost.attribute], boost) for boost in sheet.boosts]},
    )


@require_POST
def end_attribute_change(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = played_character(seat, character_id)
    news = corrections.end_attribute_change(seat=seat, character_id=character_id, key=request.POST.get("key", ""))
    return changed(request, character.get_absolute_url(), news)


def death(request: HttpRequest, campaign_id: int, character_id: int, *, taken_back: bool) -> HttpResponse:
    """Two addresses, so that a stale form cannot do the opposite of what it said."""
    seat = referee_seat(request, campaign_id)
    character = played_character(seat, character_id)
    if taken_back:
        service, title, submit = corrections.take_back_death, f"{character} is not dead", "Take the death back"
        intro = "The character and any orders return, and both events stay in the history."
    else:
        service, title, submit = corrections.record_death, f"{character} dies", "Record the death"
        intro = "The sheet and its orders are kept, and you can take this back."

    def save(data: dict[str, Any]) -> HttpResponse:
        news = service(seat=seat, character_id=character_id, reason=data["reason"] or "By the referee’s word")
        return changed(request, character.get_absolute_url(), news)

    form = (DeathTakenBackForm if taken_back else DeathForm)(posted(request))
    return form_page(request, form, save, title=title, submit=submit, context={"intro": intro})
