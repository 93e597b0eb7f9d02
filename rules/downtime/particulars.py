"""What an order says about its activity, and whether the character may do that."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.book.activities import CHOSEN, Activity
from rules.book.entries import Spell
from rules.book.layers import new_key, spelling
from rules.book.rulebook import Path, Rulebook
from rules.character.facts import Kind
from rules.character.items import holding
from rules.character.sheet import Sheet

MAX_STEPS = 9
MAX_SPELLS = 9
MAX_NAME = 60
INVENTED = "invented_"


class Particulars(NamedTuple):
    name: str = ""  # of a project, an animal or a spell to be invented
    skill: str = ""
    spells: tuple[str, ...] = ()
    spell_level: int = 0  # of one to be invented
    days: int = 0  # where the days needed are secret; 0 for the cheapest stay
    steps: int = 0
    cost: int = 0  # copper an attempt


NO_PARTICULARS = Particulars()


def casting_paths(sheet: Sheet, activity: Activity) -> list[Path]:
    """The character's classes or traditions that can do the activity's magic."""
    wanted = {"": (False, True), "studied": (False,), "granted": (True,)}[activity.casters]
    return [path for path, slots in sheet.spells_per_day.items() if slots and path.knows_all_spells in wanted]


def spells_to_choose(sheet: Sheet, activity: Activity) -> list[Spell]:
    if activity.asks_for_spells in (None, "new_spell"):
        return []
    paths, known = casting_paths(sheet, activity), activity.asks_for_spells != "unknown_spell"
    listed = sheet.known_spells if known else sheet.rulebook.spells.values()
    return [
        spell
        for spell in listed
        if (known or not (spell.retired or sheet.knows(spell)))
        and any(path in paths for path in sheet.paths_that_cast(spell))
        and not item_lacking(sheet, activity, Particulars(spells=(spell.key,)))
    ]


def why_no_spell(sheet: Sheet, activity: Activity) -> str:
    """Empty unless it asks for a listed spell, and there is none to choose."""
    if activity.asks_for_spells in (None, "new_spell") or spells_to_choose(sheet, activity):
        return ""
    kind = "a spell still to be learnt" if activity.asks_for_spells == "unknown_spell" else "a known spell"
    if activity.needs_item:
        return f"It needs “{filled_in(activity.needs_item, sheet.rulebook, Particulars(name='…'))}” for {kind}."
    return f"It needs {kind}."


def item_lacking(sheet: Sheet, activity: Activity, particulars: Particulars) -> str:
    """The item that the activity needs, unless it is held or its name is still open."""
    if not activity.needs_item or ("{name}" in activity.needs_item and not particulars.name):
        return ""
    needed = filled_in(activity.needs_item, sheet.rulebook, particulars)
    return "" if holding(sheet, needed) else needed


def runs_until_done(activity: Activity) -> bool:
    """A project or a new spell, unless its order names a stop."""
    return "steps" in activity.asks or activity.asks_for_spells in ("unknown_spell", "new_spell")


def choices_asked(activity: Activity) -> list[str]:
    """What an order for it has to say: fields of `Particulars`, and perhaps its `attribute`."""
    inventing = activity.asks_for_spells == "new_spell"
    asked = {
        "name": "name" in activity.asks or inventing,
        "spell_level": inventing,
        "spells": activity.asks_for_spells and not inventing,
        "skill": activity.skill == CHOSEN,
        "steps": "steps" in activity.asks,
        "cost": "cost" in activity.asks,
        "attribute": activity.modifier == CHOSEN,
        "days": activity.days_needed,
    }
    return [name for name in asked if asked[name]]


def chosen_spells(sheet: Sheet, activity: Activity, particulars: Particulars) -> list[Spell]:
    """One that is to be invented is not in the rulebook yet. It will be on the list of the best caster's path."""
    if activity.asks_for_spells != "new_spell":
        return [sheet.rulebook.spells[key] for key in particulars.spells if key in sheet.rulebook.spells]
    path = max(casting_paths(sheet, activity), key=lambda path: len(sheet.spells_per_day[path]), default=None)
    if not (path and particulars.name and particulars.spell_level):
        return []
    return [invented_spell(path.spell_list, particulars)]


def invented_spell(spell_list: str, particulars: Particulars) -> Spell:
    key = f"{new_key(spell_list, (), INVENTED)[:24]}_{new_key(particulars.name, ())[:55]}"
    return Spell(key, particulars.name, spell_list, particulars.spell_level, invented=True)


