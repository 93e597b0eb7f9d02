"""What a character holds, as facts.

A line of gear has one key for good: its name or, if an earlier line took that, its name, a tab and a number.
"""

from collections.abc import Container, Iterator
from itertools import count as counting

from rules.basics.errors import RuleError
from rules.character.facts import Change, Kind
from rules.character.sheet import Sheet

MAX_ITEMS = 200  # lines that can be typed in for one character
MAX_NAME = 100
MAX_QUANTITY = 1_000_000
MAX_CHARGES = 9_999


def name_in(key: str) -> str:
    return key.partition("\t")[0]


def free_key(name: str, taken: Container[str]) -> str:
    """For a new line."""
    return next(key for key in _keys_for(name) if key not in taken)


def held_lines(sheet: Sheet, name: str) -> dict[str, int]:
    """Quantities by key, whatever the letter case of the name."""
    wanted, held = _tidy(name).casefold(), sheet.tally.of(Kind.ITEM)
    return {key: held[key] for key in sorted(held) if held[key] > 0 and name_in(key).casefold() == wanted}


def holding(sheet: Sheet, name: str) -> int:
    return sum(held_lines(sheet, name).values())


def gain_item(sheet: Sheet, name: str, count: int = 1, charges: int = 0) -> list[Change]:
    """They join a line of that name, unless there are charges to keep apart: `charges` are those of each."""
    tally = sheet.tally
    if not _tidy(name):
        raise RuleError("An item needs a name.")
    if count < 1:
        return []
    plain = (key for key in held_lines(sheet, name) if not tally.get(Kind.CHARGES, key))
    key = None if charges else next(plain, None)
    key = key or free_key(name, {*tally.of(Kind.ITEM), *tally.of(Kind.CHARGES), *tally.of(Kind.REMOVED)})
    count = min(count, MAX_QUANTITY - tally.get(Kind.ITEM, key))
    charges = min(count * charges, MAX_CHARGES)
    return line_changes(key, count, charges, f"Gained {counted(name_in(key), count, charges)}")


def lose_item(sheet: Sheet, name: str, count: int = 1, verb: str = "Lost") -> list[Change]:
    """From as many lines of that name as it takes. Each takes its share of the line's charges with it."""
    if (held := holding(sheet, name)) < count:
        raise RuleError(f"That takes {count:,} of {name}, and there {'is' if held == 1 else 'are'} {held:,}.")
    changes = []
    for key, quantity in held_lines(sheet, name).items():
        if (taken := min(count, quantity)) > 0:
            charges = sheet.tally.get(Kind.CHARGES, key) * taken // quantity
            changes += line_changes(key, -taken, -charges, f"{verb} {counted(name_in(key), taken)}")
            count -= taken
    return changes


def line_changes(key: str, quantity: int, charges: int, note: str = "") -> list[Change]:
    """The quantity is recorded even if it is 0, as a line is on the sheet only while it has a fact."""
    changes = [Change(Kind.ITEM, key, quantity, note)]
    return [*changes, Change(Kind.CHARGES, key, charges)] if charges else changes


def removal(key: str, quantity: int, charges: int, note: str = "") -> list[Change]:
    return [*line_changes(key, -quantity, -charges, note), Change(Kind.REMOVED, key, 1)]


def counted(name: str, quantity: int, charges: int = 0) -> str:
    """Such as `Torch × 6`, or `Wand of Sleep (12 charges)`."""
    text = name if quantity == 1 else f"{name} × {quantity:,}"
    return f"{text} ({show_charges(charges)})" if charges else text


def show_charges(charges: int) -> str:
    return "1 charge" if charges == 1 else f"{charges:,} charges"


def is_listed(key: str, quantity: int, *, removed: bool) -> bool:
    """A line that runs out stays on the sheet to be restocked, unless it was a scroll or a potion."""
    return quantity > 0 or not (removed or key.casefold().startswith(("scroll of ", "potion of ")))


def _tidy(name: str) -> str:
    return " ".join(name.split())[:MAX_NAME].rstrip()


def _keys_for(name: str) -> Iterator[str]:
    tidy = _tidy(name) or "Item"
    yield tidy
    for number in counting(2):
        yield f"{tidy}\t{number}"
