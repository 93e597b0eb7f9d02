from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import transaction

from campaigns.services.accounts import user_or_new
from whetstone.archive.files import terminal_progress
from whetstone.archive.importing import import_campaign
from whetstone.startup import migrate_first


class Command(BaseCommand):
    help = "Adds an exported campaign to this site as a new one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--user", required=True, metavar="NAME", help="its referee, who is created if missing")

    def handle(self, *, file: Path, user: str, **options: Any) -> None:
        with file.open("rb") as export, terminal_progress() as progress:
            migrate_first()
            with transaction.atomic():
                referee, password = user_or_new(user)
                campaign = import_campaign(user=referee, file=export, progress=progress)
        self.stdout.write(f"Imported {campaign} as campaign {campaign.pk}, refereed by {referee.username}.")
        if password:
            self.stdout.write(f"The new account's password is {password}")
