"""What every day brings, whatever the orders: healing, long care, wages, living costs, and book skills."""

from rules.basics.dice import Expression, parse_expression
from rules.basics.words import counted
from rules.character.facts import Change, Kind
from rules.character.purse import payment
from rules.character.sheet import Sheet
from rules.downtime.events import Changed, Event, News
from rules.downtime.plans import ADVENTURE, AT_HOME, GONE, REST, Absence, Book, Plan
from rules.downtime.wages import Payroll

RUNNING = (Kind.COIN, Kind.WOUNDS, Kind.DAYS_LOST)


def study_limit(sheet: Sheet, book: Book) -> int:
    limit = sheet.skill("scholarship").level
    return min(limit, sheet.skill("languages").level) if book.foreign else limit


class Upkeep:
    """Keeps running figures, so that a long turn makes one line of history for each and not one a day."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.purse = plan.sheet.purse
        self.wounds = self._wounds_told = plan.sheet.wounds
        self.days_lost = self._days_lost_told = plan.sheet.tally.get(Kind.DAYS_LOST)
        self.care = plan.care
        self.book_levels = dict(plan.sheet.tally.of(Kind.BOOK))
        self.living_cost = plan.sheet.rulebook.options.living_cost if plan.pays_keep else 0
        self.payroll = Payroll(plan, plan.wages)
        self.days = self.days_of_care = 0

    def pass_days(self, sheet: Sheet, day: int, days: int, absence: Absence | None, events: list[Event]) -> None:
        """Someone who is incapacitated must be given one day at a time."""
        while days > 1 and self.payroll.wages:
            other_costs = (self.living_cost + (self.care.daily_fee if self.care else 0)) * days
            if self.payroll.is_steady(self.purse, other_costs, day, days):
                break
            self._pass(sheet, day, 1, absence, events)
            day, days = day + 1, days - 1
        self._pass(sheet, day, days, absence, events)

    def _pass(self, sheet: Sheet, day: int, days: int, absence: Absence | None, events: list[Event]) -> None:
        """Each day pays for care, then wages, then living costs."""
        adventuring = absence is not None and absence.kind == ADVENTURE
        if self.wounds or self.care:
            self._heal(sheet, day, days, adventuring, events)
        if self.payroll.wages:
            self.purse, self.payroll = self.payroll.pay(self.purse, day, days, events)
        self.days += days
        self.days_lost = max(0, self.days_lost - days)
        if 0 <= self.purse < self.living_cost * days:
            text = f"Living costs have put {self.plan.name} in debt."
            events.append(News(day + self.purse // self.living_cost, "debt", text))
        self.purse -= self.living_cost * days
        for book in self.plan.books:
            level = self.book_levels.get(book.topic, 0)
            if book.kept == GONE or (adventuring and book.kept == AT_HOME):
                self.book_levels[book.topic] = max(0, level - days)
            elif absence and absence.studies(book.topic):
                self.book_levels[book.topic] = max(level, min(study_limit(sheet, book), level + days))

    def take(self, change: Change) -> None:
        """An outcome's change to one of the `RUNNING` figures. It has a line of history of its own."""
        if change.kind is Kind.COIN:
            self.purse += change.amount
        elif change.kind is Kind.WOUNDS:
            self.wounds += change.amount
            self._wounds_told += change.amount
        else:
            self.days_lost += change.amount
            self._days_lost_told += change.amount

    def healing(self, day: int) -> list[Event]:
        """What has healed since this was last asked. A new wound must come after it in the history."""
        healed, self._wounds_told = self._wounds_told - self.wounds, self.wounds
        return [Changed(day, [Change(Kind.WOUNDS, "", -healed, f"{healed} hp healed")], "Healing")] if healed else []

    def rest_dice(self, absence: Absence | None) -> Expression | None:
        """What a day of this absence heals besides the daily healing, if there are wounds to heal."""
        dice = self.plan.sheet.rulebook.options.rest_healing
        return parse_expression(dice) if dice and self.wounds and absence and absence.kind == REST else None

    def mend(self, sheet: Sheet, day: int, healing: int, events: list[Event]) -> None:
        laid_up = self.wounds >= sheet.max_hit_points
        self.wounds = max(0, self.wounds - healing)
        if laid_up and self.wounds < sheet.max_hit_points:
            events.append(News(day, "recovery", f"{self.plan.name} is up and about again."))
            self._end_nursing()

    def _end_nursing(self) -> None:
        if self.care and not self.care.for_illness:
            self.care = None

    def _heal(self, sheet: Sheet, day: int, days: int, adventuring: bool, events: list[Event]) -> None:
        laid_up = self.wounds >= sheet.max_hit_points
        healing = 0 if adventuring else sheet.rulebook.options.daily_healing * days
        if not laid_up:
            self._end_nursing()
        if self.care:
            self._pay_for_care(self.care.daily_fee, day, days, events)
        if self.care and laid_up:
            healing += self.care.helps
        self.mend(sheet, day, healing, events)

    def _pay_for_care(self, fee: int, day: int, days: int, events: list[Event]) -> None:
        """Each morning, out of what the living costs of the days before have left."""
        paid = min(days, max(0, (self.purse + self.living_cost) // max(1, fee + self.living_cost)))
        self.purse -= fee * paid
        self.days_of_care += paid
        if paid < days:
            money, left = self.plan.sheet.rulebook.money, self.purse - self.living_cost * paid
            text = f"{self.plan.name} has {money.show(left)}, and care costs {money.show(fee)} a day."
            events.append(News(day + paid, "care", f"{text} The treatment ends."))
            self.care = None

    def account(self, day: int) -> list[Event]:
        """The changes since the first day, dated `day`."""
        start, money, lines = self.plan.sheet, self.plan.sheet.rulebook.money, []
        if passed := self._days_lost_told - self.days_lost:
            lines.append((Change(Kind.DAYS_LOST, "", -passed), "Days lost"))
        if self.plan.care and self.days_of_care:
            fee = payment(self.plan.care.daily_fee * self.days_of_care, money)
            lines.append((fee, f"Care, {counted(self.days_of_care, 'day')}"))
        lines += self.payroll.account(self.days)
        if self.living_cost and self.days:
            lines.append((payment(self.living_cost * self.days, money), f"Living costs, {counted(self.days, 'day')}"))
        for topic, level in self.book_levels.items():
            if rise := level - start.tally.get(Kind.BOOK, topic):
                change = Change(Kind.BOOK, topic, rise, f"{topic} {level - rise} → {level}")
                lines.append((change, "Study" if rise > 0 else "Without the books"))
        return [*self.healing(day), *(Changed(day, [change], reason) for change, reason in lines)]
