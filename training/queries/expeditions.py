"""Expeditions, who is on them, and what they have found and beaten."""

from collections.abc import Collection
from functools import partial
from typing import Any, NamedTuple

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet

from bestiary.models import Band, Encounter
from campaigns.access import Seat
from campaigns.models import Campaign, Turn
from characters.models import Fact
from characters.queries.dependents import dependents
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import visible_characters
from characters.rosters.items import read_item
from characters.rosters.names import Names
from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook
from rules.character.gear import Gear
from rules.character.items import counted
from rules.downtime.haul import Find, Haul
from rules.downtime.homecoming import rests_on_aftermath
from rules.monsters.experience import monster_xp, strength_of
from training.models import Absence, Expedition, Foe, Loot
from training.models.expeditions import MAX_FOES

MOST_LISTED = 10


def company_of(absence: Absence) -> QuerySet[Absence]:
    """Everyone who is booked for the same thing."""
    same = Absence.objects.filter(kind=absence.kind, title=absence.title, first_day=absence.first_day)
    same = same.filter(expedition=absence.expedition_id, character__campaign=absence.character.campaign_id)
    return same.select_related("character")


def visible_expeditions(seat: Seat) -> QuerySet[Expedition]:
    """The latest first. Players see those on which anyone goes whom they can see."""
    expeditions = Expedition.objects.filter(campaign=seat.campaign).order_by("-first_day", "-pk")
    if seat.is_referee:
        return expeditions
    return expeditions.filter(Exists(_visible_absences(seat).filter(expedition=OuterRef("pk"))))


def with_heads(seat: Seat, expeditions: QuerySet[Expedition]) -> QuerySet[Any]:
    """Each with how many `heads` the seat sees on it, and their `last_day`."""
    seen = Q() if seat.is_referee else Q(members__character__hidden=False, members__character__approved=True)
    heads, last_day = Count("members", filter=seen), Max("members__last_day", filter=seen)
    return expeditions.defer("recap").annotate(heads=heads, last_day=last_day)


def unsettled(seat: Seat) -> list[Any]:
    return seat.read(_unsettled)[::-1]


def _unsettled(seat: Seat) -> QuerySet[Any]:
    return with_heads(seat, visible_expeditions(seat).filter(revision=None))[:MOST_LISTED]


def members_of(seat: Seat, expedition: Expedition) -> list[Absence]:
    members = _visible_absences(seat).filter(expedition=expedition.pk or 0).select_related("character", "heir")
    return list(members.order_by("character__search_name", "pk"))


def _visible_absences(seat: Seat) -> QuerySet[Absence]:
    return Absence.objects.filter(character__in=visible_characters(seat))


def loot_of(seat: Seat, expedition: Expedition) -> list[Loot]:
    loot = Loot.objects.filter(expedition=expedition.pk or 0).select_related("taker").order_by("-is_coin", "pk")
    return list(loot if seat.is_referee else loot.defer("true_nature"))


def gear_in(book: Rulebook, loot: Loot) -> Gear:
    return read_item(loot.name, Names(book))._replace(quantity=loot.quantity, worth=loot.worth)


def loot_name(book: Rulebook, loot: Loot) -> str:
    return loot.name if loot.is_coin else counted(gear_in(book, loot).name, loot.quantity)


def fights_of(campaign: Campaign, expedition: Expedition) -> QuerySet[Encounter]:
    """Until it is settled, every fight of its members since they left that no other expedition has counted."""
    own = Q(pk__in=Foe.objects.filter(expedition=expedition.pk or 0).exclude(encounter=None).values("encounter"))
    if expedition.settled:
        return campaign.encounters.filter(own).order_by("pk")
    party = Absence.objects.filter(expedition=expedition.pk or 0).values("character")
    fought = campaign.encounters.filter(day__gte=min(expedition.first_day, campaign.day)).exclude(stage="prepared")
    later = Absence.objects.filter(character__in=party, kind=Absence.Kind.ADVENTURE, first_day__gt=expedition.first_day)
    if (next_outing := later.aggregate(day=Min("first_day"))["day"]) is not None:
        fought = fought.filter(day__lt=next_outing)
    if expedition.pk:
        fought = fought.filter(combatants__character__in=party)
    counted_once = Foe.objects.filter(beaten__gt=0, expedition__revision__isnull=False).exclude(encounter=None)
    theirs = campaign.encounters.filter(Q(pk__in=fought.values("pk")) | own, awarded=False)
    return theirs.exclude(pk__in=counted_once.filter(expedition__campaign=campaign).values("encounter")).order_by("pk")


