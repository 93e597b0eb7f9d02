from functools import partial
from typing import NamedTuple

from django.db.models import Count, Max, Q, QuerySet, Sum

from campaigns.access import Seat
from campaigns.caching import remembered
from campaigns.models import Campaign, Turn
from campaigns.reading import own_copy, read
from characters.models import Character, Fact
from characters.queries.tables import struck_rows
from rules.basics.calendar import WEEK
from rules.basics.dice import Throw
from rules.character.facts import Kind
from rules.downtime.asking import Ask, RollKey, answer_from
from rules.downtime.attempts import Attempt
from rules.downtime.events import Away, Ended, News, Paid, Thrown, Worked
from rules.downtime.outlook import if_all_fail
from rules.downtime.turn import check_days, pass_time
from rules.downtime.upkeep import Upkeep
from training.models import HeldThrow
from training.models.orders import State
from training.queries.plans import Schedule, in_play, load_schedules


def latest_turn(campaign: Campaign) -> Turn | None:
    return next(map(own_copy, read(_latest_turn, campaign.pk)), None)


def _latest_turn(campaign_id: int) -> QuerySet[Turn]:
    return Turn.objects.filter(campaign=campaign_id, voided=False).order_by("-pk")[:1]


def turn_marker(campaign: Campaign) -> int:
    """Changes with every turn, even one that is then undone and so leaves the clock where it was."""
    return int(Turn.objects.filter(campaign=campaign).aggregate(newest=Max("pk"))["newest"] or 0)


def held_throws(campaign: Campaign) -> dict[RollKey, Throw]:
    return {held.slot: held.throw for held in read(_held_throws, campaign.pk)}


def _held_throws(campaign_id: int) -> QuerySet[HeldThrow]:
    return HeldThrow.objects.filter(character__campaign=campaign_id)


def dice_needed(seat: Seat, days: int) -> list[tuple[Character, Ask]]:
    """The next roll of each character whom the held dice do not yet carry through the turn."""
    schedules = load_schedules(seat, in_play(seat), whole=True)
    answer = answer_from(None, held_throws(seat.campaign))
    party, year_days = [each.plan for each in schedules], seat.campaign.calendar.year_days
    asks = pass_time(party, days, answer, year_days, struck=struck_rows(seat.campaign)).asks
    characters = {each.character.pk: each.character for each in schedules}
    return [(characters[ask.slot.character], ask) for ask in asks]


class Cost(NamedTuple):
    who: str
    reason: str
    times: int
    copper: int


def turn_money(seat: Seat, turn: Turn) -> tuple[list[Cost], int]:
    """All that a turn took out of purses, also for attempts that are yet to be rolled, and what it earned."""
    coins = Fact.objects.filter(seat.may_see(), turn=turn, kind=Kind.COIN, voided=False)
    paid = Q(amount__lt=0)
    sums = coins.values_list("character", "character__name", "reason").annotate(
        times=Count("pk", filter=paid), cost=-Sum("amount", filter=paid, default=0), net=Sum("amount")
    )
    rows = list(sums.order_by("character__name", "character", "reason"))
    costs = [Cost(who, reason, times, cost) for _, who, reason, times, cost, _ in rows if times]
    return costs, int(sum(net + cost for *_, cost, net in rows))


class DueRolls(NamedTuple):
    """One order's part in a coming turn."""

    character: Character
    attempt: Attempt
    first_roll: int
    rolls: int


class Preview(NamedTuple):
    due: list[DueRolls]
    warnings: list[tuple[int, str]]  # with the day
    fees: int
    idle: list[Character]
    requests: int
    resting: list[Character]  # those whose rest takes dice
    wages: int

    @property
    def rolls(self) -> int:
        return sum(each.rolls for each in self.due if each.attempt.has_roll)

    @property
    def sure_levels(self) -> int:
        """Those that are finished with no roll."""
        return sum(each.rolls for each in self.due if not each.attempt.has_roll and each.attempt.steady)

    @property
    def sure_activities(self) -> int:
        return sum(each.rolls for each in self.due if not each.attempt.has_roll and not each.attempt.steady)


def preview(schedules: list[Schedule], days: int = WEEK) -> Preview:
    """What a turn would bring if every roll failed. It draws no dice."""
    check_days(days)
    parts = [
        remembered(("preview", each.plan.id, len(each.plan.orders)), (each.plan, days), partial(_preview, each, days))
        for each in schedules
    ]
    return Preview(
        due=[each for part in parts for each in part.due],
        warnings=sorted(each for part in parts for each in part.warnings),
        fees=sum(part.fees for part in parts),
        idle=[each for part in parts for each in part.idle],
        requests=sum(order.state == State.REQUESTED for each in schedules for order in each.orders),
        resting=[each for part in parts for each in part.resting],
        wages=sum(part.wages for part in parts),
    )


def _preview(schedule: Schedule, days: int) -> Preview:
    character, plan, _ = schedule
    due: dict[int, DueRolls] = {}
    warnings, fees, events = [], 0, if_all_fail(plan, days)
    for event in events:
        if isinstance(event, Worked) and event.before.days_done + event.days >= event.attempt.days:
            first = due.get(event.order.id) or DueRolls(character, event.attempt, event.day + event.days - 1, 0)
            due[event.order.id] = first._replace(rolls=first.rolls + 1)
        elif isinstance(event, Paid):
            fees += event.attempt.fee
        elif isinstance(event, Ended) and event.outcome == "halted":
            warnings.append((event.day, f"{plan.name}'s order halts. {event.reason}"))
        elif isinstance(event, Thrown) and event.order:
            warnings.append((event.day, f"{plan.name}'s work on {event.rolled.label} is broken off, and lost."))
        elif isinstance(event, News) and event.kind in ("debt", "care"):
            warnings.append((event.day, event.text))
    alive, absences = plan.sheet.condition != "dead", (event.absence for event in events if isinstance(event, Away))
    rests = plan.sheet.wounds and any(map(Upkeep(plan).rest_dice, absences))
    idles = alive and not character.npc and not any(isinstance(event, Worked | Away) for event in events)
    wages = sum(wage.due(plan.sheet.day, days) for wage in plan.wages) if alive else 0
    return Preview(
        [*due.values()], warnings, fees, [character] if idles else [], 0, [character] if rests else [], wages
    )
