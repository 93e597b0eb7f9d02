"""The party's fund, and the beasts, vehicles and houses that hold things."""

from django.db.models import Q, QuerySet, Sum

from campaigns.access import Seat
from campaigns.models import Campaign
from campaigns.reading import own_copy
from characters.models import Character, Roll
from characters.models.character import PARTY_NAME
from characters.queries.history import failed_markets
from rules.character.facts import Kind, Tally
from rules.character.procedures import DISCOUNT_LABEL, market_key
from rules.character.trade import MARKETS

PARTY = "party"  # stands for the party's own holder, which has no row until it has held something


def visible_holders(seat: Seat) -> QuerySet[Character]:
    """Also those that are gone, whose ledgers remain."""
    holders = Character.with_holders.filter(campaign=seat.campaign).exclude(holder="").select_related("keeper")
    holders = holders.order_by("search_name", "pk")
    if seat.is_referee:
        return holders
    known = Q(keeper__hidden=False) & (Q(keeper__approved=True) | Q(keeper__owner=seat.user))
    return holders.filter(Q(keeper=None) | known, hidden=False)


def is_there(holder: Character) -> bool:
    return holder.holder in ("", PARTY) or any(Tally(holder.totals).of(Kind.OWNED).values())


def party_holder(campaign: Campaign) -> Character:
    found = Character.with_holders.filter(campaign=campaign, holder=PARTY).first()
    return found or Character(campaign=campaign, name=PARTY_NAME, holder=PARTY)


def belongings(seat: Seat, keeper: Character | None = None) -> list[Character]:
    """The beasts, vehicles and houses that are there: all of them, or those of one keeper."""
    if keeper and keeper.holder != PARTY:
        return [own_copy(each) for each in seat.read(_kept_by, keeper.pk) if is_there(each)]
    holders = visible_holders(seat).exclude(holder=PARTY)
    return list(filter(is_there, holders.filter(keeper=None) if keeper else holders))


def _kept_by(seat: Seat, keeper_id: int) -> QuerySet[Character]:
    return visible_holders(seat).select_related(None).filter(keeper=keeper_id)


def still_to_arrive(holder: Character, today: int) -> int:
    """Copper that an expedition brings on a day which the clock has yet to reach."""
    ahead = holder.facts.filter(kind=Kind.COIN, voided=False, day__gt=today)
    return max(0, int(ahead.aggregate(copper=Sum("amount", default=0))["copper"]))


def bargain_struck(campaign: Campaign, character: Character, market: str) -> int | None:
    """The percentage off the next purchase there today; 0 after a failure, and None if it can still be tried."""
    key = market_key(MARKETS[market])
    if key in failed_markets(campaign, character):
        return 0
    struck = character.rolls.filter(kind="bargain", day=campaign.day, subject=key, voided=False).order_by("pk").last()
    cheap = character.facts.filter(kind=Kind.COIN, deal="purchase", reason__endswith=f"% off in {MARKETS[market]}")
    if not struck or cheap.filter(revision__gt=struck.revision, voided=False).exists():
        return None
    discounts = Roll.objects.filter(character=character, revision=struck.revision, label=DISCOUNT_LABEL)
    return discounts.values_list("total", flat=True).first()
