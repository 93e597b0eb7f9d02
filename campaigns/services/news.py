"""What a player reads under "Since you last looked"."""

from collections.abc import Iterable

from django.db.models import Q

from campaigns.access import Seat
from campaigns.bulk import update_instances
from campaigns.models import Campaign, Membership
from rules.basics.calendar import Calendar


def tell_players(
    campaign: Campaign, text: str, *, only: Iterable[int | None] | None = None, warns: bool = False
) -> None:
    """Part of an act, under its lock. Every player, or `only` these accounts. It outlives any character."""
    players = campaign.memberships.filter(is_referee=False)
    for member in players if only is None else players.filter(user__in=only):
        campaign.notices.create(
            player_id=member.user_id,
            day=campaign.day,
            revision=campaign.revision,
            kind="warning" if warns else "news",
            text=text,
        )


def relabel_notices(campaign: Campaign, old: Calendar) -> None:
    """Put the dates in every notice into the campaign's present calendar."""
    stored, new, changed = campaign.notices.model.objects, campaign.calendar, []
    for notice in stored.filter(Q(campaign=campaign) | Q(character__campaign=campaign)):
        if (text := old.relabel(notice.text, new)) != notice.text:
            notice.text = text
            changed.append(notice)
    update_instances(stored.model, changed, ["text"])


def mark_seen(*, seat: Seat, revision: int) -> None:
    """What came after `revision` is still news. It is one member's own, so it takes no lock and wakes no page."""
    seen = min(revision, Campaign.objects.values_list("revision", flat=True).get(pk=seat.campaign.pk))
    Membership.objects.filter(campaign=seat.campaign, user=seat.user).update(seen_revision=seen)
