"""Which orders and absences may be booked."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from rules.basics.calendar import Calendar
from rules.basics.errors import RuleError
from rules.basics.money import MAX_SUM
from rules.basics.words import counted
from rules.book.activities import CHOSEN
from rules.book.rulebook import Rulebook, options_of
from rules.character.facts import MAX_SKILL
from rules.character.sheet import Sheet
from rules.downtime import goals
from rules.downtime.activities import Undertaking
from rules.downtime.aims import sheet_reaching
from rules.downtime.attempts import Attempt, attempt_at
from rules.downtime.goals import ACTIVITY, Goal, Quote, goal_name, quote
from rules.downtime.outcomes import likeliest
from rules.downtime.particulars import MAX_NAME, NO_PARTICULARS, Particulars, activity_title
from rules.downtime.plans import GONE, MAX_AIMS, MAX_ORDERS, MAX_TURN_DAYS, STUDY, Absence, Aim, Order, Plan, Stops
from rules.downtime.teachers import Teacher as Teacher

TUTOR, TOME, LIBRARY = goals.TUTOR, goals.TOME, goals.LIBRARY


def trained_kinds(book: Rulebook) -> set[str]:
    """The kinds of goal that the campaign's way to advance lets anyone train."""
    options = book.options
    trained = {
        "class": options.advancement != "experience",
        "skill": options.advancement == "training",
        "spell": options.learn_spells,
    }
    return {kind for kind in trained if trained[kind]}


def has_book_skills(book: Rulebook) -> bool:
    return "book_topics" in options_of(book.ruleset)


def check_book_skills(book: Rulebook) -> None:
    if not has_book_skills(book):
        raise RuleError(f"{book.ruleset.name} has no book skills.")


def has_long_care(book: Rulebook) -> bool:
    return "medicine" in book.skills


def levels_to_book(sheet: Sheet, booked: Iterable[Goal]) -> list[Quote]:
    """The next level in each class held, if the XP for one is there and only the order for it is lacking."""
    if sheet.levels_paid_for == sheet.levels_due or any(goal.kind == "class" for goal in booked):
        return []
    attempts = (quote(sheet, Goal("class", path.key)) for path in sheet.levels)
    return [attempt for attempt in attempts if not attempt.barred]


def sheet_for(plan: Plan, order: Order) -> Sheet:
    """The sheet to judge an order by: the one on its first day or, if that bars it, with the queue's gains made."""
    sheet = plan.sheet.on(max(plan.sheet.day, order.first_day or 0))
    for earlier in plan.orders:
        if earlier.id == order.id or not attempt_at(sheet, order, plan).barred:
            break
        sheet = _after_success(sheet, earlier)
    return sheet


def sheet_after_queue(plan: Plan) -> Sheet:
    return reduce(_after_success, plan.orders, plan.sheet)


def _after_success(sheet: Sheet, order: Order) -> Sheet:
    if order.stops.aims:
        return sheet_reaching(sheet, order.stops.aims)
    while not (attempt := attempt_at(sheet, order)).closed:
        sheet = sheet.after(attempt.suppose(sheet, likeliest(attempt.outcomes, success=True)))
        if not attempt.steady or order.stops.level is None or attempt.held + 1 >= order.stops.level:
            break
    return sheet


def check_order(plan: Plan, order: Order, calendar: Calendar, teachers: Iterable[Teacher] = ()) -> Attempt:
    """The order's next attempt, if it can be made."""
    _check_able(plan, order)
    if order.stops.aims:
        check_best_plan(plan, order, calendar)
    sheet = sheet_for(plan, order)
    attempt, stops = attempt_at(sheet, order, plan), order.stops
    if stops.aims and attempt.closed:
        raise RuleError(f"{plan.name} cannot train for {aims_in_words(sheet.rulebook, stops.aims)}. {attempt.closed}")
    start = max(plan.sheet.day, order.first_day or 0)
    reasons = [attempt.closed, *(teacher.why_not(sheet, attempt) for teacher in teachers)]
    reasons += (
        _why_not_undertaken(attempt, order)
        if isinstance(attempt, Undertaking)
        else _why_not_trained(sheet, attempt, order)
    )
    if stops.attempts is not None and stops.attempts <= order.progress.attempts:
        reasons.append(f"{order.progress.attempts} attempts have been made already.")
    if order.progress.days_done >= attempt.days:
        reasons.append(f"An attempt takes {attempt.days} days, so at most {attempt.days - 1} can be done already.")
    roll_day = start + attempt.days - order.progress.days_done - 1
    if stops.last_day is not None and stops.last_day < roll_day:
        first = "The first roll" if attempt.judged else "Its end"
        reasons.append(f"{first} cannot come before {calendar.full(roll_day)}, which is past the last day.")
    if reason := next(filter(None, reasons), ""):
        what = f"take up “{attempt.name}”" if order.goal.kind == ACTIVITY else f"train {attempt.name}"
        raise RuleError(f"{plan.name} cannot {what}. {reason}")
    return attempt


