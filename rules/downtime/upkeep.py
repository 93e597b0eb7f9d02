"""What every day brings, whatever the orders: healing, long care, living costs, and book skills."""

from rules.basics.dice import Expression, parse_expression
from rules.basics.words import counted
from rules.character.facts import Change, Kind
from rules.character.purse import payment
from rules.character.sheet import Sheet
from rules.downtime.events import Changed, Event, News
from rules.downtime.plans import ADVENTURE, AT_HOME, GONE, REST, Absence, Book, Plan


def study_limit(sheet: Sheet, book: Book) -> int:
    limit = sheet.skill("scholarship").level
    return min(limit, sheet.skill("languages").level) if book.foreign else limit


class Upkeep:
    """Keeps running figures, so that a long turn makes one line of history for each and not one a day."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.purse = plan.sheet.purse
        self.wounds = plan.sheet.wounds
        self.care = plan.care
        self.book_levels = dict(plan.sheet.tally.of(Kind.BOOK))
        self.living_cost = plan.sheet.rulebook.options.living_cost if plan.pays_keep else 0
        self.days = self.days_of_care = 0

    def pass_days(self, sheet: Sheet, day: int, days: int, absence: Absence | None, events: list[Event]) -> None:
        """Someone who is incapacitated must be given one day at a time."""
        adventuring = absence is not None and absence.kind == ADVENTURE
        if self.wounds or self.care:
            self._heal(sheet, day, days, adventuring, events)
        self.days += days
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

    def rest_dice(self, absence: Absence | None) -> Expression | None:
        """What a day of this absence heals besides the daily healing, if there are wounds to heal."""
        dice = self.plan.sheet.rulebook.options.rest_healing
        return parse_expression(dice) if dice and self.wounds and absence and absence.kind == REST else None

    def mend(self, sheet: Sheet, day: int, healing: int, events: list[Event]) -> None:
        laid_up = self.wounds >= sheet.max_hit_points
        self.wounds = max(0, self.wounds - healing)
        if laid_up and self.wounds < sheet.max_hit_points:
            events.append(News(day, "recovery", f"{self.plan.name} is up and about again."))
            self.care = None

    def _heal(self, sheet: Sheet, day: int, days: int, adventuring: bool, events: list[Event]) -> None:
        name, money = self.plan.name, sheet.rulebook.money
        healing = 0 if adventuring else sheet.rulebook.options.daily_healing * days
        if self.wounds < sheet.max_hit_points:
            self.care = None
        elif self.care and self.purse < self.care.daily_fee:
            text = f"{name} has {money.show(self.purse)}, and care costs {money.show(self.care.daily_fee)} a day."
            events.append(News(day, "care", f"{text} The treatment ends."))
            self.care = None
        elif self.care:
            self.purse -= self.care.daily_fee
            self.days_of_care += 1
            healing += self.care.helps
        self.mend(sheet, day, healing, events)

    def account(self, day: int) -> list[Event]:
        """The changes since the first day, dated `day`."""
        start, money, lines = self.plan.sheet, self.plan.sheet.rulebook.money, []
        if healed := start.wounds - self.wounds:
            lines.append((Change(Kind.WOUNDS, "", -healed, f"{healed} hp healed"), "Healing"))
        if self.plan.care and self.days_of_care:
            fee = payment(self.plan.care.daily_fee * self.days_of_care, money)
            lines.append((fee, f"Care, {counted(self.days_of_care, 'day')}"))
        if self.living_cost and self.days:
            lines.append((payment(self.living_cost * self.days, money), f"Living costs, {counted(self.days, 'day')}"))
        for topic, level in self.book_levels.items():
            if rise := level - start.tally.get(Kind.BOOK, topic):
                change = Change(Kind.BOOK, topic, rise, f"{topic} {level - rise} → {level}")
                lines.append((change, "Study" if rise > 0 else "Without the books"))
        return [Changed(day, [change], reason) for change, reason in lines]
