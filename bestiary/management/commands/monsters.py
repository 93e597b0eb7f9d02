import gc
import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from bestiary.models.listings import split_tags
from bestiary.statblocks.armour import SYSTEMS
from bestiary.statblocks.reader import MAX_BYTES, NONE_FOUND, Reading, decode, read_text
from bestiary.statblocks.styles import style_of
from bestiary.statblocks.writer import as_json, write_block
from campaigns.rule_files import RULES_METAVAR, rules_named
from campaigns.text import read_input
from rules.basics.errors import RuleError
from rules.book.rulebook import build_rulebook
from rules.book.rulesets import DEFAULT
from rules.monsters.averages import averages_of, check_hd


class Command(BaseCommand):
    help = "Reads stat blocks from a file, and prints them as the game writes them. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="text, Markdown, CSV, xlsx or ods; - for standard input")
        parser.add_argument("--rules", metavar=RULES_METAVAR, default=DEFAULT, help=f"default: {DEFAULT}")
        parser.add_argument("--hd", type=int, metavar="N", help="scale generic listings to this many Hit Dice")
        parser.add_argument("--ac-system", choices=SYSTEMS, help="how to read a bare AC where the block does not say")
        parser.add_argument("--json", action="store_true", help="print a JSON list")

    def run_from_argv(self, argv: list[str]) -> None:
        gc.disable()  # one short run that keeps all it makes, so collecting is time lost
        super().run_from_argv(argv)

    def handle(self, *args: Any, **options: Any) -> None:
        hd = options["hd"]
        try:
            key, house_rules = rules_named(options["rules"])
            rulebook = build_rulebook(key, house_rules=house_rules)
            averages, style = averages_of(rulebook), style_of(rulebook)
            if hd is not None:
                check_hd(hd)
            chapter = read_text(decode(read_input(options["file"], MAX_BYTES)), averages, options["ac_system"], style)
        except RuleError as error:
            raise CommandError(str(error)) from None
        if not (readings := chapter.readings):
            raise CommandError(NONE_FOUND)
        for number, line in chapter.suspects.items():
            self.stderr.write(f"Line {number}: warning: passed over as prose, though it has figures: {line[:120]}")

        read = []
        for reading in readings:
            monster, warnings = reading.monster, list(reading.warnings)
            if monster is None:
                advice = f" Choose with --ac-system {'|'.join(SYSTEMS)}." if reading.asks_ac_system else ""
                self._report(reading, reading.problem + advice)
                continue
            if hd is not None and monster.generic:
                if not monster.hd_low <= hd <= monster.hd_high:
                    warnings.append(f"{hd} HD is outside its range of {monster.hd_low} to {monster.hd_high}.")
                monster = monster.at(hd, averages)
            read.append((monster, warnings, split_tags(reading.tags)))
            for warning in () if options["json"] else warnings:
                self._report(reading, f"warning: {warning}")

        if options["json"]:
            # A monster to a line: indenting would take the slow encoder.
            lines = ",\n".join(json.dumps(as_json(*each), ensure_ascii=False) for each in read)
            self.stdout.write(f"[\n{lines}\n]")
        else:
            self.stdout.write("\n".join(write_block(monster, style, tags) for monster, _, tags in read), ending="")
        if unread := len(readings) - len(read):
            raise CommandError(f"{unread:,} of {len(readings):,} stat blocks could not be read.")

    def _report(self, reading: Reading, message: str) -> None:
        self.stderr.write(f"Line {reading.line}, {reading.name}: {message}")
