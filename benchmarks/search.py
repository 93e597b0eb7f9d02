"""The search and the list of names with 500 pages, and with 5,000. docs/performance.md gives the method."""

import argparse
from functools import partial
from itertools import accumulate, product
from pathlib import PurePosixPath
from random import Random
from string import ascii_lowercase
from time import perf_counter

from django.db import connection
from django.urls import reverse

from benchmarks.pages import Bench
from benchmarks.site import make_accounts, on_each_database, own_site

SIZES, WORDS_A_PAGE = (500, 5000), 300


def run(options: argparse.Namespace) -> bool:
    with own_site(options.database, 8300, DJANGO_SETTINGS_MODULE="benchmarks.floor_settings") as site:
        from campaigns.access import seat_of
        from notebook.services.vaults import import_notes
        from notebook.vault import Note
        from whetstone.demo import create_sample_campaign

        chance, referee, campaigns = Random(1), make_accounts("referee", "player")[0], {}
        words = ["".join(chance.choices(ascii_lowercase, k=7)) for _ in range(20_000)]
        weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
        for size in SIZES:
            campaign = campaigns[size] = create_sample_campaign(referee, 30)
            texts = (
                chance.choices(words, cum_weights=weights, k=WORDS_A_PAGE) for _ in range(size - campaign.pages.count())
            )
            notes = [
                Note(PurePosixPath(), f"{text[0]} {n}", f"{' '.join(text)} [[Saltmouth]]")
                for n, text in enumerate(texts)
            ]
            start = perf_counter()
            import_notes(seat=seat_of(referee, campaign.pk), notes=notes)
            print(f"{options.database}: {size:,} pages came in in {perf_counter() - start:.1f} s")
        connection.cursor().execute("ANALYZE")
        site.start("--workers", "1")
        bench = Bench(site)
        questions = {
            "a word on every page": ("search", {"q": words[0]}),
            "a word on one page in ten": ("search", {"q": words[250]}),
            "two letters": ("search", {"q": words[0][:2]}),
            "names to link to": ("link_names", {"q": words[1][:3]}),
            "mentioned in": ("mentions", {"name": "Saltmouth"}),
        }
        for _ in range(20):
            for (what, (route, query)), size in product(questions.items(), SIZES):
                bench.floor()
                bench.time(
                    str(size), what, partial(bench.referee.get, reverse(route, args=[campaigns[size].pk], query=query))
                )
        for what in questions:
            few, many = (bench.median(str(size), what) / bench.median("", "floor") for size in SIZES)
            print(f"  {what:<28}{few:>6.1f}{many:>6.1f} floors, {many / few:.1f} times")
    return True


if __name__ == "__main__":
    on_each_database(argparse.ArgumentParser(description=__doc__), run)
