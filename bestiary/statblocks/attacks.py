"""Reads attacks, and accounts for the line: every die and count in it lands in an attack or in a warning."""

import re
from collections import Counter
from itertools import pairwise

from bestiary.statblocks.figures import NOTHING
from bestiary.statblocks.items import ROLLED, Item, ItemReader, Token, tokens_in
from bestiary.statblocks.pairing import SPECIAL, UNCANNY, deal, first_routine, is_rider, stems
from bestiary.statblocks.remarks import Remarks, quote
from bestiary.statblocks.scanner import fold
from bestiary.statblocks.values import Value
from rules.basics.errors import RuleError
from rules.monsters.listing import MAX_ATTACKS, ListedAttack

AVERAGE = "+0"
LONGEST_LIST = 1000
MOST_TOKENS = 12 * MAX_ATTACKS
MOST_WORDS = 5  # in an attack's name
MOST_BLOWS = 99

_NATIVE = re.compile(r"(.*)[-,] ?damage ?: ?(.*?)(?:, ?range ?: ?(.*?))?(?:, ?rider ?: ?(.*))?")


def read_native_attack(line: str) -> ListedAttack:
    line = " ".join(line.split())
    found = _NATIVE.fullmatch(fold(line)) if len(line) <= LONGEST_LIST else None
    if not found or not found[1].strip() or not found[2]:
        raise RuleError(f"“{line[:80]}” is not an attack. Write it like “- Bite - Damage: 1d6”.")
    name, damage, ranges, rider = (line[slice(*found.span(group))].strip() for group in (1, 2, 3, 4))
    if re.fullmatch(r"[-+\dd ]+", found[2]):
        damage = found[2].strip()
    return ListedAttack(name, damage, ranges, rider)


def read_attacks(attacks: Value | None, damage: Value | None, remarks: Remarks) -> tuple[ListedAttack, ...]:
    given = [value for value in (attacks, damage) if value]
    named, rolled = _tokens(attacks), _tokens(damage)
    items: list[Item] = []
    if re.split(r"[,;(]", fold(given[0].text))[0].strip() not in (*NOTHING, "0"):
        damages = _damages(ItemReader(rolled).items(counting=False))
        items = _attacks(ItemReader(named).items(counting=True), bool(damages)) or [Item(doubtful=not damages)]
        if damages and not all(item.dice for item in items):
            items = deal(items, damages)
        items = _merged(_with_routines(_with_defaults(items)))
    result = tuple(dict.fromkeys(map(_listed, items)))

    left_out = [*_left_out(named, items), *_left_out(rolled, items)]
    doubtful = bool(left_out) or any(item.doubtful for item in items)
    said = " and ".join(map(quote, given))
    if doubtful:
        read = "; ".join(f"{each.name} {each.damage}".replace(AVERAGE, "average") for each in result)
        without = f", leaving out {', '.join(left_out)}" if left_out else ""
        remarks.warnings.append(f"{said}: read as {read or 'no attack'}{without}.")
    elif any(attack.damage == AVERAGE for attack in result):
        remarks.assumed.append(f"{said}: where no dice are given, the damage is the average for its HD.")
    if doubtful or _says_more([*named, *rolled], items):
        for value in given:
            remarks.keep(value)
    return result


def _tokens(value: Value | None) -> list[Token]:
    text = value.text if value else ""
    if len(text) > LONGEST_LIST or len(tokens := tokens_in(text)) > MOST_TOKENS:
        raise RuleError(f"A list of attacks has at most {LONGEST_LIST:,} characters and {MOST_TOKENS} words and marks.")
    return tokens


def _left_out(tokens: list[Token], items: list[Item]) -> list[str]:
    """The dice in a line that no attack rolls. This goes by the line itself, whatever was made of it."""
    landed: Counter[str] = Counter()
    for item in items:
        for dice in re.split(r"\+(?=\d+d)", item.dice):
            landed[dice] += item.count
    return list(Counter(token.text for token in tokens if token.kind in (*ROLLED, "lasting")) - landed)


