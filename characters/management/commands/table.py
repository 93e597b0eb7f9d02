import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from campaigns.text import read_input, text_in
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.book.tables import RandomTable
from rules.tables.draws import NONE_STRUCK, Deck, thrown_with
from rules.tables.reader import MAX_LENGTH, TOO_LONG, Reading, read_table

MAX_BYTES = 4 * MAX_LENGTH


class Command(BaseCommand):
    help = "Reads a random table as it was pasted, prints each row's chance, and rolls on it. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a text file, or - for standard input")
        parser.add_argument("--dice", default="", help="such as 2d6 or d66, in place of any that the file names")
        parser.add_argument("--seed", type=int, help="roll the same each time")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print the table as JSON, and no roll")

    def handle(self, *, file: str, dice: str, seed: int | None, as_json: bool, **options: Any) -> str:
        reading = _read(file, dice)
        for note in reading.notes:
            self.stderr.write(note)
        name = reading.name or ("Table" if file == "-" else Path(file).stem)
        rows = list(zip(reading.rows, reading.chances, strict=True))
        if as_json:
            listed = [{"low": row.low, "high": row.high, "text": row.text, "chance": chance} for row, chance in rows]
            return json.dumps({"name": name, "dice": str(reading.dice), "rows": listed}, ensure_ascii=False, indent=2)
        # Under its own name, a row that names the table would be followed for ever.
        table = RandomTable("table", "\0", str(reading.dice), reading.rows)
        rolls = Deck({table.key: table}, NONE_STRUCK).draw(table.key, thrown_with(RandomDice(seed)))
        total = "".join(str(rolled.throw.total) for rolled in rolls[: reading.dice.digits])
        lines = [f"{row.span:>7}  {chance:7.2%}  {row.text}" for row, chance in rows]
        return "\n".join([f"{name} ({reading.dice})", *lines, "", f"Rolled {total}: {rolls[0].outcome}"])


def _read(file: str, dice: str) -> Reading:
    content = read_input(file, MAX_BYTES)
    if len(content) > MAX_BYTES:
        raise RuleError(TOO_LONG)
    if (text := text_in(content)) is None:
        raise RuleError(f"{file} is not text. From a spreadsheet, copy the cells or save them as CSV.")
    reading = read_table(text, dice)
    if reading.problems:
        raise RuleError(" ".join([*reading.problems, *reading.notes]))
    return reading
