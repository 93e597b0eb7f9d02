"""Money into and out of a purse. Only living costs take one below 0."""

from rules.basics.errors import RuleError
from rules.basics.money import show_money
from rules.character.facts import Change, Kind
from rules.character.sheet import Sheet


def can_pay(purse: int, copper: int) -> bool:
    """Someone in debt can still afford what is free."""
    return copper <= max(0, purse)


def pay(sheet: Sheet, name: str, copper: int) -> Change:
    if not can_pay(sheet.purse, copper):
        raise RuleError(f"{name} has {show_money(sheet.purse)}, and cannot pay {show_money(copper)}.")
    return payment(copper)


def payment(copper: int) -> Change:
    """Whatever the purse holds. A negative payment is money in."""
    return Change(Kind.COIN, "", -copper, f"{'+' * (copper < 0)}{show_money(-copper)}")


def receive(copper: int) -> Change:
    return payment(-copper)
