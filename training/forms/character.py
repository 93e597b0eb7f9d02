from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import MoneyField, set_choices
from rules.basics.odds import percent
from rules.character.sheet import Sheet
from rules.downtime.care import care_check
from rules.downtime.investments import risks
from training.forms.choices import field_goal_choices, living
from training.models import Book


class CareForm(forms.Form):
    healer = forms.TypedChoiceField(coerce=int)
    supplies = forms.BooleanField(
        label="Supplies are at hand", error_messages={"required": "Long care needs supplies."}
    )

    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        checks = [(healer, care_check(sheet)) for healer, sheet in living(seat) if sheet.hit_points > 0]
        choices = [
            (healer.pk, f"{healer} · {check.needs} · {percent(check.chance)}")
            for healer, check in sorted(checks, key=lambda pair: -pair[1].chance)
        ]
        set_choices(self, "healer", choices)


class BookForm(forms.Form):
    topic = forms.CharField(max_length=100, help_text="A narrow one, such as “the Abbey's crypts”.")
    kept = forms.ChoiceField(label="The books are", choices=Book.Kept.choices)
    foreign = forms.BooleanField(label="In a foreign tongue: Languages caps the level", required=False)


class InvestmentForm(forms.Form):
    name = forms.CharField(max_length=100)
    risk = forms.ChoiceField(help_text="Fixed while there is money in it.")

    def __init__(self, sheet: Sheet, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        coinage = sheet.rulebook.money
        hint = f"In {coinage.coin.name}. A minus sign takes money out."
        self.fields["copper"] = MoneyField(coinage, label="Sum", signed=True, help_text=hint)
        choices = [(risk, f"{risk.capitalize()}: {dice}% a year") for risk, dice in risks(sheet.rulebook).items()]
        set_choices(self, "risk", choices)


class FieldTrainingForm(forms.Form):
    goal = forms.ChoiceField()
    table_dice = forms.CharField(required=False, max_length=400, help_text="Leave blank to have it rolled.")

    def __init__(self, sheet: Sheet, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        set_choices(self, "goal", field_goal_choices(sheet))
