"""An expedition, and what it finds. Those who go on it are its absences."""

from django.db import models
from django.urls import reverse

from bestiary.models import Band, Encounter
from campaigns.models import Campaign, Turn
from characters.models import Character
from rules.fights.dungeon import Delve, Timer
from rules.monsters.experience import Strength

MAX_LOOT = 200
MAX_FOES = 200


class Expedition(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="expeditions")
    title = models.CharField(max_length=100)
    first_day = models.IntegerField()
    recap = models.TextField(blank=True)
    revision = models.BigIntegerField(null=True, blank=True)  # of the act that brought it home
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, blank=True, related_name="+")  # that was rolled with it
    # The figures of its homecoming. They stay when that is taken back, for the form to open with.
    other_coin = models.PositiveBigIntegerField(default=0)
    other_xp = models.PositiveIntegerField(default=0)
    fund_percent = models.PositiveSmallIntegerField(default=0)
    treasure_gives_xp = models.BooleanField(default=True)
    version = models.IntegerField(default=0)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("expedition", args=[self.campaign_id, self.pk])

    @property
    def settled(self) -> bool:
        return self.revision is not None


class Loot(models.Model):
    expedition = models.ForeignKey(Expedition, models.CASCADE, related_name="loot")
    name = models.CharField(max_length=200)  # a sum in its own coins, or an item as a roster writes it
    quantity = models.PositiveIntegerField(default=1)
    worth = models.PositiveBigIntegerField(null=True, blank=True)  # of one
    is_coin = models.BooleanField(default=False)
    magic = models.BooleanField(default=False)  # for referees alone, as is the next
    true_nature = models.TextField(blank=True)
    # What became of it. With neither, it is still to be decided.
    sold_for = models.PositiveBigIntegerField(null=True, blank=True)
    taker = models.ForeignKey(Character, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name_plural = "loot"

    def __str__(self) -> str:
        return self.name


class Delving(models.Model):
    """One press on the counter of dungeon turns, with the `Delve` that it left. The latest that stands holds."""

    expedition = models.ForeignKey(Expedition, models.CASCADE, related_name="delvings")
    revision = models.BigIntegerField()
    values = models.JSONField(default=dict)
    text = models.TextField()  # for referees alone, as is the next
    wanderers = models.TextField(blank=True)  # what a wandering check brought
    encounter = models.ForeignKey(Encounter, models.SET_NULL, null=True, blank=True, related_name="+")
    voided = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text

    @property
    def delve(self) -> Delve:
        return Delve(**self.values | {"timers": tuple(Timer(**each) for each in self.values.get("timers", ()))})


class Foe(models.Model):
    """Monsters of one kind that were beaten. Those of a fight are stored at the homecoming, and so count only once."""

    expedition = models.ForeignKey(Expedition, models.CASCADE, related_name="foes")
    encounter = models.ForeignKey(Encounter, models.SET_NULL, null=True, blank=True, related_name="+")
    band = models.ForeignKey(Band, models.SET_NULL, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=100)
    beaten = models.PositiveIntegerField()
    hit_dice = models.FloatField()
    specials = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def strength(self) -> Strength:
        return Strength(self.hit_dice, self.specials)

    @property
    def ref(self) -> str:
        """What names it in a form, stored or not."""
        return f"band{self.band_id}" if self.band_id else f"foe{self.pk}"
