"""The people at the table, what they do, and what the server has promised them."""

import html
import re
import threading
import time
import zlib
from collections import Counter
from collections.abc import Container
from dataclasses import replace
from itertools import count
from random import Random
from typing import Any, NamedTuple

import httpx
from django.db import connection
from django.urls import reverse

from benchmarks.site import OwnSite, make_accounts
from benchmarks.trainees import busy_campaign
from bestiary.services.listings import save_listing
from bestiary.services.preparing import add_creatures, prepare_encounter
from bestiary.services.rounds import start_fight
from campaigns.models import Membership, Secrecy
from campaigns.pictures import PORTRAIT_SIDE, redrawn
from campaigns.services.accounts import issue_token
from characters.models import Character
from characters.services.purse import award_money
from notebook.services.pages import save_page
from rules.basics.dice import Expression, RandomDice
from tests.notebook.files import drawn
from tests.rules.fights import monster

REFEREES = ("referee1", "referee2")
FIGHTERS = 4
SIGNED_IN_AS = re.compile(r'<a href="/account">(\w+)</a>')
HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')
MEANT_FOR = re.compile(r"only-for-([a-z]+\d*)")


class Unanswered(Exception):
    """The request may or may not have been carried out."""


class Answer(NamedTuple):
    ended: float
    seconds: float
    status: int  # 0 if the connection failed


class Table:
    def __init__(self, site: OwnSite, players: int) -> None:
        self.site, self.faults, self.lock = site, Counter[str](), threading.Lock()
        self.answers: list[Answer] = []
        self.excused: Container[int] = ()  # the statuses that are no fault just now
        # What was acknowledged: the faces rolled in each turn, where the answer listed them, and the turns undone.
        self.rolled: dict[int, dict[int, list[int]] | None] = {}
        self.undone: set[int] = set()
        self.payments: set[str] = set()
        self.lines: set[str] = set()  # added to the one page that all write on
        self.portraits: dict[int, set[str]] = {}  # the marks that each character's may have
        self.fight_turns = Counter[str]()  # that were sent, and that were acknowledged
        self.perhaps_rolled, self.perhaps_undone = 0, set[int]()

        referees = make_accounts(*REFEREES)
        users = make_accounts(*(f"player{number}" for number in range(1, players + 1)))
        seat, self.characters = busy_campaign(referees[0], [*users])
        self.campaign = seat.campaign
        Membership.objects.bulk_create(
            Membership(campaign=self.campaign, user=user, is_referee=user in referees) for user in referees[1:] + users
        )
        self.campaign.options = replace(self.campaign.options, open_fund=True)
        self.campaign.save()
        self.campaign.characters.update(referee_notes="only-for-referees")
        for each in self.characters:
            reason = f"only-for-{each.owner}"
            award_money(seat=seat, character_id=each.pk, copper=1, reason=reason, secrecy=Secrecy.PRIVATE)
        self.page = save_page(
            seat=seat, title="Minutes", referee_text="only-for-referees", secret=False, players_write=True
        )
        self.fight = prepare_encounter(
            seat=seat, name="Drill", party=[each.pk for each in self.characters[:FIGHTERS]], dice=RandomDice()
        )
        # Hidden and slow, so that the players' presses pass it over.
        foe = save_listing(
            seat=seat, listing_id=None, monster=monster(name="only-for-referees", initiative=-9), tags=()
        )
        lurking = {"listing_id": foe.pk, "count": Expression(bonus=1), "hidden": True}
        add_creatures(seat=seat, encounter_id=self.fight.pk, dice=RandomDice(), **lurking)
        start_fight(seat=seat, encounter_id=self.fight.pk, dice=RandomDice())
        self.opening_acts = self.fight.acts.count()
        tokens = [issue_token(user=user, name="Stress") for user in referees]
        connection.close()
        site.start("--workers", "2")
        self.referees = [Referee(self, name, token) for name, token in zip(REFEREES, tokens, strict=True)]
        self.players = [Player(self, character) for character in self.characters]

    def url(self, name: str, *ids: int | str) -> str:
        return reverse(name, args=[self.campaign.pk, *ids])

    def fault(self, words: str) -> None:
        with self.lock:
            self.faults[words] += 1


