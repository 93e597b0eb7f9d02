"""Tries each limit just under and just over, through the real commands and server, with memory and time capped.

Run as `python -m benchmarks.limits`, on Linux. Under a limit the work must get done. Over it, the refusal must be
quick and must name the limit.
"""

import argparse
import json
import re
import resource
import subprocess
import time
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import httpx
from django.utils.html import strip_tags
from PIL import Image

from benchmarks.site import OwnSite, make_accounts, on_each_database, own_site, peak_megabytes
from tests.characters.rosters.spreadsheets import ods, xlsx
from tests.site.servers import COMMAND

MEGABYTE = 2**20
MOST_MEGABYTES, MOST_SECONDS, MOST_SECONDS_TO_REFUSE = 1500, 600, 10
FRESH_MEGABYTES = 160  # a worker that has grown past this is restarted, so that each peak is its own request's
HEADINGS = ["Name", "Class", "Toughness", "Agility", "Dexterity", "Intellect", "Perception", "Nerve", "Charisma"]
OGRE = "Ogre {}\nHD: {}, Morale: 9\nHC: 10, AC: 14, Protection: 2\nAttacks -\n- Club - Damage: 1d8\nNotes: {}\n\n"
compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEGABYTES * MEGABYTE,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS,) * 2)


class Trials:
    """`refusal` is the words that a refusal must hold. Without it, the work must succeed."""

    def __init__(self, site: OwnSite) -> None:
        self.site, self.failures = site, 0
        self.file, self.output = site.commands.folder / "input", site.commands.folder / "output"

    def command(self, what: str, *arguments: str, given: bytes | None = None, refusal: str = "") -> None:
        if given is not None:
            self.file.write_bytes(given)
            arguments = (arguments[0], str(self.file), *arguments[1:])
        started, megabytes, env = time.perf_counter(), 0.0, self.site.commands.env
        with self.output.open("w+", encoding="utf-8") as out:
            process = subprocess.Popen([*COMMAND, *arguments], env=env, stdout=out, stderr=out, preexec_fn=_cap)
            # Sampled, as the figure given at its exit would count this process's memory too.
            while process.poll() is None:
                megabytes = max(megabytes, peak_megabytes(process.pid))
                time.sleep(0.01)
            seconds = time.perf_counter() - started
            out.seek(0)
            said = out.read(MEGABYTE)
        right = process.returncode == 1 and refusal in said and "Traceback" not in said
        right = right if refusal else not process.returncode
        self._report(f"whetstone {arguments[0]}: {what}", right, refusal, seconds, megabytes, said[-300:])

    def serve(self) -> None:
        self.site.kill()
        self.site.start("--workers", "1", preexec_fn=_cap)

    def sign_in(self, name: str, token: str) -> None:
        self.client = self.site.sign_in(name)
        self.client.headers["Authorization"] = f"Bearer {token}"
        self.client.timeout = httpx.Timeout(MOST_SECONDS)

    def request(self, what: str, address: str, *, refusal: str = "", method: str = "", **body: Any) -> httpx.Response:
        if peak_megabytes(self.site.workers()[0]) > FRESH_MEGABYTES:
            self.serve()
            self.client.get("/")
        started = time.perf_counter()
        try:
            response = self.client.request(method or ("POST" if body else "GET"), address, **body)
        except httpx.TransportError as error:
            raise SystemExit(f"  FAULT {what}: {error!r}\n{self.site.log[-2000:]}") from None
        seconds, megabytes = time.perf_counter() - started, peak_megabytes(self.site.workers()[0])
        right = response.is_client_error and refusal in response.text if refusal else not response.is_error
        said = f"{response.status_code} {'' if right else ' '.join(strip_tags(response.text).split())[:600]}"
        self._report(what, right, refusal, seconds, megabytes, said)
        return response

    def _report(self, what: str, right: bool, refusal: str, seconds: float, megabytes: float, said: str) -> None:
        quick = seconds < (MOST_SECONDS_TO_REFUSE if refusal else MOST_SECONDS)
        verdict = "FAULT" if not right else "SLOW" if not quick else "refused" if refusal else "done"
        print(f"  {what:<66}{verdict:<8}{seconds:7.2f} s {megabytes:5.0f} MB", flush=True)
        if not right:
            print(f"    {' '.join(said.split())}")
        self.failures += not (right and quick)


