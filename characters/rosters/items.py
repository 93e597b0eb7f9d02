"""One item as people write it: `12 iron spikes`, `Sword +1`, `Chain mail (AC 16)`.

The ruleset's equipment says what a name stands for. What the name does not say goes in brackets after it. A name in
quotation marks is taken as it stands.
"""

import re
from functools import lru_cache
from typing import Any

from characters.rosters.names import Names, armour_key, fold, item_key, quoted, words_of
from rules.basics.dice import parse_expression
from rules.basics.errors import RuleError
from rules.book.entries import Equipment
from rules.book.rulebook import Rulebook
from rules.character.gear import Gear
from rules.character.items import MAX_NAME, MAX_QUANTITY
from rules.character.modifiers import MAX_MODIFIERS, read_modifiers

WEAPONS = ("melee", "missile")
QUOTED = r'"(?:[^"]|"")+"'
MEASURE = r"(?:['’′\"”″]|-? ?(?:ft|foot|feet|yards?|lbs?|m|metres?|meters?|inch|inches|in|pints?|oz)\b\.?)"

_NUMBERS = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
    "twelve": 12, "a dozen": 12, "twenty": 20, "thirty": 30, "fifty": 50,
}  # fmt: skip
_COUNT = r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+"
_NOT_A_COUNT = rf"{MEASURE}| (?:hand|handed|h|[a-z]p|weeks?)\b"
_COUNT_FIRST = re.compile(
    rf"(?P<count>{_COUNT}|{'|'.join(_NUMBERS)})(?!{_NOT_A_COUNT})(?: ?[x×] | ?×|(?<=[0-9])x| )"
    r"(?:days?['’]? (?:of )?)?(?P<name>.+)",
    re.IGNORECASE,
)
_COUNT_LAST = re.compile(rf"(?P<name>.+?)(?: x| ?[×:*]) ?(?P<count>{_COUNT})", re.IGNORECASE)
_LENGTH = re.compile(rf"[0-9]+ ?{MEASURE}|\b(?:feet|foot|length)\b", re.IGNORECASE)
_BRACKETS = re.compile(r" ?[(\[]((?:[^()\[\]]|\[[0-9]+\])+)[)\]]")
_DICE = r"[0-9]*d[0-9]+(?: ?[-+] ?[0-9]*d?[0-9]+)*"
_ARMOUR_CLASS = r"a?ac:? ?(-?[0-9]{1,2})(?: ?\[[0-9]+\])?"
_BARE_TAG = re.compile(rf"(?<=\S)[-–:, ]+((?:dmg |damage )?{_DICE}(?: dmg| damage)?|{_ARMOUR_CLASS})$", re.IGNORECASE)
_DAMAGE = re.compile(rf"(?:(?:damage|dmg):? )?({_DICE})(?: damage| dmg)?|damage (.+)")
_ENCHANTED = re.compile(r"(?:^| |(?<=[a-z])(?=\+))([-+][0-9])(?:[ ,/]|$)")

_TAGS: dict[str, dict[str, Any]] = {
    **{kind: {"kind": kind} for kind in ("gear", "melee", "missile", "armour", "shield")},
    "bundle": {"bulk": "bundle"},
    "oversized": {"bulk": "oversized"},
    "tiny": {"bulk": "none"},
    "stored": {"carried": False},
    "packed": {"in_use": False},
    "worn": {"in_use": True},
}
# For what the ruleset does not list.
_MELEE = re.compile(
    r"(?:sword|blade|dagger|dirk|knif|ax|mac|spear|rapier|club|staff|flail|halberd|glaiv|pik|warhammer|cudgel|scimitar"
    r"|sabr|saber|cutlas|falchion|morningstar|trident|whip|garrot)$"
)
_MISSILE = re.compile(r"(?:(?<!rain)bow|sling|pistol|musket|arquebu|javelin|dart)$")
_BUNDLED = re.compile(r"(?:arrow|bolt|quarrel|bullet|shot|ston|spik|piton|nail|candl|caltrop|stak)$")
_UNARMED = {"potion", "scroll", "wand", "ring", "oil", "vial", "flask", "bomb", "torch", "water"}
_GARMENTS = {"hauberk", "cuirass", "shirt", "jerkin"}
_OF_ARMOUR = {"full", "studded", "boiled", "hard", "soft", "elven", "elvish", "dwarven", "magic", "heavy", "light"}


