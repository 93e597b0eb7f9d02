"""Taking back gains, with whatever was built on them."""

from django.db.models import Q, QuerySet

from characters.models import Fact, Roll
from characters.services.recorder import Recorder
from rules.basics.errors import Conflict
from training.queries.undo import describe_dependents


class HasDependents(Conflict):
    def __init__(self, facts: list[Fact]) -> None:
        lines = describe_dependents(facts)
        super().__init__(f"Later changes rest on these gains, and would be taken back too: {'; '.join(lines)}.")


def void_with_dependents(recorder: Recorder, facts: QuerySet[Fact], later: list[Fact], allowed: bool) -> None:
    if later and not allowed:
        raise HasDependents(later)
    for character_id, revision in {(fact.character_id, fact.revision) for fact in later}:
        gained_by = Q(kind="hit_die") | Q(kind="training", success=True)
        Roll.objects.filter(gained_by, character=character_id, revision=revision).update(voided=True)
    recorder.void(Fact.objects.filter(pk__in=[fact.pk for fact in later]))
    recorder.void(facts)
