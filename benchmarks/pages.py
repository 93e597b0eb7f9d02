"""Pages and turns through the real server on PostgreSQL, in floors. docs/performance.md gives the method."""

import argparse
import gzip
import re
from collections import defaultdict
from collections.abc import Callable
from http.client import HTTPConnection
from statistics import median
from time import perf_counter
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django.db import connection
from django.urls import reverse

from benchmarks.site import OwnSite, make_accounts, own_site, peak_megabytes

if TYPE_CHECKING:
    from campaigns.access import Seat

MAIN_PAGES = ("sheet", "party", "planner")
OTHER_PAGES = ("training", "timeline", "ledger", "log", "luck", "dice_log", "journal")
OF_A_CHARACTER = ("sheet", "training", "timeline", "ledger")


class Browser:
    """A bare client, as a slower one would add to the floor and so flatter every ratio."""

    def __init__(self, site: OwnSite, username: str) -> None:
        cookies = site.sign_in(username).cookies
        self.connection = HTTPConnection("127.0.0.1", site.port)
        self.headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": cookies["csrftoken"],
            "Accept-Encoding": "gzip",
        }

    def get(self, address: str, expected: int = 200, **headers: str) -> bytes:
        self.connection.request("GET", address, headers=self.headers | headers)
        return self._answer(expected)[0]

    def post(self, address: str, expected: int, **fields: int) -> str:
        """Gives where it leads."""
        headers = {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}
        self.connection.request("POST", address, urlencode(fields), self.headers | headers)
        return self._answer(expected)[1]

    def _answer(self, expected: int) -> tuple[bytes, str]:
        response = self.connection.getresponse()
        body = response.read()
        if response.status != expected:
            raise RuntimeError(f"Expected {expected}, and got {response.status}.")
        return body, response.getheader("Location", "")


class Bench:
    def __init__(self, site: OwnSite) -> None:
        self.referee, self.player = Browser(site, "referee"), Browser(site, "player")
        self.times: defaultdict[tuple[str, str], list[float]] = defaultdict(list)

    def time(self, campaign: str, work: str, action: Callable[[], object]) -> None:
        start = perf_counter()
        action()
        self.times[campaign, work].append((perf_counter() - start) * 1000)

    def median(self, campaign: str, work: str) -> float:
        return median(self.times[campaign, work])

    def floor(self) -> None:
        self.time("", "floor", lambda: self.referee.get("/floor"))

    def view(self, campaign: str, seat: "Seat", page: str) -> None:
        """The sheet is its player's, and the other pages are the referee's."""
        browser, where = self.player if page == "sheet" else self.referee, address(seat, page)
        self.player.post(address(seat, "seen"), 204, revision=10**9)
        self.floor()
        self.time(campaign, f"{page} first", lambda: browser.get(where))
        self.floor()
        self.time(campaign, page, lambda: browser.get(where))

    def poll(self, campaign: str, seat: "Seat") -> None:
        where = address(seat, "revision")
        where += f"?seen={self.player.get(where).decode()}"
        self.floor()
        self.time(campaign, "poll", lambda: self.player.get(where, 204))

    def turn(self, campaign: str, seat: "Seat", days: int) -> None:
        reports = []

        def roll_and_read() -> None:
            reports.append(self.referee.post(address(seat, "roll_turn"), 302, from_day=seat.campaign.day, days=days))
            self.referee.get(reports[0], **{"HX-Request": "true"})  # type: ignore[arg-type]

        self.floor()
        self.time(campaign, f"{days} days", roll_and_read)
        self.referee.post(f"{reports[0]}/undo", 204, version=0)

    def first_load(self, where: str) -> float:
        """Kilobytes on the wire, for the page and all that it links to."""
        page = self.referee.get(where)
        assets = set(re.findall(r'(?:href|src)="(/static/[^"]+)"', gzip.decompress(page).decode()))
        return (len(page) + sum(len(self.referee.get(asset)) for asset in assets)) / 1000


def address(seat: "Seat", page: str) -> str:
    osric = [seat.campaign.characters.get(name="Osric Vane").pk] if page in OF_A_CHARACTER else []
    return reverse(page, args=[seat.campaign.pk, *osric])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--years", type=int, default=10, help="of the old campaign")
    arguments = parser.parse_args()
    with own_site("postgresql", 8500, DJANGO_SETTINGS_MODULE="benchmarks.floor_settings") as site:
        from benchmarks.history import played_campaign

        accounts = make_accounts("referee", "player")
        young, old = (played_campaign(accounts[0], accounts[1], 30, years) for years in (1, arguments.years))
        small, large = (played_campaign(accounts[0], accounts[1], characters, 0) for characters in (30, 300))
        connection.cursor().execute("VACUUM ANALYZE")
        site.start("--workers", "1")
        bench = Bench(site)
        for _ in range(arguments.rounds):
            for name, seat in (("young", young), ("old", old)):
                for page in MAIN_PAGES + OTHER_PAGES:
                    bench.view(name, seat, page)
                bench.poll(name, seat)
        for _ in range(arguments.rounds // 2):
            bench.turn("young", young, 7)
            bench.turn("old", old, 7)
        memory = [max(map(peak_megabytes, site.workers()))]
        for _ in range(5):
            bench.turn("30", small, 365)
            bench.turn("300", large, 365)
        memory.append(max(map(peak_megabytes, site.workers())))
        report(bench, memory, {page: bench.first_load(address(young, page)) for page in MAIN_PAGES})


def report(bench: Bench, memory: list[float], loads: dict[str, float]) -> None:
    floor = bench.median("", "floor")
    print(f"Floor: {floor:.2f} ms\n\n{'Work':<16}{'ms':>8}{'floors':>8}{'old/young':>11}")
    for campaign, work in list(bench.times):
        if campaign == "young":
            took = bench.median("young", work)
            print(f"{work:<16}{took:>8.1f}{took / floor:>8.1f}{bench.median('old', work) / took:>11.2f}")
    small, large = (bench.median(campaign, "365 days") for campaign in ("30", "300"))
    print(f"\nA year in one turn: {small:.0f} ms for 30, {large:.0f} ms for 300, {large / small:.1f} times as long")
    print(f"A worker's peak memory: {memory[0]:.0f} MB, and {memory[1]:.0f} MB after those turns")
    print("First load:", ", ".join(f"{page} {size:.0f} KB" for page, size in loads.items()))


if __name__ == "__main__":
    main()
