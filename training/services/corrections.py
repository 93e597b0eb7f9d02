"""Putting right one roll of the latest turn. Its character lives through the turn again; nobody else does."""

from collections import defaultdict
from collections.abc import Hashable

from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.models import Secrecy, Turn
from campaigns.signals import turn_changed
from characters.models import Character, Fact, Roll
from characters.queries.dependents import dependents
from characters.queries.retainers import wages_from
from characters.queries.sheets import sum_facts
from characters.queries.tables import struck_before
from characters.services.recorder import Recorder, open_recorder
from rules.basics.dice import Dice, Throw
from rules.basics.errors import Conflict, RuleError
from rules.basics.rolls import Rolled
from rules.character.facts import Change, Tally
from rules.character.purse import can_pay
from rules.character.sheet import Sheet
from rules.downtime.asking import RollKey, answer_from
from rules.downtime.events import Changed, Event, Paid, Thrown
from rules.downtime.plans import Plan
from rules.downtime.turn import Passage, pass_time
from training.models import Care, Notice, Order, OrderBefore
from training.models.orders import State
from training.queries.plans import absences_from, make_plan
from training.queries.turns import latest_turn
from training.services.recording import record_care, record_history, record_orders, restore_orders, standings
from training.services.voiding import void_with_dependents

Item = tuple[int, Change | Rolled]  # with its day


def correct_roll(
    *, seat: Seat, roll_id: int, throw: Throw, reason: str, dice: Dice, void_dependents: bool = False, agreed: int = 0
) -> None:
    """Their other dice stand where they still fit. Any that the new result calls for are rolled."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        wrong = get_object_or_404(Roll, pk=roll_id, campaign=recorder.campaign)
        turn = recorder.turn = latest_turn(recorder.campaign)
        if turn is None or wrong.turn_id != turn.pk or wrong.voided or wrong.character_id is None:
            raise Conflict("Only a standing roll of the latest turn can be corrected.")
        check_has_dice(wrong)
        recorder.ask_first(agreed)
        character = recorder.character(wrong.character_id)
        plan, orders = _plan_before(recorder, turn, character)
        rolls = Roll.objects.filter(turn=turn, character=character)
        facts = Fact.objects.filter(turn=turn, character=character, voided=False)
        # Voided dice count too, so that correcting to and fro never rolls a die twice.
        known = {key_of(roll): throw_of(roll) for roll in rolls.order_by("-voided", "pk")}
        year_days = recorder.campaign.calendar.year_days
        struck = struck_before(recorder.campaign, turn, character)

        old = pass_time([plan], turn.days, answer_from(None, known), year_days, struck=struck)
        stored = _rows_behind(character, old, [*facts.order_by("pk"), *rolls.filter(voided=False).order_by("pk")])
        answer = answer_from(dice, known | {key_of(wrong): throw})
        new = pass_time([plan], turn.days, answer, year_days, struck=struck.reopened(wrong.day, wrong.subject))
        _check_fees(recorder, character, _fees_in(new) - _fees_in(old))
        outdated, news = _compare({row: item for row, item in stored.items() if row != wrong}, new)

        gone = facts.filter(pk__in=[row.pk for row in outdated if isinstance(row, Fact)])
        void_with_dependents(recorder, gone, dependents(turn.campaign_id, turn.revision, gone), void_dependents)
        rolls.filter(pk__in=[wrong.pk, *(row.pk for row in outdated if isinstance(row, Roll))]).update(voided=True)
        Notice.objects.filter(character=character, turn=turn).delete()
        told = [(character.pk, _with_reason(event, wrong, reason)) for event in news]
        record_history(recorder, {character.pk: character}, orders, told)
        _amend_orders(turn, character, orders, old, new)
        Care.objects.filter(character=character, ended_in=turn).update(ended=False, ended_in=None)
        record_care(turn, [character.pk] if plan.care else [], new)
        shown = rolls.filter(day=wrong.day, subject=wrong.subject, secrecy=Secrecy.PUBLIC)  # also if the dice are not
        if shown.exists() and not character.unseen:
            transaction.on_commit(lambda: turn_changed.send_robust(Turn, turn=turn, corrected=True))


def check_has_dice(roll: Roll) -> None:
    if not roll.dice and roll.is_activity:
        raise RuleError("That line has no dice of its own. Correct a roll that is listed under it, or undo the turn.")
    if not roll.dice:
        raise RuleError("That training needed no roll, so it has no dice to correct. Undo the turn instead.")


def _cannot_replay(character: Character) -> RuleError:
    return RuleError(f"{character}'s plans or the rules have changed since that turn. Undo the turn instead.")


def _check_fees(recorder: Recorder, character: Character, more_fees: int) -> None:
    purse, money = recorder.sheet(character).purse, recorder.rulebook.money
    if not can_pay(purse, more_fees):
        raise RuleError(
            f"With this result {character} pays {money.show(more_fees)} more in fees, "
            f"and the purse now holds {money.show(purse)}. Add to it first."
        )


def _fees_in(passage: Passage) -> int:
    return sum(event.attempt.fee for _, event in passage.events if isinstance(event, Paid))


def _plan_before(recorder: Recorder, turn: Turn, character: Character) -> tuple[Plan, dict[int, Order]]:
    """The character's plan as the turn found it, and its orders as they stand now."""
    kept = {each.order_id: each.progress for each in OrderBefore.objects.filter(turn=turn, order__character=character)}
    waited = Q(state=State.ACTIVE, revision__lt=turn.revision)
    orders = character.orders.filter(waited | Q(pk__in=kept)).order_by("position", "pk")
    sheet = Sheet(recorder.rulebook, Tally(sum_facts([character.pk], turn.revision)[character.pk]), turn.from_day)
    plan = make_plan(
        character,
        sheet,
        orders,
        absences_from([character.pk], turn.from_day),
        Care.objects.filter(Q(ended=False) | Q(ended_in=turn), character=character, revision__lt=turn.revision),
        character.books.order_by("pk"),
        character.investments.order_by("pk"),
        wages_from(recorder.campaign, [character.pk], turn.from_day, turn.revision)[character.pk],
    )
    earlier = tuple(order._replace(progress=kept.get(order.id, order.progress)) for order in plan.orders)
    return plan._replace(orders=earlier), {order.pk: order for order in orders}


