"""Files that earlier releases wrote. Every later release must open them, so a released one is never remade.

To add those of a new format version: `WRITE_FIXTURES=1 scripts/test tests/site/test_old_files.py`.
"""

import json
import os
from pathlib import Path

import pytest

from campaigns.models import Campaign
from characters.models import HouseSkill
from tests.cast import PASSWORD
from tests.site.played import next_month, play, referee_of, sheets
from training.services.turns import undo_turn
from whetstone.archive import backup, export, importing, parts

RELEASES = Path(__file__).parent / "releases"
# What a sheet must still say. Later releases may add to a summary.
FIGURES = ("name", "classes", "scores", "hit_points", "max_hit_points", "silver", "saves", "attack", "skills")


def figures(campaign):
    return [{key: sheet[key] for key in FIGURES} for sheet in sheets(campaign)]


if os.environ.get("WRITE_FIXTURES"):

    def test_write_this_releases_files(table):
        play(table)
        folder = RELEASES / f"version-{parts.VERSION}"
        folder.mkdir(exist_ok=True)
        with (folder / "campaign.json").open("wb") as file:
            export.export_campaign(table.campaign.pk, file)
        with (folder / "character.json").open("wb") as file:
            export.export_character(table.seat(table.player), table.osric.pk, file)
        with (folder / "site.backup").open("wb") as file:
            assert backup.write_backup(file)
        (folder / "sheets.json").write_text(json.dumps(figures(table.campaign), indent=1) + "\n")


@pytest.fixture(params=range(1, parts.VERSION + 1))
def release(request):
    return RELEASES / f"version-{request.param}"


def check_it_plays_on(campaign, release):
    assert (HouseSkill.objects.count(), "Sailing" in campaign.house_rules.layer) == (0, True)
    assert figures(campaign) == json.loads((release / "sheets.json").read_text())
    undo_turn(seat=referee_of(campaign), void_dependents=True)
    next_month(referee_of(campaign).campaign)
    assert Campaign.objects.get(pk=campaign.pk).day == 14 + 28


def test_an_old_campaign_export_opens(table, release):
    with (release / "campaign.json").open("rb") as file:
        check_it_plays_on(importing.import_campaign(user=table.stranger, file=file), release)


def test_an_old_character_export_opens(table, release):
    with (release / "character.json").open("rb") as file:
        importing.import_character(seat=table.seat(), file=file)
    assert figures(table.campaign)[0] in json.loads((release / "sheets.json").read_text())


def test_an_old_backup_opens(committed_db, client, release):
    with (release / "site.backup").open("rb") as file:
        backup.restore_backup(file)
    check_it_plays_on(Campaign.objects.get(name="The Salt Marches"), release)
    assert client.post("/sign-in", {"username": "referee", "password": PASSWORD}).status_code == 302
