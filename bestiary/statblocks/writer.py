"""Writes a monster in the native format for its kind, or as JSON."""

from typing import Any

from bestiary.statblocks.markup import protect
from rules.monsters.listing import SAVE_LABELS, ListedAttack, Monster


def write_block(monster: Monster) -> str:
    title, opening = monster.name, ""
    if monster.generic:
        title += f" ({monster.hd_span.replace(' to ', '-')} HD)"
    else:
        opening = f"HD: {monster.hd_low}, HP: {monster.hp}, "
    morale = "-" if monster.morale is None else monster.morale
    shield = protect(monster.shield, ", Shield: ") if monster.shield else ""
    initiative = _offset(monster.initiative) if monster.generic else monster.initiative
    signed = _offset if monster.generic else "{:+}".format
    lines = [
        protect(title),
        protect(monster.move or "-", f"{opening}Morale: {morale}, Move: "),
        f"HC: {monster.hc}, AC: {monster.ac}, Protection: {monster.protection}{shield}",
        f"Initiative: {initiative}, AM: {signed(monster.attack)}, PM: {signed(monster.power)}",
        ", ".join(f"{label}: {monster.saves[key]}" for key, label in SAVE_LABELS.items()),
        "Attacks -",
        *(f"- {protect(_attack(attack))}" for attack in monster.attacks),
    ]
    if notes := " ".join(monster.notes.split()):
        lines.append(f"Notes: {notes}")
    return "\n".join(lines) + "\n"


def as_json(monster: Monster, warnings: list[str]) -> dict[str, Any]:
    """The optional parts appear only where the monster has them."""
    optional = {"shield": monster.shield, "reach": monster.reach, "notes": monster.notes}
    return {
        "name": monster.name,
        "hd": [monster.hd_low, monster.hd_high],
        "hp": monster.hp,
        "morale": monster.morale,
        "move": monster.move,
        "hc": monster.hc,
        "ac": monster.ac,
        "protection": monster.protection,
        "initiative": monster.initiative,
        "attack": monster.attack,
        "power": monster.power,
        "saves": dict(monster.saves),
        "attacks": [{key: part for key, part in vars(attack).items() if part} for attack in monster.attacks],
        **{key: part for key, part in optional.items() if part},
        "warnings": warnings,
    }


def _offset(number: int) -> str:
    return f"{number:+}" if number else "0"


def _attack(attack: ListedAttack) -> str:
    return f"{attack.name} - Damage: {attack.damage}" + (f", Range: {attack.range}" if attack.range else "")
