from collections.abc import Iterator

from django.db.models import Count, Q

from campaigns.models import Campaign
from characters.models import Retainer
from training.models import Absence


def company_faults(campaign: Campaign) -> Iterator[str]:
    members = Absence.objects.filter(expedition__campaign=campaign).order_by("pk")
    for name, title, own, theirs in members.values_list("character__name", "title", "revision", "expedition__revision"):
        if own != theirs:
            yield f"{name} and the rest of {title} did not come home in the same act."
    retainers = Retainer.objects.filter(employer__campaign=campaign).select_related("character", "employer")
    running = retainers.annotate(open_wages=Count("wages", filter=Q(wages__last_day=None))).order_by("pk")
    for paid in running.filter(Q(open_wages__gt=1) | Q(open_wages__gt=0, serving=False)):
        yield f"{paid.employer} pays {paid.character} a wage that should have ended."
    for retainer in retainers.filter(won_by__voided=True).order_by("pk"):
        yield f"{retainer.character} serves {retainer.employer} by an outcome that was voided."
