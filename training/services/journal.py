from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.services.locking import lock_campaign, next_version
from rules.basics.errors import RuleError
from training.models import JournalEntry


@transaction.atomic
def save_entry(*, seat: Seat, entry_id: int | None = None, version: int | None = None, **values: Any) -> JournalEntry:
    seat.require_referee()
    campaign = lock_campaign(seat)
    entry = get_object_or_404(campaign.journal, pk=entry_id) if entry_id else JournalEntry(campaign=campaign)
    next_version(entry, version)
    for name, value in values.items():
        setattr(entry, name, value)
    if entry.repeats and entry.deadline:
        raise RuleError("A deadline is one day, and cannot repeat. Make it a plain entry, or mark each one.")
    if entry.last_day is not None and entry.last_day < entry.day:
        raise RuleError("An entry cannot stop repeating before its own date.")
    entry.save()
    return entry


@transaction.atomic
def delete_entry(*, seat: Seat, entry_id: int) -> None:
    seat.require_referee()
    lock_campaign(seat).journal.filter(pk=entry_id).delete()
