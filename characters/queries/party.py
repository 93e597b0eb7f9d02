"""The party at a glance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from campaigns.access import Seat
from campaigns.models import User
from campaigns.reading import read
from characters.models import Character, Item
from characters.queries.gear import as_gear
from characters.queries.groups import gather_groups, group_key
from characters.queries.sheets import visible_characters, with_sheets
from rules.character.abilities import Ability, find_abilities, plain_words
from rules.character.gear import Gear
from rules.character.sheet import Sheet

DEAD = "dead"
STANDINGS = (*Character.Status.values, DEAD)
OWN, UNGROUPED, NPCS = "Your characters", "Adventurers", "NPCs"
_PLACES = {group_key(OWN): -2, group_key(UNGROUPED): -1, group_key(NPCS): 1}

_COLUMNS = (
    "campaign", "name", "search_name", "owner", "claimant", "player_name", "approved", "npc", "hidden", "status",
    "group", "share", "totals", "portrait_mark",
)  # fmt: skip


class Member(NamedTuple):
    character: Character
    sheet: Sheet

    @property
    def standing(self) -> str:
        return DEAD if self.sheet.condition == DEAD else self.character.status


def party_members(seat: Seat) -> list[Member]:
    return [Member(*pair) for pair in with_sheets(seat.campaign, seat.read(_listed))]


def _listed(seat: Seat) -> QuerySet[Character]:
    return visible_characters(seat).only(*_COLUMNS)


def standings(members: Iterable[Member]) -> Counter[str]:
    return Counter(member.standing for member in members)


def by_group(members: Iterable[Member], first_of: int | None = None) -> dict[str, list[Member]]:
    """Named groups lie between the ungrouped adventurers and NPCs. The user `first_of` has their own at the top."""

    def heading(member: Member) -> str:
        character = member.character
        if first_of and character.owner_id == first_of:
            return OWN
        return character.group.strip() or (NPCS if character.npc else UNGROUPED)

    groups = gather_groups(members, heading)
    return dict(sorted(groups.items(), key=lambda group: _PLACES.get(group_key(group[0]), 0)))


def under_employers(groups: dict[str, list[Member]], employers: Mapping[int, int]) -> dict[str, list[Member]]:
    """`employers` are ids by those of their retainers. A retainer whose employer is not listed stays where they are."""
    listed = {member.character.pk for group in groups.values() for member in group}
    following = defaultdict[int | None, list[Member]](list)
    for member in (member for group in groups.values() for member in group):
        if (employer := employers.get(member.character.pk)) in listed:
            following[employer].append(member)
    moved = {
        heading: [
            each
            for member in group
            if employers.get(member.character.pk) not in listed
            for each in (member, *following[member.character.pk])
        ]
        for heading, group in groups.items()
    }
    return {heading: group for heading, group in moved.items() if group}


def search(
    members: Sequence[Member], question: str, players: Mapping[int, str]
) -> tuple[dict[str, list[Member]], dict[str, Ability]]:
    """The living who have an ability, best first; then anyone so named. Also the abilities asked for, by heading."""
    if not members:
        return {}, {}
    words = plain_words(question)
    named = [member for member in members if _goes_by(member.character, question, words, players)]
    # A few letters of somebody's name are not also taken for the start of a skill's.
    asked = find_abilities(members[0].sheet.rulebook, question, by_part=not named)
    abilities = {str(ability): ability for ability in asked}
    found: dict[str, list[Member]] = {}
    listed: set[int] = set()
    for heading, ability in abilities.items():
        living = (member for member in members if member.standing != DEAD and member.character.pk not in listed)
        able = (member for member in living if ability.held_by(member.sheet))
        found[heading] = sorted(able, key=lambda member: -ability.rate(member.sheet))
        listed.update(member.character.pk for member in found[heading])
    found["By name, player or group"] = [member for member in named if member.character.pk not in listed]
    return {heading: each for heading, each in found.items() if each}, abilities


def _goes_by(character: Character, question: str, words: Sequence[str], players: Mapping[int, str]) -> bool:
    names = " ".join((character.name, character.group, character.player_name, players.get(character.owner_id or 0, "")))
    if not words:
        return question in names
    plain = " ".join(plain_words(names))
    return all(word in plain for word in words)


def player_names(seat: Seat) -> dict[int, str]:
    return {user.pk: str(user) for user in read(_players, seat.campaign.pk)}


def _players(campaign_id: int) -> QuerySet[User]:
    return User.objects.filter(memberships__campaign=campaign_id).only("first_name", "username")


def worn_by_character(seat: Seat) -> defaultdict[int, list[Gear]]:
    """Only the gear that bears on Armour Class."""
    worn = defaultdict(list)
    for item in read(_worn, seat.campaign.pk):
        worn[item.character_id].append(as_gear(item))
    return worn


def _worn(campaign_id: int) -> QuerySet[Item]:
    items = Item.objects.filter(kind__in=("armour", "shield"), character__campaign=campaign_id)
    return items.only("character", *Gear._fields).order_by("pk")


def group_names(seat: Seat) -> list[str]:
    return list(gather_groups(visible_characters(seat).values_list("group", flat=True), str))
