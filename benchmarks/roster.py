"""Times `whetstone roster --json` on 5,000 rows in each format, start-up included, with its peak memory.

Run as `python -m benchmarks.roster`. It fails if any format takes over 5 s or 300 MB.
"""

import csv
import json
import sys
import tempfile
from pathlib import Path
from random import Random

from benchmarks.commands import run_command
from rules.book.rulebook import build_rulebook
from tests.characters.rosters.spreadsheets import ods, xlsx

RECORDS = 5000
MOST_SECONDS, MOST_MEGABYTES = 5, 300


def made_up_rows() -> list[list[str]]:
    book, chance = build_rulebook("empress"), Random(1)
    attributes = list(book.ruleset.attributes.values())
    rows = [["Name", "Player", "Class", *attributes, "Hit points", "XP", "Silver", "Skills", "Spells", "Gear", "Notes"]]
    for number in range(RECORDS):
        paths = chance.sample(book.offered_paths, chance.randint(1, 3))
        rows.append(
            [
                f"Character {number}",
                f"Player {number % 40}",
                " / ".join(f"{path.name} {chance.randint(1, 4)}" for path in paths),
                *(str(chance.randint(3, 18)) for _ in attributes),
                *(str(chance.randint(1, most)) for most in (40, 90_000, 5000)),
                "; ".join(f"{skill.name} {chance.randint(2, 5)}" for skill in chance.sample(book.offered_skills, 4)),
                "; ".join(spell.name for spell in chance.sample(list(book.spells.values()), 2)),
                f"Sword (1d8); chain mail; {chance.randint(2, 20)} torches; keepsake no. {number}",
                "Owes the ferryman a favour.",
            ]
        )
    return rows


def write_files(folder: Path) -> None:
    rows = made_up_rows()
    with (folder / "roster.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    for make in (xlsx, ods):
        (folder / f"roster.{make.__name__}").write_bytes(make(rows))
        (folder / f"stray-cell.{make.__name__}").write_bytes(make(rows[:6], stray="oops"))


def measure(path: Path) -> bool:
    output = path.with_name("sheets")
    usage = run_command("roster", str(path), "--rules", "empress", "--json", output=output)
    if usage.failed:
        sys.exit(f"{path.name} was not read.")
    with output.open(encoding="utf-8") as lines:
        count = sum(1 for line in lines if line.startswith("{") and json.loads(line.rstrip(",\n")))
    print(f"{path.name:<16}{count:>6,} sheets {usage}")
    return usage.seconds < MOST_SECONDS and usage.megabytes < MOST_MEGABYTES


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder))
        within = [measure(path) for path in sorted(Path(folder).iterdir())]
    if not all(within):
        sys.exit(f"Over {MOST_SECONDS} s or {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
