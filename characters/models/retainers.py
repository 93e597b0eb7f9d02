"""Who serves whom. A retainer is an NPC whose `owner` is their employer's, and whose share is `Character.share`."""

from django.db import models

from characters.models.character import Character
from characters.models.history import Fact


class Period(models.TextChoices):
    DAY = "day", "a day"
    MONTH = "month", "a month"


class Retainer(models.Model):
    """One spell of service with one employer. It is kept when it ends, as its wages are part of past turns."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="employments")
    employer = models.ForeignKey(Character, models.CASCADE, related_name="retainers")
    job = models.CharField(max_length=80, blank=True)
    loyalty = models.SmallIntegerField()  # for referees alone
    serving = models.BooleanField(default=True)
    key = models.CharField(max_length=40)  # of the employer's facts about wages owed
    revision = models.BigIntegerField()  # of the hiring
    # The outcome of an activity that gave this retainer, who goes when it does.
    won_by = models.ForeignKey(Fact, models.CASCADE, null=True, blank=True, related_name="+")
    # What taking the hire back restores. Someone without a former share was made for this hire.
    former_share = models.DecimalField(max_digits=4, decimal_places=2, null=True, blank=True)
    was_hidden = models.BooleanField(default=False)
    version = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["character"], condition=models.Q(serving=True), name="one_employer")
        ]

    def __str__(self) -> str:
        return f"{self.character}, serving {self.employer}"


class Wage(models.Model):
    """Holds for a span of days, so that a turn which is corrected or rolled again pays what it paid before."""

    retainer = models.ForeignKey(Retainer, models.CASCADE, related_name="wages")
    copper = models.PositiveBigIntegerField()
    period = models.CharField(max_length=5, choices=Period, default=Period.DAY)
    first_day = models.IntegerField()
    last_day = models.IntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.copper} copper {self.get_period_display()}"


class Offer(models.Model):
    """A player's wish to hire, which waits for the referee. Without a candidate it is open to any stranger."""

    employer = models.ForeignKey(Character, models.CASCADE, related_name="offers")
    candidate = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=100, blank=True)
    job = models.CharField(max_length=80)
    copper = models.PositiveBigIntegerField()
    period = models.CharField(max_length=5, choices=Period, default=Period.DAY)
    share = models.DecimalField(max_digits=4, decimal_places=2, default=0)

    def __str__(self) -> str:
        return f"{self.employer}’s offer to {self.candidate or self.name or self.job}"
