"""The planner's grid: one row for each character, in cells that span days."""

from collections.abc import Sequence
from typing import NamedTuple

from campaigns.access import Seat
from campaigns.links import address_of
from characters.access import may_play
from characters.models import Character
from characters.queries.rulebook import rulebook_of
from rules.basics.calendar import WEEK, Calendar
from rules.basics.odds import percent
from rules.character.facts import Kind
from rules.downtime import plans
from rules.downtime.attempts import attempt_at, lost_if_interrupted
from rules.downtime.booking import order_in_words
from rules.downtime.events import Ended
from rules.downtime.outlook import Leave, Stint, outlook
from rules.downtime.plans import ADVENTURE, LOST, REST, Plan
from training.models import Order
from training.models.orders import State
from training.queries.offers import look_of
from training.queries.plans import Schedule

WEEKS = 8
READABLE_DAYS = 5


class Cell(NamedTuple):
    day: int
    days: int
    look: str  # CSS classes; empty for free days
    href: str = ""
    title: str = ""
    detail: str = ""
    footnote: str = ""
    when: str = ""
    order: int = 0  # whose chance of being in time is put here later


class Row(NamedTuple):
    character: Character
    sheet: str
    line: str
    cells: list[Cell]
    unplaced: list[Cell]  # requested changes, and the halts and requests that found no free days to be drawn on


