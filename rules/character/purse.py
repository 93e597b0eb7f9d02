"""Money into and out of a purse. Only living costs take one below 0."""

from rules.basics.errors import RuleError
from rules.basics.money import SILVER_STANDARD, Coinage
from rules.character.facts import Change, Kind
from rules.character.sheet import Sheet


def can_pay(purse: int, copper: int) -> bool:
    """Someone in debt can still afford what is free."""
    return copper <= max(0, purse)


def pay(sheet: Sheet, name: str, copper: int) -> Change:
    money = sheet.rulebook.money
    if not can_pay(sheet.purse, copper):
        raise RuleError(f"{name} has {money.show(sheet.purse)}, and cannot pay {money.show(copper)}.")
    return payment(copper, money)


def payment(copper: int, money: Coinage = SILVER_STANDARD) -> Change:
    """Whatever the purse holds. A negative payment is money in."""
    return Change(Kind.COIN, "", -copper, ("+" if copper < 0 else "") + money.show(-copper))


def receive(copper: int, money: Coinage = SILVER_STANDARD) -> Change:
    return payment(-copper, money)
