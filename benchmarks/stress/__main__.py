"""Run as `python -m benchmarks.stress`. It touches only the server, folder and PostgreSQL that it starts itself."""

import argparse

from benchmarks.site import on_each_database, own_site


def run(options: argparse.Namespace) -> bool:
    print(f"{options.database}:", flush=True)
    with own_site(options.database) as site:
        # These use models, and so need Django to be set up on the site.
        from benchmarks.stress.audit import audit
        from benchmarks.stress.crowd import crowd, outages
        from benchmarks.stress.kills import kills
        from benchmarks.stress.table import Table

        table = Table(site, options.players)
        crowd(table, options.seconds)
        outages(table, options.restarts)
        kills(table, options.kills)
        audit(table)
    for fault, count in table.faults.most_common(30):
        print(f"  FAULT ({count}) {fault}")
    print(f"  {table.faults.total()} faults.", flush=True)
    return not table.faults


parser = argparse.ArgumentParser(prog="python -m benchmarks.stress", description=__doc__)
parser.add_argument("--players", type=int, default=50)
parser.add_argument("--seconds", type=int, default=60, help="how long the crowd plays")
parser.add_argument("--restarts", type=int, default=4, help="of PostgreSQL, under load")
parser.add_argument("--kills", type=int, default=50, help="of the whole server, in mid-turn")
on_each_database(parser, run)
