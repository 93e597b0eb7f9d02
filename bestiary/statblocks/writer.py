"""Writes a monster in the native format for its kind, in a campaign's own style, or as JSON."""

from collections.abc import Sequence
from typing import Any

from bestiary.statblocks.figures import SIZE_WORDS
from bestiary.statblocks.markup import protect
from bestiary.statblocks.styles import NATIVE, Style, System
from rules.monsters.listing import MAN_SIZED, SAVE_LABELS, ListedAttack, Monster


def write_block(monster: Monster, style: Style = NATIVE, tags: Sequence[str] = ()) -> str:
    lines = _plain_lines(monster, style.system) if style.system else _native_lines(monster)
    armed = {True: "armed", False: "unarmed", None: ""}[monster.armed]
    optional = {"Reach": monster.reach, "Counts as": armed, "Tags": ", ".join(tags)}
    lines += [protect(text, f"{label}: ") for label, text in optional.items() if text]
    lines.append("Attacks -" if monster.attacks or not style.system else "Attacks: none")
    lines += [f"- {protect(_attack(attack))}" for attack in monster.attacks]
    if notes := " ".join(monster.notes.split()):
        lines.append(f"Notes: {notes}")
    return "\n".join(lines) + "\n"


def _plain_lines(monster: Monster, system: System) -> list[str]:
    """The armour class names its system, so that the block reads the same in any campaign."""
    figures = {
        "Name": monster.name,
        "AC": f"{system.armour_class(monster.coverage)} ({system.title})",
        "Hit Dice": " to ".join(_hit_dice(hd, monster.hp_modifier) for hd in sorted({monster.hd_low, monster.hd_high})),
        "Hit Points": monster.hp,
        "Morale": "-" if monster.morale is None else monster.morale,
        "Move": monster.move,
        "Size": None if monster.hc == MAN_SIZED else SIZE_WORDS.get(monster.hc),
    }
    return [protect(str(figure), f"{label}: ") for label, figure in figures.items() if figure not in (None, "")]


def _hit_dice(hd: int, modifier: int) -> str:
    if not modifier:
        return "1/2" if hd == 0 else str(hd)
    looks_like_a_range = modifier < -min(hd, 3)
    return f"{hd}d8{modifier}" if looks_like_a_range and hd >= 0 else f"{hd}{modifier:+}"


def _native_lines(monster: Monster) -> list[str]:
    title, opening = monster.name, ""
    if monster.generic:
        title += f" ({monster.hd_span.replace(' to ', '-')} HD)"
    else:
        opening = f"HD: {monster.hd_low}, HP: {monster.hp}, "
    morale = "-" if monster.morale is None else monster.morale
    shield = protect(monster.shield, ", Shield: ") if monster.shield else ""
    initiative = _offset(monster.initiative) if monster.generic else monster.initiative
    signed = _offset if monster.generic else "{:+}".format
    return [
        protect(title),
        protect(monster.move or "-", f"{opening}Morale: {morale}, Move: "),
        f"HC: {monster.hc}, AC: {monster.ac}, Protection: {monster.protection}{shield}",
        f"Initiative: {initiative}, AM: {signed(monster.attack)}, PM: {signed(monster.power)}",
        ", ".join(f"{label}: {monster.saves[key]}" for key, label in SAVE_LABELS.items()),
        *([f"Extra HP: {monster.hp_modifier:+}"] if monster.hp_modifier else []),
    ]


def as_json(monster: Monster, warnings: list[str], tags: Sequence[str] = ()) -> dict[str, Any]:
    """The optional parts appear only where the monster has them."""
    optional = {"shield": monster.shield, "reach": monster.reach, "notes": monster.notes, "tags": list(tags)}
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
    parts = {"Damage": attack.damage, "Range": attack.range, "Rider": attack.rider}
    return f"{attack.name} - " + ", ".join(f"{label}: {text}" for label, text in parts.items() if text)
