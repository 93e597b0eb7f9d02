"""One campaign's rules: a shipped ruleset, the site's lists over it, the house rules over those, and its options."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from typing import Any, get_args

from rules.basics.figures import Figure, figure
from rules.basics.money import Coinage
from rules.book import behaviours
from rules.book.activities import Activity
from rules.book.entries import (
    MAX_LEVEL,
    Armour,
    CharacterClass,
    Equipment,
    Perk,
    Shield,
    Skill,
    Spell,
    SpellChart,
    Tradition,
)
from rules.book.fighting import Condition, Stance
from rules.book.hiring import HIRING, RolledLoyalty
from rules.book.layers import Layer, apply, spelling
from rules.book.options import Advancement, Options
from rules.book.ruleset import Ruleset
from rules.book.rulesets import RULESETS
from rules.book.site import Table, house_skills_layer, site_layer, tables_in
from rules.book.tables import RandomTable
from rules.book.validation import as_layer, figure_names, ruleset_from
from rules.data import Lists, Row, shipped_lists

_STEP_OPTIONS = (
    "skills_open_to_all", "skill_days", "combat_days", "casting_days", "skill_fee", "combat_fee", "casting_fee",
    "steps_per_level",
)  # fmt: skip
_THAC0_NAMES = {"attack": "THAC0", "melee": "Melee THAC0", "missile": "Missile THAC0"}


@dataclass(frozen=True)
class Path:
    """What a level is taken in: a class, or one tradition of a class."""

    key: str
    name: str
    class_key: str
    class_name: str
    role: str
    attribute: str
    casting_attribute: str
    first_die: int
    die: int
    least_first_hit_points: int
    late_hit_points: int | None
    late_modifier: bool
    combat_limit: int
    first_points: int
    later_points: int
    chart: str  # empty if it casts nothing
    spell_list: str
    knows_all_spells: bool
    favoured_attribute: str
    free_items: int
    casting_load: int | None
    tradition: str = ""
    drawbacks: str = ""
    retired: bool = False
    slots: SpellChart = ()
    casting_limit: int = MAX_LEVEL
    top_level: int = MAX_LEVEL
    of_class: CharacterClass = field(default_factory=lambda: CharacterClass("", "", "", 6))
    of_tradition: Tradition | None = None

    def __hash__(self) -> int:
        return hash(self.key)

    def points_at(self, level: int) -> int:
        """The skill points that a level of this class brings."""
        return self.first_points if level == 1 else self.later_points


@dataclass(frozen=True, eq=False)
class Rulebook:
    """Retired entries stay in the lists, so that old sheets and histories can name them."""

    ruleset: Ruleset
    options: Options
    skills: Mapping[str, Skill]
    paths: Mapping[str, Path]
    spells: Mapping[str, Spell]
    armour: Mapping[str, Armour]
    tables: Mapping[str, Table]  # the site's, as released. The rules read the ruleset
    _modifiers: dict[int, int] = field(default_factory=dict, init=False, repr=False)

    # Behaviours

    @cached_property
    def class_rule(self) -> behaviours.OneClass:
        return behaviours.CLASSES[self.ruleset.behaviours.classes](self.ruleset)

    @cached_property
    def save_rule(self) -> behaviours.SavesByTable:
        return behaviours.SAVES[self.ruleset.behaviours.saves](self.ruleset)

    @cached_property
    def armour_rule(self) -> behaviours.Deflects:
        return behaviours.ARMOUR[self.ruleset.behaviours.armour](self.ruleset)

    @cached_property
    def load_rule(self) -> behaviours.LoadByItems:
        return behaviours.LOAD[self.ruleset.behaviours.load](self.ruleset)

    @property
    def skill_rule(self) -> behaviours.SkillChecks:
        return behaviours.SKILLS[self.ruleset.behaviours.skills]

    @property
    def attack_rule(self) -> behaviours.Blows:
        return behaviours.ATTACKS[self.ruleset.behaviours.attacks]

    @property
    def hiring_rule(self) -> RolledLoyalty:
        return HIRING[self.ruleset.behaviours.hiring](self.ruleset.hiring)

    # Lists

    @property
    def money(self) -> Coinage:
        return self.ruleset.coinage

    @cached_property
    def offered_skills(self) -> tuple[Skill, ...]:
        """By name, with hobbies last."""
        offered = (skill for skill in self.skills.values() if not skill.retired)
        return tuple(sorted(offered, key=lambda skill: (skill.hobby, skill.name.casefold())))

    @cached_property
    def skills_with_a_bonus(self) -> tuple[str, ...]:
        return tuple(key for key, skill in self.skills.items() if skill.modifier or skill.grows_with or skill.base > 1)

    @cached_property
    def procedures(self) -> Mapping[str, Skill]:
        """The skills in use that have a procedure of their own."""
        return {skill.key: skill for skill in self.offered_skills if skill.procedure}

    @cached_property
    def offered_paths(self) -> tuple[Path, ...]:
        return tuple(path for path in self.paths.values() if not path.retired)

    @cached_property
    def spell_lists(self) -> Mapping[str, Sequence[Spell]]:
        """The spells on offer, by list. Those invented in play are on none."""
        lists: dict[str, list[Spell]] = {}
        for spell in self.spells.values():
            if not (spell.retired or spell.invented):
                lists.setdefault(spell.spell_list, []).append(spell)
        return lists

    @cached_property
    def perks(self) -> Mapping[str, Perk]:
        return {perk.key: perk for perk in self.ruleset.perks}

    @cached_property
    def conditions(self) -> Mapping[str, Condition]:
        return {condition.key: condition for condition in self.ruleset.conditions}

    @cached_property
    def stances(self) -> Mapping[str, Stance]:
        return {stance.key: stance for stance in self.ruleset.stances}

    @cached_property
    def activities(self) -> Mapping[str, Activity]:
        return {activity.key: activity for activity in self.ruleset.activities}

    @cached_property
    def random_tables(self) -> Mapping[str, RandomTable]:
        return {table.key: table for table in self.ruleset.tables}

    @cached_property
    def equipment(self) -> Mapping[str, Equipment]:
        return {item.key: item for item in self.ruleset.equipment}

    @cached_property
    def carried_equipment(self) -> list[Equipment]:
        return [item for item in self.ruleset.equipment if item.carried]

    @cached_property
    def _equipment_by_name(self) -> Mapping[str, Equipment]:
        aliases = {spelling(alias): item for item in self.carried_equipment for alias in item.aliases}
        return aliases | {spelling(item.name): item for item in self.carried_equipment}

    def equipment_named(self, name: str) -> Equipment | None:
        """`Sword +1` and `Sword (silvered)` are swords."""
        plain = name.partition("+")[0].partition("(")[0]
        return self._equipment_by_name.get(spelling(name)) or self._equipment_by_name.get(spelling(plain))

    def shield(self, size: str) -> Shield | None:
        """The first in the list stands for any size that is not in it."""
        shields = self.ruleset.shields
        return next((each for each in shields if spelling(each.name) == spelling(size)), next(iter(shields), None))

    @cached_property
    def figure_names(self) -> Mapping[str, str]:
        """Every figure that a modifier can add to, by key."""
        return figure_names(replace(self.ruleset, skills=tuple(self.skills.values())))

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        shield = self.shield("")
        melee, missile = (terms[0][0] for terms in behaviours.shield_terms(shield, "", 0))
        numbers = vars(self.ruleset.numbers) | {"shield_melee": melee, "shield_missile": missile}
        return numbers | ({"steps_per_specialist_level": steps} if (steps := self.options.steps_per_level) else {})

    def rows_with(self, table: str, column: str, value: str) -> Table:
        return [row for row in self.tables[table] if row[column] == value]

    # Options

    @property
    def d20_skills(self) -> bool:
        return self.options.d20_skills and "d20_skills" in self.skill_rule.options

    @property
    def merges_naturalism(self) -> bool:
        return self.options.naturalism == "merged" and "naturalism" in self.skills

    @property
    def descends(self) -> bool:
        """Whether AC is shown descending, and an attack bonus as THAC0."""
        return self.options.descending_armour and self.ruleset.numbers.descending_from > 0

    def shown_armour_class(self, armour_class: int) -> int:
        """As the campaign writes it. It also turns an AC that was typed that way back into an ascending one."""
        return self.ruleset.numbers.descending_from - armour_class if self.descends else armour_class

    def shown_attack(self, bonus: int) -> str:
        """`+2`, or `THAC0 17`."""
        return f"THAC0 {self.shown_armour_class(bonus)}" if self.descends else f"{bonus:+}"

    def shown_figure(self, key: str, ascending: Figure) -> Figure:
        """A combat figure or an AC as the campaign writes it: itself, unless it is one that descends."""
        to_hit = ascending.signed and key in _THAC0_NAMES
        if not self.descends or not (to_hit or ascending.base):
            return ascending
        name = _THAC0_NAMES[key] if to_hit else ascending.name
        return figure(name, self.ruleset.numbers.descending_from, (-ascending.value, ascending.name))

    # Tables

    def modifier(self, score: int) -> int:
        if score not in self._modifiers:
            rows = self.ruleset.modifiers
            row = next((row for row in reversed(rows) if row.from_score <= score), rows[0])
            self._modifiers[score] = row.modifier + max(0, score - row.from_score) * row.per_point
        return self._modifiers[score]

    def slots(self, path: Path, level: int) -> tuple[int, ...]:
        """Spells per day by spell level; the chart's last row past its end."""
        return behaviours.at_level(path.slots, level) if path.slots and level > 0 else ()

    def chart_end(self, path: Path) -> int:
        return min(len(path.slots), path.casting_limit)

    def xp_needed(self, path: Path | None, level: int) -> int:
        """By the class's own table, or else the ruleset's."""
        return behaviours.at_level((path and path.of_class.xp) or self.ruleset.xp or self.ruleset.classes[0].xp, level)