class Member:
    def __init__(self, table: Table, name: str) -> None:
        self.table, self.name, self.chance = table, name, Random(name)
        self.client = table.site.sign_in(name)

    def ask(self, method: str, address: str, expected: Container[int] = (200,), **options: Any) -> httpx.Response:
        """Every answer is checked for its status, for whom it greets, and for others' secrets."""
        table, started, response = self.table, time.monotonic(), None
        try:
            response = self.client.request(method, address, **options)
        except httpx.TimeoutException:
            table.fault("No answer came within a minute.")
        except httpx.TransportError:
            pass
        status, what = response.status_code if response else 0, f"{method} {re.sub(r'[0-9]+', 'N', address)}"
        table.answers.append(Answer(time.monotonic(), time.monotonic() - started, status))
        if response is None or status not in expected:
            # During a long turn a press is turned away, and so is a second heavy sum.
            if status not in table.excused and status not in (423, 429):
                table.fault(f"{what} got {status or 'no answer'}.")
            raise Unanswered
        if response.text.startswith("<!doctype") and SIGNED_IN_AS.findall(response.text) != [self.name]:
            table.fault(f"{what} got a page made for someone else.")
        if self.name not in REFEREES and set(MEANT_FOR.findall(response.text)) - {self.name}:
            table.fault(f"{what} showed a player someone else's secret.")
        return response

    def hidden_fields(self, address: str, expected: Container[int] = (200,)) -> dict[str, str]:
        page = self.ask("GET", address, expected).text
        return dict(HIDDEN.findall(page))


class Player(Member):
    def __init__(self, table: Table, character: Character) -> None:
        super().__init__(table, str(character.owner))
        self.id, self.seen, self.serial = character.pk, 0, count(1)

    def act(self) -> None:
        revision = self.ask("GET", self.table.url("revision"), (200, 204), params={"seen": self.seen}).text
        if revision and int(revision) < self.seen:
            self.table.fault("The revision went backwards.")
        self.seen = int(revision or self.seen)
        if self.id in [each.pk for each in self.table.characters[:FIGHTERS]]:
            self.drill()
        self.chance.choice(
            [
                self.look,
                self.look,
                self.pry,
                self.write,
                self.pay,
                self.transfer,
                self.plan,
                self.roll,
                self.scribble,
                self.sit,
            ]
        )()

    def look(self) -> None:
        page = self.chance.choice([("party",), ("planner",), ("log",), ("sheet", self.id), ("ledger", self.id)])
        self.ask("GET", self.table.url(*page))

    def pry(self) -> None:
        other = self.chance.choice(self.table.characters)
        self.ask("GET", self.table.url(self.chance.choice(["sheet", "ledger"]), other.pk))

    def write(self) -> None:
        address, text = self.table.url("notes", self.id), f"Note {next(self.serial)} by {self.name}."
        self.ask("POST", address, (302,), data=self.hidden_fields(address) | {"text": text})
        if text not in self.ask("GET", self.table.url("sheet", self.id)).text:
            self.table.fault("A note was saved, and the sheet then showed an older one.")

    def pay(self) -> None:
        """Handing money over writes to two characters, in either order. Only spending is kept private."""
        other, receipt = self.chance.choice(self.table.characters).pk, f"receipt-{self.name}-{next(self.serial)}"
        if other != self.id and self.chance.random() < 0.5:
            entry = {"way": other, "reason": receipt, "secrecy": Secrecy.PUBLIC.value}
        else:
            entry = {"way": "spend", "reason": f"only-for-{self.name} {receipt}", "secrecy": Secrecy.PRIVATE.value}
        self.ask("POST", self.table.url("change_purse", self.id), (302,), data=entry | {"amount": "1"})
        self.table.payments.add(receipt)

    def transfer(self) -> None:
        """Into or out of the fund, sent twice under one key. The fund is small, so players race for its last coin."""
        receipt, out = f"receipt-{self.name}-{next(self.serial)}", self.chance.random() < 0.55
        giver, taker = ("party", self.id) if out else (self.id, "party")
        entry = {
            "taker": taker,
            "copper": "1",
            "reason": receipt,
            "secrecy": Secrecy.PUBLIC.value,
            "press_key": receipt,
        }
        for _ in range(2):
            if self.ask("POST", self.table.url("give", giver), (302, 422), data=entry).status_code == 302:
                self.table.payments.add(receipt)

    def plan(self) -> None:
        # Refused, rightly, once the queue is full or the skill is mastered.
        self.ask("POST", self.table.url("new_order", self.id), (302, 422), data={"goal": "skill:stealth"})

    def roll(self) -> None:
        self.ask("POST", self.table.url("dice_log"), (302,), data={"dice": "3d6"})

    def scribble(self) -> None:
        """All add to one page, so most meet a conflict. No line that was saved may be lost to a later one."""
        address, line = self.table.url("edit_page", self.table.page.pk), f"line{self.id}x{next(self.serial)}x"
        form = self.ask("GET", address).text
        text = html.unescape(re.findall(r"<textarea[^>]*>(.*?)</textarea>", form, re.DOTALL)[0])
        sent = dict(HIDDEN.findall(form)) | {"title": "Minutes", "text": f"{text}\n{line}"}
        if self.ask("POST", address, (302, 409), data=sent).status_code == 302:
            self.table.lines.add(line)
            if "Minutes" not in self.ask("GET", self.table.url("search"), params={"q": line}).text:
                self.table.fault("A line was saved, and the search did not find it.")

    def sit(self) -> None:
        picture = drawn(colour=f"#{self.chance.randrange(2**24):06x}")
        mark = f"{zlib.crc32(redrawn(picture, PORTRAIT_SIDE, square=True)):x}"
        self.table.portraits.setdefault(self.id, {""}).add(mark)
        self.ask("POST", self.table.url("change_portrait", self.id), (302,), files={"picture": ("a.png", picture)})
        self.table.portraits[self.id] = {mark}

    def drill(self) -> None:
        """Whoever sees their turn ends it, with a press that is sent twice."""
        page = self.ask("GET", self.table.fight.get_absolute_url()).text
        if "Your turn" in page:
            address = self.table.url("deed_wait", self.table.fight.pk, self.id)
            self.table.fight_turns["sent"] += 1
            sent = {"press_key": f"wait-{self.name}-{next(self.serial)}"}
            if 302 in [self.ask("POST", address, (302, 409, 422), data=sent).status_code for _ in range(2)]:
                self.table.fight_turns["acknowledged"] += 1


