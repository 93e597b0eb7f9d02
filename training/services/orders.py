"""Booking, changing and approving orders."""

from collections.abc import Sequence
from copy import copy

from django.db import transaction
from django.db.models import F, Min, Q

from campaigns.access import Seat
from campaigns.models import Secrecy, Turn
from campaigns.services.locking import next_version
from characters.models import Character
from characters.queries.holders import PARTY
from characters.services.handing import transfer
from characters.services.recorder import Recorder, open_recorder
from rules.basics.errors import Conflict, RuleError
from rules.downtime.attempts import Attempt
from rules.downtime.booking import check_room
from rules.downtime.plans import Progress
from rules.downtime.trainee import check_fee, check_joining, fee_paid
from training.models import Order, OrderBefore, Tutor
from training.models.orders import State
from training.queries.drafts import Terms, draft_order, next_attempt, terms_of
from training.queries.orders import fund_would_pay, in_full
from training.queries.plans import Schedule, load_schedule, queued_orders
from training.services.recording import notice

REFUSALS_TOLD = 3


def book_orders(
    *, seat: Seat, character_ids: Sequence[int], terms: Terms, now: bool = False, after_id: int | None = None
) -> list[Order]:
    """The same order for each character, or for none if one cannot take it. A player's is a request.

    It goes first in the queue (`now`), straight behind the order `after_id`, or where its first day puts it.
    """
    with open_recorder(seat) as recorder:
        orders, refusals = [], []
        for character_id in character_ids:
            schedule = _schedule(recorder, character_id)
            try:
                check_room(schedule.plan.name, len(schedule.orders))
                order, _ = draft_order(seat, schedule, terms, after_id=after_id)
            except RuleError as error:
                refusals.append(str(error))
                continue
            schedule.character.orders.filter(position__gte=order.position).update(position=F("position") + 1)
            if now:
                _put_first(schedule, order)
            order.revision = recorder.campaign.revision
            order.save()
            orders.append(order)
        if refusals:
            untold = len(refusals) - REFUSALS_TOLD
            raise RuleError(
                " ".join(refusals[:REFUSALS_TOLD]) + (f" {untold} more cannot take it." if untold > 0 else "")
            )
    return orders


def change_order(*, seat: Seat, order_id: int, terms: Terms, version: int | None = None) -> Order:
    """A player's change is a request, and until it is approved the order runs on as it was."""
    with open_recorder(seat) as recorder:
        schedule, old = _queued(recorder, order_id)
        next_version(old, version)
        asked, _ = draft_order(seat, schedule, terms, copy(old))
        if asked.state != State.REQUESTED or old.state == State.REQUESTED:
            _drop_amendments(recorder, schedule.character, old)
            before = copy(old)
            order = _change(recorder, schedule, old, terms)
            _tell_of_change(recorder, schedule.character, before, order)
            return order
        old.amendments.filter(state=State.REQUESTED).update(state=State.CANCELLED)
        asked.pk, asked.amends, asked.progress = None, old, Progress()
        asked.save()
    return asked


def cancel_order(*, seat: Seat, order_id: int) -> None:
    """A fee already paid is not refunded."""
    with open_recorder(seat) as recorder:
        character, order = _queued_order(recorder, order_id)
        _drop_amendments(recorder, character, order)
        _set_state(order, State.CANCELLED)
        _tell_player(recorder, character, order, "cancelled")


def resume_order(*, seat: Seat, order_id: int) -> None:
    with open_recorder(seat) as recorder:
        schedule, order = _queued(recorder, order_id)
        if order.state != State.HALTED:
            raise Conflict("That order is no longer halted.")
        attempt = next_attempt(seat, schedule, order)
        if not order.paid:
            check_fee(schedule.plan.name, schedule.plan.sheet.purse, attempt)
        order.revision = recorder.campaign.revision
        _set_state(order, State.ACTIVE)
        _tell_player(recorder, schedule.character, order, "resumed")


