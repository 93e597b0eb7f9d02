"""What was built on earlier changes."""

from collections import defaultdict
from collections.abc import Callable

from django.db.models import QuerySet

from characters.models import Fact
from rules.character.facts import Change, rests_on


def dependents(
    campaign_id: int, revision: int, facts: QuerySet[Fact], rests_on: Callable[[Change, Change], bool] = rests_on
) -> list[Fact]:
    """Later facts that make no sense without these. What was recorded in one act, for one reason, goes together."""
    later = Fact.objects.filter(character__campaign=campaign_id, revision__gt=revision, turn=None, voided=False)
    acts: defaultdict[tuple[int, int, str], list[Fact]] = defaultdict(list)
    for fact in later.select_related("character").order_by("pk"):
        acts[fact.character_id, fact.revision, fact.reason].append(fact)
    gone: defaultdict[int, set[Change]] = defaultdict(set)
    for fact in facts.filter(character__in={character_id for character_id, _, _ in acts}):
        gone[fact.character_id].add(fact.change)
    found = []
    for (character_id, _, _), act in acts.items():
        if any(rests_on(fact.change, earlier) for fact in act for earlier in gone[character_id]):
            gone[character_id].update(fact.change for fact in act)
            found += act
    return found
