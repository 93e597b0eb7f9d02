"""Levels, hit dice, skill steps, XP and field experience. Each rule returns the changes that it makes."""

from collections.abc import Mapping
from typing import Literal

from rules.basics.dice import Dice
from rules.basics.errors import RuleError
from rules.book.rulebook import Path, Rulebook
from rules.character.facts import MAX_LEVEL, MAX_THIRDS, MAX_XP, THIRDS, Change, Kind
from rules.character.sheet import Sheet

# "given" covers creation, XP and the referee's grant; "steps" is a Specialist level made of skill successes.
Source = Literal["given", "training", "steps"]


def why_no_level(sheet: Sheet, path: Path) -> str:
    """Why the character cannot take another level in the path; empty if they can."""
    if sheet.level >= MAX_LEVEL:
        return f"Level {MAX_LEVEL} is the highest."
    if path not in sheet.levels:
        if path.retired:
            return f"{path.name} has been retired."
        if len(sheet.levels) >= sheet.rulebook.class_rule.per_character:
            return one_class_only(sheet.rulebook)
    if sheet.class_level(path) >= path.top_level:
        return f"The {path.class_name} class ends at level {path.top_level}."
    return ""


def one_class_only(book: Rulebook) -> str:
    return f"In {book.ruleset.name}, a character has one class."


def xp_in_step(before: Sheet, after: Sheet) -> list[Change]:
    """A change of level that moves the XP on the sheet says so in the history."""
    if after.xp == before.xp:
        return []
    moved = "raised" if after.xp > before.xp else "lowered"
    note = f"XP {moved} to {after.xp:,}, that of level {after.level}"
    return [Change(Kind.XP, "", after.xp - after.tally.get(Kind.XP), note)]


def gain_level(sheet: Sheet, path: Path, dice: Dice | None, source: Source = "given") -> list[Change]:
    """One level in a path, with all that it brings. Without dice, hit points are flat."""
    if reason := why_no_level(sheet, path):
        raise RuleError(reason)
    options, tally = sheet.rulebook.options, sheet.tally
    reached = sheet.levels.get(path, 0) + 1
    changes = [Change(Kind.LEVEL, path.key, 1, f"{path.name} {reached}")]
    if source != "given" and options.field_experience and reached > 1:
        changes.append(Change(Kind.UNSAVED, path.key, 1))
    if reached > tally.get(Kind.PEAK, path.key):
        changes.append(Change(Kind.PEAK, path.key, 1))
        points = path.points_at(reached)
        if points and source != "steps":
            note = f"{points * THIRDS // sheet.point_size} skill points"
            changes.append(Change(Kind.POINTS, str(reached), points * THIRDS, note))
    if sheet.level + 1 > tally.get(Kind.PEAK):
        changes.append(Change(Kind.PEAK, "", 1))
        if source != "given" and options.hit_dice == "by_hand" and not options.by_experience:
            changes.append(Change(Kind.OWED_DIE, f"{path.key}:{sheet.level + 1}", 1))
        else:
            changes.append(_hit_die(sheet, path, sheet.level + 1, dice))
    return changes + xp_in_step(sheet, sheet.after(changes)) if options.by_experience else changes


def take_level(sheet: Sheet, path: Path, dice: Dice | None, *, granted: bool, trained: bool) -> list[Change]:
    """A level outside training: one that XP has paid for, or that the referee has `granted`.

    `trained` is the referee's word that training in a new class is at hand.
    """
    if not granted and not sheet.levels_due:
        if sheet.levels_paid_for:
            raise RuleError(
                "The XP is there, but in this campaign a level also needs training. Book it in the planner."
            )
        raise RuleError("No level is due. Only the referee can grant one.")
    if needs_training(sheet, path) and not trained:
        raise RuleError(f"{path.name} is a new class, and needs the referee's word that training is at hand.")
    return gain_level(sheet, path, dice)


def needs_training(sheet: Sheet, path: Path) -> bool:
    """A class that was once held is not new, and neither is a first one."""
    return bool(sheet.level) and not why_no_level(sheet, path) and not sheet.tally.get(Kind.PEAK, path.key)


def lose_level(sheet: Sheet, path: Path) -> list[Change]:
    """Hit points and skills stay, as winning the level back brings none."""
    if path not in sheet.levels:
        raise RuleError(f"There is no {path.name} level to lose.")
    held = sheet.levels[path]
    changes = [Change(Kind.LEVEL, path.key, -1, f"{path.name} {held} lost")]
    if sheet.tally.get(Kind.UNSAVED, path.key) > 0:
        changes.append(Change(Kind.UNSAVED, path.key, -1))
    # Otherwise the XP would buy the level straight back.
    left = min(sheet.xp, sheet.xp_needed(sheet.level - 1))
    if sheet.rulebook.options.by_experience and left != sheet.xp:
        changes.append(Change(Kind.XP, "", left - sheet.tally.get(Kind.XP), f"{left - sheet.xp:+,} XP"))
    return changes


def level_0_hit_points(sheet: Sheet, dice: Dice | None) -> Change:
    rolled, working = _roll_hit_die(sheet, sheet.rulebook.numbers["level_0_die"], dice)
    return Change(Kind.HIT_POINTS, "", max(1, rolled), f"+{max(1, rolled)} hp ({working})")


def flat_hit_points(sheet: Sheet, levels: Mapping[Path, int]) -> int:
    """The maximum that a sheet with only its scores would reach by taking half of every die."""
    paths = [path for path, held in levels.items() for _ in range(held)]
    if not paths:
        return level_0_hit_points(sheet, None).amount
    classed = sheet.after([Change(Kind.LEVEL, paths[0].key, 1)])
    return sum(_hit_die(classed, path, level, None).amount for level, path in enumerate(paths, 1))


