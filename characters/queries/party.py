"""The party at a glance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from campaigns.access import Seat
from campaigns.models import Membership
from characters.models import Character, Item
from characters.queries.sheets import visible_characters, with_sheets
from rules.character.abilities import Ability, find_ability
from rules.character.gear import Gear
from rules.character.sheet import Sheet

DEAD = "dead"
STANDINGS = (*Character.Status.values, DEAD)
OWN, UNGROUPED, NPCS = "Your characters", "Adventurers", "NPCs"
_PLACES = {OWN: -2, UNGROUPED: -1, NPCS: 1}

_COLUMNS = (
    "campaign", "name", "search_name", "owner", "claimant", "player_name", "approved", "npc", "hidden", "status",
    "group", "share", "totals",
)  # fmt: skip


class Member(NamedTuple):
    character: Character
    sheet: Sheet

    @property
    def standing(self) -> str:
        return DEAD if self.sheet.condition == DEAD else self.character.status


def party_members(seat: Seat) -> list[Member]:
    return [Member(*pair) for pair in with_sheets(seat.campaign, visible_characters(seat).only(*_COLUMNS))]


def standings(members: Iterable[Member]) -> Counter[str]:
    return Counter(member.standing for member in members)


def by_group(members: Iterable[Member], first_of: int | None = None) -> dict[str, list[Member]]:
    """Named groups lie between the ungrouped adventurers and NPCs. The user `first_of` has their own at the top."""
    groups = defaultdict(list)
    for member in members:
        character = member.character
        own = first_of and character.owner_id == first_of
        groups[OWN if own else character.group or (NPCS if character.npc else UNGROUPED)].append(member)
    return dict(sorted(groups.items(), key=lambda group: (_PLACES.get(group[0], 0), group[0].casefold())))


def search(members: Sequence[Member], question: str) -> tuple[dict[str, list[Member]], Ability | None]:
    """The living who have an ability, best first; then anyone with those words in a name or group."""
    if not members:
        return {}, None
    found = {}
    if ability := find_ability(members[0].sheet.rulebook, question):
        able = (member for member in members if member.standing != DEAD and ability.held_by(member.sheet))
        found[str(ability)] = sorted(able, key=lambda member: -ability.rate(member.sheet))
    words, listed = question.casefold(), {member.character.pk for each in found.values() for member in each}
    found["By name, player or group"] = [
        member
        for member in members
        if (character := member.character).pk not in listed
        and any(words in text.casefold() for text in (character.name, character.group, character.player_name))
    ]
    return {heading: each for heading, each in found.items() if each}, ability


def player_names(seat: Seat) -> dict[int, str]:
    seats = Membership.objects.filter(campaign=seat.campaign).values_list("user", "user__first_name", "user__username")
    return {user_id: name or username for user_id, name, username in seats}


def worn_by_character(seat: Seat) -> defaultdict[int, list[Gear]]:
    """Only the gear that bears on Armour Class."""
    worn = defaultdict(list)
    items = Item.objects.filter(kind__in=("armour", "shield"), character__campaign=seat.campaign)
    for character_id, *row in items.values_list("character", *Gear._fields):
        worn[character_id].append(Gear(*row))
    return worn


def group_names(seat: Seat) -> list[str]:
    return list(visible_characters(seat).exclude(group="").order_by("group").values_list("group", flat=True).distinct())
