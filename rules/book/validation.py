"""Makes a `Ruleset` of laid layers, or names the key that is wrong."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from difflib import get_close_matches
from itertools import pairwise
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from rules.basics.dice import parse_expression
from rules.basics.errors import RuleError, about
from rules.basics.words import counted
from rules.book import entries
from rules.book.activities import CHOSEN, Activity, ListedOutcome, activity_problems
from rules.book.entries import MAX_SKILL, CharacterClass
from rules.book.fighting import Condition, Fighting, Stance
from rules.book.hiring import Hiring, Job, hiring_problems
from rules.book.layers import KEYED, Layer, slug, spelling
from rules.book.ruleset import Ruleset
from rules.book.tables import RandomTable, TableRow, table_problems

Value = TypeVar("Value")

_ADAPTER = TypeAdapter(Ruleset)
_FILE_KEYS = {
    each.name
    for kind in (
        *(Hiring, Job, Condition, Fighting, Stance),
        *(Ruleset, CharacterClass, Activity, ListedOutcome, RandomTable, TableRow),
        *(entries.Skill, entries.Spell, entries.Armour, entries.Equipment),
    )
    for each in fields(kind)
} | {"like", "extends"}


def as_layer(ruleset: Ruleset, *, defaults: bool = True) -> Layer:
    """The whole of it in the shape of a file, with or without the keys that stand at their defaults."""
    layer: Layer = _ADAPTER.dump_python(ruleset, mode="json", exclude_defaults=not defaults)
    return layer


def ruleset_from(laid: Mapping[str, Any]) -> Ruleset:
    try:
        ruleset = _ADAPTER.validate_python(laid)
    except ValidationError as error:
        # A misspelt key is the likelier cause of one that is missing.
        raise RuleError(_explained(min(error.errors(), key=lambda each: each["type"] == "missing"), laid)) from None
    ruleset = _linked(ruleset)
    for problem in _problems(ruleset):
        raise RuleError(problem)
    return ruleset


def _explained(error: Mapping[str, Any], laid: Any) -> str:
    steps = []
    for step in error["loc"]:
        held = laid.get(step) if isinstance(laid, dict) else laid[step] if isinstance(laid, list) else None
        called = held.get("name", held.get("text")) if isinstance(held, dict) else None
        steps.append(str(called or f"entry {step + 1}" if isinstance(step, int) else step)[:80])
        laid = held
    cause = f"{error['msg'][0].lower()}{error['msg'][1:]}, not {str(error['input'])[:40]}."
    if error["type"] == "missing":
        cause = "it is missing."
    elif error["input"] == "":
        cause = "it cannot be empty."
    elif error["type"] == "too_long":
        cause = f"it has at most {error['ctx']['max_length']:,} entries."
    elif error["type"] in ("tuple_type", "dataclass_type", "dict_type"):
        kind = "a list, like [1, 2]" if error["type"] == "tuple_type" else "a table of keys"
        cause = f"it must be {kind}, not {str(error['input'])[:40]}."
    elif error["type"] == "unexpected_keyword_argument":
        meant = get_close_matches(steps[-1].lower(), _FILE_KEYS - {steps[-1]}, 1, 0.7)
        cause = "there is no such key." + "".join(f" Is it {key}?" for key in meant)
    return f"{', '.join(steps)}: {cause}"


def figure_names(ruleset: Ruleset) -> dict[str, str]:
    """Every figure that a modifier can add to, by key."""
    of_armour = {"hit_class": "Hit Class", "protection": "Protection"} if ruleset.armour_protects else {}
    return {
        **{skill.key: skill.name for skill in ruleset.skills},
        **ruleset.attributes,
        **ruleset.saves,
        **{each.key: each.name for each in ruleset.figures},
        "armour_class": "AC",
        **of_armour,
        "saves": "Saves",
        "damage": "Damage",
        "hit_points": "Hit points",
        "movement": "Movement",
        "sneak_to_hit": "To hit unseen",
        "sneak_damage": "Multiplier unseen",
    }


class _Names:
    """Wherever a file names something, its key or its name will do."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names
        self.keys = {spelling(name): key for key, name in names.items()} | {spelling(key): key for key in names}

    def __call__(self, where: str, given: str, *, required: bool = False) -> str:
        if given in self.names or not (given or required):
            return given
        if spelling(given) not in self.keys:
            raise RuleError(f"{where}: “{given[:40]}” is none of {', '.join(list(self.names.values())[:40])}.")
        return self.keys[spelling(given)]

    def or_chosen(self, where: str, given: str) -> str:
        return CHOSEN if given.casefold() == CHOSEN else self(where, given)

    def table(self, where: str, given: Mapping[str, Value]) -> dict[str, Value]:
        """An entry that a later layer has emptied is left out."""
        keyed = {self(where, key, required=True): value for key, value in given.items()}
        return {key: value for key, value in keyed.items() if value}


