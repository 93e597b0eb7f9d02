"""One campaign's rules: a ruleset, its options and the rule lists."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, TypeVar

from rules.book.options import Options
from rules.book.rulesets import RULESETS, Ruleset
from rules.data import Lists, Row, read_table, shipped_lists

Table = Sequence[Mapping[str, str]]
Entry = TypeVar("Entry", "Skill", "Path", "Spell", "Armour")


@dataclass(frozen=True)
class Skill:
    key: str
    name: str
    attribute: str
    hobby: bool = False
    modifier: str = ""  # an attribute whose modifier adds to the level
    retired: bool = False  # also when the campaign has switched it off


@dataclass(frozen=True)
class Path:
    """What a level is taken in: a class, or one tradition of a class."""

    key: str
    name: str
    class_key: str
    class_name: str
    role: str  # warrior, mage, specialist or other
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
    chart: str
    spell_list: str
    knows_all_spells: bool
    favoured_attribute: str
    free_items: int
    casting_load: int | None
    tradition: str = ""
    drawbacks: str = ""
    retired: bool = False

    def __hash__(self) -> int:
        return hash(self.key)

    def points_at(self, level: int) -> int:
        """The skill points that a level of this class brings."""
        return self.first_points if level == 1 else self.later_points


@dataclass(frozen=True)
class Spell:
    key: str
    name: str
    spell_list: str
    level: int
    retired: bool = False


@dataclass(frozen=True)
class Armour:
    key: str
    name: str
    coverage: int
    protection: int
    encumbrance: int
    retired: bool = False


@dataclass(frozen=True, eq=False)
class Rulebook:
    """Retired entries stay in the lists, so that old sheets and histories can name them."""

    ruleset: Ruleset
    options: Options
    skills: Mapping[str, Skill]
    paths: Mapping[str, Path]
    spells: Mapping[str, Spell]
    armour: Mapping[str, Armour]
    tables: Mapping[str, Table]
    # Tables are text, and every sheet looks up the same few rows, so what was found is remembered.
    _modifiers: dict[int, int] = field(default_factory=dict, init=False, repr=False)
    _slots: dict[tuple[str, int], tuple[int, ...]] = field(default_factory=dict, init=False, repr=False)
    _rows: dict[tuple[str, str, str], Table] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def offered_skills(self) -> tuple[Skill, ...]:
        """By name, with hobbies last."""
        offered = (skill for skill in self.skills.values() if not skill.retired)
        return tuple(sorted(offered, key=lambda skill: (skill.hobby, skill.name.casefold())))

    @cached_property
    def skills_with_a_bonus(self) -> tuple[str, ...]:
        return tuple(key for key, skill in self.skills.items() if skill.modifier or key == "arcana")

    @cached_property
    def offered_paths(self) -> tuple[Path, ...]:
        return tuple(path for path in self.paths.values() if not path.retired)

    @cached_property
    def spell_lists(self) -> Mapping[str, Sequence[Spell]]:
        """The spells on offer, by list."""
        lists: dict[str, list[Spell]] = {}
        for spell in self.spells.values():
            if not spell.retired:
                lists.setdefault(spell.spell_list, []).append(spell)
        return lists

    def rows_with(self, table: str, column: str, value: str) -> Table:
        if (table, column, value) not in self._rows:
            self._rows[table, column, value] = [row for row in self.tables[table] if row[column] == value]
        return self._rows[table, column, value]

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        return {row["number"]: int(row[self.ruleset.key]) for row in self.tables["numbers"]}

    @property
    def d20_skills(self) -> bool:
        return self.options.d20_skills and self.ruleset.skill_variants

    @property
    def merges_naturalism(self) -> bool:
        return self.options.naturalism == "merged" and "naturalism" in self.skills

    def modifier(self, score: int) -> int:
        if score not in self._modifiers:
            row = row_from(self.tables["modifiers"], "from_score", score)
            beyond = max(0, score - int(row["from_score"]))
            self._modifiers[score] = int(row["modifier"]) + beyond * int(row["per_point"])
        return self._modifiers[score]

    def slots(self, path: Path, level: int) -> tuple[int, ...]:
        """Spells per day by spell level; the chart's last row past its end."""
        if not path.chart or level < 1:
            return ()
        if (path.chart, level) not in self._slots:
            row = row_from(self.tables[path.chart], "level", level)
            counts = [int(count or 0) for column, count in row.items() if column != "level"]
            while counts and not counts[-1]:
                counts.pop()
            self._slots[path.chart, level] = tuple(counts)
        return self._slots[path.chart, level]

    def chart_end(self, path: Path) -> int:
        return int(self.tables[path.chart][-1]["level"])

    def xp_needed(self, path: Path | None, level: int) -> int:
        """One scale, the Fighter's, serves where classes mix and where a class has no column."""
        row = row_from(self.tables["xp"], "level", level)
        own = path and not self.ruleset.mixes_classes and row.get(path.class_key)
        return int(own or row["fighter"])


