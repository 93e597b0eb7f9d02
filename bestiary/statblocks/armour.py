"""Turns another game's armour class into Coverage."""

import re
from collections.abc import Mapping

from bestiary.statblocks.figures import MORALE_BONUS
from bestiary.statblocks.remarks import Remarks, quote
from bestiary.statblocks.scanner import fold
from bestiary.statblocks.styles import System, system_from
from bestiary.statblocks.values import Value
from rules.basics.errors import RuleError

SYSTEMS = {
    "descending": system_from(9, descending=True),
    "ascending": system_from(10, descending=False),
    "basic-fantasy": System("Basic Fantasy, unarmoured 11", 11, 1),
    "lotfp": System("LotFP, unarmoured 12", 12, 1),
    "acks": System("ACKS, unarmoured 0", 0, 1),
}

_N = r"(-? ?\d{1,2})(?![\dd]|\.\d)"
_PAIR = re.compile(rf"{_N} ?\[ ?\+?{_N} ?\]")
_LOOSE_PAIR = re.compile(rf"{_N} ?(?:\( ?{_N} ?\)|/ ?{_N})")
_WITH_SYSTEM = re.compile(rf"{_N} ?\((ascending|descending), unarmou?red {_N}\)")
_BRACKETED = re.compile(rf"\[ ?{_N} ?\]")
_BARE = re.compile(rf"\+?{_N}")
# Unarmoured is 9 [10] in most books, and 10 [10] in those that follow AD&D.
_PAIR_SUMS = (19, 20)
_DESCENDING_LABELS = {"hoardclass", "noenc", "dg", "damage/attack", "magicresistance", "lairprobability"}
_WORN = {"unarmo": 0, "none": 0, "leather": 2, "chain": 4, "plate": 6}
_AS_WORN = re.compile(rf"(?:as |like )?({'|'.join(_WORN)})\w*(?: ?mail| armou?r)?( ?(?:\+|and|&|with) ?shield)?")


class UnsettledArmour(RuleError):
    """Nothing in the block says which way its AC runs, so the referee has to."""


def read_coverage(values: Mapping[str, Value], answer: str | None, remarks: Remarks) -> int:
    """`answer` is the system to use where the block does not settle it."""
    if "ac" not in values:
        remarks.warnings.append("No armour class was found, so it is unarmoured.")
        return 0
    value = values["ac"]
    text = fold(value.text)
    doubt = ""
    if found := _PAIR.match(text) or _adds_up(text):
        first, second = (_whole(number) for number in found.groups() if number)
        if first + second not in _PAIR_SUMS:
            doubt = ", going by the brackets, as the two numbers disagree"
        elif first > second and first > 10:
            second = first
        coverage = SYSTEMS["ascending"].coverage(second)
    elif found := _WITH_SYSTEM.match(text):
        coverage = system_from(_whole(found[3]), descending=found[2] == "descending").coverage(_whole(found[1]))
        if coverage < 0:
            doubt = ", as nothing is worse than unarmoured"
    elif found := _BRACKETED.match(text):
        coverage = SYSTEMS["ascending"].coverage(_whole(found[1]))
    elif found := _BARE.match(text):
        ac = _whole(found[1])
        name = _dialect(values, ac) or answer
        if name is None:
            raise UnsettledArmour(f"{quote(value)} could be descending or ascending, and the block does not say.")
        coverage = SYSTEMS[name].coverage(ac)
        remarks.assumed.append(f"{value.label} {ac} is {SYSTEMS[name].title}.")
        if coverage < -2:
            doubt = f", as it is far worse than unarmoured ({SYSTEMS[name].title})"
    elif found := _AS_WORN.match(text):
        coverage = _WORN[found[1]] + bool(found[2])
    else:
        remarks.doubt(value, "not a number, so it is unarmoured")
        return 0
    coverage, rest = max(0, coverage), text[found.end() :].strip(" .")
    if doubt or any(map(str.isdigit, rest)) or (rest and rest[0] not in "(*†‡"):
        remarks.doubt(value, f"read as {remarks.style.armour(coverage)}{doubt}")
    elif rest:
        remarks.keep(value)
    return coverage


def _whole(number: str) -> int:
    return int(number.replace(" ", ""))


def _adds_up(text: str) -> re.Match[str] | None:
    """Both systems written as `5 (14)` or `5/14`."""
    found = _LOOSE_PAIR.match(text)
    if found and sum(_whole(number) for number in found.groups() if number) in _PAIR_SUMS:
        return found
    return None


def _dialect(values: Mapping[str, Value], ac: int) -> str | None:
    """The system that the block's own labels give away, so long as the number fits it."""
    keys = {value.key for value in values.values()}
    b_x = "saveas" in keys and "alignment" in values
    if keys & {"aac", "ascendingac"}:
        return "ascending"
    if keys & {"dac", "descendingac"}:
        return "descending"
    if "encounters" in values and ac >= 0:
        return "acks"
    if "morale" in values and MORALE_BONUS.match(fold(values["morale"].text)):
        return None
    if ac <= 10 and (keys & _DESCENDING_LABELS or "thac0" in values or (ac < 10 and b_x)):
        return "descending"
    if ac >= 10 and keys & {"armor", "armour"}:
        return "lotfp"
    short_form = "alignment" not in values and ("saveas" in keys or {"#at", "dam"} <= keys)
    if ac >= 10 and "cl/xp" not in keys and "thac0" not in values and ({"noofattacks", "saveas"} <= keys or short_form):
        return "basic-fantasy"
    return None
