"""Where an expedition's counter of dungeon turns stands."""

from typing import NamedTuple

from bestiary.models import Entry, LibraryListing, Listing
from campaigns.access import Seat
from characters.models import Item
from characters.queries.rulebook import rulebook_of
from rules.fights.dungeon import Delve, Timer, burn_time, creatures_named
from training.models import Delving, Expedition

RECENT = 5


class Counter(NamedTuple):
    """As one seat may see it."""

    delve: Delve
    timers: list[Timer]
    time: str
    rest_is_due: bool
    recent: list[Delving]
    creatures: list[str]  # that the latest wandering check names
    tables: list[tuple[str, str]]

    @property
    def wandering(self) -> Delving | None:
        return next((each for each in self.recent if each.wanderers), None)


def latest_delving(expedition: Expedition) -> Delving | None:
    return expedition.delvings.filter(voided=False).last()


def delve_of(expedition: Expedition) -> Delve:
    """A new one draws on a table of wandering monsters, if the campaign has one by that name."""
    if latest := latest_delving(expedition):
        return latest.delve
    tables = rulebook_of(expedition.campaign).random_tables
    return Delve(table=next((key for key, each in tables.items() if "wander" in each.name.casefold()), ""))


def counter_of(seat: Seat, expedition: Expedition) -> Counter:
    delve, book = delve_of(expedition), rulebook_of(seat.campaign)
    times = delve.time(book.options), delve.rest_is_due(book.options)
    if not seat.is_referee:
        timers = [Timer(each.name, each.left, each.light) for each in delve.timers if not each.secret]
        return Counter(Delve(delve.turn, timers=tuple(timers)), timers, *times, [], [], [])
    recent = list(expedition.delvings.filter(voided=False).order_by("-pk")[:RECENT])
    text = next((each.wanderers for each in recent if each.wanderers), "")
    creatures = [f"{heads} × {entry}" for entry, heads in wanderers_in(seat, text)] if text else []
    tables = [(key, each.name) for key, each in book.random_tables.items() if each.rows and not each.retired]
    return Counter(delve, list(delve.timers), *times, recent, creatures, tables)


def wanderers_in(seat: Seat, text: str) -> list[tuple[Entry, int]]:
    """The listings that a table's result names, with how many. The library stands in for what the campaign lacks."""
    entries: dict[str, Entry] = {each.name: each for each in LibraryListing.objects.only("name")}
    entries |= {each.name: each for each in Listing.objects.filter(campaign=seat.campaign).only("name")}
    return [(entries[name], heads) for name, heads in creatures_named(text, entries).items()]


def lights_of(seat: Seat, expedition: Expedition) -> list[Item]:
    carried = Item.objects.filter(character__absences__expedition=expedition, carried=True, quantity__gt=0)
    items = carried.select_related("character").distinct().order_by("character__search_name", "pk")
    return [item for item in items if burn_time(item.name, seat.campaign.options)]