def ways_to_advance(ruleset: Ruleset) -> list[Advancement]:
    ways: list[Advancement] = list(get_args(Advancement))
    return ways if ruleset.behaviours.training == "steps" else ways[1:]


def options_of(ruleset: Ruleset) -> list[str]:
    """The names of the settings that mean something in a game."""
    unused = set(behaviours.SKILLS["graded"].options) - set(behaviours.SKILLS[ruleset.behaviours.skills].options)
    if ruleset.behaviours.training != "steps":
        unused.update(_STEP_OPTIONS)
    if not ruleset.numbers.descending_from:
        unused.add("descending_armour")
    return [each.name for each in fields(Options) if each.name not in unused]


def build_rulebook(
    ruleset: str,
    options: Options | None = None,
    lists: Lists | None = None,
    house_skills: Iterable[Row] = (),
    house_rules: Mapping[str, Any] | None = None,
) -> Rulebook:
    """`lists` are the site's, and `house_rules` a layer with its keys. Options default to the ruleset's own."""
    game = laid_ruleset(ruleset, lists, house_rules or {})
    if changed := house_skills_layer(house_skills, {skill.key for skill in game.skills}):
        game = ruleset_from(apply(as_layer(game), changed))
    options = options or game.options
    if options.advancement not in ways_to_advance(game):
        options = replace(options, advancement="levels")
    skills = {skill.key: skill for skill in game.skills}
    if options.naturalism != "own" and {"naturalism", "arcana"} <= skills.keys():
        skills["naturalism"] = replace(skills["naturalism"], retired=True)
        if options.naturalism == "merged":
            skills["arcana"] = replace(skills["arcana"], name=options.merged_name)
    return Rulebook(
        ruleset=game,
        options=options,
        skills=skills,
        paths={path.key: path for of_class in game.classes for path in _paths(game, of_class)},
        spells={spell.key: spell for spell in game.spells},
        armour={suit.key: suit for suit in game.armour},
        tables=tables_in(lists) if lists else _shipped_tables(),
    )


