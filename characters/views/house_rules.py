"""A campaign's own skills, and its changes to the site's."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import referee_seat
from campaigns.fields import VersionField
from campaigns.models import Campaign
from campaigns.pages import form_page, go_to, posted
from campaigns.views.campaigns import settings_tab
from characters.queries.rulebook import rulebook_of, rules_in_force
from characters.services import lists
from rules.book.ruleset import Ruleset


class SkillsForm(forms.Form):
    version = VersionField()

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data, initial={"version": campaign.version})
        book = rulebook_of(campaign)
        rules = rules_in_force(campaign)
        listed = rules.entries_beneath("skills")
        retired = {key for key, entry in listed.items() if entry["retired"]}
        own = book.skills.keys() - listed.keys()
        off = {key for key, entry in rules.entries("skills").items() if entry["retired"]}
        skills = (skill for skill in book.skills.values() if skill.key not in retired)
        self.skills = sorted(skills, key=lambda skill: (skill.hobby, skill.name.casefold()))
        if data and "version" in data:
            # A skill added since the page was opened is not on it, and stays as it is.
            self.skills = [skill for skill in self.skills if f"attribute-{skill.key}" in data]
        for skill in self.skills:
            fields: dict[str, forms.Field] = {
                "use": forms.BooleanField(required=False, initial=skill.key not in off),
                "attribute": _attribute_field(book.ruleset, skill.attribute),
            }
            if skill.key in own:
                fields["name"] = forms.CharField(max_length=80, initial=skill.name)
            for part, field in fields.items():
                field.widget.attrs["aria-label"] = f"{skill.name}: {part}"
                self.fields[f"{part}-{skill.key}"] = field

    def rows(self) -> list[dict[str, Any]]:
        parts = ("use", "attribute", "name")
        return [
            {"skill": skill} | {part: self[name] for part in parts if (name := f"{part}-{skill.key}") in self.fields}
            for skill in self.skills
        ]

    def settings(self) -> dict[str, lists.SkillSetting]:
        data = self.cleaned_data
        return {
            key: lists.SkillSetting(data[f"attribute-{key}"], data[f"use-{key}"], data.get(f"name-{key}", ""))
            for key in (skill.key for skill in self.skills)
        }


class NewSkillForm(forms.Form):
    name = forms.CharField(max_length=80, widget=forms.TextInput({"autofocus": True}))

    def __init__(self, data: Any, ruleset: Ruleset) -> None:
        super().__init__(data)
        self.fields["attribute"] = _attribute_field(ruleset)
        if ruleset.skill_variants:
            self.fields["hobby"] = forms.BooleanField(label="It is a hobby: a point buys two levels", required=False)


def _attribute_field(ruleset: Ruleset, initial: str = "") -> forms.ChoiceField:
    return forms.ChoiceField(label="Trained against", choices=list(ruleset.attributes.items()), initial=initial)


def house_skills(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    form = SkillsForm(posted(request), seat.campaign)

    def save(data: dict[str, Any]) -> HttpResponse:
        lists.set_house_skills(seat=seat, settings=form.settings(), version=data["version"])
        return go_to(request, request.path, "The skills are saved.")

    context = settings_tab("skills") | {"imported": seat.campaign.imported_rules.order_by("pk")}
    return form_page(request, form, save, title="Skills", template="campaigns/skills.html", context=context)


def new_house_skill(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        skill = lists.add_house_skill(seat=seat, **data)
        return go_to(request, reverse("house_skills", args=[campaign_id]), f"{skill} is added.")

    form = NewSkillForm(posted(request), rulebook_of(seat.campaign).ruleset)
    return form_page(request, form, save, title="A skill of your own", submit="Add the skill")


@require_POST
def use_site_rules(request: HttpRequest, campaign_id: int) -> HttpResponse:
    lists.use_site_rules(seat=referee_seat(request, campaign_id))
    return go_to(request, reverse("house_skills", args=[campaign_id]), "The campaign follows this site's lists.")
