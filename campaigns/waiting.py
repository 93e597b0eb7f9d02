"""Long work tells of itself, so that others are turned away at once and hold no thread while they wait.

It is inside a transaction, so it cannot tell by a row. On PostgreSQL it names its connection, which every server
can see. SQLite is on one machine, and a file does. All of this ends with the transaction, as a pooler requires.
"""

import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from django.conf import settings
from django.db import connection, transaction

from campaigns.models import User

DOINGS = {"turn": "A turn is being rolled", "undo": "A turn is being undone", "import": "A file is being imported"}
TOLD_EVERY = 0.2  # seconds
STALE_AFTER = 60  # seconds, for the file of a worker that was killed
HEAVY_SUMS = 0x57686575  # the first half of an advisory lock's key


class Busy(Exception):
    """Nothing was done, and the same request will do later."""


class StillSumming(Busy):
    """The account's last heavy sum is still running. A page asks again by itself."""


class Work(NamedTuple):
    kind: str
    campaign_id: int  # 0 for one that is yet to be
    user_id: int
    percent: int

    def __str__(self) -> str:
        return f"{DOINGS[self.kind]} ({self.percent}%)."


@contextmanager
def long_work(kind: str, campaign_id: int, user: User) -> Iterator[Callable[[float], None]]:
    """Gives a function to tell the share that is done, as often as is handy."""
    told_at = 0.0

    def tell(share: float) -> None:
        nonlocal told_at
        if time.monotonic() - told_at >= TOLD_EVERY:
            told_at = time.monotonic()
            _post(f"whetstone {kind} {campaign_id} {user.pk} {min(99, int(100 * share))}")

    with transaction.atomic():
        tell(0)
        try:
            yield tell
        finally:
            if connection.vendor == "sqlite":
                with suppress(OSError):
                    (settings.DATA / "working").unlink()


def work_under_way() -> list[Work]:
    names = []
    if connection.vendor == "sqlite":
        with suppress(OSError):
            file = settings.DATA / "working"
            names = [file.read_text()] if time.time() - file.stat().st_mtime < STALE_AFTER else []
    else:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_stat_clear_snapshot()")
            under_way = "datname = current_database() AND xact_start IS NOT NULL"
            cursor.execute(f"SELECT application_name FROM pg_stat_activity WHERE {under_way}")
            names = [name for (name,) in cursor.fetchall()]
    found = (re.fullmatch(rf"whetstone ({'|'.join(DOINGS)}) (\d+) (\d+) (\d+)", name) for name in names)
    return [Work(each[1], *map(int, each.groups()[1:])) for each in found if each]


def refuse_during_long_work(campaign_id: int | None = None) -> None:
    """Without a campaign, any long work counts: on SQLite, every write would wait for it."""
    for work in work_under_way():
        if campaign_id in (None, work.campaign_id):
            raise Busy(f"{work} Nothing was changed, and your typing is kept. Press again when it is done.")


@contextmanager
def heavy_sum(user: User) -> Iterator[None]:
    """One at a time for each account, across all workers."""
    busy = StillSumming("Your last question is still being worked out. Ask again in a moment.")
    if connection.vendor == "sqlite":
        (settings.DATA / "sums").mkdir(exist_ok=True)
        with closing(sqlite3.connect(settings.DATA / "sums" / f"{user.pk}.lock", timeout=0)) as lock:
            try:
                lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    raise busy from None
            yield
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s, %s)", [HEAVY_SUMS, user.pk % 2**31])
        if not cursor.fetchone()[0]:
            raise busy
        yield


def _post(name: str) -> None:
    if connection.vendor == "sqlite":
        with suppress(OSError):  # it is only a courtesy
            (draft := settings.DATA / "working.new").write_text(name)
            draft.replace(settings.DATA / "working")
    else:
        with connection.cursor() as cursor:
            cursor.execute("SELECT set_config('application_name', %s, true)", [name])