def award_hit_die(sheet: Sheet, dice: Dice | None) -> list[Change]:
    """The lowest hit die that training left for the referee to award."""
    owed = [key.rpartition(":") for key, count in sheet.tally.of(Kind.OWED_DIE).items() if count > 0]
    if not owed:
        raise RuleError("No level is waiting for its hit die.")
    path, _, level = min(owed, key=lambda parts: int(parts[2]))
    gain = _hit_die(sheet, sheet.rulebook.paths[path], int(level), dice)
    return [Change(Kind.OWED_DIE, f"{path}:{level}", -1), gain]


def _hit_die(sheet: Sheet, path: Path, level: int, dice: Dice | None) -> Change:
    if path.late_hit_points is not None and level >= sheet.rulebook.numbers["late_hit_points_from"]:
        modifier = sheet.modifier(sheet.rulebook.ruleset.hardiness) if path.late_modifier else 0
        gain, working = max(1, path.late_hit_points + modifier), f"fixed at level {level}"
    elif level == 1:
        # The class counts already, for a Dwarf's better modifier.
        classed = sheet if sheet.level else sheet.after([Change(Kind.LEVEL, path.key, 1)])
        rolled, working = _roll_hit_die(classed, path.first_die, dice)
        if rolled < path.least_first_hit_points:
            working += f", at least {path.least_first_hit_points}"
        held = sheet.tally.get(Kind.HIT_POINTS)
        gain = max(0, max(1, rolled, path.least_first_hit_points) - held)
        if held:
            working += f", in place of the {held} of level 0"
    else:
        rolled, working = _roll_hit_die(sheet, path.die, dice)
        gain = max(1, rolled)
    return Change(Kind.HIT_POINTS, "", gain, f"+{gain} hp ({working})")


def _roll_hit_die(sheet: Sheet, sides: int, dice: Dice | None) -> tuple[int, str]:
    ruleset = sheet.rulebook.ruleset
    face = dice.roll(1, sides)[0] if dice else sides // 2
    working = f"{face} on a d{sides}" if dice else f"half a d{sides}"
    if modifier := sheet.modifier(ruleset.hardiness):
        working += f", {modifier:+} {ruleset.attributes[ruleset.hardiness]}"
    return face + modifier, working


def raise_skill(sheet: Sheet, key: str, thirds: int) -> Change:
    """Raise a skill from where it stands, which for a demihuman may be above what is stored."""
    held = sheet.skill(key)
    reached = min(MAX_THIRDS, held.thirds + thirds)
    change = Change(Kind.SKILL, held.stored_as, reached - sheet.tally.get(Kind.SKILL, held.stored_as))
    before, after = sheet.shown_skill(key), sheet.after([change]).shown_skill(key)
    return change._replace(note=f"{held.skill.name} {before} → {after}")


def better_save(sheet: Sheet, save: str) -> Change:
    before = sheet.saves[save]
    change = Change(Kind.SAVE, save, 1)
    return change._replace(note=f"{before.name} {before.value} → {sheet.after([change]).saves[save].value}")


def mark_save(sheet: Sheet, save: str, *, made: bool) -> list[Change]:
    """Field experience: a save both made and failed in real danger improves, and its marks clear."""
    if not sheet.rulebook.options.field_experience:
        raise RuleError("In this campaign saves follow level, not field experience.")
    result, opposite = ("made", "failed") if made else ("failed", "made")
    if sheet.tally.get(Kind.MARK, f"{save}:{opposite}") > 0:
        return [Change(Kind.MARK, f"{save}:{opposite}", -1), better_save(sheet, save)]
    if sheet.tally.get(Kind.MARK, f"{save}:{result}") > 0:
        return []
    return [Change(Kind.MARK, f"{save}:{result}", 1, f"{sheet.saves[save].name} {result} in danger")]


def clear_marks(sheet: Sheet, save: str) -> list[Change]:
    marks = {key: count for key, count in sheet.tally.of(Kind.MARK).items() if key.startswith(f"{save}:")}
    return [Change(Kind.MARK, key, -count, f"{sheet.saves[save].name} mark cleared") for key, count in marks.items()]


def xp_gained(sheet: Sheet, xp: int) -> int:
    """With the percentage for prime requisites, up to any limit. What is taken back is taken as it stands."""
    if xp <= 0:
        return xp
    too_far = max(1, sheet.level + sheet.levels_paid_for) + 2
    if sheet.rulebook.options.one_level_at_once and too_far <= sheet.top_level:
        return max(0, min(_with_bonus(sheet, xp), sheet.xp_needed(too_far) - 1 - sheet.xp))
    return _with_bonus(sheet, xp)


def _with_bonus(sheet: Sheet, xp: int) -> int:
    return xp * (100 + sheet.xp_bonus_percent) // 100 if xp > 0 else xp


def award_xp(sheet: Sheet, xp: int) -> list[Change]:
    gained = xp_gained(sheet, xp)
    if not sheet.least_xp <= sheet.xp + gained <= MAX_XP:
        raise RuleError(
            f"That would make {sheet.xp + gained:,} XP, outside the limits of {sheet.least_xp:,} to {MAX_XP:,}."
        )
    whole = _with_bonus(sheet, xp)
    parts = [f"{xp:,} {sheet.xp_bonus_percent:+}% for prime requisites"] if whole != xp else []
    parts += [f"{whole - gained:,} lost, as only one level is gained at once"] if gained != whole else []
    working = f" ({'; '.join(parts)})" if parts else ""
    changes = [Change(Kind.XP, "", gained, f"{gained:+,} XP{working}")]
    if owed := sheet.xp - sheet.tally.get(Kind.XP):
        changes.insert(0, Change(Kind.XP, "", owed, f"XP raised to that of level {sheet.level}"))
    return changes
