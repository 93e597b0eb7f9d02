from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from campaigns.access import Seat
from campaigns.bulk import update_instances
from campaigns.models import Campaign, FormerName
from campaigns.prose import name_key, picture_key
from campaigns.services.locking import lock_campaign
from notebook.models import Page
from notebook.queries.pages import pictures_named, visible_pages
from notebook.services.pages import as_version, check_room, index_pages, keep_version, tidy
from notebook.vault import Note

BATCH = 100


class Imported(NamedTuple):
    added: int
    replaced: int
    passed_over: list[str]  # titles that were taken


@transaction.atomic
def import_notes(
    *,
    seat: Seat,
    notes: Sequence[Note],
    reveal: bool = False,
    replace: bool = False,
    tell: Callable[[float], None] = lambda share: None,
) -> Imported:
    """All or nothing. A page that is replaced keeps its old text as a version, and is never revealed by that."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    taken = dict(visible_pages(seat).order_by("-pk").values_list("key", "pk"))
    new = [note for note in notes if name_key(note.title) not in taken]
    old = [note for note in notes if name_key(note.title) in taken]
    check_room(seat, len(new))
    for start in range(0, len(new), BATCH):
        tell(start / len(notes))
        batch = new[start : start + BATCH]
        pages = [_filled(seat, Page(campaign=campaign, secret=not reveal), note) for note in batch]
        _finish(Page.objects.bulk_create(pages), batch)
    for number, note in enumerate(old if replace else (), len(new)):
        tell(number / len(notes))
        page = Page.objects.get(pk=taken[name_key(note.title)])
        before = as_version(page)
        _filled(seat, page, note)
        page.secret |= before.secret
        # A file without comments may be a player's copy, and must not wipe the referee's part.
        page.referee_text = page.referee_text or before.referee_text
        page.save()
        page.pictures.filter(name__in=note.pictures).delete()
        keep_version(before, page)
        _finish([page], [note])
    known = set(campaign.former_names.filter(kind="page").values_list("was", flat=True))
    aliases = {name_key(alias): name_key(note.title) for note in notes for alias in note.aliases}
    FormerName.objects.bulk_create(
        FormerName(campaign=campaign, kind="page", was=was, now=now)
        for was, now in aliases.items()
        if was != now and was not in known and "\0" not in was
    )
    return Imported(len(new), len(old) if replace else 0, [] if replace else [note.title for note in old])


def reindex(campaign: Campaign) -> None:
    """For pages that came without their index, in a campaign that is new."""
    pages = campaign.pages.iterator(BATCH)
    while batch := list(islice(pages, BATCH)):
        for page in batch:
            tidy(page)
        update_instances(Page, batch, ["title", "key", "tags"])
        index_pages(batch)


def _filled(seat: Seat, page: Page, note: Note) -> Page:
    page.title, page.text, page.referee_text, page.tags = note.title, note.text, note.referee_text, ",".join(note.tags)
    page.secret = page.secret if note.secret is None else note.secret
    page.players_write |= note.players_write
    page.by, page.saved = seat.user, timezone.now()
    tidy(page)
    return page


def _finish(pages: Sequence[Page], notes: Sequence[Note]) -> None:
    index_pages(pages)
    for page, note in zip(pages, notes, strict=True):
        shown = pictures_named(page.text) if note.pictures else set()
        for name, content in note.pictures.items():
            page.pictures.create(name=name, content=content, secret=picture_key(name) not in shown)