def filled_in(text: str, book: Rulebook, particulars: Particulars) -> str:
    """With the order's own words in place of {name}, {skill} and {spell}."""
    names = [book.spells[key].name for key in particulars.spells if key in book.spells] or [particulars.name]
    spell = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    skill = book.skills[particulars.skill].name if particulars.skill in book.skills else ""
    return text.replace("{skill}", skill).replace("{spell}", spell).replace("{name}", particulars.name)


def activity_title(book: Rulebook, activity: Activity, particulars: Particulars) -> str:
    """Such as `Research Sleep`. Until the order has named its subject, it is the activity's name."""
    subject = filled_in("{skill}" if particulars.skill else "{spell}", book, particulars)
    if not subject:
        return activity.name
    return filled_in(activity.title, book, particulars) or f"{activity.name}: {subject}"


def why_barred(sheet: Sheet, activity: Activity) -> Iterator[str]:
    """Whatever the order says."""
    book = sheet.rulebook
    if activity.retired:
        yield f"{activity.name} is no longer in use."
    if activity.classes and not any(path.class_key in activity.classes for path in sheet.levels):
        names = [each.name for each in book.ruleset.classes if each.key in activity.classes]
        yield f"It needs a level as {' or '.join(names)}."
    if sheet.level < activity.least_level:
        yield f"It needs level {activity.least_level}."
    if activity.is_magic and not casting_paths(sheet, activity):
        who = {"": "", "studied": " who learns spells", "granted": " who knows a whole list"}[activity.casters]
        yield f"It needs a spellcaster{who}."
    if activity.needs_skill and (held := sheet.skill(activity.needs_skill)).level <= held.skill.base:
        yield f"It needs some skill in {held.skill.name}."
    if activity.needs_spell:
        wanted = book.spells[activity.needs_spell].name
        if all(spell.name != wanted for spell in sheet.known_spells):
            yield f"It needs the spell {wanted}."


def what_is_missing(activity: Activity, particulars: Particulars, attribute: str) -> Iterator[str]:
    inventing = activity.asks_for_spells == "new_spell"
    if ("name" in activity.asks or inventing) and not particulars.name:
        yield "Give it a name."
    if inventing and particulars.spell_level < 1:
        yield "Give the spell's level."
    if activity.asks_for_spells and not inventing and not particulars.spells:
        yield "Choose a spell."
    if "steps" in activity.asks and not 1 <= particulars.steps <= MAX_STEPS:
        yield f"Say how many steps it takes, from 1 to {MAX_STEPS}."
    if activity.modifier == CHOSEN and not attribute:
        yield "Choose an attribute."


def why_not_these(sheet: Sheet, activity: Activity, particulars: Particulars) -> Iterator[str]:
    """What is wrong with the skill or spells that an order names."""
    book, asked = sheet.rulebook, activity.asks_for_spells
    if particulars.skill and (particulars.skill not in book.skills or book.skills[particulars.skill].retired):
        yield f"“{particulars.skill[:60]}” is not a skill of this campaign."
    yield from (
        f"“{key[:60]}” is not a spell of this campaign." for key in particulars.spells if key not in book.spells
    )
    if len(particulars.spells) > (most := MAX_SPELLS if asked == "known_spells" else 1):
        yield f"It takes at most {most} spell{'s' if most > 1 else ''}."
    paths = casting_paths(sheet, activity)
    for spell in chosen_spells(sheet, activity, particulars):
        known = sheet.tally.get(Kind.SPELL, spell.key) > 0 if asked == "new_spell" else sheet.knows(spell)
        if not any(path in paths for path in sheet.paths_that_cast(spell)):
            yield f"{spell.name} needs a caster of its list who has level {spell.level} spells."
        elif known != (asked in ("known_spell", "known_spells")):
            yield f"{spell.name} is {'already' if known else 'not'} known."
        elif spell.retired and not known:
            yield f"{spell.name} is no longer in use."
        elif asked == "new_spell" and any(_clashes(spell, other) for other in book.spells.values()):
            yield f"There is a spell named {spell.name} already."


def _clashes(invented: Spell, other: Spell) -> bool:
    if other.invented and other.retired:
        return False
    if other.key == invented.key:
        return other.level != invented.level
    return other.spell_list == invented.spell_list and spelling(other.name) == spelling(invented.name)


def only_those_asked(activity: Activity, given: Particulars) -> Particulars:
    """A form may still hold what was filled in for another activity."""
    tidy = given._replace(name=" ".join(given.name.split()), spells=tuple(dict.fromkeys(given.spells)))
    asked = choices_asked(activity)
    return Particulars(**{name: value for name, value in tidy._asdict().items() if name in asked})
