"""A sheet as rows of ready text."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import quote

from characters.models import Character
from characters.queries.gear import prepared_by
from rules.basics.calendar import Calendar
from rules.basics.figures import figure
from rules.basics.odds import percent
from rules.character.checks import Check, book_check, save_check, skill_check
from rules.character.facts import MAX_LEVEL, Kind
from rules.character.gear import WEAPON_DAMAGE, Gear, Load, armour_figures, held_shield, load_of, to_hit, weapons_in
from rules.character.sheet import Sheet
from rules.character.spells import slots_of, why_no_casting


class Line(NamedTuple):
    """A number that opens to its working. With a `link`, under the sheet's `roll/`, it can be rolled."""

    id: str
    name: str
    value: str
    aside: str
    working: str
    link: str = ""
    badge: str = ""
    untrained: bool = False


class WeaponLine(NamedTuple):
    id: int
    name: str
    bonus: str
    damage: str
    working: str


class GearLine(NamedTuple):
    id: int
    name: str
    quantity: int
    details: str


def sheet_rows(character: Character, sheet: Sheet, gear: Sequence[Gear], calendar: Calendar) -> dict[str, Any]:
    load = load_of(sheet, gear)
    return {
        "character": character,
        "sheet": sheet,
        "attributes": list(_attributes(sheet, calendar)),
        "failing": [name for key, name in sheet.rulebook.ruleset.attributes.items() if sheet.score(key) < 1],
        "defences": list(_defences(sheet, gear, load)),
        "saves": list(_saves(sheet)),
        "marks_saves": sheet.rulebook.options.field_experience,
        "combat": list(_combat(sheet)),
        "weapons": list(_weapons(sheet, gear)),
        "skills": list(_skills(sheet)),
        "book_skills": list(_book_skills(sheet)),
        "items": [_item(sheet, item) for item in gear],
        "load": load,
        "casting": list(_casting(character, sheet, load)),
        "known": [
            (str(level), ", ".join(spell.name for spell in spells))
            for level, spells in groupby(sheet.known_spells if _has_spells(sheet) else (), lambda spell: spell.level)
        ],
        "perks": [(slot, character.perks.get(slot, "")) for slot in sheet.perk_slots],
        "progress": _progress(sheet),
    }


def _has_spells(sheet: Sheet) -> bool:
    return bool(sheet.spells_per_day or sheet.tally.of(Kind.SPELL))


def _attributes(sheet: Sheet, calendar: Calendar) -> Iterator[Line]:
    for key, name in sheet.rulebook.ruleset.attributes.items():
        terms = [
            (boost.amount, "for now" if boost.last_day is None else f"until {calendar.full(boost.last_day)}")
            for boost in sheet.boosts
            if boost.attribute == key
        ]
        score, modifier = figure(name, sheet.tally.get(Kind.SCORE, key), *terms), sheet.modifier(key)
        by_score = sheet.rulebook.modifier(score.value)
        working = f"{score.working if terms else f'{name} {score.value}'}, which gives a modifier of {by_score:+}"
        if modifier != by_score:
            working += f", and {modifier - by_score:+} for the class"
        yield Line(key, name, score.shown, f"{modifier:+}", working, badge="changed" if terms else "")


def _defences(sheet: Sheet, gear: Sequence[Gear], load: Load) -> Iterator[Line]:
    figures = armour_figures(sheet, gear)
    if sheet.rulebook.ruleset.armour_protects:
        figures = {"hit_class": sheet.combat["hit_class"], **figures}
    for key, each in figures.items():
        yield Line(key, each.name, each.shown, "", each.working)
    shield = held_shield(gear)
    if shield and sheet.rulebook.ruleset.armour_protects:
        yield Line("shield", "Shield", shield.shield_size or "yes", "", "Its effect is the referee's modifier.")
    band, exploring, combat, running, miles = load.movement
    working = (
        f"{band}: {exploring}′ a turn exploring, {combat}′ a round in combat, {running}′ a round running, "
        f"{miles} miles a day. {load.points.working}"
    )
    yield Line("move", "Move", f"{exploring}′", f"({combat}′)", working)


def _checked(key: str, name: str, check: Check, value: str, link: str, badge: str = "") -> Line:
    return Line(key, name, value, percent(check.chance), f"{check.working}. Roll {check.needs}.", link, badge)