def check_best_plan(plan: Plan, order: Order, calendar: Calendar) -> None:
    """Whether it is a sound question, whatever the answer."""
    book, stops = plan.sheet.rulebook, order.stops
    _check_able(plan, order)
    check_aims(book, stops.aims)
    if stops.last_day is None or not 0 <= stops.budget <= MAX_SUM:
        raise RuleError(f"A best plan needs a last day, and a budget from 0 to {book.money.show(MAX_SUM)}.")
    if stops.last_day < plan.sheet.day:
        raise RuleError(f"{calendar.full(stops.last_day)} has passed.")
    plain = Stops(last_day=stops.last_day, aims=stops.aims, budget=stops.budget)
    if order.aids or order.attribute or stops != plain or (order.progress.paid and not order.progress.choice):
        raise RuleError("A best plan picks its own attempts, and takes no tutor, ruling or further stop.")


def check_aims(book: Rulebook, aims: Sequence[Aim]) -> None:
    if not 1 <= len(aims) <= MAX_AIMS:
        raise RuleError(f"A best plan has from 1 to {MAX_AIMS} aims, counting any casting level that a spell needs.")
    for goal, level in aims:
        if goal.kind == ACTIVITY:
            raise RuleError(f"A best plan aims for levels and spells, and {goal_name(book, goal)} is neither.")
        if not 1 <= level <= highest_level(book, goal):
            raise RuleError(
                f"{goal_name(book, goal)} has no level {level}. Its highest is {highest_level(book, goal)}."
            )


def _check_able(plan: Plan, order: Order) -> None:
    if plan.sheet.condition == "dead":
        raise RuleError(f"{plan.name} is dead, and does not train.")
    _check_within_reach(plan, order.first_day, order.stops.last_day)


def highest_level(book: Rulebook, goal: Goal) -> int:
    """A spell that is known counts as 1."""
    if goal.kind == "class":
        return book.paths[goal.key].top_level
    return 1 if goal.kind == "spell" else MAX_SKILL


def _why_not_trained(sheet: Sheet, attempt: Quote, order: Order) -> Iterator[str]:
    level = order.stops.level
    highest = highest_level(sheet.rulebook, order.goal)
    if order.attribute and order.goal.kind != "skill":
        yield "Only a skill can be rolled against another attribute."
    if level is not None and order.goal.kind == "spell":
        yield "A spell has no levels to stop at."
    if level is not None and not attempt.held < level <= highest:
        yield f"{attempt.name} stands at {attempt.held}, so stop at a level from {attempt.held + 1} to {highest}."


def _why_not_undertaken(attempt: Undertaking, order: Order) -> Iterator[str]:
    if order.attribute and attempt.activity.modifier != CHOSEN:
        yield "Its attribute cannot be chosen."
    if order.stops.level not in (None, order.particulars.steps):
        yield "It has no levels to stop at."
    if order.stops.on_success and not attempt.judged:
        yield "It neither succeeds nor fails, so it cannot stop on a success."
    if not 0 <= order.particulars.days <= MAX_TURN_DAYS:
        yield f"It takes from 1 to {MAX_TURN_DAYS:,} days."
    if not 0 <= order.particulars.cost <= MAX_SUM:
        yield f"Its cost runs from 0 to {attempt.money.show(MAX_SUM)}."
    if len(order.particulars.name) > MAX_NAME:
        yield f"A name has at most {MAX_NAME} characters."


