from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from django.db.models import QuerySet

from bestiary.models import Entry, Listing
from bestiary.models.listings import split_tags
from bestiary.statblocks.styles import Style, style_of
from bestiary.statblocks.writer import write_block
from campaigns.access import Seat
from rules.book.rulebook import Rulebook
from rules.monsters.averages import Averages, averages_of
from rules.monsters.in_play import Stat, attack_stat, has_listed_saves, save_stats, stat_rows
from rules.monsters.listing import Monster

AnyEntry = TypeVar("AnyEntry", bound=Entry)


class Block(NamedTuple):
    """A listing at one number of Hit Dice, as pages show it."""

    source: Monster
    creature: Monster
    rows: list[list[Stat]]
    style: Style
    tags: Sequence[str] = ()

    @property
    def compact_text(self) -> str:
        return write_block(self.creature, self.style, self.tags)

    @property
    def generic_text(self) -> str:
        return write_block(self.source, self.style, self.tags) if self.source.generic else ""


def block_of(monster: Monster, hd: int | None, book: Rulebook, averages: Averages, tags: Sequence[str] = ()) -> Block:
    creature = monster.at(monster.hd_low if hd is None else hd, averages)
    return Block(monster, creature, stat_rows(creature, book), style_of(book), tags)


def average_rows(book: Rulebook) -> list[list[Stat]]:
    """The usual figures for each number of Hit Dice, as the game uses them."""
    averages, rows = averages_of(book), []
    for hd, row in averages.rows.items():
        if has_listed_saves(book):
            figures = [Stat("Attack and Power", f"{row.modifier:+}"), Stat("Initiative", str(row.initiative))]
            figures += [Stat(f"{quality.title()} save", str(number)) for quality, number in row.saves.items()]
        else:
            monster = Monster("", hd, hd).at(hd, averages)
            figures = [attack_stat(monster, book), *save_stats(monster, book)]
        hit_points = Stat("Hit points", f"{row.hit_points:g}")
        rows.append([Stat("HD", str(hd)), hit_points, *figures, Stat("Damage", row.damage)])
    return rows


def visible_listings(seat: Seat) -> QuerySet[Listing]:
    listings = Listing.objects.filter(campaign=seat.campaign)
    return listings if seat.is_referee else listings.filter(revealed=True)


def matching(entries: QuerySet[AnyEntry], *, q: str = "", hd: int | None = None, tag: str = "") -> QuerySet[AnyEntry]:
    """By name. Every word of `q` is in the name, in any order, as books write `Bear, Cave`."""
    for word in q.casefold().split():
        entries = entries.filter(search_name__contains=word)
    if hd is not None:
        entries = entries.filter(hd_low__lte=hd, hd_high__gte=hd)
    if tag:
        entries = entries.filter(tags__contains=f",{tag},")
    return entries.order_by("search_name", "pk")


def tags_in(entries: QuerySet[AnyEntry]) -> list[str]:
    return sorted({tag for tags in entries.values_list("tags", flat=True).distinct() for tag in split_tags(tags)})


def fingerprints_in(entries: QuerySet[AnyEntry]) -> set[str]:
    return {entry.fingerprint for entry in entries.only("figures").iterator()}
