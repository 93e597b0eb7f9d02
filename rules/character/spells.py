"""Preparing spells in the day's slots, and spending them."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from rules.basics.errors import Conflict, RuleError
from rules.book.entries import Spell
from rules.book.rulebook import Path
from rules.character.facts import Change, Kind
from rules.character.gear import Load
from rules.character.sheet import Sheet


class Prepared(NamedTuple):
    slot: str  # the key of a `SpellSlot`
    spell: str
    spent: bool = False


class SpellSlot(NamedTuple):
    path: Path
    level: int
    number: int
    spell: Spell | None
    spent: bool

    @property
    def key(self) -> str:
        return f"{self.path.key}:{self.level}:{self.number}"


def may_prepare(sheet: Sheet, path: Path, level: int, spell: Spell) -> bool:
    if spell.spell_list != path.spell_list or spell.level != level:
        return False
    return sheet.knows(spell)


def slots_of(sheet: Sheet, prepared: list[Prepared]) -> list[SpellSlot]:
    """Every slot of the day. What was prepared with a level or a spell since lost is left out."""
    held = {each.slot: each for each in prepared}
    slots = []
    for path, counts in sheet.spells_per_day.items():
        for level, count in enumerate(counts, 1):
            for number in range(1, count + 1):
                slot = SpellSlot(path, level, number, None, False)
                entry = held.get(slot.key)
                spell = entry and sheet.rulebook.spells.get(entry.spell)
                if entry and spell and may_prepare(sheet, path, level, spell):
                    slot = slot._replace(spell=spell, spent=entry.spent)
                slots.append(slot)
    return slots


def prepare(sheet: Sheet, choices: Mapping[str, str]) -> list[Prepared]:
    """A fresh day's spells, from a spell's key for each slot's key. A slot may stay empty."""
    slots = {slot.key: slot for slot in slots_of(sheet, [])}
    prepared = [Prepared(slot, spell) for slot, spell in choices.items() if spell]
    for key, spell_key, _ in prepared:
        slot, spell = slots.get(key), sheet.rulebook.spells.get(spell_key)
        if not slot or not spell:
            raise RuleError("This character has no such spell slot, or there is no such spell.")
        if not may_prepare(sheet, slot.path, slot.level, spell):
            raise RuleError(f"{spell.name} is not a known level {slot.level} spell of a {slot.path.name}.")
    return prepared


def why_no_casting(path: Path, load: Load) -> str:
    """Empty if the path's spells can be cast under that load."""
    if path.casting_load is None or load.points.value <= path.casting_load:
        return ""
    return f"{path.name} spells cannot be cast at over {path.casting_load} points of encumbrance."


def slot_holding(sheet: Sheet, prepared: list[Prepared], wanted: Prepared) -> SpellSlot:
    slot = next((slot for slot in slots_of(sheet, prepared) if slot.key == wanted.slot), None)
    if not slot or not slot.spell or slot.spell.key != wanted.spell:
        raise Conflict("That spell is no longer prepared there. Look at the sheet again.")
    return slot


def spend(sheet: Sheet, prepared: list[Prepared], wanted: Prepared, load: Load) -> list[Prepared]:
    """Cast the spell in a slot or, if `wanted` is not spent, take that back."""
    slot = slot_holding(sheet, prepared, wanted)
    if wanted.spent and (reason := why_no_casting(slot.path, load)):
        raise RuleError(f"{reason} Put something down first.")
    return [wanted if each.slot == wanted.slot else each for each in prepared]


def learnable(sheet: Sheet) -> list[Spell]:
    """What a spellbook may hold: any spell of a list that is not known whole, even if out of reach as yet."""
    lists = {path.spell_list for path in sheet.spells_per_day if not path.knows_all_spells}
    written = sheet.tally.of(Kind.SPELL)
    spells = (
        s for s in sheet.rulebook.spells.values() if s.key in written or (s.spell_list in lists and not s.retired)
    )
    return sorted(spells, key=lambda spell: (spell.level, spell.name))


def rewrite_spellbook(sheet: Sheet, gained: Collection[str], lost: Collection[str]) -> list[Change]:
    changes = []
    for spell in learnable(sheet):
        held = sheet.tally.get(Kind.SPELL, spell.key)
        if spell.key in gained and held < 1:
            changes.append(Change(Kind.SPELL, spell.key, 1 - held, f"Learnt {spell.name}"))
        elif spell.key in lost and held > 0:
            changes.append(Change(Kind.SPELL, spell.key, -held, f"Lost {spell.name}"))
    return changes
