"""Rows become the plans that the rules run, in a number of queries that does not grow with the party."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from django.db.models import Q, QuerySet

from campaigns.access import Seat
from campaigns.caching import remembered
from campaigns.reading import lately, own_copy, read, stored
from characters.models import Character
from characters.queries.retainers import wages_from
from characters.queries.sheets import visible_characters, with_sheets
from rules.character.sheet import Sheet
from rules.downtime import plans
from rules.downtime.inventions import foreseeing
from training.models import Absence, Book, Care, Investment, Order, Tutor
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


def counting_on(tutor: Tutor) -> Q:
    return Q(tutor=tutor) | Q(tome=tutor) | Q(laboratory=tutor)


def queued_orders(seat: Seat) -> QuerySet[Order]:
    orders = Order.objects.filter(seat.may_see(), character__campaign=seat.campaign, state__in=QUEUED)
    return orders.select_related("tutor", "tome", "laboratory").order_by("position", "pk")


def absences_from(character_ids: Iterable[int], day: int) -> QuerySet[Absence]:
    ahead = Q(last_day=None) | Q(last_day__gte=day)
    return Absence.objects.filter(ahead, character__in=character_ids).order_by("first_day")


def load_schedules(seat: Seat, characters: Iterable[Character], *, whole: bool = False) -> list[Schedule]:
    """Books and investments are loaded only for the `whole` plan, as they change no order's course."""
    shared = shared_schedules(seat, characters, whole=whole)
    return [Schedule(character, plan, [own_copy(order) for order in orders]) for character, plan, orders in shared]


def shared_schedules(
    seat: Seat, characters: Iterable[Character], *, whole: bool = False, upkeep: bool = True
) -> list[Schedule]:
    """For pages that only read them. A plan and its list of orders are the very same while nothing in them changes.

    Without `upkeep` they lack care and wages, and will do only for describing the orders.
    """
    sheets, today = with_sheets(seat.campaign, characters), seat.campaign.day
    only = sheets[0][0].pk if len(sheets) == 1 else None
    orders = _by_character(seat.read(_queued, only))
    taught = any(order.tutor_id or order.tome_id or order.laboratory_id for own in orders.values() for order in own)
    tutors = {tutor.pk: tutor for tutor in read(_tutors, seat.campaign.pk)} if taught else {}
    whose = seat.campaign.pk, only
    lasting = read(_absences, *whose, lately(today))
    absences = _by_character(each for each in lasting if each.last_day is None or each.last_day >= today)
    care = _by_character(read(_care, *whose) if upkeep else [])
    books, investments = (_by_character(read(_held, kind, *whose) if whole else []) for kind in (Book, Investment))
    wages = wages_from(seat.campaign, [character.pk for character, _ in sheets if upkeep], today)
    tutors_read = list(map(stored, tutors.values()))

    def schedule(character: Character, sheet: Sheet) -> Schedule:
        key = character.pk
        rest = absences[key], care[key], books[key], investments[key]

        def work() -> tuple[plans.Plan, list[Order]]:
            queue = [_with_teachers(order, tutors) for order in orders[key]]
            running = [order for order in queue if order.state == State.ACTIVE]
            return make_plan(character, sheet, running, *rest, wages[key]), queue

        rows = [stored(row) for each in (orders[key], *rest) for row in each]
        inputs = sheet, character.name, character.npc, character.flat_hit_points, rows, wages[key], tutors_read
        return Schedule(character, *remembered(("plan", key, seat.sight_of(character), whole, upkeep), inputs, work))

    return [schedule(*pair) for pair in sheets]


def _whose(campaign_id: int, character_id: int | None) -> Q:
    return Q(character=character_id) if character_id else Q(character__campaign=campaign_id)


def _queued(seat: Seat, character_id: int | None) -> QuerySet[Order]:
    return queued_orders(seat).select_related(None).filter(Q(character=character_id) if character_id else Q())


def _tutors(campaign_id: int) -> QuerySet[Tutor]:
    return Tutor.objects.filter(campaign=campaign_id).order_by("pk")


def _absences(campaign_id: int, character_id: int | None, day: int) -> QuerySet[Absence]:
    ahead = Q(last_day=None) | Q(last_day__gte=day)
    return Absence.objects.filter(ahead, _whose(campaign_id, character_id)).order_by("first_day", "pk")


def _care(campaign_id: int, character_id: int | None) -> QuerySet[Care]:
    return Care.objects.filter(_whose(campaign_id, character_id), ended=False)


def _held(kind: type[Book | Investment], campaign_id: int, character_id: int | None) -> QuerySet[Any]:
    return kind.objects.filter(_whose(campaign_id, character_id)).order_by("pk")


def _with_teachers(shared: Order, tutors: Mapping[int, Tutor]) -> Order:
    order = own_copy(shared)
    for place in ("tutor", "tome", "laboratory"):
        if teacher := tutors.get(getattr(order, f"{place}_id")):
            setattr(order, place, teacher)
    return order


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
