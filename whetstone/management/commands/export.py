from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaigns.models import Campaign
from whetstone.archive.export import export_campaign
from whetstone.archive.files import terminal_progress, whole_file
from whetstone.startup import require_current


class Command(BaseCommand):
    help = "Writes one campaign as JSON, with the referee's secrets and without accounts or links."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign_id", metavar="ID", type=int, help="the number after /c/ in its address")
        parser.add_argument("file", type=Path)

    def handle(self, *, campaign_id: int, file: Path, **options: Any) -> None:
        require_current()
        campaign = Campaign.objects.filter(pk=campaign_id).first()
        if campaign is None:
            known = ", ".join(f"{each.pk} ({each})" for each in Campaign.objects.order_by("pk")[:20])
            raise CommandError(f"There is no campaign {campaign_id}. This site has: {known or 'none'}.")
        with terminal_progress() as progress, whole_file(file) as out:
            export_campaign(campaign_id, out, progress)
        self.stderr.write(f"Exported {campaign} to {file}", self.style.SUCCESS)
