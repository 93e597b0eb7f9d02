"""The world around the party: tutors, the journal, and the pace of time."""

from typing import Any

from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils import timezone

from campaigns.access import Seat
from campaigns.models import Membership
from campaigns.services.locking import lock_campaign, next_version
from rules.basics.errors import RuleError
from training.models import JournalEntry, Pace, Tutor
from training.queries.plans import queued_orders


@transaction.atomic
def save_tutor(*, seat: Seat, tutor_id: int | None = None, version: int | None = None, **values: Any) -> Tutor:
    """A new fee counts from the next attempt, and a new bonus from the next roll."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    tutor = get_object_or_404(campaign.tutors, pk=tutor_id) if tutor_id else Tutor(campaign=campaign)
    next_version(tutor, version)
    kind = tutor.kind
    for name, value in values.items():
        setattr(tutor, name, value)
    if tutor_id:
        _check_pupils(seat, tutor, changed_kind=kind != tutor.kind)
    tutor.save()
    return tutor


def _check_pupils(seat: Seat, tutor: Tutor, changed_kind: bool) -> None:
    pupils = [
        order.character.name
        for order in queued_orders(seat).filter(Q(tutor=tutor) | Q(tome=tutor)).select_related("character")
        if changed_kind or tutor.retired or not tutor.teacher.covers(order.as_planned().goal)
    ]
    if pupils:
        raise RuleError(f"Orders count on {tutor}. Change or cancel those of {', '.join(sorted(set(pupils)))} first.")


@transaction.atomic
def save_entry(*, seat: Seat, entry_id: int | None = None, version: int | None = None, **values: Any) -> JournalEntry:
    seat.require_referee()
    campaign = lock_campaign(seat)
    entry = get_object_or_404(campaign.journal, pk=entry_id) if entry_id else JournalEntry(campaign=campaign)
    next_version(entry, version)
    for name, value in values.items():
        setattr(entry, name, value)
    entry.save()
    return entry


@transaction.atomic
def delete_entry(*, seat: Seat, entry_id: int) -> None:
    seat.require_referee()
    lock_campaign(seat).journal.filter(pk=entry_id).delete()


@transaction.atomic
def set_pace(*, seat: Seat, game_days: int | None, real_days: int = 1) -> None:
    """Tie the clock to real time from today, or without `game_days` untie it."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    Pace.objects.filter(campaign=campaign).delete()
    if game_days:
        today = timezone.localdate()
        Pace.objects.create(
            campaign=campaign, real_date=today, day=campaign.day, game_days=game_days, real_days=real_days
        )


@transaction.atomic
def mark_seen(*, seat: Seat, revision: int) -> None:
    """What came after `revision` is still news."""
    campaign = lock_campaign(seat)
    Membership.objects.filter(campaign=campaign, user=seat.user).update(seen_revision=min(revision, campaign.revision))
