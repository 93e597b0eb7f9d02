import json
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from campaigns.models import Campaign
from rules.basics.errors import RuleError
from rules.monsters.listing import MAX_NAME, Monster

MAX_TAGS = 300


def validate_figures(stored: Any) -> None:
    try:
        Monster.from_json(stored)
    except (AttributeError, KeyError, TypeError, RuleError) as error:
        raise ValidationError(f"These are not a monster's figures ({error}).") from None


class Entry(models.Model):
    """A monster in a list. The columns beside `figures` repeat what lists are searched and sorted by."""

    name = models.CharField(max_length=MAX_NAME)
    search_name = models.CharField(max_length=3 * MAX_NAME)
    hd_low = models.SmallIntegerField("lowest HD")
    hd_high = models.SmallIntegerField("highest HD")
    # Such as `,fey,water,`, so that one whole tag can be searched for.
    tags = models.TextField(blank=True)
    figures = models.JSONField(validators=[validate_figures])

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @cached_property
    def monster(self) -> Monster:
        return Monster.from_json(self.figures)

    @property
    def tag_list(self) -> list[str]:
        return split_tags(self.tags)

    @property
    def fingerprint(self) -> str:
        """The same for two entries that agree figure for figure."""
        return json.dumps(self.figures, sort_keys=True)

    def describe(self, monster: Monster, tags: Iterable[str]) -> None:
        self.monster = monster
        for column, value in entry_columns(monster, tags).items():
            setattr(self, column, value)


class LibraryListing(Entry):
    """The site's own monsters, which campaigns copy."""


class Listing(Entry):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="listings", db_index=False)
    revealed = models.BooleanField(default=False)
    version = models.IntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["campaign", "search_name"], name="listings_by_name")]

    def get_absolute_url(self) -> str:
        return reverse("listing", args=[self.campaign_id, self.pk])


def split_tags(text: str) -> list[str]:
    tags = (" ".join(tag.lower().split()) for tag in text.replace(";", ",").split(","))
    return [tag for tag in tags if tag]


def join_tags(tags: Iterable[str]) -> str:
    """With a comma on each side of every tag, so that a filter can ask for a whole one."""
    return "".join(f",{tag}," for tag in sorted(set(tags))).replace(",,", ",")


def entry_columns(monster: Monster, tags: Iterable[str]) -> dict[str, Any]:
    return {
        "name": monster.name,
        "search_name": monster.name.casefold(),
        "hd_low": monster.hd_low,
        "hd_high": monster.hd_high,
        "tags": join_tags(tags),
        "figures": monster.to_json(),
    }
