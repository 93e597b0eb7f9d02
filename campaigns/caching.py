"""Values kept in the worker's memory beside what went into them. None can be stale, so nothing is ever emptied."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")

ROOM = 6000  # in units of about one row or sheet
_kept = OrderedDict[Hashable, tuple[Any, Any, int]]()
_lock, _used = threading.Lock(), 0


def remembered(slot: Hashable, inputs: object, work: Callable[[], Value], size: int = 1) -> Value:
    """A slot holds its latest value, until `inputs` no longer equal those that it was worked out from.

    The value is shared between requests, so nobody may change it. Rows are equal by id: give their `stored` instead.
    """
    kept = recall(slot)
    if kept and kept[0] == inputs:
        value: Value = kept[1]
    else:
        keep(slot, inputs, value := work(), size)
    return value


def recall(slot: Hashable) -> tuple[Any, Any] | None:
    """Its inputs and value."""
    with _lock:
        if kept := _kept.get(slot):
            _kept.move_to_end(slot)
        return kept and kept[:2]


def keep(slot: Hashable, inputs: object, value: object, size: int = 1) -> None:
    global _used
    with _lock:
        _used += size - _kept.pop(slot, (None, None, 0))[2]
        _kept[slot] = inputs, value, size
        while _used > ROOM:
            _used -= _kept.popitem(last=False)[1][2]
