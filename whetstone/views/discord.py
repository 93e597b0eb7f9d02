from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import referee_seat
from campaigns.models import Webhook
from campaigns.pages import changed, form_page, go_to, posted, previous_page
from campaigns.views.campaigns import settings_tab
from whetstone.discord import outbox
from whetstone.forms.discord import AddressForm


def discord(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        outbox.connect(seat=seat, address=data["address"])
        return go_to(request, request.path, "Connected. A greeting is on its way to the channel.")

    webhook = Webhook.objects.filter(campaign=seat.campaign).first()
    context = settings_tab("discord") | {"connected": bool(webhook), "waiting": webhook and webhook.waiting.count()}
    form, submit = AddressForm(posted(request)), "Replace the address" if webhook else "Connect"
    template = "campaigns/discord.html"
    return form_page(request, form, save, title="Discord", submit=submit, template=template, context=context)


@require_POST
def retry(request: HttpRequest, campaign_id: int) -> HttpResponse:
    outbox.retry(seat=referee_seat(request, campaign_id))
    return changed(request, previous_page(request), "Sending again.")


@require_POST
def disconnect(request: HttpRequest, campaign_id: int) -> HttpResponse:
    outbox.disconnect(seat=referee_seat(request, campaign_id))
    return go_to(request, reverse("discord", args=[campaign_id]), "Discord is disconnected.")
