"""What a player reads under "Since you last looked". Call these inside the act, once the campaign is locked."""

from collections.abc import Iterable

from django.db.models import Q

from campaigns.models import Campaign
from rules.basics.calendar import Calendar


def tell_players(
    campaign: Campaign, text: str, *, only: Iterable[int | None] | None = None, warns: bool = False
) -> None:
    """Every player, or `only` these accounts. The news outlives any character that it is about."""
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
    stored.bulk_update(changed, ["text"], 500)
