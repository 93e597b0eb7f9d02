from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import archived_seat, referee_seat, signed_in
from campaigns.forms.calendars import CalendarForm
from campaigns.forms.campaigns import ConfirmNameForm, NewCampaignForm
from campaigns.pages import form_page, go_to, posted
from campaigns.services import campaigns


def new_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(posted(request))

    def save(data: dict[str, Any]) -> HttpResponse:
        seat = campaigns.create_campaign(
            user=signed_in(request),
            name=data["name"],
            ruleset=data["ruleset"],
            calendar=data["start"],
            options=form.options(),
        )
        return go_to(request, seat.campaign.get_absolute_url(), f"{seat.campaign} is ready for its characters.")

    return form_page(request, form, save, title="New campaign", submit="Start the campaign")


def calendar(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        campaigns.change_calendar(seat=seat, calendar=data["calendar"], version=data["version"])
        return go_to(request, request.path, f"Today is {seat.campaign.calendar.long(seat.campaign.day)}.")

    intro = "This renames the days, past ones included, and passes no time. Time passes in the planner."
    context = settings_tab("calendar") | {"intro": intro}
    return form_page(request, CalendarForm(posted(request), seat.campaign), save, title="Calendar", context=context)


def keeping(request: HttpRequest, campaign_id: int) -> HttpResponse:
    referee_seat(request, campaign_id)
    return render(request, "campaigns/keeping.html", settings_tab("keeping") | {"title": "Export or delete"})


def archive(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        campaigns.archive_campaign(seat=seat, typed_name=data["name"])
        return go_to(request, reverse("home"), f"{seat.campaign} is archived. You can bring it back from here.")

    intro = "It is archived first: nobody can open it, and any of its referees can bring it back whole."
    form, title = ConfirmNameForm(posted(request)), f"Delete {seat.campaign}"
    return form_page(request, form, save, title=title, submit="Archive it", context={"intro": intro})


@require_POST
def bring_back(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = archived_seat(request, campaign_id)
    campaigns.bring_back_campaign(seat=seat)
    return go_to(request, reverse("home"), f"{seat.campaign} is back in play.")


def delete(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = archived_seat(request, campaign_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        campaigns.delete_campaign(seat=seat, typed_name=data["name"])
        return go_to(request, reverse("home"), f"{seat.campaign} is deleted.")

    intro = (
        "Its characters and history go with it, and this cannot be undone. To keep a copy, bring it back and export it."
    )
    form, title = ConfirmNameForm(posted(request)), f"Delete {seat.campaign} for good"
    return form_page(request, form, save, title=title, submit="Delete for good", context={"intro": intro})


def settings_tab(tab: str) -> dict[str, Any]:
    """Context that puts a page, or a form, among the campaign's settings."""
    return {"section": "settings", "tab": tab, "frame": "campaigns/settings.html"}
