"""What stands around the clock."""

import datetime

from django.db import models
from django.urls import reverse

from campaigns.models import Campaign, Secrecy, Turn, User
from characters.models import Character
from rules.basics.calendar import REPEATS, Calendar
from rules.basics.dice import Throw
from rules.downtime.asking import RollKey


class Notice(models.Model):
    """News that is not a roll: a halt, a return, a declined request.

    It is about a `character`, or else addressed to one `player` of a `campaign`. Dates in its text are written by
    `Calendar.full`, so that a change of calendar can find them.
    """

    character = models.ForeignKey(
        Character, models.CASCADE, null=True, blank=True, related_name="notices", db_index=False
    )
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, blank=True, related_name="notices")
    player = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    turn = models.ForeignKey(Turn, models.CASCADE, null=True, blank=True, related_name="notices")
    day = models.IntegerField()
    revision = models.BigIntegerField()
    kind = models.CharField(max_length=10)
    text = models.TextField()
    secrecy = models.SmallIntegerField(choices=Secrecy, default=Secrecy.PUBLIC)

    class Meta:
        indexes = [models.Index(fields=["character", "revision"], name="notices_by_act")]

    def __str__(self) -> str:
        return self.text

    @property
    def warns(self) -> bool:
        return self.kind in ("halted", "debt", "care", "declined", "cancelled", "warning")


class HeldThrow(models.Model):
    """Dice for a turn that still waits for others. Keeping them means that nobody can quietly roll again."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    day = models.IntegerField()
    kind = models.CharField(max_length=20)
    subject = models.CharField(max_length=200, blank=True)
    dice = models.CharField(max_length=200)
    faces = models.JSONField(default=list, blank=True)
    total = models.IntegerField()
    typed = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.dice}: {self.total}"

    @classmethod
    def of(cls, slot: RollKey, throw: Throw) -> "HeldThrow":
        place = slot._asdict()
        place["character_id"] = place.pop("character")
        return cls(**place, faces=list(throw.faces), total=throw.total, typed=throw.typed)

    @property
    def slot(self) -> RollKey:
        return RollKey(self.character_id, self.day, self.kind, self.subject, self.dice)

    @property
    def throw(self) -> Throw:
        return Throw(tuple(self.faces), self.total, self.typed)


class JournalEntry(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="journal", db_index=False)
    day = models.IntegerField()
    title = models.CharField(max_length=100)
    text = models.TextField(blank=True)
    secret = models.BooleanField(default=True)
    deadline = models.BooleanField(default=False)
    repeats = models.CharField(max_length=5, choices=[(unit, f"{unit}s") for unit in REPEATS], blank=True, default="")
    every = models.PositiveSmallIntegerField(default=1)
    last_day = models.IntegerField(null=True, blank=True)  # on which it may repeat
    version = models.IntegerField(default=0)

    class Meta:
        verbose_name_plural = "journal entries"
        indexes = [models.Index(fields=["campaign", "day"], name="journal_by_day")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("entry", args=[self.campaign_id, self.pk])

    def falls_on(self, calendar: Calendar, day: int) -> bool:
        if not self.repeats or (self.last_day is not None and day > self.last_day):
            return day == self.day
        return calendar.recurs(self.day, self.repeats, self.every, day)


class Pace(models.Model):
    """Ties the clock to real time: `game_days` fall due for every `real_days` since `real_date`."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="pace")
    real_date = models.DateField()
    day = models.IntegerField()  # the campaign's day on `real_date`
    game_days = models.PositiveIntegerField(default=1)
    real_days = models.PositiveIntegerField(default=1)

    def __str__(self) -> str:
        return f"{self.game_days}:{self.real_days}"

    def day_on(self, date: datetime.date) -> int:
        return self.day + (date - self.real_date).days * self.game_days // self.real_days
