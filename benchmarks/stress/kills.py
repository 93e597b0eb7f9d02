"""The whole server is killed while it is provably inside a turn's transaction, and started again."""

import hashlib
import os
import signal
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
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
LAST_DAY = 700  # long before anyone's orders run out, as the audit counts on an attempt a week
WRITTEN_TABLES = """
    SELECT DISTINCT relname FROM pg_locks JOIN pg_class ON pg_class.oid = relation
    WHERE mode = 'RowExclusiveLock' AND relkind = 'r' AND pid <> pg_backend_pid()
    AND pid IN (SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND query <> 'COMMIT')
"""


def kills(table: Table, wanted: int) -> None:
    """Each round rolls a turn in peace, and then kills the next turn or an undo at a random moment."""
    site, referee, chance = table.site, table.referees[0], Random(1)
    landed, written, starts, late = Counter[str](), Counter[int](), [], 0
    reach = {"turn": 0.3, "undo": 0.1}  # seconds, kept near the length of the transaction
    with ThreadPoolExecutor(1) as pool:
        while landed["turn"] < wanted and len(starts) < 4 * wanted:
            what = "undo" if len(starts) % 8 == 7 else "turn"
            turn = referee.roll(referee.today(), DAYS)
            doomed = partial(referee.undo, turn)
            if what == "turn":
                while referee.today() > LAST_DAY:
                    referee.undo(referee.latest_turn())
                doomed = partial(referee.roll, referee.today(), DAYS)

            before, table.excused = _fingerprint(), (0,)
            request = pool.submit(doomed)
            _wait_until(lambda request=request: request.done() or bool(_open_writes()))
            time.sleep(chance.uniform(0, reach[what]))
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
            reach[what] *= 1.04 if tables else 0.8
            if not tables:
                late += 1
                continue
            landed[what] += 1
            written[len(tables)] += 1
            if request.exception() is None:
                table.fault(f"A killed {what} was acknowledged before it was stored.")
            # SQLite holds its lock a little past the commit. The audit sees to it that such a turn is whole.
            absent = _fingerprint() == before
            if site.cluster and not absent:
                table.fault(f"A killed {what} left something behind.")
            landed["absent"] += absent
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
