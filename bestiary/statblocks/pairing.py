"""Deals a list of damage, such as `1d4/1d4/1d8`, out to the attacks that it belongs to."""

import re
from collections.abc import Iterator
from itertools import groupby, product

from bestiary.statblocks.items import Item

SPECIAL = "special"
MOST_REPEATS = 20

_ELEMENT = re.compile(r"(?:fire|flames?|heat|cold|frost|acid|electric\w*|lightning|shock|necrotic|)", re.IGNORECASE)
UNCANNY = re.compile("breath|gaze|spell|magic|special", re.IGNORECASE)

Pairs = list[tuple[Item, Item]]


def deal(attacks: list[Item], damages: list[Item]) -> list[Item]:
    """The attacks with their dice. They are doubtful unless the two lists fit each other."""
    unsure = any(each.doubtful or (each.multiplied and not attacks[0].count) for each in damages)
    damages = [each for each in _with_effects(damages) for _ in range(min(each.count, MOST_REPEATS) or 1)]
    usual = first_routine(damages)
    if len(attacks) == 1 and not (attacks[0].name or attacks[0].count):
        attacks = [attacks[0].but(count=sum(bool(each.dice) for each in _summed(usual)))]
    pairs, others = next(_fits(attacks, damages), None), []
    if pairs is None and (pairs := next(_fits(attacks, usual), None)):
        others = [each.but(name=each.name or attacks[-1].name, count=1) for each in damages[len(usual) :]]
    dealt = [_paired(*pair) for pair in pairs or _nearest(attacks, damages)]
    blows = sum(each.count or 1 for each in dealt)
    dealt[0].doubtful |= unsure or (blows < len(damages) and any(each.multiplied for each in damages))
    return dealt + [each.but(joint="or") for each in _summed(others) if each.dice]


def first_routine(items: list[Item]) -> list[Item]:
    return items[: next((index for index, item in enumerate(items) if index and item.joint == "or"), None)]


def is_rider(item: Item) -> bool:
    """Words such as `+ poison`, which only qualify what stands before them."""
    return not (item.count or item.dice) and (item.joint == "+" or (item.joint == " " and not item.inner))


def stems(text: str) -> set[str]:
    """Words by their first letters, so that `hooves` meets `hoof`."""
    return {word[:3] for word in re.findall(r"[^\W\d]{3,}", text.lower())}


def _with_effects(damages: list[Item]) -> list[Item]:
    """`1d6 + poison sting` is one blow's damage, and its last words may say whose."""
    joined: list[Item] = []
    for each in damages:
        if joined and each.joint == "+" and not each.dice:
            joined[-1] = joined[-1].but(effect=f"{joined[-1].effect} {each.name}")
        else:
            joined.append(each)
    return joined


def _alike(attack: Item, damage: Item) -> int:
    return len(stems(attack.name) & stems(damage.name or damage.effect))


def _paired(attack: Item, damage: Item) -> Item:
    by_weapon = not damage.dice and "weapon" in damage.name.lower()
    dice = damage.dice or ("" if by_weapon or not damage.name else SPECIAL)
    # In `1d2 claw or bite`, the bite may share the dice.
    only_named = dice == SPECIAL and stems(damage.name) == stems(attack.name) and not UNCANNY.search(attack.name)
    return attack.but(name=attack.name or damage.name, dice=dice, inner=[], doubtful=attack.doubtful or only_named)


def _summed(damages: list[Item]) -> list[Item]:
    """`1d4 + 1d6 fire` as one roll."""
    summed: list[Item] = []
    for each in damages:
        adds = each.joint == "+" and each.dice and not each.qualified and _ELEMENT.fullmatch(each.name)
        if adds and summed and summed[-1].dice:
            summed[-1] = summed[-1].but(dice=f"{summed[-1].dice}+{each.dice}")
        else:
            summed.append(each)
    return summed


