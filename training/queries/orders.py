"""Orders in words."""

from typing import NamedTuple

from campaigns.access import Seat
from characters.models import Character
from rules.downtime.booking import describe, sheet_for
from rules.downtime.goals import Quote, quote
from training.models import Order
from training.queries.plans import Schedule


class OrderLine(NamedTuple):
    character: Character
    order: Order
    what: str
    attempt: Quote  # its next

    @property
    def needs_word(self) -> bool:
        return self.order.needs_word(self.attempt)


def describe_order(seat: Seat, schedule: Schedule, order: Order) -> OrderLine:
    planned = order.as_planned()
    sheet = sheet_for(schedule.with_order(order), planned)
    what = describe(sheet.rulebook, planned.goal, planned.stops, seat.campaign.calendar)
    return OrderLine(schedule.character, order, what, quote(sheet, planned.goal, planned.aids, planned.attribute))