def _says_more(tokens: list[Token], items: list[Item]) -> bool:
    """Whether the line has words that the attacks lack, such as `+ poison`."""
    words = " ".join(token.text for token in tokens if token.kind == "word")
    kept = " ".join([SPECIAL, "none nil", *(item.name for item in items)])
    return any(token.kind in ("measure", "bonus") for token in tokens) or not stems(words) <= stems(kept)


def _damages(items: list[Item]) -> list[Item]:
    """A list of damage with its brackets opened: `1d6 (spear)` and `spear (1d6)` say the same."""
    opened = []
    for item in items:
        inner = _damages(item.inner)
        name = item.name or next((each.name for each in inner if each.joint == ""), "")
        if inner and not item.dice and any(each.dice for each in inner):
            opened += [inner[0].but(joint=item.joint, name=name, count=item.count or inner[0].count), *inner[1:]]
        else:
            opened.append(item.but(name=name, inner=[]))
    return opened


def _attacks(items: list[Item], damage_follows: bool) -> list[Item]:
    """The attacks in a list, each with the dice that stand beside it."""
    attacks: list[Item] = []
    for item, damages in _entries(items, damage_follows):
        rolled = [each for each in first_routine(damages) if each.dice]
        dice_follow = damage_follows or (len(rolled) == 2 and rolled[1].joint in ("", " "))
        if rolled and rolled[0].dice.isdigit() and not item.count and dice_follow:  # `claws (2) 1d4`
            item.count, damages = int(rolled[0].dice), [each for each in damages if each is not rolled[0]]
            item.dice, rolled = "", rolled[1:]
        if rolled:
            attacks += deal(_sharing(attacks, item.but(dice=""), rolled), damages)
        else:
            uncanny = damages and not damage_follows and "weapon" not in " ".join(each.name for each in damages).lower()
            doubtful = item.doubtful or any(each.doubtful or each.dice for each in damages)
            attacks.append(item.but(dice=SPECIAL if uncanny and not is_rider(item) else "", doubtful=doubtful))
    return attacks


def _entries(items: list[Item], damage_follows: bool) -> list[tuple[Item, list[Item]]]:
    """Each attack, and the damage that is written with it."""
    entries: list[tuple[Item, list[Item]]] = []
    for item in _without_totals(items):
        inner = _damages(item.inner)
        by_weapon = item.joint == "or" and item.name.lower() == "weapon" and not (item.count or item.dice or inner)
        if by_weapon and entries and entries[-1][1]:
            continue  # `1d6 or by weapon`
        if item.dice_first and not item.count and (damage_follows or any(each.dice for each in inner)):
            if item.name.endswith("s") or not item.name:  # `1d8 spikes` is how many there are.
                count = int(item.dice.partition("d")[0])
                item = item.but(dice="", dice_first=False, count=count, doubtful=True)
        elif entries and _is_more_damage(item, entries[-1][0]):
            entries[-1][1].extend(_damages([item]))
            continue
        own = [Item(dice=item.dice)] if item.dice else []
        unsure = item.multiplied or (item.dice_first and not item.count and item.name.endswith("s"))
        entries.append((item.but(doubtful=item.doubtful or unsure), own + inner))
    return entries


def _is_more_damage(item: Item, attack: Item) -> bool:
    """As the last dice are in `fists 1d6/1d6` and `bite 1d4 + 1d6 fire`, but not in `1d4 claw, 1d6 bite`."""
    if not item.dice_first:
        return False
    return not item.name or (not attack.dice_first and (not item.count or item.multiplied))


