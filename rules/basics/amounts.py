"""Amounts that take dice, such as `1d6 x 2 gp` or `14 x spell`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from rules.basics.dice import MAX_EXPRESSION_LENGTH, Expression, parse_expression
from rules.basics.errors import RuleError
from rules.basics.money import Coinage

_TIMES = re.compile(r"[×*]|(?<![a-z])x(?![a-z])")
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")
_WORD = re.compile(r"(^|[+-]) *([a-z]{2,})")


class Amount(NamedTuple):
    dice: Expression = Expression()
    times: int = 1

    @property
    def rolled(self) -> bool:
        return bool(self.dice.pools and self.times)

    @property
    def mean(self) -> float:
        return self.dice.mean * self.times

    @property
    def least(self) -> int:
        return min(self.dice.least * self.times, self.dice.most * self.times)

    @property
    def most(self) -> int:
        return max(self.dice.least * self.times, self.dice.most * self.times)

    def __bool__(self) -> bool:
        return bool(self.least or self.most)

    def __str__(self) -> str:
        if not self.rolled:
            return f"{self.least:,}"
        if self.times == 1:
            return str(self.dice)
        bare = len(self.dice.pools) == 1 and not self.dice.bonus
        return f"{self.dice if bare else f'({self.dice})'} × {self.times:,}"

    def in_coins(self, money: Coinage) -> str:
        """An amount of copper, as a sum."""
        if not self.rolled:
            return money.show(self.least)
        coin = next(coin for coin in money.usual if coin.worth <= money.coin.worth and not self.times % coin.worth)
        return f"{self._replace(times=self.times // coin.worth)} {coin.short}"


def parse_amount(text: str, words: Mapping[str, int]) -> Amount:
    """Factors with an x between them, of which one may have dice. `words` may stand in for numbers."""
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise RuleError(f"An amount is written in at most {MAX_EXPRESSION_LENGTH} characters.")
    if not text.strip():
        return Amount()
    plain = _THOUSANDS.sub("", text.casefold().replace("−", "-").replace("–", "-"))
    try:
        factors = [_factor(part.strip(" ()"), words) for part in _TIMES.split(plain)]
    except RuleError:
        known = f", and may use the words {', '.join(words)}" if words else ""
        raise RuleError(f"“{text.strip()}” is not an amount. Write it like 3, 1d4+1 or 1d6 x 10{known}.") from None
    factors.sort(key=lambda factor: not factor.pools)
    times = 1
    for factor in factors[1:]:
        if factor.pools:
            raise RuleError(f"In “{text.strip()}”, dice are multiplied by dice. Only one factor may have any.")
        times *= factor.bonus
    return Amount(factors[0], times)


def parse_sum(text: str, money: Coinage, words: Mapping[str, int]) -> Amount:
    """An amount of copper. Unless it ends with a coin, it is in the main one."""
    return _sum(text, money, tuple(words.items()))


@lru_cache(maxsize=1024)  # a turn asks for the same few sums for every character
def _sum(text: str, money: Coinage, words: tuple[tuple[str, int], ...]) -> Amount:
    with suppress(RuleError):
        return Amount(Expression(bonus=money.parse(text)))
    coins = "|".join(map(re.escape, money.worths))
    coin = re.search(rf"(?<![a-z])({coins})\s*$", text.casefold())
    amount = parse_amount(text.casefold()[: coin.start()] if coin else text, dict(words))
    return amount._replace(times=amount.times * (money.worths[coin[1]] if coin else money.coin.worth))


def _factor(text: str, words: Mapping[str, int]) -> Expression:
    """Words are added apart from the rest, as they may be larger than a roll's bonus can."""
    named = [(sign, word) for sign, word in _WORD.findall(text) if word in words]
    rest = _WORD.sub(lambda found: "" if found[2] in words else found[0], text)
    dice = parse_expression(rest) if rest.strip() or not named else Expression()
    return Expression(
        dice.pools, dice.bonus + sum(-words[word] if sign == "-" else words[word] for sign, word in named)
    )
