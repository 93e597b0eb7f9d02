"""What was built on earlier changes."""

from collections import defaultdict
from collections.abc import Callable

from django.db.models import QuerySet

from characters.models import Fact
from rules.character.facts import Change, Kind, rests_on


def dependents(
    campaign_id: int, revision: int, facts: QuerySet[Fact], rests_on: Callable[[Change, Change], bool] = rests_on
) -> list[Fact]:
    """Later facts that make no sense without these. A deal goes whole, as does what an act did for one reason."""
    later = Fact.objects.filter(character__campaign=campaign_id, revision__gt=revision, turn=None, voided=False)
    acts: defaultdict[tuple[int | str, ...], list[Fact]] = defaultdict(list)
    for fact in later.select_related("character").order_by("pk"):
        acts[(fact.revision,) if fact.deal else (fact.revision, fact.character_id, fact.reason)].append(fact)
    gone: defaultdict[int, set[Change]] = defaultdict(set)
    for fact in facts.filter(character__in={fact.character_id for act in acts.values() for fact in act}):
        gone[fact.character_id].add(fact.change)
    found = []
    for act in acts.values():
        # Giving away the last of a line strikes it off, but needs no more than was given.
        needing = [fact for fact in act if not (fact.deal and fact.kind == Kind.REMOVED)]
        if any(rests_on(fact.change, earlier) for fact in needing for earlier in gone[fact.character_id]):
            for fact in act:
                gone[fact.character_id].add(fact.change)
            found += act
    return found
