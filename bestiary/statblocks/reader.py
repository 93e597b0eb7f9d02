"""Reads pasted text into monsters. One block that cannot be read never loses the others."""

import re
from dataclasses import dataclass, replace

from bestiary.statblocks import figures
from bestiary.statblocks.armour import UnsettledArmour, read_coverage
from bestiary.statblocks.attacks import AVERAGE, read_attacks, read_native_attack
from bestiary.statblocks.blocks import MAX_BLOCKS, TOO_MANY, Page
from bestiary.statblocks.columns import split_columns
from bestiary.statblocks.figures import HitDice
from bestiary.statblocks.remarks import Remarks, quote
from bestiary.statblocks.scanner import fold
from bestiary.statblocks.strays import has_figures, take_strays, warn_of_strays
from bestiary.statblocks.styles import NATIVE, Style
from bestiary.statblocks.tables import tabbed, with_tabs
from bestiary.statblocks.values import Block, Value
from campaigns.text import text_in
from characters.rosters.files import is_spreadsheet, spreadsheet_rows
from rules.basics.errors import RuleError
from rules.monsters.averages import HIGHEST_HD, QUALITIES, Averages
from rules.monsters.listing import MAX_NAME, MAX_NOTES, MAX_PHRASE, SAVE_LABELS, ListedAttack, Monster, protection_for

MAX_BYTES = 5 * 1024 * 1024
TOO_BIG = "That is more than 5 MB of text. Split it, and read each part."
NONE_FOUND = "No stat block was found. One needs at least Hit Dice and an armour class, as in “Wolf: AC 7 [12], HD 2”."
UNNAMED = "Unnamed monster"

_RANGE_IN_NAME = re.compile(r" ?\((-?\d{1,6})(?: ?(?:-|to) ?(-?\d{1,6}))? ?(?:hd|hit dice)\)$")
# An adventure says how many there are: `4 Goblins` or `Goblins (4)`.
_HEAD_COUNT = re.compile(r"((?:\d*d)?\d+) (\D+(?:s|men))|(\D+(?:s|men)) \(((?:\d*d)?\d+)\)", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"\d{1,3}(?:[-–]\d{1,3})?[a-z]?[.):] (?=[^\W\d])")
_SIZE_AFTER_HD = re.compile(r"(.+)\(([SML])\)")
_DASHED = re.compile(r"^[-–—] ?(\S.{0,40}?) ?[-–—]$")
_NATIVE_LABELS = {
    "ac": "AC",
    "protection": "Protection",
    "initiative": "Initiative",
    "attack": "AM",
    "power": "PM",
    **SAVE_LABELS,
    "attacks": "Attacks",
}
_NATIVE_ONLY = _NATIVE_LABELS.keys() - {"ac", "attacks"}


@dataclass(frozen=True)
class Reading:
    """One block. It has a monster, or else a problem."""

    line: int
    source: str
    name: str
    monster: Monster | None = None
    assumed: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    problem: str = ""
    asks_ac_system: bool = False
    native: bool = False
    tags: str = ""


@dataclass(frozen=True)
class Chapter:
    readings: list[Reading]
    prose: list[str]
    # By their numbers, the lines of prose that may hold a monster.
    suspects: dict[int, str]


