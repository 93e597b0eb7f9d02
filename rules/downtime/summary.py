"""A sheet as plain data, for the roster command and the API."""

from typing import Any

from rules.character.sheet import Sheet
from rules.downtime.goals import Goal, may_train_skills, quote


def sheet_summary(name: str, sheet: Sheet) -> dict[str, Any]:
    attributes, money = sheet.rulebook.ruleset.attributes, sheet.rulebook.money
    summary = {
        "name": name,
        "level": sheet.level,
        "classes": {path.name: level for path, level in sheet.levels.items()},
        "scores": {key: sheet.score(key) for key in attributes},
        "modifiers": {key: sheet.modifier(key) for key in attributes},
        "hit_points": sheet.hit_points,
        "max_hit_points": sheet.max_hit_points,
        "condition": sheet.condition,
        "xp": sheet.xp,
        "xp_bonus_percent": sheet.xp_bonus_percent,
        "next_level_xp": sheet.next_level_xp,
        money.coin.name: money.in_main(sheet.purse),
        "copper": sheet.purse,
        "saves": {key: save.value for key, save in sheet.saves.items()},
        **{key: figure.value for key, figure in sheet.combat.items()},
        "skills": {held.skill.name: held.level for held in sheet.skills},
        "unspent_points": sheet.unspent_points,
        "spells_per_day": {path.name: list(slots) for path, slots in sheet.spells_per_day.items() if slots},
        "spells": [spell.name for spell in sheet.known_spells],
        "training": _training(sheet),
    }
    if sheet.rulebook.d20_skills:
        summary["d20_skills"] = {
            held.skill.name: sheet.d20_number(held.skill.key).value
            for held in sheet.skills
            if sheet.on_d20(held.skill.key)
        }
    return summary


def _training(sheet: Sheet) -> dict[str, dict[str, float]]:
    """The next attempt, without aids, at each class and skill that the character holds and may train."""
    goals = [Goal("class", path.key) for path in sheet.levels]
    if may_train_skills(sheet):
        goals += [Goal("skill", held.skill.key) for held in sheet.skills]
    return {
        each.name: {"dice": each.dice, "target": each.target, "days": each.days, "chance": round(each.chance, 6)}
        for each in (quote(sheet, goal) for goal in goals)
        if not each.barred
    }
