import uuid

from django.db.models import F, Model
from django.http import Http404

from campaigns.access import Seat
from campaigns.models import Campaign
from rules.basics.errors import Conflict


def lock_campaign(seat: Seat) -> Campaign:
    """The first step of every service, inside its transaction. Refreshes `seat.campaign` and bumps its revision.

    Taking any other lock first can deadlock against a turn.
    """
    campaign = seat.campaign
    try:
        campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
    except Campaign.DoesNotExist:
        raise Http404("This campaign has been deleted.") from None
    campaign.revision += 1
    campaign.save(update_fields=["revision"])
    return campaign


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