def needs_word(attempt: Attempt, *, tutored: bool, at_hand: bool) -> bool:
    """A new class needs a tutor, or the referee's word that training is at hand."""
    return attempt.step == "new_class" and not (tutored or at_hand)


def check_room(name: str, orders: int) -> None:
    if orders >= MAX_ORDERS:
        raise RuleError(f"{name} has {MAX_ORDERS} orders, which is the most for one character.")


def place_in_queue(queue: Sequence[int | None], first_day: int | None) -> int:
    """Where a new order goes among the queue's first days: last, but not behind one that starts later."""
    later = (index for index, day in enumerate(queue) if first_day is not None and day is not None and day > first_day)
    return next(later, len(queue))


def length_unknown(stops: Stops) -> bool:
    """The dice or the purse decide when the order ends."""
    if stops.attempts == 1:
        return False
    return stops.waits_for_gain or stops.purse_floor is not None or stops == Stops()


def check_absence(plan: Plan, absence: Absence, calendar: Calendar) -> None:
    if plan.sheet.condition == "dead":
        raise RuleError(f"{plan.name} is dead.")
    _check_within_reach(plan, absence.first_day, absence.last_day)
    if absence.last_day is not None and absence.last_day < absence.first_day:
        raise RuleError(f"The last day comes before the first, {calendar.full(absence.first_day)}.")
    topics = [book.topic for book in plan.books if book.kept != GONE]
    if absence.kind == STUDY and topics and not any(map(absence.studies, topics)):
        raise RuleError(
            f"{plan.name} has no books on “{absence.title}”. Name the study after one of these: {', '.join(topics)}."
        )
    for other in plan.absences:
        if other.id != absence.id and other.overlaps(absence):
            until = "with no end set" if other.last_day is None else f"until {calendar.full(other.last_day)}"
            raise RuleError(f"{plan.name} is booked for {other.title} from {calendar.full(other.first_day)} {until}.")


def _check_within_reach(plan: Plan, *days: int | None) -> None:
    if any(day is not None and day > plan.sheet.day + MAX_TURN_DAYS for day in days):
        raise RuleError(f"Plans reach at most {MAX_TURN_DAYS:,} days ahead. Check the year.")


def order_in_words(book: Rulebook, order: Order, calendar: Calendar) -> str:
    return describe(book, order.goal, order.stops, calendar, order.particulars)


def aims_in_words(book: Rulebook, aims: Iterable[Aim]) -> str:
    """Such as `Stealth 5, Climb 3 and Fly`."""
    *others, last = (goal_name(book, goal) + ("" if goal.kind == "spell" else f" {level}") for goal, level in aims)
    return f"{', '.join(others)} and {last}" if others else last


def describe(
    book: Rulebook, goal: Goal, stops: Stops, calendar: Calendar, particulars: Particulars = NO_PARTICULARS
) -> str:
    """Such as `Stealth until 5, keeping 100 sp`."""
    if stops.aims:
        by, budget = calendar.full(stops.last_day or 0), book.money.show(stops.budget)
        return f"Best plan for {aims_in_words(book, stops.aims)} by {by}, with at most {budget}"
    name = (
        activity_title(book, book.activities[goal.key], particulars) if goal.kind == ACTIVITY else goal_name(book, goal)
    )
    parts = [f"Learn {name}" if goal.kind == "spell" else name]
    if particulars.days:
        parts[0] += f" in {counted(particulars.days, 'day')}"
    if particulars.steps:
        parts[0] += f" in {counted(particulars.steps, 'step')}"
    elif stops.level is not None:
        parts[0] += f" until {stops.level}"
    elif stops.on_success and stops.attempts != 1:
        parts[0] += " until it succeeds"
    if stops.attempts is not None:
        most = "at most " if stops.waits_for_gain and stops.attempts > 1 else ""
        parts.append(most + counted(stops.attempts, "attempt"))
    if stops.last_day is not None:
        parts.append(f"to {calendar.full(stops.last_day)}")
    if stops.purse_floor is not None:
        parts.append(f"keeping {book.money.show(stops.purse_floor)}")
    return ", ".join(parts)
