"""Bringing a site up to date before a command uses it. Safe when several processes start at once."""

import hashlib
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from whetstone.rules_editors import lacks_rights
from whetstone.storage import open_to_read

STARTUP_LOCK = 0x57686574  # any number that no other user of the database picks
UNUSED = ["*.otf", "*It.ttf", "*-Black.ttf", "*-Bold.ttf", "*Light.ttf", "*-Regular.ttf"]  # of the font's package


def migrate_first() -> None:
    """Apply what migrations are due. An existing SQLite file is copied beforehand."""
    with _database_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and executor.loader.applied_migrations:
                print(f"Upgrading the database. A copy of it is kept at {_copy_sqlite()}", file=sys.stderr)
            call_command("migrate", verbosity=0, skip_checks=True)
        elif lacks_rights():
            # An earlier start was killed between the last migration and what follows it.
            emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def require_current() -> None:
    """For commands that read a site, and must not be the ones to make or upgrade it. It writes nothing."""
    if connection.vendor == "postgresql":
        _own_connection().close()
    open_to_read()
    executor = MigrationExecutor(connection)
    if not executor.loader.applied_migrations:
        raise ImproperlyConfigured(
            f"There is no site in {connection.settings_dict['NAME']} yet. "
            "Run `whetstone serve` first, or check WHETSTONE_DATA and DATABASE_URL."
        )
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise ImproperlyConfigured("The database is from an earlier release. Run `whetstone serve` to upgrade it.")


def collect_static() -> None:
    """Hash and compress the static files, unless they are as they were last time."""
    digest = hashlib.sha256()
    for finder in get_finders():
        for name, storage in sorted(finder.list(UNUSED), key=lambda found: found[0]):
            digest.update(name.encode() + Path(storage.path(name)).read_bytes())
    stamp = Path(settings.STATIC_ROOT) / f"{digest.hexdigest()}.collected"
    with nullcontext() if stamp.exists() else _folder_lock():
        if not stamp.exists():
            call_command(
                "collectstatic", interactive=False, clear=stamp.parent.exists(), ignore_patterns=UNUSED, verbosity=0
            )
            stamp.touch()


@contextmanager
def _database_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with _folder_lock():
            yield
        return
    # The lock is a transaction's. A pooler would hand a session's to whoever came next, and it would never end.
    with _own_connection() as own:
        own.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        own.execute("SELECT pg_advisory_xact_lock(%s)", [STARTUP_LOCK])
        yield


def _own_connection() -> Any:
    driver = connection.Database  # type: ignore[attr-defined]
    try:
        # Not from the pool, which would only report that it had timed out.
        return driver.connect(**connection.get_connection_params())
    except driver.Error as error:
        reason = str(error).splitlines()[0]
        raise ImproperlyConfigured(f"Cannot reach the PostgreSQL database in DATABASE_URL: {reason}") from None


@contextmanager
def _folder_lock() -> Iterator[None]:
    # SQLite's is the standard library's one file lock that works on every system.
    with closing(sqlite3.connect(settings.DATA / "startup.lock", timeout=600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def _copy_sqlite() -> Path:
    path: Path = settings.DATA / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)
    return path
