from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import VersionField
from campaigns.models import User
from characters.models import Character
from characters.services.party import PLAYERS_FIELDS

UNCHANGED = [("", "Leave as it is")]


def owner_field(seat: Seat) -> forms.ModelChoiceField:  # type: ignore[type-arg]
    members = User.objects.filter(memberships__campaign=seat.campaign).order_by("first_name", "username")
    return forms.ModelChoiceField(members, label="Player", required=False, empty_label="Nobody")


def group_field(**kwargs: Any) -> forms.CharField:
    return forms.CharField(max_length=60, required=False, widget=forms.TextInput({"list": "groups"}), **kwargs)


class CharacterForm(forms.Form):
    version = VersionField()
    name = forms.CharField(max_length=100)
    status = forms.ChoiceField(choices=Character.Status.choices)
    group = group_field()
    share = forms.DecimalField(
        label="Share of XP and treasure", min_value=0, max_digits=4, decimal_places=2, help_text="0.5 is a half share."
    )
    flat_hit_points = forms.BooleanField(label="Takes half of each hit die instead of rolling", required=False)
    npc = forms.BooleanField(label="NPC", required=False)
    hidden = forms.BooleanField(label="Hidden from players", required=False)

    def __init__(self, data: Any, seat: Seat, character: Character) -> None:
        super().__init__(data)
        if seat.is_referee:
            self.fields["owner"] = owner_field(seat)
            self.order_fields(["name", "owner"])
        else:
            self.fields = {name: self.fields[name] for name in ("version", *PLAYERS_FIELDS)}
        self.initial = {name: character.serializable_value(name) for name in self.fields}


class OrganiseForm(forms.Form):
    group = group_field(help_text="Blank leaves each in its group.")
    status = forms.ChoiceField(choices=[*UNCHANGED, *Character.Status.choices], required=False)
    hidden = forms.ChoiceField(
        label="Players see them", choices=[*UNCHANGED, ("no", "Yes"), ("yes", "No: hidden")], required=False
    )
    ungroup = forms.BooleanField(label="Take them out of their groups", required=False)

    def values(self) -> dict[str, Any]:
        data = self.cleaned_data
        values = {name: data[name] for name in ("group", "status") if data[name]}
        if data["ungroup"]:
            values["group"] = ""
        if data["hidden"]:
            values["hidden"] = data["hidden"] == "yes"
        return values


class HitPointsForm(forms.Form):
    hit_points = forms.IntegerField()
    seen = forms.IntegerField()


class VerdictForm(forms.Form):
    word = forms.CharField(label="A word to the player", max_length=200, required=False)
