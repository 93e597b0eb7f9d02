"""A modifier is a named amount on a figure. Items, perks and class abilities give them, and they stack."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rules.basics.errors import RuleError
from rules.book.entries import LARGEST
from rules.book.layers import spelling
from rules.book.rulebook import Rulebook
from rules.character.facts import Change, Kind
from rules.character.gear import Gear
from rules.character.sheet import Sheet

MAX_MODIFIERS = 20

_OTHER_NAMES = {
    "armourclass": "armour_class",
    "armorclass": "armour_class",
    "save": "saves",
    "allsaves": "saves",
    "savingthrows": "saves",
    "hit": "attack",
    "attacks": "attack",
    "hp": "hit_points",
    "move": "movement",
}
_AMOUNT = re.compile(r"[+-] ?[0-9]{1,4}")


def read_modifiers(book: Rulebook, text: str) -> dict[str, int]:
    """From `+1 AC and saves, Stealth -2`. An amount holds for the figures after it; a plus is always for the better."""
    keys = _OTHER_NAMES | {spelling(name): key for key, label in book.figure_names.items() for name in (key, label)}
    modifiers, amount = Counter[str](), None
    for part in re.split(r"[,;\n]", text.replace("−", "-").replace("–", "-")[:2000]):
        whole = spelling(_AMOUNT.sub("", part)) in keys
        for phrase in filter(str.strip, [part] if whole else re.split(r" and | ?[&/] ?", part)):
            if found := _AMOUNT.search(phrase):
                amount = int(found[0].replace(" ", ""))
            words = _AMOUNT.sub("", phrase, 1)
            name = spelling(re.sub(r"^\s*(to|on) ", "", words, flags=re.IGNORECASE))
            key = keys.get(spelling(words)) or keys.get(name) or keys.get(name.removesuffix("save"))
            if amount is None or key is None:
                raise RuleError(f"“{phrase.strip()[:40]}” is not an amount on a figure. Write it like +1 AC and saves.")
            modifiers[key] += amount
    if len(modifiers) > MAX_MODIFIERS or any(abs(amount) > LARGEST for amount in modifiers.values()):
        raise RuleError(f"One thing has at most {MAX_MODIFIERS} modifiers, each of at most {LARGEST}.")
    return {key: amount for key, amount in modifiers.items() if amount}


def show_modifiers(book: Rulebook, modifiers: Mapping[str, int]) -> str:
    """`read_modifiers` reads it back."""
    return ", ".join(f"{amount:+} {book.figure_names.get(key, key)}" for key, amount in sorted(modifiers.items()))


def gear_changes(sheet: Sheet, gear: Iterable[Gear]) -> list[Change]:
    """What makes the character's facts agree with the items in use."""
    wanted = Counter[str]()
    for item in gear:
        if item.ready:
            wanted.update({f"{figure}:{item.name}": amount for figure, amount in item.modifiers.items()})
    wanted.subtract(sheet.tally.of(Kind.MODIFIER))
    changes = []
    for key, amount in wanted.items():
        figure, _, name = key.partition(":")
        note = f"{show_modifiers(sheet.rulebook, {figure: amount})} ({name})"
        changes += [Change(Kind.MODIFIER, key, amount, note)] if amount else []
    return changes


def perk_changes(sheet: Sheet, perks: Mapping[str, str]) -> list[Change]:
    """What makes the facts agree with the text in each slot. Text that is a listed perk's name is that perk."""
    listed = {spelling(perk.name): key for key, perk in sheet.rulebook.perks.items()}
    wanted = Counter(f"{slot}:{listed[spelling(text)]}" for slot, text in perks.items() if spelling(text) in listed)
    wanted.subtract(sheet.tally.of(Kind.PERK))
    changes = []
    for key, amount in wanted.items():
        perk = sheet.rulebook.perks.get(key.rpartition(":")[2])
        note = f"{'Took' if amount > 0 else 'Gave up'} the perk {perk.name}" if perk else ""
        changes += [Change(Kind.PERK, key, amount, note)] if amount else []
    return changes
