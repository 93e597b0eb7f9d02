from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.services.locking import lock_campaign, next_version
from training.models import JournalEntry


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
