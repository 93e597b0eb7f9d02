"""Who serves whom, and on what terms."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from campaigns.access import Seat
from campaigns.models import Campaign
from campaigns.reading import lately, read
from characters.models import Character, Offer, Retainer, Wage
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sum_facts
from rules.book.rulebook import Rulebook
from rules.character.facts import Kind, Tally
from rules.character.retainers import MONTH, Pay, Shares, retainers_shares
from rules.character.sheet import Sheet
from rules.downtime import plans


def visible_retainers(seat: Seat) -> QuerySet[Retainer]:
    """Past and present. A player sees one only if they can see both sides, and never its loyalty."""
    retainers = Retainer.objects.filter(employer__campaign=seat.campaign).order_by("pk")
    if seat.is_referee:
        return retainers
    return retainers.filter(character__hidden=False, employer__hidden=False).defer("loyalty")


def visible_offers(seat: Seat) -> QuerySet[Offer]:
    offers = Offer.objects.filter(employer__campaign=seat.campaign).select_related("employer", "candidate")
    if not seat.is_referee:
        offers = offers.filter(employer__owner=seat.user, employer__hidden=False).exclude(candidate__hidden=True)
    return offers.order_by("pk")


def waiting_offers(seat: Seat) -> list[Offer]:
    return list(visible_offers(seat)) if seat.read(_any_offer) else []


def _any_offer(seat: Seat) -> QuerySet[Offer]:
    return Offer.objects.filter(employer__campaign=seat.campaign)[:1]


class Service(NamedTuple):
    retainer: Retainer
    pay: Pay
    owed: int


def services(retainers: QuerySet[Retainer]) -> list[Service]:
    """Those who serve, and those who have left and are still owed something."""
    found = []
    for retainer in retainers.select_related("character", "employer").prefetch_related("wages"):
        wage = next((each for each in retainer.wages.all() if each.last_day is None), Wage(copper=0))
        pay = Pay(wage.copper, wage.period, Fraction(retainer.character.share))
        owed = Tally(retainer.employer.totals).get(Kind.OWED, retainer.key)
        if retainer.serving or owed:
            found.append(Service(retainer, pay, owed))
    return found


def services_of(seat: Seat, character: Character) -> list[Service]:
    """As employer or as retainer. Most characters have none, which is found out cheaply."""
    return services(_ties_of(seat, character.pk)) if seat.read(_ties_of, character.pk) else []


def _ties_of(seat: Seat, character_id: int) -> QuerySet[Retainer]:
    return visible_retainers(seat).filter(Q(employer=character_id) | Q(character=character_id))


def serving_retainers(seat: Seat) -> QuerySet[Retainer]:
    return visible_retainers(seat).filter(serving=True)


def wages_from(
    campaign: Campaign, employer_ids: Iterable[int], day: int, before_revision: int | None = None
) -> defaultdict[int, list[plans.Wage]]:
    """By employer. The dead draw none: those who are dead now or, for living through a turn again, were then."""
    book, by_employer = rulebook_of(campaign), defaultdict(list)
    employers = set(employer_ids)
    running = read(_running_wages, campaign.pk, lately(day)) if employers else []
    wages = [wage for wage in running if wage.employer in employers and (wage.last_day is None or wage.last_day >= day)]
    totals = {wage.earner: wage.totals for wage in wages}
    if before_revision is not None:
        totals = sum_facts(totals, before_revision)
    for wage in wages:
        days = book.ruleset.hiring.month_days if wage.period == MONTH else 1
        if Sheet(book, Tally(totals[wage.earner]), day).condition != "dead":
            name = "a retainer" if wage.hidden else wage.name
            by_employer[wage.employer].append(
                plans.Wage(wage.key, name, wage.copper, days, wage.first_day, wage.last_day)
            )
    return by_employer


def _running_wages(campaign_id: int, day: int) -> QuerySet[Any]:
    running = Wage.objects.filter(Q(last_day=None) | Q(last_day__gte=day), retainer__employer__campaign=campaign_id)
    theirs = {name: F(f"retainer__character__{name}") for name in ("name", "hidden", "totals")}
    terms = {"key": F("retainer__key"), "employer": F("retainer__employer"), "earner": F("retainer__character")}
    return running.annotate(**theirs, **terms).order_by("pk")


def shares_of(rulebook: Rulebook, shares: dict[int, Fraction]) -> dict[int, Shares]:
    """From each character's share of treasure, by id, for retainers and everyone else alike."""
    serving = set(Retainer.objects.filter(character__in=shares, serving=True).values_list("character", flat=True))
    return {
        pk: retainers_shares(rulebook, share) if pk in serving else Shares(share, share) for pk, share in shares.items()
    }


def retainers_at_hand(campaign: Campaign) -> set[int]:
    """The ids of those who serve an active employer, and are where that employer is today."""
    serving = Retainer.objects.filter(employer__campaign=campaign, serving=True, employer__status="active")
    until = Q(absences__last_day=None) | Q(absences__last_day__gte=campaign.day)
    away = campaign.characters.filter(until, absences__first_day__lte=campaign.day, absences__revision=None)
    where = dict(away.values_list("pk", "absences__title"))
    pairs = serving.values_list("character", "employer")
    return {retainer for retainer, employer in pairs if where.get(retainer) == where.get(employer)}
