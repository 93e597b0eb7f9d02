"""What moving many rows needs from a database, beyond the ORM."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from whetstone.archive.columns import Field, Row

_PLAIN = (models.IntegerField, models.BooleanField, models.CharField, models.TextField, models.ForeignKey)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees one moment, and no writer has to wait."""
    if connection.in_atomic_block:
        yield
        return
    begin = "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def reserve_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Rising ids that no other writer will take, so that rows can name each other before they are stored."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            # A transaction here is the only writer.
            cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
            last = cursor.fetchone()[0]
            return range(last + 1, last + 1 + count)
        cursor.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
        cursor.execute("SELECT nextval(%s::regclass) FROM generate_series(1, %s)", [cursor.fetchone()[0], count])
        return sorted(row[0] for row in cursor.fetchall())


def insert_rows(model: type[models.Model], fields: Sequence[Field], rows: Sequence[Row]) -> None:
    """Several times faster than `bulk_create`, as it builds no model instances."""
    database = connections[DEFAULT_DB_ALIAS]
    adapted = [(index, field) for index, field in enumerate(fields) if not isinstance(field, _PLAIN)]

    def prepared() -> Iterator[Row]:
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
