"""What else takes a character's days."""

from django.db import models

from campaigns.models import Turn
from characters.models import Character
from rules.downtime import plans
from training.models.expeditions import Expedition


class Absence(models.Model):
    class Kind(models.TextChoices):
        ADVENTURE = plans.ADVENTURE
        DUTY = plans.DUTY
        REST = plans.REST
        STUDY = plans.STUDY

    character = models.ForeignKey(Character, models.CASCADE, related_name="absences", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    title = models.CharField(max_length=100)
    first_day = models.IntegerField()
    last_day = models.IntegerField(null=True, blank=True)
    revision = models.BigIntegerField(null=True, blank=True)  # of the act that entered its treasure, XP and wounds
    # Adventures with the same title and first day are put on one expedition as they are booked.
    expedition = models.ForeignKey(Expedition, models.SET_NULL, null=True, blank=True, related_name="members")
    outcome = models.JSONField(default=dict, blank=True)  # their row of its homecoming form
    heir = models.ForeignKey(Character, models.SET_NULL, null=True, blank=True, related_name="+")
    version = models.IntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["character", "last_day"], name="absences_by_end")]

    def __str__(self) -> str:
        return self.title

    @property
    def settled(self) -> bool:
        return self.revision is not None

    def as_planned(self) -> plans.Absence:
        return plans.Absence(self.pk or 0, self.kind, self.title, self.first_day, self.last_day)


class Care(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    healer = models.CharField(max_length=100)
    daily_fee = models.IntegerField()
    helps = models.BooleanField()
    for_illness = models.BooleanField(default=False)
    revision = models.BigIntegerField()
    ended = models.BooleanField(default=False)
    ended_in = models.ForeignKey(Turn, models.CASCADE, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"Care by {self.healer}"


class Book(models.Model):
    """The books behind one book skill. Its level is in the character's facts."""

    class Kept(models.TextChoices):
        AT_HOME = plans.AT_HOME, "At home: left behind on adventures"
        CARRIED = plans.CARRIED, "Carried everywhere"
        GONE = plans.GONE, "Gone"

    character = models.ForeignKey(Character, models.CASCADE, related_name="books")
    topic = models.CharField(max_length=100)
    foreign = models.BooleanField(default=False)
    kept = models.CharField(max_length=10, choices=Kept, default=Kept.AT_HOME)

    def __str__(self) -> str:
        return self.topic

    def as_planned(self) -> plans.Book:
        return plans.Book(self.topic, self.foreign, self.kept)


class Investment(models.Model):
    """Its worth is in the character's facts."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="investments")
    name = models.CharField(max_length=100)
    risk = models.CharField(max_length=100)
    first_day = models.IntegerField()

    def __str__(self) -> str:
        return self.name

    def as_planned(self) -> plans.Investment:
        return plans.Investment(self.name, self.risk, self.first_day)
