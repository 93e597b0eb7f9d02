from rules.errors import RuleError
from rules.facts import Change, Kind
from rules.money import show_money
from rules.sheet import Sheet


def pay(sheet: Sheet, name: str, copper: int) -> Change:
    """Only living costs take a purse below 0."""
    if copper > sheet.purse:
        raise RuleError(f"{name} has {show_money(sheet.purse)}, and cannot pay {show_money(copper)}.")
    return Change(Kind.COIN, "", -copper)


def receive(copper: int) -> Change:
    return Change(Kind.COIN, "", copper)
