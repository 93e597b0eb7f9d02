from campaigns.models import Campaign
from campaigns.prose import name_key


def note_rename(campaign: Campaign, kind: str, old: str, new: str) -> None:
    """Part of an act, under its lock. Links to the old name, and to any before it, now lead to the new one."""
    was, now = name_key(old), name_key(new)
    if was and was != now:
        names = campaign.former_names.filter(kind=kind)
        names.filter(was__in=(was, now)).delete()
        names.filter(now=was).update(now=now)
        campaign.former_names.create(kind=kind, was=was, now=now)
