import gc
import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from campaigns.rule_files import RULES_METAVAR, rules_named
from campaigns.text import read_input
from characters.rosters.entries import Entry
from characters.rosters.files import MAX_BYTES
from characters.rosters.preview import shown_armour_class, shown_attacks, shown_gear
from characters.rosters.reader import read_file
from rules.basics.errors import RuleError
from rules.book.rulebook import build_rulebook
from rules.book.rulesets import DEFAULT
from rules.character.gear import Gear, armour_figures
from rules.character.sheet import Sheet
from rules.downtime.summary import sheet_summary


class Command(BaseCommand):
    help = "Reads a roster (CSV, TSV, xlsx or ods), and prints the sheets. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="the roster, or - for standard input")
        parser.add_argument("--rules", metavar=RULES_METAVAR, default=DEFAULT, help=f"default: {DEFAULT}")
        parser.add_argument("--json", action="store_true", help="print a JSON list, with one sheet to a line")

    def run_from_argv(self, argv: list[str]) -> None:
        gc.disable()  # one short run that keeps all it makes, so collecting is time lost
        super().run_from_argv(argv)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            key, house_rules = rules_named(options["rules"])
            book = build_rulebook(key, house_rules=house_rules)
            roster = read_file(read_input(options["file"], MAX_BYTES), book)
        except RuleError as error:
            raise CommandError(str(error)) from None
        for remark in roster.remarks:
            self.stderr.write(f"Note: {remark}")
        if roster.problems:
            *others, last = map(str, roster.problems)
            for problem in others:
                self.stderr.write(problem)
            raise CommandError(last)
        sheets = ((entry, Sheet(book, entry.totals)) for entry in roster.entries)
        if options["json"]:
            lines = (json.dumps(_as_json(*each), ensure_ascii=False) for each in sheets)
            self.stdout.write("[\n" + ",\n".join(lines) + "\n]")
        else:
            self.stdout.write("\n\n".join(_as_text(*each) for each in sheets))


def _as_json(entry: Entry, sheet: Sheet) -> dict[str, Any]:
    return sheet_summary(entry.name, sheet) | {
        "armour_class": armour_figures(sheet, entry.gear)["armour_class"].value,
        "player": entry.fields.get("player_name", ""),
        "gear": [_item_as_json(item) for item in entry.gear],
        "notes": entry.fields.get("notes", ""),
    }


def _item_as_json(item: Gear) -> dict[str, Any]:
    charges = {"charges": item.charges} if item.charges else {}
    return {"name": item.name, "quantity": item.quantity, "kind": item.kind, "damage": item.damage} | charges


def _as_text(entry: Entry, sheet: Sheet) -> str:
    summary, attributes = sheet_summary(entry.name, sheet), sheet.rulebook.ruleset.attributes
    armour = armour_figures(sheet, entry.gear)
    combat = [f"{figure.name} {figure.shown}" for figure in (*sheet.combat.values(), *armour.values())]
    if sheet.rulebook.descends:
        combat.append(f"descending AC {shown_armour_class(sheet, entry.gear)}")
    hit_points = f"{sheet.hit_points}/{sheet.max_hit_points} hp{' (half of each die)' if entry.flat else ''}"
    lines = {
        "Scores": [f"{label} {sheet.score(key)} ({sheet.modifier(key):+})" for key, label in attributes.items()],
        "Combat": combat,
        "Attacks": shown_attacks(sheet, entry.gear),
        "Saves": [f"{save.name} {save.value}" for save in sheet.saves.values()],
        "Skills": [f"{held.skill.name} {held.shown}" for held in sheet.skills if held.level != 1],
        "Per day": [f"{name} {'/'.join(map(str, slots))}" for name, slots in summary["spells_per_day"].items()],
        "Spells": summary["spells"],
        "Gear": shown_gear(entry.gear),
        "Training": [
            f"{name} {goal['dice']}d6 ≤ {goal['target']} ({goal['chance']:.0%})"
            for name, goal in summary["training"].items()
            if summary["skills"].get(name) != 1
        ],
    }
    head = f"{entry.name}: {sheet.class_line}, {hit_points}, {sheet.xp:,} XP, {sheet.rulebook.money.show(sheet.purse)}"
    return "\n".join([head, *(f"  {label:<9}{', '.join(parts)}" for label, parts in lines.items() if parts)])
