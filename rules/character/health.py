"""Wounds and death."""

from collections.abc import Sequence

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
    if hit_points < sheet.hit_points and (held := sheet.tally.get(Kind.STABILISED)) > 0:
        return [change._replace(note=note), Change(Kind.STABILISED, "", -held)]
    return [change._replace(note=note)]


def stabilise(sheet: Sheet) -> list[Change]:
    if sheet.condition != "critical" or sheet.stabilised:
        return []
    return [Change(Kind.STABILISED, "", 1 - sheet.tally.get(Kind.STABILISED), "Stabilised")]


def wound(sheet: Sheet, damage: int) -> list[Change]:
    """Negative damage heals, up to the maximum."""
    return set_hit_points(sheet, max(LOWEST_HIT_POINTS, min(sheet.max_hit_points, sheet.hit_points - damage)))


def set_maximum(sheet: Sheet, maximum: int) -> list[Change]:
    """The unhurt stay unhurt. Anyone else keeps the hit points that they have, as far as those fit."""
    wounds = max(0, maximum - sheet.hit_points) if sheet.wounds else 0
    changes = [Change(Kind.HIT_POINTS, "", maximum - sheet.max_hit_points)]
    if difference := wounds - sheet.tally.get(Kind.WOUNDS):
        changes.append(Change(Kind.WOUNDS, "", difference))
    return changes


def standing(sheet: Sheet) -> str:
    """The condition, but for the difference between well and wounded."""
    return "standing" if sheet.condition in ON_THEIR_FEET else sheet.condition


def require_living(name: object, sheet: Sheet, what: str) -> None:
    """`what` is what the dead cannot do, such as `roll` or `gain XP`."""
    # A sheet that is still being made has no hit points yet.
    if sheet.condition == "dead" and sheet.max_hit_points:
        raise RuleError(f"{name} is dead, and cannot {what}. Only the referee can take a death back.")


def refit_wounds(before: Sheet, after: Sheet, later: Sequence[int]) -> list[int]:
    """What is left of each `later` wound (or healing, if negative) once a change to history has led to `after`.

    Healing mends only wounds that are still there. Wounds that were survived and would now kill go, the latest first.
    """
    earlier = after.tally.get(Kind.WOUNDS) - sum(later)

    def kept_up_to(count: int) -> list[int]:
        wounds, amounts = earlier, list[int]()
        for index, amount in enumerate(later):
            if amount < 0:
                amounts.append(max(amount, -max(0, wounds)))
            else:
                amounts.append(amount if index < count else 0)
            wounds += amounts[-1]
        return amounts

    if before.condition != "dead":
        for amounts in map(kept_up_to, range(len(later), -1, -1)):
            if after.after([Change(Kind.WOUNDS, "", sum(amounts) - sum(later))]).condition != "dead":
                return amounts
    return kept_up_to(len(later))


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
