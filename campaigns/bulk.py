"""Storing very many rows."""

import json
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import DEFAULT_DB_ALIAS, connections, models

_PLAIN = (models.IntegerField, models.BooleanField, models.CharField, models.TextField, models.ForeignKey)


def insert_instances(model: type[models.Model], instances: Sequence[models.Model]) -> None:
    if instances:
        fields = [field for field in model._meta.concrete_fields if not field.primary_key]
        insert_rows(model, fields, map(attrgetter(*(field.attname for field in fields)), instances))


def insert_rows(
    model: type[models.Model], fields: Sequence[models.Field[Any, Any]], rows: Iterable[Sequence[Any]]
) -> None:
    """Several times faster than `bulk_create`, as it builds no SQL for each value. No ids come back."""
    database = connections[DEFAULT_DB_ALIAS]
    adapted = [(index, field) for index, field in enumerate(fields) if not isinstance(field, _PLAIN)]

    def prepared() -> Iterator[list[Any]]:
        for row in rows:
            values = list(row)
            for index, field in adapted:
                values[index] = field.get_db_prep_save(values[index], database)
            yield values

    quote = database.ops.quote_name
    into = f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    with database.cursor() as cursor, database.wrap_database_errors:
        if database.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(fields))})", list(prepared()))
        else:
            with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for values in prepared():
                    copy.write_row(values)


def update_instances(model: type[models.Model], instances: Iterable[models.Model], names: Sequence[str]) -> None:
    """Several times faster than `bulk_update`, which builds a CASE for every cell."""
    database = connections[DEFAULT_DB_ALIAS]
    quote, by_name = database.ops.quote_name, {field.name: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in names]
    table, columns = quote(model._meta.db_table), [quote(str(field.column)) for field in fields]
    if not (instances := list(instances)):
        return
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            rows = [
                [*(f.get_db_prep_save(getattr(each, f.attname), database) for f in fields), each.pk]
                for each in instances
            ]
            cursor.executemany(
                f"UPDATE {table} SET {', '.join(f'{name} = %s' for name in columns)} WHERE id = %s", rows
            )
        else:
            sent = [{"id": each.pk, **{f.column: getattr(each, f.attname) for f in fields}} for each in instances]
            cursor.execute(
                f"UPDATE {table} SET {', '.join(f'{name} = sent.{name}' for name in columns)} "
                f"FROM json_populate_recordset(NULL::{table}, %s) AS sent WHERE {table}.id = sent.id",
                [json.dumps(sent, cls=DjangoJSONEncoder)],
            )
