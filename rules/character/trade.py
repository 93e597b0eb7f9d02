"""Buying and selling."""

from rules.book.rulebook import Rulebook
from rules.character.gear import Gear


def alike(line: Gear, gear: Gear) -> bool:
    """Whether the gear can join the line. Charges are kept apart, and so is what works only while it is in use."""
    if line.charges or gear.charges:
        return False
    in_use = line.in_use if gear.kind == "gear" and not gear.modifiers else gear.in_use
    return line == gear._replace(id=line.id, quantity=line.quantity, in_use=in_use)


def sale_price(book: Rulebook, gear: Gear) -> int | None:
    """For its whole quantity: a valuable's worth, or half the city price. None if the shop would not know it."""
    if gear.worth is not None:
        return gear.worth * gear.quantity
    listed = book.equipment_named(gear.name)
    return None if listed is None or listed.price is None else listed.price * gear.quantity // 2
