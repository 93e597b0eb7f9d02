"""Reading rolls and facts a page at a time. Pages go by id, so the oldest costs what the newest does."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from django.db.models import Model, Q, QuerySet, Sum
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.models import Campaign
from characters.models import Character, Fact, Roll
from rules.basics.errors import RuleError
from rules.character.facts import ITEM_KINDS, Kind

PAGE = 40
# The reasons of acts on a sheet that the referee can take back.
GEAR, USED, KIT, DRAWBACK = SHEET_ACTS = "Gear", "Gear used", "Starting gear", "Drawback of casting"
_DAY_TO_DAY = (Kind.COIN, Kind.INVESTED, Kind.WOUNDS, Kind.BOOK)

# What each view of the history tells. Naming the kinds lets the index pass over the daily ones.
_TOLD = ~Q(note="")
MONEY = Q(kind=Kind.COIN) & ~Q(amount=0)
SHEETS = Q(kind__in=[kind for kind in Kind if kind is not Kind.COIN]) & _TOLD
_DEATHS = Q(kind=Kind.WOUNDS, note__endswith="dead")
GROWTH = (Q(kind__in=[kind for kind in Kind if kind not in _DAY_TO_DAY]) | _DEATHS) & ~Q(reason=USED) & _TOLD
OF_GEAR = Q(kind__in=[*sorted(ITEM_KINDS), Kind.MODIFIER]) & _TOLD

Row = TypeVar("Row", bound=Model)


class Page(NamedTuple, Generic[Row]):
    rows: list[Row]  # newest first
    older: int | None  # the `before` of the next page


def page_of(rows: QuerySet[Row], before: int | None, size: int = PAGE) -> Page[Row]:
    found = list((rows.filter(pk__lt=before) if before else rows).order_by("-pk")[: size + 1])
    return Page(found[:size], found[size - 1].pk if len(found) > size else None)


def visible_rolls(seat: Seat) -> QuerySet[Roll]:
    return Roll.objects.filter(seat.may_see(), campaign=seat.campaign)


def failed_markets(campaign: Campaign, character: Character) -> set[str]:
    """Where the character has failed to strike a bargain today."""
    failures = character.rolls.filter(kind="bargain", day=campaign.day, success=False, voided=False)
    return set(failures.values_list("subject", flat=True))


def can_take_back(fact: Fact) -> bool:
    """Putting a thing on or off leaves only modifiers, which follow the gear whatever is taken back."""
    if fact.deal:
        return not fact.voided
    kinds = (Kind.WOUNDS, Kind.SCORE, Kind.BOOST) if fact.reason == DRAWBACK else ITEM_KINDS
    return fact.reason in SHEET_ACTS and fact.kind in kinds and fact.turn_id is None and not fact.voided


def sheet_act(character: Character, fact_id: int) -> QuerySet[Fact]:
    """What still stands of the act that this fact belongs to."""
    fact = get_object_or_404(character.facts, pk=fact_id)
    if not fact.voided and not can_take_back(fact):
        raise RuleError("Only a deal, a change of gear or a drawback can be taken back here.")
    act = character.facts.filter(reason=fact.reason)
    if fact.deal:
        act = Fact.objects.filter(character__campaign=character.campaign_id).exclude(deal="")
    return act.none() if fact.voided else act.filter(revision=fact.revision, turn=None, voided=False).order_by("pk")


def hit_point_gains(seat: Seat, character: Character) -> list[Fact]:
    """What makes up the maximum, oldest first, as far as the seat may see."""
    return list(character.facts.filter(seat.may_see(), kind=Kind.HIT_POINTS, voided=False).order_by("pk"))


def balances(character: Character, purse: int, entries: Iterable[Fact]) -> dict[int, int]:
    """The purse after each entry, counting back from today's. Entries that the viewer cannot see count too."""
    ids = [entry.pk for entry in entries]
    if not ids:
        return {}
    coins = character.facts.filter(kind=Kind.COIN, voided=False)
    purse -= coins.filter(pk__gt=max(ids)).aggregate(later=Sum("amount", default=0))["later"]
    after = {}
    for pk, amount in coins.filter(pk__range=(min(ids), max(ids))).order_by("-pk").values_list("pk", "amount"):
        after[pk] = purse
        purse -= amount
    return after


def attribute_changes(character: Character) -> int:
    return character.facts.filter(kind__in=(Kind.SCORE, Kind.BOOST)).count()
