from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.basics.figures import Figure

if TYPE_CHECKING:
    from rules.character.sheet import Sheet


@dataclass(frozen=True, eq=False)
class Ruleset:
    """All that differs between games, apart from the rule lists and the `numbers` table."""

    key: str
    name: str
    attributes: Mapping[str, str]  # key to label, in the sheet's order
    saves: Mapping[str, str]
    corrected: tuple[str, ...]  # the combat figures that take a correction
    hardiness: str  # the attribute that adds to hit dice
    evasion: str  # the attribute that adds to AC, where armour does not protect
    mixes_classes: bool
    skill_variants: bool  # hobbies, book skills, d20 skills and the skills' own procedures
    armour_protects: bool  # attacks go against Hit Class, and Protection comes off the damage
    initiative_by_side: bool  # a d6 for each side every round, and no Initiative figure
    save: "Callable[[Sheet, str], Figure]"
    combat: "Callable[[Sheet], dict[str, Figure]]"  # always has "attack"
