from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from whetstone.archive.backup import restore_backup
from whetstone.archive.files import terminal_progress
from whetstone.startup import migrate_first
from whetstone.storage import damaged_file_set_aside


class Command(BaseCommand):
    help = "Fills an empty site from a backup, which may come from either kind of database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="discard all that the site holds now")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        setting_aside = damaged_file_set_aside() if replace else nullcontext()
        with file.open("rb") as backup, terminal_progress() as progress, setting_aside as aside:
            migrate_first()
            rows = restore_backup(backup, replace=replace, progress=progress)
        if aside:
            self.stdout.write(f"The damaged database file is kept as {aside}")
        self.stdout.write(f"Restored {rows:,} rows. Everyone signs in again, with the passwords in the backup.")
