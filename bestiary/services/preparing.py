"""Who is in an encounter, and how they stand. All of it can also be changed in the middle of a fight."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from bestiary.models import Encounter
from bestiary.queries.encounters import usual_party
from bestiary.services.acts import open_scene, play
from campaigns.access import Seat
from campaigns.services.locking import lock_campaign, next_version
from characters.queries.sheets import visible_characters
from characters.services.stock import bring_forward
from rules.basics.dice import Dice, Expression
from rules.fights import joining
from rules.monsters.in_play import seems_undead

Move = joining.How


@transaction.atomic
def save_encounter(
    *,
    seat: Seat,
    encounter_id: int | None,
    name: str,
    notes: str = "",
    initiative_die: bool = False,
    version: int | None = None,
    loot: str | None = None,
) -> Encounter:
    """Players act in a new one if they did in the one before."""
    seat.require_referee()
    encounter = Encounter(campaign=lock_campaign(seat))
    if encounter_id is None:
        encounter.players_act = seat.campaign.encounters.values_list("players_act", flat=True).last() is not False
    else:
        encounter = get_object_or_404(seat.campaign.encounters, pk=encounter_id)
        next_version(encounter, version)
    encounter.name, encounter.notes, encounter.initiative_die = name, notes, initiative_die
    encounter.loot = encounter.loot if loot is None else loot
    encounter.save()
    return encounter


@transaction.atomic
def prepare_encounter(*, seat: Seat, dice: Dice, party: list[int] | None = None, **details: Any) -> Encounter:
    """A new encounter with the party in it. `details` are those of `save_encounter`."""
    encounter = save_encounter(seat=seat, encounter_id=None, **details)
    if party := usual_party(seat) if party is None else party:
        choose_party(seat=seat, encounter_id=encounter.pk, character_ids=party, dice=dice)
    return encounter


@transaction.atomic
def delete_encounter(*, seat: Seat, encounter_id: int) -> None:
    """Its wounds stay on the sheets, and its rolls in the dice log."""
    seat.require_referee()
    get_object_or_404(lock_campaign(seat).encounters, pk=encounter_id).delete()


@transaction.atomic
def let_players_act(*, seat: Seat, encounter_id: int, allowed: bool) -> None:
    seat.require_referee()
    lock_campaign(seat).encounters.filter(pk=encounter_id).update(players_act=allowed)


def choose_party(*, seat: Seat, encounter_id: int, character_ids: Collection[int], dice: Dice) -> None:
    """Those who are left out leave the encounter."""
    with open_scene(seat, encounter_id) as scene:
        coming = visible_characters(seat).filter(pk__in=set(character_ids) - scene.fight.characters.keys())
        bring_forward(coming)
        scene.fight.characters |= {character.pk: character for character in coming}
        scene.play(joining.ChooseParty(character_ids, list(scene.fight.as_combatants(coming).values())), dice)


@transaction.atomic
def add_creatures(
    *,
    seat: Seat,
    encounter_id: int | None,
    listing_id: int,
    count: Expression,
    dice: Dice,
    hd: int | None = None,
    name: str = "",
    rolled_hit_points: bool = False,
    allied: bool = False,
    hidden: bool = False,
) -> Encounter:
    """Without an encounter, to a new one that is named after them."""
    listing = get_object_or_404(lock_campaign(seat).listings, pk=listing_id)
    if encounter_id is None:
        encounter_id = prepare_encounter(seat=seat, name=listing.name, dice=dice).pk
    undead = seems_undead(listing.monster, listing.tag_list)
    with open_scene(seat, encounter_id) as scene:
        scene.play(joining.AddBand(listing.monster, count, hd, name, rolled_hit_points, allied, hidden, undead), dice)
        return scene.fight.encounter


def scale_band(*, seat: Seat, encounter_id: int, number: int, hd: int, dice: Dice) -> None:
    play(seat=seat, encounter_id=encounter_id, action=joining.Scale(number, hd), dice=dice)


def change_band(
    *,
    seat: Seat,
    encounter_id: int,
    number: int,
    name: str,
    allied: bool,
    commander: int = 0,
    in_contact: bool = True,
    dice: Dice,
    undead: bool | None = None,
) -> None:
    change = joining.ChangeBand(number, name, allied, commander, in_contact, undead)
    play(seat=seat, encounter_id=encounter_id, action=change, dice=dice)


def move(*, seat: Seat, encounter_id: int, numbers: Collection[int], how: Move) -> None:
    play(seat=seat, encounter_id=encounter_id, action=joining.Move(list(numbers), how))
