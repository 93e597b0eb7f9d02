"""What happened. Rows here are voided, never edited or deleted."""

from django.db import models

from campaigns.models import Campaign, Secrecy, Turn, User
from characters.models.character import Character
from rules.character.facts import Change, Kind
from rules.downtime.homecoming import IN_THE_FIELD


def kind_choices() -> list[tuple[str, str]]:
    return [(kind.value, kind.value) for kind in Kind]


class Entry(models.Model):
    day = models.IntegerField()
    revision = models.BigIntegerField()
    secrecy = models.SmallIntegerField(choices=Secrecy, default=Secrecy.PUBLIC)
    voided = models.BooleanField(default=False)
    turn = models.ForeignKey(Turn, models.CASCADE, null=True, blank=True)
    by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False)

    class Meta:
        abstract = True


class Fact(Entry):
    class Deal(models.TextChoices):
        TRANSFER = "transfer"
        PURCHASE = "purchase"
        SALE = "sale"

    character = models.ForeignKey(Character, models.CASCADE, related_name="facts", db_index=False)
    kind = models.CharField(max_length=12, choices=kind_choices)
    key = models.CharField(max_length=200, blank=True)
    amount = models.BigIntegerField()
    note = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    # Those of one act stand or fall together, whoever holds them.
    deal = models.CharField(max_length=10, choices=Deal, blank=True, default="")

    class Meta:
        indexes = [
            models.Index(fields=["character", "kind", "-id"], name="facts_by_kind"),
            models.Index(fields=["character", "revision"], name="facts_by_act"),
            # Lets a character's totals be summed from the index alone.
            models.Index(
                fields=["character", "kind", "key", "amount"], condition=models.Q(voided=False), name="live_sums"
            ),
        ]

    def __str__(self) -> str:
        return self.note or f"{self.kind} {self.key} {self.amount:+}"

    @property
    def change(self) -> Change:
        return Change(Kind(self.kind), self.key, self.amount, self.note)


class Roll(Entry):
    """One line of the dice log; see `rules.basics.rolls.Rolled`. Those of kind `training` are the training log."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rolls", db_index=False)
    character = models.ForeignKey(
        Character, models.CASCADE, null=True, blank=True, related_name="rolls", db_index=False
    )
    who = models.TextField()
    kind = models.CharField(max_length=20)
    label = models.TextField()
    subject = models.CharField(max_length=200, blank=True)
    dice = models.CharField(max_length=200)
    faces = models.JSONField(default=list, blank=True)
    total = models.IntegerField()
    typed = models.BooleanField(default=False)
    target = models.IntegerField(null=True, blank=True)
    under = models.BooleanField(default=False)
    success = models.BooleanField(null=True, blank=True)
    chance = models.FloatField(null=True, blank=True)
    working = models.TextField(blank=True)
    outcome = models.TextField(blank=True)
    effects = models.TextField(blank=True, default="")
    drawn = models.CharField(max_length=120, blank=True, default="")

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "-id"], name="rolls_by_campaign"),
            models.Index(fields=["character", "-id"], name="rolls_by_character"),
            models.Index(fields=["campaign", "day"], condition=models.Q(kind="training"), name="attempts_by_day"),
            models.Index(fields=["character", "day"], condition=models.Q(kind="bargain"), name="bargains_by_day"),
            models.Index(fields=["campaign", "id"], condition=~models.Q(drawn=""), name="draws_by_campaign"),
        ]

    def __str__(self) -> str:
        return f"{self.who}: {self.label}"

    @property
    def is_activity(self) -> bool:
        return self.subject.startswith("activity:")

    @property
    def in_the_field(self) -> bool:
        return self.kind == "training" and self.turn_id is None and self.label.endswith(IN_THE_FIELD)

    @property
    def result(self) -> str:
        """The outcome with its effects."""
        return ": ".join(filter(None, (self.outcome, self.effects)))

    @property
    def comparison(self) -> str:
        """Such as `13 ≤ 15`."""
        if not self.dice:
            return "no roll" if self.chance is None else "secret roll"
        if self.target is None:
            return str(self.total)
        if self.under:
            return f"{self.total} {'≤' if self.total <= self.target else '>'} {self.target}"
        return f"{self.total} {'≥' if self.total >= self.target else '<'} {self.target}"
