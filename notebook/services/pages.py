"""Writing in the notebook. What a page said before is kept as a version, and a deleted page can be brought back."""

import re
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from bestiary.models.listings import join_tags, split_tags
from campaigns.access import Seat
from campaigns.bulk import insert_instances
from campaigns.prose import name_key, picture_key
from campaigns.services.locking import lock_campaign
from campaigns.services.names import note_rename
from notebook.models import (
    MAX_PAGES,
    MAX_PICTURES,
    MAX_TAGS,
    MAX_TEXT,
    MAX_TITLE,
    MAX_VERSIONS,
    NOT_IN_NAMES,
    Mention,
    Page,
    Picture,
    Version,
    Wording,
    Writing,
    picture_name,
)
from notebook.queries.pages import (
    may_write,
    mentions_of,
    pictures_named,
    version_of,
    visible_pages,
    visible_versions,
    wording_of,
)
from rules.basics.errors import Conflict, RuleError

PLAYERS_FIELDS = ("title", "text", "tags")
FIELDS = (*PLAYERS_FIELDS, "referee_text", "secret", "players_write")


class ChangedMeanwhile(Conflict):
    """Someone else has saved the page."""


@transaction.atomic
def save_page(
    *,
    seat: Seat,
    page_id: int | None = None,
    version: int | None = None,
    picture: tuple[str, bytes] | None = None,
    **values: Any,
) -> Page:
    """A referee's new page is secret unless told otherwise. A player's is the whole table's to read and change."""
    campaign = lock_campaign(seat)
    if page_id is None:
        check_room(seat, 1)
        page = Page(campaign=campaign, secret=seat.is_referee, players_write=not seat.is_referee)
    else:
        page = writable_page(seat, page_id)
    if not seat.is_referee and any(values[name] for name in values.keys() - PLAYERS_FIELDS):
        raise RuleError("Only a referee keeps secrets in the notebook. What a player writes, the whole table reads.")
    before = as_version(page)
    for name in values.keys() & (FIELDS if seat.is_referee else PLAYERS_FIELDS):
        setattr(page, name, values[name])
    tidy(page)
    if version is not None and page_id and version_of(seat, before) not in (version, version_of(seat, page)):
        raise ChangedMeanwhile(
            "Someone changed this page after you opened it, so yours is not saved yet. "
            "Copy in what you want of theirs: saving again replaces it."
        )
    if page.key != name_key(before.title) and visible_pages(seat).filter(key=page.key).exists():
        raise RuleError(f"There is a page named {page} already. Add to that one, or choose another title.")
    page.by, page.saved = seat.user, timezone.now()
    page.save()
    if picture:
        _add_picture(seat, page, *picture)
    if seat.is_referee:
        mark_secret_pictures(page)
    if page_id:
        keep_version(before, page)
    index_pages([page])
    return page


@transaction.atomic
def restore_version(*, seat: Seat, page_id: int, version_id: int) -> Page:
    """Who may read the page stays as it is, unless the words were secret then."""
    lock_campaign(seat)
    old = get_object_or_404(visible_versions(seat, writable_page(seat, page_id)), pk=version_id)
    values = {name: getattr(old, name) for name in PLAYERS_FIELDS}
    if seat.is_referee:
        values |= {"referee_text": old.referee_text} | ({"secret": True} if old.secret else {})
    return save_page(seat=seat, page_id=page_id, **values)


@transaction.atomic
def delete_page(*, seat: Seat, page_id: int, for_good: bool = False) -> None:
    """Only a page that is deleted already goes for good."""
    lock_campaign(seat)
    if for_good:
        seat.require_referee()
        visible_pages(seat, deleted=True).filter(pk=page_id).delete()
    else:
        Page.objects.filter(pk=writable_page(seat, page_id).pk).update(deleted=True)


