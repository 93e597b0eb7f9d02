"""One kind of attempt: training is the case with two outcomes, and an activity may have any number."""

from rules.book.activities import Activity
from rules.book.rulebook import Rulebook
from rules.character.sheet import Sheet
from rules.downtime.activities import Undertaking, undertakings
from rules.downtime.counsel import Counsel
from rules.downtime.goals import ACTIVITY, Goal, Quote, quote, quotes
from rules.downtime.plans import Order, Plan

Attempt = Quote | Undertaking


def attempt_at(sheet: Sheet, order: Order, plan: Plan | None = None) -> Attempt:
    """The order's next. A best plan picks it with an eye to the `plan`'s absences and living costs."""
    if order.stops.aims:
        counsel = Counsel(plan or Plan(0, "", sheet))
        return counsel.step(sheet, order, order.progress, sheet.day, sheet.purse).attempt
    if order.goal.kind == ACTIVITY:
        activity = sheet.rulebook.activities[order.goal.key]
        return Undertaking(sheet, activity, order.particulars, order.aids, order.attribute)
    return quote(sheet, order.goal, order.aids, order.attribute)


def attempts_on_offer(sheet: Sheet) -> list[Attempt]:
    """Training and then activities, open or closed."""
    return [*quotes(sheet), *undertakings(sheet)]


def activity_of(book: Rulebook, goal: str) -> Activity | None:
    """For a goal as it is written, which may be anything."""
    kind, _, key = goal.partition(":")
    return book.activities.get(key) if kind == ACTIVITY else None


def lost_if_interrupted(book: Rulebook, goal: Goal) -> bool:
    return goal.kind == ACTIVITY and bool(book.activities[goal.key].days_needed)
