"""Ten thousand fights of 6 against 10, sampled and played through `step`. docs/performance.md gives the method."""

import argparse
from statistics import median
from time import perf_counter

from benchmarks.pages import Bench
from benchmarks.site import make_accounts, own_site
from rules.basics.dice import RandomDice
from rules.book.rulesets import RULESETS
from rules.fights.sampler import sample
from rules.fights.usual import as_usual, play_through

RUNS = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--played", type=int, default=300, help="how many go through `step`; their time is scaled up")
    played = parser.parse_args().played
    with own_site("postgresql", 8500, DJANGO_SETTINGS_MODULE="benchmarks.floor_settings") as site:
        from benchmarks.history import six_against_ten
        from bestiary.queries.fights import Fight
        from whetstone.demo import create_sample_campaign

        referee, _ = make_accounts("referee", "player")
        site.start("--workers", "1")
        bench = Bench(site)
        print(f"{'Game':<10}{'sampled ms':>12}{'floors':>8}{'by step s':>11}{'times':>7}{'wins':>14}")
        for game in RULESETS:
            state = Fight(six_against_ten(referee, create_sample_campaign(referee, 8, game))).state
            times = []
            for seed in range(15):
                for _ in range(10):
                    bench.floor()
                start, estimate = perf_counter(), sample(state, RUNS, seed)
                times.append(perf_counter() - start)
            usual, dice, start = as_usual(state), RandomDice(1), perf_counter()
            wins = sum(play_through(usual, dice).won for _ in range(played)) / played
            slow, fast = (perf_counter() - start) * RUNS / played, median(times)
            figures = (
                f"{fast * 1000:>12.0f}{fast * 1000 / bench.median('', 'floor'):>8.0f}{slow:>11.0f}{slow / fast:>7.0f}"
            )
            print(f"{game:<10}{figures}{estimate.party_wins:>8.0%}{wins:>6.0%}")
        print(f"Floor: {bench.median('', 'floor'):.2f} ms")


if __name__ == "__main__":
    main()
