"""Dungeon turns: what burns down or runs out, when to rest, and what wanders by."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from rules.basics.errors import RuleError
from rules.basics.words import counted
from rules.book.options import Options
from rules.character.checks import Check, d6_check

MAX_TIMERS = 30
MAX_TURNS = 9_999
_IRREGULAR = {"ves": "f", "ies": "y", "men": "man"}


@dataclass(frozen=True)
class Timer:
    """A light, or a spell."""

    name: str
    left: int
    light: bool = False
    bearer: str = ""  # for the referee alone
    secret: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.bearer})" if self.bearer else self.name


@dataclass(frozen=True)
class Delve:
    turn: int = 0  # how many have passed
    rested: int = 0  # the latest that was spent resting
    timers: tuple[Timer, ...] = ()
    table: str = ""  # the key of the one that wandering monsters come from

    def time(self, options: Options) -> str:
        hours, minutes = divmod(self.turn * options.turn_minutes, 60)
        return f"{hours} h {minutes} min" if hours else f"{minutes} min"

    def rest_is_due(self, options: Options) -> bool:
        return bool(options.rest_turns) and self.turn - self.rested >= options.rest_turns - 1

    def wandering_is_due(self, options: Options) -> bool:
        """For the turn that has just passed."""
        return bool(options.wandering_turns) and not self.turn % options.wandering_turns

    @property
    def lit(self) -> bool:
        return any(timer.light for timer in self.timers)

    def with_timer(self, timer: Timer) -> "Delve":
        if len(self.timers) >= MAX_TIMERS:
            raise RuleError(f"At most {MAX_TIMERS} lights and spells are counted at once.")
        return replace(self, timers=(*self.timers, timer))

    def without_timer(self, index: int) -> "Delve":
        return replace(self, timers=self.timers[:index] + self.timers[index + 1 :])

    def after_a_turn(self, *, resting: bool) -> tuple["Delve", list[Timer]]:
        """With the timers that have run out."""
        timers = [replace(timer, left=timer.left - 1) for timer in self.timers]
        running = tuple(timer for timer in timers if timer.left > 0)
        later = replace(self, turn=self.turn + 1, rested=self.turn + 1 if resting else self.rested, timers=running)
        return later, [timer for timer in timers if timer.left <= 0]


def wandering_check(options: Options) -> Check:
    return d6_check("Wandering check", 1)._replace(kind="wandering", target=options.wandering_in_6)


def burn_time(name: str, options: Options) -> int:
    """In turns, for one of an item; 0 if it gives no light."""
    words = set(re.findall(r"\w+", name.casefold()))
    return options.torch_turns if words & {"torch", "torches"} else options.oil_turns if "oil" in words else 0


def describe(timer: Timer) -> str:
    return f"{timer}, for {counted(timer.left, 'turn')}"


def creatures_named(text: str, names: Iterable[str]) -> dict[str, int]:
    """How many of each a table's result names: `3 wolves and an ogre`. `Bear, Cave` is also a cave bear."""
    known = {}
    for name in names:
        known[_stems(name)] = known[_stems(" ".join(reversed(name.split(","))))] = name
    words, longest = _stems(text), max(map(len, known), default=0)
    found: dict[str, int] = {}
    start, heads = 0, 1
    while start < len(words):
        size = next((size for size in range(longest, 0, -1) if words[start : start + size] in known), 0)
        if size:
            name = known[words[start : start + size]]
            found[name], heads = max(heads, found.get(name, 0)), 1
        elif words[start].isdecimal():
            heads = max(1, int(words[start][:4]))
        elif words[start] in ("and", "with", "or"):
            heads = 1
        start += size or 1
    return found


def _stems(text: str) -> tuple[str, ...]:
    """Each word the same whether it is singular or plural."""
    stems = []
    for word in re.findall(r"\w+", text.casefold()):
        stem = word[:-3] + _IRREGULAR[word[-3:]] if word[-3:] in _IRREGULAR else word.rstrip("s")
        stems.append(re.sub(r"ie$", "y", stem).removesuffix("e").rstrip("s") or word)
    return tuple(stems)
