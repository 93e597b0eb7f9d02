"""Export, import, backup and restore of a large campaign: the time and peak memory of each real command.

It works in a folder of its own. With DATABASE_URL, it works in a database of its own on that server.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.site.servers import COMMAND, Site, empty_database

ORDERS, ATTEMPTS, TURN_DAYS = 20, 17, 28


def build(characters: int, years: int) -> None:
    """Runs in a child process, so that its memory is not counted against the commands."""
    import django

    django.setup()
    from campaigns.access import seat_of
    from campaigns.models import User
    from campaigns.services.campaigns import change_rules
    from characters.models import Fact, Roll
    from characters.queries.rulebook import rulebook_of
    from rules.basics.dice import RandomDice
    from training.models import Order
    from training.services.turns import advance_clock
    from whetstone.demo import create_sample_campaign
    from whetstone.startup import migrate_first

    migrate_first()
    referee = User.objects.create_user("referee")
    seat, dice = seat_of(referee, create_sample_campaign(referee, characters).pk), RandomDice(seed=1)
    change_rules(seat=seat, name="Ten years", options={"skills_open_to_all": True})
    skills = rulebook_of(seat.campaign).offered_skills[:ORDERS]
    Order.objects.bulk_create(
        Order(character=character, position=100 + place, goal=f"skill:{skill.key}", stop_attempts=ATTEMPTS)
        for character in seat.campaign.characters.all()
        for place, skill in enumerate(skills)
    )
    for _ in range(years * 365 // TURN_DAYS):
        advance_clock(seat=seat, from_day=seat.campaign.day, days=TURN_DAYS, dice=dice)
    print(f"{characters} characters, {years} years: {Roll.objects.count():,} rolls, {Fact.objects.count():,} facts")


def measure(site: Site, command: str, file: Path, *more: str) -> None:
    arguments = [command, "1", file] if command == "export" else [command, file, *more]
    started = time.perf_counter()
    child = subprocess.Popen([*COMMAND, *arguments], env=site.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(child.communicate()[1].decode())
    seconds, peak, size = time.perf_counter() - started, usage.ru_maxrss / 1024, file.stat().st_size / 2**20
    print(f"{command:8} {seconds:5.1f} s {peak:5.0f} MB peak, file of {size:.1f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--characters", type=int, default=300)
    parser.add_argument("--years", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, empty_database() as database:
        site = Site(Path(name), database, DJANGO_SETTINGS_MODULE="whetstone.settings")
        site.data.mkdir()
        building = f"from benchmarks.transfer import build; build({options.characters}, {options.years})"
        subprocess.run([sys.executable, "-c", building], env=site.env, check=True)
        measure(site, "export", site.folder / "campaign.json")
        measure(site, "backup", site.folder / "site.backup")
        measure(site, "import", site.folder / "campaign.json", "--user", "referee")
        measure(site, "restore", site.folder / "site.backup", "--replace")


if __name__ == "__main__":
    main()