@lru_cache(maxsize=512)  # a party carries much the same things
def read_item(text: str, names: Names, likely: str = "") -> Gear:
    """`likely` is the kind of an item that nothing else explains, as in a column of weapons."""
    if len(text) > 8 * MAX_NAME:
        raise RuleError(f"{quoted(text)} is too long for an item. Part the items with semicolons.")
    literal = re.fullmatch(rf"({QUOTED})(?: ?\((.*)\))?", text.strip())
    told, others = _read_tags(literal[2] or "", names) if literal else ({}, [])
    if literal and not others:
        name = literal[1][1:-1].replace('""', '"')
        known = {} if "kind" in told else _known(name, told, names, likely)
    else:
        name, told = _take_apart(re.sub(r"\+ (?=[0-9]\b)", "+", " ".join(text.split())), names)
        known = _known(name, told, names, likely)
        _drop_descriptions(known.get("kind", ""), told, text)
    if len(name) > MAX_NAME:
        raise RuleError(f"{quoted(name)} is over the {MAX_NAME} characters of an item’s name.")
    if told.get("quantity", 1) > MAX_QUANTITY or told.get("weight", 0) > MAX_QUANTITY:
        raise RuleError(f"{quoted(text)} is over the greatest quantity, {MAX_QUANTITY:,}.")
    if len(told.get("modifiers", ())) > MAX_MODIFIERS:
        raise RuleError(f"{quoted(name)} has over {MAX_MODIFIERS} modifiers.")
    told.pop("armour_class", None)
    return Gear(name, **known | told)


def described(name: str, names: Names) -> Gear:
    """By the name alone, which stays as it is."""
    return Gear(name[:MAX_NAME], **_known(name, {}, names, ""))


def stated_armour_class(text: str) -> int | None:
    found = re.search(rf"\b{_ARMOUR_CLASS}", text, re.IGNORECASE)
    return int(found[1]) if found else None


def means_armour_class(book: Rulebook, stated: int, armour_class: int) -> bool:
    """Whichever way the game lets it be written."""
    total = book.ruleset.numbers.descending_from
    return stated == armour_class or (total > 0 and stated == total - armour_class)


def armour_class_in(book: Rulebook, armour: str) -> int:
    return book.numbers["hit_class"] + book.armour[armour].coverage


def listed_as(name: str, names: Names) -> Equipment | None:
    """By its whole name, which may be turned about as in a price list: `Rations, iron`."""
    first, _, rest = name.partition(",")
    keys = (item_key(words_of(spelling)) for spelling in (name, f"{rest} {first}"))
    return next((names.equipment[key] for key in keys if key in names.equipment), None)


def listed_by_its_end(name: str, names: Names) -> Equipment | None:
    """`Rusty short sword` is a short sword."""
    head = _head(name)
    tails = (names.equipment.get(item_key(head[at:])) for at in range(len(head)))
    return listed_as(name, names) or next(filter(None, tails), None)


def _take_apart(text: str, names: Names) -> tuple[str, dict[str, Any]]:
    told: dict[str, Any] = {}

    def without_tags(brackets: re.Match[str]) -> str:
        tags, others = _read_tags(brackets[1], names)
        if others and not tags.keys() & {"damage", "armour_class", "bonus", "modifiers", "charges"}:
            return brackets[0]
        told.update(tags)
        return f" ({', '.join(others)})" if others else ""

    name = _BRACKETS.sub(without_tags, text).strip()
    if bare := _BARE_TAG.search(name):
        told.update(_read_tags(bare[1], names)[0])
        name = name[: bare.start()]
    if "quantity" not in told and (counted := _COUNT_FIRST.fullmatch(name) or _COUNT_LAST.fullmatch(name)):
        count = counted["count"].casefold().replace(",", "")
        name, told["quantity"] = counted["name"].strip(), _NUMBERS.get(count) or int(count)
    if "damage" in told and "kind" not in told and _UNARMED & set(_head(name)[-1:]):
        name += f" ({told.pop('damage')})"
    return (name, told) if name else (text, {})


def _read_tags(text: str, names: Names) -> tuple[dict[str, Any], list[str]]:
    """What they say, and those that are no tags."""
    told: dict[str, Any] = {}
    others = []
    for written in filter(None, map(str.strip, re.split("[,;]", text))):
        tag = written.casefold().replace("−", "-")
        if tag in _TAGS:
            told |= _TAGS[tag]
        elif count := re.fullmatch(
            r"[x×]? ?([0-9]+)|(?:(?:quiver|case|bundle) of )?([0-9]+)(?: days?| flasks?| vials?|x)?", tag
        ):
            told["quantity"] = int(count[1] or count[2])
        elif bonus := re.fullmatch(r"([-+][0-9]{1,2})(?: to hit)?", tag):
            told["bonus"] = int(bonus[1])
        elif charges := re.fullmatch(r"([0-9]{1,4}) charges?(?: left)?|charges:? ?([0-9]{1,4})", tag):
            told["charges"] = int(charges[1] or charges[2])
        elif weight := re.fullmatch(r"weight ([0-9]+)", tag):
            told["weight"] = int(weight[1])
        elif re.fullmatch(_ARMOUR_CLASS, tag):
            told["armour_class"] = stated_armour_class(tag)
        elif modifiers := _modifiers(written, names):
            told["modifiers"] = told.get("modifiers", {}) | modifiers
        elif damage := _DAMAGE.fullmatch(tag):
            told["damage"] = str(parse_expression(damage[1] or damage[2]))
        elif size := re.fullmatch(r"(.{1,20}) shield", written):
            told |= {"kind": "shield", "shield_size": size[1]}
        elif armour := _suit_named(written, names):
            told |= {"kind": "armour", "armour": armour}
        else:
            others.append(written)
    return told, others


