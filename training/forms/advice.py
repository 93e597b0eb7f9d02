from contextlib import suppress
from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import DayField, MoneyField, VersionField, validated
from campaigns.models import Secrecy
from rules.basics.errors import RuleError
from rules.downtime.booking import aims_in_words
from rules.downtime.plans import MAX_AIMS, Aim, parse_aim
from training.models import Order
from training.queries.advice import aims_to_offer, best_plan_terms
from training.queries.drafts import Terms
from training.queries.plans import Schedule


class AdviceForm(forms.Form):
    """By a date, with at most a sum, I want some levels or spells. Each of those has a list of its own."""

    aim = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def __init__(self, seat: Seat, schedule: Schedule, *args: Any, order: Order | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sheet, self.order = schedule.plan.sheet, order
        money, unnamed = self.sheet.rulebook.money, {"required": "Name the last day."}
        self.fields["last_day"] = DayField(seat.campaign, label="By", error_messages=unnamed)
        self.fields["budget"] = MoneyField(money, label="with at most", required=False, help_text="")
        self.fields["budget"].widget.attrs["placeholder"] = f"all {money.show(max(0, self.sheet.purse))}"
        secrecies = Secrecy.choices if seat.is_referee else Secrecy.choices[:2]
        self.fields["secrecy"] = forms.ChoiceField(label="Who sees it", choices=secrecies, required=False)
        if order:
            self.fields["version"] = VersionField()
        elif schedule.plan.orders:
            self.fields["now"] = forms.BooleanField(label="Do this now, ahead of the queue", required=False)
        self.offered = aims_to_offer(self.sheet)
        self.chosen = [value for value in self["aim"].value() or () if value][: MAX_AIMS + 1]
        self._offer_the_chosen()

    @property
    def sentence(self) -> list[forms.BoundField]:
        return [self["last_day"], self["budget"]]

    @property
    def as_asked(self) -> list[tuple[str, Any]]:
        """Names and values for booking the very question that was answered."""
        given = [(field.name, field.data) for field in self if field.name != "aim" and field.data]
        return [*given, *(("aim", value) for value in self.chosen)]

    @property
    def rows(self) -> list[str]:
        """What each list shows. While there is room, the last is blank."""
        return [*self.chosen, ""] if len(self.chosen) < MAX_AIMS else self.chosen

    @property
    def lacks_a_blank_row(self) -> bool:
        return "" in self.rows and "" not in (self["aim"].value() or [""])

    def clean_aim(self) -> list[Aim]:
        if not self.chosen:
            raise forms.ValidationError("Choose a level or a spell.")
        return validated(lambda: [parse_aim(self.sheet.rulebook, value) for value in self.chosen])

    def clean_secrecy(self) -> int:
        return int(self.cleaned_data["secrecy"] or Secrecy.PUBLIC)

    def terms(self) -> Terms:
        given = (self.cleaned_data[name] for name in ("aim", "last_day", "budget", "secrecy"))
        aims, last_day, budget, secrecy = given
        return best_plan_terms(self.sheet, aims, last_day, budget, secrecy, self.order)

    def _offer_the_chosen(self) -> None:
        """An aim stays in its list once it is met or barred, so that nothing is dropped unseen."""
        book = self.sheet.rulebook
        for value in self.chosen:
            if not any(value in group for group in self.offered.values()):
                with suppress(RuleError):
                    name = aims_in_words(book, [parse_aim(book, value)])
                    self.offered.setdefault("Others", {})[value] = name