def _fits(attacks: list[Item], damages: list[Item]) -> Iterator[Pairs]:
    """Each way to pair the lists in order with no dice left over, the likeliest first."""
    summed = _summed(damages)
    damage_lists = [[each for each in summed if each.dice], summed, [each for each in damages if each.dice], damages]
    attack_lists = [attacks, [each for each in attacks if not is_rider(each)]]
    for way, listed, dealt in product((_alike_blows, _one_each, _by_runs, _blow_by_blow), attack_lists, damage_lists):
        pairs = way(listed, dealt)
        if pairs and all(_agree(attack, damage, attacks) for attack, damage in pairs):
            yield pairs


def _blow_by_blow(attacks: list[Item], damages: list[Item]) -> Pairs:
    """`2 claws, 2 heads` and `1d3/1d3/2d4/1d10`."""
    if sum(attack.count or 1 for attack in attacks) != len(damages):
        return []
    pairs: Pairs = []
    for attack in attacks:
        own = damages[len(pairs) : len(pairs) + (attack.count or 1)]
        if attack.name and len({bool(each.dice) for each in own}) > 1:
            return []
        pairs.append((attack if attack.count < 2 else attack.but(count=1), own[0]))
        pairs += [(attack.but(count=1, joint="and"), each) for each in own[1:]]
    return pairs


def _alike_blows(attacks: list[Item], damages: list[Item]) -> Pairs:
    """`2 claws, bite` and `1d4/1d4/1d8`, where blows of one name have the same dice."""
    pairs = _blow_by_blow(attacks, damages)
    kinds = {(attack.name, damage.dice) for attack, damage in pairs}
    return pairs if len(attacks) == 1 or len(kinds) <= len(attacks) else []


def _one_each(attacks: list[Item], damages: list[Item]) -> Pairs:
    """`2 claws, bite` and `1d4/1d8`."""
    return list(zip(attacks, damages, strict=True)) if len(attacks) == len(damages) else []


def _by_runs(attacks: list[Item], damages: list[Item]) -> Pairs:
    """`claws, bite` and `1d4/1d4/1d8`."""
    runs = [list(run) for _, run in groupby(damages, lambda each: each.dice)]
    if len(runs) != len(attacks) or any(each.joint in ("+", "or") for run in runs for each in run[1:]):
        return []
    if any(attack.count not in (0, len(run)) for attack, run in zip(attacks, runs, strict=True)):
        return []
    return [(attack.but(count=len(run)), run[0]) for attack, run in zip(attacks, runs, strict=True)]


def _agree(attack: Item, damage: Item, attacks: list[Item]) -> bool:
    if (damage.joint == "or" and attack.joint != "or") or (is_rider(attack) and not damage.dice):
        return False
    if damage.joint == "+" and damage.dice and (damage.qualified or not attack.name):
        return False
    return not damage.name or bool(_alike(attack, damage)) or not any(_alike(other, damage) for other in attacks)


def _nearest(attacks: list[Item], damages: list[Item]) -> Pairs:
    """Where the lists do not fit: by the words that they share, and then in order."""
    rolled = [each for each in _summed(damages) if each.dice] or damages
    if len(attacks) == 1 and not attacks[0].name and attacks[0].count > 1:
        return [(attacks[0].but(count=1, doubtful=True), each) for each in first_routine(rolled)]
    spare = [each for each in rolled if not any(_alike(attack, each) for attack in attacks)]
    pairs = []
    for attack in attacks:
        match = max([*rolled, *damages], key=lambda each: _alike(attack, each))
        if is_rider(attack) and (match.qualified or not match.dice or not _alike(attack, match)):
            continue
        if not _alike(attack, match) or (spare and not match.dice and "weapon" in match.name.lower()):
            shared = rolled[0] if len(rolled) == 1 and not UNCANNY.search(attack.name) else Item(name=SPECIAL)
            match = spare.pop(0) if spare else shared
            attack = attack.but(doubtful=attack.doubtful or len(attacks) > 1)
        pairs.append((attack, match))
    return pairs or [(attacks[0], rolled[0])]
