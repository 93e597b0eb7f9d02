"""Orders in words."""

from typing import NamedTuple

from campaigns.access import Seat
from campaigns.models import Campaign, Secrecy
from characters.models import Character
from characters.queries.rulebook import rulebook_of
from rules.basics.money import Coinage
from rules.character.purse import can_pay
from rules.downtime.activities import Undertaking
from rules.downtime.attempts import Attempt, attempt_at
from rules.downtime.booking import order_in_words, sheet_for
from rules.downtime.trainee import purse_short
from training.models import Order
from training.queries.plans import Schedule


class OrderLine(NamedTuple):
    character: Character
    order: Order
    what: str
    attempt: Attempt  # its next
    change: "Amendment | None"  # that it asks for, or that is asked of it
    giveaway: str  # what a player can tell of an order that is kept from them

    @property
    def needs_word(self) -> bool:
        return self.order.needs_word(self.attempt)

    @property
    def worth_a_forecast(self) -> bool:
        """An activity's outcomes say all that there is to say, unless it may take several attempts to succeed."""
        return not self.order.is_activity or (self.attempt.judged and self.order.stop_attempts != 1)

    @property
    def shortfall(self) -> str:
        """If today's purse may not cover the activity's next attempt."""
        attempt = self.attempt
        if not isinstance(attempt, Undertaking) or self.order.paid or can_pay(attempt.sheet.purse, attempt.dearest):
            return ""
        ending = "What the purse lacks is owed." if attempt.activity.debt else "The order halts if the purse is short."
        return f"{purse_short(self.character.name, attempt.sheet.purse, attempt)} {ending}"


class Amendment(NamedTuple):
    request: Order
    old: str
    new: str


def describe_order(seat: Seat, schedule: Schedule, order: Order) -> OrderLine:
    planned, character = order.as_planned(), schedule.character
    plan = schedule.with_order(order)
    sheet = sheet_for(plan, planned)
    what = order_in_words(sheet.rulebook, planned, seat.campaign.calendar)
    attempt = attempt_at(sheet, planned, plan)
    old, new = (schedule.order(order.amends_id), order) if order.amends_id else (order, schedule.change_to(order))
    change = Amendment(new, in_full(seat.campaign, old), in_full(seat.campaign, new)) if old and new else None
    return OrderLine(
        character, order, what, attempt, change, _giveaway(character, order, attempt, sheet.rulebook.money)
    )


def in_full(campaign: Campaign, order: Order) -> str:
    """Such as `Stealth until 5, with Mother Agnes, from 3 June 1632`."""
    planned = order.as_planned()
    parts = [order_in_words(rulebook_of(campaign), planned, campaign.calendar)]
    if order.teachers:
        parts.append(f"with {' and '.join(teacher.name for teacher in order.teachers)}")
    if order.bonus:
        parts.append(f"{order.bonus:+} for {order.bonus_reason}")
    if order.first_day is not None and order.first_day > campaign.day:
        parts.append(f"from {campaign.calendar.full(order.first_day)}")
    return ", ".join(parts)


def _giveaway(character: Character, order: Order, attempt: Attempt, money: Coinage) -> str:
    inventing = isinstance(attempt, Undertaking) and attempt.activity.asks_for_spells == "new_spell"
    if inventing and (order.secrecy or character.hidden):
        return "Once the spell is invented, it is listed in the house rules, which every player can read."
    if order.secrecy != Secrecy.SECRET or character.hidden or character.owner_id is None:
        return ""
    if isinstance(attempt, Undertaking):
        return f"{character}'s player will not see this order, but the sheet will show what comes of it."
    fee = f", and the purse will be {money.show(attempt.fee)} lighter for each attempt" if attempt.fee else ""
    if order.aims:
        return (
            f"{character}'s player will not see this order, but the sheet will show its gains, and the purse its fees."
        )
    return f"{character}'s player will not see this order, but the sheet will show its gain ({attempt.title}){fee}."


def fund_would_pay(fund: int, purse: int, order: Order, attempt: Attempt) -> int:
    """The next fee, or all that the fund has if the purse can make up the rest."""
    copper = min(fund, attempt.dearest + max(0, -purse)) if attempt.dearest and not order.paid else 0
    return copper if copper > 0 and purse + copper >= attempt.purse_needed else 0
