from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import DayField, reread_day
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import visible_characters
from training.forms.choices import activity_choices, goal_choices


class LogForm(forms.Form):
    RESULTS = {"": "Any", "success": "Successes", "failure": "Failures", "voided": "Voided"}

    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        characters = [("", "Everyone"), *visible_characters(seat).values_list("pk", "name")]
        rulebook = rulebook_of(seat.campaign)
        goals = [*goal_choices(rulebook, retired=True), *activity_choices(rulebook, retired=True)]
        self.fields |= {
            "character": forms.TypedChoiceField(choices=characters, coerce=int, empty_value=None, required=False),
            "goal": forms.ChoiceField(choices=[("", "Any"), *goals], required=False),
            "result": forms.ChoiceField(choices=self.RESULTS, required=False),
            "first_day": DayField(seat.campaign, label="From", past=True, required=False),
            "last_day": DayField(seat.campaign, label="To", nearest=True, required=False),
        }

    def clean(self) -> None:
        """A date without a year takes the one that makes a span with the other."""
        given = self.cleaned_data
        if given.get("last_day") is None:
            return
        if given.get("first_day") is None:
            if given["last_day"] < 0:
                reread_day(self, "last_day", 0)
            return
        reread_day(self, "last_day", given["first_day"])
        reread_day(self, "first_day", given["last_day"], past=True)
        if given["last_day"] < given["first_day"]:
            self.add_error("last_day", "This comes before the first day.")
