"""The referee sets a figure outright. A correction brings nothing with it: no die, no points."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from rules.basics.errors import RuleError
from rules.basics.figures import Figure
from rules.book.rulebook import Path
from rules.character.advancement import xp_in_step
from rules.character.attributes import change_for_good
from rules.character.facts import (
    HIGHEST_SCORE,
    LOWEST_SCORE,
    MAX_HIT_POINTS,
    MAX_LEVEL,
    MAX_PERCENT,
    MAX_SKILL,
    MAX_THIRDS,
    MAX_XP,
    Change,
    Kind,
)
from rules.character.health import set_maximum
from rules.character.opening import check_levels
from rules.character.sheet import Sheet
from rules.character.skill_levels import thirds_for

MAX_FIGURE = 99


class Correctable(NamedTuple):
    key: str
    section: str
    label: str
    value: int
    least: int
    most: int
    changes_to: Callable[[int], list[Change]]


def correctables(sheet: Sheet, armour: Mapping[str, Figure]) -> Iterator[Correctable]:
    """A figure comes after all that it is derived from. `armour` holds the figures that depend on gear."""
    book, tally = sheet.rulebook, sheet.tally

    def shift(kind: Kind, key: str, held: int, size: int = 1) -> Callable[[int], list[Change]]:
        return lambda wanted: [Change(kind, key, wanted * size - held)]

    for key, label in book.ruleset.attributes.items():
        score = tally.get(Kind.SCORE, key)
        to_score = partial(_score, sheet, key)
        yield Correctable(f"score.{key}", "Attributes", label, score, LOWEST_SCORE, HIGHEST_SCORE, to_score)
    for path in book.paths.values():
        if path in sheet.levels or not path.retired:
            held, to_level = sheet.levels.get(path, 0), partial(_level, sheet, path)
            yield Correctable(f"level.{path.key}", "Levels", path.name, held, 0, path.top_level, to_level)

    section, most = "Hit points and progress", sheet.max_hit_points
    to_most = partial(set_maximum, sheet)
    yield Correctable("hit_points", section, "Max hit points", most, 1, MAX_HIT_POINTS, to_most)
    yield Correctable("xp", section, "XP", sheet.xp, 0, MAX_XP, shift(Kind.XP, "", tally.get(Kind.XP)))
    if sheet.unspent_points or any(path.first_points or path.later_points for path in book.paths.values()):
        yield Correctable("points", section, "Unspent points", sheet.unspent_points, 0, 999, partial(_points, sheet))
    if book.options.advancement == "training" and sheet.role_level("specialist"):
        steps, needed = tally.get(Kind.STEPS), book.numbers["steps_per_specialist_level"]
        label = "Steps to next level"
        yield Correctable("steps", section, label, steps, 0, needed - 1, shift(Kind.STEPS, "", steps))

    for key, save in sheet.saves.items():
        to_save = partial(_save, key, save)
        yield Correctable(f"save.{key}", "Saves", save.name, save.value, 2, MAX_FIGURE, to_save)
    worn = {key: each for key, each in armour.items() if key in book.armour_rule.target_figures}
    for key, each in (sheet.combat | worn).items():
        shown = book.shown_figure(key, each)
        to_figure = partial(_figure, key, each, shown)
        yield Correctable(f"combat.{key}", "Combat", shown.name, shown.value, -MAX_FIGURE, MAX_FIGURE, to_figure)

    for skill in dict.fromkeys([*(held.skill for held in sheet.skills), *book.offered_skills]):
        own = sheet.skill(skill.key)
        kind = "Hobbies" if skill.hobby else "Skills"
        to_skill: Callable[[int], list[Change]] = partial(_skill, sheet, skill.key)
        if skill.scale == "percent":
            section, value, least, most = "Percentages", own.level, 0, MAX_PERCENT
            to_skill = shift(Kind.ADJUST, skill.key, own.bonus)
        elif book.d20_skills:
            section, value, least, most = f"{kind}, in points", own.thirds, 0, MAX_THIRDS
        else:
            section, value, least, most = f"{kind}, as trained", own.trained, min(1, skill.base), MAX_SKILL
        yield Correctable(f"skill.{skill.key}", section, skill.name, value, least, most, to_skill)


def correct(
    sheet: Sheet, wanted: Mapping[str, int], armour_of: Callable[[Sheet], Mapping[str, Figure]]
) -> list[Change]:
    """Each figure ends at the value asked for, whatever the other corrections do to it."""

    def figures(of: Sheet) -> dict[str, Correctable]:
        return {each.key: each for each in correctables(of, armour_of(of))}

    changes: list[Change] = []
    before, order = sheet, figures(sheet)
    for key in filter(wanted.__contains__, order):
        each, value = figures(sheet).get(key), wanted[key]
        if each is None or each.value == value:
            continue
        if not each.least <= value <= each.most:
            raise RuleError(f"{each.label} runs from {each.least:,} to {each.most:,}.")
        first, *rest = each.changes_to(value)
        made = [first._replace(note=f"{each.label} corrected, {each.value:,} → {value:,}"), *rest]
        sheet = sheet.after(made)
        changes += made
        reached = figures(sheet).get(key)
        if reached and reached.value != value:
            raise RuleError(f"By the rules, {each.label} is no lower than {reached.value:,} for this character.")
    if any(key.startswith("level.") for key in wanted):
        check_levels(sheet.rulebook, sheet.levels)
        if not any(change.kind is Kind.XP for change in changes):
            changes += xp_in_step(before, sheet)
    return changes


def _score(sheet: Sheet, attribute: str, wanted: int) -> list[Change]:
    return change_for_good(sheet, attribute, wanted - sheet.tally.get(Kind.SCORE, attribute))


def _save(key: str, save: Figure, wanted: int) -> list[Change]:
    return [Change(Kind.SAVE, key, save.unbounded - wanted)]


def _figure(key: str, ascending: Figure, shown: Figure, wanted: int) -> list[Change]:
    better = wanted - ascending.unbounded if shown is ascending else shown.value - wanted
    return [Change(Kind.ADJUST, key, better)]


def _skill(sheet: Sheet, key: str, wanted: int) -> list[Change]:
    skill, stored_as = sheet.rulebook.skills[key], sheet.skill(key).stored_as
    thirds = wanted if sheet.rulebook.d20_skills else thirds_for(skill, wanted)
    return [Change(Kind.SKILL, stored_as, thirds - sheet.tally.get(Kind.SKILL, stored_as))]


def _level(sheet: Sheet, path: Path, wanted: int) -> list[Change]:
    """A level corrected away was never held, unlike one that is lost: gaining it later brings its die."""
    tally, step = sheet.tally, wanted - sheet.levels.get(path, 0)
    changes = [Change(Kind.LEVEL, path.key, step)]
    for key, level in ((path.key, wanted), ("", sheet.level + step)):
        changes.append(Change(Kind.PEAK, key, step if step < 0 else max(0, level - tally.get(Kind.PEAK, key))))
    if step < 0:
        changes.append(Change(Kind.UNSAVED, path.key, max(step, -tally.get(Kind.UNSAVED, path.key))))
        peak = tally.get(Kind.PEAK) + step
        owed = tally.of(Kind.OWED_DIE).items()
        changes += [Change(Kind.OWED_DIE, key, -count) for key, count in owed if int(key.rpartition(":")[2]) > peak]
        gone = [str(level) for level in range(wanted + 1, wanted - step + 1) if path.points_at(level)]
        changes += [Change(Kind.POINTS, grant, -sheet.unspent.get(grant, 0)) for grant in gone]
    return [change for change in changes if change.amount]


def _points(sheet: Sheet, wanted: int) -> list[Change]:
    size = sheet.point_size
    extra = (wanted - sheet.unspent_points) * size
    if extra > 0:
        # Numbered past the levels, so that the gift has caps of its own.
        grant = max([MAX_LEVEL, *map(int, sheet.tally.of(Kind.POINTS))]) + 1
        return [Change(Kind.POINTS, str(grant), extra)]
    changes = []
    for key, left in reversed(sheet.unspent.items()):
        if taken := min(left // size * size, -extra):
            changes.append(Change(Kind.POINTS, key, -taken))
            extra += taken
    return changes