def _modifiers(tag: str, names: Names) -> dict[str, int]:
    try:
        return read_modifiers(names.rulebook, tag) if re.search("[-+−] ?[0-9]", tag) else {}
    except RuleError:
        return {}


def _suit_named(name: str, names: Names) -> str:
    exact = (key for key, suit in names.rulebook.armour.items() if fold(suit.name) == fold(name))
    return next(exact, "") or names.armour.get(armour_key(words_of(name)), "")


def _drop_descriptions(kind: str, told: dict[str, Any], text: str) -> None:
    """`Shield (+1 AC)` and `Plate (18)` say what any shield or plate does, and add nothing."""
    if kind in ("armour", "shield"):
        told.get("modifiers", {}).pop("armour_class", None)
    if kind == "armour" and re.search(r"[(\[][0-9]+[)\]]", text):
        told.pop("quantity", None)


def _head(name: str) -> list[str]:
    """The words that end in what the thing is: `short sword` of `Short sword +1 of Kas (notched)`."""
    bare = _LENGTH.sub(" ", re.sub(r"[-+][0-9]+|\(.*", " ", name))
    bare = re.sub(r"^\W*(?:an? )?(?:(?:suit|pair|set|coil|quiver|case|bundle|days?['’]?) )?of ", "", bare, flags=re.I)
    return words_of(re.split(r",| (?:of|with|named|called|from|for|in|\W+) ", bare.strip(), flags=re.I)[0])


def _known(name: str, told: dict[str, Any], names: Names, likely: str) -> dict[str, Any]:
    """What the name says."""
    head = _head(name)
    listed = listed_by_its_end(name, names)
    armour = told.get("armour") or _armour(name, head, told.get("armour_class"), names, likely)
    if listed and listed.kind == "armour" and not armour:
        listed = None
    kind = told.get("kind") or ("armour" if armour else _kind(head, listed, likely, armed="damage" in told))
    known: dict[str, Any] = {"kind": kind}
    if kind != "gear" and (enchanted := _ENCHANTED.search(name)):
        known["bonus"] = int(enchanted[1])
    if kind == "armour":
        return known | {"armour": armour}
    if kind == "shield":
        sizes = {fold(shield.name) for shield in names.rulebook.ruleset.shields[1:]} | {"small", "medium", "large"}
        return known | {"shield_size": next((word for word in words_of(name) if word in sizes), "")}
    if listed and (listed.kind in WEAPONS) == (kind in WEAPONS):
        known |= {"bulk": listed.bulk, "damage": listed.damage}
        if listed.weight is not None and names.rulebook.equipment_named(name) != listed:
            known["weight"] = listed.weight
    in_a_bundle = kind == "gear" and _BUNDLED.search(item_key(head))
    if in_a_bundle and (known.get("bulk", "normal") == "normal" or item_key(head[-1:]) in ("arrow", "bolt")):
        known["bulk"] = "bundle"
    return known


def _kind(head: list[str], listed: Equipment | None, likely: str, *, armed: bool) -> str:
    if listed and (listed.kind != "gear" or not armed):
        return listed.kind
    if head[-1:] in (["shield"], ["shields"], ["buckler"]):
        return "shield"
    if _MISSILE.search(item_key(head[-1:])):
        return "missile"
    if _MELEE.search(item_key(head[-2:])):
        return "melee"
    if likely in WEAPONS and not _BUNDLED.search(item_key(head)):
        return likely
    return "melee" if armed else "gear"


def _armour(name: str, head: list[str], stated: int | None, names: Names, likely: str) -> str:
    """`Chain` is armour, and so is `rusty chain mail`; `gold chain`, `10' chain` and `chain of office` are not."""
    book = names.rulebook
    if _LENGTH.search(name) or {"shield", "buckler"} & set(head[-1:]):
        return ""
    if (listed := listed_as(name, names)) and listed.armour:
        return listed.armour
    surely = likely == "armour" or stated is not None or _ENCHANTED.search(name)
    surely = surely or re.search("(?:armou?r|mail)$", "".join(head))
    if not surely and len(head) == 1 and re.match(r"\w+ (?:of|for) ", name) and words_of(name)[0] == head[0]:
        return ""
    for start in range(len(head)):
        for end in range(len(head), start, -1):
            suit = names.armour.get(armour_key(head[start:end]))
            rest_fits = likely == "armour" or stated is not None or _GARMENTS.issuperset(head[end:])
            if suit and rest_fits and (surely or _OF_ARMOUR.issuperset(head[:start])):
                return suit
    if stated is None:
        return ""
    return next((key for key in book.armour if means_armour_class(book, stated, armour_class_in(book, key))), "")
