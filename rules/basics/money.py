"""Money is whole copper pieces, and is spoken of in silver."""

import re
from decimal import Decimal

from rules.basics.errors import RuleError

SILVER = 10
GOLD = 50 * SILVER
MAX_SUM = 1_000_000_000 * SILVER

_COINS = {"gp": GOLD, "gold": GOLD, "sp": SILVER, "silver": SILVER, "cp": 1, "copper": 1, "": SILVER}
_PART = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(\.[0-9]+)? ?(gp|gold|sp|silver|cp|copper|)(?:,? |$)")


def show_money(copper: int) -> str:
    silver, change = divmod(abs(copper), SILVER)
    parts = [f"{silver:,} sp"] if silver or not change else []
    if change:
        parts.append(f"{change} cp")
    return ("−" if copper < 0 else "") + " ".join(parts)


def parse_money(text: str) -> int:
    """Read `120`, `12.5 sp` or `2 gp 5 sp` as copper. A bare number is silver."""
    plain = " ".join(text.lower().replace("−", "-").split())
    unsigned = plain[1:].lstrip() if plain[:1] in ("+", "-") else plain
    parts = list(_PART.finditer(unsigned[:60]))
    bare_among_others = len(parts) > 1 and not all(part[3] for part in parts)
    if not parts or bare_among_others or "".join(part[0] for part in parts) != unsigned:
        raise RuleError(f"“{text[:40]}” is not a sum of money. Write it like 120, 12.5 sp or 2 gp 5 sp.")
    copper = sum(Decimal(part[1].replace(",", "") + (part[2] or "")) * _COINS[part[3]] for part in parts)
    if copper > MAX_SUM:
        raise RuleError(f"A sum of money is at most {show_money(MAX_SUM)}.")
    if copper % 1:
        raise RuleError(f"“{text}” is not a whole number of copper pieces.")
    return -int(copper) if plain.startswith("-") else int(copper)
