from typing import Any

from django import forms

from campaigns.fields import VersionField
from campaigns.models import Campaign
from characters.queries.rulebook import rulebook_of, rules_in_force
from characters.services import lists
from rules.book.rulebook import Rulebook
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

    def __init__(self, data: Any, book: Rulebook) -> None:
        super().__init__(data)
        self.fields["attribute"] = _attribute_field(book.ruleset)
        if "hobby" in book.skill_rule.fields:
            self.fields["hobby"] = forms.BooleanField(label="It is a hobby: a point buys two levels", required=False)


def _attribute_field(ruleset: Ruleset, initial: str = "") -> forms.ChoiceField:
    return forms.ChoiceField(label="Trained against", choices=list(ruleset.attributes.items()), initial=initial)
