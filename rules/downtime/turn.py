"""A turn: the whole party lives through some days."""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from rules.basics.dice import Dice, Expression, Pool, Throw
from rules.basics.errors import RuleError
from rules.basics.rolls import Rolled
from rules.character.facts import Kind
from rules.downtime.asking import Answer, Ask, RollKey, Unanswered
from rules.downtime.attempts import Attempt
from rules.downtime.events import Changed, Ended, Event, News, Paid, Thrown
from rules.downtime.investments import next_return, risks, yearly_return
from rules.downtime.plans import MAX_TURN_DAYS, Order, Plan, Progress
from rules.downtime.trainee import Trainee, fee_paid, fees
from rules.tables.draws import NONE_STRUCK, Deck, Struck

MILESTONES = {
    "any": "Halt, return or success",
    "end": "End of an order",
    "halt": "Halt",
    "return": "Return",
    "success": "Success",
}
STAGE_STEPS = 5000  # about as many attempts are held at a time, however long the turn and large the party

Events = list[tuple[int, Event]]  # with the character's id, in date order


class Passage(NamedTuple):
    events: Events
    endings: list[Ended]
    progress: dict[int, Progress]  # of each order that still runs
    still_in_care: set[int]
    asks: list[Ask]  # while there are any, the turn is not complete


def pass_time(
    party: Sequence[Plan],
    days: int,
    answer: Answer,
    year_days: int = 365,
    tell: Callable[[Events], None] | None = None,
    struck: Struck = NONE_STRUCK,
) -> Passage:
    """Dice are asked for in date order and then in the party's, so one long turn equals many short ones.

    With `tell`, the events go to it in stages as they are settled, and the passage keeps none.
    """
    kept: Events = []
    endings: list[Ended] = []

    def settle(events: Events) -> None:
        events.sort(key=lambda pair: pair[1].day)
        endings.extend(event for _, event in events if isinstance(event, Ended))
        (tell or kept.extend)(events)

    runs, asks, _ = _run(party, days, answer, year_days, "", settle, struck)
    settle([(run.plan.id, event) for run in runs for event in (*run.history(), *run.account())])
    progress = {order: state for run in runs for order, state in run.running_orders().items()}
    return Passage(kept, endings, progress, {run.plan.id for run in runs if run.trainee.upkeep.care}, asks)


def days_until(
    party: Sequence[Plan], wanted: str, limit: int, answer: Answer, year_days: int = 365, struck: Struck = NONE_STRUCK
) -> int | None:
    """How many days take in the next of the `MILESTONES` that is wanted.

    No die is drawn for a later day. Give `pass_time` the same answers.
    """
    return _run(party, limit, answer, year_days, wanted, lambda events: None, struck)[2]


def check_days(days: int) -> None:
    if not 1 <= days <= MAX_TURN_DAYS:
        raise RuleError(f"A turn lasts from 1 to {MAX_TURN_DAYS:,} days.")


def _run(
    party: Sequence[Plan],
    days: int,
    answer: Answer,
    year_days: int,
    wanted: str,
    settle: Callable[[Events], None],
    struck: Struck,
) -> tuple[list["_Run"], list[Ask], int | None]:
    check_days(days)
    deck = Deck(party[0].sheet.rulebook.random_tables if party else {}, struck)
    runs, asks = [_Run(plan, answer, year_days, deck) for plan in party], []
    today = party[0].sheet.day if party else 0
    end, found, steps = today + days, None, 0
    waiting = [(today, index) for index in range(len(runs))]
    while waiting and waiting[0][0] <= end:
        clock, index = heappop(waiting)
        steps += 1
        if steps % STAGE_STEPS == 0:
            # A roll that is due now is dated yesterday, so only the days before that are over for everyone.
            settle([(run.plan.id, event) for run in runs for event in run.history(before=clock - 1)])
        trainee = runs[index].trainee
        seen = len(trainee.events)
        try:
            runs[index].roll_what_is_due()
        except Unanswered as unanswered:
            asks.append(unanswered.ask)
            continue
        if trainee.day < end:
            runs[index].live(end)
            heappush(waiting, (trainee.day, index))
        for event in trainee.events[seen:] if wanted else ():
            if event.day < end and wanted in _milestones(event):
                end, found = event.day + 1, event.day + 1 - today
    return runs, asks, found


def _milestones(event: Event) -> tuple[str, ...]:
    if isinstance(event, Thrown) and event.rolled.success:
        return "success", "any"
    if isinstance(event, Ended):
        return ("end", "halt", "any") if event.outcome == "halted" else ("end",)
    return ("return", "any") if isinstance(event, News) and event.kind == "return" else ()


