"""Within an encounter, rows name each other by `number`, which an export keeps as it is.

`rules.fights.state` explains the columns that a fight changes.
"""

from functools import cached_property

from django.db import models
from django.urls import reverse

from bestiary.models.listings import validate_figures
from campaigns.models import Campaign
from characters.models import Character, Roll
from rules.fights import state
from rules.monsters.listing import MAX_NAME, Monster

MAX_COMBATANTS, MAX_BANDS = state.MAX_COMBATANTS, state.MAX_BANDS  # their released place


class Encounter(models.Model):
    """Its name, notes and loot are the referee's alone, and players see nothing of it until it starts."""

    class Stage(models.TextChoices):
        PREPARED = "prepared"
        RUNNING = "running"
        OVER = "over"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="encounters")
    name = models.CharField(max_length=100)
    notes = models.TextField(blank=True)
    initiative_die = models.BooleanField(default=False)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.PREPARED)
    day = models.IntegerField(default=0)
    round = models.IntegerField(default=0)
    acting = models.IntegerField(default=0)
    shown_acting = models.IntegerField(default=0)
    awarded = models.BooleanField(default=False)
    players_act = models.BooleanField(default=True)
    loot = models.TextField(blank=True, default="")
    version = models.IntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("encounter", args=[self.campaign_id, self.pk])


class Band(models.Model):
    """Creatures of one kind that came in together. They hold their own copy of the listing."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="bands")
    number = models.IntegerField()
    name = models.CharField(max_length=MAX_NAME)
    # The listing as it was copied, which may be generic, and its final figures at the chosen Hit Dice.
    source = models.JSONField(validators=[validate_figures])
    figures = models.JSONField(validators=[validate_figures])
    rolled_hit_points = models.BooleanField(default=False)
    allied = models.BooleanField(default=False)
    commander = models.IntegerField(default=0)
    in_contact = models.BooleanField(default=True)
    cohesive = models.BooleanField(default=True)
    broken = models.BooleanField(default=False)
    morale_checks = models.IntegerField(default=0)
    undead = models.BooleanField(default=False)
    reaction = models.CharField(max_length=80, blank=True, default="")

    def __str__(self) -> str:
        return self.name

    @cached_property
    def monster(self) -> Monster:
        return Monster.from_json(self.figures)

    @cached_property
    def original(self) -> Monster:
        return Monster.from_json(self.source)


class Combatant(models.Model):
    """A character, whose hit points are on the sheet, or one creature of a band."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="combatants")
    number = models.IntegerField()
    character = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="+")
    band = models.ForeignKey(Band, models.CASCADE, null=True, blank=True, related_name="creatures")
    allied = models.BooleanField(default=False)
    mark = models.CharField(max_length=20, blank=True)
    met = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    gone = models.BooleanField(default=False)
    hit_points = models.IntegerField(default=0)
    max_hit_points = models.IntegerField(default=0)
    die = models.IntegerField(default=0)
    initiative = models.IntegerField(default=0)
    held_by = models.IntegerField(default=0)
    shift = models.IntegerField(default=0)
    acted_in = models.IntegerField(default=0)
    owed = models.BooleanField(default=False)
    surprised = models.BooleanField(default=False)
    stance = models.CharField(max_length=80, blank=True, default="")
    aimed = models.IntegerField(default=0)
    conditions = models.JSONField(default=dict, blank=True)

    def __str__(self) -> str:
        return f"{self.character or self.band} {self.mark}".rstrip()


class Act(models.Model):
    """One press in a fight. `before` holds a `Before`, for taking it back."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="acts")
    revision = models.BigIntegerField()
    round = models.IntegerField()
    summary = models.TextField()
    before = models.JSONField(default=dict, blank=True)
    voided = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.summary


class Line(models.Model):
    """A line of a fight's log: `text` for the referee, and `told` for players, who get no line if it is empty."""

    act = models.ForeignKey(Act, models.CASCADE, related_name="lines")
    text = models.TextField()
    told = models.TextField(blank=True)
    doer = models.IntegerField(default=0)
    target = models.IntegerField(default=0)
    roll = models.ForeignKey(Roll, models.SET_NULL, null=True, blank=True, related_name="+")
    # The act in which the referee counted this save as field experience.
    counted_in = models.ForeignKey(Act, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return self.text
