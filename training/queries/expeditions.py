from typing import Any

from django.db.models import Count, Min, QuerySet

from campaigns.access import Seat
from training.models import Absence

MOST_LISTED = 10


def company_of(absence: Absence) -> QuerySet[Absence]:
    """Everyone who is booked for the same thing."""
    same = Absence.objects.filter(kind=absence.kind, title=absence.title, first_day=absence.first_day)
    return same.filter(character__campaign=absence.character.campaign_id).select_related("character")


def expeditions(seat: Seat) -> list[Any]:
    """The latest that nobody has settled yet, each with the id of one of its absences. For referees."""
    unsettled = Absence.objects.filter(character__campaign=seat.campaign, kind=Absence.Kind.ADVENTURE, settled=False)
    grouped = unsettled.values("title", "first_day").annotate(absence=Min("pk"), members=Count("pk"))
    return list(grouped.order_by("-first_day")[:MOST_LISTED])
