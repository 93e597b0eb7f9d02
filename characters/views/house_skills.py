"""All of a campaign's skills on one page, to switch many on or off at once."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import referee_seat
from campaigns.pages import form_page, go_to, posted
from characters.forms.house_rules.skills import NewSkillForm, SkillsForm
from characters.queries.rulebook import rulebook_of
from characters.services import lists
from characters.views.house_rules import page_context


def house_skills(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    form = SkillsForm(posted(request), seat.campaign)

    def save(data: dict[str, Any]) -> HttpResponse:
        lists.set_house_skills(seat=seat, settings=form.settings(), version=data["version"])
        return go_to(request, request.path, "The skills are saved.")

    return form_page(
        request, form, save, title="Skills", template="house_rules/skills.html", context=page_context(seat)
    )


def new_house_skill(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        skill = lists.add_house_skill(seat=seat, **data)
        return go_to(request, reverse("house_skills", args=[campaign_id]), f"{skill} is added.")

    form = NewSkillForm(posted(request), rulebook_of(seat.campaign))
    return form_page(request, form, save, title="A skill of your own", submit="Add the skill")


@require_POST
def use_site_rules(request: HttpRequest, campaign_id: int) -> HttpResponse:
    lists.use_site_rules(seat=referee_seat(request, campaign_id))
    return go_to(request, reverse("house_rules", args=[campaign_id]), "The campaign follows this site's lists.")
