"""Who is in the party, and whose they are."""

from collections.abc import Collection, Mapping
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, Q, QuerySet

from campaigns.access import Seat
from campaigns.models import Secrecy
from campaigns.services.locking import lock_campaign, next_version
from campaigns.services.names import note_rename
from campaigns.services.news import tell_players
from characters.access import played_character, visible_character
from characters.models import Character, Fact, Roll
from characters.services.retainers import follow_employers
from rules.basics.errors import Conflict, RuleError

PLAYERS_FIELDS = ("name", "status", "flat_hit_points")


@transaction.atomic
def edit_character(*, seat: Seat, character_id: int, values: Mapping[str, Any], version: int | None) -> Character:
    lock_campaign(seat)
    character = played_character(seat, character_id)
    if values.keys() - PLAYERS_FIELDS:
        seat.require_referee()
    next_version(character, version)
    note_rename(seat.campaign, "character", character.name, values.get("name", character.name))
    owner_id, claimant_id = character.owner_id, character.claimant_id
    for field, value in values.items():
        setattr(character, field, value)
    character.rename(character.name)
    if character.owner_id:
        character.claimant = None
        if character.owner_id != owner_id:
            _tell(seat, character, character.owner_id, f"{character} is now yours to play.")
        if claimant_id != character.owner_id:
            _tell(seat, character, claimant_id, f"Your claim to {character} is declined.", warns=True)
    character.save(update_fields=[*values, "search_name", "claimant", "version"])
    if character.owner_id != owner_id:
        follow_employers(seat.campaign)
    return character


@transaction.atomic
def organise(*, seat: Seat, character_ids: Collection[int], values: Mapping[str, Any]) -> int:
    """Give several characters the same group, status or secrecy."""
    return _lock(seat, character_ids).update(**values, version=F("version") + 1)


@transaction.atomic
def claim(*, seat: Seat, character_id: int) -> Character:
    lock_campaign(seat)
    character = visible_character(seat, character_id)
    if not character.claimable and character.claimant_id != seat.user.pk:
        raise RuleError(f"{character} is not free to be claimed. Ask the referee.")
    character.claimant = seat.user
    character.save(update_fields=["claimant"])
    return character


@transaction.atomic
def approve(*, seat: Seat, character_ids: Collection[int], word: str = "") -> int:
    """New characters join the party, and claimed ones go to their claimants."""
    characters = _lock(seat, character_ids)
    claims = characters.filter(claimant__memberships__campaign=seat.campaign)
    for character in claims:
        _tell(seat, character, character.claimant_id, f"Your claim to {character} is approved.", word)
    for character in characters.filter(approved=False):
        _tell(seat, character, character.owner_id, f"{character} is approved, and has joined the party.", word)
    granted = claims.update(owner=F("claimant"), claimant=None, version=F("version") + 1)
    follow_employers(seat.campaign)
    count = granted + characters.filter(approved=False).update(approved=True)
    if not count:
        raise Conflict("That is no longer waiting for approval.")
    return count


@transaction.atomic
def decline_claim(*, seat: Seat, character_id: int, word: str = "") -> None:
    claimed = _lock(seat, [character_id])
    for character in claimed:
        _tell(seat, character, character.claimant_id, f"Your claim to {character} is declined.", word, warns=True)
    claimed.update(claimant=None)


@transaction.atomic
def remove_characters(*, seat: Seat, character_ids: Collection[int], word: str = "") -> int:
    """For those made or imported by mistake. A player may withdraw their own while it waits for approval."""
    campaign = lock_campaign(seat)
    characters = campaign.characters.filter(pk__in=character_ids)
    if not seat.is_referee and characters.exclude(owner=seat.user, approved=False).exists():
        raise PermissionDenied("Only a referee can remove a character who has joined the party.")
    for history in (Fact.objects, Roll.objects):
        played = history.filter(character__in=characters, turn__isnull=False).values_list("character__name", flat=True)
        if name := played.first():
            raise RuleError(f"{name} has a part in turns that were rolled. Retire the character instead.")
    if seat.is_referee:
        for character in characters:
            fate = "has been removed from the campaign" if character.approved else "is declined"
            _tell(
                seat, character, character.owner_id or character.claimant_id, f"{character} {fate}.", word, warns=True
            )
    # Nothing rolled is ever erased, and what only some could see stays out of the players' sight.
    rolls = Roll.objects.filter(character__in=characters)
    unseen = Q(character__hidden=True) | Q(character__approved=False) | Q(secrecy=Secrecy.PRIVATE)
    rolls.filter(unseen).update(secrecy=Secrecy.SECRET)
    rolls.update(character=None)
    # What they gave or were given stays with the others, as entries that no longer have two sides.
    deals = Fact.objects.filter(character__in=characters, deal=Fact.Deal.TRANSFER).values("revision")
    Fact.objects.filter(character__campaign=campaign, revision__in=deals).update(deal="")
    unseen_keepers = characters.filter(Q(hidden=True) | Q(approved=False))
    Character.with_holders.filter(keeper__in=unseen_keepers).update(hidden=True)
    campaign.characters.filter(employments__employer__in=characters, employments__serving=True).update(owner=None)
    return characters.delete()[1].get(Character._meta.label, 0)


def _tell(
    seat: Seat, character: Character, player_id: int | None, news: str, word: str = "", *, warns: bool = False
) -> None:
    if player_id is None or character.hidden:
        return
    text = f"{news} The referee says: “{word}”" if word else news
    tell_players(seat.campaign, text, only=[player_id], warns=warns)


def _lock(seat: Seat, character_ids: Collection[int]) -> QuerySet[Character]:
    seat.require_referee()
    return lock_campaign(seat).characters.filter(pk__in=character_ids)
