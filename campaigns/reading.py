"""Reading rows afresh at every request, for a fraction of what the ORM takes."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.base import ModelState

from campaigns.caching import keep, recall

Row = TypeVar("Row", bound=Model)
Values = tuple[Any, ...]


class _Statement:
    def __init__(self, rows: QuerySet[Any]) -> None:
        compiler = rows.query.get_compiler(rows.db)
        self.model = rows.model
        self.sql: tuple[Any, ...] = compiler.as_sql()
        if connection.vendor == "postgresql":  # where the client puts the parameters in, at every execution
            self.sql = (connection.ops.compose_sql(*self.sql),)  # type: ignore[attr-defined]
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


class _Batch(NamedTuple):
    fetched: dict[Hashable, list[Values]]
    asked: dict[Hashable, _Statement]


_batch = ContextVar[_Batch | None]("batch", default=None)


def read(query: Callable[..., QuerySet[Row]], *arguments: Hashable) -> list[Row]:
    """`list(query(*arguments))`, but the SQL is built once, and so is each row while its values stay the same.

    The rows are shared between requests. `query` may annotate, but not select related rows or look past its arguments.
    """
    slot, found = (query, arguments), None
    try:
        statement, known = recall(slot) or (_Statement(query(*arguments)), {})
    except EmptyResultSet:
        return []
    if batch := _batch.get():
        batch.asked[slot], found = statement, batch.fetched.get(slot)
    if found is None:
        with connection.cursor() as cursor:
            cursor.execute(*statement.sql)
            found = cursor.fetchall()
    rows = {values: known.get(values) or statement.row(values) for values in found}
    keep(slot, statement, rows, 1 + len(rows) // 2)
    return list(rows.values())


@contextmanager
def reading_together(*occasion: Hashable) -> Iterator[None]:
    """For a block that writes nothing. All that it `read` on the same occasion last time comes in one round trip."""
    _, usual = recall(occasion) or (None, {})
    batch = _Batch({}, {})
    if usual and connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("; ".join(statement.sql[0] for statement in usual.values()))
            for slot in usual:
                batch.fetched[slot] = cursor.fetchall()
                cursor.nextset()
    before = _batch.set(batch)
    try:
        yield
    finally:
        _batch.reset(before)
        keep(occasion, None, batch.asked)


def lately(day: int) -> int:
    """A day not long before. A query that goes by it, and not by today, keeps its SQL for months."""
    return day - day % 128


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
