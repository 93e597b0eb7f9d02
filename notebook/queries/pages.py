import json
import zlib
from collections import Counter

from django.db.models import Count, QuerySet

from bestiary.models.listings import split_tags
from campaigns.access import Seat
from campaigns.prose import links_in, name_key, picture_key, words_in
from notebook.models import Mention, Page, Picture, Version, Wording, Writing


def visible_pages(seat: Seat, *, deleted: bool = False) -> QuerySet[Page]:
    """Only a referee sees those that are deleted."""
    pages = Page.objects.filter(campaign=seat.campaign, deleted=deleted)
    return pages if seat.is_referee else pages.filter(secret=False, deleted=False).defer("referee_text")


def may_write(seat: Seat, page: Page) -> bool:
    return seat.is_referee or page.players_write


def visible_versions(seat: Seat, page: Page) -> QuerySet[Version]:
    """Newest first. Players see only those that were theirs to change, as the referee may have struck a secret out."""
    versions = page.versions.select_related("by").order_by("-pk")
    return versions if seat.is_referee else versions.filter(secret=False, players_write=True).defer("referee_text")


def visible_pictures(seat: Seat, page: Page) -> list[Picture]:
    shown, pictures = pictures_named(page.text), page.pictures.defer("content").order_by("pk")
    return [each for each in pictures if seat.is_referee or (picture_key(each.name) in shown and not each.secret)]


def pictures_named(text: str) -> set[str]:
    return {picture_key(link.name) for link in links_in(text) if link.embeds}


def version_of(seat: Seat, page: Writing) -> int:
    """Of what the seat can read, so that a change to the referee's part neither shows nor stops a player."""
    hidden = (page.referee_text, page.secret, page.players_write) if seat.is_referee else ()
    return zlib.crc32(json.dumps([page.title, page.text, page.tags, *hidden]).encode())


def tag_counts(pages: QuerySet[Page]) -> list[tuple[str, int]]:
    counts = Counter[str]()
    for tags, count in pages.order_by().values_list("tags").annotate(Count("pk")):
        counts.update(dict.fromkeys(split_tags(tags), count))
    return sorted(counts.items(), key=lambda each: (-each[1], each[0]))


def wording_of(page: Page) -> Wording:
    told = words_in(f"{page.title} {page.tags} {page.text}")
    known = dict.fromkeys([*told, *words_in(page.referee_text)])
    heading = "".join(f" {word}" for word in words_in(page.title))
    return Wording(page=page, heading=heading, known=" ".join(known), told=" ".join(told))


def mentions_of(page: Page) -> list[Mention]:
    parts = (page.referee_text, True), (page.text, False)
    named = {name_key(link.name): secret for text, secret in parts for link in links_in(text)}
    return [Mention(page=page, key=key, secret=secret) for key, secret in named.items()]
