"""A list of gear in one cell: `Sword (1d8), chain mail, 10 torches`.

What a name does not say goes in brackets after it. A name in quotation marks is taken as it stands.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from characters.rosters.names import Names, fold, quoted, words_of
from characters.services.gear import MAX_ITEMS, MAX_QUANTITY
from rules.basics.dice import parse_expression
from rules.basics.errors import RuleError
from rules.character.gear import Gear

MAX_NAME = 100

_QUOTED = r'"(?:[^"]|"")+"'
_BY_SEMICOLON = re.compile(rf"\s*+((?:{_QUOTED})?+[^;\n]*+)[;\n]?")
_BY_COMMA = re.compile(rf"\s*+((?:{_QUOTED})?+(?:\([^()]*+\)|(?<=[0-9]),(?=[0-9]{{3}})|[^,])*+),?")
_BRACKETS = re.compile(r"(.+?) ?\(([^()]+)\)")
_COUNT = r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+"
_MEASURE = r"(?:ft|foot|feet|yards?|lbs?|m|inch|in)\b"
_COUNT_FIRST = re.compile(rf"(?P<count>{_COUNT})(?: ?[x×] | ?×| (?!{_MEASURE}))(?P<name>.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(rf"(?P<name>.+?)(?: x| ?×) ?(?P<count>{_COUNT})", re.IGNORECASE)
_ENCHANTED = re.compile(r"(?:^| )([-+][0-9])(?: |$)")
_DAMAGE = re.compile(r"(?:damage )?([0-9]*d[0-9][-+0-9d ]*)|damage (.+)")

_TAGS: dict[str, dict[str, Any]] = {
    **{kind: {"kind": kind} for kind in ("gear", "melee", "missile", "armour", "shield")},
    "bundle": {"bulk": "bundle"},
    "oversized": {"bulk": "oversized"},
    "tiny": {"bulk": "none"},
    "stored": {"carried": False},
    "packed": {"in_use": False},
    "worn": {"in_use": True},
}
_MELEE = re.compile(r"(?:sword|dagger|knife|axe|mace|spear|rapier|club|staff|flail|halberd|pike|warhammer|cudgel)s?$")
_MISSILE = re.compile(r"(?:bow|sling|pistol|musket|arquebus|javelin|dart)s?$")
_BUNDLED = re.compile(r"(?:arrows|bolts|bullets|shot|stones|spikes|nails|candles|caltrops)$")
_ARMOUR_WORDS = {"armour", "armor", "mail", "full"}


def read_gear(text: str, names: Names) -> list[Gear]:
    splitter = _BY_SEMICOLON if ";" in text or "\n" in text else _BY_COMMA
    parts = [part for found in splitter.findall(text) if (part := found.strip())]
    if len(parts) > MAX_ITEMS:
        raise RuleError(f"A character has at most {MAX_ITEMS} kinds of gear.")
    return [_read_item(part, names) for part in parts]


def write_gear(gear: Sequence[Gear], names: Names) -> str:
    written = [_write_item(item._replace(id=0), names) for item in gear]
    # The last semicolon keeps a lone name with a comma in it from being read as two.
    return "; ".join(written) + ";" * (len(written) == 1 and "," in written[0])


@lru_cache(maxsize=512)  # a party carries much the same things
def _read_item(text: str, names: Names) -> Gear:
    if len(text) > 4 * MAX_NAME:
        raise RuleError(f"{quoted(text)} is too long for an item. Part the items with semicolons.")
    name, told = text, dict[str, Any]()
    if (brackets := _BRACKETS.fullmatch(text)) and (tags := _read_tags(brackets[2], names)) is not None:
        name, told = brackets[1], tags
    if re.fullmatch(_QUOTED, name):
        name = name[1:-1].replace('""', '"')
    elif "quantity" not in told and (counted := _COUNT_FIRST.fullmatch(name) or _COUNT_LAST.fullmatch(name)):
        name, told["quantity"] = counted["name"].strip(), int(counted["count"].replace(",", ""))
    if len(name) > MAX_NAME:
        raise RuleError(f"{quoted(name)} is over the {MAX_NAME} characters of an item’s name.")
    if told.get("quantity", 1) > MAX_QUANTITY:
        raise RuleError(f"{quoted(text)} is over the greatest quantity, {MAX_QUANTITY:,}.")
    guessed = {} if "kind" in told else _guess(name, names, armed="damage" in told)
    return Gear(name, **guessed | told)


def _read_tags(text: str, names: Names) -> dict[str, Any] | None:
    """None if the brackets hold anything else, and so are part of the name."""
    told: dict[str, Any] = {}
    for written in text.split(","):
        tag = written.strip().casefold()
        if tag in _TAGS:
            told |= _TAGS[tag]
        elif count := re.fullmatch(r"[x×]? ?([0-9]+)", tag):
            told["quantity"] = int(count[1])
        elif re.fullmatch(r"[-+][0-9]{1,2}", tag):
            told["bonus"] = int(tag)
        elif damage := _DAMAGE.fullmatch(tag):
            told["damage"] = str(parse_expression(damage[1] or damage[2]))
        elif size := re.fullmatch(r"(.{1,20}) shield", written.strip()):
            told |= {"kind": "shield", "shield_size": size[1]}
        elif armour := _armour_named(tag, names):
            told |= {"kind": "armour", "armour": armour}
        else:
            return None
    return told


def _armour_named(name: str, names: Names) -> str:
    bare = "".join(word for word in words_of(name) if word not in _ARMOUR_WORDS and not word.isdigit())
    spellings = {fold(name), bare, bare.removesuffix("mail")}
    return next((key for key, armour in names.rulebook.armour.items() if fold(armour.name) in spellings), "")


def _guess(name: str, names: Names, *, armed: bool) -> dict[str, Any]:
    words = [word for word in words_of(name) if not word.isdigit()] or [""]
    enchanted = _ENCHANTED.search(name)
    bonus = {"bonus": int(enchanted[1])} if enchanted else {}
    if _MISSILE.search(words[-1]):
        return {"kind": "missile", **bonus}
    if armed or _MELEE.search(words[-1]):
        return {"kind": "melee", **bonus}
    if words[-1] in ("shield", "buckler"):
        size = words[0] if words[0] in ("small", "medium", "large") else ""
        return {"kind": "shield", "shield_size": size, **bonus}
    if armour := _armour_named(name, names):
        return {"kind": "armour", "armour": armour, **bonus}
    return {"bulk": "bundle"} if _BUNDLED.search(words[-1]) else {}


def _write_item(item: Gear, names: Names) -> str:
    """As briefly as still reads back the same."""
    kind = item.kind
    if kind == "armour" and item.armour in names.rulebook.armour:
        kind = names.rulebook.armour[item.armour].name
    elif kind == "shield" and item.shield_size:
        kind = f"{item.shield_size} shield"
    tags = [f"x{item.quantity}"] * (item.quantity != 1)
    tags += [item.damage if "d" in item.damage else f"damage {item.damage}"] * bool(item.damage)
    tags += [f"{item.bonus:+}"] * bool(item.bonus)
    tags += ["tiny" if item.bulk == "none" else item.bulk] * (item.bulk != "normal")
    tags += ["stored"] * (not item.carried) + ["packed"] * (not item.in_use)
    for listed in (tags, [kind, *tags]):
        text = f"{item.name} ({', '.join(listed)})" if listed else item.name
        try:
            if read_gear(f"{text};", names) == [item] and not text.startswith('"'):
                return text
        except RuleError:
            continue
    return '"{}" ({})'.format(item.name.replace('"', '""'), ", ".join([kind, *tags]))
