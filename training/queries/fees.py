"""What each attempt cost. The ledger is the record, as a tutor may join, leave or raise the fee before the roll."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import Q

from campaigns.access import Seat
from characters.models import Fact, Roll
from characters.queries.rulebook import rulebook_of
from rules.character.facts import Kind
from rules.downtime.goals import goal_name, parse_goal

FOR = ", for "  # in a fee's reason, before the name of its goal
# A page reads the ledger only so far back from its first roll, to stay as quick in an old campaign as in a new one.
DAYS_SEARCHED = 400


def fees_by_attempt(seat: Seat, among: Q) -> Counter[int]:
    """Copper by roll id: what was paid towards its goal since the attempt before. A voided roll has none."""
    standing = seat.may_see() & among & Q(voided=False)
    paid = Fact.objects.filter(standing, kind=Kind.COIN, amount__lt=0, reason__contains=FOR).order_by("-day")
    payments: dict[tuple[int | None, str], list[tuple[int, int]]] = defaultdict(list)
    for payer, reason, day, amount in paid.values_list("character", "reason", "day", "amount"):
        payments[payer, reason.rpartition(FOR)[2]].append((day, -amount))
    payers, rulebook, fees = {payer for payer, _ in payments}, rulebook_of(seat.campaign), Counter[int]()
    rolls = Roll.objects.filter(standing, campaign=seat.campaign, character__in=payers, kind="training")
    in_turns = rolls.exclude(turn=None).order_by("day")
    for key, character, goal, label, day in in_turns.values_list("pk", "character", "subject", "label", "day"):
        # The label has the name of that day, for a goal that has been renamed since.
        for name in {goal_name(rulebook, parse_goal(rulebook, goal)), label.partition(" → ")[0].removeprefix("Learn ")}:
            waiting = payments[character, name]
            while waiting and waiting[-1][0] <= day:
                fees[key] += waiting.pop()[1]
    return fees


def with_fees(seat: Seat, rolls: Iterable[Roll]) -> list[Roll]:
    """Gives each a `fee`, for a page."""
    listed = list(rolls)
    if listed:
        days, characters = [roll.day for roll in listed], {roll.character_id for roll in listed}
        fees = fees_by_attempt(seat, Q(character__in=characters, day__range=(min(days) - DAYS_SEARCHED, max(days))))
        for roll in listed:
            vars(roll)["fee"] = fees[roll.pk]
    return listed