def _without_totals(items: list[Item]) -> list[Item]:
    """`3 (2 claws, bite)` and `3: 2 claws, bite` are their lists, which must come to 3."""
    if len(items) > 1 and not (items[0].name or items[0].dice or items[0].inner) and items[1].joint in (",", " "):
        items = [items[0].but(inner=items[1:])] if items[1].name else items
    opened = []
    for item in items:
        if item.name or item.dice or not any(each.name for each in item.inner[:1]):
            opened.append(item)
            continue
        first, *rest = item.inner
        usual = [each for each in first_routine(item.inner) if each.name and not is_rider(each)]
        count = first.count or (item.count if len(usual) == 1 else 0)
        if len(usual) > 1 and not count and first.name.endswith("s"):
            count = max(0, item.count - sum(each.count or 1 for each in usual[1:]))  # `3 (claws, bite)`
        total = (count or 1) + sum(each.count or 1 for each in usual[1:])
        doubtful = item.doubtful or first.doubtful or item.count not in (0, total)
        opened += [first.but(joint=item.joint, count=count, doubtful=doubtful), *rest]
    return opened


def _sharing(earlier: list[Item], item: Item, rolled: list[Item]) -> list[Item]:
    """The attacks that share the dice after `item`, as in `claw/claw/bite (1d4/1d4/1d8)`. Takes them off `earlier`."""
    blows = sum(each.count or 1 for each in rolled if each.joint != "+")
    sharing = [item]
    while earlier and not earlier[-1].dice and sum(each.count or 1 for each in sharing) < blows:
        sharing.insert(0, earlier.pop())
    if blows > 1 or not earlier or earlier[-1].dice or item.count:
        return sharing
    if item.joint != "or" and earlier[-1].name == item.name:  # `claw/claw (1d4)`
        first = earlier.pop()
        return [first.but(count=(first.count or 1) + 1)]
    if item.joint == "or" or (item.joint == "/" and earlier[-1].count == 1):  # `talons or beak (1d6)` is one attack.
        first = earlier.pop()
        return [first.but(name=f"{first.name} or {item.name}".removeprefix(" or "))]
    return sharing


def _with_defaults(items: list[Item]) -> list[Item]:
    """An attack with no dice does average damage, unless it is a gaze or the like, or a word among real attacks."""
    items = [item for item in items if not is_rider(item) or item.doubtful] or items
    others_roll = any(item.dice not in ("", SPECIAL) for item in items)
    for item in items:
        by_weapon = "weapon" in " ".join(each.name for each in (item, *item.inner)).lower()
        if not item.dice and not by_weapon:
            uncanny = UNCANNY.search(item.name)
            item.dice = SPECIAL if uncanny or (others_roll and not item.count) else ""
            item.doubtful |= others_roll and not uncanny
        item.doubtful |= len(item.name.split()) > MOST_WORDS or item.count > MOST_BLOWS
    return items


def _with_routines(items: list[Item]) -> list[Item]:
    """Marks with `or` all of a routine made instead. After a comma or slash, it is unclear where that one ends."""
    for before, item in pairwise(items):
        if before.joint == "or" and item.joint != "or" and (item.grouped or before.dice != SPECIAL):
            item.doubtful |= item.joint in (",", "/") and not item.grouped
            if item.grouped or item.joint != ",":
                item.joint = "or"
    items[0].joint = ""
    return items


def _merged(items: list[Item]) -> list[Item]:
    """`claw, claw` as `2 × claw`."""
    merged: dict[tuple[bool, str, str], Item] = {}
    for item in items:
        key = item.joint == "or", item.name.lower(), item.dice
        same = merged.setdefault(key, item.but(count=0))
        same.count += item.count or 1
        same.doubtful |= item.doubtful
    return list(merged.values())


def _listed(item: Item) -> ListedAttack:
    instead = "or " if item.joint == "or" else ""
    count = f"{min(item.count, MOST_BLOWS)} × " if item.count > 1 else ""
    return ListedAttack(f"{instead}{count}{item.name or 'attack'}", item.dice or AVERAGE)
