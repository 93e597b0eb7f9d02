"""What a roster's gear comes to, in words for the preview and the command."""

from collections.abc import Sequence

from rules.character.gear import Gear, armour_figures, attack_with, weapons_in
from rules.character.sheet import Sheet


def shown_armour_class(sheet: Sheet, gear: Sequence[Gear]) -> int:
    return sheet.rulebook.shown_armour_class(armour_figures(sheet, gear)["armour_class"].value)


def shown_attacks(sheet: Sheet, gear: Sequence[Gear]) -> list[str]:
    """Bare hands only for someone with no weapon."""
    *weapons, hands = weapons_in(gear)
    attacks = (attack_with(sheet, weapon) for weapon in weapons or [hands])
    return [f"{attack.name}: {sheet.rulebook.shown_attack(attack.bonus)} ({attack.damage})" for attack in attacks]


def shown_gear(gear: Sequence[Gear]) -> list[str]:
    return [item.name if item.quantity == 1 else f"{item.name} ×{item.quantity}" for item in gear]
