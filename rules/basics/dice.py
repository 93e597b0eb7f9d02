"""Dice, and expressions such as 2d6+1."""

import random
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from rules.basics.errors import RuleError

MAX_DICE = 100
MAX_SIDES = 1000
MAX_EXPRESSION_LENGTH = 100
MAX_TIMES = 10_000

_TERM = re.compile(
    r" *(?P<sign>[+-]?) *(?:(?P<count>[0-9]*) *d *(?P<sides>[0-9]+|%)|(?P<number>[0-9]+)|\((?P<inner>[^()]+)\))"
    r"(?: *[x×*] *(?P<times>[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+))? *"
)
_DASHES = str.maketrans("−–—", "---")


class Dice(Protocol):
    def roll(self, count: int, sides: int) -> tuple[int, ...]: ...


class RandomDice:
    """Seeded afresh by the operating system, or a repeatable run if given a seed.

    Asking the system for every die would starve other threads: each call restarts their wait for the interpreter.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._source = random.Random(seed)

    def roll(self, count: int, sides: int) -> tuple[int, ...]:
        return tuple(self._source.randint(1, sides) for _ in range(count))


class ScriptedDice:
    """Shows the given faces in turn."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = deque(faces)

    def roll(self, count: int, sides: int) -> tuple[int, ...]:
        faces = tuple(self._faces.popleft() for _ in range(count))
        if any(not 1 <= face <= sides for face in faces):
            raise ValueError(f"A d{sides} cannot show {faces}")
        return faces


@dataclass(frozen=True)
class Pool:
    count: int
    sides: int
    sign: int = 1  # what their sum is multiplied by: -1 in `-1d4`, and 10 in `1d6×10`

    def __str__(self) -> str:
        times = f"×{self.sign}" if self.sign > 1 else ""
        return f"{'-' if self.sign < 0 else '+'}{self.count}d{self.sides}{times}"


@dataclass(frozen=True)
class Throw:
    """Dice as they fell. A total typed in from the table has no faces."""

    faces: tuple[int, ...]
    total: int
    typed: bool = False


@dataclass(frozen=True)
class Expression:
    pools: tuple[Pool, ...] = ()
    bonus: int = 0

    def __str__(self) -> str:
        dice = "".join(map(str, self.pools))
        bonus = f"{self.bonus:+}" if self.bonus or not dice else ""
        return (dice + bonus).removeprefix("+")

    @property
    def mean(self) -> float:
        return self.bonus + sum(pool.sign * pool.count * (pool.sides + 1) / 2 for pool in self.pools)

    @property
    def least(self) -> int:
        return self.bonus + sum(pool.count * min(pool.sign, pool.sign * pool.sides) for pool in self.pools)

    @property
    def most(self) -> int:
        return self.bonus + sum(pool.count * max(pool.sign, pool.sign * pool.sides) for pool in self.pools)

    def roll(self, dice: Dice) -> Throw:
        faces: tuple[int, ...] = ()
        total = self.bonus
        for pool in self.pools:
            shown = dice.roll(pool.count, pool.sides)
            faces += shown
            total += pool.sign * sum(shown)
        return Throw(faces, total)

    def thrown(self, dice: Dice, typed: str = "") -> Throw:
        """As it was typed in from the table or, if it was not, rolled now."""
        return read_table_throw(typed, self) if typed.strip() and self.pools else self.roll(dice)

    def times(self, factor: int) -> "Expression":
        pools = tuple(Pool(pool.count, pool.sides, pool.sign * factor) for pool in self.pools)
        return Expression(pools, self.bonus * factor)


def parse_expression(text: str) -> Expression:
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise RuleError(f"A roll is written in at most {MAX_EXPRESSION_LENGTH} characters.")
    plain = " ".join(text.lower().translate(_DASHES).split())
    pools: list[Pool] = []
    bonus = position = 0
    while position == 0 or position < len(plain):
        term = _TERM.match(plain, position)
        if term is None or (position and not term["sign"]):
            raise RuleError(f"“{text.strip()}” is not a roll. Write it like 2d6+1.")
        part = _part(term).times(int(term["sign"] + (term["times"] or "1").replace(",", "")))
        pools += part.pools
        bonus += part.bonus
        position = term.end()
    if any(pool.sign != -1 and not 1 <= pool.sign <= MAX_TIMES for pool in pools):
        raise RuleError(f"Dice are multiplied by 1 to {MAX_TIMES:,}, and those that are taken away by nothing.")
    if any(pool.count < 1 for pool in pools) or sum(pool.count for pool in pools) > MAX_DICE:
        raise RuleError(f"A roll has from 1 to {MAX_DICE} dice.")
    if any(not 1 <= pool.sides <= MAX_SIDES for pool in pools):
        raise RuleError(f"A die has from 1 to {MAX_SIDES:,} sides.")
    if abs(bonus) > 1_000_000:
        raise RuleError("A roll adds or takes away at most 1,000,000.")
    return Expression(tuple(pools), bonus)


def _part(term: re.Match[str]) -> Expression:
    if term["inner"]:
        return parse_expression(term["inner"])
    if term["number"]:
        return Expression(bonus=int(term["number"]))
    return Expression((Pool(int(term["count"] or 1), 100 if term["sides"] == "%" else int(term["sides"])),))


def read_table_dice(text: str, count: int, sides: int) -> Throw:
    """Read what was rolled at the table: every face, or the bare total."""
    words = re.split(r"[\s,;+]+", text.strip(" \t,;+"))
    if not all(re.fullmatch(r"[0-9]{1,6}", word) for word in words):
        raise RuleError(f"“{text[:40]}” is not dice. Type each face of the {count}d{sides}, or the total.")
    numbers = tuple(int(word) for word in words)
    if len(numbers) == 1 and count > 1:
        if not count <= numbers[0] <= count * sides:
            raise RuleError(f"{count}d{sides} comes to between {count} and {count * sides}, not {numbers[0]}.")
        return Throw((), numbers[0], typed=True)
    if len(numbers) != count:
        raise RuleError(f"That is {len(numbers)} dice, and the roll is {count}d{sides}.")
    for face in numbers:
        if not 1 <= face <= sides:
            raise RuleError(f"A d{sides} cannot show {face}.")
    return Throw(numbers, sum(numbers), typed=True)


def read_table_throw(text: str, dice: Expression) -> Throw:
    """For a roll of one kind of die. What is typed is the dice alone, before any bonus."""
    if len(dice.pools) != 1:
        raise RuleError(f"{dice} cannot be typed in. Leave it blank to have it rolled.")
    pool = dice.pools[0]
    throw = read_table_dice(text, pool.count, pool.sides)
    return Throw(throw.faces, pool.sign * throw.total + dice.bonus, typed=True)
