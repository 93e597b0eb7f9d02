"""A list of gear in one cell: `Sword and shield, chain mail, 10 torches, 14 sp`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from characters.rosters import items
from characters.rosters.cells import is_blank, is_yes_or_no, read_money, read_yes
from characters.rosters.items import MEASURE, QUOTED, WEAPONS, listed_as
from characters.rosters.items import read_item as read_item
from characters.rosters.names import Names, fold, quoted
from rules.basics.errors import RuleError
from rules.character.gear import WEAPON_DAMAGE, Gear
from rules.character.items import MAX_ITEMS, MAX_NAME

TOO_MANY_ITEMS = f"A character has at most {MAX_ITEMS} kinds of gear."

_IN_BRACKETS = r"\([^()\n]*+\)"
_BY_SEMICOLON = re.compile(rf"\s*+(?:[-*•] )?((?:{QUOTED})?+(?:{_IN_BRACKETS}|[^;\n•])*+)[;\n•]?")
_BY_COMMA = re.compile(rf"\s*+((?:{QUOTED})?+(?:{_IN_BRACKETS}|(?<=[0-9]),(?=[0-9]{{3}})|[^,])*+),?")
_JOINT = re.compile(
    r"( (?:and|&|\+(?! [0-9](?:$|[ ,]*\())|/|with|w/|plus) |(?<=[a-z)])[/+](?=[a-z]{3}))(?![^()]*\))", re.IGNORECASE
)
_DETAIL = re.compile(rf"[0-9]+ ?{MEASURE}|[0-9]*d[0-9][-+0-9]*|[-+x×] ?[0-9]+|a?ac ?[0-9]+", re.IGNORECASE)
_IN_A_PURSE = re.compile(
    r"(.*\b(?:purse|pouch|bag|sack))(?: with | of | containing |: | ?\()([^()]+)\)?", re.IGNORECASE
)
_NOTHING = {"noarmour", "noarmor", "unarmoured", "unarmored", "unarmed", "noshield", "nothing"}


class Belongings(NamedTuple):
    gear: list[Gear]
    copper: int = 0
    doubts: Sequence[str] = ()


def read_gear(text: str, names: Names) -> list[Gear]:
    """Coins stay among it."""
    return [read_item(part, names) for part in _parts(text, names)]


@lru_cache(maxsize=128)
def read_belongings(text: str, names: Names, likely: str = "") -> Belongings:
    """`likely` is the kind of thing that the list is of, if any."""
    if likely and is_yes_or_no(text) and (likely == "shield" or not read_yes(text)):
        text = "Shield" if read_yes(text) else ""
    elif likely == "shield" and not {"shield", "buckler"} & set(text.casefold().split()):
        text = f"Shield {text}" if text.startswith("+") else f"{text} shield"
    gear, copper, doubts = [], 0, list[str]()
    for part in _parts(text, names):
        if (purse := _IN_A_PURSE.fullmatch(part)) and (coins := _coins(purse[2], names)) is not None:
            part, copper = purse[1], copper + coins
        if (coins := _coins(part, names)) is not None:
            copper += coins
        elif not is_blank(part) and fold(part) not in _NOTHING:
            gear.append(read_item(part, names, likely))
            doubts += _doubts(part, gear[-1], names, likely)
    return Belongings(gear, copper, doubts)


def _coins(text: str, names: Names) -> int | None:
    """`14 sp`, `3 gold pieces`, `Gold: 3` or `Money: 14`."""
    money = names.rulebook.money
    if labelled := re.fullmatch(r"(?:money|coins?|cash|purse) ?[:(]? ?([0-9].*?)\)?", text, re.IGNORECASE):
        text = labelled[1]
    elif turned := re.fullmatch(r"([^\W\d]+(?: pieces| coins)?) ?[:(x×]? ?([0-9][0-9,.]*)\)?", text):
        text = f"{turned[2]} {turned[1]}"
    words = set(re.findall(r"[^\W\d]+", text.casefold())) - {"piece", "pieces", "coin", "coins", "and"}
    if not (labelled or words) or not words <= money.worths.keys() or not re.match("[0-9]", text):
        return None
    return read_money(text, money.main, money)


def _doubts(text: str, item: Gear, names: Names, likely: str) -> Iterator[str]:
    book, stated = names.rulebook, items.stated_armour_class(text)
    if text.startswith('"'):
        return
    if item.kind in WEAPONS and not item.damage:
        yield f"{quoted(item.name)} does {WEAPON_DAMAGE}, unless you add its damage in brackets."
    elif item.armour and stated is not None:
        given = items.armour_class_in(book, item.armour) + item.bonus
        if not items.means_armour_class(book, stated, given):
            yield f"{quoted(text)} gives AC {book.shown_armour_class(given)} in these rules."
    elif item.kind in ("armour", "shield") and (added := re.search(r"\+([0-9]) ?AC|AC ?\+([0-9])", text, re.I)):
        shield = book.shield(item.shield_size)
        given = item.bonus + (book.armour[item.armour].coverage if item.armour else shield.bonus if shield else 0)
        if given != int(added[1] or added[2]):
            yield f"{quoted(text)} adds {given} to AC in these rules. Write an enchantment like {item.name} +1."
    elif item.kind == "gear" and not item.modifiers:
        if likely == "armour" or stated is not None or re.search(r"(?:armou?r|mail)$", item.name, re.IGNORECASE):
            suits = " or ".join(suit.name for suit in book.armour.values() if not suit.retired)
            yield f"{quoted(text)} adds nothing to AC. If it is armour, add its kind in brackets: {suits}."
        elif item.bonus or re.search(r"\+[0-9]$", item.name):
            yield f"{quoted(text)} adds to no figure. Say which in brackets, like (AC +1, Saves +1)."


def _parts(text: str, names: Names) -> list[str]:
    lines = [line for found in _BY_SEMICOLON.findall(text) if (line := found.strip())]
    # Where semicolons or lines part the list, a comma may be part of a name.
    by_commas = len(lines) == 1 and ";" not in text.replace(lines[0], "")
    pieces = (piece for line in lines for piece in _between_commas(line, names, surely=by_commas))
    parts = list(islice((part for piece in pieces for part in _between_ands(piece, names)), MAX_ITEMS + 1))
    if len(parts) > MAX_ITEMS:
        raise RuleError(TOO_MANY_ITEMS)
    return parts


def _between_commas(line: str, names: Names, *, surely: bool) -> list[str]:
    pieces: list[str] = []
    for found in _BY_COMMA.findall(line)[: 2 * MAX_ITEMS]:
        piece = re.sub(r"^(?:and|&) |(?<=[a-z)]{3})\.$", "", found.strip())
        if pieces and (_DETAIL.fullmatch(piece) or _is_one_name(pieces[-1], piece, names)):
            pieces[-1] += f", {piece}"
        elif piece:
            pieces.append(piece)
    if surely or len(pieces) == 1 or len(pieces) > 3 or any(_is_a_thing(piece, names) for piece in pieces[1:]):
        return pieces
    return [line]


def _is_one_name(first: str, second: str, names: Names) -> bool:
    """As a price list has it: `Bow, long`."""
    first, second = re.sub(r"^[0-9]+ ", "", first), second.partition("(")[0]
    return bool(fold(second) and listed_as(f"{first}, {second}", names) and not listed_as(second, names))


def _between_ands(piece: str, names: Names) -> list[str]:
    """`Sword and shield` is two things; `flint and steel` and `black and gold shield` are one."""
    split = _JOINT.split(piece)
    sides = split[::2]
    if len(sides) == 1 or piece.startswith('"') or listed_as(piece, names):
        return [piece]
    arms = (listed.kind != "gear" for side in sides if (listed := listed_as(side, names)))
    by_and = all(joint.strip().casefold() in ("and", "&", "+") for joint in split[1::2])
    if all(_is_a_thing(side, names) for side in sides) or (by_and and any(arms)):
        return [side.strip() for side in sides if side.strip()]
    return [piece]


def _is_a_thing(text: str, names: Names) -> bool:
    if not text.strip() or len(text) > MAX_NAME:
        return False
    item = read_item(text, names)
    if item.kind != "gear" or item.quantity > 1 or items.listed_by_its_end(item.name, names):
        return True
    return _coins(text, names) is not None


def write_gear(gear: Sequence[Gear], names: Names) -> str:
    written = [_write_item(item._replace(id=0), names) for item in gear]
    # The last semicolon keeps a lone name with a comma in it from being read as two.
    return f"{written[0]};" if len(written) == 1 and "," in written[0] else "; ".join(written)


def _write_item(item: Gear, names: Names) -> str:
    """As briefly as still reads back the same."""
    kind, tags = item.kind, list(_tags(item, names))
    if kind == "armour" and item.armour in names.rulebook.armour:
        kind = names.rulebook.armour[item.armour].name
    elif kind == "shield" and item.shield_size:
        kind = f"{item.shield_size} shield"
    for listed in (
        (tags, [kind, *tags]) if '"' not in item.name and item.name.count("(") == item.name.count(")") else ()
    ):
        text = f"{item.name} ({', '.join(listed)})" if listed else item.name
        try:
            if read_belongings(f"{text};", names) == Belongings([item], 0, []):
                return text
        except RuleError:
            continue
    return '"{}" ({})'.format(item.name.replace('"', '""'), ", ".join([kind, *tags]))


def _tags(item: Gear, names: Names) -> Iterator[str]:
    if item.quantity != 1:
        yield f"x{item.quantity}"
    if item.charges:
        yield f"charges {item.charges}"
    if item.damage:
        yield item.damage if "d" in item.damage else f"damage {item.damage}"
    if item.bonus:
        yield f"{item.bonus:+}"
    for key, amount in item.modifiers.items():
        yield f"{names.rulebook.figure_names.get(key, key)} {amount:+}"
    if item.weight is not None:
        yield f"weight {item.weight}"
    if item.bulk != "normal":
        yield "tiny" if item.bulk == "none" else item.bulk
    if not item.carried:
        yield "stored"
    if not item.in_use:
        yield "packed"