@transaction.atomic
def bring_back(*, seat: Seat, page_id: int) -> Page:
    seat.require_referee()
    page = get_object_or_404(lock_campaign(seat).pages, pk=page_id)
    if page.deleted and visible_pages(seat).filter(key=page.key).exists():
        raise RuleError(f"Another page is named {page} now. Rename that one first.")
    page.deleted = False
    page.save(update_fields=["deleted"])
    return page


@transaction.atomic
def remove_picture(*, seat: Seat, page_id: int, picture_id: int) -> None:
    seat.require_referee()
    get_object_or_404(lock_campaign(seat).pages, pk=page_id).pictures.filter(pk=picture_id).delete()


def writable_page(seat: Seat, page_id: int) -> Page:
    page = get_object_or_404(visible_pages(seat), pk=page_id)
    if not may_write(seat, page):
        raise PermissionDenied(f"Only a referee can change {page}.")
    return page


def check_room(seat: Seat, more: int) -> None:
    if seat.campaign.pages.count() + more > MAX_PAGES:
        raise RuleError(f"A notebook has at most {MAX_PAGES:,} pages, with those that are deleted but not for good.")


def tidy(page: Page) -> None:
    """Puts what was typed into the form in which it is stored, or refuses it."""
    page.title = " ".join(page.title.split())
    page.key = name_key(page.title)
    page.tags = join_tags(split_tags(page.tags.replace("#", ",")))
    if not page.key or len(page.title) > MAX_TITLE or page.title != page.title.translate(NOT_IN_NAMES):
        raise RuleError(f"A title has 1 to {MAX_TITLE} characters, and no [, ] or |, which a link could not hold.")
    if len(page.text) + len(page.referee_text) > MAX_TEXT:
        raise RuleError(f"A page has at most {MAX_TEXT:,} characters, and {page} has more. Split it in two.")
    if len(page.tags) > MAX_TAGS:
        raise RuleError(f"A page's tags come to at most {MAX_TAGS} characters, and those of {page} to more.")
    if re.search(r"[\0\ud800-\udfff]", page.title + page.text + page.referee_text + page.tags):
        raise RuleError("A page cannot hold a null or broken character.")


def as_version(page: Page) -> Version:
    return Version(page=page, **{field.attname: getattr(page, field.attname) for field in Writing._meta.fields})


def keep_version(before: Version, page: Page) -> None:
    note_rename(page.campaign, "page", before.title, page.title)
    if any(getattr(before, name) != getattr(page, name) for name in (*PLAYERS_FIELDS, "referee_text")):
        before.save()
        page.versions.filter(
            pk__in=list(page.versions.order_by("-pk").values_list("pk", flat=True)[MAX_VERSIONS:])
        ).delete()
    if page.secret and not before.secret:
        # What was taken back from the players must not return to them with the page.
        page.versions.update(players_write=False)


def mark_secret_pictures(page: Page) -> None:
    shown = pictures_named(page.text)
    for picture in page.pictures.defer("content"):
        if picture.secret == (picture_key(picture.name) in shown):
            page.pictures.filter(pk=picture.pk).update(secret=not picture.secret)


def index_pages(pages: Sequence[Page]) -> None:
    for model in (Wording, Mention):
        model._default_manager.filter(page__in=pages).delete()
    Wording.objects.bulk_create(map(wording_of, pages))
    insert_instances(Mention, [mention for page in pages for mention in mentions_of(page)])


def _add_picture(seat: Seat, page: Page, file_name: str, content: bytes) -> None:
    """It goes at the end of the text, unless the page already names it."""
    taken = list(page.pictures.values_list("name", flat=True))
    if len(taken) >= MAX_PICTURES:
        raise RuleError(f"A page has at most {MAX_PICTURES} pictures.")
    picture = Picture.objects.create(page=page, name=picture_name(file_name, taken), content=content)
    if picture_key(picture.name) not in pictures_named(f"{page.text}\n{page.referee_text if seat.is_referee else ''}"):
        page.text = f"{page.text}\n\n![[{picture.name}]]".strip()
        tidy(page)
        page.save(update_fields=["text"])