def row_from(table: Table, column: str, value: int) -> Mapping[str, str]:
    """The last row whose `column` is at most `value`; the first row if there is none."""
    return next((row for row in reversed(table) if int(row[column]) <= value), table[0])


def build_rulebook(
    ruleset: str, options: Options | None = None, lists: Lists | None = None, house_skills: Iterable[Row] = ()
) -> Rulebook:
    """`lists` defaults to the shipped ones. A house skill adds a skill, or changes the one with its key."""
    options = options or Options()
    lists = lists or shipped_lists()
    skills = {row["key"]: _entry(Skill, row) for row in lists["skills"] if row["ruleset"] == ruleset}
    for row in house_skills:
        known = skills.get(row["key"])
        if known:
            retired = known.retired or row["retired"]
            skills[known.key] = replace(known, attribute=row["attribute"] or known.attribute, retired=retired)
        elif row["name"]:
            skills[row["key"]] = _entry(Skill, row)
    if options.naturalism != "own" and {"naturalism", "arcana"} <= skills.keys():
        skills["naturalism"] = replace(skills["naturalism"], retired=True)
        if options.naturalism == "merged":
            skills["arcana"] = replace(skills["arcana"], name=options.merged_name)
    classes = [row for row in lists["classes"] if row["ruleset"] == ruleset]
    return Rulebook(
        ruleset=RULESETS[ruleset],
        options=options,
        skills=skills,
        paths={path.key: path for row in classes for path in _paths(row, lists["traditions"])},
        spells={row["key"]: _entry(Spell, row) for row in lists["spells"]},
        armour={row["key"]: _entry(Armour, row) for row in lists["armour"]},
        tables={row["key"]: read_table(row["rows"]) for row in lists["tables"]},
    )


def _entry(kind: type[Entry], row: Row) -> Entry:
    return kind(**{each.name: row[each.name] for each in fields(kind) if each.name in row})


def _paths(row: Row, traditions: Sequence[Row]) -> list[Path]:
    whole: dict[str, Any] = {
        **row,
        "class_key": row["key"],
        "class_name": row["name"],
        "casting_attribute": row["attribute"],
    }
    path = _entry(Path, whole)
    if not row["by_tradition"]:
        return [path]
    return [
        replace(
            path,
            key=f"{path.key}.{tradition['key']}",
            # The first tradition is the default, and goes by the plain class name.
            name=f"{path.name} ({tradition['name']})" if index else path.name,
            tradition=tradition["name"],
            drawbacks=tradition["drawbacks"],
            casting_attribute=tradition["attribute"],
            chart=tradition["chart"],
            spell_list=tradition["spell_list"],
            knows_all_spells=tradition["knows_all_spells"],
            retired=path.retired or tradition.get("retired", False),
        )
        for index, tradition in enumerate(traditions)
    ]
