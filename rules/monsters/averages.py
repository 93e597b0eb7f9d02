"""The average figures for each number of Hit Dice."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rules.basics.dice import Expression, Pool, parse_expression
from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook

LOWEST_HD = -1
HIGHEST_HD = 100
QUALITIES = ("good", "average", "poor")


@dataclass(frozen=True)
class Average:
    hd: int
    hit_points: float
    modifier: int
    initiative: int
    saves: Mapping[str, int]
    damage: str


class Averages:
    def __init__(self, table: Iterable[Mapping[str, str]]) -> None:
        self.rows = {row.hd: row for row in sorted(map(_read_row, table), key=lambda row: row.hd)}
        if not self.rows:
            raise RuleError("The table of monster averages has no rows.")

    def at(self, hd: int) -> Average:
        """The table's row, its first row below it, and the formulas past it."""
        if hd in self.rows:
            return self.rows[hd]
        lower = [row for row in self.rows.values() if row.hd < hd]
        if not lower:
            return next(iter(self.rows.values()))
        saves = {"good": max(2, 14 - hd), "average": max(2, 15 - hd // 2), "poor": 16}
        return Average(hd, hit_dice(hd).mean, hd, hd - 1, saves, lower[-1].damage)

    def hit_points(self, hd: int, modifier: int = 0) -> int:
        return max(1, int(self.at(hd).hit_points) + modifier)


def averages_of(book: Rulebook) -> Averages:
    return Averages({name: str(cell) for name, cell in vars(row).items()} for row in book.ruleset.monster_averages)


def hit_dice(hd: int, modifier: int = 0) -> Expression:
    pool = Pool(hd, 8) if hd >= 1 else Pool(1, 4 if hd == 0 else 2)
    return Expression((pool,), modifier)


def check_hd(hd: int) -> None:
    if not LOWEST_HD <= hd <= HIGHEST_HD:
        raise RuleError(f"A monster has from {LOWEST_HD} to {HIGHEST_HD} Hit Dice, not {hd}.")


def _read_row(row: Mapping[str, str]) -> Average:
    try:
        return Average(
            hd=int(row["hd"]),
            hit_points=float(row["average_hp"]),
            modifier=int(row["combat_modifier"]),
            initiative=int(row["initiative"]),
            saves={quality: int(row[f"{quality}_save"]) for quality in QUALITIES},
            damage=str(parse_expression(row["damage"])),
        )
    except (KeyError, ValueError, RuleError) as error:
        raise RuleError(
            f"The table of monster averages cannot be read at {row.get('hd', '?')} HD ({error}). Mend it in the admin."
        ) from error
