"""Pages and turns through the real server on PostgreSQL, in floors. docs/performance.md gives the method."""

import argparse
import gzip
import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from itertools import product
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
OTHER_PAGES = ("prospects", "encounter", "search", "shop", "journal", "history", "training", "ledger", "log", "luck")
OF_A_CHARACTER = ("sheet", "training", "ledger", "shop", "take_damage")
PLAYERS = ("sheet", "shop")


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

    def post(self, address: str, expected: int, **fields: int | str) -> str:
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

    def views(self, campaign: str, seat: "Seat", after: str) -> None:
        """Each page once. The sheet and shop are a player's, and the other pages are the referee's."""
        for page in MAIN_PAGES + OTHER_PAGES:
            browser, where = self.player if page in PLAYERS else self.referee, address(seat, page)
            self.floor()
            self.time(campaign, f"{page} {after}", partial(browser.get, where))

    def wound(self, campaign: str, seat: "Seat", way: str) -> None:
        self.player.post(address(seat, "seen"), 204, revision=10**9)
        self.player.get(address(seat, "sheet"))  # as an open page does after "Got it"
        self.referee.post(address(seat, "take_damage"), 204, amount=1, way=way)
        self.views(campaign, seat, "wound")

    def poll(self, campaign: str, seat: "Seat") -> None:
        where = address(seat, "revision")
        where += f"?seen={self.player.get(where).decode()}"
        self.floor()
        self.time(campaign, "poll", lambda: self.player.get(where, 204))

    def turn(self, campaign: str, seat: "Seat", days: int, *, then_view: bool = False) -> None:
        reports = []

        def roll_and_read() -> None:
            reports.append(self.referee.post(address(seat, "roll_turn"), 302, from_day=seat.campaign.day, days=days))
            self.referee.get(reports[0], **{"HX-Request": "true"})  # type: ignore[arg-type]

        self.floor()
        self.time(campaign, f"{days} days", roll_and_read)
        if then_view:
            self.views(campaign, seat, "week")
        self.referee.post(f"{reports[0]}/undo", 204, version=0)
        if then_view:
            self.views(campaign, seat, "undo")  # so that the next week finds nothing of this one

    def first_load(self, where: str) -> float:
        """Kilobytes on the wire, for the page and all that it links to."""
        page = self.referee.get(where)
        assets = set(re.findall(r'(?:href|src)="(/static/[^"]+)"', gzip.decompress(page).decode()))
        assets.add("/static/fonts/SourceSerifPro-Semibold.ttf")
        return (len(page) + sum(len(self.referee.get(asset)) for asset in assets)) / 1000


def address(seat: "Seat", page: str) -> str:
    which = [seat.campaign.characters.get(name="Osric Vane").pk] if page in OF_A_CHARACTER else []
    if page == "encounter":
        which = [seat.campaign.encounters.latest("pk").pk]
    return reverse(page, args=[seat.campaign.pk, *which], query={"q": "salt"} if page == "search" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--years", type=int, default=10, help="of the old campaign")
    arguments = parser.parse_args()
    with own_site("postgresql", 8500, DJANGO_SETTINGS_MODULE="benchmarks.floor_settings") as site:
        from benchmarks.history import played_campaign

        accounts, sizes = (
            make_accounts("referee", "player"),
            {"30": (30, 1), "old": (30, arguments.years), "300": (300, 0)},
        )
        seats = {name: played_campaign(accounts[0], accounts[1], *size) for name, size in sizes.items()}
        connection.cursor().execute("VACUUM ANALYZE")
        site.start("--workers", "1")
        bench = Bench(site)
        memory = []
        for names in (("30", "old"), ("300",)):
            for number, name in product(range(arguments.rounds), names):
                bench.wound(name, seats[name], "heal" if number % 2 else "hurt")
                bench.poll(name, seats[name])
                bench.turn(name, seats[name], 7, then_view=True)
            memory.append(max(map(peak_megabytes, site.workers())))
        for name in ("30", "300") * 3:
            bench.turn(name, seats[name], 365)
        memory.append(max(map(peak_megabytes, site.workers())))
        report(bench, memory, {page: bench.first_load(address(seats["30"], page)) for page in MAIN_PAGES})


def report(bench: Bench, memory: list[float], loads: dict[str, float]) -> None:
    floor, campaigns = bench.median("", "floor"), ("30", "old", "300")
    print(f"Floor: {floor:.2f} ms. First views in floors, after a wound / after a week.\n")
    print(f"{'':<12}{'30 characters':>16}{'ten years':>16}{'300 characters':>16}")
    rows = {page: (f"{page} wound", f"{page} week") for page in MAIN_PAGES + OTHER_PAGES}
    for name, works in (rows | {"poll": ("poll",), "a week": ("7 days",)}).items():
        cells = (" / ".join(f"{bench.median(each, work) / floor:.1f}" for work in works) for each in campaigns)
        print(f"{name:<12}" + "".join(f"{cell:>16}" for cell in cells))
    small, large = (bench.median(campaign, "365 days") for campaign in ("30", "300"))
    print(f"\nA year in one turn: {small:.0f} ms for 30, {large:.0f} ms for 300, {large / small:.1f} times as long")
    print(f"A worker's peak memory: {memory[0]:.0f} MB, {memory[1]:.0f} MB with 300, {memory[2]:.0f} MB after a year")
    print("First load:", ", ".join(f"{page} {size:.0f} KB" for page, size in loads.items()))


if __name__ == "__main__":
    main()
