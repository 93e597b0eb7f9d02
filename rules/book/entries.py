"""The entries of a ruleset's lists, as a file writes them. docs/house-rules.md explains each key."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from rules.basics.dice import MAX_SIDES

MAX_LEVEL = 20
MAX_SKILL = 6
MAX_SPELL_LEVEL = 20
LARGEST = 999
LARGEST_XP = 999_999_999

Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,80}$")]
Name = Annotated[str, Field(min_length=1, max_length=80)]
Text = Annotated[str, Field(max_length=20_000)]
Count = Annotated[int, Field(ge=0, le=LARGEST)]
Signed = Annotated[int, Field(ge=-LARGEST, le=LARGEST)]
Weight = Annotated[int, Field(ge=0, le=1_000_000)]
Price = Annotated[int, Field(ge=0, le=LARGEST_XP)]
Die = Annotated[int, Field(ge=2, le=MAX_SIDES)]
Level = Annotated[int, Field(ge=0, le=MAX_LEVEL)]
Modifiers = dict[str, Signed]  # by the key of a figure
XPTable = Annotated[tuple[Annotated[int, Field(ge=0, le=LARGEST_XP)], ...], Field(max_length=MAX_LEVEL)]
SpellChart = tuple[Annotated[tuple[Count, ...], Field(max_length=MAX_SPELL_LEVEL)], ...]
# Against undead of 1, 2, 2*, 3, 4, 5, 6 and 7 to 9 Hit Dice: what 2d6 must reach, T to turn or D to destroy.
TurningRow = Annotated[str, Field(pattern=r"^([0-9]{1,2}|[TD-])( ([0-9]{1,2}|[TD-])){7}$")]
Role = Literal["warrior", "mage", "specialist", "other"]


@dataclass(frozen=True)
class Skill:
    key: Key
    name: Name
    attribute: str
    hobby: bool = False
    modifier: str = ""  # an attribute whose modifier adds to the level
    retired: bool = False  # also when the campaign has switched it off
    scale: Literal["in_6", "percent"] = "in_6"
    base: Count = 1  # at 0, only those whose class gives it have it
    least: Count = 0
    grows_with: Role | None = None  # a level for every two levels of that role
    procedure: bool = False  # the rules know more to do with it than a check
    days: Annotated[int, Field(ge=0, le=365)] = 0  # for an attempt at training; 0 for the campaign's usual
    bonus: Annotated[int, Field(ge=-99, le=99)] = 0  # to training rolls
    needs_tutor: bool = False


@dataclass(frozen=True)
class ClassAbility:
    name: Name
    level: Level = 1
    text: Text = ""
    modifiers: Modifiers = field(default_factory=dict)


@dataclass(frozen=True)
class XPBonus:
    percent: Annotated[int, Field(ge=-100, le=100)]
    least: dict[str, Signed] = field(default_factory=dict)  # scores


@dataclass(frozen=True)
class CharacterClass:
    """`xp`, `attack`, `slots` and the lists in `saves` and `skills` have one entry for each level."""

    key: Key
    name: Name
    attribute: str  # training rolls against it
    hit_die: Die
    role: Role = "other"
    first_die: Die | None = None  # at level 1, if it is another
    least_first_hit_points: Count = 1
    late_hit_points: Count | None = None
    late_modifier: bool = False
    xp: XPTable = ()  # without one, the ruleset's
    attack: tuple[Signed, ...] = ()
    saves: dict[str, tuple[Count, ...]] = field(default_factory=dict)
    skills: dict[str, tuple[Count, ...]] = field(default_factory=dict)
    slots: SpellChart = ()
    spell_list: str = ""
    knows_all_spells: bool | None = None  # unless given, as for the other classes with that list
    casting_attribute: str = ""
    by_tradition: bool = False
    combat_limit: Level = MAX_LEVEL
    casting_limit: Level = MAX_LEVEL
    casting_load: Count | None = None
    first_points: Level = 0
    later_points: Level = 0
    favoured_attribute: str = ""
    free_items: Count = 0
    least_scores: dict[str, Signed] = field(default_factory=dict)
    xp_bonus: tuple[XPBonus, ...] = ()  # the first that applies
    forbidden: tuple[Name, ...] = ()  # weapons, armour and shields
    only_weapons: tuple[Name, ...] = ()
    abilities: Annotated[tuple[ClassAbility, ...], Field(max_length=100)] = ()
    kit: Annotated[tuple[Name, ...], Field(max_length=50)] = ()
    retired: bool = False
    soldier: bool = False  # has the stances that are for soldiers
    turning: Annotated[tuple[TurningRow, ...], Field(max_length=MAX_LEVEL)] = ()  # the last row serves past the end


@dataclass(frozen=True)
class Tradition:
    key: Key
    name: Name
    attribute: str
    slots: SpellChart
    spell_list: str
    knows_all_spells: bool = False
    casting_limit: Level = MAX_LEVEL
    drawbacks: str = ""
    retired: bool = False
    focus: Annotated[str, Field(max_length=80)] = ""  # an item that must be in hand
    casting_save: str = ""  # rolled at each casting. The rest is what a failure brings
    failure_text: Annotated[str, Field(max_length=300)] = ""
    failure_damage: Annotated[str, Field(max_length=100)] = ""
    failure_attribute: str = ""
    failure_loss: Annotated[str, Field(max_length=100)] = ""  # from that attribute's score
    failure_days: Count = 0  # that the loss lasts; 0 for good
    failure_table: Annotated[str, Field(max_length=80)] = ""


@dataclass(frozen=True)
class Spell:
    key: Key
    name: Name
    spell_list: str
    level: Annotated[int, Field(ge=1, le=MAX_SPELL_LEVEL)]
    retired: bool = False
    text: Text = ""
    invented: bool = False  # in play: it must be learnt, even by those who know its whole list


@dataclass(frozen=True)
class Armour:
    key: Key
    name: Name
    coverage: Count  # how much better than unarmoured
    protection: Count = 0
    encumbrance: Count = 0
    retired: bool = False
    weight: Weight = 0


@dataclass(frozen=True)
class Shield:
    key: Key
    name: Annotated[str, Field(min_length=1, max_length=20)]
    bonus: Count = 0
    against_missiles: Count | None = None  # if it is another
    weight: Weight = 0
    retired: bool = False


@dataclass(frozen=True)
class Perk:
    key: Key
    name: Name
    text: Text = ""
    modifiers: Modifiers = field(default_factory=dict)
    retired: bool = False


@dataclass(frozen=True)
class Equipment:
    key: Key
    name: Name
    kind: Literal["gear", "melee", "missile", "armour", "shield", "beast", "vehicle"] = "gear"
    aliases: tuple[Name, ...] = ()
    damage: Annotated[str, Field(max_length=100)] = ""
    bulk: Literal["normal", "bundle", "oversized", "none"] = "normal"
    armour: str = ""  # a key in the list of armour
    weight: Weight | None = None  # without one, it is small gear
    price: Price | None = None  # in copper, in a city
    rural_price: Price | None = None
    pack: Annotated[int, Field(ge=1, le=1000)] = 1  # so many come for the price, and go by the first alias
    retired: bool = False

    @property
    def carried(self) -> bool:
        """Otherwise it is no line of gear, and holds things of its own."""
        return self.kind not in ("beast", "vehicle")


@dataclass(frozen=True)
class CombatFigure:
    """The sum of whichever of these parts it has."""

    key: Key
    name: Name
    builds_on: str = ""  # an earlier figure
    attribute: str = ""
    class_attack: bool = False
    with_a_level: Signed = 0


@dataclass(frozen=True)
class SneakAttack:
    key: Key
    name: Name
    to_hit: str = ""  # a skill whose level is added
    multiplier: str = ""  # a skill whose level multiplies the damage


@dataclass(frozen=True)
class StartingMix:
    key: Key
    name: Name
    order: Annotated[tuple[str, ...], Field(min_length=1)]
    skills: tuple[str, ...] = ()