@transaction.atomic
def pay_fee_from_fund(*, seat: Seat, order_id: int) -> int:
    """The next attempt's fee goes into the purse, or as much of it as the fund has. A halted order resumes."""
    with open_recorder(seat) as recorder:
        schedule, order = _queued(recorder, order_id)
        fund, attempt = recorder.holder(PARTY, taking=True), next_attempt(seat, schedule, order)
        copper = fund_would_pay(recorder.sheet(fund).purse, schedule.plan.sheet.purse, order, attempt)
        if not copper:
            raise Conflict("The fund cannot cover that fee, or there is none to pay.")
        reason, payee = f"the fee for {attempt.name}", recorder.character(order.character_id)
        transfer(recorder, fund, payee, copper=copper, reason=reason, secrecy=order.secrecy)
    if order.state == State.HALTED:
        resume_order(seat=seat, order_id=order_id)
    return copper


def move_order(*, seat: Seat, order_id: int, where: str) -> None:
    """`earlier` or `later` by one place in the queue, or `now`, which puts it first and drops its first day."""
    with open_recorder(seat) as recorder:
        schedule, order = _queued(recorder, order_id)
        if where == "now":
            _put_first(schedule, order)
        else:
            # A request to change an order has no place of its own.
            queue = [each for each in schedule.orders if each == order or each.amends_id is None]
            place = queue.index(order) + (-1 if where == "earlier" else 1)
            if not 0 <= place < len(queue):
                return
            # The days that were booked stay booked; the orders change places in them.
            other = queue[place]
            order.position, other.position = other.position, order.position
            order.first_day, other.first_day = other.first_day, order.first_day
            next_version(other, None)
            other.save()
        next_version(order, None)
        order.save()
        _tell_player(recorder, schedule.character, order, "moved", " to the front" if where == "now" else f" {where}")


def approve_requests(*, seat: Seat, versions: dict[int, int]) -> tuple[int, list[str]]:
    """Requests by id, each as the referee saw it. Gives how many went through, and why any others still wait."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        approved, refusals = 0, []
        for asked in queued_orders(seat).filter(pk__in=versions, state=State.REQUESTED):
            try:
                schedule, order = _queued(recorder, asked.pk)
                if order.version != versions[order.pk]:
                    raise RuleError(f"{schedule.plan.name}'s request has changed. Look at it again.")
                with transaction.atomic():
                    _approve(recorder, schedule, order)
            except RuleError as error:
                refusals.append(str(error))
                continue
            approved += 1
    return approved, refusals


def decline_request(*, seat: Seat, order_id: int, word: str) -> None:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character, order = _queued_order(recorder, order_id)
        if order.state != State.REQUESTED:
            raise Conflict("That request has been answered already.")
        _set_state(order, State.CANCELLED)
        _answer(recorder, character, order, "declined", f"is declined{': ' + word if word else '.'}")


def _approve(recorder: Recorder, schedule: Schedule, order: Order) -> None:
    attempt = next_attempt(recorder.seat, schedule, order)
    order.at_hand = order.at_hand or order.needs_word(attempt)
    amended = schedule.order(order.amends_id)
    if amended:
        next_version(amended, None)
        _change(recorder, schedule, amended, terms_of(order, recorder.campaign.day))
    order.revision, order.amends = recorder.campaign.revision, None
    _set_state(order, State.CANCELLED if amended else State.ACTIVE)
    _answer(recorder, schedule.character, order, "approved", "is approved.")


def _change(recorder: Recorder, schedule: Schedule, old: Order, terms: Terms) -> Order:
    """A new goal makes a new order in the old one's place."""
    engaged, paid = old.teachers, old.paid
    order, attempt = draft_order(recorder.seat, schedule, terms, old)
    if order is not old:
        _set_state(old, State.CANCELLED)
    elif paid and order.paid:
        _pay_newcomers(recorder, schedule, order, attempt, [each for each in order.teachers if each not in engaged])
    order.revision = recorder.campaign.revision
    order.save()
    if order.amends and order.state == State.ACTIVE:
        # The referee has edited a request, which approves it.
        _approve(recorder, schedule, order)
    return order


