"""Cuts a list of attacks, or of their damage, into items. Every number becomes a count, dice or a measure."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bestiary.statblocks.scanner import fold

DEEPEST = 3

_UNIT = (
    r" ?(?:['’′\"”″%]|in \d|/ ?(?:day|turn)|(?:ft|feet|foot|yards?|rounds?|rds?|turns?|levels?|days?|hours?|minutes?"
    r"|to[ -]hit|hd|st|nd|th|str(?:ength)?|con(?:stitution)?|dex(?:terity)?|int|wis(?:dom)?|cha)\b)"
)
_DIE = r"\d{0,4}d\d{1,5}"
_TIMES = r"(?:×|x(?![a-z]{2}))"
# In `1d6 + 2 claws (1d4)` and `1d4 + 1 point of Strength`, the number is no bonus.
_BONUS = (
    rf"(?:(?! \+ \d+ (?:point|(?!or |and )[a-z ]{{3,20}}\(?{_DIE}))"
    rf" ?[-+] ?\d{{1,4}}(?!\d|d\d|-\d| ?[×x] ?[a-z]|{_UNIT}| ?/ ?round))?"
)
_SPAN = r"\d{1,2} ?(?:-|to) ?\d{1,3}(?!\d|d\d)"
_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "ten": 10}
_KINDS = {
    "lasting": rf"{_DIE}(?:[-+]\d+)?{_UNIT}",
    "dice": rf"{_DIE}(?: ?[×x*] ?10{{1,3}}(?![\dd]))?{_BONUS}",
    "measure": rf"(?:{_SPAN}|[-+]? ?\d[\d/]{{0,12}}){_UNIT}|(?:/ ?|per )(?:round|rd|rnd|turn|day)\b|see (?:below|above)"
    r"|on (?:an? )?(?:natural |roll of )?\d+(?:(?: ?- ?| or )\d+|\+)?",
    "unclear": r"per (?:hd|hit die|level|head)|\d+\.\d+|\d{4,}",
    "varying": rf"\d+ ?(?:-|to) ?\d+(?= ?× ?[a-z])|\d+ or \d+(?= ?{_TIMES}| (?!hp)[a-z])|^[1-7]/[12](?![\d/d-])",
    "span": rf"{_SPAN}{_BONUS}",
    "points": r"\d+ ?(?:hps?|hit points?|points?|pts?|damage|dmg)\b",
    "times": r"\( ?[×x] ?\d\d? ?\)|[×x*] ?\d\d?(?!\d|d\d|-\d)",
    "number": rf"\d+(?: ?×| ?x(?![a-z])|x)?|(?:{'|'.join(_NUMBERS)})\b(?! ?-| hand)",
    "bonus": r"[-+]\d+(?!\d|d\d|-\d| ?[×x](?!\d))(?: melee| missile fire| ranged)?|[-+] \d+(?! ?[\w×-])",
    "joint": r"[,;/+&]|(?:or|and|plus|then)\b",
    "mark": r"[()\[\]:]",
    "filler": r"(?:attacks?|att|atk|damage|dmg|doing|does|dealing"
    r"|for|at|an?|of|with|each|by|per|either|they|it)\b(?!-)",
    "word": r"[^\W\d_]+(?:(?:['’-]| of | per (?!round|turn|day|hd|hit|level|head))[^\W\d_]+(?!\d))*",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
_JOINTS = {";": ",", "&": "and", "then": "and", "plus": "+"}
ROLLED = ("dice", "span", "points")


class Token(NamedTuple):
    kind: str
    text: str


END = Token("end", "")


@dataclass
class Item:
    """One entry of a list, such as `2 claws (1d4)` or `1d6 bite`."""

    # What stood before it: `or`, `and`, `+`, a comma, a slash, or a space where the book has no mark.
    joint: str = ""
    count: int = 0  # 0 where none is written
    name: str = ""
    dice: str = ""
    effect: str = ""  # the words after its `+`
    dice_first: bool = False
    inner: list["Item"] = field(default_factory=list)  # what follows it in round brackets
    grouped: bool = False  # it stands inside square brackets
    qualified: bool = False  # by a measure, such as `per round`
    multiplied: bool = False  # `1d4 × 2` is two attacks in some books, and double damage in others
    doubtful: bool = False

    def but(self, **changes: Any) -> "Item":
        """A changed copy, at a third of the cost of `dataclasses.replace`."""
        return Item(**vars(self) | changes)

    @property
    def empty(self) -> bool:
        return not (self.count or self.name or self.dice or self.inner or self.doubtful)


def tokens_in(text: str) -> list[Token]:
    """Dice are spelt as `parse_expression` takes them, and words stay as they were typed."""
    tokens: list[Token] = []
    for found in _TOKEN.finditer(fold(text)):
        kind, typed = found.lastgroup or "", found[0]
        if kind == "word":
            typed = text[found.start() : found.end()]
        elif kind == "dice":
            typed = re.sub("^d", "1d", typed.replace(" ", ""))
            if tokens[-2:] == [Token("span", typed), Token("mark", "(")]:
                continue  # `2-8 (2d4)` says one thing twice.
        elif kind == "span":
            typed = _span_as_dice(typed)
            kind = kind if typed else "unclear"
        elif kind == "points":
            typed = str(_number(typed))
        if kind != "filler":
            tokens.append(Token(kind, typed))
    return tokens


def _number(text: str) -> int:
    return _NUMBERS.get(text) or int(re.findall(r"\d+", text)[0])


def _span_as_dice(span: str) -> str:
    """The dice behind a span such as `2-8`, as the oldest books write damage."""
    low, high, *added = map(int, re.findall(r"\d+", span))
    bonus = sum(added) if "+" in span else -sum(added)
    for count in range(low, 0, -1):
        steps, spare = divmod(high - low, count)
        if not spare and steps + 1 in (2, 3, 4, 6, 8, 10, 12, 20, 100) and (steps > 1 or count in (1, low)):
            bonus += low - count
            return f"{count}d{steps + 1}{bonus:+}" if bonus else f"{count}d{steps + 1}"
    return ""


class ItemReader:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = [*tokens, END]
        self.position = 0

    def items(self, *, counting: bool, depth: int = 0) -> list[Item]:
        """Up to the closing bracket. A bare number is a count while `counting`, and otherwise is damage."""
        items, grouped = [Item()], False
        while (token := self.tokens[self.position]) is not END:
            self.position += 1
            item = items[-1]
            if token.text == ")" and depth:
                break
            if token.text == "(" and depth < DEEPEST:
                item.inner += self.items(counting=counting and not (item.name or item.dice), depth=depth + 1)
            elif token.text in ("[", "]"):
                grouped = token.text == "["
            elif token.kind == "joint":
                joint = _JOINTS.get(token.text, token.text)
                if not item.empty:
                    items.append(Item(joint, grouped=grouped))
                elif item.joint != "or":
                    item.joint = joint
            else:
                self._take(token, items, counting)
        return [item for item in items if not item.empty]

    def _take(self, token: Token, items: list[Item], counting: bool) -> None:
        item = items[-1]

        def begin() -> Item:
            items.append(Item(" ", grouped=item.grouped))
            return items[-1]

        if token.kind == "word":
            if item.name and (item.inner or (item.dice and not item.dice_first)):
                item = begin()
            item.name = f"{item.name} {token.text}".lstrip()
        elif token.kind == "varying" or (token.kind == "number" and self._is_count(token, items, counting)):
            if not item.empty and self.tokens[self.position - 2].text != ":":
                item = begin()
            item.doubtful |= bool(item.count) or (token.kind == "varying" and not token.text.endswith("/1"))
            item.count = max(1, _number(token.text) // (2 if token.text.endswith("/2") else 1))
        elif token.kind in (*ROLLED, "number"):
            if item.dice:
                item = begin()
            item.dice = str(_number(token.text)) if token.kind == "number" else token.text
            item.dice_first = not item.name
        elif token.kind == "times":
            times, multiplied = _number(token.text), bool(item.dice) and not token.text.endswith(")")
            if item.count or (multiplied and times >= 10):
                item.doubtful = True
            else:
                item.count, item.multiplied = times, multiplied
        elif token.kind == "unclear":
            item.doubtful = True
        elif token.kind != "mark":
            item.qualified = True

    def _is_count(self, token: Token, items: list[Item], counting: bool) -> bool:
        following = self.tokens[self.position]
        if not token.text.isdigit() and (counting or token.text[0].isdigit()):
            return True
        if not counting or following.kind == "word":
            return counting
        closes_a_list_of_damage = len(items) > 1 and items[-2].dice and following.kind in ("joint", "end")
        return items[-1].empty and not closes_a_list_of_damage
