from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import DayField, NoteField, VersionField, reread_day
from rules.basics.calendar import REPEATS
from rules.downtime.plans import MAX_TURN_DAYS


class EntryForm(forms.Form):
    title = forms.CharField(max_length=100)
    text = NoteField(rows=4, help_text="Markdown and [[links]] work.")
    repeats = forms.ChoiceField(
        choices=[("", "Never"), *((unit, f"By the {unit}") for unit in REPEATS)], required=False
    )
    every = forms.IntegerField(label="Every so many", min_value=1, max_value=1000, initial=1, required=False)
    secret = forms.BooleanField(label="Secret: for referees only", required=False, initial=True)
    deadline = forms.BooleanField(label="A deadline: show each order's chance of being done by then", required=False)
    version = VersionField(initial=0)

    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["day"] = DayField(seat.campaign, label="Date", nearest=True, around=self.initial.get("day"))
        self.today = seat.campaign.day
        self.fields["last_day"] = DayField(seat.campaign, label="Until", required=False)
        self.order_fields(["title", "day", "text", "repeats", "every", "last_day"])

    def clean_every(self) -> int:
        return int(self.cleaned_data["every"] or 1)

    def clean(self) -> None:
        if self.cleaned_data.get("deadline"):
            reread_day(self, "day", self.today)
        reread_day(self, "last_day", self.cleaned_data.get("day"))


class PaceForm(forms.Form):
    game_days = forms.IntegerField(required=False, min_value=1, max_value=365, help_text="Blank unties the clock.")
    real_days = forms.IntegerField(label="For every so many real days", min_value=1, max_value=365, initial=1)


class BoardForm(forms.Form):
    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.today = seat.campaign.day
        self.fields["on"] = DayField(seat.campaign, label="On", required=False)

    def clean_on(self) -> int:
        day = self.today if self.cleaned_data["on"] is None else int(self.cleaned_data["on"])
        if not self.today <= day < self.today + MAX_TURN_DAYS:
            raise forms.ValidationError(f"Choose a day from today on, and within {MAX_TURN_DAYS:,} days.")
        return day
