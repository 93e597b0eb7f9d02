"""One character living through their plan."""

from bisect import bisect_right
from typing import TypeVar

from rules.basics.dice import Dice, Expression
from rules.basics.errors import RuleError
from rules.character.facts import Change
from rules.character.purse import can_pay, payment
from rules.character.sheet import Sheet
from rules.downtime.events import Away, Ended, Event, News, Outcome, Paid, Worked
from rules.downtime.goals import Quote, quote, succeed
from rules.downtime.plans import ADVENTURE, DUTY, Absence, Order, Plan, Progress
from rules.downtime.upkeep import Upkeep

Plain = TypeVar("Plain")


class Trainee:
    """`live` runs until an attempt falls `due`, and `resolve` takes its result. It draws no dice of its own.

    Days on which nothing can differ are passed in one step, so a year costs little more than its attempts.
    With `rolls_for_rest` it also stops when `rest_due` has dice, for `rest` to take. Otherwise they heal their mean.
    """

    def __init__(self, plan: Plan, *, rolls_for_rest: bool = False) -> None:
        self.plan = plan
        self.sheet = plan.sheet
        self.day = plan.sheet.day
        self.upkeep = Upkeep(plan)
        self.position = 0
        self.progress = self.progress_of(plan.orders[0]) if plan.orders else Progress()
        self.due: Quote | None = None
        self.rolls_for_rest = rolls_for_rest
        self.rest_due: Expression | None = None
        self.events: list[Event] = []
        self.dead = plan.sheet.condition == "dead"
        self._lapses = {boost.last_day + 1 for boost in plan.sheet.boosts if boost.last_day is not None}
        returns = {absence.last_day + 1 for absence in plan.absences if absence.last_day is not None}
        self._turning_days = sorted(self._lapses | returns | {absence.first_day for absence in plan.absences})
        # Shared by branches, so that those which made the same gains hold the very same sheet.
        self._quotes: dict[tuple[Sheet, int], Quote] = {}
        self._gained: dict[tuple[Sheet, int], tuple[list[Change], Sheet]] = {}
        self._redated: dict[tuple[Sheet, int], Sheet] = {}

    def branch(self) -> "Trainee":
        """A copy with no events yet, for following another result. Book skills are not kept apart."""
        other = _copy(self)
        other.upkeep, other.events = _copy(self.upkeep), []
        return other

    def take_events(self, before: int | None = None) -> list[Event]:
        """Those dated `before` a day, or all. They are let go of, as are the sheets of earlier days."""
        taken = [event for event in self.events if before is None or event.day < before]
        self.events = [event for event in self.events if before is not None and event.day >= before]
        self._quotes, self._gained, self._redated = {}, {}, {}
        return taken

    @property
    def order(self) -> Order | None:
        return self.plan.orders[self.position] if self.position < len(self.plan.orders) else None

    @property
    def hit_points(self) -> int:
        return self.sheet.max_hit_points - self.upkeep.wounds

    @property
    def undisturbed(self) -> bool:
        """No absence, wound or lapsing score lies ahead."""
        settled = self._next_turning_day() is None and self.day not in self._lapses
        return settled and not self.dead and self.hit_points > 0 and not self._absence()

    def progress_of(self, order: Order) -> Progress:
        """Of an order that has had to wait since the first day."""
        if self.sheet.rulebook.options.restart_interrupted and self.day > self.plan.sheet.day and not self.dead:
            return Progress(order.progress.attempts)
        return order.progress

    def quote(self, order: Order) -> Quote:
        key = (self.sheet, self.position)
        if key not in self._quotes:
            self._quotes[key] = quote(self.sheet, order.goal, order.aids, order.attribute)
        return self._quotes[key]

    def live(self, end: int) -> None:
        if self.dead:
            self.day = end
        while self.day < end and not self.due and not self.rest_due:
            if self.day in self._lapses:
                self.sheet = self._redated.setdefault((self.sheet, self.day), self.sheet.on(self.day))
            turning_day = self._next_turning_day()
            until = end if turning_day is None else min(end, turning_day)
            absence = self._absence()
            if absence or self.hit_points <= 0:
                self._stay_away(absence, until)
            elif (order := self.order) is None:
                self._pass(until)
            elif order.first_day is not None and order.first_day > self.day:
                self._interrupt()
                self._pass(min(until, order.first_day))
            elif not self._ends_this_morning(order):
                self._work(order, until)

    def resolve(self, success: bool, hit_dice: Dice | None = None) -> list[Change]:
        """The result of the attempt that is due. Returns its gains, and ends the order if it can go no further."""
        order, gains = self.plan.orders[self.position], list[Change]()
        self.due, self.progress = None, Progress(self.progress.attempts + 1)
        success = success or not self.quote(order).dice
        if success:
            key = (self.sheet, self.position)
            if key not in self._gained:
                gains = succeed(self.sheet, order.goal, hit_dice)
                self._gained[key] = gains, self.sheet.after(gains)
            gains, self.sheet = self._gained[key]
        day, stops, following = self.day - 1, order.stops, self.quote(order)
        if (success and stops.on_success) or (stops.level is not None and following.held >= stops.level):
            self._end(order, "reached", "Its goal is reached.", day)
        elif stops.attempts is not None and self.progress.attempts >= stops.attempts:
            self._end(order, "stopped", "Its attempts are made.", day)
        elif following.barred:
            self._end(order, "stopped", following.barred, day)
        return gains

    def rest(self, rolled: int) -> int:
        """What the dice for yesterday's rest came to. Returns the hit points healed."""
        self.rest_due, before = None, self.upkeep.wounds
        self.upkeep.mend(self.sheet, self.day - 1, max(0, rolled), self.events)
        return before - self.upkeep.wounds

    def _ends_this_morning(self, order: Order) -> bool:
        attempt, stops, purse = self.quote(order), order.stops, self.upkeep.purse
        starting = not self.progress.paid
        if stops.level is not None and attempt.held >= stops.level:
            self._end(order, "reached", "Its goal is reached.", self.day)
        elif stops.attempts is not None and self.progress.attempts >= stops.attempts:
            self._end(order, "stopped", "Its attempts are made.", self.day)
        elif stops.last_day is not None and self.day + self._days_left(attempt) - 1 > stops.last_day:
            self._end(order, "stopped", "No attempt can be finished by its last day.", self.day)
        elif attempt.barred or (starting and attempt.closed):
            self._end(order, "halted", attempt.closed, self.day)
        elif starting and stops.purse_floor is not None and purse - attempt.fee < stops.purse_floor:
            floor = attempt.money.show(stops.purse_floor)
            self._end(order, "stopped", f"The purse is not to fall below {floor}.", self.day)
        elif starting and not can_pay(purse, attempt.fee):
            self._end(order, "halted", purse_short(self.plan.name, purse, attempt), self.day, (attempt.fee, purse))
        else:
            return False
        return True

    def _work(self, order: Order, until: int) -> None:
        attempt, before = self.quote(order), self.progress
        if not before.paid and attempt.fee:
            self.upkeep.purse -= attempt.fee
            self.events.append(Paid(self.day, order, attempt))
        days_left = self._days_left(attempt)
        days = min(days_left, until - self.day)
        self.events.append(Worked(self.day, days, order, attempt, before))
        self.progress = Progress(before.attempts, before.days_done + days, paid=True)
        self._pass(self.day + days)
        if days == days_left:
            self.due = attempt

    def _stay_away(self, absence: Absence | None, until: int) -> None:
        day, before, interrupts = self.day, self.hit_points, self.progress.days_done > 0
        self._interrupt()
        dice = self.upkeep.rest_dice(absence)
        self._pass(until if before > 0 and not dice else day + 1, absence)
        if dice and dice.pools and self.rolls_for_rest and self.upkeep.wounds:
            self.rest_due = dice
        elif dice:
            self.rest(int(dice.mean))
        self.events.append(Away(day, self.day - day, absence, (before, self.hit_points), interrupts))
        if absence and absence.last_day == self.day - 1:
            verb = "is back from" if absence.kind in (ADVENTURE, DUTY) else "is done with"
            self.events.append(News(self.day - 1, "return", f"{self.plan.name} {verb} {absence.title}."))

    def _pass(self, until: int, absence: Absence | None = None) -> None:
        self.upkeep.pass_days(self.sheet, self.day, until - self.day, absence, self.events)
        self.day = until

    def _interrupt(self) -> None:
        if self.sheet.rulebook.options.restart_interrupted:
            self.progress = Progress(self.progress.attempts)

    def _end(self, order: Order, outcome: Outcome, reason: str, day: int, short: tuple[int, int] | None = None) -> None:
        self.events.append(Ended(day, self.day, order, outcome, reason, self.progress, short))
        self.position += 1
        following = self.order
        self.progress = self.progress_of(following) if following else Progress()

    def _days_left(self, attempt: Quote) -> int:
        # The campaign may have shortened its attempts since this one began.
        return max(1, attempt.days - self.progress.days_done)

    def _absence(self) -> Absence | None:
        for absence in self.plan.absences:
            if absence.covers(self.day):
                return absence
        return None

    def _next_turning_day(self) -> int | None:
        index = bisect_right(self._turning_days, self.day)
        return self._turning_days[index] if index < len(self._turning_days) else None


def _copy(plain: Plain) -> Plain:
    # A forecast makes thousands, and `copy.copy` takes several times as long.
    other = object.__new__(type(plain))
    other.__dict__ = plain.__dict__.copy()
    return other


def purse_short(name: str, purse: int, attempt: Quote) -> str:
    asking = [aid.name for aid in attempt.aids if aid.fee]
    who = " and ".join(asking)
    if attempt.base_fee:
        asks = f"the training with {who} costs" if asking else "the training costs"
    else:
        asks = f"{who} asks" if len(asking) == 1 else f"{who} ask"
    return f"{name} has {attempt.money.show(purse)}, and {asks} {attempt.money.show(attempt.fee)}."


def check_fee(name: str, purse: int, attempt: Quote) -> None:
    if not can_pay(purse, attempt.fee):
        raise RuleError(purse_short(name, purse, attempt))


def fees(attempt: Quote) -> list[tuple[Change, str]]:
    """The base fee, and a payment to each aid that charges, with their reasons."""
    charges = [("Training", attempt.base_fee), *((aid.name, aid.fee) for aid in attempt.aids)]
    return [(payment(fee, attempt.money), f"{name}, for {attempt.name}") for name, fee in charges if fee]
