from collections.abc import Sequence
from fractions import Fraction

from rules.basics.errors import RuleError


def divide(amount: int, shares: Sequence[Fraction]) -> list[int]:
    """Split XP or copper by shares. The odd pieces go to the largest remainders, so nothing is lost."""
    if not any(shares):
        raise RuleError("Nobody has a share.")
    exact = [amount * share / sum(shares) for share in shares]
    parts = [part.numerator // part.denominator for part in exact]
    by_remainder = sorted(range(len(parts)), key=lambda index: parts[index] - exact[index])
    for index in by_remainder[: amount - sum(parts)]:
        parts[index] += 1
    return parts


def for_each_share(amount: int, shares: Sequence[Fraction]) -> list[int]:
    """A full share gets the whole amount. Odd pieces are dropped."""
    return [int(amount * share) for share in shares]
