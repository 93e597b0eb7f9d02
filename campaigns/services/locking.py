import time
import uuid

from django.db.models import F, Model
from django.http import Http404

from campaigns.access import Seat
from campaigns.models import Campaign
from campaigns.waiting import Busy, refuse_during_long_work
from rules.basics.errors import Conflict

LONGEST_WAIT = 10  # seconds


def lock_campaign(seat: Seat) -> Campaign:
    """The first step of every service, inside its transaction. Refreshes `seat.campaign` and bumps its revision.

    Taking any other lock first can deadlock against a turn.
    """
    campaign = seat.campaign
    giving_up = time.monotonic() + LONGEST_WAIT
    while not _lock(campaign):
        if not Campaign.objects.filter(pk=campaign.pk).exists():
            raise Http404("This campaign has been deleted.")
        refuse_during_long_work(campaign.pk)
        if time.monotonic() > giving_up:
            raise Busy("Another change is taking long. Nothing was changed, and your typing is kept. Press again soon.")
        time.sleep(0.01)
    campaign.revision += 1
    campaign.save(update_fields=["revision"])
    return campaign


def _lock(campaign: Campaign) -> bool:
    """It does not queue, as nothing could call it back from behind a long turn."""
    try:
        campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True, skip_locked=True))
    except Campaign.DoesNotExist:
        return False
    return True


def next_version(row: Model, opened_at: int | None) -> None:
    """Refuse a form that was opened before `row` last changed; otherwise count this change."""
    current: int = row.serializable_value("version")
    if opened_at is not None and opened_at != current:
        raise Conflict(
            f"Someone changed {row} after you opened this form. Your typing is kept: "
            "check it, and save again to replace theirs."
        )
    row.version = current + 1  # type: ignore[attr-defined]


def refuse_repeat(what: str, *, seen: int | None, now: int) -> None:
    """For a form that adds to something, and so would add again if it were sent twice."""
    if seen is not None and seen != now:
        raise Conflict(
            f"{what} changed after you opened this form, perhaps by an earlier press of yours. "
            "Your typing is kept: check it, and press again to go ahead."
        )


def renew_all_rules() -> None:
    """After a change to the whole site: every cached rulebook and every open page is out of date."""
    Campaign.objects.update(rules_stamp=uuid.uuid4(), revision=F("revision") + 1)
