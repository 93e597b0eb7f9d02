"""A game, as a value. Its fields are the keys of a rules file."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, with_config

from rules.basics.figures import Figure
from rules.basics.money import Coinage
from rules.book.activities import Activity
from rules.book.entries import (
    LARGEST,
    LARGEST_XP,
    Armour,
    CharacterClass,
    CombatFigure,
    Count,
    Die,
    Equipment,
    Key,
    Name,
    Perk,
    Role,
    Shield,
    Signed,
    Skill,
    SneakAttack,
    Spell,
    StartingMix,
    Tradition,
    Weight,
    XPTable,
)
from rules.book.fighting import Condition, Fighting, Stance
from rules.book.hiring import Hiring
from rules.book.options import Options
from rules.book.tables import RandomTable

MAX_CLASSES = 100
MAX_ACTIVITIES = 200
MAX_TABLES = 200

_Positive = Annotated[int, Field(ge=1, le=LARGEST)]
_NotAbove0 = Annotated[int, Field(ge=-LARGEST, le=0)]
_Labels = Annotated[dict[Annotated[str, Field(pattern=r"^[a-z0-9_]{1,20}$")], Name], Field(min_length=1, max_length=12)]


@dataclass(frozen=True)
class Behaviours:
    """The few things that games do in truly different ways. Each name picks an object in `behaviours.py`."""

    classes: Literal["one", "mixed"]
    armour: Literal["deflects", "protects"]
    saves: Literal["table", "formula"]
    load: Literal["items", "weight"]
    skills: Literal["plain", "graded"]
    attacks: Literal["plain", "natural"]
    training: Literal["steps", "levels"]
    hiring: Literal["rolled", "by_score"] = "rolled"


@dataclass(frozen=True)
class Numbers:
    hit_class: Count  # the AC of someone unarmoured
    level_0_die: Die
    critical_at: _NotAbove0
    dead_at: _NotAbove0
    late_hit_points_from: Count
    first_level_spells: Count
    steps_per_specialist_level: _Positive = 2
    points_per_skill: _Positive = 5
    save_bonuses_per_level: Count = 0
    levels_per_perk: Count = 0
    save_base: Count = 0
    coins_per_item: Count = 0
    small_gear_weight: Count = 0
    weapon_weight: Count = 0  # of one that is not in the list of equipment
    surprised: _NotAbove0 = 0  # to AC
    descending_from: Count = 0  # what an ascending and a descending AC add up to
    special_hit_dice: Count = 0  # that any special abilities count as, in a monster's XP


@dataclass(frozen=True)
class Level0:
    attack: Signed = 0
    saves: dict[str, Count] = field(default_factory=dict)


@dataclass(frozen=True)
class ModifierRow:
    from_score: Signed
    modifier: Signed
    per_point: Count = 0


@dataclass(frozen=True)
class ItemLoad:
    from_items: Count
    points: Count


@dataclass(frozen=True)
class MovementRow:
    from_load: Weight
    band: str
    exploring: Count
    combat: Count
    running: Count
    miles: Count


@dataclass(frozen=True)
class MonsterAverage:
    hd: Signed
    average_hp: Annotated[float, Field(ge=0, le=LARGEST)]
    combat_modifier: Signed
    initiative: Signed
    good_save: Count
    average_save: Count
    poor_save: Count
    damage: str


@dataclass(frozen=True)
class MonsterRow:
    """Holds from its Hit Dice up. A monster with extra hit points attacks as one of the next Hit Die."""

    from_hd: Signed
    attack: Signed
    saves: dict[str, Count]


@dataclass(frozen=True)
class MonsterXP:
    """Holds from its Hit Dice up. Extra hit points count as half a die, so 2.5 is a book's 2+."""

    from_hd: Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
    xp: Annotated[int, Field(ge=0, le=LARGEST_XP)]
    bonus: Annotated[int, Field(ge=0, le=LARGEST_XP)] = 0  # for each special ability


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, eq=False)
class Ruleset:
    key: Key
    name: Name
    attributes: _Labels  # key to label, in the sheet's order
    saves: _Labels
    hardiness: str  # the attribute that adds to hit dice
    behaviours: Behaviours
    numbers: Numbers
    coinage: Coinage
    figures: tuple[CombatFigure, ...]
    classes: Annotated[tuple[CharacterClass, ...], Field(min_length=1)]
    modifiers: Annotated[tuple[ModifierRow, ...], Field(min_length=1)]
    movement: Annotated[tuple[MovementRow, ...], Field(min_length=1)]
    monster_averages: Annotated[tuple[MonsterAverage, ...], Field(min_length=1)]
    summary: Annotated[str, Field(max_length=200)] = ""
    notice: Annotated[str, Field(max_length=2000)] = ""  # credit and licence
    evasion: str = ""  # the attribute that adds to AC, where armour only deflects
    might: str = ""  # the attribute that adds to damage in melee
    save_attributes: dict[str, str] = field(default_factory=dict)
    save_roles: dict[str, Role] = field(default_factory=dict)  # whose levels better each, where saves go by formula
    level_0: Level0 = Level0()
    xp: XPTable = ()  # for a character of several classes, and a class without a table
    options: Options = field(default_factory=Options)  # what a new campaign starts with
    kit: Annotated[tuple[Name, ...], Field(max_length=50)] = ()
    traditions: tuple[Tradition, ...] = ()
    mixes: tuple[StartingMix, ...] = ()
    skills: tuple[Skill, ...] = ()
    sneak_attacks: tuple[SneakAttack, ...] = ()
    perks: tuple[Perk, ...] = ()
    spells: tuple[Spell, ...] = ()
    armour: tuple[Armour, ...] = ()
    shields: tuple[Shield, ...] = ()
    equipment: tuple[Equipment, ...] = ()
    item_loads: tuple[ItemLoad, ...] = ()
    monsters: tuple[MonsterRow, ...] = ()
    monster_xp: Annotated[tuple[MonsterXP, ...], Field(max_length=200)] = ()
    investments: dict[str, str] = field(default_factory=dict)  # a year's return in percent, as dice
    activities: tuple[Activity, ...] = ()
    hiring: Hiring = field(default_factory=Hiring)
    tables: tuple[RandomTable, ...] = ()
    fighting: Fighting = field(default_factory=Fighting)
    stances: Annotated[tuple[Stance, ...], Field(max_length=50)] = ()
    conditions: Annotated[tuple[Condition, ...], Field(max_length=200)] = ()

    # The rest is the released interface. The project asks the rulebook's behaviours instead.

    @property
    def mixes_classes(self) -> bool:
        return self.behaviours.classes == "mixed"

    @property
    def skill_variants(self) -> bool:
        return self.behaviours.skills == "graded"

    @property
    def armour_protects(self) -> bool:
        return self.behaviours.armour == "protects"

    @property
    def initiative_by_side(self) -> bool:
        return all(each.key != "initiative" for each in self.figures)

    @property
    def corrected(self) -> tuple[str, ...]:
        """The combat figures that take a correction."""
        of_armour = ("hit_class", "armour_class", "protection") if self.armour_protects else ("armour_class",)
        return (*(each.key for each in self.figures), *of_armour)

    def save(self, sheet: Any, key: str) -> Figure:
        return Figure(*sheet.saves[key])

    def combat(self, sheet: Any) -> dict[str, Figure]:
        return dict(sheet.combat)
