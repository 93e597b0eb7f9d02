from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import DayField, MoneyField, VersionField, set_choices
from campaigns.models import Secrecy
from characters.queries.rulebook import rulebook_of
from rules.basics.errors import RuleError
from rules.basics.money import show_money
from rules.character.facts import HIGHEST_SCORE, MAX_LEVEL
from rules.character.sheet import Sheet
from rules.downtime.plans import MAX_TURN_DAYS
from training.forms.choices import DayNumber, goal_choices
from training.models import Order, Tutor
from training.queries.drafts import Terms

STOPS = ("stop_level", "stop_attempts", "last_day", "purse_floor", "stop_on_success")
HELP = ("tutor", "tome", "first_day", "secrecy", "now")
REFEREES = ("bonus", "bonus_reason", "attribute", "days_done", "at_hand")


class TutorField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, tutor: Any) -> str:
        return f"{tutor} ({tutor.bonus:+}, {show_money(tutor.fee) if tutor.fee else 'free'})"


class OrderForm(forms.Form):
    goal = forms.ChoiceField(error_messages={"required": "Choose a goal."})
    stop_level = forms.IntegerField(label="At level", required=False, min_value=1, max_value=MAX_LEVEL)
    stop_attempts = forms.IntegerField(label="After attempts", required=False, min_value=1, max_value=MAX_TURN_DAYS)
    purse_floor = MoneyField(label="Before the purse falls below", required=False, help_text="")
    stop_on_success = forms.BooleanField(label="On the first success", required=False)
    now = forms.BooleanField(label="Do this now, ahead of the queue", required=False)

    def __init__(self, seat: Seat, sheet: Sheet | None, *args: Any, order: Order | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        campaign, book = seat.campaign, rulebook_of(seat.campaign)
        set_choices(self, "goal", [("", "Choose…"), *goal_choices(book, sheet)])
        self.fields["first_day"] = DayField(campaign, label="Start no earlier than", required=False)
        self.fields["last_day"] = DayField(campaign, label="On this day", required=False)
        self._offer_teachers(campaign.tutors.filter(retired=False).order_by("name"))
        secrecies = Secrecy.choices if seat.is_referee else Secrecy.choices[:2]
        self.fields["secrecy"] = forms.TypedChoiceField(
            label="Who sees it", choices=secrecies, coerce=int, required=False, empty_value=None
        )
        if seat.is_referee:
            self._offer_rulings(list(book.ruleset.attributes.items()))
        if order:
            self._open(order)

    @property
    def sections(self) -> list[list[forms.BoundField]]:
        return [[self[name] for name in names if name in self.fields] for names in (STOPS, HELP, REFEREES)]

    @property
    def shows_rulings(self) -> bool:
        return any(field.errors or field.value() not in (None, "", "0", 0, False) for field in self.sections[2])

    def terms(self) -> Terms:
        """With no stop named, it is a single attempt."""
        given = {field.name: self.cleaned_data.get(field.name) for field in fields(Terms)}
        if all(given[name] is None or given[name] is False for name in STOPS):
            given["stop_attempts"] = 1
        if given["days_done"] is None and "days_done" in self.fields:
            given["days_done"] = 0
        if given["days_done"] == self.cleaned_data.get("days_seen"):
            # Left as it was shown. A turn may have added days since.
            given["days_done"] = None
        return Terms(**{name: value for name, value in given.items() if value is not None})

    def _offer_teachers(self, teachers: Any) -> None:
        kinds = {teacher.kind for teacher in teachers}
        if Tutor.Kind.TUTOR in kinds:
            self.fields["tutor"] = TutorField(
                teachers.filter(kind=Tutor.Kind.TUTOR), required=False, empty_label="None"
            )
        if kinds - {Tutor.Kind.TUTOR}:
            tomes = teachers.exclude(kind=Tutor.Kind.TUTOR)
            self.fields["tome"] = TutorField(tomes, label="Tome or library", required=False, empty_label="None")

    def _offer_rulings(self, attributes: Sequence[tuple[str, str]]) -> None:
        self.fields |= {
            "bonus": forms.IntegerField(
                label="Bonus or penalty", required=False, min_value=-HIGHEST_SCORE, max_value=HIGHEST_SCORE
            ),
            "bonus_reason": forms.CharField(
                label="Its reason", required=False, max_length=100, help_text="Shown beside each roll."
            ),
            "attribute": forms.ChoiceField(
                label="Roll a skill against", required=False, choices=[("", "Its own attribute"), *attributes]
            ),
            "days_done": forms.IntegerField(
                label="Days already done",
                required=False,
                min_value=0,
                max_value=MAX_TURN_DAYS,
                help_text="Of an attempt under way. Its fee counts as paid.",
            ),
            "at_hand": forms.BooleanField(label="Training for a new class is at hand, without a tutor", required=False),
        }

    def _open(self, order: Order) -> None:
        del self.fields["now"]
        self.fields["version"] = VersionField()
        self.fields["days_seen"] = forms.IntegerField(widget=forms.HiddenInput, required=False)
        self.initial = {name: getattr(order, name, None) for name in self.fields} | {"days_seen": order.days_done}
        if order.stops == Order(stop_attempts=1).stops:
            self.initial["stop_attempts"] = None


class PickForm(forms.Form):
    """One press on the list of goals: a goal, and after a space a tutor's id or the referee's `word`."""

    choice = forms.RegexField(r"^\S+( [0-9]{1,18}| word)?$", error_messages={"required": "Choose a goal."})
    day = DayNumber(required=False)
    persist = forms.BooleanField(required=False)

    def terms(self, today: int, teachers: Sequence[Tutor]) -> Terms:
        goal, _, extra = self.cleaned_data["choice"].partition(" ")
        teacher = next((each for each in teachers if str(each.pk) == extra), None)
        if extra.isdigit() and teacher is None:
            raise RuleError("That tutor is no longer to be had.")
        day, persist = self.cleaned_data["day"], self.cleaned_data["persist"]
        is_tutor = teacher is not None and teacher.kind == Tutor.Kind.TUTOR
        return Terms(
            goal,
            first_day=None if day is None else max(day, today),
            stop_attempts=None if persist else 1,
            stop_on_success=persist,
            tutor=teacher if is_tutor else None,
            tome=None if is_tutor else teacher,
            at_hand=extra == "word",
        )


class DeclineForm(forms.Form):
    word = forms.CharField(label="A word for the player", required=False, max_length=300)


class ApproveForm(forms.Form):
    """Requests as `id:version`, separated by spaces."""

    requests = forms.RegexField(r"^([0-9]{1,18}:[0-9]{1,9}( |$))+$")

    def versions(self) -> dict[int, int]:
        pairs = (word.split(":") for word in self.cleaned_data["requests"].split())
        return {int(key): int(version) for key, version in pairs}
