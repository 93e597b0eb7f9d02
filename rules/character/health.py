"""Wounds and death."""

from rules.basics.errors import RuleError
from rules.character.facts import Change, Kind
from rules.character.sheet import ON_THEIR_FEET, Sheet

LOWEST_HIT_POINTS = -999


def set_hit_points(sheet: Sheet, hit_points: int) -> list[Change]:
    if not LOWEST_HIT_POINTS <= hit_points <= sheet.max_hit_points:
        raise RuleError(f"Hit points run from {LOWEST_HIT_POINTS} to the maximum, {sheet.max_hit_points}.")
    if hit_points == sheet.hit_points:
        return []
    change = Change(Kind.WOUNDS, "", sheet.max_hit_points - hit_points - sheet.tally.get(Kind.WOUNDS))
    condition = sheet.after([change]).condition
    notable = condition != sheet.condition and condition not in ON_THEIR_FEET
    note = f"{sheet.hit_points} → {hit_points} hp" + (f", {condition}" if notable else "")
    return [change._replace(note=note)]


def wound(sheet: Sheet, damage: int) -> list[Change]:
    """Negative damage heals, up to the maximum."""
    return set_hit_points(sheet, max(LOWEST_HIT_POINTS, min(sheet.max_hit_points, sheet.hit_points - damage)))


def die(sheet: Sheet) -> list[Change]:
    return [] if sheet.condition == "dead" else [Change(Kind.DEATH, "", 1, "Died")]


def take_back_death(sheet: Sheet) -> list[Change]:
    """Someone who died of wounds comes back with 1 hit point."""
    if sheet.condition != "dead":
        raise RuleError("That character is not dead.")
    changes = [Change(Kind.DEATH, "", -sheet.tally.get(Kind.DEATH), "Death taken back")]
    if sheet.after(changes).condition == "dead":
        changes += set_hit_points(sheet.after(changes), 1)
    return changes