def laid_ruleset(key: str, lists: Lists | None, house_rules: Mapping[str, Any]) -> Ruleset:
    beneath = rules_beneath(key, lists, house_rules)
    if beneath is _shipped_layer(key) and not house_rules:
        return RULESETS[key]
    return ruleset_from(apply(beneath, house_rules))


def rules_beneath(key: str, lists: Lists | None, house_rules: Mapping[str, Any]) -> Layer:
    """The shipped file with the site's lists over it; nothing, for house rules that are a whole game. Read only."""
    if "attributes" in house_rules and "extends" not in house_rules:
        return {}
    changed = site_layer(RULESETS[key], lists) if lists else {}
    return apply(_shipped_layer(key), changed) if changed else _shipped_layer(key)


@cache
def _shipped_layer(key: str) -> Layer:
    return as_layer(RULESETS[key])


@cache
def _shipped_tables() -> Mapping[str, Table]:
    return tables_in(shipped_lists())


def _paths(ruleset: Ruleset, of_class: CharacterClass) -> list[Path]:
    casters: list[CharacterClass | Tradition] = [of_class, *ruleset.traditions, *ruleset.classes]
    known = (each.knows_all_spells for each in casters if each.spell_list == of_class.spell_list)
    own: dict[str, Any] = (
        vars(of_class)
        | _casting(of_class.slots, of_class.spell_list)
        | {
            "class_key": of_class.key,
            "class_name": of_class.name,
            "casting_attribute": of_class.casting_attribute or of_class.attribute,
            "first_die": of_class.first_die or of_class.hit_die,
            "die": of_class.hit_die,
            "knows_all_spells": next((whole for whole in known if whole is not None), False),
            "top_level": len(of_class.xp or ruleset.xp),
            "of_class": of_class,
        }
    )
    path = Path(**{each.name: own[each.name] for each in fields(Path) if each.name in own})
    if not of_class.by_tradition:
        return [path]
    return [
        replace(
            path,
            key=f"{path.key}.{tradition.key}",
            # The first tradition is the default, and goes by the plain class name.
            name=f"{path.name} ({tradition.name})" if index else path.name,
            tradition=tradition.name,
            drawbacks=tradition.drawbacks,
            of_tradition=tradition,
            casting_attribute=tradition.attribute,
            casting_limit=tradition.casting_limit,
            knows_all_spells=tradition.knows_all_spells,
            retired=path.retired or tradition.retired,
            **_casting(tradition.slots, tradition.spell_list),
        )
        for index, tradition in enumerate(ruleset.traditions)
    ]


def _casting(chart: SpellChart, spell_list: str) -> dict[str, Any]:
    """Each level's slots end with its highest level of spells."""
    slots = tuple(row[: max((level for level, count in enumerate(row, 1) if count), default=0)] for row in chart)
    return {"slots": slots, "spell_list": spell_list, "chart": f"slots_{spell_list}" if any(slots) else ""}