def _pay_newcomers(
    recorder: Recorder, schedule: Schedule, order: Order, attempt: Attempt, joining: list[Tutor]
) -> None:
    """A tutor or tome that joins an attempt under way is paid at once.

    The fee belongs to the turn in which the attempt began. Undoing that turn has the attempt begin, and pay, afresh.
    """
    check_joining(schedule.plan.name, schedule.plan.sheet, [each.aid for each in joining])
    unbegun = OrderBefore.objects.filter(Q(paid=False) | Q(attempts__lt=order.attempts), order=order)
    began_in = Turn.objects.filter(pk__in=unbegun.values("turn")).order_by("pk").last()
    day = began_in.to_day - 1 if began_in else None
    recorder.turn = began_in
    for fee, reason in (fee_paid(attempt, each.name, each.fee) for each in joining if each.fee):
        recorder.record(schedule.character, [fee], reason, day=day, secrecy=order.secrecy)
    recorder.turn = None


def _drop_amendments(recorder: Recorder, character: Character, order: Order) -> None:
    """Approving them later would bring back what has just been changed or cancelled."""
    for asked in order.amendments.filter(state=State.REQUESTED):
        _set_state(asked, State.CANCELLED)
        if recorder.seat.is_referee:
            _answer(recorder, character, asked, "declined", "has lapsed, as the referee has changed that order.")


def _put_first(schedule: Schedule, order: Order) -> None:
    order.position = (schedule.character.orders.aggregate(first=Min("position"))["first"] or 0) - 1
    order.first_day = None


def _schedule(recorder: Recorder, character_id: int) -> Schedule:
    character = recorder.character(character_id)
    if not character.approved or character.status == Character.Status.RETIRED:
        raise RuleError(
            f"{character} is {'retired' if character.approved else 'not yet approved'}, and does not train."
        )
    return load_schedule(recorder.seat, character)


def _queued(recorder: Recorder, order_id: int) -> tuple[Schedule, Order]:
    schedule = _schedule(recorder, _queued_order(recorder, order_id)[0].pk)
    return schedule, next(order for order in schedule.orders if order.pk == order_id)


def _queued_order(recorder: Recorder, order_id: int) -> tuple[Character, Order]:
    order = queued_orders(recorder.seat).filter(pk=order_id).first()
    if order is None:
        raise Conflict("That order has ended or been cancelled since you opened it.")
    return recorder.character(order.character_id), order


def _set_state(order: Order, state: State) -> None:
    order.state, order.reason = state, ""
    next_version(order, None)
    order.save()


def _answer(recorder: Recorder, character: Character, order: Order, kind: str, ending: str) -> None:
    text = f"{character}'s request “{in_full(recorder.campaign, order)}” {ending}"
    notice(recorder, character, kind, text, secrecy=max(Secrecy.PRIVATE, order.secrecy)).save()


def _tell_of_change(recorder: Recorder, character: Character, old: Order, new: Order) -> None:
    """A request to change an order has had its answer. What is or was secret is not spoken of."""
    unchanged = terms_of(old, 0) == terms_of(new, 0) and (old.state, old.progress) == (new.state, new.progress)
    if unchanged or old.amends_id or new.secrecy == Secrecy.SECRET:
        return
    was, now = in_full(recorder.campaign, old), in_full(recorder.campaign, new)
    if old.state == State.REQUESTED and recorder.seat.is_referee:
        _answer(recorder, character, old, "approved", "is approved." if was == now else f"is approved as “{now}”.")
    else:
        _tell_player(recorder, character, old, "changed", "" if was == now else f" to “{now}”")


def _tell_player(recorder: Recorder, character: Character, order: Order, deed: str, ending: str = "") -> None:
    """What a referee has done to the order of someone else's character."""
    if recorder.seat.is_referee and character.owner_id not in (None, recorder.seat.user.pk):
        text = f"The referee {deed} {character}'s order “{in_full(recorder.campaign, order)}”{ending}."
        notice(recorder, character, deed, text, secrecy=max(Secrecy.PRIVATE, order.secrecy)).save()
