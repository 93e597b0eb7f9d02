"""Keeping each adventure on its expedition. The caller holds the campaign's lock."""

from collections.abc import Sequence

from django.db.models import F, QuerySet

from campaigns.services.names import note_rename
from training.models import Absence, Expedition


def gather_expeditions(absences: QuerySet[Absence]) -> None:
    """Those that have none yet: newly booked, or stored by an older release."""
    strays = absences.filter(kind=Absence.Kind.ADVENTURE, expedition=None)
    companies = strays.values_list("character__campaign", "title", "first_day", "revision").distinct()
    for campaign_id, title, first_day, revision in list(companies.order_by("first_day", "title")):
        same = {"title": title, "first_day": first_day, "revision": revision}
        found = Expedition.objects.filter(campaign=campaign_id, **same).first()
        found = found or Expedition.objects.create(campaign_id=campaign_id, **same)
        strays.filter(character__campaign=campaign_id, **same).update(expedition=found)


def follow_change(absences: Sequence[Absence]) -> None:
    """They have a new title or first day. Their expedition follows if they are all of it; otherwise they leave it."""
    first, changed = absences[0], Absence.objects.filter(pk__in=[each.pk for each in absences])
    expedition = Expedition.objects.filter(pk=first.expedition_id or 0).exclude(
        title=first.title, first_day=first.first_day
    )
    if not Absence.objects.filter(expedition__in=expedition).exclude(pk__in=changed).exists():
        for old in expedition:
            note_rename(old.campaign, "expedition", old.title, first.title)
        expedition.update(title=first.title, first_day=first.first_day, version=F("version") + 1)
    elif not first.settled:
        changed.update(expedition=None)
        gather_expeditions(changed)


def drop_if_empty(expedition_id: int | None) -> None:
    Expedition.objects.filter(pk=expedition_id or 0, members=None, loot=None, foes=None, recap="").delete()
