from urllib.parse import quote

from django.db import models

from campaigns.links import address_of
from campaigns.models import Campaign, User

MAX_CHARACTERS = 1000
MAX_HOLDERS = 500  # beasts, vehicles and houses, with those that were sold
PARTY_NAME = "The party"


class People(models.Manager["Character"]):
    def get_queryset(self) -> models.QuerySet["Character"]:
        return super().get_queryset().filter(holder="")


class Character(models.Model):
    """Or, with a `holder`, something else that has a purse and gear. Only `with_holders` finds those."""

    class Holder(models.TextChoices):
        PARTY = "party"
        BEAST = "beast"
        VEHICLE = "vehicle"
        HOUSE = "house"

    class Status(models.TextChoices):
        ACTIVE = "active"
        BENCHED = "benched"
        RETIRED = "retired"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    name = models.CharField(max_length=100)
    # Casefolded, as SQLite ignores case in ASCII only.
    search_name = models.CharField(max_length=300)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="characters")
    claimant = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    # As a roster or an export names the player. It gives no account any access.
    player_name = models.CharField(max_length=100, blank=True)
    approved = models.BooleanField(default=True)
    npc = models.BooleanField("NPC", default=False)
    hidden = models.BooleanField(default=False)
    # Death is no status: it follows from the facts.
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    group = models.CharField(max_length=60, blank=True)
    share = models.DecimalField("share of XP and treasure", max_digits=4, decimal_places=2, default=1)
    flat_hit_points = models.BooleanField(default=False)
    notes = models.TextField(blank=True)
    referee_notes = models.TextField(blank=True)
    perks = models.JSONField(default=dict, blank=True)  # text by slot, such as "Warrior 3"
    prepared = models.JSONField(default=list, blank=True)
    effects = models.JSONField(default=dict, blank=True)  # what each spell or item did when last used in a fight
    portrait_mark = models.CharField(max_length=8, blank=True, default="")  # new for each portrait, and empty with none
    share_token = models.CharField(max_length=64, blank=True, db_index=True)
    version = models.IntegerField(default=0)
    # The sums of the character's live facts. Only the recorder writes it, and always by summing afresh.
    totals = models.JSONField(default=dict, blank=True)
    holder = models.CharField(max_length=10, choices=Holder, blank=True, default="")
    # Whose mule or house it is. Without one, it is the party's.
    keeper = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")

    objects = People()
    with_holders = models.Manager["Character"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign"], condition=models.Q(holder="party"), name="one_party_fund")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        holder = vars(self).get("holder")  # only people are loaded without it
        if holder == self.Holder.PARTY:
            return address_of("treasury", self.campaign_id)
        return address_of("holder" if holder else "sheet", self.campaign_id, self.pk)

    @property
    def portrait_url(self) -> str:
        return self.portrait_mark and f"{self.get_absolute_url()}portrait.webp?{quote(self.portrait_mark)}"

    @property
    def ref(self) -> str:
        """What names it in a form."""
        return self.holder if self.holder == self.Holder.PARTY else str(self.pk)

    @property
    def unseen(self) -> bool:
        """Whether the table at large knows nothing of this character."""
        return any(each.hidden or not each.approved for each in (self, self.keeper) if each)

    @property
    def claimable(self) -> bool:
        return self.owner_id is None and self.claimant_id is None and not self.npc

    def rename(self, name: str) -> None:
        self.name = name
        self.search_name = name.casefold()


class Portrait(models.Model):
    character = models.OneToOneField(Character, models.CASCADE, related_name="portrait")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Portrait of {self.character}"


class ListedItems(models.Manager["Item"]):
    def get_queryset(self) -> models.QuerySet["Item"]:
        return super().get_queryset().filter(gone=False)


class Item(models.Model):
    """Describes a line of gear. The recorder sums `quantity`, `charges` and `gone` from the facts under its `key`."""

    class Kind(models.TextChoices):
        GEAR = "gear"
        MELEE = "melee", "Melee weapon"
        MISSILE = "missile", "Missile weapon"
        ARMOUR = "armour"
        SHIELD = "shield"

    class Bulk(models.TextChoices):
        NORMAL = "normal", "Each counts as an item"
        BUNDLE = "bundle", "Together they count as one item"
        OVERSIZED = "oversized"
        NONE = "none", "Too small to count"

    character = models.ForeignKey(Character, models.CASCADE, related_name="items")
    name = models.CharField(max_length=100)
    quantity = models.PositiveIntegerField(default=1)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.GEAR)
    bulk = models.CharField(max_length=10, choices=Bulk, default=Bulk.NORMAL)
    carried = models.BooleanField(default=True)
    in_use = models.BooleanField("worn or in hand", default=True)
    damage = models.CharField(max_length=100, blank=True)
    armour = models.SlugField(max_length=80, blank=True)  # a key in the armour list
    shield_size = models.CharField(max_length=20, blank=True)
    bonus = models.SmallIntegerField(default=0)
    weight = models.PositiveIntegerField(null=True, blank=True)  # of one, in coins; unless given, by the ruleset
    modifiers = models.JSONField(default=dict, blank=True)  # amounts by the key of a figure
    version = models.IntegerField(default=0)
    key = models.CharField(max_length=200, blank=True)  # empty until the line has facts
    charges = models.PositiveIntegerField(default=0)
    gone = models.BooleanField(default=False)  # kept, so that it comes back whole if that is taken back
    worth = models.PositiveBigIntegerField(null=True, blank=True)  # copper that one sells for, if it is a valuable
    true_nature = models.TextField(blank=True, default="")  # the referee's secret, written as a roster writes an item

    objects = ListedItems()
    with_gone = models.Manager["Item"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["character", "key"], condition=~models.Q(key=""), name="one_line_a_key")
        ]

    def __str__(self) -> str:
        return self.name
