"""Scrolls, potions, wands and staffs, whose names say which spells they hold."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rules.basics.errors import Conflict, RuleError
from rules.book.entries import Spell
from rules.book.layers import spelling
from rules.book.rulebook import Rulebook
from rules.character.facts import Change, Kind
from rules.character.items import MAX_NAME, gain_item, line_changes, name_in, show_charges
from rules.character.sheet import Sheet

_NAME = re.compile(r"(scroll|potion|wand|staff)s? of (.+)", re.IGNORECASE)
_JOINTS = re.compile(r"[,&/]| and ", re.IGNORECASE)


def scroll_name(spell: Spell, *more: Spell) -> str:
    return _named("Scroll", [spell, *more])


def potion_name(spell: Spell) -> str:
    return _named("Potion", [spell])


def wand_name(spells: Sequence[Spell], *, staff: bool = False) -> str:
    return _named("Staff" if staff else "Wand", spells)


def form_of(name: str) -> str:
    """`scroll`, `potion`, `wand` or `staff`; empty for anything else."""
    found = _NAME.fullmatch(name)
    return found[1].casefold() if found else ""


def takes_charges(name: str) -> bool:
    return form_of(name) in ("wand", "staff")


def spells_in(book: Rulebook, name: str) -> list[Spell]:
    """Empty unless all that it names are spells. What stands in brackets, and a bonus, may be a remark."""
    found = _NAME.fullmatch(name[:MAX_NAME])
    if not found:
        return []
    known, plain = _spells_by_name(book), re.sub(r"[(\[].*|[-+][0-9]+\s*$", "", found[2])
    return _read(_parts(found[2]), known) or _read(_parts(plain), known)


def cast_from(sheet: Sheet, key: str, spell_key: str) -> list[Change]:
    """A wand or staff spends a charge, and a potion is gone. A scroll keeps any other spells that are on it."""
    name = name_in(key)
    spells = spells_in(sheet.rulebook, name)
    spell = next((spell for spell in spells if spell.key == spell_key), None)
    if spell is None:
        raise Conflict(f"{name} holds no such spell. Look at the sheet again.")
    if takes_charges(name):
        return spend_charge(sheet, key, f"Cast {spell.name} from {name}")
    left = _quantity(sheet, key) - 1
    note = f"Drank {name}" if form_of(name) == "potion" else f"Read {spell.name} from {name}"
    changes = line_changes(key, -1, 0, f"{note} ({left:,} left)" if left else note)
    spells.remove(spell)
    if spells and form_of(name) == "scroll":
        changes += [change._replace(note="") for change in gain_item(sheet.after(changes), scroll_name(*spells))]
    return changes


def spend_charge(sheet: Sheet, key: str, note: str = "") -> list[Change]:
    _quantity(sheet, key)
    left = sheet.tally.get(Kind.CHARGES, key) - 1
    if left < 0:
        raise RuleError(f"{name_in(key)} has no charges left.")
    return [Change(Kind.CHARGES, key, -1, f"{note or f'Used {name_in(key)}'} ({show_charges(left)} left)")]


def _quantity(sheet: Sheet, key: str) -> int:
    if (quantity := sheet.tally.get(Kind.ITEM, key)) < 1:
        raise RuleError(f"There is nothing left of {name_in(key)}.")
    return quantity


def _named(form: str, spells: Sequence[Spell]) -> str:
    *first, last = (spell.name for spell in spells)
    name = f"{form} of {', '.join(first)} and {last}" if first else f"{form} of {last}"
    if len(name) > MAX_NAME:
        raise RuleError(f"The name of an item has at most {MAX_NAME} characters, and “{name}” is longer.")
    return name


def _parts(text: str) -> list[str]:
    return [spelling(part) for part in _JOINTS.split(text) if part.strip()]


@lru_cache(maxsize=64)
def _spells_by_name(book: Rulebook) -> Mapping[str, Spell]:
    """`Light, Continual` is also `Continual Light`. Of two with one name, the first that is in use counts."""
    spells = sorted(book.spells.values(), key=lambda spell: spell.retired)[::-1]
    turned = {"".join(_parts(spell.name)[::-1]): spell for spell in spells}
    return turned | {"".join(_parts(spell.name)): spell for spell in spells}


def _read(parts: list[str], known: Mapping[str, Spell]) -> list[Spell]:
    """A spell's own name may hold a comma or an `and`, so the longest reading that leaves no rest is taken."""
    from_here: dict[int, list[Spell]] = {len(parts): []}
    for start in reversed(range(len(parts))):
        for end in sorted(from_here, reverse=True):
            if spell := known.get("".join(parts[start:end])):
                from_here[start] = [spell, *from_here[end]]
                break
    return from_here.get(0, [])