class Referee(Member):
    """Rolls and undoes through both the pages and the API. A 409 means that the other referee was first."""

    def __init__(self, table: Table, name: str, token: str) -> None:
        super().__init__(table, name)
        self.client.headers["Authorization"] = f"Bearer {token}"
        self.api = f"/api/v1/campaigns/{table.campaign.pk}"

    def act(self) -> None:
        if self.chance.random() < 0.3:
            self.undo(self.latest_turn(), by_page=self.chance.random() < 0.5)
        elif self.chance.random() < 0.5:
            self.roll(self.today(), 7)
        else:
            self.roll_by_page()

    def today(self) -> int:
        return int(self.ask("GET", self.api).json()["day"])

    def latest_turn(self) -> int | None:
        turns = self.ask("GET", f"{self.api}/turns", params={"limit": 1000}).json()["items"]
        return next((turn["id"] for turn in turns if not turn["voided"]), None)

    def roll(self, from_day: int, days: int) -> int | None:
        response = self._roll(f"{self.api}/turns", 201, json={"from_day": from_day, "days": days})
        if response.status_code == 409:
            return None
        turn = response.json()
        self.table.rolled[turn["id"]] = {attempt["id"]: attempt["faces"] for attempt in turn["attempts"]}
        return int(turn["id"])

    def roll_by_page(self) -> None:
        address = self.table.url("roll_turn")
        if report := self._roll(address, 302, data=self.hidden_fields(address)).headers.get("Location"):
            self.table.rolled[int(report.rpartition("/")[2])] = None
            self.ask("GET", report)

    def undo(self, turn_id: int | None, *, by_page: bool = False) -> None:
        if turn_id is None:
            return
        address = self.table.url("undo_turn", turn_id)
        fields = self.hidden_fields(address, (200, 409)) if by_page else {}
        try:
            if by_page:
                response = self.ask("POST", address, (302, 409), data=fields)
            else:
                response = self.ask("DELETE", f"{self.api}/turns/latest", (200, 409), params={"id": turn_id})
        except Unanswered:
            self.table.perhaps_undone.add(turn_id)
            raise
        if response.status_code != 409:
            with self.table.lock:
                twice = turn_id in self.table.undone
                self.table.undone.add(turn_id)
            if twice:
                self.table.fault("Two referees were both told that they had undone one turn.")

    def _roll(self, address: str, done: int, **body: Any) -> httpx.Response:
        try:
            return self.ask("POST", address, (done, 409), **body)
        except Unanswered:
            with self.table.lock:
                self.table.perhaps_rolled += 1
            raise