def roster_rows(count: int, score: int = 12, notes: int = 0) -> list[list[str]]:
    rows = [[f"Recruit {number}", "Warrior 1", *[str(score)] * 7, "n" * notes] for number in range(count)]
    return [[*HEADINGS, "Notes"], *rows]


def roster(count: int, score: int = 12, notes: int = 0) -> bytes:
    return "".join(",".join(row) + "\n" for row in roster_rows(count, score, notes)).encode()


def blocks(count: int, hd: int = 4, notes: int = 1) -> bytes:
    return "".join(OGRE.format(number, hd, "n" * notes) for number in range(count)).encode()


def full(content: bytes, extra: int = 0) -> bytes:
    """Brought up to 5 MB exactly, and `extra` bytes."""
    return content.ljust(5 * MEGABYTE + extra, b"\n")


def try_commands(trials: Trials) -> None:
    rosters = {
        "5,000 records in 5 MB": (full(roster(5000, notes=1000)), ""),
        "5,001 records": (roster(5001), "5,000"),
        "5 MB and a byte": (full(roster(1), 1), "5 MB"),
        "scores of 99": (roster(1, 99), ""),
        "scores of 100": (roster(1, 100), "99"),
        "scores of -10": (roster(1, -10), ""),
        "scores of -11": (roster(1, -11), "-10"),
        "a note of 20,000 characters": (roster(1, notes=20_000), ""),
        "a note of 20,001 characters": (roster(1, notes=20_001), "20,000"),
        "xlsx with a stray cell at BZ1048576": (xlsx(roster_rows(5), stray="oops"), ""),
        "ods with a stray cell at BZ1048576": (ods(roster_rows(5), stray="oops"), ""),
    }
    for what, (given, refusal) in rosters.items():
        trials.command(what, "roster", "--rules", "empress", "--json", given=given, refusal=refusal)
    monsters = {
        "5,000 blocks in 5 MB": (full(blocks(5000, notes=940)), ""),
        "5,001 blocks": (blocks(5001), "5,000"),
        "5 MB and a byte": (full(blocks(1), 1), "5 MB"),
        "100 HD": (blocks(1, 100), ""),
        "101 HD": (blocks(1, 101), "100"),
    }
    for what, (given, refusal) in monsters.items():
        trials.command(what, "monsters", "--json", given=given, refusal=refusal)
    (foes := trials.file.with_name("foes")).write_bytes(blocks(1))
    for runs, refusal in ((100_000, ""), (100_001, "100,000")):
        arguments = str(foes), "--count", "10", "--runs", str(runs)
        trials.command(f"{runs:,} runs of 6 against 10", "fight", *arguments, given=roster(6), refusal=refusal)
    trials.command("1,001 characters", "demo", "--user", "referee", "--characters", "1001", refusal="1,000")