def _linked(ruleset: Ruleset) -> Ruleset:
    """With keys in place of names."""
    attribute, save, any_figure = _Names(ruleset.attributes), _Names(ruleset.saves), _Names(figure_names(ruleset))
    skill = _Names({each.key: each.name for each in ruleset.skills})
    lists = {spelling(spell.spell_list): slug(spell.spell_list) or spell.spell_list for spell in ruleset.spells}

    spell = _Names({each.key: each.name for each in ruleset.spells})
    of_class = _Names({each.key: each.name for each in ruleset.classes})

    table = _Names({each.key: each.name for each in ruleset.tables})

    def linked_activity(where: str, activity: Activity) -> Activity:
        outcomes = (
            replace(
                each,
                score=attribute(f"{where}, outcomes, {each.text[:40]}, score", each.score),
                spell=spell.or_chosen(f"{where}, outcomes, {each.text[:40]}, spell", each.spell),
                table=table(f"{where}, outcomes, {each.text[:40]}, table", each.table),
            )
            for each in activity.outcomes
        )
        return replace(
            activity,
            modifier=attribute.or_chosen(f"{where}, modifier", activity.modifier),
            skill=skill.or_chosen(f"{where}, skill", activity.skill),
            save=save(f"{where}, save", activity.save),
            needs_skill=skill(f"{where}, needs_skill", activity.needs_skill),
            needs_spell=spell(f"{where}, needs_spell", activity.needs_spell),
            classes=tuple(of_class(f"{where}, classes", name, required=True) for name in activity.classes),
            outcomes=tuple(outcomes),
        )

    def linked(list_name: str, entry: Any) -> Any:
        if isinstance(entry, Activity):
            return linked_activity(f"{list_name}, {entry.name}", entry)
        where, held, changes = f"{list_name}, {entry.name}", vars(entry), dict[str, Any]()
        for name in held.keys() & {
            "attribute",
            "modifier",
            "casting_attribute",
            "favoured_attribute",
            "failure_attribute",
        }:
            required = name == "attribute" and list_name != "figures"
            changes[name] = attribute(f"{where}, {name}", held[name], required=required)
        if held.get("spell_list"):
            changes["spell_list"] = lists.get(spelling(entry.spell_list)) or slug(entry.spell_list) or entry.spell_list
        for name in held.keys() & {"modifiers", "soldiers_add"}:
            changes[name] = any_figure.table(f"{where}, {name}", held[name])
        if held.get("casting_save"):
            changes["casting_save"] = save(f"{where}, casting_save", entry.casting_save)
        if held.get("failure_table"):
            changes["failure_table"] = table(f"{where}, failure_table", entry.failure_table)
        if isinstance(entry, entries.SneakAttack):
            changes |= {name: skill(f"{where}, {name}", held[name]) for name in ("to_hit", "multiplier")}
        if isinstance(entry, CharacterClass):
            for name, names in (("saves", save), ("skills", skill), ("least_scores", attribute)):
                changes[name] = names.table(f"{where}, {name}", held[name])
            changes["abilities"] = tuple(linked(f"{where}, abilities", each) for each in entry.abilities)
            changes["xp_bonus"] = tuple(
                replace(row, least=attribute.table(f"{where}, xp_bonus", row.least)) for row in entry.xp_bonus
            )
        return entry if changes.items() <= held.items() else replace(entry, **changes)

    whole: dict[str, Any] = {name: tuple(linked(name, entry) for entry in getattr(ruleset, name)) for name in KEYED}
    by_save = save.table("save_attributes", ruleset.save_attributes)
    return replace(
        ruleset,
        hardiness=attribute("hardiness", ruleset.hardiness, required=True),
        evasion=attribute("evasion", ruleset.evasion),
        might=attribute("might", ruleset.might),
        save_attributes={key: attribute("save_attributes", name) for key, name in by_save.items()},
        investments={risk: dice for risk, dice in ruleset.investments.items() if dice},
        hiring=replace(
            ruleset.hiring,
            attribute=attribute("hiring, attribute", ruleset.hiring.attribute),
            skill=skill("hiring, skill", ruleset.hiring.skill),
        ),
        **whole,
    )


