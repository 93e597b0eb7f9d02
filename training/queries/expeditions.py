from functools import partial
from typing import Any, NamedTuple

from django.db.models import Count, Min, QuerySet

from campaigns.access import Seat
from characters.models import Fact
from characters.queries.dependents import dependents
from rules.basics.errors import RuleError
from rules.downtime.homecoming import rests_on_aftermath
from training.models import Absence

MOST_LISTED = 10


def company_of(absence: Absence) -> QuerySet[Absence]:
    """Everyone who is booked for the same thing."""
    same = Absence.objects.filter(kind=absence.kind, title=absence.title, first_day=absence.first_day)
    return same.filter(character__campaign=absence.character.campaign_id).select_related("character")


def expeditions(seat: Seat) -> list[Any]:
    """The latest that nobody has settled yet, each with the id of one of its absences. For referees."""
    unsettled = Absence.objects.filter(character__campaign=seat.campaign, kind=Absence.Kind.ADVENTURE, revision=None)
    grouped = unsettled.values("title", "first_day").annotate(absence=Min("pk"), members=Count("pk"))
    return list(grouped.order_by("-first_day")[:MOST_LISTED])


class Settlement(NamedTuple):
    """What one homecoming entered."""

    absence: Absence  # one of its company's
    revision: int
    facts: QuerySet[Fact]
    dependents: list[Fact]


def latest_settlement(seat: Seat) -> Settlement:
    """Refused once a later turn stands, as its healing and training may build on it. For referees."""
    campaign = seat.campaign
    settled = Absence.objects.filter(character__campaign=campaign).exclude(revision=None)
    absence = settled.order_by("-revision", "pk").first()
    if absence is None or absence.revision is None:
        raise RuleError("Nobody has come back from an expedition, so there is nothing to take back.")
    if campaign.turns.filter(voided=False, revision__gt=absence.revision).exists():
        raise RuleError(f"Days have been rolled since the return from {absence}. Undo those turns first.")
    facts = Fact.objects.filter(character__campaign=campaign, revision=absence.revision, voided=False)
    later = dependents(campaign.pk, absence.revision, facts, partial(rests_on_aftermath, campaign.options))
    return Settlement(absence, absence.revision, facts, later)