def _amend_orders(turn: Turn, character: Character, orders: dict[int, Order], old: Passage, new: Passage) -> None:
    """Only those that the new result leaves elsewhere. What was done to them since the turn still holds."""
    was, now = standings(old), standings(new)
    moved = [key for key in orders if was[key] != now[key]]
    if any(orders[key].progress != was[key].progress for key in moved):
        raise _cannot_replay(character)
    resumed = [key for key in moved if (was[key].state, orders[key].state) == (State.HALTED, State.ACTIVE)]
    restore_orders(OrderBefore.objects.filter(turn=turn, order__in=moved))
    record_orders(turn, Order.objects.in_bulk(moved), new)
    Order.objects.filter(pk__in=resumed, state=State.HALTED).update(state=State.ACTIVE, reason="")


def _rows_behind(character: Character, passage: Passage, rows: list[Fact | Roll]) -> dict[Fact | Roll, Item]:
    """What each stored row is in the passage. They are matched by their figures, as wording changes with releases."""
    items: defaultdict[Hashable, list[Item]] = defaultdict(list)
    for _, event in passage.events:
        if isinstance(event, Changed):
            for change in event.changes:
                items[event.day, change.kind, change.key, change.amount].append((event.day, change))
        elif isinstance(event, Thrown):
            rolled = event.rolled
            items[event.day, rolled.kind, rolled.subject, rolled.throw, rolled.target].append((event.day, rolled))
    found = {}
    for row in rows:
        figures = (row.key, row.amount) if isinstance(row, Fact) else (row.subject, throw_of(row), row.target)
        if alike := items[row.day, row.kind, *figures]:
            found[row] = alike.pop(0)
    if passage.asks or len(found) < len(rows) or any(items.values()):
        raise _cannot_replay(character)
    return found


def _compare(stored: dict[Fact | Roll, Item], passage: Passage) -> tuple[list[Fact | Roll], list[Event]]:
    """The stored rows that this passage does not give, and its events that are not yet stored."""
    unmatched = defaultdict(list)
    for row, item in stored.items():
        unmatched[item].append(row)

    def is_new(item: Item) -> bool:
        return not (unmatched[item] and unmatched[item].pop())

    news: list[Event] = []
    for _, event in passage.events:
        if isinstance(event, Changed):
            if changes := [change for change in event.changes if is_new((event.day, change))]:
                news.append(event._replace(changes=changes))
        elif not isinstance(event, Thrown) or is_new((event.day, event.rolled)):
            news.append(event)
    return [row for rows in unmatched.values() for row in rows], news


def _with_reason(event: Event, wrong: Roll, reason: str) -> Event:
    if isinstance(event, Thrown) and (event.day, event.rolled.kind, event.rolled.subject) == key_of(wrong)[1:4]:
        working = "; ".join(filter(None, (event.rolled.working, f"corrected: {reason}")))
        return event._replace(rolled=event.rolled._replace(working=working))
    return event


def key_of(roll: Roll) -> RollKey:
    return RollKey(roll.character_id or 0, roll.day, roll.kind, roll.subject, roll.dice)


def throw_of(roll: Roll) -> Throw:
    return Throw(tuple(roll.faces), roll.total, roll.typed)
