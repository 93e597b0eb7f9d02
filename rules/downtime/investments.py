"""Money put to work. A year's return is added to the investment, so a loss never touches the purse."""

from collections.abc import Mapping

from rules.basics.dice import Expression, Throw, parse_expression
from rules.basics.errors import RuleError
from rules.basics.money import MAX_SUM, show_money
from rules.basics.rolls import Rolled
from rules.book.rulebook import Rulebook
from rules.character.facts import Change, Kind
from rules.character.purse import can_pay, payment
from rules.character.sheet import Sheet
from rules.downtime.plans import Investment


def risks(book: Rulebook) -> Mapping[str, Expression]:
    """The percentage that each kind of investment returns in a year."""
    return {row["risk"]: parse_expression(row["return_percent"]) for row in book.tables["investments"]}


def invest(sheet: Sheet, name: str, copper: int) -> list[Change]:
    """A negative sum is taken out."""
    if not can_pay(sheet.purse, copper):
        raise RuleError(f"The purse holds {show_money(sheet.purse)}, which is less than {show_money(copper)}.")
    held = sheet.tally.get(Kind.INVESTED, name)
    if held + copper < 0:
        raise RuleError(f"{name} is worth {show_money(held)}, which is less than {show_money(-copper)}.")
    return [payment(copper), _worth(name, held, held + copper)]


def next_return(investment: Investment, day: int, year_days: int) -> int:
    """The clock at the first anniversary after `day`."""
    years = max(0, day - investment.first_day) // year_days + 1
    return investment.first_day + years * year_days


def yearly_return(sheet: Sheet, name: str, held: int, dice: Expression, throw: Throw) -> tuple[Change, Rolled]:
    bonus = max(0, sheet.skill("business").level - 1) if "business" in sheet.rulebook.skills else 0
    points = throw.total + bonus
    worth = min(MAX_SUM, max(0, held * (100 + points) // 100))
    change = _worth(name, held, worth)
    working = f"+{bonus} Business" if bonus else ""
    outcome = f"{points:+}%: {show_money(held)} → {show_money(worth)}"
    return change, Rolled("investment", f"A year of {name}", str(dice), throw, name, working=working, outcome=outcome)


def _worth(name: str, before: int, after: int) -> Change:
    return Change(Kind.INVESTED, name, after - before, f"{name} {show_money(before)} → {show_money(after)}")
