"""Rows become the plans that the rules run, in a number of queries that does not grow with the party."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from django.db.models import Q, QuerySet

from campaigns.access import Seat
from characters.models import Character
from characters.queries.retainers import wages_from
from characters.queries.sheets import visible_characters, with_sheets
from rules.character.sheet import Sheet
from rules.downtime import plans
from rules.downtime.inventions import foreseeing
from training.models import Absence, Book, Care, Investment, Order
from training.models.orders import QUEUED, State

Row = TypeVar("Row", Order, Absence, Care, Book, Investment)


class Schedule(NamedTuple):
    """One character's plan, and the rows behind it."""

    character: Character
    plan: plans.Plan
    orders: list[Order]  # the queue, with its requests and halted orders

    @property
    def queue(self) -> list[Order]:
        """Without the requests to change an order, which have no place of their own."""
        return [order for order in self.orders if order.amends_id is None]

    def order(self, order_id: int | None) -> Order | None:
        return next((order for order in self.orders if order.pk == order_id), None)

    def change_to(self, order: Order) -> Order | None:
        """The request to change it, if one is waiting."""
        return next((each for each in self.orders if order.pk and each.amends_id == order.pk), None)

    def with_order(self, order: Order) -> plans.Plan:
        """The plan as it would be with this order running, where it stands in the queue or would be put."""
        others = [row for row in self.orders if row.state == State.ACTIVE and row.pk not in (order.pk, order.amends_id)]
        queue = sorted([order, *others], key=lambda row: row.position)
        return self.plan._replace(orders=tuple(row.as_planned() for row in queue))


def in_play(seat: Seat) -> QuerySet[Character]:
    """Those for whom time passes."""
    characters = visible_characters(seat).filter(approved=True).exclude(status=Character.Status.RETIRED)
    return characters.defer("notes", "referee_notes", "perks", "prepared")


def queued_orders(seat: Seat) -> QuerySet[Order]:
    orders = Order.objects.filter(seat.may_see(), character__campaign=seat.campaign, state__in=QUEUED)
    return orders.select_related("tutor", "tome", "laboratory").order_by("position", "pk")


def absences_from(character_ids: Iterable[int], day: int) -> QuerySet[Absence]:
    ahead = Q(last_day=None) | Q(last_day__gte=day)
    return Absence.objects.filter(ahead, character__in=character_ids).order_by("first_day")


def load_schedules(seat: Seat, characters: Iterable[Character], *, whole: bool = False) -> list[Schedule]:
    """Books and investments are loaded only for the `whole` plan, as they change no order's course."""
    sheets = with_sheets(seat.campaign, characters)
    ids = [character.pk for character, _ in sheets]
    orders = _by_character(queued_orders(seat).filter(character=ids[0]) if len(ids) == 1 else queued_orders(seat))
    absences = _by_character(absences_from(ids, seat.campaign.day))
    care = _by_character(Care.objects.filter(character__in=ids, ended=False))
    books = _by_character(Book.objects.filter(character__in=ids).order_by("pk")) if whole else {}
    investments = _by_character(Investment.objects.filter(character__in=ids).order_by("pk")) if whole else {}
    schedules, wages = [], wages_from(seat.campaign, ids, seat.campaign.day)
    for character, sheet in sheets:
        key = character.pk
        running = [order for order in orders[key] if order.state == State.ACTIVE]
        holdings = books.get(key, ()), investments.get(key, ())
        plan = make_plan(character, sheet, running, absences[key], care[key], *holdings, wages[key])
        schedules.append(Schedule(character, plan, orders[key]))
    return schedules


def load_schedule(seat: Seat, character: Character, *, whole: bool = False) -> Schedule:
    return load_schedules(seat, [character], whole=whole)[0]


def make_plan(
    character: Character,
    sheet: Sheet,
    orders: Iterable[Order],
    absences: Iterable[Absence],
    care: Iterable[Care],
    books: Iterable[Book],
    investments: Iterable[Investment],
    wages: Iterable[plans.Wage],
) -> plans.Plan:
    planned = tuple(order.as_planned() for order in orders)
    return plans.Plan(
        character.pk,
        character.name,
        foreseeing(sheet, planned),
        planned,
        tuple(absence.as_planned() for absence in absences),
        next((plans.Care(each.daily_fee, each.helps, each.for_illness) for each in care), None),
        tuple(book.as_planned() for book in books),
        tuple(investment.as_planned() for investment in investments),
        character.flat_hit_points,
        pays_keep=not character.npc,
        wages=tuple(wages),
    )


def _by_character(rows: Iterable[Row]) -> defaultdict[int, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.character_id].append(row)
    return grouped