def foes_of(campaign: Campaign, expedition: Expedition) -> list[Foe]:
    """For referees. With those of its fights that are not stored yet."""
    stored = list(Foe.objects.filter(expedition=expedition.pk or 0).order_by("pk"))
    if expedition.settled:
        return stored
    fights = set(fights_of(campaign, expedition).values_list("pk", flat=True))
    foes = [foe for foe in stored if foe.encounter_id in (None, *fights)]
    bands = Band.objects.filter(encounter__in=fights, allied=False).exclude(pk__in=[foe.band_id or 0 for foe in foes])
    return foes + foes_in(rulebook_of(campaign), bands, expedition)


def foes_in(book: Rulebook, bands: QuerySet[Band], expedition: Expedition) -> list[Foe]:
    """Unstored. A creature counts as beaten if it is down, held, broken or helpless."""
    helpless, foes = {key for key, each in book.conditions.items() if each.loses_turns}, []
    for band in bands.prefetch_related("creatures").order_by("pk")[:MAX_FOES]:
        met = [each for each in band.creatures.all() if each.met or (each.hit_points <= 0 and not each.gone)]
        captured = (each.held_by or each.conditions.keys() & helpless or each.hit_points <= 0 for each in met)
        beaten = len(met) if band.broken else sum(map(bool, captured))
        foe = Foe(expedition=expedition, encounter_id=band.encounter_id, band=band, name=band.name, beaten=beaten)
        foe.hit_dice, foe.specials = strength_of(band.monster)
        foes.append(foe)
    return foes


def expedition_of(encounter: Encounter) -> Expedition | None:
    """The one that has counted a fight, or will when it comes home."""
    campaign = encounter.campaign
    counted = campaign.expeditions.filter(revision__isnull=False, foes__encounter=encounter, foes__beaten__gt=0)
    out = campaign.expeditions.filter(revision=None, members__character__in=encounter.combatants.values("character"))
    fought = (each for each in out.distinct().order_by("first_day") if fights_of(campaign, each).contains(encounter))
    return counted.first() or next(fought, None)


def haul_of(book: Rulebook, expedition: Expedition, loot: Collection[Loot], foes: Collection[Foe]) -> Haul:
    finds = [
        Find(loot_name(book, each), (each.worth or 0) * each.quantity, each.is_coin, each.magic, each.sold_for)
        for each in loot
    ]
    worths = ((foe, *monster_xp(book, foe.strength)) for foe in foes)
    beaten = [(foe.beaten * xp, f"{counted(foe.name, foe.beaten)}: {working}") for foe, xp, working in worths]
    return Haul(finds, beaten, expedition.other_coin, expedition.other_xp, expedition.treasure_gives_xp)


class Settlement(NamedTuple):
    """What one homecoming entered."""

    absence: Absence  # one of its company's
    revision: int
    facts: QuerySet[Fact]
    dependents: list[Fact]
    later_turns: list[Turn]


def settlement_of(campaign: Campaign, revision: int | None = None) -> Settlement:
    """Of the homecoming at `revision`, or else the latest. For referees."""
    settled = Absence.objects.filter(character__campaign=campaign).exclude(revision=None)
    absence = (settled.filter(revision=revision) if revision else settled).order_by("-revision", "pk").first()
    if absence is None or absence.revision is None:
        raise RuleError("Nobody has come back from an expedition, so there is nothing to take back.")
    facts = Fact.objects.filter(character__campaign=campaign, revision=absence.revision, voided=False)
    later = dependents(campaign.pk, absence.revision, facts, partial(rests_on_aftermath, campaign.options))
    turns = campaign.turns.filter(voided=False, revision__gt=absence.revision).order_by("pk")
    return Settlement(absence, absence.revision, facts, later, list(turns))
