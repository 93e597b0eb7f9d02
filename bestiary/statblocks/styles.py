"""How a campaign writes a monster, so that no referee is spoken to in another game's words."""

from dataclasses import dataclass

from rules.book.rulebook import Rulebook
from rules.monsters.listing import MAN_SIZED


@dataclass(frozen=True)
class System:
    """A way to count armour class."""

    title: str
    unarmoured: int
    direction: int

    def coverage(self, ac: int) -> int:
        return (ac - self.unarmoured) * self.direction

    def armour_class(self, coverage: int) -> int:
        return self.unarmoured + coverage * self.direction


def system_from(unarmoured: int, *, descending: bool) -> System:
    title = f"{'descending' if descending else 'ascending'}, unarmoured {unarmoured}"
    return System(title, unarmoured, -1 if descending else 1)


@dataclass(frozen=True)
class Style:
    """A game with a Hit Class has the native formats. Any other has one armour class, counted by `system`."""

    system: System | None = None

    def armour(self, coverage: int) -> str:
        return f"AC {self.system.armour_class(coverage)}" if self.system else f"Coverage {coverage}"

    @property
    def without_size(self) -> list[str]:
        return [] if self.system else [f"No size is given, so it is man-sized (HC {MAN_SIZED})."]

    @property
    def averaged(self) -> str:
        if self.system:
            return "Its attack bonus and saves go by its HD."
        return "Initiative, AM, PM and saves are the averages for its HD."


NATIVE = Style()


def style_of(rulebook: Rulebook) -> Style:
    if "hit_class" in rulebook.armour_rule.target_figures:
        return NATIVE
    unarmoured = rulebook.shown_armour_class(rulebook.ruleset.numbers.hit_class)
    return Style(system_from(unarmoured, descending=rulebook.descends))
