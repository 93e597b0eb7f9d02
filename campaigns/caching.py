"""Values kept in the worker's memory beside what went into them. None can be stale, so nothing is ever emptied."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.base import ModelState

Value = TypeVar("Value")
Row = TypeVar("Row", bound=Model)

ROOM = 6000  # in units of about one row or sheet
_kept = OrderedDict[Hashable, tuple[Any, Any, int]]()
_lock, _used = threading.Lock(), 0


def remembered(slot: Hashable, inputs: object, work: Callable[[], Value], size: int = 1) -> Value:
    """A slot holds its latest value, until `inputs` no longer equal those that it was worked out from.

    The value is shared between requests, so nobody may change it. Rows are equal by id: give their `stored` instead.
    """
    kept = _recall(slot)
    if kept and kept[0] == inputs:
        value: Value = kept[1]
    else:
        _keep(slot, inputs, value := work(), size)
    return value


def read(query: Callable[..., QuerySet[Row]], *arguments: Hashable) -> list[Row]:
    """`list(query(*arguments))`, read afresh, but several times faster: the SQL is built once, and so is each row.

    The rows are shared, as above. `query` may annotate, but neither select related rows nor look past its arguments.
    """
    slot = query, arguments
    try:
        statement, known = kept[:2] if (kept := _recall(slot)) else (_Statement(query(*arguments)), {})
    except EmptyResultSet:
        return []
    with connection.cursor() as cursor:
        cursor.execute(statement.sql, statement.parameters)
        rows = {values: known.get(values) or statement.row(values) for values in cursor.fetchall()}
    _keep(slot, statement, rows, 1 + len(rows) // 2)
    return list(rows.values())


def stored(row: Model | None) -> object:
    """All that `read` read for a row."""
    return row and vars(row)["_stored"]


def own_copy(shared: Row) -> Row:
    """One that may be changed. `copy.copy` takes five times as long over a row."""
    row, state = object.__new__(type(shared)), ModelState()
    state.db, state.adding = shared._state.db, shared._state.adding
    vars(state)["fields_cache"] = dict(shared._state.fields_cache)
    row.__dict__ = vars(shared) | {"_state": state}
    return row


class _Statement:
    def __init__(self, rows: QuerySet[Any]) -> None:
        compiler = rows.query.get_compiler(rows.db)
        self.model, (self.sql, self.parameters) = rows.model, compiler.as_sql()
        self.names = [alias or column.target.attname for column, _, alias in compiler.select]
        self.own = len(self.names) - len(rows.query.annotation_select)
        self.converters = compiler.get_converters([column for column, _, _ in compiler.select])

    def row(self, read: tuple[Any, ...]) -> Any:
        values = list(read)
        for place, (converters, column) in self.converters.items():
            for convert in converters:
                values[place] = convert(values[place], column, connection)
        row = self.model.from_db(connection.alias, self.names[: self.own], values[: self.own])
        vars(row).update(zip(self.names[self.own :], values[self.own :], strict=True), _stored=read)
        return row


def _recall(slot: Hashable) -> tuple[Any, Any, int] | None:
    with _lock:
        if kept := _kept.get(slot):
            _kept.move_to_end(slot)
        return kept


def _keep(slot: Hashable, inputs: object, value: object, size: int) -> None:
    global _used
    with _lock:
        _used += size - _kept.pop(slot, (None, None, 0))[2]
        _kept[slot] = inputs, value, size
        while _used > ROOM:
            _used -= _kept.popitem(last=False)[1][2]
