"""Who is in an encounter, and how they stand. All of it can also be changed in the middle of a fight."""

from collections.abc import Collection
from typing import Any, Literal

from django.db import transaction
from django.shortcuts import get_object_or_404

from bestiary.models import Band, Combatant, Encounter
from bestiary.models.encounters import MAX_BANDS, MAX_COMBATANTS
from bestiary.queries.encounters import usual_party
from bestiary.queries.fights import Member
from bestiary.services.acts import Scene, open_scene
from bestiary.services.rounds import take_places, troops_under
from campaigns.access import Seat
from campaigns.services.locking import lock_campaign, next_version
from characters.queries.sheets import visible_characters
from rules.basics.dice import Dice, Expression
from rules.basics.errors import RuleError, about
from rules.basics.rolls import Rolled
from rules.character.procedures import check_troops

Move = Literal["hide", "show", "leave", "return", "release", "change sides", "act"]


@transaction.atomic
def save_encounter(
    *,
    seat: Seat,
    encounter_id: int | None,
    name: str,
    notes: str = "",
    initiative_die: bool = False,
    version: int | None = None,
) -> Encounter:
    seat.require_referee()
    encounter = Encounter(campaign=lock_campaign(seat))
    if encounter_id is not None:
        encounter = get_object_or_404(seat.campaign.encounters, pk=encounter_id)
        next_version(encounter, version)
    encounter.name, encounter.notes, encounter.initiative_die = name, notes, initiative_die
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


def choose_party(*, seat: Seat, encounter_id: int, character_ids: Collection[int], dice: Dice) -> None:
    """Those who are left out leave the encounter."""
    with open_scene(seat, encounter_id, "The party is chosen") as scene:
        scene.require_open()
        present = {member.character.pk: member for member in scene.fight.everyone.values() if member.character}
        for character_id, member in present.items():
            member.row.gone = character_id not in character_ids
        joining = visible_characters(seat).filter(pk__in=set(character_ids) - present.keys())
        _admit(scene, [Combatant(character=character, allied=True) for character in joining], dice)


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
    with open_scene(seat, encounter_id) as scene:
        scene.require_open()
        fight, throw = scene.fight, count.roll(dice)
        if count.pools:
            roll = scene.log(listing.name, Rolled("free", "How many", str(count), throw))
            scene.say(f"{listing}: how many", roll=roll)
        elif throw.total < 1:
            raise RuleError("Add at least one creature.")
        heads = max(1, throw.total)
        _require_room(scene, heads)
        if len({member.band for member in fight.members} - {None}) >= MAX_BANDS:
            raise RuleError(f"An encounter holds at most {MAX_BANDS} bands of creatures.")
        band = Band.objects.create(
            encounter=fight.encounter,
            number=max((band.number for band in fight.bands.values()), default=0) + 1,
            name=name or listing.name,
            source=listing.figures,
            figures=listing.monster.at(listing.hd_low if hd is None else hd, fight.averages).to_json(),
            rolled_hit_points=rolled_hit_points,
            allied=allied,
        )
        fight.bands[band.pk] = band
        joined = _admit(scene, [Combatant(band=band, allied=allied, hidden=hidden) for _ in range(heads)], dice)
        _give_hit_points(scene, band, joined, dice)
        scene.act.summary = f"{heads} × {band} added"
        return fight.encounter


def scale_band(*, seat: Seat, encounter_id: int, number: int, hd: int, dice: Dice) -> None:
    with open_scene(seat, encounter_id) as scene:
        fight, band = scene.fight, scene.fight.band(number)
        if not fight.prepared:
            raise RuleError("Hit Dice are chosen before the fight starts.")
        if not band.original.generic:
            raise RuleError(f"{band} has final figures, and does not scale.")
        band.monster = band.original.at(hd, fight.averages)
        band.figures = band.monster.to_json()
        members = fight.members_of(band)
        fight.admit(member.row for member in members)
        _give_hit_points(scene, band, members, dice)
        take_places(scene, fight.members_of(band), dice)
        scene.act.summary = f"{band} set to {hd} HD"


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
) -> None:
    """In a fight, a change of command tells on the order from the next round."""
    with open_scene(seat, encounter_id, f"{name} changed") as scene:
        scene.require_open()
        fight, band = scene.fight, scene.fight.band(number)
        band.name, band.allied, band.commander, band.in_contact = name, allied, commander, in_contact
        for member in fight.members_of(band):
            member.row.allied = allied
        if commander:
            _require_command(scene, fight.member(commander), allied)
        if fight.prepared:
            take_places(scene, fight.members, dice)


def move(*, seat: Seat, encounter_id: int, numbers: Collection[int], how: Move) -> None:
    with open_scene(seat, encounter_id) as scene:
        scene.require_open()
        members = [scene.fight.member(number) for number in numbers]
        if not members:
            raise RuleError("Nobody is left for that.")
        for member in members:
            said = _move(scene, member, how)
            who = str(member) if len(members) == 1 else f"{len(members)} × {member.band or 'combatant'}"
            scene.act.summary = f"{who}: {said}"


def _move(scene: Scene, member: Member, how: Move) -> str:
    row = member.row
    if how in ("hide", "show"):
        row.hidden = how == "hide"
        return "hidden" if row.hidden else "shown"
    if how in ("leave", "return"):
        row.gone = how == "leave"
        return "gone" if row.gone else "back"
    if how == "release":
        row.held_by = 0
        return "let go"
    if how == "act":
        scene.require_running()
        scene.fight.encounter.acting = member.number
        return "takes the turn"
    if member.band:
        raise RuleError("Creatures change sides together. Edit their band.")
    row.allied = not row.allied
    return "changes sides"


def _require_room(scene: Scene, joining: int) -> None:
    if (total := len(scene.fight.members) + joining) > MAX_COMBATANTS:
        raise RuleError(f"An encounter holds at most {MAX_COMBATANTS} combatants, and that would make {total:,}.")


def _admit(scene: Scene, rows: list[Combatant], dice: Dice) -> list[Member]:
    fight = scene.fight
    _require_room(scene, len(rows))
    for number, row in enumerate(rows, max(fight.everyone, default=0) + 1):
        row.encounter, row.number = fight.encounter, number
    fight.admit(Combatant.objects.bulk_create(rows))
    joined = [fight.member(row.number) for row in rows]
    take_places(scene, joined, dice)
    return joined


def _give_hit_points(scene: Scene, band: Band, members: list[Member], dice: Dice) -> None:
    for member in members:
        hit_points = band.monster.hp or 1
        if band.rolled_hit_points:
            roll = scene.log(band.name, band.monster.roll_hit_points(dice))
            scene.say(f"{band}: hit points", roll=roll)
            hit_points = roll.total
        member.row.hit_points = member.row.max_hit_points = hit_points


def _require_command(scene: Scene, commander: Member, allied: bool) -> None:
    if not commander.sheet or not scene.fight.has_command or commander.row.allied != allied:
        raise RuleError("Troops follow a character on their own side who has the Command skill.")
    with about(commander):
        check_troops(commander.sheet, troops_under(scene.fight, commander))
