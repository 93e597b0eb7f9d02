"""The forms of the dice log: the free roller and the group check."""

from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import DiceField
from characters.forms.rolls import Modifier, Pick, skill_choices
from characters.queries.rulebook import rulebook_of
from rules.character.checks import Check, save_check, skill_check
from rules.character.sheet import Sheet


class FreeRollForm(forms.Form):
    QUICK = ("d4", "d6", "d8", "d10", "d12", "d20", "d100", "2d6", "3d6")

    dice = DiceField(widget=forms.TextInput({"placeholder": "like 2d6+1", "autocapitalize": "none"}))
    label = forms.CharField(label="What for", max_length=100, required=False)
    secret = forms.BooleanField(label="Roll in secret", required=False)


class GroupCheckForm(forms.Form):
    def __init__(self, data: Any, seat: Seat, groups: list[str]) -> None:
        super().__init__({}, auto_id="group-%s", use_required_attribute=False)
        rulebook = rulebook_of(seat.campaign)
        checks = [(f"save:{key}", f"{name} save") for key, name in rulebook.ruleset.saves.items()]
        checks += [(f"skill:{key}", name) for key, name in skill_choices(rulebook)]
        # What referees ask of everybody at once comes first.
        checks.sort(key=lambda check: check[0] not in ("save:wits", "skill:search"))
        self.fields["check"] = Pick("Check", checks)
        self.fields["modifier"] = Modifier()
        if groups:
            self.fields["group"] = Pick("Group", [("", "Everyone"), *((group, group) for group in groups)])
        self.fields["secret"] = forms.BooleanField(label="Roll in secret", required=False)
        self.data = {"check": checks[0][0], **data.dict()}

    def check(self, sheet: Sheet) -> Check:
        kind, _, key = self.cleaned_data["check"].partition(":")
        return (save_check if kind == "save" else skill_check)(sheet, key, self.cleaned_data["modifier"])
