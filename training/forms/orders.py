from collections.abc import Container, Iterable, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from campaigns.access import Seat
from campaigns.fields import DayField, MoneyField, VersionField, reread_day
from campaigns.models import Secrecy
from characters.queries.rulebook import rulebook_of
from rules.basics.errors import RuleError
from rules.basics.money import Coinage
from rules.book.activities import Activity
from rules.book.rulebook import Rulebook
from rules.character.facts import HIGHEST_SCORE, MAX_LEVEL
from rules.character.sheet import Sheet
from rules.downtime.activities import Undertaking
from rules.downtime.attempts import activity_of
from rules.downtime.booking import trained_kinds
from rules.downtime.particulars import NO_PARTICULARS, runs_until_done
from rules.downtime.plans import MAX_TURN_DAYS, Plan
from training.forms.choices import DayNumber, activity_choices, goal_choices, open_goal_choices
from training.forms.particulars import particular_fields, particulars_in
from training.models import Order, Tutor
from training.queries.drafts import Terms

STOPS = ("stop_level", "stop_attempts", "last_day", "purse_floor", "stop_on_success")
TEACHERS = ("tutor", "tome", "laboratory")
DETAILS = (*TEACHERS, "first_day", "secrecy", "now")
REFEREES = ("bonus", "bonus_reason", "attribute", "days_done", "at_hand")


class TutorField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def __init__(self, tutors: QuerySet[Tutor], money: Coinage, label: str) -> None:
        super().__init__(tutors, label=label, required=False, empty_label="None")
        self.money = money

    def label_from_instance(self, tutor: Any) -> str:
        return f"{tutor} ({tutor.bonus:+}, {self.money.show(tutor.fee) if tutor.fee else 'free'})"


class WorkplaceField(TutorField):
    def label_from_instance(self, tutor: Any) -> str:
        fee = f", {self.money.show(tutor.fee)}" if tutor.fee else ""
        return f"{tutor} (worth {self.money.show(tutor.worth)}{fee})"


class Section(NamedTuple):
    fields: list[forms.BoundField]
    in_use: bool


