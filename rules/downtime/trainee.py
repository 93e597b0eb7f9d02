"""One character living through their plan."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TypeVar

from rules.basics.dice import Dice, Expression, Throw
from rules.basics.errors import RuleError
from rules.basics.rolls import Rolled
from rules.character.facts import Change, Kind
from rules.character.purse import can_pay, payment
from rules.character.sheet import Sheet
from rules.downtime.attempts import Attempt, attempt_at, lost_if_interrupted
from rules.downtime.counsel import Counsel, Step, still_wanted
from rules.downtime.events import Away, Ended, Ending, Event, News, Paid, Thrown, Worked
from rules.downtime.goals import ACTIVITY, Aid
from rules.downtime.outcomes import Outcome, likeliest
from rules.downtime.plans import ADVENTURE, DUTY, LOST, Absence, Choice, Order, Plan, Progress
from rules.downtime.upkeep import RUNNING, Upkeep

Plain = TypeVar("Plain")


class Trainee:
    """`live` runs until an attempt falls `due`, and `suppose` or `conclude` takes its result. It draws no dice.

    Days on which nothing can differ are passed in one step, so a year costs little more than its attempts.
    With `rolls_for_rest` it also stops when `rest_due` has dice, for `rest` to take. Otherwise they heal their mean.
    """

    def __init__(self, plan: Plan, *, rolls_for_rest: bool = False) -> None:
        self.plan = plan
        self.sheet = plan.sheet
        self.day = plan.sheet.day
        self.upkeep = Upkeep(plan)
        self.counsel = Counsel(plan)
        self.position = 0
        self.progress = self.progress_of(plan.orders[0]) if plan.orders else Progress()
        self.due: Attempt | None = None
        self.rolls_for_rest = rolls_for_rest
        self.rest_due: Expression | None = None
        self.events: list[Event] = []
        self.dead = plan.sheet.condition == "dead"
        self._find_turning_days()
        # Shared by branches, so that those which made the same gains hold the very same sheet.
        self._quotes: dict[tuple[Sheet, int], Attempt] = {}
        self._supposed: dict[tuple[Sheet, int, int, Choice | None], tuple[list[Change], Sheet]] = {}
        self._gained: dict[tuple[Sheet, tuple[Change, ...]], Sheet] = {}
        self._redated: dict[tuple[Sheet, int], Sheet] = {}

    def branch(self) -> "Trainee":
        """A copy with no events yet, for following another result. Book skills are not kept apart."""
        other = _copy(self)
        other.upkeep, other.events = _copy(self.upkeep), []
        return other

    def taking_up(self, fresh: "Trainee") -> "Trainee":
        """A copy that goes on with the order which `fresh` has in the place that this one has come to."""
        other = self.branch()
        other.plan, other.counsel = fresh.plan, fresh.counsel
        other._quotes, other._supposed = fresh._quotes, fresh._supposed
        other.progress = other.progress_of(fresh.plan.orders[self.position])
        # Branches still find each other's sheets, but what this order adds to them is not kept for good.
        other._gained, other._redated = fresh._gained, fresh._redated
        return other

    def take_events(self, before: int | None = None) -> list[Event]:
        """Those dated `before` a day, or all. They are let go of, as are the sheets of earlier days."""
        taken = [event for event in self.events if before is None or event.day < before]
        self.events = [event for event in self.events if before is not None and event.day >= before]
        self._quotes, self._supposed, self._gained, self._redated = {}, {}, {}, {}
        return taken

    @property
    def order(self) -> Order | None:
        return self.plan.orders[self.position] if self.position < len(self.plan.orders) else None

    @property
    def hit_points(self) -> int:
        return self.sheet.max_hit_points - self.upkeep.wounds

    @property
    def sheet_today(self) -> Sheet:
        """With the purse and wounds that `sheet` leaves to the upkeep."""
        sheet, upkeep = self.sheet, self.upkeep
        coins = Change(Kind.COIN, "", upkeep.purse - sheet.purse)
        wounds = Change(Kind.WOUNDS, "", upkeep.wounds - sheet.tally.get(Kind.WOUNDS))
        return sheet.followed_by(sheet.tally.plus((coins, wounds)), self.day)

    @property
    def undisturbed(self) -> bool:
        """No absence, wound or lapsing score lies ahead."""
        settled = self._next_turning_day() is None and self.day not in self._lapses
        return settled and not self.dead and self.hit_points > 0 and not self._absence()

    def progress_of(self, order: Order) -> Progress:
        """Of an order that has had to wait since the first day."""
        progress = still_wanted(self.sheet, order, order.progress)
        return self._after_a_break(order, progress) if self.upkeep.days else progress

    def next_step(self, order: Order) -> Step:
        """Of a best plan."""
        return self.counsel.step(self.sheet, order, self.progress, self.day, self.upkeep.purse)

    def quote(self, order: Order) -> Attempt:
        if order.stops.aims:
            return self.next_step(order).attempt
        key = (self.sheet, self.position)
        if key not in self._quotes:
            self._quotes[key] = attempt_at(self.sheet, order)
        return self._quotes[key]

    def live(self, end: int, before: int | None = None) -> None:
        """It also stops on coming to the order in the place `before`."""
        if self.dead:
            self.day = end
        while self.day < end and not self.due and not self.rest_due and self.position != before:
            if self.day in self._lapses:
                self.sheet = self._redated.setdefault((self.sheet, self.day), self.sheet.on(self.day))
            turning_day = self._next_turning_day()
            until = end if turning_day is None else min(end, turning_day)
            absence = self._absence()
            if absence or self.hit_points <= 0:
                self._stay_away(absence, until)
            elif (order := self.order) is None:
                self._pass(until)
            elif (first_day := self._first_day(order)) > self.day:
                self._interrupt()
                self._pass(min(until, first_day))
            elif not self._ends_this_morning(order):
                self._work(order, until)

    def resolve(self, success: bool, hit_dice: Dice | None = None) -> list[Change]:
        """Take the attempt that is due to have its likeliest success or failure. Returns its gains."""
        return self.suppose(likeliest(self.quote(self.plan.orders[self.position]).outcomes, success), hit_dice)

    def suppose(self, outcome: Outcome, hit_dice: Dice | None = None) -> list[Change]:
        """Take the attempt that is due to have this outcome, with any amounts at their means."""
        key = (self.sheet, self.position, outcome.place, self.progress.choice)
        if key not in self._supposed:
            changes = self.quote(self.plan.orders[self.position]).suppose(self.sheet, outcome, hit_dice)
            self._supposed[key] = changes, self._sheet_after(changes)
        changes, self.sheet = self._supposed[key]
        self._finish(outcome.success, changes)
        return changes

    def conclude(self, success: bool, changes: Sequence[Change]) -> None:
        """What the dice really made of the attempt that is due."""
        self.sheet = self._sheet_after(changes)
        if any(change.kind is Kind.BOOST for change in changes):
            self._find_turning_days()
        self._finish(success, changes)
        if any(change.kind is Kind.WOUNDS for change in changes):
            self.dead = self.sheet_today.condition == "dead"

    def rest(self, rolled: int) -> int:
        """What the dice for yesterday's rest came to. Returns the hit points healed."""
        self.rest_due, before = None, self.upkeep.wounds
        self.upkeep.mend(self.sheet, self.day - 1, max(0, rolled), self.events)
        return before - self.upkeep.wounds

    def _sheet_after(self, changes: Sequence[Change]) -> Sheet:
        lasting = tuple(change for change in changes if change.kind not in RUNNING)
        if lasting and (self.sheet, lasting) not in self._gained:
            self._gained[self.sheet, lasting] = self.sheet.after(lasting)
        return self._gained[self.sheet, lasting] if lasting else self.sheet

    def _finish(self, success: bool, changes: Sequence[Change]) -> None:
        """Ends the order if it can go no further."""
        order = self.plan.orders[self.position]
        self.due, self.progress = None, self.progress.afresh(1)
        for change in changes:
            if change.kind in RUNNING:
                self.upkeep.take(change)
        day, stops, following = self.day - 1, order.stops, self.quote(order)
        if stops.aims and following.barred:
            self._end(order, self.next_step(order).ending or "halted", following.barred, day)
        elif (success and stops.on_success) or (stops.level is not None and following.held >= stops.level):
            self._end(order, "reached", "Its goal is reached.", day)
        elif stops.attempts is not None and self.progress.attempts >= stops.attempts:
            self._end(order, "stopped", "Its attempts are made.", day)
        elif following.barred:
            self._end(order, "stopped", following.barred, day)

    def _first_day(self, order: Order) -> int:
        if order.first_day is not None and order.first_day > self.day:
            return order.first_day
        return self.next_step(order).day if order.stops.aims else self.day

    def _ends_this_morning(self, order: Order) -> bool:
        attempt, stops, purse = self.quote(order), order.stops, self.upkeep.purse
        starting = not self.progress.paid
        if stops.aims and attempt.barred:
            self._end(order, self.next_step(order).ending or "halted", attempt.barred, self.day)
        elif stops.level is not None and attempt.held >= stops.level:
            self._end(order, "reached", "Its goal is reached.", self.day)
        elif stops.attempts is not None and self.progress.attempts >= stops.attempts:
            self._end(order, "stopped", "Its attempts are made.", self.day)
        elif stops.last_day is not None and self.day + self._days_left(attempt) - 1 > stops.last_day:
            self._end(order, "stopped", "No attempt can be finished by its last day.", self.day)
        elif attempt.barred or (starting and attempt.closed):
            self._end(order, "halted", attempt.closed, self.day)
        elif starting and stops.purse_floor is not None and purse - attempt.dearest < stops.purse_floor:
            floor = attempt.money.show(stops.purse_floor)
            self._end(order, "stopped", f"The purse is not to fall below {floor}.", self.day)
        elif starting and not can_pay(purse, attempt.purse_needed):
            short = attempt.purse_needed, purse
            self._end(order, "halted", purse_short(self.plan.name, purse, attempt), self.day, short)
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
        spent, choice = before.spent, before.choice
        if order.stops.aims and choice is None:
            spent, choice = spent + attempt.fee, Choice(attempt.goal, attempt.aids)
        self.progress = Progress(before.attempts, before.days_done + days, True, spent, choice)
        self._pass(self.day + days)
        if days == days_left:
            self.due = attempt

    def _stay_away(self, absence: Absence | None, until: int) -> None:
        day, before, interrupts = self.day, self.hit_points, self.progress.days_done > 0
        self._interrupt()
        dice, lost = self.upkeep.rest_dice(absence), absence is not None and absence.kind == LOST
        until = min(until, day + self.upkeep.days_lost) if lost else until
        self._pass(until if before > 0 and not dice else day + 1, absence)
        if dice and dice.pools and self.rolls_for_rest and self.upkeep.wounds:
            self.rest_due = dice
        elif dice:
            self.rest(int(dice.mean))
        self.events.append(Away(day, self.day - day, absence, (before, self.hit_points), interrupts))
        if absence and not lost and absence.last_day == self.day - 1:
            verb = "is back from" if absence.kind in (ADVENTURE, DUTY) else "is done with"
            self.events.append(News(self.day - 1, "return", f"{self.plan.name} {verb} {absence.title}."))

    def _pass(self, until: int, absence: Absence | None = None) -> None:
        for waiting in () if self.upkeep.days else self.plan.orders[self.position + 1 :]:
            self._tell_of_loss(waiting, waiting.progress)
        self.upkeep.pass_days(self.sheet, self.day, until - self.day, absence, self.events)
        self.day = until

    def _interrupt(self) -> None:
        if order := self.order:
            self._tell_of_loss(order, self.progress)
            self.progress = self._after_a_break(order, self.progress)

    def _after_a_break(self, order: Order, progress: Progress) -> Progress:
        """Work that is lost counts as a failed attempt."""
        if self._is_lost(order, progress):
            return progress.afresh(1)
        return progress.afresh() if self.sheet.rulebook.options.restart_interrupted else progress

    def _is_lost(self, order: Order, progress: Progress) -> bool:
        return progress.days_done > 0 and lost_if_interrupted(self.sheet.rulebook, order.goal)

    def _tell_of_loss(self, order: Order, progress: Progress) -> None:
        if self._is_lost(order, progress):
            line = Rolled("training", attempt_at(self.sheet, order).title, "", Throw((), 0), str(order.goal))
            lost = line._replace(success=False, outcome="The work was interrupted, and is lost")
            self.events.append(Thrown(self.day, lost, order))

    def _end(self, order: Order, outcome: Ending, reason: str, day: int, short: tuple[int, int] | None = None) -> None:
        self.events.append(Ended(day, self.day, order, outcome, reason, self.progress, short))
        self.position += 1
        following = self.order
        self.progress = self.progress_of(following) if following else Progress()

    def _days_left(self, attempt: Attempt) -> int:
        # The campaign may have shortened its attempts since this one began.
        return max(1, attempt.days - self.progress.days_done)

    def _absence(self) -> Absence | None:
        for absence in self.plan.absences:
            if absence.covers(self.day):
                return absence
        lost = self.upkeep.days_lost
        return Absence(0, LOST, "Days lost", self.day, self.day + lost - 1) if lost else None

    def _find_turning_days(self) -> None:
        absences = self.plan.absences
        self._lapses = {boost.last_day + 1 for boost in self.sheet.boosts if boost.last_day is not None}
        returns = {absence.last_day + 1 for absence in absences if absence.last_day is not None}
        self._turning_days = sorted(self._lapses | returns | {absence.first_day for absence in absences})

    def _next_turning_day(self) -> int | None:
        index = bisect_right(self._turning_days, self.day)
        return self._turning_days[index] if index < len(self._turning_days) else None


