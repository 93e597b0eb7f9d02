from collections.abc import Iterable

from django.db import models

from campaigns.models import Campaign, Secrecy, Turn
from characters.models import Character
from rules.downtime import booking, goals, plans
from rules.downtime.attempts import Attempt
from rules.downtime.goals import Aid, Goal
from rules.downtime.particulars import NO_PARTICULARS, Particulars
from rules.downtime.teachers import Lesson


class Tutor(models.Model):
    """Or a tome, a library or a laboratory."""

    class Kind(models.TextChoices):
        TUTOR = booking.TUTOR
        TOME = booking.TOME
        LIBRARY = booking.LIBRARY
        LABORATORY = goals.LABORATORY

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tutors")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TUTOR)
    teaches = models.JSONField(default=list, blank=True)
    bonus = models.SmallIntegerField(default=1)
    fee = models.BigIntegerField(default=0)  # copper an attempt
    worth = models.BigIntegerField(default=0)  # copper, of a library or laboratory
    retired = models.BooleanField(default=False)
    version = models.IntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def aid(self) -> Aid:
        return Aid(self.name, self.bonus, self.fee, self.kind, self.worth)

    @property
    def place(self) -> str:
        """The field of an order that holds it."""
        return "tome" if self.kind == self.Kind.LIBRARY else self.kind

    @property
    def teacher(self) -> booking.Teacher:
        return booking.Teacher(self.name, self.kind, self.teaches)


class State(models.TextChoices):
    REQUESTED = "requested"
    ACTIVE = "active"
    HALTED = "halted"
    DONE = "done"
    CANCELLED = "cancelled"


QUEUED = [State.REQUESTED.value, State.ACTIVE.value, State.HALTED.value]


class Progressing(models.Model):
    attempts = models.IntegerField(default=0)
    days_done = models.IntegerField(default=0)
    paid = models.BooleanField(default=False)
    # Of a best plan: copper, and the goal and aids of the attempt under way, as they were when it was paid for.
    spent = models.BigIntegerField(default=0)
    choice_values = models.JSONField(default=dict, blank=True)

    class Meta:
        abstract = True

    @property
    def progress(self) -> plans.Progress:
        choice = None
        if values := self.choice_values:
            choice = plans.Choice(Goal(*values["goal"].split(":", 1)), tuple(Aid(**aid) for aid in values["aids"]))
        return plans.Progress(self.attempts, self.days_done, self.paid, self.spent, choice)

    @progress.setter
    def progress(self, progress: plans.Progress) -> None:
        self.attempts, self.days_done, self.paid, self.spent, choice = progress
        self.choice_values = (
            {"goal": str(choice.goal), "aids": [aid._asdict() for aid in choice.aids]} if choice else {}
        )


class Order(Progressing):
    character = models.ForeignKey(Character, models.CASCADE, related_name="orders")
    position = models.IntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    reason = models.TextField(blank=True)  # why it halted or ended
    goal = models.CharField(max_length=200)  # such as skill:stealth
    attribute = models.CharField(max_length=20, blank=True)
    tutor = models.ForeignKey(Tutor, models.RESTRICT, null=True, blank=True, related_name="+")
    tome = models.ForeignKey(Tutor, models.RESTRICT, null=True, blank=True, related_name="+")
    laboratory = models.ForeignKey(Tutor, models.RESTRICT, null=True, blank=True, related_name="+")
    particular_values = models.JSONField(default=dict, blank=True)  # those of `particulars` that are given
    bonus = models.SmallIntegerField(default=0)
    bonus_reason = models.CharField(max_length=100, blank=True)
    at_hand = models.BooleanField(default=False)  # the referee's word that a new class can be learnt
    first_day = models.IntegerField(null=True, blank=True)
    stop_attempts = models.IntegerField(null=True, blank=True)
    stop_on_success = models.BooleanField(default=False)
    stop_level = models.IntegerField(null=True, blank=True)
    last_day = models.IntegerField(null=True, blank=True)
    purse_floor = models.BigIntegerField(null=True, blank=True)
    # A best plan has aims, the first of which is its goal. Its lessons are copied from the tutors whenever one changes.
    aim_names = models.JSONField(default=list, blank=True)  # such as skill:stealth:5
    budget = models.BigIntegerField(default=0)
    lesson_values = models.JSONField(default=list, blank=True)
    secrecy = models.SmallIntegerField(choices=Secrecy, default=Secrecy.PUBLIC)
    # A player's request to change another order, which runs on as it is until the referee answers.
    amends = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="amendments")
    revision = models.BigIntegerField(default=0)  # when it was booked, changed, approved or resumed
    version = models.IntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["state", "character"], name="orders_by_state")]

    def __str__(self) -> str:
        return "this order"

    @property
    def stops(self) -> plans.Stops:
        usual = self.stop_attempts, self.stop_on_success, self.stop_level, self.last_day, self.purse_floor
        return plans.Stops(*usual, self.aims, self.budget)

    @property
    def aims(self) -> tuple[plans.Aim, ...]:
        return tuple(map(plans.Aim.named, self.aim_names))

    @aims.setter
    def aims(self, aims: Iterable[plans.Aim]) -> None:
        self.aim_names = [str(aim) for aim in aims]

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return tuple(Lesson(Aid(**each["aid"]), tuple(each["teaches"])) for each in self.lesson_values)

    def offer_lessons(self, tutors: Iterable[Tutor]) -> None:
        """Those that bear on its aims, so that a change to any other tutor leaves its past turns as they were."""
        self.lesson_values = [
            {"aid": tutor.aid._asdict(), "teaches": taught}
            for tutor in tutors
            if (taught := [str(aim.goal) for aim in self.aims if tutor.teacher.covers(aim.goal)]) and not tutor.retired
        ]

    @property
    def is_activity(self) -> bool:
        return self.goal.startswith(f"{goals.ACTIVITY}:")

    @property
    def teachers(self) -> list[Tutor]:
        return [teacher for teacher in (self.tutor, self.tome, self.laboratory) if teacher]

    @property
    def particulars(self) -> Particulars:
        values = self.particular_values
        return Particulars(**values | {"spells": tuple(values.get("spells", ()))}) if values else NO_PARTICULARS

    @particulars.setter
    def particulars(self, particulars: Particulars) -> None:
        values = particulars._asdict() | {"spells": list(particulars.spells)}
        self.particular_values = {name: value for name, value in values.items() if value}

    def needs_word(self, attempt: Attempt) -> bool:
        return booking.needs_word(attempt, tutored=self.tutor_id is not None or bool(self.aims), at_hand=self.at_hand)

    def as_planned(self) -> plans.Order:
        aids = [teacher.aid for teacher in self.teachers] if self.tutor_id or self.tome_id or self.laboratory_id else []
        if self.bonus:
            aids.append(Aid(self.bonus_reason, self.bonus))
        goal = Goal(*self.goal.split(":", 1))
        terms = self.stops, tuple(aids), self.attribute, self.first_day
        return plans.Order(self.pk or 0, goal, *terms, self.progress, self.particulars, self.lessons)


class OrderBefore(Progressing):
    """A running order as a turn found it, for undo."""

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="+")
    order = models.ForeignKey(Order, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"An order before {self.turn}"
