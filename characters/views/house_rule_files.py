"""House rules as a file: downloading them, uploading them, and starting a campaign from them."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from campaigns.access import referee_seat, signed_in
from campaigns.downloads import attachment
from campaigns.forms.settings import RulesForm
from campaigns.models import Campaign
from campaigns.pages import form_page, go_to, posted
from characters.forms.house_rules.fields import in_words
from characters.forms.house_rules.files import CampaignFromRulesForm, UploadForm
from characters.queries.house_rules import propose
from characters.queries.rulebook import house_rules_version, rules_in_force, site_lists
from characters.services.house_rules import create_campaign_from_rules
from characters.views.house_rules import page_context, store, was_shown
from rules.basics.errors import RuleError
from rules.book.ruleset import Ruleset
from rules.character.comparison import Difference


def download(request: HttpRequest, campaign_id: int) -> HttpResponse:
    campaign = referee_seat(request, campaign_id).campaign
    text = rules_in_force(campaign).as_file(campaign.name, campaign.options)
    headers = {"Content-Disposition": attachment(campaign.name, "toml")}
    return HttpResponse(text, content_type="application/toml; charset=utf-8", headers=headers)


def upload(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    campaign, initial = seat.campaign, {"version": house_rules_version(seat.campaign)}
    form = UploadForm(posted(request), request.FILES or None, site_lists(), rules_in_force(campaign), initial=initial)
    template, title = "house_rules/upload.html", "Upload house rules"
    context = page_context(seat) | {"title": title}

    def save(data: dict[str, Any]) -> HttpResponse:
        if data["key"] != campaign.ruleset:
            theirs, ours = (each.get_ruleset_display() for each in (Campaign(ruleset=data["key"]), campaign))
            raise RuleError(f"These rules are for {theirs}, and this campaign plays {ours}. Start a new one from them.")
        proposal = propose(campaign, data["layer"], replace(campaign.options, **data["options"]))
        if not was_shown(form, proposal, data["options"]):
            settings = _changed_settings(campaign, data["ruleset"], data["options"])
            return render(request, template, context | {"form": form, "proposal": proposal, "settings": settings})
        address = reverse("house_rules", args=[campaign_id])
        return store(request, seat, data["layer"], data["version"], address, "The file is in force.", data["options"])

    return form_page(request, form, save, title=title, template=template, context=context)


def _changed_settings(campaign: Campaign, ruleset: Ruleset, options: dict[str, Any]) -> list[Difference]:
    form, now = RulesForm(None, campaign, ruleset), vars(campaign.options)
    return [
        Difference(
            f"{title}: {field.label}", *(in_words(field.field, each[field.name]) or "No" for each in (now, options))
        )
        for title, fields in form.sections().items()
        for field in fields
        if field.name in options and options[field.name] != now[field.name]
    ]


def campaign_from_rules(request: HttpRequest) -> HttpResponse:
    def save(data: dict[str, Any]) -> HttpResponse:
        seat = create_campaign_from_rules(
            user=signed_in(request),
            name=data["name"],
            calendar=data["start"],
            ruleset=data["key"],
            layer=data["layer"],
            options=data["ruleset"].options,
        )
        return go_to(request, seat.campaign.get_absolute_url(), f"{seat.campaign} is ready for its characters.")

    form = CampaignFromRulesForm(posted(request), request.FILES or None, site_lists())
    intro = "The file names its game, and holds the house rules and settings of another campaign or your own."
    title = "New campaign from a rules file"
    return form_page(request, form, save, title=title, submit="Start the campaign", context={"intro": intro})
