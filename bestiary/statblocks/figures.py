"""Reads Hit Dice, hit points, morale and size, however a book writes them."""

import re
from dataclasses import dataclass, replace

from bestiary.statblocks.remarks import Remarks, quote
from bestiary.statblocks.scanner import fold
from bestiary.statblocks.values import Value
from rules.basics.errors import RuleError
from rules.monsters.listing import HIT_CLASS_BY_SIZE, MAN_SIZED

NOTHING = ("", "-", "none", "n/a", "na", "nil")

MORALE_BONUS = re.compile(r"[-+]\d(?!\d)|0(?!\d| ?%)")

_N = r"(\d{1,6})(?!\d)"
_POINTS = r" ?(?:hps?|hit ?points?)\b"
_ONLY_POINTS = re.compile(rf"(?:(?:1?d|1-){_N}|{_N}){_POINTS}")
_SPAN_OF_POINTS = re.compile(rf"{_N} ?- ?{_N}{_POINTS}")
_CLASS_LEVEL = re.compile(r"(?:[fctmde]|mu) ?(?<!d)(\d\d?)\b")
_FRACTION = re.compile(r"1/([248])(?! ?/|\d)")
_DICE = re.compile(rf"(\d{{0,3}})d{_N}(?: ?([-+]) ?{_N})?(?:{_POINTS})?")
_LIST = re.compile(r"\d{1,6}(?:(?: ?/ ?|,? or |, ?)\d{1,6}(?![\dd]| ?h))+")
_RANGE = re.compile(rf"(-?\d{{1,6}})( ?[-+] ?\d{{1,3}})? ?to ?{_N}( ?[-+] ?\d{{1,3}})?")
_PLAIN = re.compile(rf"(-?\d{{1,6}})(?![\d]|[.,]\d)(?: ?([-+]) ?{_N}(?!d))?")
_LISTED_POINTS = re.compile(rf"[(,\[] ?(?:{_N}{_POINTS}|hp:? ?{_N})(?: each)? ?(?:[)\]]|$)")
_HIT_POINTS = re.compile(rf"(?:\d*d\d+(?: ?[-+] ?\d+)? ?\()?{_N}(?![d.]\d)(?:{_POINTS})?(?: each| ea\b)?\)?")
_HARMLESS = re.compile(rf"\( ?\+\d+ ?\)|\(d8\)|\((?:[\d/ ]+|1?d\d){_POINTS}\)|\b(?:hd|hit dice)\b|[ .,;]")
_MORALE = re.compile(r"(?P<rating>[a-z ]+\()?(?P<number>[-+]?\d{1,3})(?![\dd]|\.\d)(?P<percent> ?%)?")
_DECIMALS = {"0.5": "1/2", ".5": "1/2", "0,5": "1/2", "0.25": "1/4"}
_SIZES = {word: hc for size, hc in HIT_CLASS_BY_SIZE.items() for word in size.split(" or ")}
SIZE_WORDS = {16: "tiny", 14: "small", 12: "medium", 10: "large", 8: "huge", 6: "gargantuan", 4: "colossal"}
_SIZES |= {spelling: hc for hc, word in SIZE_WORDS.items() for spelling in (word, word[0])} | {"human": MAN_SIZED}


@dataclass(frozen=True)
class HitDice:
    low: int
    high: int
    modifier: int = 0
    hp: int | None = None


def read_hit_dice(value: Value, remarks: Remarks) -> HitDice:
    text = fold(value.text).replace("*", "").replace("½", " 1/2").replace("¼", " 1/4").strip()
    text = _DECIMALS.get(text, text)
    dice, end, doubt = _hit_dice(text, value)
    rest = text[end:]
    if dice.low == dice.high and (listed := _LISTED_POINTS.search(rest)):
        dice = replace(dice, hp=int(listed[1] or listed[2]))
        rest = rest.replace(listed[0], "")
    if doubt or _HARMLESS.sub("", rest):
        span = f"{dice.low}" if dice.low == dice.high else f"{dice.low} to {dice.high}"
        remarks.doubt(value, f"read as {span} HD{doubt}")
    elif "*" in value.text or (dice.modifier and dice.low != dice.high):
        remarks.keep(value)
    return dice


