"""What a beaten monster is worth."""

import re
from typing import NamedTuple

from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook
from rules.monsters.listing import Monster

MOST_SPECIALS = 9

_STARRED = re.compile(r"\b(?:hd|hit dice)\W{0,3}[0-9½][^;*\n]{0,12}(\*+)", re.IGNORECASE)
_WRITTEN = re.compile(r"(?:([0-9]{1,3}) ?(?:([-+]) ?[0-9]{1,3})?|½|1/2|0?\.5) ?(\*{0,9})")


class Strength(NamedTuple):
    hit_dice: float  # with a half more for extra hit points, and under 1 for the feeblest
    specials: int = 0


def strength_of(monster: Monster) -> Strength:
    """The asterisks of a pasted block are kept in its notes."""
    starred = _STARRED.search(monster.notes)
    return Strength(
        _hit_dice(monster.hd_low, monster.hp_modifier), min(MOST_SPECIALS, len(starred[1]) if starred else 0)
    )


def read_strength(text: str) -> Strength:
    """As a book prints Hit Dice: `2`, `3+1**`, `1-1` or `½`."""
    if not (found := _WRITTEN.fullmatch(text.casefold().replace("hd", "").replace("−", "-").strip())):
        raise RuleError(
            f"“{text[:40]}” are not Hit Dice. Write them like 2, 3+1 or ½, with a * for each special ability."
        )
    return Strength(_hit_dice(int(found[1] or 0), {"+": 1, "-": -1}.get(found[2], 0)), len(found[3]))


def _hit_dice(whole: int, extra_hit_points: int) -> float:
    if whole < 1 or (whole == 1 and extra_hit_points < 0):
        return 0
    return whole + (0.5 if extra_hit_points > 0 else 0)


def monster_xp(book: Rulebook, strength: Strength) -> tuple[int, str]:
    """For one, with its working."""
    rows = sorted(book.ruleset.monster_xp, key=lambda row: row.from_hd)
    if not rows:
        return 0, "these rules give none"
    hit_dice, specials = strength
    more = book.ruleset.numbers.special_hit_dice if specials else 0
    row = next((row for row in reversed(rows) if row.from_hd <= hit_dice + more), rows[0])
    shown = f"{int(hit_dice)}{'+' if hit_dice % 1 else ''} HD" if hit_dice >= 1 else "under 1 HD"
    working = f"{row.xp:,} for {shown}" + (f", and {more} more HD for special abilities" if more else "")
    if specials and row.bonus:
        working += f", and {specials} × {row.bonus:,} for special abilities"
    return row.xp + specials * row.bonus, working
