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
from characters.queries.sheets import sum_facts
from characters.services.recorder import Recorder, open_recorder
from rules.basics.dice import Dice, Throw
from rules.basics.errors import Conflict, RuleError
from rules.basics.money import show_money
from rules.character.caps import broken_caps
from rules.character.facts import Tally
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
from training.queries.undo import dependents
from training.services.recording import record_care, record_history, record_orders, restore_orders
from training.services.voiding import void_with_dependents


def correct_roll(
    *, seat: Seat, roll_id: int, throw: Throw, reason: str, dice: Dice, void_dependents: bool = False
) -> None:
    """Their other dice stand where they still fit. Any that the new result calls for are rolled."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        wrong = get_object_or_404(Roll, pk=roll_id, campaign=recorder.campaign)
        turn = recorder.turn = latest_turn(recorder.campaign)
        if turn is None or wrong.turn_id != turn.pk or wrong.voided or wrong.character_id is None:
            raise Conflict("Only a standing roll of the latest turn can be corrected.")
        character = recorder.character(wrong.character_id)
        purse = recorder.sheet(character).purse
        plan, orders = _rewind(recorder, turn, character)
        rolls = Roll.objects.filter(turn=turn, character=character)
        facts = Fact.objects.filter(turn=turn, character=character, voided=False)
        # Voided dice count too, so that correcting to and fro never rolls a die twice.
        known = {_slot(roll): _throw(roll) for roll in rolls.order_by("-voided", "pk")}
        stored: list[Fact | Roll] = [*facts, *rolls.filter(voided=False)]
        year_days = recorder.campaign.calendar.year_days

        again = pass_time([plan], turn.days, answer_from(None, known), year_days)
        outdated, news = _compare(stored, again)
        if again.asks or outdated or any(isinstance(event, Changed | Thrown) for event in news):
            raise RuleError(f"{character}'s plans or the rules have changed since that turn. Undo the turn instead.")

        passage = pass_time([plan], turn.days, answer_from(dice, known | {_slot(wrong): throw}), year_days)
        outdated, news = _compare([row for row in stored if row != wrong], passage)
        gone = facts.filter(pk__in=[row.pk for row in outdated if isinstance(row, Fact)])
        void_with_dependents(recorder, gone, dependents(turn.campaign_id, turn.revision, gone), void_dependents)
        rolls.filter(pk__in=[wrong.pk, *(row.pk for row in outdated if isinstance(row, Roll))]).update(voided=True)
        told = [(character.pk, _with_reason(event, wrong, reason)) for event in news]
        record_history(recorder, {character.pk: character}, orders, told)
        record_orders(turn, orders, passage)
        record_care(turn, [character.pk] if plan.care else [], passage)
        _check_result(character, purse, _fees_in(passage) - _fees_in(again))
        if wrong.secrecy == Secrecy.PUBLIC and not character.unseen:
            transaction.on_commit(lambda: turn_changed.send_robust(Turn, turn=turn, corrected=True))


def _check_result(character: Character, purse: int, more_fees: int) -> None:
    """What has happened since the turn may leave no room for the new result."""
    if broken := next(broken_caps(sum_facts([character.pk])[character.pk]), None):
        raise RuleError(f"{character}'s sheet has changed since that turn, and with this result {broken}")
    if not can_pay(purse, more_fees):
        raise RuleError(
            f"With this result {character} pays {show_money(more_fees)} more in fees, "
            f"and the purse now holds {show_money(purse)}. Add to it first."
        )


def _fees_in(passage: Passage) -> int:
    return sum(event.attempt.fee for _, event in passage.events if isinstance(event, Paid))


def _rewind(recorder: Recorder, turn: Turn, character: Character) -> tuple[Plan, dict[int, Order]]:
    """Put the character's orders, care and notices back, and give their plan as the turn found it."""
    kept = OrderBefore.objects.filter(turn=turn, order__character=character)
    touched = list(kept.values_list("order", flat=True))
    restore_orders(kept)
    Care.objects.filter(character=character, ended_in=turn).update(ended=False, ended_in=None)
    Notice.objects.filter(character=character, turn=turn).delete()
    waited = Q(state=State.ACTIVE, revision__lt=turn.revision)
    orders = character.orders.filter(waited | Q(pk__in=touched)).order_by("position", "pk")
    sheet = Sheet(recorder.rulebook, Tally(sum_facts([character.pk], turn.revision)[character.pk]), turn.from_day)
    plan = make_plan(
        character,
        sheet,
        orders,
        absences_from([character.pk], turn.from_day),
        Care.objects.filter(character=character, ended=False, revision__lt=turn.revision),
        character.books.order_by("pk"),
        character.investments.order_by("pk"),
    )
    return plan, {order.pk: order for order in orders}


def _compare(stored: list[Fact | Roll], passage: Passage) -> tuple[list[Fact | Roll], list[Event]]:
    """The stored rows that this passage does not give, and its events that are not yet stored."""
    unmatched: defaultdict[Hashable, list[Fact | Roll]] = defaultdict(list)
    for row in stored:
        mark = row.change if isinstance(row, Fact) else (row.label, row.dice, _throw(row), row.target, row.outcome)
        unmatched[row.day, mark].append(row)

    def is_new(day: int, mark: Hashable) -> bool:
        return not (unmatched[day, mark] and unmatched[day, mark].pop())

    news: list[Event] = []
    for _, event in passage.events:
        if isinstance(event, Changed):
            changes = [change for change in event.changes if is_new(event.day, change)]
            news += [event._replace(changes=changes)] if changes else []
        elif isinstance(event, Thrown):
            rolled = event.rolled
            mark = rolled.label, rolled.dice, rolled.throw, rolled.target, rolled.outcome
            news += [event] if is_new(event.day, mark) else []
        else:
            news.append(event)
    return [row for rows in unmatched.values() for row in rows], news


def _with_reason(event: Event, wrong: Roll, reason: str) -> Event:
    if isinstance(event, Thrown) and (event.day, event.rolled.kind, event.rolled.subject) == _slot(wrong)[1:4]:
        working = "; ".join(filter(None, (event.rolled.working, f"corrected: {reason}")))
        return event._replace(rolled=event.rolled._replace(working=working))
    return event


def _slot(roll: Roll) -> RollKey:
    return RollKey(roll.character_id or 0, roll.day, roll.kind, roll.subject, roll.dice)


def _throw(roll: Roll) -> Throw:
    return Throw(tuple(roll.faces), roll.total, roll.typed)
