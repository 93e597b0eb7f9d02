"""Reads attacks, whether their damage stands beside them or under a label of its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bestiary.statblocks.blocks import Value
from bestiary.statblocks.figures import NOTHING
from bestiary.statblocks.remarks import Remarks, quote
from bestiary.statblocks.scanner import fold
from rules.basics.errors import RuleError
from rules.monsters.listing import ListedAttack

AVERAGE = "+0"
SPECIAL = "special"
LONGEST_LIST = 1000

DICE = re.compile(r"(?<![a-z\d])\d{0,4}d\d{1,5}(?: ?[-+] ?\d{1,4}(?![\dd]| ?(?:point|level|to hit)))?")
_SPAN = re.compile(r"(?<![\dd])(\d{1,2}) ?- ?(\d{1,3})(?![\d'’′])")
_FIXED = re.compile(r"(\d{1,3})(?: ?(?:hp|points?|damage|dmg)\b|(?= ?(?:$|\+|or )))")
POINTS = re.compile(r"\b\d{1,3} ?(?:points?|damage|dmg)\b")
_SEPARATOR = re.compile(r"[()]|,? (?:or|and|&) |[,;/]| \+ (?=\d+ (?!point|level)[a-z])")
_COUNT = re.compile(r"(\d{1,2})(?![\dd])((?: ?- ?| to | or )\d{1,2})? ?(?:×|x(?![a-z]))? ?")
_COUNT_AFTER = re.compile(r" ?\(?[×x] ?(\d{1,2})\)?$")
_NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "eight": "8"}
_NUMBER_WORD = re.compile(rf"^(?:{'|'.join(_NUMBER_WORDS)})\b(?! ?-? ?hand)")
_LABEL_AGAIN = re.compile(r"^(?:att|atk) ", re.IGNORECASE)
_TOTAL_THEN_LIST = re.compile(r"\d{1,2}(?: or \d{1,2})? ?\(([^()]*)\)")
_PADDING = re.compile(r"(?: (?:attacks?|for|doing|does|dealing|at|damage|dmg|each|[-+]\d+(?: to hit)?))+$", re.I)
_ASIDES = re.compile(r"see below|see above|each|by weapon|per spell|by spell")
_NATIVE = re.compile(r"(.*)[-,] ?damage ?: ?(.*?)(?:, ?range ?: ?(.*))?")


@dataclass(frozen=True)
class _Part:
    name: str
    count: int = 1
    damage: str = ""
    alternative: bool = False
    # What else the book says of it, such as `+ poison`.
    rider: str = ""
    doubtful: bool = False


def read_native_attack(line: str) -> ListedAttack:
    line = " ".join(line.split())
    found = _NATIVE.fullmatch(fold(line)) if len(line) <= LONGEST_LIST else None
    if not found or not found[1].strip() or not found[2]:
        raise RuleError(f"“{line[:80]}” is not an attack. Write it like “- Bite - Damage: 1d6”.")
    name, damage, ranges = (line[slice(*found.span(group))].strip() for group in (1, 2, 3))
    if re.fullmatch(r"[-+\dd ]+", found[2]):
        damage = found[2].strip()
    return ListedAttack(name, damage, ranges)


def read_attacks(attacks: Value | None, damage: Value | None, remarks: Remarks) -> tuple[ListedAttack, ...]:
    given = [value for value in (attacks, damage) if value]
    if not given:
        remarks.assumed.append("No attack is given, so it has one of average damage.")
        return (ListedAttack("attack", AVERAGE),)
    if any(len(value.text) > LONGEST_LIST for value in given):
        raise RuleError(f"A list of attacks has at most {LONGEST_LIST:,} characters.")
    if re.split(r"[,;(]", fold(given[0].text))[0].strip() in (*NOTHING, "0"):
        if fold(given[0].text) not in NOTHING:
            remarks.keep(given[0])
        return ()
    parts = _named_parts(attacks.text) if attacks else [_Part("attack")]
    if damage:
        parts = _with_damage(parts, [_damage_part(text, instead) for text, instead in _split(damage.text)])
    said = " and ".join(map(quote, given))
    result = tuple(dict.fromkeys(_attack(part, bool(damage)) for part in _merged(parts)))
    if not result or any(part.doubtful for part in parts):
        read = "; ".join(f"{each.name} {each.damage}".replace(AVERAGE, "average") for each in result)
        remarks.warnings.append(f"{said}: read as {read or 'no attack'}.")
    elif any(attack.damage == AVERAGE for attack in result):
        remarks.assumed.append(f"{said}: where no dice are given, the damage is the average for its HD.")
    if not result or any(part.rider or part.doubtful for part in parts):
        for value in given:
            remarks.keep(value)
    return result


def _split(text: str) -> Iterator[tuple[str, bool]]:
    """Each item of a list, and whether `or` came before it."""
    text = text.replace("[", "").replace("]", "")
    folded = fold(text)
    depth = start = 0
    instead = False
    for found in _SEPARATOR.finditer(folded):
        mark, item = found[0], folded[start : found.start()].strip()
        if mark in "()":
            depth = depth + 1 if mark == "(" else max(0, depth - 1)
        elif not depth and not _binds(item, mark, folded[found.end() :].lstrip()):
            if item:
                yield text[start : found.start()].strip(), instead
            start, instead = found.end(), " or " in mark
    if text[start:].strip(" ."):
        yield text[start:].strip(" ."), instead


def _binds(item: str, mark: str, following: str) -> bool:
    """Whether a separator is inside one item, as in `2 or 4 × weapon`, `tusk/bite` and `1d6/round`."""
    if mark == "/":
        return following[:1].isalpha() and not DICE.match(following) and (item[:1].isdigit() or "(" in following)
    return mark == " or " and following[:1].isdigit() and (item.isdigit() or following.isdigit())


def _named_parts(text: str) -> list[_Part]:
    text = _LABEL_AGAIN.sub("", text)
    listed = _TOTAL_THEN_LIST.fullmatch(text)
    if listed and re.search("[a-z]{3}", listed[1].lower()) and not DICE.match(listed[1].lower()):
        parts = _named_parts(listed[1])
        total = _COUNT.match(text)
        if total and len(parts) == 1 and parts[0].count == 1:
            return [replace(parts[0], count=int(total[1]))]
        return parts
    parts = []
    for item, instead in _split(text):
        part = _named_part(item, instead)
        if parts and _ASIDES.match(fold(item)) and (parts[-1].damage or "weapon" not in item.lower()):
            parts[-1] = replace(parts[-1], rider=item)
        elif parts and DICE.fullmatch(fold(item)):
            parts.append(replace(part, name=parts[-1].name))  # `fists 1d6/1d6`
        elif parts and instead and part.damage and not (parts[-1].damage or parts[-1].rider or item[0].isdigit()):
            first = parts.pop()  # `talons or beak (1d6)` is one attack.
            parts.append(
                replace(part, name=f"{first.name} or {part.name}", count=first.count, alternative=first.alternative)
            )
        else:
            parts.append(part)
    return parts


def _named_part(item: str, instead: bool) -> _Part:
    head, colon, tail = item.partition(": ")
    if colon and _COUNT.match(fold(tail)) and "(" not in head:
        part = _named_part(tail, instead)  # `goat: 1 × gore (2d4)`
        return replace(part, name=f"{head} {part.name}")
    if word := _NUMBER_WORD.match(fold(item)):
        item = _NUMBER_WORDS[word[0]] + item[word.end() :]
    counted = _COUNT.match(fold(item))
    item = item[counted.end() :] if counted else item
    dice = DICE.search(fold(item))
    if dice and not dice.start() and item[dice.end() :].strip():
        # `1d8 spikes` may be a number of attacks or their damage.
        name = item[dice.end() :].partition("(")[0].strip()
        return _Part(name or "attack", damage=dice[0].replace(" ", ""), alternative=instead, doubtful=True)
    dice = dice or _SPAN.search(fold(item)) or POINTS.search(fold(item))
    cut = min(dice.start() if dice else len(item), item.index("(") if "(" in item else len(item))
    name, _, more = item[:cut].partition(" + ")
    name = _PADDING.sub("", name.strip(" :-–")).strip()
    said = _damage_part(item[cut:].strip("() "), instead)
    count = int(counted[1]) if counted else 1
    if times := _COUNT_AFTER.search(name):
        name, count = name[: times.start()], int(times[1])
    rider = f"{more} {said.name}".strip() or said.rider
    doubtful = said.doubtful or bool(counted and counted[2])
    return _Part(name or "attack", max(1, count), said.damage, instead, rider, doubtful)


def _damage_part(item: str, instead: bool) -> _Part:
    """One item of a list of damage. Its name is whatever words stand beside the dice."""
    text = fold(item)
    if found := DICE.search(text):
        damage = re.sub(r"^d", "1d", found[0].replace(" ", ""))
    elif (found := _SPAN.match(text)) and (spanned := _span_as_dice(int(found[1]), int(found[2]))):
        damage = spanned
    elif found := _FIXED.match(text):
        damage = found[1]
    else:
        return _Part(item, alternative=instead, rider=item)
    rest = f"{item[: found.start()]} {item[found.end() :]}".strip(" *")
    after = text[found.end() :]
    doubtful = bool(re.match(r" ?(?:[×x] ?\d|/ ?\d|per hd|or \d|\(\d+d)", after))
    words = re.sub(r"(?i)\b(?:damage|dmg|each|per)\b|/round", "", rest).strip()
    count = _COUNT_AFTER.fullmatch(after)
    rider = "" if re.fullmatch(r"[^\W\d]*", words) else rest
    return _Part(words, int(count[1]) if count else 1, damage, instead, rider, doubtful)


def _span_as_dice(low: int, high: int) -> str:
    """The dice behind a span such as `2-8`, as the oldest books write damage."""
    for count in range(low, 0, -1):
        sides, spare = divmod(high - low, count)
        if not spare and sides + 1 in (2, 3, 4, 6, 8, 10, 12, 20) and (count == low or sides > 1):
            return f"{count}d{sides + 1}" + (f"+{low - count}" if low > count else "")
    return ""


def _with_damage(parts: list[_Part], damages: list[_Part]) -> list[_Part]:
    """Pair attacks with damage by their words where they share any, and otherwise in order."""
    riders = [each for each in damages if _is_aside(each, parts)]
    damages = [each for each in damages if each not in riders] or damages
    if len(parts) < len(damages) == sum(part.count for part in parts) and not any(
        _alike(part, each) for part in parts for each in damages
    ):
        parts = [replace(part, count=1) for part in parts for _ in range(part.count)]
    matches = [max(damages, key=lambda each: (_alike(part, each), bool(each.damage)), default=None) for part in parts]
    matches = [match if match and _alike(part, match) else None for part, match in zip(parts, matches, strict=True)]
    spare = [each for each in damages if not any(each is match for match in matches)]
    waiting = matches.count(None)
    shared = len(damages) == 1 and bool(spare)
    paired = []
    for part, match in zip(parts, matches, strict=True):
        in_order = match is None and bool(spare)
        unsure = in_order and waiting > 1 and waiting != len(spare)
        if in_order:
            match, waiting = spare[0] if shared and waiting > 1 else spare.pop(0), waiting - 1
        if match is None:
            paired.append(replace(part, doubtful=part.doubtful or not part.damage))
            continue
        rider = match.rider or part.rider or (riders[0].name if riders else "") or (match.name if in_order else "")
        doubtful = part.doubtful or match.doubtful or unsure
        paired.append(replace(part, damage=match.damage, rider=rider, doubtful=doubtful))
    extra = [
        replace(each, name=each.name or "attack", alternative=True, doubtful=True) for each in spare if each.damage
    ]
    if paired and len(extra) < len(spare):
        paired[-1] = replace(paired[-1], rider=paired[-1].rider or spare[-1].name)
    return paired + extra


def _is_aside(damage: _Part, attacks: list[_Part]) -> bool:
    """`or by weapon` only qualifies the dice before it, while `or by spell` is the damage of a listed spell."""
    text = fold(damage.name)
    if damage.damage:
        return False
    if text.startswith(("weapon", "by weapon")):
        return True
    return bool(_ASIDES.match(text)) and not any(_alike(attack, damage) for attack in attacks)


def _alike(attack: _Part, damage: _Part) -> int:
    """How many words they share, going by first letters so that `hooves` meets `hoof`."""
    stems = {word[:3] for word in re.findall("[a-z]{3,}", damage.name.lower())}
    return sum(word[:3] in stems for word in re.findall("[a-z]{3,}", attack.name.lower()))


def _merged(parts: list[_Part]) -> list[_Part]:
    """`claw, claw` as `2 × claw`."""
    merged: list[_Part] = []
    for part in parts:
        if merged and not part.alternative and (part.name, part.damage) == (merged[-1].name, merged[-1].damage):
            merged[-1] = replace(merged[-1], count=merged[-1].count + part.count)
        else:
            merged.append(part)
    return merged


def _attack(part: _Part, damage_is_listed: bool) -> ListedAttack:
    name = (
        ("or " if part.alternative else "")
        + (f"{part.count} × " if part.count > 1 else "")
        + " ".join(part.name.split())
    )
    if part.damage:
        return ListedAttack(name, part.damage)
    by_weapon = "weapon" in f"{part.name} {part.rider}".lower()
    uncanny = part.rider or damage_is_listed or re.search("breath|gaze|spell|magic|special", name.lower())
    return ListedAttack(name, SPECIAL if uncanny and not by_weapon else AVERAGE)
