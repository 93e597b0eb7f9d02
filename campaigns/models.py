import secrets
import uuid
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models, transaction
from django.utils import timezone

from campaigns.links import address_of
from rules.basics.calendar import Calendar, Date, Leap, Moon
from rules.book.options import Options
from rules.book.rulesets import RULESETS

MAX_NOTE = 20_000
RULESET_CHOICES = [(ruleset.key, ruleset.name) for ruleset in RULESETS.values()]


def ruleset_choices() -> list[tuple[str, str]]:
    """A function, so that a new ruleset needs no migration."""
    return RULESET_CHOICES


class Secrecy(models.IntegerChoices):
    PUBLIC = 0, "Everyone"
    PRIVATE = 1, "The character's player and the referee"
    SECRET = 2, "The referee only"


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Installation(models.Model):
    """The one row that all of a site's servers share."""

    secret_key = models.CharField(max_length=100)
    setup_token = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return "This site"


class User(AbstractUser):
    """What an account has handed out ends here, so that the admin, a reset link and a command all do it."""

    # Set by a change of password that knew the old one, which is no reset.
    keeps_tokens = False

    def __str__(self) -> str:
        return self.first_name or self.username

    @transaction.atomic
    def save(self, **options: Any) -> None:
        if self.pk and self._password is not None and not self.keeps_tokens:  # type: ignore[attr-defined]
            self.api_tokens.all().delete()
        if self.pk and not self.is_active and User.objects.filter(pk=self.pk, is_active=True).exists():
            self._end_share_links()
        super().save(**options)

    @transaction.atomic
    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        self._end_share_links()
        return super().delete(*args, **options)

    def _end_share_links(self) -> None:
        """Those of its own characters, and where it referees, of the characters that have no player."""
        refereed = self.memberships.filter(is_referee=True).values("campaign")
        its_own = models.Q(owner=self) | models.Q(owner=None, campaign__in=refereed)
        self.characters.model.objects.filter(its_own).update(share_token="")


@lru_cache(maxsize=64, typed=True)
def _options(ruleset: str, /, **values: Any) -> Options:
    return replace(RULESETS[ruleset].options, **values)


class Campaign(models.Model):
    name = models.CharField(max_length=100)
    ruleset = models.CharField(max_length=20, choices=ruleset_choices, default="empress")
    day = models.IntegerField(default=0)
    # Counts the services that have run. Rows that carry the same revision were written by one act.
    revision = models.BigIntegerField(default=0)
    # Renewed when the options or rule lists change. Random, so that a rollback cannot bring one back.
    rules_stamp = models.UUIDField(default=uuid.uuid4)
    option_values = models.JSONField(default=dict, blank=True)
    calendar_values = models.JSONField(default=dict, blank=True)
    archived = models.BooleanField(default=False)
    version = models.IntegerField(default=0)
    discord_problem = models.TextField(blank=True)  # why the last announcement did not go out
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return address_of("party", self.pk)

    @property
    def options(self) -> Options:
        return _options(self.ruleset, **self.option_values)

    @options.setter
    def options(self, options: Options) -> None:
        self.option_values = asdict(options)
        self.rules_stamp = uuid.uuid4()

    @property
    def calendar(self) -> Calendar:
        values: dict[str, Any] = self.calendar_values
        months = tuple((name, days) for name, days in values.get("months", ()))
        leap = values.get("leap")
        return Calendar(
            Date(*values["start"]),
            months,
            tuple(values.get("weekdays", ())),
            tuple(values.get("festivals", ())),
            Leap(leap[0], tuple(leap[1:])) if leap else None,
            tuple(Moon(*moon) for moon in values.get("moons", ())),
            values.get("week_starts", 0),
        )

    @calendar.setter
    def calendar(self, calendar: Calendar) -> None:
        optional = {
            "festivals": list(calendar.festivals),
            "leap": calendar.leap and [calendar.leap.month, *calendar.leap.years],
            "moons": [list(moon) for moon in calendar.moons],
            "week_starts": calendar.week_starts,
        }
        self.calendar_values = {name: value for name, value in optional.items() if value} | {
            "start": list(calendar.start),
            "months": [list(month) for month in calendar.months],
            "weekdays": list(calendar.weekdays),
        }


class Membership(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    is_referee = models.BooleanField(default=False)
    seen_revision = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "campaign"], name="one_seat_each")]

    def __str__(self) -> str:
        return f"{self.user} in {self.campaign}"


class Invitation(models.Model):
    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="invitation")
    token = models.CharField(max_length=64, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"Invitation to {self.campaign}"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Turn(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="turns")
    from_day = models.IntegerField()
    days = models.IntegerField()
    revision = models.BigIntegerField()
    voided = models.BooleanField(default=False)
    by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["campaign", "voided", "-id"], name="latest_turn")]

    def __str__(self) -> str:
        return f"{self.days} days from day {self.from_day}"

    @property
    def to_day(self) -> int:
        return self.from_day + self.days

    def span(self, calendar: Calendar) -> str:
        return calendar.span(self.from_day, self.to_day - 1)


class FormerName(models.Model):
    """Lets a `[[link]]` outlive a rename. Both names are keys, as `name_key` gives them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="former_names")
    kind = models.CharField(max_length=20)
    was = models.CharField(max_length=300)
    now = models.CharField(max_length=300)

    def __str__(self) -> str:
        return f"{self.was} → {self.now}"


class Webhook(models.Model):
    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    # The secret `ID/TOKEN` of the address. The host is never a user's to choose.
    path = models.CharField(max_length=200)
    thread = models.CharField(max_length=20, blank=True)
    # Until then a sender is at work, or Discord has asked for quiet.
    busy_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Webhook of {self.campaign}"


class Announcement(models.Model):
    """Waits here until Discord has taken it. Without a turn or an expedition, it is a greeting."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="waiting")
    turn = models.ForeignKey(Turn, models.CASCADE, null=True, blank=True, related_name="+")
    expedition_id = models.BigIntegerField(null=True, blank=True)
    undone = models.BooleanField(default=False)
    corrected = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Announcement of {self.turn or 'a greeting'}"


class Press(models.Model):
    """The answer to a write, kept for a while in case the write is sent again. Its key is never stored."""

    digest = models.CharField(max_length=64, primary_key=True)  # of the key, and whose it is
    fingerprint = models.CharField(max_length=64)  # of what was asked
    sealed_answer = models.BinaryField()
    created = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Press of {self.created}"