def try_forms(trials: Trials, campaign: str) -> None:
    def upload(what: str, page: str, content: bytes, refusal: str = "", **data: str) -> httpx.Response:
        return trials.request(what, f"{campaign}/{page}", refusal=refusal, files={"file": content}, data=data)

    for what, content, refusal in (
        ("xlsx with a stray cell", xlsx(roster_rows(5), stray="oops"), ""),
        ("ods with a stray cell", ods(roster_rows(5), stray="oops"), ""),
        ("5 MB and a byte", full(roster(1), 1), "5 MB"),
        ("1,001 characters", roster(1001), "1,000"),
    ):
        upload(f"Roster upload: {what}", "roster/import", content, refusal)
    party = full(roster(1000, notes=5000))
    preview = upload("Roster upload: 1,000 characters in 5 MB, previewed", "roster/import", party).text
    mark = re.findall(r'name="import" value="(\w+)"', preview)[0]
    upload("Roster upload: the same, imported", "roster/import", party, **{"import": mark})
    trials.request("The 1,001st character", f"{campaign}/characters/random", data={"kind": ""}, refusal="1,000")
    upload("Stat blocks: 5,000 in 5 MB, saved", "bestiary/paste", full(blocks(5000, notes=940)), save="1")
    upload("Stat blocks: 5,001", "bestiary/paste", blocks(5001), "5,000")
    upload("Stat blocks: 5 MB and a byte", "bestiary/paste", full(blocks(1), 1), "5 MB")

    for dice, refusal in (("100d1000", ""), ("101d6", "100 dice"), ("1d1001", "1,000 sides")):
        trials.request(f"A roll of {dice}", f"{campaign}/dice", data={"dice": dice}, refusal=refusal)
    sheet = re.findall(rf"{campaign}/characters/\d+", trials.client.get(f"{campaign}/").text)[0]
    version = re.findall(r'name="version" value="(\d+)"', trials.client.get(f"{sheet}/notes").text)[0]
    for length, refusal in ((20_001, "20"), (20_000, "")):
        note = {"text": "*[" * (length // 2) + "n" * (length % 2), "version": version}
        trials.request(f"A note of {length:,} characters", f"{sheet}/notes", data=note, refusal=refusal)
    order = {"goal": "class:warrior"}
    for _ in range(99):
        trials.client.post(f"{sheet}/order", data=order)
    trials.request("The 100th order", f"{sheet}/order", data=order)
    trials.request("The 101st order", f"{sheet}/order", data=order, refusal="100 orders")
    for what, address in (
        ("sheet", f"{sheet}/"),
        ("training", f"{sheet}/training"),
        ("planner", f"{campaign}/planner"),
    ):
        trials.request(f"With that note and those orders: the {what} page", address)


def picture(width: int, height: int) -> bytes:
    Image.linear_gradient("L").resize((width, height)).convert("RGBA").save(file := BytesIO(), "PNG")
    return file.getvalue()


def vault(pages: int, length: int) -> bytes:
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        for number in range(pages):
            lines = (
                f"Salt and tide{(number + line) % 3000}, by [[Page {line % 50}]].\n" for line in range(length // 30)
            )
            zipped.writestr(f"Page {number}.md", "".join(lines)[:length])
    return file.getvalue()


def try_notebook(trials: Trials, campaign: str, empty: str) -> None:
    new = f"{campaign}/notebook/new"
    texts = {
        "of unclosed brackets": "*[" * 50_000,
        "of links, all different": "".join(f"[[N{number:05}]]" for number in range(10_000)),
    }
    for what, text in texts.items():
        saved = trials.request(f"A page of 100,000 characters {what}", new, data={"title": what, "text": text})
        trials.request("Reading it", saved.headers["Location"])
    trials.request("A page of 100,001", new, data={"title": "Long", "text": "n" * 100_001}, refusal="100")
    for what, content, refusal in (
        ("50 megapixels", picture(10_000, 5000), ""),
        ("50 megapixels and a row", picture(10_000, 5001), "50 megapixels"),
        ("10 MB and a byte", picture(8, 8).ljust(10 * MEGABYTE + 1), "10 MB"),
    ):
        sent = {"data": {"title": what}, "files": {"picture": ("a.png", content)}}
        trials.request(f"A picture of {what}", new, refusal=refusal, **sent)
    for what, content, refusal in (
        ("5,001 pages", vault(5001, 30), "5,000"),
        ("over 200 MB", vault(2200, 100_000), "200 MB"),
        ("5,000 pages in 200 MB", vault(5000, 41_000), ""),
    ):
        trials.request(f"A zip of {what}", f"{empty}/notebook/import", files={"file": content}, refusal=refusal)
    trials.request("The 5,001st page", f"{empty}/notebook/new", data={"title": "One more"}, refusal="5,000")
    for page in ("notebook", "search?q=salt", "notebook/mentions?name=Page+1", "notebook.zip"):
        trials.request(f"With all those: {page}", f"{empty}/{page}")


def try_longest_turn(trials: Trials, campaign: str, export: Path) -> None:
    api, number = f"/api/v1/campaigns/{campaign.removeprefix('/c/')}", campaign.removeprefix("/c/")
    longest, too_long = {"from_day": 0, "days": 3660}, {"from_day": 0, "days": 3661}
    print("  With 1,000 characters, who all train every week:")
    trials.request("A turn of 3,661 days", f"{campaign}/turns/new", data=too_long, refusal="3,660")
    trials.request("The same by the API", f"{api}/turns", json=too_long, refusal="3660")
    trials.request("The planner", f"{campaign}/planner")
    trials.request("The planner's last weeks", f"{campaign}/planner?week=514")
    trials.request("A turn of 3,660 days: its preview", f"{campaign}/turns/new?days=3660")
    trials.request("Its first table dice", f"{campaign}/turns/dice?days=3660")
    report = trials.request("Rolling it", f"{campaign}/turns/new", data=longest).headers.get("Location")
    if not report:
        return
    trials.request("Its report", report)
    trials.request("Its report's last page", f"{report}?page=99999")
    for what, page in (("planner", "planner"), ("party", ""), ("log", "log"), ("luck", "log/luck?ever")):
        trials.request(f"The {what} page afterwards", f"{campaign}/{page}")
    rolls = trials.request("The log as CSV", f"{campaign}/log.csv").content.count(b"\n") - 1
    trials.command(f"{rolls:,} attempts", "verify", number)
    trials.request("Asking to undo it", f"{report}/undo")
    trials.request("Undoing it", f"{report}/undo", data={"version": 0})
    trials.command("that campaign", "export", number, str(export))
    try_import(trials, export)
    trials.request("Rolling it by the API, which lists every attempt", f"{api}/turns", json=longest)
    trials.request("Undoing it by the API", f"{api}/turns/latest", method="DELETE")


def try_import(trials: Trials, export: Path) -> None:
    """The long campaign's export is a little too big, so it loses some voided rolls. Blanks make up the rest."""
    document, excess = json.loads(export.read_bytes()), export.stat().st_size - 100 * MEGABYTE
    del document["checksums"]
    while excess > 0:
        excess -= len(compact(document["tables"]["rolls"]["rows"].pop()).encode())
    content = compact(document).encode()
    real = f"100 MB, of which {len(content) / MEGABYTE:.0f} are history"
    for extra, what, refusal in ((0, real, ""), (1, "a byte more", "100 MB")):
        export.write_bytes(content.ljust(100 * MEGABYTE + extra))
        with export.open("rb") as file:
            trials.request(f"Importing {what}", "/campaigns/import", files={"file": file}, refusal=refusal)


def run(options: argparse.Namespace) -> bool:
    print(f"{options.database}, with each process capped at {MOST_MEGABYTES:,} MB and {MOST_SECONDS} s:", flush=True)
    with own_site(options.database) as site:
        # These use models, and so need Django to be set up on the site.
        from benchmarks.trainees import busy_campaign
        from campaigns.services.accounts import issue_token

        trials, [referee] = Trials(site), make_accounts("referee")
        if "commands" in options.parts:
            try_commands(trials)
        trials.serve()
        trials.sign_in("referee", issue_token(user=referee, name="Limits"))
        if "forms" in options.parts:
            try_forms(trials, f"/c/{busy_campaign(referee, [])[0].campaign.pk}")
        if "notebook" in options.parts:
            try_notebook(trials, *(f"/c/{busy_campaign(referee, [])[0].campaign.pk}" for _ in range(2)))
        if "turn" in options.parts:
            export = site.commands.folder / "campaign.json"
            try_longest_turn(trials, f"/c/{busy_campaign(referee, [None] * 1000)[0].campaign.pk}", export)
    print(f"  {trials.failures} faults.")
    return not trials.failures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.limits", description=__doc__)
    parts = ["commands", "forms", "notebook", "turn"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    on_each_database(parser, run)
