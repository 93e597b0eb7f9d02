"""Telling a damaged file and a full disk from other failures, and what is done about each."""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

NEXT_TO_NOTHING = 2**20  # bytes
POSTGRESQL_DISK_FULL = "53100"


class Damaged(DatabaseError):
    """SQLite's own check found a fault."""


class Trouble(NamedTuple):
    title: str
    for_users: str
    for_the_admin: str  # one line, which may name folders


def trouble_in(error: BaseException | None) -> Trouble | None:
    if _is_damage(error):
        newest = max((settings.DATA / "backups").glob("*.backup"), default="BACKUP")
        return Trouble(
            "The database file is damaged",
            "Stop playing for now, and tell whoever runs the site: a backup must be restored.",
            f"The database file {connection.settings_dict['NAME']} is damaged. Stop the server, and run "
            f"`whetstone restore {newest} --replace`, which sets the file aside.",
        )
    codes = _sqlite_codes(error)
    cannot_write = codes & {sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}
    if any(getattr(each, "sqlstate", "") == POSTGRESQL_DISK_FULL for each in _causes(error)):
        disk = "The disk of the PostgreSQL server is full."
    elif sqlite3.SQLITE_FULL in codes or (cannot_write and _is_full()):
        disk = f"The disk that holds {settings.DATA} is full."
    elif isinstance(error, OSError) and error.errno == errno.ENOSPC:
        disk = f"The disk that holds {error.filename or (settings.DATA if _is_full() else 'the output')} is full."
    else:
        return None
    return Trouble(
        "The server's disk is full",
        "Nothing was changed, and nothing is lost. Tell whoever runs the site to make room.",
        f"{disk} Make room on it. `whetstone backup` to another disk still works.",
    )


def check_file(*, thorough: bool = False) -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA {'integrity_check' if thorough else 'quick_check'}(1)")
            if (verdict := cursor.fetchone()[0]) != "ok":
                raise Damaged(verdict)


def open_to_read() -> None:
    """With no server running, SQLite makes a small file beside its own even to read, unless it has it to itself."""
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        if connection.vendor != "sqlite" or _is_damage(error):
            raise
        connection.settings_dict["OPTIONS"]["init_command"] = "PRAGMA locking_mode=EXCLUSIVE"


@contextmanager
def damaged_file_set_aside() -> Iterator[Path | None]:
    """Gives where it went, if it was damaged. Should the block fail, the file is put back."""
    try:
        check_file(thorough=True)
    except DatabaseError as error:
        if not _is_damage(error):
            raise
    else:
        yield None
        return
    file, aside = (
        Path(connection.settings_dict["NAME"]),
        settings.DATA / f"damaged-{timezone.now():%Y%m%d-%H%M%S}.sqlite3",
    )
    _move(file, aside)
    try:
        yield aside
    except BaseException:
        _move(aside, file)
        raise


def _move(source: Path, target: Path) -> None:
    """With its log, which holds its latest changes."""
    connection.close()
    for ending in ("", "-wal", "-shm"):
        Path(f"{target}{ending}").unlink(missing_ok=True)
        if (part := Path(f"{source}{ending}")).exists():
            part.rename(f"{target}{ending}")


def _is_full() -> bool:
    return settings.DATA.exists() and shutil.disk_usage(settings.DATA).free < NEXT_TO_NOTHING


def _is_damage(error: BaseException | None) -> bool:
    return isinstance(error, Damaged) or bool(_sqlite_codes(error) & {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB})


def _sqlite_codes(error: BaseException | None) -> set[int]:
    return {getattr(each, "sqlite_errorcode", 0) & 0xFF for each in _causes(error)}


def _causes(error: BaseException | None) -> list[BaseException]:
    return [error, *_causes(error.__cause__ or error.__context__)] if error else []
