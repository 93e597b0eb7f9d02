"""What each attempt cost. The ledger is the record, as a tutor may join, leave or raise the fee before the roll."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet, Sum

from campaigns.access import Seat
from characters.models import Fact, Roll
from characters.queries.rulebook import rulebook_of
from rules.book.rulebook import Rulebook
from rules.character.facts import Kind
from rules.downtime.goals import ACTIVITY, goal_name, parse_goal
from training.models import Order, Tutor
from training.queries.plans import counting_on

FOR = ", for "  # in a fee's reason, before the name of its goal
# A page reads the ledger only so far back from its first roll, to stay as quick in an old campaign as in a new one.
DAYS_SEARCHED = 400


def fees_by_attempt(seat: Seat, among: Q) -> Counter[int]:
    """Copper by roll id: what was paid towards its goal since the attempt before. A voided roll has none."""
    standing = seat.may_see() & among & Q(voided=False)
    paid = Fact.objects.filter(standing, kind=Kind.COIN, amount__lt=0, reason__contains=FOR).order_by("-day")
    payments: dict[tuple[int | None, str], list[tuple[int, int]]] = defaultdict(list)
    rows = list(paid.values_list("character", "reason", "day", "amount"))
    payers, rulebook, fees = {payer for payer, *_ in rows}, rulebook_of(seat.campaign), Counter[int]()
    rolls = Roll.objects.filter(standing, campaign=seat.campaign, character__in=payers, kind="training")
    in_turns = rolls.exclude(turn=None).order_by("day")
    attempts = list(in_turns.values_list("pk", "character", "subject", "label", "day"))
    names = {pair: _names(rulebook, *pair) for pair in {(goal, label) for _, _, goal, label, _ in attempts}}
    known = set[str]().union(*names.values())
    for payer, reason, day, amount in rows:
        payments[payer, _paid_for(reason, known)].append((day, -amount))
    for key, character, goal, label, day in attempts:
        for name in names[goal, label]:
            waiting = payments[character, name]
            while waiting and waiting[-1][0] <= day:
                fees[key] += waiting.pop()[1]
    return fees


def _names(rulebook: Rulebook, goal: str, label: str) -> set[str]:
    """The label has the name of that day, for a goal that has been renamed since. An activity's has its subject."""
    if goal.startswith(f"{ACTIVITY}:"):
        return {label, label.rpartition(" → ")[0]}
    return {goal_name(rulebook, parse_goal(rulebook, goal)), label.partition(" → ")[0].removeprefix("Learn ")}


def _paid_for(reason: str, names: set[str]) -> str:
    """The name of a tutor or of a project may hold the very words that part them."""
    name = reason.partition(FOR)[2]
    while name not in names and FOR in name:
        name = name.partition(FOR)[2]
    return name


def with_fees(seat: Seat, rolls: Iterable[Roll]) -> list[Roll]:
    """Gives each a `fee`, for a page."""
    listed = list(rolls)
    if listed:
        days, characters = [roll.day for roll in listed], {roll.character_id for roll in listed}
        fees = fees_by_attempt(seat, Q(character__in=characters, day__range=(min(days) - DAYS_SEARCHED, max(days))))
        for roll in listed:
            vars(roll)["fee"] = fees[roll.pk]
    return listed


def orders_with(seat: Seat, tutor: Tutor) -> QuerySet[Order]:
    """Newest first."""
    return Order.objects.filter(seat.may_see(), counting_on(tutor)).select_related("character").order_by("-pk")


def paid_to(seat: Seat, tutor: Tutor) -> list[tuple[str, int]]:
    """Copper by who paid it, as far as the ledgers give the tutor's present name."""
    fees = Fact.objects.filter(seat.may_see(), character__campaign=seat.campaign, kind=Kind.COIN, voided=False)
    fees = fees.filter(amount__lt=0, reason__startswith=f"{tutor.name}{FOR}")
    return list(fees.values_list("character__name").annotate(copper=-Sum("amount")).order_by("character__name"))
