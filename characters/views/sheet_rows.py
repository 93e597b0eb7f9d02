"""A sheet as rows of ready text."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import quote

from campaigns.caching import remembered
from characters.models import Character
from characters.queries.gear import prepared_by
from characters.queries.sheets import lasting_sheet
from rules.basics.calendar import Calendar
from rules.basics.figures import Figure, figure
from rules.basics.odds import percent
from rules.book.entries import Spell
from rules.book.rulebook import Rulebook
from rules.character.checks import Check, book_check, save_check, skill_check
from rules.character.drawbacks import describe_risk, missing_focus
from rules.character.facts import Kind
from rules.character.gear import (
    WEAPON_DAMAGE,
    Gear,
    Load,
    armour_figures,
    damage_bonus,
    damage_of,
    gear_warnings,
    held_shield,
    load_of,
    to_hit,
    weapons_in,
)
from rules.character.items import show_charges
from rules.character.magic_items import form_of, spells_in, takes_charges
from rules.character.modifiers import show_modifiers
from rules.character.sheet import Sheet
from rules.character.skill_levels import Percentage
from rules.character.spells import slots_of, why_no_casting

_TO_HIT = ("attack", "melee", "missile")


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
    aside: str
    damage: str
    working: str


class Use(NamedTuple):
    """A button beside an item."""

    label: str
    name: str  # `item` or `magic`, as the view takes them
    value: str


class GearLine(NamedTuple):
    id: int
    name: str
    quantity: int
    details: str
    uses: tuple[Use, ...] = ()


class Talent(NamedTuple):
    """A class ability or a perk."""

    source: str
    name: str
    text: str = ""
    modifiers: str = ""


def sheet_rows(character: Character, sheet: Sheet, gear: Sequence[Gear], calendar: Calendar) -> dict[str, Any]:
    load, lasting = load_of(sheet, gear), lasting_sheet(character, sheet)
    inputs = lasting, gear, load, character.prepared, character.perks, calendar
    rows = remembered(("sheet rows", character.pk), inputs, lambda: _rows(character, lasting, gear, load, calendar), 5)
    return {"character": character, "sheet": sheet, "lasting": lasting, "dead": sheet.condition == "dead", **rows}


def _rows(character: Character, sheet: Sheet, gear: Sequence[Gear], load: Load, calendar: Calendar) -> dict[str, Any]:
    return {
        "attributes": list(_attributes(sheet, calendar)),
        "failing": [name for key, name in sheet.rulebook.ruleset.attributes.items() if sheet.score(key) < 1],
        "warnings": [*sheet.unmet_demands, *gear_warnings(sheet, gear)],
        "defences": list(_defences(sheet, gear, load)),
        "saves": list(_saves(sheet)),
        "marks_saves": sheet.rulebook.options.field_experience,
        "combat": list(_combat(sheet)),
        "weapons": list(_weapons(sheet, gear)),
        "skills": list(_skills(sheet)),
        "skill_scales": _skill_scales(sheet),
        "book_skills": list(_book_skills(sheet)),
        "items": [gear_line(sheet.rulebook, item) for item in gear],
        "load": load,
        "load_summary": sheet.rulebook.load_rule.describe(load.items, load.points),
        "casting": list(_casting(character, sheet, gear, load)),
        "known": list(_known(sheet)),
        "abilities": list(_abilities(sheet)),
        "perks": list(_perks(character, sheet)),
        "progress": _progress(sheet),
    }


def _known(sheet: Sheet) -> Iterator[tuple[int, str, list[Spell]]]:
    """For each level, the names of the spells that have no text, and the spells that have."""
    if sheet.spells_per_day or sheet.tally.of(Kind.SPELL):
        for level, of_level in groupby(sheet.known_spells, lambda spell: spell.level):
            spells = list(of_level)
            names = ", ".join(spell.name for spell in spells if not spell.text)
            yield level, names, [spell for spell in spells if spell.text]


def _attributes(sheet: Sheet, calendar: Calendar) -> Iterator[Line]:
    for key, name in sheet.rulebook.ruleset.attributes.items():
        terms = [
            (boost.amount, "for now" if boost.last_day is None else f"until {calendar.full(boost.last_day)}")
            for boost in sheet.boosts
            if boost.attribute == key
        ]
        terms += sheet.terms(key)
        score, modifier = figure(name, sheet.tally.get(Kind.SCORE, key), *terms), sheet.modifier(key)
        by_score = sheet.rulebook.modifier(score.value)
        working = f"{score.working if terms else f'{name} {score.value}'}, which gives a modifier of {by_score:+}"
        if modifier != by_score:
            working += f", and {modifier - by_score:+} for the class"
        yield Line(key, name, score.shown, f"{modifier:+}", working, badge="changed" if terms else "")


def _defences(sheet: Sheet, gear: Sequence[Gear], load: Load) -> Iterator[Line]:
    rulebook = sheet.rulebook
    figures = {key: each for key, each in sheet.combat.items() if not each.signed} | armour_figures(sheet, gear)
    for key, each in figures.items():
        if rulebook.descends and each.base is not None:
            value, working = _descending(rulebook, each, "Descending")
            yield Line(key, each.name, value, f"[{each.value}]", working)
        else:
            yield Line(key, each.name, each.shown, "", each.working)
    shield = held_shield(gear, rulebook)
    size = shield and rulebook.shield(shield.shield_size)
    if shield and not (size and (size.bonus or size.against_missiles)):
        yield Line("shield", "Shield", shield.shield_size or "yes", "", "Its effect is the referee's modifier.")
    band, exploring, combat, running, miles = load.movement
    working = (
        f"{band}: {exploring}′ a turn exploring, {combat}′ a round in combat, {running}′ a round running, "
        f"{miles} miles a day. {load.points.working}"
    )
    yield Line("move", "Move", f"{exploring}′", f"({combat}′)", working)


def _descending(rulebook: Rulebook, ascending: Figure, name: str) -> tuple[str, str]:
    """The value and its working."""
    turned = figure(name, rulebook.numbers["descending_from"], (-ascending.value, ascending.name))
    return turned.shown, f"{ascending.working}. {turned.working}"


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
        if sheet.rulebook.descends and key in _TO_HIT:
            value, working = _descending(sheet.rulebook, each, "THAC0")
            yield Line(key, each.name, value, "THAC0", working, links.get(key, ""))
        elif each.signed:
            yield Line(key, each.name, each.shown, "", each.working, links.get(key, ""))


def _weapons(sheet: Sheet, gear: Sequence[Gear]) -> Iterator[WeaponLine]:
    for weapon in weapons_in(gear):
        bonus, extra = to_hit(sheet, weapon), damage_bonus(sheet, weapon)
        value, aside, working = bonus.shown, "to hit", bonus.working
        if sheet.rulebook.descends:
            (value, working), aside = _descending(sheet.rulebook, bonus, "THAC0"), "THAC0"
        if extra.terms:
            working += f". {extra.working}"
        damage = str(damage_of(sheet, weapon)) if extra.value else weapon.damage or WEAPON_DAMAGE
        yield WeaponLine(weapon.id, weapon.name, value, aside, damage, working)


def _skills(sheet: Sheet) -> Iterator[Line]:
    for held in sheet.skills:
        skill = held.skill
        check = skill_check(sheet, skill.key)
        value = f"{check.target}+" if sheet.on_d20(skill.key) else held.shown
        badge = "retired" if skill.retired else "hobby" if skill.hobby else ""
        line = _checked(f"skill-{skill.key}", skill.name, check, value, f"skill?key={skill.key}", badge)
        if isinstance(held, Percentage):
            line = line._replace(aside="")
        elif sheet.on_d20(skill.key):
            line = line._replace(working=f"{line.working} Counts as level {held.level}.")
        yield line._replace(untrained=not held.thirds and held.bonus < 1)


def _skill_scales(sheet: Sheet) -> str:
    usual = "d20 at or over" if sheet.rulebook.d20_skills else "in 6"
    return f"{usual}, or on d100" if any(isinstance(held, Percentage) for held in sheet.skills) else usual


def _abilities(sheet: Sheet) -> Iterator[Talent]:
    for ability in sheet.abilities:
        yield Talent("", ability.name, ability.text or show_modifiers(sheet.rulebook, ability.modifiers))


def _perks(character: Character, sheet: Sheet) -> Iterator[Talent]:
    listed = sheet.perks
    for slot in sheet.perk_slots:
        if perk := listed.get(slot):
            yield Talent(slot, perk.name, perk.text, show_modifiers(sheet.rulebook, perk.modifiers))
        else:
            yield Talent(slot, character.perks.get(slot, ""))


def _book_skills(sheet: Sheet) -> Iterator[Line]:
    studied = sorted(sheet.tally.of(Kind.BOOK).items()) if "scholarship" in sheet.rulebook.skills else []
    for number, (topic, level) in enumerate(studied):
        if level > 0:
            check = book_check(sheet, topic)
            value = f"{check.target}+" if sheet.rulebook.d20_skills else str(level)
            yield _checked(f"book-{number}", topic, check, value, f"book?key={quote(topic, safe='')}")


def gear_line(rulebook: Rulebook, item: Gear) -> GearLine:
    details = []
    if item.kind in ("melee", "missile"):
        details.append(item.damage or WEAPON_DAMAGE)
    elif item.kind == "armour" and item.armour in rulebook.armour:
        details.append(rulebook.armour_rule.describe(rulebook.armour[item.armour]))
    elif item.kind == "shield" and item.shield_size:
        details.append(item.shield_size)
    if item.bonus:
        details.append(f"{item.bonus:+}")
    if item.modifiers:
        details.append(show_modifiers(rulebook, item.modifiers))
    if item.worth is not None:
        details.append(f"worth {rulebook.money.show(item.worth)}{' each' if item.quantity > 1 else ''}")
    if not item.carried:
        details.append("left behind")
    elif item.kind in ("armour", "shield") or item.modifiers:
        details.append("in use" if item.in_use else "packed")
    if item.bulk != "normal" and rulebook.load_rule.item_field == "bulk":
        details.append({"bundle": "one bundle", "oversized": "oversized", "none": "small"}[item.bulk])
    spells = spells_in(rulebook, item.name)
    if item.charges or (spells and takes_charges(item.name)):
        details.append(show_charges(item.charges))
    return GearLine(item.id, item.name, item.quantity, ", ".join(details), tuple(_uses(item, spells)))


def _uses(item: Gear, spells: Sequence[Spell]) -> Iterator[Use]:
    form = form_of(item.name)
    if spells and item.at_hand and (item.charges or not takes_charges(item.name)):
        for spell in spells[:1] if form == "potion" else dict.fromkeys(spells):
            label = {"potion": "Drink", "scroll": "Read"}.get(form, "Cast")
            named = f"{label} {spell.name}" if len(spells) > 1 and form != "potion" else label
            yield Use(named, "magic", f"{item.id}={spell.key}")
    elif item.charges and item.at_hand:
        yield Use("Spend a charge", "magic", f"{item.id}=")
    elif item.quantity > 1 or (item.at_hand and form in ("scroll", "potion")):
        yield Use("Use one", "item", str(item.id))


def _casting(character: Character, sheet: Sheet, gear: Sequence[Gear], load: Load) -> Iterator[dict[str, Any]]:
    for path, slots in groupby(slots_of(sheet, prepared_by(character)), lambda slot: slot.path):
        levels = [
            (str(level), [(slot.key, slot.spell, slot.spent) for slot in of_level])
            for level, of_level in groupby(slots, lambda slot: slot.level)
        ]
        per_day = " / ".join(map(str, sheet.spells_per_day[path]))
        barred = why_no_casting(path, load) or missing_focus(path, gear)
        yield {"path": path, "per_day": per_day, "levels": levels, "barred": barred, "risk": describe_risk(sheet, path)}


def _progress(sheet: Sheet) -> str:
    options, parts = sheet.rulebook.options, []
    if options.by_experience and sheet.next_level_xp is not None:
        parts.append(f"{sheet.xp:,} XP of {sheet.next_level_xp:,} for level {sheet.level + 1}")
    elif options.by_experience or sheet.xp:
        parts.append(f"{sheet.xp:,} XP")
    if parts and sheet.xp_bonus_percent:
        parts.append(f"{sheet.xp_bonus_percent:+}% on XP awarded")
    if sheet.levels_paid_for and not sheet.levels_due:
        parts.append(f"ready to train for level {sheet.level + 1}")
    by_steps = [path.class_name for path in sheet.levels if path.role == "specialist"]
    if options.advancement == "training" and by_steps:
        needed = sheet.rulebook.numbers["steps_per_specialist_level"]
        parts.append(f"{sheet.tally.get(Kind.STEPS)} of {needed} skill steps to the next {by_steps[0]} level")
    return " · ".join(parts)
