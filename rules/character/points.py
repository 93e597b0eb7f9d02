"""Spending a Specialist's skill points, within the caps of the level that brought them."""

from collections.abc import Mapping

from rules.basics.errors import RuleError
from rules.character.advancement import better_save, raise_skill
from rules.character.facts import MAX_SKILL, MAX_THIRDS, THIRDS, Change, Kind
from rules.character.sheet import Sheet

SAVE_COST_ON_D20 = 2


def spend_points(sheet: Sheet, skills: Mapping[str, int], saves: Mapping[str, int]) -> list[Change]:
    """Points by skill, and bonuses by save."""
    asked = sum(skills.values()) + sum(saves.values()) * save_cost(sheet) // sheet.point_size
    if asked > sheet.unspent_points:
        raise RuleError(f"That takes {asked} skill points, and there are {sheet.unspent_points}.")
    changes: list[Change] = []
    for spend, wishes in ((spend_on_save, saves), (spend_on_skill, skills)):
        for key, count in sorted(wishes.items(), key=lambda wish: -wish[1]):
            for _ in range(count):
                spent = spend(sheet, key)
                sheet = sheet.after(spent)
                changes += spent
    return changes


def spend_on_skill(sheet: Sheet, key: str) -> list[Change]:
    held, size = sheet.skill(key), sheet.point_size
    name = held.skill.name
    if held.skill.retired:
        raise RuleError(f"{name} is not in use in this campaign.")
    if not _thirds_to_the_top(sheet, key):
        raise RuleError(f"{name} can go no higher than {MAX_SKILL}.")
    for grant in _grants_with(sheet, size):
        if _skill_room(sheet, grant, held.stored_as):
            return [Change(Kind.SPENT, f"{grant}:{held.stored_as}", size), raise_skill(sheet, key, _gain(sheet, key))]
    raise RuleError(f"One level puts at most {_cap(sheet) // size} points on {name}.")


def spend_on_save(sheet: Sheet, save: str) -> list[Change]:
    allowed, cost = sheet.rulebook.numbers["save_bonuses_per_level"], save_cost(sheet)
    if not allowed:
        raise RuleError(f"In {sheet.rulebook.ruleset.name}, skill points do not buy saves.")
    for grant in _grants_with(sheet, cost):
        if _save_room(sheet, grant):
            return [Change(Kind.SPENT, f"{grant}:save/{save}", cost), better_save(sheet, save)]
    raise RuleError(f"One level buys at most {allowed} save bonus.")


def save_cost(sheet: Sheet) -> int:
    """In thirds."""
    return SAVE_COST_ON_D20 if sheet.rulebook.d20_skills else THIRDS


def room_for(sheet: Sheet, key: str) -> int:
    """The most points that one skill can take now."""
    stored_as = sheet.skill(key).stored_as
    useful = -(-_thirds_to_the_top(sheet, key) // _gain(sheet, key))
    return min(useful, sum(_skill_room(sheet, grant, stored_as) for grant in sheet.unspent))


def room_for_saves(sheet: Sheet) -> int:
    """The most save bonuses that can be bought now, over all saves."""
    return sum(_save_room(sheet, grant) for grant in sheet.unspent)


def _gain(sheet: Sheet, key: str) -> int:
    return sheet.point_size * (2 if sheet.rulebook.skills[key].hobby else 1)


def _cap(sheet: Sheet) -> int:
    return sheet.rulebook.numbers["points_per_skill"] * THIRDS


def _thirds_to_the_top(sheet: Sheet, key: str) -> int:
    held = sheet.skill(key)
    if held.skill.scale == "percent":
        return 0
    return max(0, MAX_THIRDS - held.thirds - max(0, held.bonus - sheet.total(key)) * THIRDS)


def _skill_room(sheet: Sheet, grant: str, stored_as: str) -> int:
    under_cap = max(0, _cap(sheet) - sheet.tally.get(Kind.SPENT, f"{grant}:{stored_as}"))
    return min(under_cap, sheet.unspent[grant]) // sheet.point_size


def _save_room(sheet: Sheet, grant: str) -> int:
    cost = save_cost(sheet)
    spent = (thirds for key, thirds in sheet.tally.of(Kind.SPENT).items() if key.startswith(f"{grant}:save/"))
    bought = sum(max(1, thirds // cost) for thirds in spent)
    return max(0, min(sheet.rulebook.numbers["save_bonuses_per_level"] - bought, sheet.unspent[grant] // cost))


def _grants_with(sheet: Sheet, thirds: int) -> list[str]:
    """Fullest first: drawing evenly on the levels leaves the most room under each one's caps."""
    grants = [grant for grant, left in sheet.unspent.items() if left >= thirds]
    if not grants:
        raise RuleError("There are not enough skill points left.")
    return sorted(grants, key=lambda grant: -sheet.unspent[grant])
