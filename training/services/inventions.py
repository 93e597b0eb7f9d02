"""Keeping the house rules in step with who knows an invented spell."""

from collections.abc import Iterable
from dataclasses import asdict

from characters.models import Fact
from characters.queries.rulebook import rulebook_of, rules_in_force
from characters.services.house_rules import store_layer
from characters.services.recorder import Recorder
from rules.book.entries import Spell
from rules.book.layers import Entry
from rules.character.facts import Kind


def add_inventions(recorder: Recorder, spells: Iterable[Spell]) -> None:
    """One that was undone and is invented again keeps the name and text that the referee gave it."""
    entries: dict[str, Entry] = {}
    for spell in spells:
        held = recorder.rulebook.spells.get(spell.key)
        if held is None:
            entries.setdefault(spell.key, asdict(spell))
        elif held.retired:
            entries.setdefault(spell.key, {"key": spell.key, "level": spell.level, "retired": False})
    _store(recorder, entries.values())


def retire_unknown(recorder: Recorder, voided: Iterable[Fact]) -> None:
    """Those invented spells among the facts which nobody knows any longer."""
    spells = recorder.rulebook.spells
    keys = {fact.key for fact in voided if fact.kind == Kind.SPELL and fact.key in spells and spells[fact.key].invented}
    known = Fact.objects.filter(character__campaign=recorder.campaign, kind=Kind.SPELL, key__in=keys, voided=False)
    _store(recorder, [{"key": key, "retired": True} for key in keys - set(known.values_list("key", flat=True))])


def _store(recorder: Recorder, spells: Iterable[Entry]) -> None:
    if entries := list(spells):
        store_layer(recorder.campaign, rules_in_force(recorder.campaign).with_entries({"spells": entries}))
        recorder.rulebook = rulebook_of(recorder.campaign)
