from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from django import forms

from campaigns.fields import DayField, VersionField, refill, validated
from campaigns.models import Campaign
from characters.models import Character
from rules.basics.calendar import WEEK
from rules.basics.dice import Expression, Throw, read_table_throw
from rules.basics.errors import Conflict, RuleError
from rules.downtime.asking import Ask, RollKey
from rules.downtime.plans import MAX_TURN_DAYS
from rules.downtime.turn import MILESTONES, check_days
from training.forms.choices import DayNumber

DEFAULT_LOOKAHEAD = 12 * WEEK


class TurnForm(forms.Form):
    """What the page saw, so that a repeated or stale press does nothing."""

    from_day = DayNumber()
    marker = forms.IntegerField(widget=forms.HiddenInput, required=False)
    days = forms.IntegerField(widget=forms.HiddenInput)
    until = forms.ChoiceField(widget=forms.HiddenInput, required=False, choices=MILESTONES)


class SkipForm(forms.Form):
    weeks = forms.IntegerField(required=False, min_value=0, max_value=MAX_TURN_DAYS)
    days = forms.IntegerField(label="And days", required=False, min_value=0)
    until = forms.ChoiceField(label="Stop at the next", required=False, choices={"": "Do not stop", **MILESTONES})

    def __init__(self, campaign: Campaign, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.today = campaign.day
        self.fields["weeks"].widget.attrs["autofocus"] = True
        self.fields["date"] = DayField(campaign, label="Or go to a date", required=False)
        self.order_fields(["weeks", "days", "date", "until"])

    def length(self) -> int:
        given = self.cleaned_data
        days = (given["weeks"] or 0) * WEEK + (given["days"] or 0)
        if given["date"] is not None:
            if days:
                raise RuleError("Give a length or a date, not both.")
            if given["date"] <= self.today:
                raise RuleError("That date is not ahead. To go back, undo the latest turn.")
            days = given["date"] - self.today
        if not days and given["until"]:
            return DEFAULT_LOOKAHEAD
        check_days(days)
        return int(days)


class ThrowField(forms.CharField):
    """Faces, or their total; None if left blank."""

    def __init__(self, dice: Expression, **kwargs: Any) -> None:
        self.dice = dice
        super().__init__(max_length=400, **kwargs)
        self.widget.attrs |= {"autocomplete": "off", "placeholder": str(dice)}

    def clean(self, value: Any) -> Throw | None:
        text = super().clean(value)
        return validated(lambda: read_table_throw(text, self.dice)) if text else None


class TableDiceForm(TurnForm):
    asked = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, asks: Sequence[tuple[Character, Ask]], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Named after the roll, so that dice typed for one can never land on another.
        self.asks = {f"dice_{_digest(ask.slot)}": (character, ask) for character, ask in asks}
        self.initial["asked"] = _digest(list(self.asks))
        for name, (character, ask) in self.asks.items():
            self.fields[name] = ThrowField(ask.expression, label=f"{character}: {ask.label}", required=False)

    @property
    def lines(self) -> list[tuple[Character, Ask, forms.BoundField]]:
        return [(character, ask, self[name]) for name, (character, ask) in self.asks.items()]

    def throws(self) -> dict[RollKey, Throw | None]:
        if self.cleaned_data["asked"] != self.initial["asked"]:
            refill(self, "asked", self.initial["asked"])
            raise Conflict("The rolls that are due have changed since you opened this. Check the list again.")
        return {ask.slot: self.cleaned_data[name] for name, (_, ask) in self.asks.items()}


class CorrectionForm(forms.Form):
    reason = forms.CharField(max_length=200, help_text="It stays in the log, beside the voided dice.")

    def __init__(self, dice: Expression, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields = {
            "throw": ThrowField(dice, label="The right dice", help_text="Each face, or the total.")
        } | self.fields


class UndoForm(forms.Form):
    agreed = forms.IntegerField(widget=forms.HiddenInput, required=False)  # answers the question on the page


class TakeBackForm(UndoForm):
    revision = VersionField()  # names the homecoming that the referee was asked about
    undo_days = forms.BooleanField(label="Also undo the days that were rolled with it", required=False, initial=True)
    roll_again = forms.BooleanField(
        label="Roll the days since again without it",
        required=False,
        initial=True,
        help_text="Everyone keeps their dice where those still fit.",
    )


def _digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:12]
