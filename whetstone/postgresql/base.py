"""Django's PostgreSQL backend, made to recover at once when the database has restarted, and to suit a pooler."""

from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg.pq import TransactionStatus
from psycopg_pool import ConnectionPool


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        """Outside a transaction, a pooler may send each fetch to another session than the one that has the cursor."""
        self.ensure_connection()
        idle = self.connection.info.transaction_status == TransactionStatus.IDLE
        return self.cursor() if idle and self.get_autocommit() else super().chunked_cursor()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """The pool's own health check sleeps after each dead connection, so a full pool of them times out."""
        pool: ConnectionPool | None = self.pool  # type: ignore[attr-defined]
        if pool is None:
            return super().get_new_connection(conn_params)
        for _ in range(pool.max_size):
            connection = super().get_new_connection(conn_params)
            try:
                ConnectionPool.check_connection(connection)
            except OperationalError:
                pool.putconn(connection)  # which replaces it
            else:
                return connection
        return super().get_new_connection(conn_params)
