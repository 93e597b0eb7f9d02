from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from whetstone.archive.backup import write_backup
from whetstone.archive.files import terminal_progress, whole_file
from whetstone.startup import require_current


class Command(BaseCommand):
    help = "Writes the whole site to one file, also while it is in use."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        require_current()
        with terminal_progress() as progress, whole_file(file) as out:
            rows = write_backup(out, progress)
        self.stderr.write(f"Backed up {rows:,} rows to {file}", self.style.SUCCESS)
