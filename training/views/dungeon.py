"""The presses of the counter of dungeon turns."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import referee_seat
from campaigns.pages import changed, form_page, go_to, posted
from campaigns.parameters import id_in
from characters.views.confirming import confirming
from rules.basics.dice import RandomDice
from training.forms.dungeon import LightForm, TimerForm
from training.queries.dungeon import lights_of
from training.services import dungeon as services


@require_POST
def press(request: HttpRequest, campaign_id: int, expedition_id: int) -> HttpResponse:
    """A turn passes, unless the button says otherwise."""
    seat, sent = referee_seat(request, campaign_id), request.POST
    own: dict[str, Any] = {"seat": seat, "expedition_id": expedition_id}
    back, seen = reverse("expedition", args=[campaign_id, expedition_id]), id_in(sent, "seen") or 0

    def take_back(agreed: int) -> HttpResponse:
        return changed(request, back, f"Taken back: {services.take_back_delving(**own, seen=seen, agreed=agreed)}")

    if "back" in sent:
        return confirming(request, take_back, title="Take it back?")
    if delving_id := id_in(sent, "meet"):
        return go_to(
            request, services.meet_wanderers(**own, delving_id=delving_id, dice=RandomDice()).get_absolute_url()
        )
    if (index := id_in(sent, "stop")) is not None:
        services.stop_timer(**own, index=index, seen=seen)
    else:
        table = sent.get("table", "").replace("\0", "") if "table" in sent else None
        services.pass_dungeon_turn(**own, dice=RandomDice(), resting="rest" in sent, table=table, seen=seen)
    return changed(request, back)


def light(request: HttpRequest, campaign_id: int, expedition_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    expedition = get_object_or_404(seat.campaign.expeditions, pk=expedition_id)
    lights = lights_of(seat, expedition)

    def save(given: dict[str, Any]) -> HttpResponse:
        services.light(seat=seat, expedition_id=expedition_id, item_id=given["item"])
        return changed(request, expedition.get_absolute_url())

    intro = "It leaves the sheet." if lights else "Nobody carries a torch or oil. For another light, use “Spell”."
    form = LightForm(posted(request), lights, seat.campaign.options)
    return form_page(request, form, save, title="Strike a light", submit="Light it", context={"intro": intro})


def timer(request: HttpRequest, campaign_id: int, expedition_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    expedition = get_object_or_404(seat.campaign.expeditions, pk=expedition_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        services.start_timer(seat=seat, expedition_id=expedition_id, dice=RandomDice(), **given)
        return changed(request, expedition.get_absolute_url())

    return form_page(request, TimerForm(posted(request)), save, title="Count its turns", submit="Begin")