def _problems(ruleset: Ruleset) -> Iterator[str]:
    by_table = ruleset.behaviours.saves == "table"
    where, given = ("level_0, saves", ruleset.level_0.saves) if by_table else ("save_roles", ruleset.save_roles)
    for place, saves in ((where, given), *(("monsters, saves", row.saves) for row in ruleset.monsters)):
        yield from (f"{place}: {key} is missing." for key in ruleset.saves if key not in saves)
    for of_class in ruleset.classes:
        yield from (f"classes, {of_class.name}, {problem}" for problem in _class_problems(ruleset, of_class))
    if ruleset.mixes_classes and not ruleset.xp:
        yield "xp: classes that mix need one XP table for all."
    if ruleset.behaviours.load == "items" and not ruleset.item_loads:
        yield "item_loads: it is missing."
    usual = ruleset.coinage.usual
    if ruleset.coinage.main not in [coin.short for coin in usual] or usual[-1].worth != 1:
        yield "coinage: main must be the short name of a coin that is not rare, and one such coin must be worth 1."
    for activity in ruleset.activities:
        with about(f"activities, {activity.name}", ", "):
            problems = list(activity_problems(activity, ruleset.coinage))
        yield from (f"activities, {activity.name}, {problem}" for problem in problems)
    yield from (f"hiring, {problem}" for problem in hiring_problems(ruleset.hiring, ruleset.behaviours.hiring))
    yield from (f"tables, {problem}" for problem in table_problems(ruleset.tables))
    earlier = {""}
    for each in ruleset.figures:
        if each.builds_on not in earlier:
            yield f"figures, {each.name}, builds_on: “{each.builds_on[:40]}” is not the key of an earlier figure."
        earlier.add(each.key)
    if "attack" not in earlier:
        yield "figures: one must have the key attack."
    for item in ruleset.equipment:
        if item.kind == "armour" and all(item.armour != suit.key for suit in ruleset.armour):
            yield f"equipment, {item.name}, armour: “{item.armour[:40]}” is not the key of any armour."
    _check_dice(
        (f"equipment, {item.name}, damage", item.damage) for item in ruleset.equipment if item.damage
    )  # fmt: skip
    for tradition in ruleset.traditions:
        where = f"traditions, {tradition.name}"
        if tradition.failure_attribute and not tradition.failure_loss:
            yield f"{where}, failure_loss: say how much of the score is lost, like 1 or 1d4."
        if tradition.failure_loss and not tradition.failure_attribute:
            yield f"{where}, failure_attribute: say which score is lowered."
        rolls = {"failure_damage": tradition.failure_damage, "failure_loss": tradition.failure_loss}
        _check_dice((f"{where}, {key}", dice) for key, dice in rolls.items() if dice)
    _check_dice(("options, rest_healing", dice) for dice in [ruleset.options.rest_healing] if dice)
    _check_dice((f"investments, {risk[:40]}", dice) for risk, dice in ruleset.investments.items())
    _check_dice(("monster_averages, damage", row.damage) for row in ruleset.monster_averages)


