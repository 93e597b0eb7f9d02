"""The backups that `serve` keeps by itself: one for each of the latest days on which it ran."""

import logging
import shutil
import time

from django.conf import settings
from django.db import connection
from django.utils import timezone

from campaigns.models import Campaign
from whetstone.archive.backup import write_backup
from whetstone.archive.files import whole_file
from whetstone.storage import trouble_in

EVERY = 60 * 60  # seconds

log = logging.getLogger(__name__)


def keep_backing_up(kept: int) -> None:
    time.sleep(2)  # the workers start first
    while True:
        try:
            back_up_today(kept)
        except Exception as error:
            log.error(
                "Today's backup was not made. %s", trouble.for_the_admin if (trouble := trouble_in(error)) else error
            )
        finally:
            connection.close()
        time.sleep(EVERY)


def back_up_today(kept: int) -> None:
    """An empty site is not backed up, so that one which has lost its file does not push its good backups out."""
    if not Campaign.objects.exists():
        return
    (folder := settings.DATA / "backups").mkdir(mode=0o700, exist_ok=True)
    with whole_file(folder / f"whetstone-{timezone.now():%Y-%m-%d}.backup") as file:
        write_backup(file)
    for old in sorted(folder.glob("whetstone-????-??-??.backup"))[:-kept]:
        old.unlink()
    for draft in folder.glob(".whetstone-*"):  # of a server that was stopped in the midst of one
        shutil.rmtree(draft, ignore_errors=True)
