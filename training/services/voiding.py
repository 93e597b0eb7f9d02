"""Taking back gains, with whatever was built on them."""

from django.db.models import Q, QuerySet

from characters.models import Fact, Roll
from characters.services.recorder import ANYTHING, Recorder, Unconfirmed
from rules.character.facts import Kind
from training.services.animals import release_animals
from training.services.inventions import retire_unknown

HasDependents = Unconfirmed  # its released name


def void_with_dependents(recorder: Recorder, facts: QuerySet[Fact], later: list[Fact], allowed: bool) -> None:
    """`allowed` is a yes to whatever the recorder would ask."""
    if allowed:
        recorder.ask_first(ANYTHING)
    for character_id, revision in {(fact.character_id, fact.revision) for fact in later}:
        gained_by = Q(kind="hit_die") | Q(kind="training", success=True)
        Roll.objects.filter(gained_by, character=character_id, revision=revision).update(voided=True)
    spells = [*facts.filter(kind=Kind.SPELL), *later]
    recorder.void(facts, later)
    retire_unknown(recorder, spells)
    release_animals(recorder)
