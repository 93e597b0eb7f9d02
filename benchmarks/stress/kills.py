"""The whole server is killed while it is provably inside a turn's transaction, and started again."""

import hashlib
import os
import signal
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from random import Random
from statistics import median

from django.db import connection

from benchmarks.stress.table import Table, Unanswered
from campaigns.models import Campaign, Turn
from characters.models import Character, Fact, Roll
from training.models import Notice, Order, OrderBefore

DAYS = 70
WRITTEN_TABLES = """
    SELECT DISTINCT relname FROM pg_locks JOIN pg_class ON pg_class.oid = relation
    WHERE mode = 'RowExclusiveLock' AND relkind = 'r' AND pid <> pg_backend_pid()
    AND pid IN (SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND query <> 'COMMIT')
"""


def kills(table: Table, wanted: int) -> None:
    """Each round rolls a turn in peace, to time it, and then kills the next turn or an undo at a random moment."""
    site, referee, chance = table.site, table.referees[0], Random(1)
    landed, written, starts, late = Counter[str](), Counter[int](), [], 0
    with ThreadPoolExecutor(1) as pool:
        while landed["turn"] < wanted and len(starts) < 4 * wanted:
            rolling = pool.submit(referee.roll, referee.today(), DAYS)
            length = _time_inside(rolling)
            what = "undo" if len(starts) % 6 == 5 else "turn"
            if what == "undo" or chance.random() < 0.7:  # or else the orders would run out
                undoing = pool.submit(referee.undo, rolling.result())
                length = _time_inside(undoing) if what == "undo" else length
                undoing.result()
            if what == "undo":
                doomed = partial(referee.undo, referee.roll(referee.today(), DAYS))
            else:
                doomed = partial(referee.roll, referee.today(), DAYS)

            before, table.excused = _fingerprint(), (0,)
            request = pool.submit(doomed)
            _wait_until(lambda request=request: request.done() or bool(_open_writes()))
            time.sleep(chance.uniform(0, length))
            # Frozen first, so that what the database shows is still true at the kill.
            os.killpg(site.server.process.pid, signal.SIGSTOP)
            time.sleep(0.05)
            tables = _open_writes()
            site.kill()
            with suppress(Unanswered):
                request.result()
            table.excused = ()
            connection.close()  # the server must be the first to open the file again, and so the one to mend it

            started = time.monotonic()
            site.start("--workers", "1")
            starts.append(time.monotonic() - started)
            if not tables:
                late += 1
                continue
            landed[what] += 1
            written[len(tables)] += 1
            if request.exception() is None:
                table.fault(f"A killed {what} was acknowledged before it was stored.")
            # SQLite holds its lock a little past the commit. The audit sees to it that such a turn is whole.
            if site.cluster and _fingerprint() != before:
                table.fault(f"A killed {what} left something behind.")
            landed["absent"] += _fingerprint() == before
    if landed["turn"] < wanted:
        table.fault(f"Only {landed['turn']} of {wanted} kills landed inside a turn.")
    if starts:
        print(
            f"  Kills: {landed['turn']} inside a turn and {landed['undo']} inside an undo, of which {landed['absent']} "
            f"left no trace; {late} more came after the commit. A restart took {median(starts):.1f} s."
        )
    if starts and site.cluster:
        print(f"    Kills by the number of tables already written to: {dict(sorted(written.items()))}.")


def _open_writes() -> list[str]:
    """The tables that an open transaction has written to. SQLite tells only that there is one."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(WRITTEN_TABLES)
            return [name for (name,) in cursor.fetchall()]
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as probe:
        try:
            probe.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return ["some"]
    return []


def _time_inside(request: Future[object]) -> float:
    _wait_until(lambda: request.done() or bool(_open_writes()))
    began = time.monotonic()
    _wait_until(lambda: request.done() or not _open_writes())
    return time.monotonic() - began


def _wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(0.003)


def _fingerprint() -> str:
    digest = hashlib.sha256()
    for model in (Campaign, Turn, Character, Order, OrderBefore, Notice):
        digest.update(repr(list(model.objects.order_by("pk").values_list())).encode())
    for entries in (Fact.objects, Roll.objects):
        digest.update(repr((entries.count(), entries.filter(voided=True).count())).encode())
    return digest.hexdigest()
