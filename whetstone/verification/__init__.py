"""Checks what a campaign keeps for speed, and what each turn wrote, against its history. Nothing is changed."""

from collections.abc import Iterator

from campaigns.models import Campaign
from whetstone.archive.database import snapshot
from whetstone.verification.sheets import sheet_faults
from whetstone.verification.turns import turn_faults


def faults_in(campaign_id: int) -> Iterator[str]:
    """Read as of one moment, so that play can go on meanwhile."""
    with snapshot():
        for campaign in Campaign.objects.filter(pk=campaign_id):
            for check in (sheet_faults, turn_faults):
                for fault in check(campaign):
                    yield " ".join(f"{campaign} (campaign {campaign.pk}): {fault}".split())
