"""Moving the clock, and moving it back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from django.db import transaction

from campaigns.access import Seat
from campaigns.models import Campaign, Turn
from campaigns.reading import own_copy, reading_together
from campaigns.services.locking import lock_campaign
from campaigns.services.news import tell_players
from campaigns.signals import turn_changed
from campaigns.waiting import long_work
from characters.models import Fact, Roll
from characters.queries.tables import struck_rows
from characters.services.recorder import Recorder
from rules.basics.dice import Dice, Throw
from rules.basics.errors import Conflict, RuleError
from rules.downtime.asking import Answer, Ask, RollKey, answer_from
from rules.downtime.turn import check_days, days_until, pass_time
from training.models import Care, HeldThrow, Notice, OrderBefore
from training.queries.plans import Schedule, in_play, load_schedules
from training.queries.turns import dice_needed, held_throws, latest_turn, turn_marker
from training.queries.undo import dependents_of
from training.services.recording import record_care, record_history, record_orders, restore_orders
from training.services.voiding import void_with_dependents

LONG_TURN = 31  # days


def advance_clock(
    *, seat: Seat, from_day: int, days: int, dice: Dice, until: str = "", marker: int | None = None
) -> Turn:
    """Roll all that falls due. With `until`, one of `MILESTONES`, stop there and look at most `days` ahead."""
    seat.require_referee()
    check_days(days)
    with transaction.atomic():
        recorder = Recorder(seat)
        campaign = recorder.campaign
        check_clock(campaign, from_day, marker)
        with reading_together("turn", campaign.pk, seat.user.pk):
            schedules = load_schedules(seat, map(own_copy, seat.read(in_play)), whole=True)
            held = held_throws(campaign)
        ahead = range(campaign.day, campaign.day + days)
        with telling(seat, ahead, answer_from(dice, held, again=bool(until))) as answer:
            if until:
                party, year_days = [each.plan for each in schedules], campaign.calendar.year_days
                days = days_until(party, until, days, answer, year_days, struck_rows(campaign)) or days
            turn = make_turn(recorder, schedules, days, answer)
            if held:
                HeldThrow.objects.filter(character__campaign=campaign, day__lt=turn.to_day).delete()
            recorder.save()
    return turn


@contextmanager
def telling(seat: Seat, days: range, answer: Answer) -> Iterator[Answer]:
    """Many days are long work. Their dice are asked for in date order, which tells how far it has come."""
    if len(days) <= LONG_TURN:
        yield answer
        return
    with long_work("turn", seat.campaign.pk, seat.user) as tell:

        def answer_and_tell(ask: Ask) -> Throw:
            tell((ask.slot.day - days.start) / len(days))
            return answer(ask)

        yield answer_and_tell


def make_turn(recorder: Recorder, schedules: Sequence[Schedule], days: int, answer: Answer) -> Turn:
    campaign, party = recorder.campaign, [each.plan for each in schedules]
    turn = recorder.turn = Turn.objects.create(
        campaign=campaign, from_day=campaign.day, days=days, revision=campaign.revision, by=recorder.seat.user
    )
    orders = {order.pk: order for each in schedules for order in each.orders}
    characters = {each.character.pk: each.character for each in schedules}
    tell = partial(record_history, recorder, characters, orders)
    passage = pass_time(party, days, answer, campaign.calendar.year_days, tell, struck_rows(campaign))
    record_orders(turn, orders, passage)
    record_care(turn, (plan.id for plan in party if plan.care), passage)
    _set_clock(campaign, turn)
    return turn


@transaction.atomic
def enter_table_dice(
    *,
    seat: Seat,
    from_day: int,
    days: int,
    throws: Mapping[RollKey, Throw | None],
    dice: Dice,
    roll_the_rest: bool = False,
    marker: int | None = None,
) -> Turn | None:
    """One round of dice, in which None means "roll it for me". The turn is made once no more are needed."""
    seat.require_referee()
    check_clock(lock_campaign(seat), from_day, marker)
    asks = {ask.slot: ask for _, ask in dice_needed(seat, days)}
    if asks.keys() != throws.keys():
        raise Conflict("The rolls that are due have changed since you opened this. Check the list again.")
    thrown = {slot: typed or asks[slot].expression.roll(dice) for slot, typed in throws.items()}
    HeldThrow.objects.bulk_create(HeldThrow.of(slot, throw) for slot, throw in thrown.items())
    if not roll_the_rest and dice_needed(seat, days):
        return None
    return advance_clock(seat=seat, from_day=from_day, days=days, dice=dice)


@transaction.atomic
def discard_table_dice(*, seat: Seat) -> None:
    """Only those typed in: what was rolled for the table stands."""
    seat.require_referee()
    HeldThrow.objects.filter(character__campaign=lock_campaign(seat), typed=True).delete()


def undo_turn(*, seat: Seat, turn_id: int | None = None, void_dependents: bool = False, agreed: int = 0) -> Turn:
    """Take back the latest turn, if that is `turn_id`. `void_dependents` is a yes to anything that it would ask."""
    seat.require_referee()
    with transaction.atomic(), ExitStack() as stack:
        recorder = Recorder(seat)
        recorder.ask_first(agreed)
        turn = latest_turn(recorder.campaign)
        if turn_id is not None and (turn is None or turn.pk != turn_id):
            raise Conflict("That is no longer the latest turn, so nothing was undone.")
        if turn is None:
            raise RuleError("No turn has been rolled, so there is nothing to undo.")
        if turn.days > LONG_TURN:
            stack.enter_context(long_work("undo", turn.campaign_id, seat.user))
        unmake_turn(recorder, turn, void_dependents)
        tell_of_undo(recorder.campaign, turn)
        recorder.save()
    return turn


def unmake_turn(recorder: Recorder, turn: Turn, allowed: bool) -> None:
    """It is the latest. `allowed` is a yes to whatever the recorder would ask."""
    void_with_dependents(recorder, Fact.objects.filter(turn=turn, voided=False), dependents_of(turn), allowed)
    Roll.objects.filter(turn=turn).update(voided=True)
    Notice.objects.filter(turn=turn).delete()
    Care.objects.filter(ended_in=turn).update(ended=False, ended_in=None)
    restore_orders(OrderBefore.objects.filter(turn=turn))
    turn.voided = True
    turn.save(update_fields=["voided"])
    _set_clock(recorder.campaign, turn)


def check_clock(campaign: Campaign, seen_day: int, marker: int | None = None) -> None:
    if campaign.day != seen_day or (marker is not None and marker != turn_marker(campaign)):
        today = campaign.calendar.long(campaign.day)
        raise Conflict(f"The clock has moved since you opened this page, so nothing more was rolled. It is {today}.")


def tell_of_undo(campaign: Campaign, turn: Turn) -> None:
    first, last = campaign.calendar.full(turn.from_day), campaign.calendar.full(turn.to_day - 1)
    days = first if turn.days == 1 else f"{first} to {last}"
    tell_players(campaign, f"The turn of {days} was undone. Its rolls, gains and fees no longer count.", warns=True)


def _set_clock(campaign: Campaign, turn: Turn) -> None:
    campaign.day = turn.from_day if turn.voided else turn.to_day
    campaign.save(update_fields=["day"])
    transaction.on_commit(lambda: turn_changed.send_robust(Turn, turn=turn))