def _saves(sheet: Sheet) -> Iterator[Line]:
    marks = {key.partition(":")[0]: key.partition(":")[2] for key in sheet.tally.of(Kind.MARK)}
    for key, number in sheet.saves.items():
        mark = f"{marks[key]} in danger" if key in marks else ""
        yield _checked(f"save-{key}", number.name, save_check(sheet, key), number.shown, f"save?key={key}", mark)


def _combat(sheet: Sheet) -> Iterator[Line]:
    links = {"attack": "attack", "power": "grapple", "initiative": "initiative"}
    for key, each in sheet.combat.items():
        if each.signed:
            yield Line(key, each.name, each.shown, "", each.working, links.get(key, ""))


def _weapons(sheet: Sheet, gear: Sequence[Gear]) -> Iterator[WeaponLine]:
    for weapon in weapons_in(gear):
        bonus = to_hit(sheet, weapon)
        yield WeaponLine(weapon.id, weapon.name, bonus.shown, weapon.damage or WEAPON_DAMAGE, bonus.working)


def _skills(sheet: Sheet) -> Iterator[Line]:
    d20 = sheet.rulebook.d20_skills
    for held in sheet.skills:
        skill = held.skill
        check = skill_check(sheet, skill.key)
        value = f"{check.target}+" if d20 else str(held.level)
        badge = "retired" if skill.retired else "hobby" if skill.hobby else ""
        line = _checked(f"skill-{skill.key}", skill.name, check, value, f"skill?key={skill.key}", badge)
        working = f"{line.working} Counts as level {held.level}." if d20 else line.working
        yield line._replace(working=working, untrained=not held.thirds and held.bonus < 1)


def _book_skills(sheet: Sheet) -> Iterator[Line]:
    studied = sorted(sheet.tally.of(Kind.BOOK).items()) if "scholarship" in sheet.rulebook.skills else []
    for number, (topic, level) in enumerate(studied):
        if level > 0:
            check = book_check(sheet, topic)
            value = f"{check.target}+" if sheet.rulebook.d20_skills else str(level)
            yield _checked(f"book-{number}", topic, check, value, f"book?key={quote(topic, safe='')}")


def _item(sheet: Sheet, item: Gear) -> GearLine:
    details = []
    if item.kind in ("melee", "missile"):
        details.append(item.damage or WEAPON_DAMAGE)
    elif item.kind == "armour" and item.armour in sheet.rulebook.armour:
        details.append(f"Coverage {sheet.rulebook.armour[item.armour].coverage}")
    elif item.kind == "shield" and item.shield_size:
        details.append(item.shield_size)
    if item.bonus:
        details.append(f"{item.bonus:+}")
    if not item.carried:
        details.append("left behind")
    elif item.kind in ("armour", "shield"):
        details.append("in use" if item.in_use else "packed")
    if item.bulk != "normal":
        details.append({"bundle": "one bundle", "oversized": "oversized", "none": "small"}[item.bulk])
    return GearLine(item.id, item.name, item.quantity, ", ".join(details))


def _casting(character: Character, sheet: Sheet, load: Load) -> Iterator[dict[str, Any]]:
    for path, slots in groupby(slots_of(sheet, prepared_by(character)), lambda slot: slot.path):
        levels = [
            (str(level), [(slot.key, slot.spell, slot.spent) for slot in of_level])
            for level, of_level in groupby(slots, lambda slot: slot.level)
        ]
        per_day = " / ".join(map(str, sheet.spells_per_day[path]))
        yield {"path": path, "per_day": per_day, "levels": levels, "barred": why_no_casting(path, load)}


def _progress(sheet: Sheet) -> str:
    advancement = sheet.rulebook.options.advancement
    parts = [f"{sheet.xp:,} XP"] if sheet.xp or advancement == "experience" else []
    if advancement == "experience" and 0 < sheet.level < MAX_LEVEL:
        parts[0] += f" of {sheet.xp_needed(sheet.level + 1):,} for level {sheet.level + 1}"
    if advancement == "training" and sheet.role_level("specialist"):
        needed = sheet.rulebook.numbers["steps_per_specialist_level"]
        parts.append(f"{sheet.tally.get(Kind.STEPS)} of {needed} skill steps to the next Specialist level")
    return " · ".join(parts)
