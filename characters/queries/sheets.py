from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet, Sum

from campaigns.access import Seat
from campaigns.models import Campaign
from characters.models import Character, Fact
from characters.queries.rulebook import rulebook_of
from rules.character.facts import Kind, Tally, Totals
from rules.character.sheet import Sheet


def visible_characters(seat: Seat) -> QuerySet[Character]:
    """By name. Players see no hidden character, and no unapproved one but their own."""
    characters = Character.objects.filter(campaign=seat.campaign).order_by("search_name", "pk")
    if seat.is_referee:
        return characters
    return characters.filter(Q(approved=True) | Q(owner=seat.user), hidden=False).defer("referee_notes")


def sheet_of(campaign: Campaign, character: Character) -> Sheet:
    return Sheet(rulebook_of(campaign), Tally(character.totals), campaign.day)


def with_sheets(campaign: Campaign, characters: Iterable[Character]) -> list[tuple[Character, Sheet]]:
    rulebook = rulebook_of(campaign)
    return [(character, Sheet(rulebook, Tally(character.totals), campaign.day)) for character in characters]


def sum_facts(
    character_ids: Iterable[int], before_revision: int | None = None, kinds: Collection[Kind] = ()
) -> dict[int, Totals]:
    """Each character's totals, from the history itself."""
    totals: dict[int, Totals] = {character_id: {} for character_id in character_ids}
    facts = Fact.objects.filter(character__in=totals, voided=False)
    if before_revision is not None:
        facts = facts.filter(revision__lt=before_revision)
    if kinds:
        facts = facts.filter(kind__in=kinds)
    for character_id, kind, key, amount in facts.values_list("character", "kind", "key").annotate(Sum("amount")):
        if amount:
            totals[character_id].setdefault(kind, {})[key] = amount
    return totals
