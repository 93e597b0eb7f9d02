"""Keeping a campaign's bestiary. Only a referee does."""

from collections.abc import Collection, Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from bestiary.models import LibraryListing, Listing
from bestiary.queries.listings import fingerprints_in
from campaigns.access import Seat
from campaigns.models import Secrecy
from campaigns.services.locking import lock_campaign, next_version
from campaigns.services.names import note_rename
from characters.services.recorder import BATCH, open_recorder
from rules.basics.dice import Dice
from rules.fights.effects import with_riders
from rules.monsters.averages import averages_of
from rules.monsters.listing import Monster


@transaction.atomic
def save_listing(
    *, seat: Seat, listing_id: int | None, monster: Monster, tags: Iterable[str], version: int | None = None
) -> Listing:
    """A new listing is secret."""
    seat.require_referee()
    listing = Listing(campaign=lock_campaign(seat))
    if listing_id is not None:
        listing = get_object_or_404(seat.campaign.listings, pk=listing_id)
        next_version(listing, version)
        note_rename(seat.campaign, "listing", listing.name, monster.name)
    listing.describe(monster, tags)
    listing.save()
    return listing


@transaction.atomic
def add_listings(*, seat: Seat, monsters: Iterable[tuple[Monster, Iterable[str]]]) -> list[Listing]:
    """Each monster comes with its tags. One that is there already, figure for figure, is not added again."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    known = fingerprints_in(Listing.objects.filter(campaign=campaign))
    added = []
    for monster, tags in monsters:
        listing = Listing(campaign=campaign)
        listing.describe(monster, tags)
        if listing.fingerprint not in known:
            known.add(listing.fingerprint)
            added.append(listing)
    return Listing.objects.bulk_create(added, BATCH)


def copy_from_library(*, seat: Seat, entries: QuerySet[LibraryListing]) -> list[Listing]:
    return add_listings(seat=seat, monsters=[(entry.monster, entry.tag_list) for entry in entries])


@transaction.atomic
def set_riders(*, seat: Seat, listing_id: int, riders: Sequence[str]) -> None:
    listing = get_object_or_404(lock_campaign(seat).listings, pk=listing_id)
    save_listing(seat=seat, listing_id=listing_id, monster=with_riders(listing.monster, riders), tags=listing.tag_list)


@transaction.atomic
def reveal_listings(*, seat: Seat, listing_ids: Collection[int] | QuerySet[Listing], revealed: bool) -> int:
    seat.require_referee()
    return lock_campaign(seat).listings.filter(pk__in=listing_ids).update(revealed=revealed)


@transaction.atomic
def delete_listings(*, seat: Seat, listing_ids: Collection[int] | QuerySet[Listing]) -> int:
    """Encounters hold their own copies, so none of them changes."""
    seat.require_referee()
    return lock_campaign(seat).listings.filter(pk__in=listing_ids).delete()[0]


def roll_hit_points(*, seat: Seat, listing_id: int, hd: int, dice: Dice) -> int:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        monster = get_object_or_404(recorder.campaign.listings, pk=listing_id).monster
        rolled = monster.at(hd, averages_of(recorder.rulebook)).roll_hit_points(dice)
        return recorder.log(monster.name, rolled, secrecy=Secrecy.SECRET).total
