"""The site's lists, which admins edit as rows and tables, as a layer over a shipped ruleset."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from rules.book.entries import MAX_LEVEL
from rules.book.layers import Entry, Layer, difference
from rules.book.ruleset import Ruleset
from rules.data import Lists, Row, read_table, shipped_lists

Table = Sequence[Mapping[str, str]]
Tables = Mapping[str, Table]

LEVELS = range(1, MAX_LEVEL + 1)
BANDS = {
    "unencumbered": "Unencumbered",
    "light": "Lightly encumbered",
    "heavy": "Heavily encumbered",
    "severe": "Severely encumbered",
    "over": "Overencumbered",
}
_CLASS_COLUMNS = (
    "role attribute least_first_hit_points late_hit_points late_modifier combat_limit first_points later_points "
    "spell_list knows_all_spells by_tradition favoured_attribute free_items casting_load"
)


def row_from(table: Table, column: str, value: int) -> Mapping[str, str]:
    """The last row whose `column` is at most `value`; the first row if there is none."""
    return next((row for row in reversed(table) if int(row[column]) <= value), table[0])


def row_identity(row: Row) -> tuple[str, str]:
    return row.get("ruleset", ""), row["key"]


def with_rows(lists: Lists, rows: Iterable[tuple[str, Row]]) -> Lists:
    """Each of `rows` names its list, where it replaces the row with its key or joins the end."""
    keyed = {name: {row_identity(row): row for row in held} for name, held in lists.items()}
    for name, row in rows:
        keyed[name][row_identity(row)] = row
    return {name: list(held.values()) for name, held in keyed.items()}


def tables_in(lists: Lists) -> Tables:
    return {row["key"]: read_table(row["rows"]) for row in lists["tables"]}


def served_by_tables() -> list[str]:
    """The rulesets that the site's tables, spells and armour are for. Skills and classes name their own."""
    return list(tables_in(shipped_lists())["numbers"][0])[1:]


def site_layer(ruleset: Ruleset, lists: Lists) -> Layer:
    """Only what differs from the rows that a new site starts with, so that the ruleset's file has the last word."""
    return difference(lists_as_layer(ruleset, lists), lists_as_layer(ruleset, shipped_lists()))


def table_gaps(ruleset: Ruleset, lists: Lists) -> Iterator[tuple[str, str, str]]:
    """For each class in use that the site's tables leave out: its key, the key that it lacks, and what it gets."""
    if ruleset.key not in served_by_tables() or ruleset.mixes_classes:
        return
    tables = tables_in(lists)
    for row in lists["classes"]:
        key, name = row["key"], f"The {ruleset.name} class {row['name']}"
        if row["ruleset"] == ruleset.key and not row.get("retired"):
            if not any(line["class"] == key and int(line["from_level"]) <= 1 for line in tables["saves"]):
                yield (
                    key,
                    "saves",
                    f"{name} has no line “{key}” from level 1 in the saves table, so it saves as level 0.",
                )
            if not all(line.get(key) for line in tables["xp"]):
                yield key, "xp", f"{name} has no full column “{key}” in the XP table, so it needs the Fighter's XP."


def house_skills_layer(rows: Iterable[Row], known: Container[str]) -> Layer:
    """Rows of the released kind: each adds a skill or, if its key is known, changes that one."""
    skills = []
    for row in rows:
        if row["key"] in known:
            skills.append({name: row[name] for name in ("key", "attribute", "retired") if row[name]})
        elif row["name"]:
            skills.append(_entry(row, "attribute hobby"))
    return {"skills": skills} if skills else {}


def lists_as_layer(ruleset: Ruleset, lists: Lists) -> Layer:
    tables, served = tables_in(lists), ruleset.key in served_by_tables()
    skills = [_entry(row, "attribute hobby modifier") for row in lists["skills"] if row["ruleset"] == ruleset.key]
    classes = []
    for row in lists["classes"]:
        if row["ruleset"] == ruleset.key:
            dice = {"hit_die": row["die"], "first_die": row["first_die"] if row["first_die"] != row["die"] else None}
            levels = _levels(ruleset, row, tables, {skill["key"] for skill in skills}) if served else {}
            classes.append(_entry(row, _CLASS_COLUMNS) | dice | levels)
    if not served:
        return {"skills": skills, "classes": classes}
    traditions = [
        _entry(row, "attribute spell_list knows_all_spells drawbacks") | _chart(row, tables)
        for row in lists["traditions"]
    ]
    return {
        "skills": skills,
        "classes": classes,
        "traditions": traditions if ruleset.traditions else [],
        "spells": [_entry(row, "spell_list level") for row in lists["spells"]],
        "armour": [_entry(row, "coverage protection encumbrance") for row in lists["armour"]],
        **_from_tables(ruleset, tables),
    }