class Grid:
    def __init__(self, seat: Seat, first_day: int, *, flagged: bool = False) -> None:
        """If `flagged`, each order's first cell has room for its chance of meeting the next deadline."""
        self.seat, self.first_day, self.end = seat, first_day, first_day + WEEKS * WEEK
        self.calendar: Calendar = seat.campaign.calendar
        self.money = rulebook_of(seat.campaign).money
        self.flagged = flagged
        self.dates = {day: self.calendar.short(day) for day in range(first_day, self.end)}

    def row(self, schedule: Schedule) -> Row:
        character, plan, orders = schedule
        course, rows = outlook(plan, self.end - plan.sheet.day), {order.pk: order for order in orders}
        links = {key: self._url("order", key) for key in rows}
        cells, footnoted, running = [], set(), plan.orders[0] if plan.orders else None
        for stretch in course.stretches:
            running = stretch.order if isinstance(stretch, Stint) else running
            if stretch.first_day + stretch.days <= self.first_day:
                continue
            if isinstance(stretch, Leave):
                cells.append(self._leave(stretch, plan, may_play(self.seat, character), running))
            else:
                key = stretch.order.id
                cells.append(self._stint(stretch, rows[key], links[key], first=key not in footnoted))
                footnoted.add(key)
        loose = [self._halt(halt, links[halt.order.id]) for halt in course.halts if halt.day >= self.first_day]
        loose += [
            self._waiting(order, plan, links[order.pk]) for order in schedule.queue if order.state != State.ACTIVE
        ]
        unplaced = [cell for cell in loose if not self._place(cell, cells)]
        unplaced += [self._change(order, plan, links[order.pk]) for order in orders if order.amends_id]
        pick = self._url("pick_goal", character.pk) if may_play(self.seat, character) else ""
        purse = self.money.show(plan.sheet.purse).replace(" ", "\N{NO-BREAK SPACE}")
        line = f"{plan.sheet.class_line} · {purse}{' (debt)' if plan.sheet.purse < 0 else ''}"
        return Row(character, self._url("sheet", character.pk), line, self._with_free_days(cells, pick), unplaced)

    def _stint(self, stint: Stint, row: Order, href: str, first: bool) -> Cell:
        attempt, last_day = stint.attempt, stint.first_day + stint.days - 1
        title = attempt.title
        if stint.repeats and stint.order.stops.waits_for_gain:
            title = "Best plan" if stint.order.stops.aims else attempt.name
            detail = f"{percent(stint.still)} still at it"
        elif stint.repeats:
            of = f" of {stint.order.stops.attempts}" if (stint.order.stops.attempts or 0) > 1 else ""
            title = attempt.name
            detail = f"attempt {stint.attempts_before + 1}{of}" if of or stint.attempts_before else "another attempt"
        elif not stint.rolls:
            detail = f"{attempt.odds} · days {stint.days_before + 1}–{stint.days_before + stint.days} of {attempt.days}"
        else:
            ends = "rolls" if attempt.judged else "ends"
            detail = f"{attempt.odds} · {ends} {self.dates[last_day]}" if stint.days > WEEK else attempt.odds
        notes = ("secret" if row.secrecy else "", "at the earliest" if stint.earliest else "") if first else ()
        footnote = " · ".join(filter(None, notes))
        order = row.pk if first and self.flagged else 0
        look = f"bar {look_of(attempt)} fade{min(3, int((1 - stint.still) * 5))}{' earliest' if stint.earliest else ''}"
        return self._clipped(Cell(stint.first_day, stint.days, look, href, title, detail, footnote, order=order))

    def _leave(self, leave: Leave, plan: Plan, playable: bool, running: plans.Order | None) -> Cell:
        absence, (before, after) = leave.absence, leave.hit_points
        detail = absence.kind if absence else "no training"
        if before != after and (absence is None or absence.kind == REST):
            by_dice = absence and plan.sheet.rulebook.options.rest_healing
            detail = f"{before} → {'about ' if by_dice else ''}{after} hp"
        elif leave.interrupts and running and lost_if_interrupted(plan.sheet.rulebook, running.goal):
            detail = "⚠ the work is lost"
        elif leave.interrupts:
            detail = "training starts over" if plan.sheet.rulebook.options.restart_interrupted else "training paused"
        if absence is None:
            return self._clipped(Cell(leave.first_day, leave.days, "bar away", "", "Incapacitated", detail))
        if absence.kind == LOST:
            certain = leave.first_day < plan.sheet.day + plan.sheet.tally.get(Kind.DAYS_LOST)
            href = self._url("forgive_days", plan.id) if certain and self.seat.is_referee else ""
            detail = "no orders run" if certain else "on average"
            return self._clipped(Cell(leave.first_day, leave.days, "bar away", href, absence.title, detail))
        may_change = self.seat.is_referee or (playable and absence.kind != ADVENTURE)
        href = self._url("absence", absence.id) if may_change else ""
        if absence.last_day is None:
            detail += ", no end set"
        return self._clipped(Cell(leave.first_day, leave.days, "bar away", href, absence.title, detail))

    def _halt(self, halt: Ended, href: str) -> Cell:
        if halt.shortfall is None:
            return Cell(halt.day, WEEK, "bar warn", href, "⚠ Would halt", halt.reason)
        fee, purse = map(self.money.show, halt.shortfall)
        return Cell(halt.day, WEEK, "bar warn", href, "⚠ Purse short", f"needs {fee}", f"has {purse}")

    def _waiting(self, order: Order, plan: Plan, href: str) -> Cell:
        planned, day = order.as_planned(), max(self.first_day, order.first_day or 0)
        attempt = attempt_at(plan.sheet, planned, plan)
        if order.state == State.HALTED:
            return Cell(day, WEEK * 2, "bar warn", href, f"⚠ {attempt.name} halted", order.reason)
        detail = "asked · approve?" if self.seat.is_referee else "asked for"
        return Cell(day, attempt.days * (planned.stops.attempts or 1), "bar asked", href, attempt.title, detail)

    def _change(self, request: Order, plan: Plan, href: str) -> Cell:
        planned = request.as_planned()
        what = order_in_words(plan.sheet.rulebook, planned, self.calendar)
        return Cell(self.first_day, 0, "", href, "Change asked for", f"to {what}")

    def _place(self, cell: Cell, cells: list[Cell]) -> bool:
        """Draw it on the first free days from its own on, if those are enough to read it."""
        day = cell.day
        for index, taken in enumerate([*cells, Cell(self.end, 0, "")]):
            if taken.day - day >= min(cell.days, READABLE_DAYS):
                cells.insert(index, self._clipped(cell._replace(day=day, days=min(cell.days, taken.day - day))))
                return True
            day = max(day, taken.day + taken.days)
        return False

    def _with_free_days(self, cells: Sequence[Cell], pick: str) -> list[Cell]:
        filled, day = [], self.first_day
        for cell in [*cells, Cell(self.end, 0, "")]:
            while day < cell.day:
                days = min(cell.day - day, WEEK - (day - self.first_day) % WEEK)
                filled.append(Cell(day, days, "", pick and f"{pick}?day={day}", when=self.dates[day]))
                day += days
            filled.append(cell)
            day += cell.days
        return filled[:-1]

    def _clipped(self, cell: Cell) -> Cell:
        day, end = max(cell.day, self.first_day), min(cell.day + cell.days, self.end)
        when = f"{self.dates[day]} – {self.dates[end - 1]}"
        look = f"{cell.look} slim" if end - day < READABLE_DAYS else cell.look
        return Cell(day, end - day, look, cell.href, cell.title, cell.detail, cell.footnote, when, cell.order)

    def _url(self, name: str, key: int) -> str:
        return address_of(name, self.seat.campaign.pk, key)
