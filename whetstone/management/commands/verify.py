from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaigns.models import Campaign
from rules.basics.words import counted
from whetstone.startup import require_current
from whetstone.storage import check_file
from whetstone.verification import faults_in


class Command(BaseCommand):
    help = "Checks every sheet, purse, turn and clock against the history, also while the site is in use."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign", type=int, nargs="?", help="its id; without one, all are checked")

    def handle(self, *, campaign: int | None, **options: Any) -> str:
        require_current()
        check_file(thorough=True)
        campaigns = Campaign.objects.all() if campaign is None else Campaign.objects.filter(pk=campaign)
        ids = list(campaigns.order_by("pk").values_list("pk", flat=True))
        if campaign is not None and not ids:
            raise CommandError(f"There is no campaign {campaign}.")
        faults = 0
        for campaign_id in ids:
            for fault in faults_in(campaign_id):
                self.stdout.write(fault)
                faults += 1
        checked = counted(len(ids), "campaign")
        if faults:
            raise CommandError(f"Found {counted(faults, 'fault')} in {checked}. Nothing was changed.")
        return f"Checked {checked}: every sheet, purse, turn and clock agrees with the history."
