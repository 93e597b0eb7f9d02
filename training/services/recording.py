"""Stores what the rules say happened in a turn, and puts orders back when it is undone."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from django.db.models import QuerySet

from campaigns.bulk import insert_instances, update_instances
from campaigns.models import Secrecy, Turn
from characters.models import Character
from characters.services.recorder import Recorder
from rules.character.facts import Kind
from rules.character.retainers import LOYALTY
from rules.downtime.activities import DAYS_NEEDED
from rules.downtime.booking import order_in_words
from rules.downtime.events import Changed, Ended, Event, News, Thrown
from rules.downtime.inventions import invented_by
from rules.downtime.plans import Progress
from rules.downtime.turn import Passage
from training.models import Care, Notice, Order, OrderBefore
from training.models.orders import State
from training.services.animals import keep_animals_in_step
from training.services.inventions import add_inventions


def record_history(
    recorder: Recorder,
    characters: Mapping[int, Character],
    orders: Mapping[int, Order],
    events: Iterable[tuple[int, Event]],
) -> None:
    """Facts, rolls and notices. Each is as secret as the order that it came of, or is for referees alone."""
    notices, invented, animals = [], [], False
    for character_id, event in events:
        if not isinstance(event, Changed | Thrown | Ended | News):
            continue
        character = characters[character_id]
        secrecy = orders[event.order.id].secrecy if event.order else Secrecy.PUBLIC
        if isinstance(event, Changed):
            for asks, changes in groupby(event.changes, lambda change: change.kind is Kind.QUESTION):
                kept = Secrecy.SECRET if asks else secrecy
                recorder.record(character, changes, event.reason, day=event.day, secrecy=kept)
            animals |= any(change.kind is Kind.RETAINER for change in event.changes)
            if event.order:
                invented += invented_by(recorder.rulebook, event.order, event.changes)
        elif isinstance(event, Thrown):
            kept = Secrecy.SECRET if event.rolled.kind in (DAYS_NEEDED, LOYALTY) else secrecy
            animals |= event.rolled.kind == LOYALTY
            recorder.log(character, event.rolled, day=event.day, secrecy=kept)
        elif isinstance(event, News):
            notices.append(notice(recorder, character, event.kind, event.text, day=event.day, secrecy=secrecy))
        elif event.outcome == "halted" or event.order.stops.attempts != event.progress.attempts:
            # An order that simply made its booked attempts is no news.
            what = order_in_words(recorder.rulebook, event.order, recorder.campaign.calendar)
            text = f"{character}'s order “{what}” {'halts' if event.outcome == 'halted' else 'ends'}. {event.reason}"
            notices.append(notice(recorder, character, event.outcome, text, day=event.day, secrecy=secrecy))
    insert_instances(Notice, notices)
    add_inventions(recorder, invented)
    recorder.flush()
    if animals:
        keep_animals_in_step(recorder)


def notice(
    recorder: Recorder,
    character: Character,
    kind: str,
    text: str,
    day: int | None = None,
    secrecy: int = Secrecy.PUBLIC,
) -> Notice:
    return Notice(
        character_id=character.pk,
        turn=recorder.turn,
        day=recorder.campaign.day if day is None else day,
        revision=recorder.campaign.revision,
        kind=kind,
        text=text,
        secrecy=secrecy,
    )


class Standing(NamedTuple):
    state: State
    reason: str
    progress: Progress


def standings(passage: Passage) -> dict[int, Standing]:
    """Where it leaves each order."""
    found = {key: Standing(State.ACTIVE, "", progress) for key, progress in passage.progress.items()}
    for ending in passage.endings:
        state = State.HALTED if ending.outcome == "halted" else State.DONE
        found[ending.order.id] = Standing(state, ending.reason, ending.progress)
    return found


def record_orders(turn: Turn, orders: Mapping[int, Order], passage: Passage) -> None:
    before, changed = [], []
    for key, (state, reason, progress) in standings(passage).items():
        order = orders.get(key)
        if order and (state, progress) != (State.ACTIVE, order.progress):
            kept = OrderBefore(turn_id=turn.pk, order_id=key)
            kept.progress, order.progress = order.progress, progress
            _set_state(order, state, reason)
            before.append(kept)
            changed.append(order)
    insert_instances(OrderBefore, before)
    _save_standings(changed)


def record_care(turn: Turn, in_care: Iterable[int], passage: Passage) -> None:
    over = set(in_care) - passage.still_in_care
    if over:
        Care.objects.filter(character__in=over, ended=False).update(ended=True, ended_in=turn)


def restore_orders(kept: QuerySet[OrderBefore]) -> None:
    orders = []
    for before in kept.select_related("order"):
        before.order.progress = before.progress
        _set_state(before.order, State.ACTIVE, "")
        orders.append(before.order)
    _save_standings(orders)
    kept.delete()


def _set_state(order: Order, state: State, reason: str) -> None:
    # What someone cancelled or asked to change since the turn stays so.
    if order.state not in (State.CANCELLED, State.REQUESTED):
        order.state, order.reason = state, reason


def _save_standings(orders: Sequence[Order]) -> None:
    update_instances(Order, orders, ["state", "reason", "attempts", "days_done", "paid", "spent", "choice_values"])
