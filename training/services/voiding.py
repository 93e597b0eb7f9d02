"""Taking back a turn's gains, with whatever was built on them."""

from collections import defaultdict

from django.db.models import Q, QuerySet

from campaigns.models import Turn
from characters.models import Fact, Roll
from characters.services.journal import Journal
from rules.errors import Conflict
from rules.facts import Change, rests_on


class HasDependents(Conflict):
    def __init__(self, facts: list[Fact]) -> None:
        self.lines = describe_dependents(facts)
        super().__init__(f"Later changes rest on these gains, and would be taken back too: {'; '.join(self.lines)}.")


def void_with_dependents(journal: Journal, turn: Turn, facts: QuerySet[Fact], allowed: bool) -> None:
    later = dependents(turn, facts)
    if later and not allowed:
        raise HasDependents(later)
    for character_id, revision in {(fact.character_id, fact.revision) for fact in later}:
        gained_by = Q(kind="hit_die") | Q(kind="training", success=True)
        Roll.objects.filter(gained_by, character=character_id, revision=revision).update(voided=True)
    journal.void(Fact.objects.filter(pk__in=[fact.pk for fact in later]))
    journal.void(facts)


def dependents(turn: Turn, facts: QuerySet[Fact]) -> list[Fact]:
    """Later facts that make no sense without these. What was recorded in one act, for one reason, goes together."""
    later = Fact.objects.filter(
        character__campaign=turn.campaign_id, revision__gt=turn.revision, turn=None, voided=False
    )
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


def describe_dependents(facts: list[Fact]) -> list[str]:
    return [f"{fact.character}: {fact.note} ({fact.reason})" for fact in facts if fact.note]
