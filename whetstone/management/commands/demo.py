from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from campaigns.rule_files import RULES_METAVAR, rules_named
from campaigns.services.accounts import user_or_new
from characters.models.character import MAX_CHARACTERS
from rules.book.rulesets import DEFAULT
from whetstone.demo import CAST, create_sample_campaign
from whetstone.startup import migrate_first


class Command(BaseCommand):
    help = "Adds the sample campaign, with orders planned and some weeks of history."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--user", required=True, help="its referee; made, with a random password, if missing")
        parser.add_argument("--characters", type=int, default=CAST)
        parser.add_argument("--rules", metavar=RULES_METAVAR, default=DEFAULT, help=f"default: {DEFAULT}")

    def handle(self, *, user: str, characters: int, rules: str, **options: Any) -> str:
        if not 1 <= characters <= MAX_CHARACTERS:
            raise CommandError(f"A campaign holds from 1 to {MAX_CHARACTERS:,} characters.")
        ruleset, house_rules = rules_named(rules)
        migrate_first()
        with transaction.atomic():
            referee, password = user_or_new(user)
            campaign = create_sample_campaign(referee, characters, ruleset, house_rules)
        made = f"\nSign in as {referee.username} with the password {password}" if password else ""
        return f"Added {campaign} (campaign {campaign.pk}), refereed by {referee.username}.{made}"
