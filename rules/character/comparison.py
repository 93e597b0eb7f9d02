"""How one character's sheet differs under other rules."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rules.book.rulebook import Rulebook
from rules.character.gear import Gear, armour_figures, damage_bonus, gear_warnings, load_of, weapons_in
from rules.character.modifiers import show_modifiers
from rules.character.sheet import Sheet

NOTHING = "none"


class Difference(NamedTuple):
    label: str
    before: str
    after: str


def sheet_differences(before: Sheet, after: Sheet, gear: Sequence[Gear]) -> list[Difference]:
    sizes = renamed_shields(before.rulebook, after.rulebook)
    same_gear = [item._replace(shield_size=sizes.get(item.shield_size, item.shield_size)) for item in gear]
    old, new = _lines(before, gear), _lines(after, same_gear)
    lines = (Difference(label, old.get(label) or NOTHING, new.get(label) or NOTHING) for label in old | new)
    return [line for line in lines if line.before != line.after]


def renamed_perks(before: Sheet, after: Sheet, texts: Mapping[str, str]) -> dict[str, str]:
    """A slot holds its perk by name, so it follows the perk to a new one."""
    listed = after.rulebook.perks
    return dict(texts) | {
        slot: listed[perk.key].name
        for slot, perk in before.perks.items()
        if perk.key in listed and listed[perk.key].name != perk.name
    }


def renamed_shields(before: Rulebook, after: Rulebook) -> dict[str, str]:
    """An item holds its size by name too. The new names, by the old."""
    names = {shield.key: shield.name for shield in after.ruleset.shields}
    return {
        each.name: names[each.key] for each in before.ruleset.shields if names.get(each.key, each.name) != each.name
    }


def _lines(sheet: Sheet, gear: Sequence[Gear]) -> dict[str, str]:
    book, load = sheet.rulebook, load_of(sheet, gear)
    lines = {
        "Class": sheet.class_line,
        "Hit points": f"{sheet.hit_points} of {sheet.max_hit_points}",
        "Condition": sheet.condition,
        "XP": f"{sheet.xp:,}" if book.options.by_experience else "",
        "Purse": book.money.show(sheet.purse),
        "Highest level": str(sheet.top_level),
        load.points.name: str(load.points.value),
        "Movement": f"{load.movement.exploring} feet",
        "Warnings": " ".join([*sheet.unmet_demands, *gear_warnings(sheet, gear)]),
    }
    if book.options.by_experience:
        lines["XP for the next level"] = f"{sheet.next_level_xp:,}" if sheet.next_level_xp else ""
        lines["XP bonus"] = f"{sheet.xp_bonus_percent:+}%"
        lines["Levels earned and not yet taken"] = str(sheet.levels_paid_for)
    for key, label in book.ruleset.attributes.items():
        lines[label] = f"{sheet.score(key)} ({sheet.modifier(key):+})"
    for save in sheet.saves.values():
        lines[f"{save.name} save"] = str(save.value)
    for key, figure in {**sheet.combat, **armour_figures(sheet, gear)}.items():
        written = book.shown_figure(key, figure)
        lines[written.name] = written.shown
    for weapon in weapons_in(gear):
        lines[f"Damage bonus, {weapon.name}"] = f"{damage_bonus(sheet, weapon).value:+}"
    for held in sheet.skills:
        lines[f"{held.skill.name} skill"] = sheet.shown_skill(held.skill.key)
    for path, slots in sheet.spells_per_day.items():
        lines[f"{path.name} spells a day"] = "/".join(map(str, slots))
    for spell in sheet.known_spells:
        lines[f"{spell.name} spell"] = f"level {spell.level}"
    for each in sheet.abilities:
        lines[f"{each.name} ability"] = show_modifiers(book, each.modifiers) or "held"
    for perk in sheet.perks.values():
        lines[f"{perk.name} perk"] = show_modifiers(book, perk.modifiers) or "held"
    return lines
