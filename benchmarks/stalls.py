"""How long another campaign's page waits while one table does its worst. docs/performance.md gives the method."""

import argparse
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from statistics import median

from django.urls import reverse

from benchmarks.site import OwnSite, make_accounts, on_each_database, own_site

HTMX = {"HX-Request": "true"}
SKILLS = ("stealth", "climb", "search", "bushcraft", "sleight_of_hand", "languages")


def meanwhile(site: OwnSite, address: str, what: str, work: Callable[[], object]) -> None:
    """Fetches a page and `/healthz` in turn for as long as the work lasts."""
    onlooker, waits, done = site.sign_in("stranger"), list[float](), threading.Event()
    onlooker.get(address)

    def watch() -> None:
        while not done.wait(0.02):
            start = time.perf_counter()
            onlooker.get("/healthz" if len(waits) % 2 else address).raise_for_status()
            waits.append(time.perf_counter() - start)

    watcher, start = threading.Thread(target=watch), time.perf_counter()
    watcher.start()
    result = work()
    took = time.perf_counter() - start
    done.set()
    watcher.join()
    print(f"{what}: {took:.2f} s, {result}")
    usual, longest = median(waits), max(waits)
    print(f"  Others waited {usual * 1000:.0f} ms, and at most {longest * 1000:.0f}: 1/{took / longest:.0f} of it")


def run(options: argparse.Namespace) -> bool:
    with own_site(options.database, 8400) as site:
        from benchmarks.history import played_campaign
        from benchmarks.weeks import campaign_at, pupil_of_three
        from characters.services.recorder import open_recorder
        from rules.character.facts import Change, Kind
        from training.queries.drafts import Terms
        from training.services.orders import book_orders

        referee, player, stranger = make_accounts("referee", "player", "stranger")
        elsewhere = played_campaign(stranger, player, 30, 0).campaign.get_absolute_url()
        busy = campaign_at(referee, repeat(Terms("activity:work", stop_attempts=522)), 30)
        busy.campaign.memberships.create(user=player)
        busy.campaign.characters.filter(name="Adventurer 1").update(owner=player)
        seat, pupil = pupil_of_three(referee, [f"skill:{key}:6" for key in SKILLS])
        with open_recorder(seat) as recorder:
            recorder.record(recorder.character(pupil.pk), [Change(Kind.COIN, "", 180_000)], "A legacy")
        for number, key in enumerate(SKILLS):
            terms = Terms(f"skill:{key}", stop_level=5, tutor=seat.campaign.tutors.first() if number % 2 else None)
            [last] = book_orders(seat=seat, character_ids=[pupil.pk], terms=terms)
        site.start("--workers", "1")
        typist, wounder = site.sign_in("referee"), site.sign_in("player")
        print(f"On {options.database}, with one worker")

        def keystroke(number: int) -> int:
            time.sleep(0.05 * number)
            form = {
                "preview": "1",
                "goal": last.goal,
                "stop_level": 4 + number % 2,
                "stop_attempts": 90 + number,
                "version": 0,
            }
            answer = typist.post(reverse("edit_order", args=[seat.campaign.pk, last.pk]), data=form, headers=HTMX)
            if answer.status_code == 200 and "Mean weeks" not in answer.text:
                raise RuntimeError("The preview has no forecast.")
            return answer.status_code

        def wound(until: threading.Event) -> list[int]:
            address, answers = reverse("take_damage", args=[busy.campaign.pk, osric]), list[int]()
            while not until.wait(0.3):
                way = "heal" if len(answers) % 2 else "hurt"
                answers.append(wounder.post(address, data={"amount": 1, "way": way}, headers=HTMX).status_code)
            return answers

        def skip() -> Counter[int]:
            over = threading.Event()
            presses = [pool.submit(wound, over) for _ in range(6)]
            turn = {"from_day": busy.campaign.day, "days": 3650}
            answer = typist.post(reverse("roll_turn", args=[busy.campaign.pk]), data=turn, headers=HTMX, timeout=120)
            over.set()
            return Counter([answer.status_code, *(status for each in presses for status in each.result())])

        osric = busy.campaign.characters.get(owner=player).pk
        with ThreadPoolExecutor(12) as pool:
            meanwhile(site, elsewhere, "Twelve keystrokes", lambda: Counter(pool.map(keystroke, range(12))))
            meanwhile(site, elsewhere, "One more", lambda: keystroke(1))
            meanwhile(site, elsewhere, "A skip of 3,650 days, with six players pressing", skip)
    return True


if __name__ == "__main__":
    on_each_database(argparse.ArgumentParser(description=__doc__), run)