def _copy(plain: Plain) -> Plain:
    # A forecast makes thousands, and `copy.copy` takes several times as long.
    other = object.__new__(type(plain))
    other.__dict__ = plain.__dict__.copy()
    return other


def purse_short(name: str, purse: int, attempt: Attempt) -> str:
    who = " and ".join(aid.name for aid in attempt.aids if aid.fee)
    what = attempt.name if attempt.step == ACTIVITY else "the training"
    if attempt.dearest > attempt.fee:
        asks = f"{what} may cost"
    elif attempt.base_fee:
        asks = f"{what} with {who} costs" if who else f"{what} costs"
    else:
        asks = _asking(attempt.aids)
    return f"{name} has {attempt.money.show(purse)}, and {asks} {attempt.money.show(attempt.dearest)}."


def check_fee(name: str, purse: int, attempt: Attempt) -> None:
    if not can_pay(purse, attempt.purse_needed):
        raise RuleError(purse_short(name, purse, attempt))


def check_joining(name: str, sheet: Sheet, aids: Sequence[Aid]) -> None:
    """For aids that join an attempt under way."""
    money, owed = sheet.rulebook.money, sum(aid.fee for aid in aids)
    if not can_pay(sheet.purse, owed):
        raise RuleError(f"{name} has {money.show(sheet.purse)}, and {_asking(aids)} {money.show(owed)}.")


def _asking(aids: Sequence[Aid]) -> str:
    names = [aid.name for aid in aids if aid.fee]
    return f"{' and '.join(names)} {'asks' if len(names) == 1 else 'ask'}"


def fees(attempt: Attempt) -> list[tuple[Change, str]]:
    """The base fee, and a payment to each aid that charges, with their reasons."""
    charges = [(attempt.charge, attempt.base_fee), *((aid.name, aid.fee) for aid in attempt.aids)]
    return [fee_paid(attempt, name, fee) for name, fee in charges if fee]


def fee_paid(attempt: Attempt, to: str, copper: int) -> tuple[Change, str]:
    return payment(copper, attempt.money), f"{to}, for {attempt.name}"