def _check_dice(rolls: Iterable[tuple[str, str]]) -> None:
    for where, dice in rolls:
        with about(where):
            parse_expression(dice)


def _class_problems(ruleset: Ruleset, of_class: CharacterClass) -> Iterator[str]:
    levels = len(of_class.xp or ruleset.xp)
    if not levels:
        yield "xp: it is missing. Give the XP for each level, or name a class that this one is like."
    columns: dict[str, tuple[object, ...]] = {f"skills.{key}": column for key, column in of_class.skills.items()}
    if of_class.attack or not ruleset.mixes_classes:
        columns["attack"] = of_class.attack
    if ruleset.behaviours.saves == "table":
        columns |= {f"saves.{key}": of_class.saves.get(key, ()) for key in ruleset.saves}
    elif of_class.saves:
        yield f"saves: in {ruleset.name} they follow from a class's role, and not from a table."
    if of_class.slots:
        columns["slots"] = of_class.slots
    for name, column in columns.items():
        if len(column) < levels:
            gap = f"level {levels}" if len(column) + 1 == levels else f"levels {len(column) + 1} to {levels}"
            yield f"{name}: there is no entry for {gap}."
        elif len(column) > levels and of_class.xp:
            yield f"{name}: it has {len(column)} entries, but xp has {counted(levels, 'level')}."
    if any(map(any, of_class.slots)) and not of_class.spell_list:
        yield "spell_list: a class with spell slots needs one."
    if of_class.by_tradition and not ruleset.traditions:
        yield f"by_tradition: {ruleset.name} has no traditions."
    for skill in ruleset.skills:
        if skill.scale == "in_6" and max(of_class.skills.get(skill.key, (0,))) > MAX_SKILL:
            yield f"skills.{skill.key}: a chance in 6 is at most {MAX_SKILL}."


def slips(ruleset: Ruleset, layer: Mapping[str, Any]) -> Iterator[str]:
    """What the rules could run on, but a referee cannot have meant, in the entries that a layer touches."""
    touched = {name: {entry["key"] for entry in layer.get(name, ())} for name in KEYED}
    classes = [each for each in ruleset.classes if each.key in touched["classes"]]
    tables = [("xp", ruleset.xp)] if "xp" in layer else []
    for where, table in tables + [(f"classes, {each.name}, xp", each.xp) for each in classes]:
        if table and table[0]:
            yield f"{where}: the first entry is for level 1, and must be 0."
        for level, (lower, higher) in enumerate(pairwise(table), 2):
            if higher <= lower:
                yield f"{where}: level {level} needs {higher:,}, which is no more than level {level - 1}."
    lists = sorted({spell.spell_list for spell in ruleset.spells})
    for each in classes:
        if any(map(any, each.slots)) and each.spell_list not in lists:
            yield f"classes, {each.name}, spell_list: no spell is in “{each.spell_list}”. There are {', '.join(lists)}."
    for skill in ruleset.skills:
        if skill.scale == "in_6" and skill.base > MAX_SKILL:
            yield f"skills, {skill.name}, base: a chance in 6 is at most {MAX_SKILL}."
    by_tradition = any(not each.retired for each in ruleset.traditions)
    if all(each.retired or (each.by_tradition and not by_tradition) for each in ruleset.classes):
        yield "classes: at least one must stay in use."
    for name in KEYED:
        seen: dict[tuple[str, str], str] = {}
        for entry in getattr(ruleset, name):
            twin = seen.setdefault((entry.name.casefold(), entry.spell_list if name == "spells" else ""), entry.key)
            if twin != entry.key and {twin, entry.key} & touched[name]:
                yield f"{name}: two are named {entry.name}, and sheets could not tell them apart."