class _Run:
    """A trainee with real dice, and their investments. It is also the dice for their hit points."""

    def __init__(self, plan: Plan, answer: Answer, year_days: int, deck: Deck) -> None:
        self.plan, self.answer, self.year_days, self.deck = plan, answer, year_days, deck
        self.trainee = Trainee(plan, rolls_for_rest=True)
        self.worth = dict(plan.sheet.tally.of(Kind.INVESTED))
        investments = () if self.trainee.dead else plan.investments
        self.anniversaries = {each: next_return(each, plan.sheet.day, year_days) for each in investments}
        self._hit_dice: list[Rolled] = []

    def live(self, end: int) -> None:
        self.trainee.live(min([end, *self.anniversaries.values()]))

    def roll_what_is_due(self) -> None:
        trainee = self.trainee
        if trainee.due and trainee.order:
            self._roll_attempt(trainee.order, trainee.due)
        if trainee.rest_due:
            self._roll_rest(trainee.rest_due)
        for investment, clock in self.anniversaries.items():
            if clock == trainee.day:
                self.anniversaries[investment] += self.year_days
                self._roll_return(investment.name, risks(trainee.sheet.rulebook).get(investment.risk))

    def roll(self, count: int, sides: int) -> tuple[int, ...]:
        dice = Expression((Pool(count, sides),))
        throw = self.throw("hit_die", "", dice, "Hit die")
        self._hit_dice.append(Rolled("hit_die", "Hit die", str(dice), throw))
        return throw.faces

    @property
    def hit_dice(self) -> Dice | None:
        return None if self.plan.flat_hit_points else self

    def draw(self, table: str, subject: str) -> list[Rolled]:
        return self.deck.draw(table, self.throw, subject, self.trainee.day - 1)

    def history(self, before: int | None = None) -> list[Event]:
        """What has not been told yet, with fees as changes to record."""
        events: list[Event] = []
        for event in self.trainee.take_events(before):
            events.append(event)
            if isinstance(event, Paid):
                events += [Changed(event.day, [fee], reason, event.order) for fee, reason in fees(event.attempt)]
        return events

    def account(self) -> list[Event]:
        return self.trainee.upkeep.account(self.trainee.day - 1)

    def running_orders(self) -> dict[int, Progress]:
        trainee = self.trainee
        waiting = {order.id: trainee.progress_of(order) for order in self.plan.orders[trainee.position + 1 :]}
        return waiting | ({trainee.order.id: trainee.progress} if trainee.order else {})

    def _roll_attempt(self, order: Order, attempt: Attempt) -> None:
        trainee, day, self._hit_dice = self.trainee, self.trainee.day - 1, []
        before = trainee.sheet if attempt.steady else trainee.sheet_today
        success, changes, rolls, reason, cost = attempt.play(before, self)
        told: list[Event] = [Thrown(day, rolled, order) for rolled in (*rolls, *self._hit_dice)]
        if cost:
            paid, why = fee_paid(attempt, attempt.charge, cost)
            told.append(Changed(day, [paid], why, order))
        if any(change.kind is Kind.WOUNDS for change in changes):
            told += trainee.upkeep.healing(day)
        trainee.events += [*told, Changed(day, changes, reason, order)] if changes else told
        purse, standing = trainee.upkeep.purse, trainee.hit_points > 0
        trainee.conclude(success, [paid, *changes] if cost else changes)
        if purse >= 0 > trainee.upkeep.purse:
            trainee.events.append(News(day, "debt", f"{attempt.name} has put {self.plan.name} in debt.", order))
        if standing and trainee.hit_points <= 0:
            text = f"{attempt.name} has left {self.plan.name} {trainee.sheet_today.condition}."
            trainee.events.append(News(day, "warning", text, order))
        if trainee.dead:
            self.anniversaries = {}

    def _roll_rest(self, dice: Expression) -> None:
        trainee, label = self.trainee, "A day of rest"
        throw = self.throw("rest", "", dice, label)
        outcome = f"{trainee.rest(throw.total)} hp healed"
        trainee.events.append(Thrown(trainee.day - 1, Rolled("rest", label, str(dice), throw, outcome=outcome)))

    def _roll_return(self, name: str, dice: Expression | None) -> None:
        if dice and self.worth.get(name, 0) > 0:
            day = self.trainee.day - 1
            throw = self.throw("investment", name, dice, f"A year of {name}")
            change, rolled = yearly_return(self.trainee.sheet, name, self.worth[name], dice, throw)
            self.worth[name] += change.amount
            self.trainee.events += [Thrown(day, rolled), Changed(day, [change], "Yearly return")]

    def throw(
        self, kind: str, subject: str, dice: Expression, label: str, target: int | None = None, under: bool = True
    ) -> Throw:
        slot = RollKey(self.plan.id, self.trainee.day - 1, kind, subject, str(dice))
        return self.answer(Ask(slot, dice, label, target, under))
