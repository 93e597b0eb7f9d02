"""What each attempt cost. The ledger is the record, as a tutor may join, leave or raise the fee before the roll."""

from collections import Counter
from collections.abc import Iterable

from campaigns.access import Seat
from characters.models import Fact, Roll
from characters.queries.rulebook import rulebook_of
from rules.character.facts import Kind
from rules.downtime.goals import goal_name, parse_goal

FOR = ", for "  # in a fee's reason, before the name of its goal


def fees_by_attempt(seat: Seat, characters: Iterable[object]) -> Counter[int]:
    """Copper by roll id: what was paid towards its goal since the attempt before. A voided roll has none."""
    paid = Fact.objects.filter(seat.may_see(), character__in=characters, kind=Kind.COIN, voided=False, amount__lt=0)
    waiting: dict[tuple[int | None, str], list[tuple[int, int]]] = {}
    for character, reason, day, amount in (
        paid.filter(reason__contains=FOR).order_by("-day").values_list("character", "reason", "day", "amount")
    ):
        waiting.setdefault((character, reason.rpartition(FOR)[2]), []).append((day, -amount))
    payers, rulebook, fees = {character for character, _ in waiting}, rulebook_of(seat.campaign), Counter[int]()
    rolls = Roll.objects.filter(seat.may_see(), character__in=payers, kind="training", voided=False).exclude(turn=None)
    for key, character, goal, label, day in rolls.order_by("day").values_list(
        "pk", "character", "subject", "label", "day"
    ):
        # The label has the name of that day, for a goal that has been renamed since.
        for name in {goal_name(rulebook, parse_goal(rulebook, goal)), label.partition(" → ")[0].removeprefix("Learn ")}:
            payments = waiting.get((character, name), [])
            while payments and payments[-1][0] <= day:
                fees[key] += payments.pop()[1]
    return fees


def with_fees(seat: Seat, rolls: Iterable[Roll]) -> list[Roll]:
    """Gives each a `fee`, for a page."""
    listed = list(rolls)
    fees = fees_by_attempt(seat, {roll.character_id for roll in listed})
    for roll in listed:
        vars(roll)["fee"] = fees[roll.pk]
    return listed
