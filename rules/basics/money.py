"""Money is whole copper pieces, and is spoken of in a game's own coins."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Annotated

from pydantic import Field

from rules.basics.errors import RuleError

MAX_SUM = 10_000_000_000


@dataclass(frozen=True)
class Coin:
    short: Annotated[str, Field(min_length=1, max_length=10)]
    name: Annotated[str, Field(min_length=1, max_length=20)]
    worth: Annotated[int, Field(ge=1, le=1_000_000)]  # in the smallest coin
    rare: bool = False  # it is understood, but sums are neither told nor carried in it


@dataclass(frozen=True)
class Coinage:
    main: str  # the coin that sums are told in, by its short name
    coins: Annotated[tuple[Coin, ...], Field(min_length=1, max_length=10)]

    @cached_property
    def coin(self) -> Coin:
        """The main one."""
        return next(coin for coin in self.coins if coin.short == self.main)

    @cached_property
    def usual(self) -> list[Coin]:
        """Dearest first."""
        return sorted((coin for coin in self.coins if not coin.rare), key=lambda coin: -coin.worth)

    @cached_property
    def worths(self) -> dict[str, int]:
        """By each coin's name and short name."""
        return {word.casefold(): coin.worth for coin in self.coins for word in (coin.short, coin.name)}

    @property
    def example(self) -> str:
        """Such as `2 gp 5 sp`."""
        return " ".join(f"{count} {coin.short}" for count, coin in zip((2, 5), self.usual, strict=False))

    @property
    def hint(self) -> str:
        return f"In {self.coin.name}, or like {self.example}."

    def show(self, copper: int) -> str:
        parts, left = [], abs(copper)
        for coin in self.usual:
            if coin.worth <= min(left, self.coin.worth):
                count, left = divmod(left, coin.worth)
                parts.append(f"{count:,} {coin.short}")
        return ("−" if copper < 0 else "") + (" ".join(parts) or f"0 {self.main}")

    def in_main(self, copper: int) -> int | float:
        return copper / self.coin.worth if copper % self.coin.worth else copper // self.coin.worth

    def count(self, copper: int) -> int:
        """A purse is carried in as few coins as make it up."""
        coins, left = 0, max(0, copper)
        for coin in self.usual:
            coins, left = coins + left // coin.worth, left % coin.worth
        return coins

    def parse(self, text: str) -> int:
        """Read `120`, `12.5 sp` or `2 gp 5 sp` as copper. A bare number is in the main coin."""
        plain = " ".join(text.casefold().replace("−", "-").split())
        unsigned = plain[1:].lstrip() if plain[:1] in ("+", "-") else plain
        names = "|".join(map(re.escape, self.worths))
        part = rf"([0-9]{{1,3}}(?:,[0-9]{{3}})+|[0-9]+)(\.[0-9]+)? ?({names}|)(?:,? |$)"
        parts = list(re.finditer(part, unsigned[:60]))
        bare_among_others = len(parts) > 1 and not all(part[3] for part in parts)
        if not parts or bare_among_others or "".join(part[0] for part in parts) != unsigned:
            examples = f"120, 12.5 {self.main} or {self.example}"
            raise RuleError(f"“{text[:40]}” is not a sum of money. Write it like {examples}.")
        copper = sum(
            Decimal(part[1].replace(",", "") + (part[2] or "")) * self.worths.get(part[3], self.coin.worth)
            for part in parts
        )
        if copper > MAX_SUM:
            raise RuleError(f"A sum of money is at most {self.show(MAX_SUM)}.")
        if copper % 1:
            raise RuleError(f"“{text}” is not a whole number of {self.usual[-1].name} pieces.")
        return -int(copper) if plain.startswith("-") else int(copper)


# What released functions go by when they are given no coinage.
SILVER, GOLD = 10, 500
SILVER_STANDARD = Coinage("sp", (Coin("gp", "gold", GOLD), Coin("sp", "silver", SILVER), Coin("cp", "copper", 1)))


def show_money(copper: int) -> str:
    return SILVER_STANDARD.show(copper)


def parse_money(text: str) -> int:
    return SILVER_STANDARD.parse(text)