def decode(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise RuleError(TOO_BIG)
    text = tabbed(spreadsheet_rows(content)) if is_spreadsheet(content) else text_in(content)
    if text is None or content.startswith((b"%PDF", b"\xd0\xcf\x11\xe0")):
        raise RuleError("That is not a text file, xlsx or ods. Open it, copy the stat blocks, and paste them.")
    return text


def read_text(text: str, averages: Averages, ac_system: str | None = None, style: Style = NATIVE) -> Chapter:
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        raise RuleError(TOO_BIG)
    page = Page(with_tabs(text))
    readings = []
    for table in page.blocks():
        readings += [_read(block, averages, ac_system, style) for block in split_columns(table)]
        if len(readings) > MAX_BLOCKS:
            raise RuleError(TOO_MANY)
    suspects = {number: line for number, line in page.prose.items() if has_figures(line)}
    return Chapter(sorted(readings, key=lambda reading: reading.line), list(page.prose.values()), suspects)


def read_one(text: str, averages: Averages) -> Monster:
    return read_tagged(text, averages)[0]


def read_tagged(text: str, averages: Averages) -> tuple[Monster, str]:
    """For a place with no preview, where a doubt has to be settled first."""
    readings = read_text(text, averages).readings
    if len(readings) != 1:
        raise RuleError(f"That is {len(readings)} stat blocks, and there is room for one." if readings else NONE_FOUND)
    if readings[0].monster is None or readings[0].warnings:
        raise RuleError(readings[0].problem or " ".join(readings[0].warnings))
    return readings[0].monster, readings[0].tags


def _read(block: Block, averages: Averages, ac_system: str | None, style: Style) -> Reading:
    remarks = Remarks(style, warnings=list(block.doubts), notes=list(block.other))
    values = {field: _tidied(field, value) for field, value in block.values.items()}
    name = values.pop("name").text if "name" in values else " ".join(block.name.split())
    if not name:
        remarks.warnings.append("No name was found above the figures.")
    native = "hc" in values and (values["hc"].text[:1].isdigit() or len(values.keys() & _NATIVE_ONLY) > 1)
    reading = Reading(block.line, block.source, name[:MAX_NAME] or UNNAMED, native=native)
    if "tags" in values:
        reading = replace(reading, tags=values.pop("tags").text[: MAX_PHRASE * 2])
    try:
        if any(len(value.text) > MAX_NOTES for value in values.values()):
            raise RuleError(f"A part of a stat block has at most {MAX_NOTES:,} characters.")
        if native:
            monster = _native(name or UNNAMED, values, block.attack_lines, averages, remarks)
        else:
            monster = _converted(name or UNNAMED, values, block.attack_lines, averages, ac_system, remarks)
        monster = _with_the_rest(monster, values, " ".join(block.description.split()), remarks)
    except RuleError as error:
        problem = " ".join([*block.doubts, str(error)])
        return replace(reading, problem=problem, asks_ac_system=isinstance(error, UnsettledArmour))
    assumed, warnings = tuple(remarks.assumed), tuple(remarks.warnings)
    return replace(reading, name=monster.name, monster=monster, assumed=assumed, warnings=warnings)


def _tidied(field: str, value: Value) -> Value:
    text = " ".join(value.text.split())
    if value.verbatim or field in ("notes", "name"):
        return value._replace(text=text)
    text = text.removeprefix(". ")  # the stop of a shortened label, as in `Dam. 1-6`
    text = _DASHED.sub(r"\1", text.rstrip(" ,;•·")).removesuffix(" -").removesuffix(" –")
    bare = text.rstrip(".")
    if bare.endswith((")", "]")) and bare.count(")") + bare.count("]") > bare.count("(") + bare.count("["):
        text = bare[:-1].rstrip()
    return Value(value.key, value.label, text if field == "move" else text.rstrip(" ."))


def _native(
    name: str, values: dict[str, Value], attack_lines: list[str], averages: Averages, remarks: Remarks
) -> Monster:
    """Takes what it reads out of `values`."""
    if "hd" in values:
        dice = _hit_dice(values, remarks)
    elif found := _RANGE_IN_NAME.search(fold(name)):
        name, dice = name[: found.start()] or UNNAMED, HitDice(int(found[1]), int(found[2] or found[1]))
    else:
        raise RuleError("No Hit Dice were found. Give “HD: 4”, or a range after the name, as in “Ogre (3-6 HD)”.")
    generic = dice.low != dice.high or "hd" not in values
    if "extra" in values:
        dice = replace(dice, modifier=figures.read_number(values.pop("extra"), remarks))
    values.pop("hd", None)
    missing = [label for field, label in _NATIVE_LABELS.items() if field not in values]
    if missing:
        remarks.warnings.append(f"No {', '.join(missing)} found, so the usual figures are used.")
    given = {
        field: figures.read_number(values.pop(field), remarks)
        for field in ("hc", "ac", "protection", "initiative", "attack", "power")
        if field in values
    }
    hc = given["hc"]
    ac = given.get("ac", hc)
    if attack_lines or fold(values["attacks"].text if "attacks" in values else "-") in ("-", ""):
        attacks = tuple(map(read_native_attack, attack_lines))
        if (stray := values.pop("attacks", None)) and fold(stray.text) not in ("-", ""):
            remarks.doubt(stray, "not understood")
    else:
        attacks = read_attacks(values.pop("attacks"), values.pop("damage", None), remarks)
    monster = replace(
        _outline(name, dice, values, remarks, native=True),
        hc=hc,
        ac=ac,
        protection=given.get("protection", protection_for(ac - hc)),
        shield=values.pop("shield").text if "shield" in values else "",
        saves={key: _save(values.pop(key, None), remarks) for key in SAVE_LABELS},
        attacks=attacks,
    )
    if not generic:
        monster = _one_creature(monster, dice, averages)
    return replace(
        monster,
        initiative=given.get("initiative", monster.initiative),
        attack=given.get("attack", monster.attack),
        power=given.get("power", monster.power),
    )


def _save(value: Value | None, remarks: Remarks) -> int | str:
    if value is None:
        return "average"
    if value.text.lower() in QUALITIES:
        return value.text.lower()
    if not value.text[:1].isdigit():
        raise RuleError(f"{quote(value)} is not a save. Write a number, or good, average or poor.")
    return figures.read_number(value, remarks)


def _converted(
    name: str,
    values: dict[str, Value],
    attack_lines: list[str],
    averages: Averages,
    ac_system: str | None,
    remarks: Remarks,
) -> Monster:
    """A monster from another game. Takes what it reads out of `values`."""
    if numbered := _LIST_NUMBER.match(name):
        name = name[numbered.end() :]
    if counted := _HEAD_COUNT.fullmatch(name[:MAX_NAME]):
        name = counted[2] or counted[3]
        remarks.notes.append(f"Number: {counted[1] or counted[4]}")
    remarks.notes += take_strays(values, remarks)
    warn_of_strays(values, remarks, has_attacks=bool(attack_lines))
    if "hd" in values and "size" not in values and (sized := _SIZE_AFTER_HD.fullmatch(values["hd"].text)):
        values["hd"], values["size"] = values["hd"]._replace(text=sized[1].strip()), Value("size", "Size", sized[2])
    dice = _hit_dice(values, remarks)
    coverage = read_coverage(values, ac_system, remarks)
    hc = figures.read_size(values.pop("size", None), remarks)
    monster = replace(
        _outline(name, dice, values, remarks, native=False),
        hc=hc,
        ac=hc + coverage,
        protection=protection_for(coverage),
        attacks=_attacks(values, attack_lines, remarks),
    )
    remarks.assumed.append(remarks.style.averaged)
    values.pop("hd", None)
    values.pop("ac", None)
    return _one_creature(monster, dice, averages) if dice.low == dice.high else monster


def _attacks(values: dict[str, Value], attack_lines: list[str], remarks: Remarks) -> tuple[ListedAttack, ...]:
    listed, damage, missiles = (values.pop(field, None) for field in ("attacks", "damage", "missiles"))
    if not (listed or damage or missiles):
        remarks.assumed.append("No attack is given, so it has one of average damage.")
        return (ListedAttack("attack", AVERAGE),)
    attacks = tuple(map(read_native_attack, attack_lines))
    if not attacks and (listed or damage):
        attacks = read_attacks(listed, damage, remarks)
    shots = read_attacks(missiles, None, remarks) if missiles else ()
    return attacks + tuple(replace(s, name=f"or {s.name}") if attacks and not s.alternative else s for s in shots)


def _hit_dice(values: dict[str, Value], remarks: Remarks) -> HitDice:
    if "hd" in values:
        dice = figures.read_hit_dice(values["hd"], remarks)
    elif "level" in values and (level := re.match(r"\d{1,3}", values["level"].text)):
        remarks.assumed.append(f"Level {level[0]} counts as {level[0]} HD.")
        dice = HitDice(int(level[0]), int(level[0]))
        if values["level"].text.isdigit():
            del values["level"]
    elif "hp" in values and (hp := figures.read_hit_points(values.pop("hp"), remarks)):
        hd = min(HIGHEST_HD, round(hp / 4.5))
        remarks.warnings.append(f"No Hit Dice were found, so it has {hd}, going by its {hp} hit points.")
        return HitDice(hd, hd, hp=hp)
    else:
        raise RuleError("No Hit Dice were found. Add them, as in “HD 3”.")
    if "hp" in values and dice.low == dice.high:
        return replace(dice, hp=figures.read_hit_points(values.pop("hp"), remarks))
    return dice


def _outline(name: str, dice: HitDice, values: dict[str, Value], remarks: Remarks, *, native: bool) -> Monster:
    morale = figures.read_morale(values.pop("morale", None), remarks, native=native)
    return Monster(name, dice.low, dice.high, hp_modifier=dice.modifier, morale=morale)


def _one_creature(monster: Monster, dice: HitDice, averages: Averages) -> Monster:
    creature = monster.at(dice.low, averages)
    return creature if dice.hp is None else replace(creature, hp=dice.hp)


def _with_the_rest(monster: Monster, values: dict[str, Value], description: str, remarks: Remarks) -> Monster:
    """Move and reach stay as typed, and whatever has no field goes into Notes."""
    move, reach, notes = (values.pop(field).text if field in values else "" for field in ("move", "reach", "notes"))
    if "armed" in values and fold(values["armed"].text) in ("armed", "unarmed"):
        monster = replace(monster, armed=fold(values.pop("armed").text) == "armed")
    for value in values.values():
        remarks.keep(value)
    notes = " ".join(part for part in (notes, description, "; ".join(remarks.notes)) if part)
    return replace(monster, move="" if move == "-" else move, reach=reach, notes=notes)
