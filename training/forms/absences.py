from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import DayField, VersionField, reread_day
from characters.queries.retainers import visible_retainers
from characters.queries.rulebook import rulebook_of
from rules.basics.errors import RuleError
from rules.downtime.booking import has_book_skills
from rules.downtime.plans import MAX_TURN_DAYS
from training.forms.choices import CharactersField, living
from training.models import Absence


class SpanForm(forms.Form):
    title = forms.CharField(label="Name", max_length=100, required=False)
    days = forms.IntegerField(
        required=False, min_value=1, max_value=MAX_TURN_DAYS, help_text="Blank leaves the end open."
    )

    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["first_day"] = DayField(seat.campaign)
        self.fields["last_day"] = DayField(seat.campaign, label="Or last day", required=False)
        if has_book_skills(rulebook_of(seat.campaign)):
            self.fields["title"].help_text = "For study, the books' topic."
        self.order_fields(["title", "first_day", "days", "last_day"])

    def clean(self) -> None:
        reread_day(self, "last_day", self.cleaned_data.get("first_day"))

    def span(self) -> dict[str, Any]:
        """Of the days and the last day, one that was left as shown gives way to the other."""
        first_day, days, last_day = (self.cleaned_data[name] for name in ("first_day", "days", "last_day"))
        if days and last_day in (None, self.initial.get("last_day")):
            last_day = first_day + days - 1
        elif days and last_day != first_day + days - 1 and days != self.initial.get("days"):
            raise RuleError("The number of days and the last day disagree. Give one of them.")
        return {"title": self.cleaned_data["title"], "first_day": first_day, "last_day": last_day}


class AbsenceForm(SpanForm):
    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(seat, *args, **kwargs)
        kinds = Absence.Kind.choices if seat.is_referee else Absence.Kind.choices[1:]
        self.fields = {"kind": forms.ChoiceField(choices=kinds), **self.fields}
        self.fields["characters"] = CharactersField(character for character, _ in living(seat))
        self.employers = dict(visible_retainers(seat).filter(serving=True).values_list("character", "employer"))
        if self.employers and seat.is_referee:
            label = "On an adventure, their retainers go too"
            self.fields["with_retainers"] = forms.BooleanField(label=label, required=False, initial=True)

    def who(self) -> list[int]:
        chosen: list[int] = self.cleaned_data["characters"]
        if self.cleaned_data["kind"] != Absence.Kind.ADVENTURE or not self.cleaned_data.get("with_retainers"):
            return chosen
        offered = (pk for pk, _ in self.fields["characters"].widget.choices)
        return [*chosen, *(pk for pk in offered if self.employers.get(pk) in chosen)]


class ChangeAbsenceForm(SpanForm):
    version = VersionField()

    def __init__(self, seat: Seat, company: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(seat, *args, **kwargs)
        if self.initial["last_day"] is not None:
            length = self.initial["last_day"] - self.initial["first_day"] + 1
            self.fields["days"].help_text = f"In all, from the first day: now {length}. This moves the last day."
            self.fields["last_day"].help_text = "With no days either, blank leaves the end open."
        if company > 1:
            label = f"For all {company} who are booked"
            self.fields["together"] = forms.BooleanField(label=label, required=False, initial=True)