def _entry(row: Row, columns: str) -> Entry:
    return {name: row[name] for name in ("key", "name", *columns.split())} | {"retired": row.get("retired", False)}


def _chart(row: Row, tables: Tables) -> Entry:
    if not row["chart"]:
        return {"slots": []}
    chart, slots = tables[row["chart"]], []
    for level in LEVELS:
        counts = [int(count or 0) for column, count in row_from(chart, "level", level).items() if column != "level"]
        while counts and not counts[-1]:
            counts.pop()
        slots.append(counts)
    return {"slots": slots, "casting_limit": min(MAX_LEVEL, int(chart[-1]["level"]))}


def _levels(ruleset: Ruleset, row: Row, tables: Tables, skills: Container[str]) -> Entry:
    """A class that the tables leave out has the Fighter's XP and the saves of level 0."""
    floors: dict[str, list[int]] = {}
    for line in tables["demihuman_skills"]:
        if line["class"] == row["key"] and line["skill"] in skills:
            held = floors.get(line["skill"], [1] * MAX_LEVEL)
            start = int(line["from_level"])
            floors[line["skill"]] = [int(line["level"]) if start <= level else held[level - 1] for level in LEVELS]
    entry, fights = _chart(row, tables) | {"skills": floors}, row["role"] == "warrior"
    if ruleset.mixes_classes:
        return entry | {"attack": list(LEVELS) if fights else []}
    attack, own = tables["attack_bonus"], [line for line in tables["saves"] if line["class"] == row["key"]]
    saves = [[tables["saves"][0], *(line for line in own if int(line["from_level"]) <= level)][-1] for level in LEVELS]
    return entry | {
        "xp": _xp(tables, row["key"]),
        "attack": [int(attack[min(level, len(attack) - 1)]["fighter" if fights else "all_others"]) for level in LEVELS],
        "saves": {key: [int(line[key]) for line in saves] for key in ruleset.saves},
    }


def _xp(tables: Tables, column: str) -> list[int]:
    lines = (row_from(tables["xp"], "level", level) for level in LEVELS)
    return [int(line.get(column) or line["fighter"]) for line in lines]


def _from_tables(ruleset: Ruleset, tables: Tables) -> Layer:
    def whole(name: str, columns: str) -> list[dict[str, Any]]:
        return [{column: int(line[column]) for column in columns.split()} for line in tables[name]]

    given = {line["number"]: int(line[ruleset.key]) for line in tables["numbers"]}
    speeds = {
        "exploring": "explore_ft_turn",
        "combat": "combat_ft_round",
        "running": "run_ft_round",
        "miles": "miles_day",
    }
    averages = whole("monster_averages", "hd combat_modifier initiative good_save average_save poor_save")
    layer = {
        "numbers": {name: number for name, number in given.items() if name in vars(ruleset.numbers)},
        "modifiers": whole("modifiers", "from_score modifier per_point"),
        "item_loads": whole("item_loads", "from_items points"),
        "movement": [
            {"from_load": int(line["min_points"]), "band": BANDS.get(line["band"], line["band"])}
            | {name: int(line[column]) for name, column in speeds.items()}
            for line in tables["movement"]
        ],
        "investments": {line["risk"]: line["return_percent"] for line in tables["investments"]},
        "monster_averages": [
            row | {"average_hp": float(line["average_hp"]), "damage": line["damage"]}
            for row, line in zip(averages, tables["monster_averages"], strict=True)
        ],
    }
    if ruleset.mixes_classes:
        lines = [line for line in reversed(tables["empress_saves"]) if line["save"] in ruleset.saves]
        return layer | {
            "xp": _xp(tables, "fighter"),
            "save_attributes": {line["save"]: line["attribute"] for line in lines},
            "save_roles": {line["save"]: line["role"] for line in lines},
        }
    level_0 = {key: int(tables["saves"][0][key]) for key in ruleset.saves}
    return layer | {
        "level_0": {"attack": int(tables["attack_bonus"][0]["all_others"]), "saves": level_0},
        "shields": [{"key": "shield", "bonus": given["shield_melee"], "against_missiles": given["shield_missile"]}],
    }
