"""Money put to work. A year's return is added to the investment, so a loss never touches the purse."""

from collections.abc import Mapping

from rules.basics.dice import Expression, Throw, parse_expression
from rules.basics.errors import RuleError
from rules.basics.money import MAX_SUM, Coinage
from rules.basics.rolls import Rolled
from rules.book.rulebook import Rulebook
from rules.character.facts import Change, Kind
from rules.character.purse import can_pay, payment
from rules.character.sheet import Sheet
from rules.downtime.plans import Investment


def risks(book: Rulebook) -> Mapping[str, Expression]:
    """The percentage that each kind of investment returns in a year."""
    return {risk: parse_expression(dice) for risk, dice in book.ruleset.investments.items()}


def invest(sheet: Sheet, name: str, copper: int) -> list[Change]:
    """A negative sum is taken out."""
    money = sheet.rulebook.money
    if not can_pay(sheet.purse, copper):
        raise RuleError(f"The purse holds {money.show(sheet.purse)}, which is less than {money.show(copper)}.")
    held = sheet.tally.get(Kind.INVESTED, name)
    if held + copper < 0:
        raise RuleError(f"{name} is worth {money.show(held)}, which is less than {money.show(-copper)}.")
    return [payment(copper, money), _worth(name, held, held + copper, money)]


def next_return(investment: Investment, day: int, year_days: int) -> int:
    """The clock at the first anniversary after `day`."""
    years = max(0, day - investment.first_day) // year_days + 1
    return investment.first_day + years * year_days


def yearly_return(sheet: Sheet, name: str, held: int, dice: Expression, throw: Throw) -> tuple[Change, Rolled]:
    bonus = max(0, sheet.skill("business").level - 1) if "business" in sheet.rulebook.skills else 0
    points = throw.total + bonus
    worth = min(MAX_SUM, max(0, held * (100 + points) // 100))
    money = sheet.rulebook.money
    change = _worth(name, held, worth, money)
    working = f"+{bonus} Business" if bonus else ""
    outcome = f"{points:+}%: {money.show(held)} → {money.show(worth)}"
    return change, Rolled("investment", f"A year of {name}", str(dice), throw, name, working=working, outcome=outcome)


def _worth(name: str, before: int, after: int, money: Coinage) -> Change:
    return Change(Kind.INVESTED, name, after - before, f"{name} {money.show(before)} → {money.show(after)}")