def _hit_dice(text: str, value: Value) -> tuple[HitDice, int, str]:
    """The Hit Dice at the start of the text, where they end, and any reason for doubt."""
    if found := _ONLY_POINTS.match(text):
        return _from_points(int(found[1] or found[2]), rolled=bool(found[1]), end=found.end())
    if found := _SPAN_OF_POINTS.match(text):
        return _from_points((int(found[1]) + int(found[2])) // 2, rolled=False, end=found.end())
    if found := _CLASS_LEVEL.match(text):
        return HitDice(int(found[1]), int(found[1])), found.end(), ", going by the level"
    if found := _FRACTION.match(text):
        hd = 0 if found[1] == "2" else -1
        return HitDice(hd, hd), found.end(), ""
    if found := _DICE.match(text):
        count, sides, modifier = int(found[1] or 1), int(found[2]), int(f"{found[3] or ''}{found[4] or 0}")
        if count == 1 and sides < 8 and not modifier:
            return _from_points(sides, rolled=True, end=found.end())
        hp = None if sides == 8 else max(1, count * (sides + 1) // 2 + modifier)
        return HitDice(count, count, modifier, hp), found.end(), "" if sides == 8 else ", though they are not d8s"
    if found := _RANGE.match(text):
        modifier = int((found[2] or "0").replace(" ", ""))
        return HitDice(int(found[1]), int(found[3]), modifier), found.end(), ""
    if found := _LIST.match(text):
        steps = [int(step) for step in re.findall(r"\d+", found[0])]
        return HitDice(min(steps), max(steps)), found.end(), "" if steps == sorted(steps) else ", out of order"
    if found := _PLAIN.match(text):
        first, second = int(found[1]), int(found[3] or 0)
        if found[2] == "-" and second > first:
            doubt = f", though it may mean 1 HD less {second} hit points" if first == 1 and second <= 4 else ""
            return HitDice(first, second), found.end(), doubt
        doubt = f", less {second} hit points" if found[2] == "-" and second > 3 else ""
        return HitDice(first, first, -second if found[2] == "-" else second), found.end(), doubt
    raise RuleError(f"{quote(value)} is not a number of Hit Dice. Write it like 4, 4+1, 1/2 or 3 to 7.")


def _from_points(points: int, *, rolled: bool, end: int) -> tuple[HitDice, int, str]:
    hd = -1 if points <= 2 else 0 if points <= (6 if rolled else 3) else max(1, round(points / 4.5))
    certain = points == 1 or (rolled and points in (2, 4))
    hp = (points + 1) // 2 if rolled else points
    return HitDice(hd, hd, hp=None if rolled and certain else hp), end, "" if certain else ", going by the hit points"


def read_hit_points(value: Value, remarks: Remarks) -> int | None:
    found = _HIT_POINTS.match(fold(value.text))
    if not found or not int(found[1]):
        remarks.doubt(value, "not understood, so the average is used")
        return None
    if value.text[found.end() :].strip(" ."):
        remarks.doubt(value, f"read as {found[1]} hit points")
    return int(found[1])


def read_morale(value: Value | None, remarks: Remarks, *, native: bool) -> int | None:
    if value is None:
        remarks.assumed.append("No morale is given, so none is set.")
        return None
    text = fold(value.text)
    if text in NOTHING:
        return None
    found = _MORALE.match(text)
    if not found:
        remarks.doubt(value, "not a number for 2d6, so no morale is set")
        return None
    morale, rest = int(found["number"]), text[found.end() :].strip(" .")
    doubt = ""
    if found["percent"]:
        morale = _score_nearest(morale / 100)
        remarks.assumed.append(f"{quote(value)} is {morale} on 2d6, which has the nearest chance.")
        remarks.keep(value)
    elif native:
        doubt = "" if 2 <= morale <= 12 else ", though morale on 2d6 runs from 2 to 12"
    elif MORALE_BONUS.match(text):
        morale, doubt = min(12, max(2, 8 + morale)), " on 2d6, taking it for a bonus to 8, as in ACKS"
    elif morale > 20:
        morale, doubt = _score_nearest(morale / 100), " on 2d6, taking it for a percentage"
    elif found["rating"]:
        morale, doubt = _from_2d10(morale), " on 2d6, taking it for a score on 2d10"
    elif morale > 12:
        doubt = f", though morale on 2d6 runs from 2 to 12. If it is for 2d10, write {_from_2d10(morale)}"
    elif morale < 2:
        doubt = ", though morale on 2d6 runs from 2 to 12"
    if not doubt and re.fullmatch(r"\([^()]*\)", rest):
        remarks.assumed.append(f"{quote(value)}: read as {morale}, with the rest in Notes.")
        remarks.keep(value)
    elif native and doubt and not rest:
        remarks.warnings.append(f"{quote(value)}: read as {morale}{doubt}.")
    elif doubt or rest:
        remarks.doubt(value, f"read as {morale}{doubt}")
    return morale


def _chance(score: int, sides: int) -> float:
    """Of rolling at or under a score on two dice."""
    return sum(min(sides, max(0, score - first)) for first in range(1, sides + 1)) / sides**2


def _score_nearest(chance: float) -> int:
    return min(range(2, 13), key=lambda score: abs(_chance(score, 6) - chance))


def _from_2d10(score: int) -> int:
    return _score_nearest(_chance(score, 10))


def read_size(value: Value | None, remarks: Remarks) -> int:
    """The Hit Class for a size."""
    if value is None:
        remarks.assumed += remarks.style.without_size
        return MAN_SIZED
    word = re.split(r"[^a-z]", fold(value.text), maxsplit=1)[0]
    if word not in _SIZES:
        remarks.doubt(value, "not understood, so it is man-sized")
    elif word != value.text.lower():
        remarks.keep(value)
    return _SIZES.get(word, MAN_SIZED)


def read_number(value: Value, remarks: Remarks) -> int:
    found = re.match(r"[-+]? ?\d{1,3}(?![\dd]|\.\d)", fold(value.text))
    if not found:
        raise RuleError(f"{quote(value)} is not a whole number under 1,000.")
    number = int(found[0].replace(" ", ""))
    if value.text[found.end() :].strip(" ."):
        remarks.doubt(value, f"read as {number}")
    return number