class OrderForm(forms.Form):
    # Any goal is let through, so that the rules can say why it is closed.
    goal = forms.CharField(widget=forms.Select, error_messages={"required": "Choose a goal."})
    stop_level = forms.IntegerField(label="Stop at level", required=False, min_value=1, max_value=MAX_LEVEL)
    stop_attempts = forms.IntegerField(label="After attempts", required=False, min_value=1, max_value=MAX_TURN_DAYS)
    stop_on_success = forms.BooleanField(label="Stop on the first success", required=False)
    now = forms.BooleanField(label="Do this now, ahead of the queue", required=False)

    def __init__(self, seat: Seat, plan: Plan | None, *args: Any, order: Order | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        campaign, rulebook = seat.campaign, rulebook_of(seat.campaign)
        self.fields["first_day"] = DayField(campaign, label="Start no earlier than", required=False)
        self.fields["last_day"] = DayField(campaign, label="On this day", required=False)
        self.fields["purse_floor"] = MoneyField(
            rulebook.money, label="Before the purse falls below", required=False, help_text=""
        )
        self.fields["purse_floor"].widget.attrs["placeholder"] = f"in {rulebook.money.coin.name}"
        self.chosen = (self.data if self.is_bound else self.initial).get("goal") or (order.goal if order else "")
        self.activity = activity_of(rulebook, self.chosen)
        self._offer_teachers(campaign.tutors.filter(retired=False).order_by("name"), rulebook.money)
        secrecies = Secrecy.choices if seat.is_referee else Secrecy.choices[:2]
        self.fields["secrecy"] = forms.TypedChoiceField(
            label="Who sees it", choices=secrecies, coerce=int, required=False, empty_value=None
        )
        if seat.is_referee:
            self._offer_rulings(rulebook)
        self.asked: list[str] = []
        if self.activity:
            self._ask_for(self.activity, rulebook, plan, order)
        if order:
            self._open(order)
        goals = open_goal_choices(plan, self.chosen) if plan else [*goal_choices(rulebook), *activity_choices(rulebook)]
        self.fields["goal"].widget.choices = [("", "Choose…"), *goals]

    @property
    def fields_for(self) -> str:
        """Each activity has fields of its own, and all training has the same."""
        return self.chosen if self.activity else ""

    @property
    def runs_until_done(self) -> bool:
        return self.activity is not None and runs_until_done(self.activity)

    @property
    def particulars(self) -> Section:
        return self._section(self.asked)

    @property
    def usual_stop(self) -> forms.BoundField | None:
        if self.activity:
            return None if self.runs_until_done else self["stop_attempts"]
        return self["stop_on_success" if self.chosen.startswith("spell:") else "stop_level"]

    @property
    def other_stops(self) -> Section:
        usual = self.usual_stop
        return self._section(name for name in STOPS if usual is None or name != usual.name)

    @property
    def details(self) -> Section:
        return self._section(name for name in DETAILS if name not in self.asked)

    @property
    def rulings(self) -> Section:
        return self._section(name for name in REFEREES if name not in self.asked)

    def carry_over(self, typed: QueryDict) -> None:
        """What was typed for another goal stays where it means the same."""
        for name in self.fields.keys() - {*self.asked, *TEACHERS}:
            self.initial[name] = typed.get(name)

    def clean(self) -> None:
        reread_day(self, "last_day", self.cleaned_data.get("first_day"))

    def terms(self) -> Terms:
        """With no stop named, it is a single attempt, or runs until it is done."""
        given = {field.name: self.cleaned_data.get(field.name) for field in fields(Terms)}
        given["particulars"] = particulars_in(self.cleaned_data)
        if all(given[name] is None or given[name] is False for name in STOPS) and not self.runs_until_done:
            given["stop_attempts"] = 1
        if given["days_done"] is None and "days_done" in self.fields:
            given["days_done"] = 0
        if given["days_done"] == self.cleaned_data.get("days_seen"):
            # Left as it was shown. A turn may have added days since.
            given["days_done"] = None
        return Terms(**{name: value for name, value in given.items() if value is not None})

    def _section(self, names: Iterable[str]) -> Section:
        shown = [self[name] for name in names if name in self.fields]
        return Section(shown, any(field.errors or field.value() not in (None, "", "0", 0) for field in shown))

    def _offer_teachers(self, teachers: QuerySet[Tutor], money: Coinage) -> None:
        if self.activity:
            for name, kind in (("tome", Tutor.Kind.LIBRARY), ("laboratory", Tutor.Kind.LABORATORY)):
                if kind in self.activity.workplaces and (found := [each for each in teachers if each.kind == kind]):
                    self.fields[name] = WorkplaceField(teachers.filter(kind=kind), money, kind.label)
                    self.fields[name].initial = max(found, key=lambda each: (each.worth, -each.fee)).pk
            return
        kinds = {teacher.kind for teacher in teachers if teacher.teaches}
        if Tutor.Kind.TUTOR in kinds:
            self.fields["tutor"] = TutorField(teachers.filter(kind=Tutor.Kind.TUTOR), money, "Tutor")
        if kinds & {Tutor.Kind.TOME, Tutor.Kind.LIBRARY}:
            tomes = teachers.filter(kind__in=[Tutor.Kind.TOME, Tutor.Kind.LIBRARY]).exclude(teaches=[])
            self.fields["tome"] = TutorField(tomes, money, "Tome or library")

    def _ask_for(self, activity: Activity, rulebook: Rulebook, plan: Plan | None, order: Order | None) -> None:
        for name in ("stop_level", "at_hand", "attribute", *(["stop_on_success"] if self.runs_until_done else [])):
            self.fields.pop(name, None)
        own = particular_fields(activity, rulebook, plan, order.particulars if order else NO_PARTICULARS)
        self.fields |= own
        self.asked = [*own, *(name for name in TEACHERS if name in self.fields)]

    def _offer_rulings(self, rulebook: Rulebook) -> None:
        self.fields |= {
            "bonus": forms.IntegerField(
                label="Bonus or penalty", required=False, min_value=-HIGHEST_SCORE, max_value=HIGHEST_SCORE
            ),
            "bonus_reason": forms.CharField(
                label="Its reason", required=False, max_length=100, help_text="Shown beside each roll."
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
        if "skill" in trained_kinds(rulebook):
            choices = [("", "Its own attribute"), *rulebook.ruleset.attributes.items()]
            self.fields["attribute"] = forms.ChoiceField(label="Roll a skill against", required=False, choices=choices)

    def _open(self, order: Order) -> None:
        del self.fields["now"]
        self.fields["version"] = VersionField()
        self.fields["days_seen"] = forms.IntegerField(widget=forms.HiddenInput, required=False)
        if self.is_bound or self.chosen == order.goal:
            self.copy(order)
        self.initial.update(version=order.version, days_seen=order.days_done)
        if order.stops == Order(stop_attempts=1).stops and not self.runs_until_done:
            self.initial["stop_attempts"] = None

    def copy(self, order: Order, leaving: Container[str] = ()) -> None:
        named = order.particular_values
        for name in self.fields:
            if name not in leaving:
                self.initial[name] = named.get(name, getattr(order, name, None))


class PickForm(forms.Form):
    """One press on the list of goals: a goal, and after a space a tutor's id or the referee's `word`."""

    choice = forms.RegexField(r"^\S+( [0-9]{1,18}| word)?$", error_messages={"required": "Choose a goal."})
    day = DayNumber(required=False)
    persist = forms.BooleanField(required=False)
    start = forms.CharField(required=False)  # `day` keeps to the day, where the order would follow another

    def terms(self, sheet: Sheet, teachers: Sequence[Tutor], follows: bool) -> Terms:
        goal, _, extra = self.cleaned_data["choice"].partition(" ")
        teacher = next((each for each in teachers if str(each.pk) == extra), None)
        if extra.isdigit() and teacher is None:
            raise RuleError("That tutor is no longer to be had.")
        day, persist = self.cleaned_data["day"], self.cleaned_data["persist"]
        if persist and (activity := activity_of(sheet.rulebook, goal)):
            persist = Undertaking(sheet, activity).judged  # the box stays ticked from one booking to the next
        is_tutor = teacher is not None and teacher.kind == Tutor.Kind.TUTOR
        return Terms(
            goal,
            first_day=None if day is None or follows else max(day, sheet.day),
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
