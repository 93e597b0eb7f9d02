from fractions import Fraction
from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import DayField, MoneyField, VersionField, reread_day, set_choices
from characters.models import Character
from characters.queries.rulebook import rulebook_of
from rules.basics.errors import RuleError
from rules.basics.money import Coinage
from rules.character.health import LOWEST_HIT_POINTS
from rules.character.sheet import Sheet
from rules.downtime.booking import has_book_skills
from rules.downtime.homecoming import Homecoming, Returner
from rules.downtime.plans import MAX_TURN_DAYS
from training.forms.choices import CharactersField, DayNumber, field_goal_choices, living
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


class ReturnerForm(forms.Form):
    went = forms.BooleanField(required=False)
    share = forms.DecimalField(min_value=0, max_value=99, decimal_places=2, required=False)
    hit_points = forms.IntegerField(label="Hit points now", min_value=LOWEST_HIT_POINTS, required=False)
    field_goal = forms.ChoiceField(label="Field training", required=False)
    died = forms.BooleanField(required=False)

    def __init__(self, character: Character, sheet: Sheet, went: bool, data: Any) -> None:
        initial = {"went": went, "share": character.share.normalize()}
        super().__init__(data, prefix=str(character.pk), initial=initial)
        self.character, self.sheet = character, sheet
        self.fields["went"].widget.attrs["value"] = character.pk
        self.fields["hit_points"].widget.attrs["placeholder"] = f"{sheet.hit_points} of {sheet.max_hit_points}"
        set_choices(self, "field_goal", [("", "None"), *field_goal_choices(sheet)])
        if sheet.rulebook.options.field_experience:
            for name in ("saves_made", "saves_failed"):
                self.fields[name] = forms.MultipleChoiceField(
                    choices=list(sheet.rulebook.ruleset.saves.items()),
                    required=False,
                    widget=forms.CheckboxSelectMultiple,
                )

    def returner(self) -> Returner:
        given = {name: value for name, value in self.cleaned_data.items() if name not in ("went", "share")}
        return Returner(self.character.pk, Fraction(self.cleaned_data["share"] or 0), **given).judged_by(self.sheet)


class HomecomingForm(forms.Form):
    title = forms.CharField(label="Expedition", max_length=100)
    days = forms.IntegerField(min_value=1, max_value=MAX_TURN_DAYS)
    xp = forms.IntegerField(label="XP", required=False, min_value=0, max_value=10**9)
    move_clock = forms.BooleanField(
        label="Move the clock to their return",
        required=False,
        help_text="If that is still ahead, this rolls what falls due for those who stayed.",
    )
    seen_day = DayNumber()
    first_day = DayNumber()

    def __init__(self, members: list[ReturnerForm], coinage: Coinage, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["treasure"] = MoneyField(coinage, required=False)
        self.order_fields(["title", "days", "treasure"])
        self.members = members

    @property
    def went(self) -> list[ReturnerForm]:
        return [member for member in self.members if member["went"].value()]

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(member.is_valid() for member in self.went)])

    def homecoming(self) -> Homecoming:
        given, returners = self.cleaned_data, [member.returner() for member in self.went]
        treasure, xp = given["treasure"] or 0, given["xp"] or 0
        return Homecoming(given["title"], given["first_day"], given["days"], returners, treasure, xp)


class TakeBackForm(forms.Form):
    revision = VersionField()  # names the homecoming that the referee was asked about
    version = VersionField()  # how many later changes the referee was told would go too
