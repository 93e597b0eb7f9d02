"""Everyone plays at once: first undisturbed, then while a worker or the database goes away."""

import os
import signal
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from statistics import quantiles

from benchmarks.site import peak_megabytes
from benchmarks.stress.table import Player, Referee, Table, Unanswered

LONGEST_PAUSE = 0.5
DOWN_SECONDS = 2, 12  # shorter and longer than a request waits for a connection
CALM_SECONDS = 3
MOST_SECONDS_TO_RECOVER = 20


def crowd(table: Table, seconds: int) -> None:
    table.answers.clear()
    with _playing(table):
        time.sleep(seconds)
    times = quantiles((answer.seconds for answer in table.answers), n=100)
    statuses = Counter(answer.status for answer in table.answers)
    print(
        f"  Crowd: {len(table.players)} players and 2 referees made {statuses.total():,} requests in {seconds} s, "
        f"with statuses {dict(sorted(statuses.items()))}.\n"
        f"    {len(table.rolled)} turns, {len(table.undone)} undone. Median answer {times[49] * 1000:.0f} ms, "
        f"99% within {times[98] * 1000:.0f} ms. Largest worker {max(map(peak_megabytes, table.site.workers())):.0f} MB."
    )
    if seconds and not (table.rolled and table.payments):
        table.fault("The crowd got nothing done.")


def outages(table: Table, restarts: int) -> None:
    site = table.site
    with _playing(table):
        time.sleep(CALM_SECONDS)
        with _outage(table, "A worker killed", excused=0):
            workers = site.workers()
            os.kill(workers[0], signal.SIGKILL)
        if len(set(site.workers()) - {workers[0]}) != len(workers):
            table.fault("A killed worker was not replaced.")
        for number in range(restarts if site.cluster else 0):
            assert site.cluster
            mode, down = ("immediate", "fast")[number % 2], DOWN_SECONDS[number // 2 % 2]
            with _outage(table, f"PostgreSQL stopped ({mode}) for {down} s", excused=503):
                site.cluster.stop(mode)
                time.sleep(down)
                site.cluster.start()


@contextmanager
def _outage(table: Table, what: str, excused: int) -> Iterator[None]:
    """Afterwards, waits until the server has answered everyone properly for a while, with no help."""
    table.answers.clear()
    table.excused = (excused,)
    yield
    back = time.monotonic()
    while True:
        time.sleep(0.5)
        failed = [answer.ended for answer in table.answers if answer.status == excused]
        last = max([back, *failed])
        since = sum(answer.ended - answer.seconds > last for answer in table.answers)
        if time.monotonic() > last + CALM_SECONDS and since > 2 * len(table.players):
            break
        if time.monotonic() > back + CALM_SECONDS + MOST_SECONDS_TO_RECOVER:
            table.fault(f"{what}: the server had not recovered after {MOST_SECONDS_TO_RECOVER} s.")
            break
    table.excused = ()
    print(
        f"  {what}: {len(failed)} requests got {excused or 'no answer'}, the last {last - back:.1f} s after it ended."
    )


@contextmanager
def _playing(table: Table) -> Iterator[None]:
    stop = threading.Event()

    def play(member: Player | Referee) -> None:
        while not stop.wait(member.chance.uniform(0, LONGEST_PAUSE)):
            with suppress(Unanswered):
                member.act()

    members = [*table.players, *table.referees]
    with ThreadPoolExecutor(len(members)) as pool:
        games = [pool.submit(play, member) for member in members]
        try:
            yield
        finally:
            stop.set()
    for game in games:
        game.result()
