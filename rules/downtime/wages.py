"""Retainers' wages, which fall due each morning. One that the purse cannot cover is owed."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rules.basics.words import counted
from rules.character.facts import Change, Kind
from rules.character.purse import can_pay, payment
from rules.downtime.events import Event, News
from rules.downtime.plans import Plan, Wage


class Payroll(NamedTuple):
    """Immutable, as a forecast's branches share it."""

    plan: Plan
    wages: tuple[Wage, ...]
    unpaid: Mapping[str, int] = {}  # since the plan's first day, by the retainer's key

    def due(self, day: int, days: int) -> int:
        return sum(wage.due(day, days) for wage in self.wages)

    def is_steady(self, purse: int, other_costs: int, day: int, days: int) -> bool:
        """Whether these days can be paid for in one step: either every wage is paid, or none."""
        smallest = min((max(1, wage.copper // wage.days) for wage in self.wages if wage.due(day, days)), default=0)
        return not smallest or purse < smallest or purse >= other_costs + self.due(day, days)

    def pay(self, purse: int, day: int, days: int, events: list[Event]) -> tuple[int, "Payroll"]:
        """For one day, or for days that are steady. Returns what is left in the purse."""
        unpaid = self.unpaid
        for wage in self.wages:
            due = wage.due(day, days)
            if can_pay(purse, due):
                purse -= due
                continue
            if not unpaid.get(wage.key) and not self.plan.sheet.tally.get(Kind.OWED, wage.key):
                first = next(each for each in range(day, day + days) if wage.due(each, 1))
                text = f"{self.plan.name} cannot pay {wage.name}. The wage is owed, and calls for a loyalty check."
                events.append(News(first, "debt", text))
            unpaid = {**unpaid, wage.key: unpaid.get(wage.key, 0) + due}
        return purse, self if unpaid is self.unpaid else self._replace(unpaid=unpaid)

    def account(self, days: int) -> Iterator[tuple[Change, str]]:
        """A line for what each retainer was paid in the plan's first `days`, and one for what is newly owed."""
        start, money = self.plan.sheet.day, self.plan.sheet.rulebook.money
        for key, name in {wage.key: wage.name for wage in self.wages}.items():
            own, owed = [wage for wage in self.wages if wage.key == key], self.unpaid.get(key, 0)
            reason = f"Wages of {name}, {counted(sum(wage.days_in(start, days) for wage in own), 'day')}"
            if paid := sum(wage.due(start, days) for wage in own) - owed:
                yield payment(paid, money), reason
            if owed:
                yield Change(Kind.OWED, key, owed, f"{money.show(owed)} owed"), reason
