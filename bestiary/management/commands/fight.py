import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from bestiary.statblocks import reader
from bestiary.statblocks.armour import SYSTEMS
from bestiary.statblocks.styles import style_of
from campaigns.rule_files import RULES_METAVAR, rules_named
from campaigns.text import read_input
from characters.rosters.files import MAX_BYTES
from characters.rosters.reader import read_file
from rules.basics.dice import Expression, RandomDice
from rules.basics.errors import RuleError, about
from rules.basics.words import counted
from rules.book.rulebook import Rulebook, build_rulebook
from rules.book.rulesets import DEFAULT
from rules.character.sheet import Sheet
from rules.fights.effects import suggested_riders
from rules.fights.fighters import Adventurer
from rules.fights.joining import AddBand, ChooseParty
from rules.fights.state import Combatant, State
from rules.fights.step import step
from rules.monsters.averages import averages_of
from rules.monsters.listing import Monster


class Command(BaseCommand):
    help = "Simulates a roster's fight against the monsters in a file. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("roster", metavar="ROSTER", help="as for `whetstone roster`")
        parser.add_argument("monsters", metavar="MONSTERS", help="as for `whetstone monsters`")
        parser.add_argument("--rules", metavar=RULES_METAVAR, default=DEFAULT, help=f"default: {DEFAULT}")
        parser.add_argument("--count", type=int, default=1, metavar="N", help="how many of each monster; default: 1")
        parser.add_argument("--hd", type=int, metavar="N", help="for generic listings; default: their lowest")
        parser.add_argument("--ac-system", choices=SYSTEMS, help="how to read a bare AC where the block does not say")
        parser.add_argument("--runs", type=int, default=10_000, metavar="N", help="default: 10,000")
        parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same estimate")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        from rules.fights.sampler import sample  # `whetstone help` loads every command, and need not load NumPy

        try:
            key, house_rules = rules_named(options["rules"])
            book, dice = build_rulebook(key, house_rules=house_rules), RandomDice(0)
            state, _ = step(State(book), ChooseParty((), self._party(options["roster"], book)), dice)
            for monster in self._monsters(options["monsters"], options["ac_system"], book):
                state, _ = step(state, AddBand(monster, Expression(bonus=options["count"]), options["hd"]), dice)
            survival = sample(state, options["runs"], abs(options["seed"]))
        except RuleError as error:
            raise CommandError(str(error)) from None
        if options["json"]:
            self.stdout.write(json.dumps(survival._asdict() | {"error": survival.error}))
            return
        self.stdout.write(
            f"The party wins  {survival.party_wins:6.1%}\n"
            f"Someone down    {survival.any_down:6.1%}\n"
            f"Someone dead    {survival.any_dead:6.1%}\n"
            f"Rounds          {survival.mean_rounds:5.1f}\n"
            f"From {counted(survival.runs, 'fight')}, within {survival.error:.1%} either way. "
            "Spells, items, stances, conditions and surprise are left out."
        )

    def _party(self, name: str, book: Rulebook) -> list[Combatant]:
        with about(name):
            roster = read_file(read_input(name, MAX_BYTES), book)
            if roster.problems:
                raise RuleError(str(roster.problems[0]))
        return [
            Combatant(0, entry.name, Adventurer(Sheet(book, entry.totals), entry.gear), book, character=number)
            for number, entry in enumerate(roster.entries, 1)
        ]

    def _monsters(self, name: str, ac_system: str | None, book: Rulebook) -> list[Monster]:
        with about(name):
            text = reader.decode(read_input(name, reader.MAX_BYTES))
            readings = reader.read_text(text, averages_of(book), ac_system, style_of(book)).readings
            if not readings:
                raise RuleError(reader.NONE_FOUND)
            for reading in readings:
                if reading.monster is None:
                    advice = f" Choose with --ac-system {'|'.join(SYSTEMS)}." if reading.asks_ac_system else ""
                    raise RuleError(f"line {reading.line}, {reading.name}: {reading.problem}{advice}")
                unconfirmed = (f"left out: {each}" for each in suggested_riders(book, reading.monster))
                for warning in (*reading.warnings, *unconfirmed):
                    self.stderr.write(f"Line {reading.line}, {reading.name}: warning: {warning}")
        return [reading.monster for reading in readings if reading.monster]
