"""A mixed week beside a week of training, and the adviser. docs/performance.md gives the method."""

import argparse
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django.db import connection
from django.urls import reverse

from benchmarks.pages import Bench
from benchmarks.site import make_accounts, own_site
from rules.basics.calendar import WEEK

if TYPE_CHECKING:
    from campaigns.access import Seat

WEEKS = 26
AIMS = ("skill:stealth:5", "skill:climb:4", "skill:search:4")


def ask(bench: Bench, seat: "Seat", character_id: int, silver: int) -> None:
    question = {"aim": AIMS, "last_day": seat.campaign.calendar.full(WEEKS * WEEK - 1), "budget": silver}
    where = f"{reverse('adviser', args=[seat.campaign.pk, character_id])}?{urlencode(question, doseq=True)}"
    bench.referee.headers.pop("Accept-Encoding", None)
    if b"With one more week" not in bench.referee.get(where, 200, **{"HX-Request": "true", "HX-Target": "advice"}):
        raise RuntimeError("The adviser gave no answer.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    arguments = parser.parse_args()
    with own_site("postgresql", 8500, DJANGO_SETTINGS_MODULE="benchmarks.floor_settings") as site:
        from benchmarks.weeks import MIXED, TRAINING, campaign_at, pupil_of_three

        referee, _ = make_accounts("referee", "player")
        training, mixed = (campaign_at(referee, cycle(orders), 30) for orders in (TRAINING, MIXED))
        seat, pupil = pupil_of_three(referee, AIMS)
        connection.cursor().execute("VACUUM ANALYZE")
        site.start("--workers", "1")
        bench = Bench(site)
        for _ in range(arguments.rounds):
            bench.turn("training", training, WEEK)
            bench.turn("mixed", mixed, WEEK)
        for budget in (200, 500, 1000):
            for extra in range(arguments.rounds):
                bench.floor()
                # A sum of its own for each round, as a worker remembers its last answers.
                bench.time("adviser", str(budget), partial(ask, bench, seat, pupil.pk, budget + extra))
        report(bench)


def report(bench: Bench) -> None:
    floor = bench.median("", "floor")
    training, mixed = (bench.median(name, f"{WEEK} days") for name in ("training", "mixed"))
    print(f"Floor: {floor:.2f} ms")
    print(f"A week of training: {training / floor:.1f} floors. A mixed week: {mixed / training:.2f} times that")
    for campaign, budget in list(bench.times):
        if campaign == "adviser":
            print(f"The adviser, with {budget} sp: {bench.median(campaign, budget) / floor:.1f} floors")


if __name__ == "__main__":
    main()
