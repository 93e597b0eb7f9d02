"""A campaign's life: made, changed, archived, brought back or deleted."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction

from campaigns.access import Seat
from campaigns.models import Campaign, Membership, User
from campaigns.services.locking import lock_campaign, next_version
from campaigns.services.news import relabel_notices
from rules.basics.calendar import Calendar
from rules.basics.errors import RuleError
from rules.book.options import Options
from rules.book.rulesets import RULESETS

DELETE_BATCH = 5000


@transaction.atomic
def create_campaign(
    *, user: User, name: str, calendar: Calendar, ruleset: str = "empress", options: Options | None = None
) -> Seat:
    """Returns the seat of `user`, its referee."""
    campaign = Campaign(name=name, ruleset=ruleset)
    campaign.calendar = calendar
    campaign.options = options or RULESETS[ruleset].options
    campaign.save()
    Membership.objects.create(campaign=campaign, user=user, is_referee=True)
    return Seat(campaign, user, is_referee=True)


@transaction.atomic
def change_rules(*, seat: Seat, name: str, options: Mapping[str, Any], version: int | None = None) -> None:
    seat.require_referee()
    campaign = lock_campaign(seat)
    next_version(campaign, version)
    campaign.name = name
    campaign.options = replace(campaign.options, **options)
    campaign.save()


@transaction.atomic
def change_calendar(*, seat: Seat, calendar: Calendar, version: int | None = None) -> None:
    """Only the labels change: everything keeps its day number."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    next_version(campaign, version)
    old, campaign.calendar = campaign.calendar, calendar
    campaign.save()
    relabel_notices(campaign, old)


@transaction.atomic
def archive_campaign(*, seat: Seat, typed_name: str) -> None:
    campaign = _lock_by_name(seat, typed_name)
    campaign.archived = True
    campaign.save()


@transaction.atomic
def bring_back_campaign(*, seat: Seat) -> None:
    seat.require_referee()
    campaign = lock_campaign(seat)
    campaign.archived = False
    campaign.save()


@transaction.atomic
def delete_campaign(*, seat: Seat, typed_name: str) -> None:
    campaign = _lock_by_name(seat, typed_name)
    if not campaign.archived:
        raise RuleError(f"{campaign} is in play. Only an archived campaign can be deleted for good.")
    # Django would name every roll and every act of a fight in one statement, which is more than SQLite takes.
    for encounter in campaign.encounters.all():
        encounter.delete()
    while batch := list(campaign.rolls.values_list("pk", flat=True)[:DELETE_BATCH]):
        campaign.rolls.model.objects.filter(pk__in=batch).delete()
    campaign.delete()


def _lock_by_name(seat: Seat, typed_name: str) -> Campaign:
    seat.require_referee()
    campaign = lock_campaign(seat)
    if typed_name.casefold().split() != campaign.name.casefold().split():
        raise RuleError(f"Type the campaign's name, {campaign}, to go ahead.")
    return campaign
