from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import DayField, MoneyField, NoteField, VersionField, set_choices
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import visible_characters
from rules.character.facts import HIGHEST_SCORE
from rules.downtime.plans import MAX_TURN_DAYS
from training.forms.choices import goal_choices
from training.models import Tutor

WHOLE_KINDS = [("skill:*", "Every skill"), ("class:*", "Every class"), ("spell:*", "Every spell")]


class TutorForm(forms.Form):
    name = forms.CharField(max_length=100)
    kind = forms.ChoiceField(choices=Tutor.Kind.choices, help_text="Tomes and libraries help with casting and spells.")
    bonus = forms.IntegerField(min_value=0, max_value=HIGHEST_SCORE, initial=1, help_text="Added to the attribute.")
    fee = MoneyField(label="Fee for each attempt", required=False)
    retired = forms.BooleanField(label="No longer to be had", required=False)
    teaches = forms.MultipleChoiceField(error_messages={"required": "Tick what it teaches."})
    version = VersionField(initial=0)

    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.groups = [("Whole kinds", WHOLE_KINDS), *goal_choices(rulebook_of(seat.campaign))]
        set_choices(self, "teaches", self.groups)

    @property
    def shelves(self) -> list[tuple[str, list[tuple[str, str, bool]], bool]]:
        """Each group's name, its goals with whether they are ticked, and whether it starts open."""
        ticked = set(self["teaches"].value() or ())
        shelves = [(name, [(key, label, key in ticked) for key, label in goals]) for name, goals in self.groups]
        return [
            (name, goals, index < 3 or any(goal[2] for goal in goals)) for index, (name, goals) in enumerate(shelves)
        ]

    def clean_fee(self) -> int:
        return int(self.cleaned_data["fee"] or 0)


class EntryForm(forms.Form):
    title = forms.CharField(max_length=100)
    text = NoteField(rows=4, help_text="Markdown works.")
    secret = forms.BooleanField(label="Secret: for referees only", required=False, initial=True)
    deadline = forms.BooleanField(label="A deadline: show each order's chance of being done by then", required=False)
    version = VersionField(initial=0)

    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["day"] = DayField(seat.campaign, label="Date")
        self.order_fields(["title", "day"])


class PaceForm(forms.Form):
    game_days = forms.IntegerField(required=False, min_value=1, max_value=365, help_text="Blank unties the clock.")
    real_days = forms.IntegerField(label="For every so many real days", min_value=1, max_value=365, initial=1)


class LogForm(forms.Form):
    RESULTS = {"": "Any", "success": "Successes", "failure": "Failures", "voided": "Voided"}

    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        characters = [("", "Everyone"), *visible_characters(seat).values_list("pk", "name")]
        book = rulebook_of(seat.campaign)
        self.fields |= {
            "character": forms.TypedChoiceField(choices=characters, coerce=int, empty_value=None, required=False),
            "goal": forms.ChoiceField(choices=[("", "Any"), *goal_choices(book)], required=False),
            "result": forms.ChoiceField(choices=self.RESULTS, required=False),
            "first_day": DayField(seat.campaign, label="From", past=True, required=False),
            "last_day": DayField(seat.campaign, label="To", past=True, required=False),
        }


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
