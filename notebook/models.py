from collections.abc import Iterable
from pathlib import PurePosixPath

from django.db import models
from django.urls import reverse
from django.utils import timezone

from bestiary.models.listings import split_tags
from campaigns.models import Campaign, User
from campaigns.prose import picture_key

MAX_PAGES, MAX_TEXT, MAX_TITLE, MAX_TAGS = 5000, 100_000, 100, 300
MAX_PICTURES, MAX_VERSIONS = 50, 100  # of one page
NOT_IN_NAMES = str.maketrans("[]|", "()-")


def picture_name(file_name: str, taken: Iterable[str]) -> str:
    """One that a link can hold, and that is none of those `taken`."""
    stem = PurePosixPath(file_name).stem.translate(NOT_IN_NAMES).replace("#", "-").strip()[:100] or "Picture"
    keys, name, count = set(map(picture_key, taken)), f"{stem}.webp", 1
    while picture_key(name) in keys:
        count += 1
        name = f"{stem} {count}.webp"
    return name


class Writing(models.Model):
    """A page as it stands, or as it stood."""

    title = models.CharField(max_length=MAX_TITLE)
    text = models.TextField(blank=True, max_length=MAX_TEXT)
    referee_text = models.TextField(blank=True, max_length=MAX_TEXT)
    tags = models.TextField(blank=True)  # as a listing's
    secret = models.BooleanField(default=True)
    players_write = models.BooleanField(default=False)
    by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False)
    saved = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title

    @property
    def tag_list(self) -> list[str]:
        return split_tags(self.tags)


class Page(Writing):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pages", db_index=False)
    key = models.CharField(max_length=300)  # the title, as `name_key` gives it
    deleted = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["campaign", "key"], name="pages_by_name")]

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.campaign_id, self.pk])


class Version(Writing):
    page = models.ForeignKey(Page, models.CASCADE, related_name="versions")


class Picture(models.Model):
    """Players see it only while the text that they can read shows it."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="pictures")
    name = models.CharField(max_length=120)
    content = models.BinaryField()
    # A referee left it out of the open text, so a player who types its name there does not bring it out.
    secret = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Wording(models.Model):
    """A page's words, folded, each once. The database's own full-text index is built on this table.

    On SQLite, a migration that alters it drops the triggers that feed the index, and must make them again.
    """

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="wording")
    heading = models.TextField(blank=True)  # each after a space
    known = models.TextField(blank=True)  # to referees
    told = models.TextField(blank=True)  # to players, once the page is revealed

    def __str__(self) -> str:
        return self.heading


class Mention(models.Model):
    """A name that a page links to."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="mentions")
    key = models.CharField(max_length=300, db_index=True)
    secret = models.BooleanField()  # it is only in the referee's part

    def __str__(self) -> str:
        return self.key
