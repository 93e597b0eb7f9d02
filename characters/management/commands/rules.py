from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from campaigns.rule_files import RULES_METAVAR, rules_named
from rules.book.files import write_ruleset
from rules.book.rulebook import laid_ruleset


class Command(BaseCommand):
    help = "Checks a ruleset, and prints it whole as a rules file. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("rules", metavar=RULES_METAVAR, help="a shipped game, a file, or - for standard input")

    def handle(self, *, rules: str, **options: Any) -> str:
        key, house_rules = rules_named(rules)
        return write_ruleset(laid_ruleset(key, None, house_rules))
