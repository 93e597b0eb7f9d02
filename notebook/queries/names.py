"""Everything that a `[[link]]` can name, as far as a seat may know of it."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.db.models.fields.json import KT
from django.urls import reverse

from bestiary.models import Encounter
from bestiary.queries.listings import visible_listings
from campaigns.access import Seat
from campaigns.prose import links_in, name_key
from characters.queries.holders import PARTY, visible_holders
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import visible_characters
from notebook.models import Mention, Page
from notebook.queries.pages import visible_pages
from training.queries.expeditions import visible_expeditions
from training.queries.forecasts import journal_entries

# Of two things with one name, a link leads to the kind that comes first here.
ROUTES = {
    "page": "page",
    "character": "sheet",
    "tutor": "tutor",
    "listing": "listing",
    "table": "table",
    "expedition": "expedition",
    "holder": "holder",
    "journal": "entry",
    "encounter": "encounter",
}
MOST_MENTIONS = 100


class Named(NamedTuple):
    kind: str
    title: str
    campaign_id: int
    id: int | str

    @property
    def url(self) -> str:
        return reverse(ROUTES[self.kind], args=[self.campaign_id, self.id])


def named_pages(seat: Seat, pages: QuerySet[Page]) -> list[Named]:
    return [Named("page", title, seat.campaign.pk, pk) for pk, title in pages.values_list("pk", "title")]


def other_names(seat: Seat) -> Iterator[Named]:
    """All but pages, which are too many to load."""
    tables = rulebook_of(seat.campaign).random_tables.values() if seat.is_referee else ()
    listed: dict[str, Iterable[tuple[int | str, str]]] = {
        "character": visible_characters(seat).values_list("pk", "name"),
        "tutor": seat.campaign.tutors.order_by("retired", "pk").values_list("pk", "name"),
        "listing": visible_listings(seat).order_by("pk").values_list("pk", "name"),
        "table": [(table.key, table.name) for table in tables],
        "expedition": visible_expeditions(seat).values_list("pk", "title"),
        "holder": visible_holders(seat).exclude(holder=PARTY).order_by("-pk").values_list("pk", "name"),
    }
    for kind, rows in listed.items():
        yield from (Named(kind, title, seat.campaign.pk, key) for key, title in rows)


def bearers(seat: Seat, keys: Collection[str]) -> dict[str, list[Named]]:
    """What has each name now, the first choice first; or else what had it once."""
    if not keys:
        return {}
    former = [each for each in seat.campaign.former_names.values_list("kind", "was", "now") if each[1] in keys]
    wanted = {*keys, *(now for _, _, now in former)}
    pages = visible_pages(seat).filter(key__in=wanted).order_by("pk")
    present: dict[str, list[Named]] = {}
    for each in (*named_pages(seat, pages), *other_names(seat)):
        if (key := name_key(each.title)) in wanted:
            present.setdefault(key, []).append(each)
    found = {key: present[key] for key in keys if key in present}
    for kind, was, now in former:
        if was not in found and (renamed := [each for each in present.get(now, ()) if each.kind == kind]):
            found[was] = renamed
    return found


def mentioned_in(seat: Seat, name: str) -> tuple[list[Named], list[Named]]:
    """What has this name, and the texts that link to it by this name or a former one."""
    key = name_key(name)
    named = bearers(seat, {key, *seat.campaign.former_names.filter(now=key).values_list("was", flat=True)})
    keys = {each for each, found in named.items() if name_key(found[0].title) == key} | {key}
    mentions = Mention.objects.filter(key__in=keys, **({} if seat.is_referee else {"secret": False}))
    pages = visible_pages(seat).filter(pk__in=mentions.values("page")).order_by("key")
    notes = (each for each, text in _linking_notes(seat) if keys & _keys_in(text))
    return named.get(key, []), [*dict.fromkeys(notes), *named_pages(seat, pages[: MOST_MENTIONS + 1])]


def _keys_in(text: str) -> set[str]:
    return {name_key(link.name) for link in links_in(text)}


def _linking_notes(seat: Seat) -> Iterator[tuple[Named, str]]:
    sources: list[tuple[str, QuerySet[Any], str, str]] = [
        ("character", visible_characters(seat), "name", "notes"),
        ("expedition", visible_expeditions(seat), "title", "recap"),
        ("journal", journal_entries(seat), "title", "text"),
        ("listing", visible_listings(seat).annotate(notes=KT("figures__notes")), "name", "notes"),
    ]
    if seat.is_referee:
        sources.append(("character", visible_characters(seat), "name", "referee_notes"))
        sources.append(("encounter", Encounter.objects.filter(campaign=seat.campaign), "name", "notes"))
    for kind, rows, title, field in sources:
        for pk, name, text in rows.filter(**{f"{field}__icontains": "[["}).values_list("pk", title, field):
            yield Named(kind, name, seat.campaign.pk, pk), text
