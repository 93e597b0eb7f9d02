"""Skills in a roster. A figure is the trained level, unless the row shows that it was copied from a sheet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from characters.rosters.cells import plain_text, read_decimal, read_number
from characters.rosters.names import Names, quoted
from rules.basics.errors import RuleError
from rules.book.entries import Skill
from rules.book.rulebook import Rulebook
from rules.character.facts import MAX_PERCENT, MAX_SKILL, MAX_THIRDS, THIRDS, Tally
from rules.character.gear import Gear
from rules.character.modifiers import gear_changes
from rules.character.opening import Opening, opening_balance
from rules.character.sheet import Sheet
from rules.character.skill_levels import thirds_for

_OUT_OF_SIX = re.compile(r"(?:\b1 ?[-–] ?(?=[2-6]\b))|(?<=[0-9]) ?(?:/|-?in-?|of|on d) ?6(?![0-9])", re.IGNORECASE)
_IN_POINTS = re.compile(r"(?<=[0-9]) ?(?:points?|pts?)\b", re.IGNORECASE)


class Listed(NamedTuple):
    skill: Skill
    number: int  # a level, a percentage or points
    in_points: bool
    own_column: bool = False  # as on a sheet, rather than in a list of what was trained

    @property
    def thirds(self) -> int:
        return self.number if self.in_points else thirds_for(self.skill, self.number)


def read_skill_level(text: str, skill: Skill) -> Listed:
    """`3`, `3 in 6` and `6 points` are the same."""
    plain = _OUT_OF_SIX.sub("", plain_text(text))
    if plain.startswith("+"):
        raise RuleError(f"{quoted(text)} may be the level of {skill.name} or what was added to it. Write the level.")
    if skill.scale == "percent":
        if plain.startswith("0."):  # as a spreadsheet stores a percentage
            plain = f"{read_decimal(plain) * 100:f}"
        plain = plain.removesuffix("%")
    number = read_number(_IN_POINTS.sub("", plain), 0, 999)
    return _listed(skill, number, in_points=bool(_IN_POINTS.search(plain)))._replace(own_column=True)


def read_skills(text: str, names: Names) -> list[Listed]:
    """Such as `Stealth 3; Climb 2`."""
    skills = []
    for part in re.split(r"[;\n]+", text):
        if re.search(r"\+ ?[0-9]|\s-[0-9]", part):
            raise RuleError(f"{quoted(part)} may be a level or what was added to it. Write the level, with no sign.")
        in_points = bool(_IN_POINTS.search(part))
        found = list(names.skills.scan(_IN_POINTS.sub("", _OUT_OF_SIX.sub(" ", part))))
        for at in range(0, len(found), 2):
            match found[at : at + 2]:
                case [Skill() as skill, int(level)] | [int(level), Skill() as skill]:
                    skills.append(_listed(skill, level, in_points=in_points))
                case _:
                    raise RuleError(f"{quoted(part)} needs one level for each skill, after its name.")
    return skills


def _listed(skill: Skill, number: int, *, in_points: bool) -> Listed:
    if skill.scale == "percent":
        if number > MAX_PERCENT:
            raise RuleError(f"{skill.name} cannot be {number}%: the most is {MAX_PERCENT}.")
    elif in_points and number > MAX_THIRDS:
        raise RuleError(f"{skill.name} cannot have {number} points: the most is {MAX_THIRDS}.")
    elif not in_points and number > MAX_SKILL:
        raise RuleError(f"{skill.name} cannot be {number}: skills run from 1 to {MAX_SKILL}.")
    return Listed(skill, number, in_points)


def is_whole_sheet(book: Rulebook, listed: Sequence[Listed]) -> bool:
    """Who lists what was trained leaves out the rest, and lists nothing at 1."""
    levels = {each.skill.key: each.number for each in listed if not each.in_points}
    common = [skill.key for skill in book.offered_skills if skill.base and not skill.hobby]
    return all(key in levels for key in common) or list(levels.values()).count(1) > len(common) // 3


def settle(
    book: Rulebook, opening: Opening, listed: Sequence[Listed], gear: Sequence[Gear], *, as_trained: bool
) -> list[str]:
    """Puts the listed skills in the opening balance, and says where a figure could have been meant another way."""
    if not listed:
        return []
    untrained = Sheet(book, Tally().plus(opening_balance(book, opening)))
    untrained = untrained.after(gear_changes(untrained, gear))
    whole = not as_trained and is_whole_sheet(book, listed)
    has_points = any(path.first_points or path.later_points for path in opening.levels)
    trained, bonuses, doubts = {}, dict(opening.bonuses), []
    for each in listed:
        name, key, held = each.skill.name, each.skill.key, untrained.skill(each.skill.key)
        if each.skill.scale == "percent":
            if each.number and (more := each.number - held.level):
                bonuses[key] = bonuses.get(key, 0) + more
                doubts.append(f"{name} {each.number}% is kept as {more:+} on the {held.shown} of these rules.")
        elif each.in_points or as_trained or not held.bonus:
            trained[key] = each.thirds if each.in_points or each.number > held.trained else 0
        elif whole or (each.number == held.level and not has_points):
            if each.number > max(1, held.level):
                trained[key] = (min(MAX_SKILL, each.number - held.bonus) - 1) * THIRDS
                doubts.append(f"{name} {each.number} is taken as the sheet’s figure, with its {held.bonus:+} in it.")
        elif each.number > held.trained:
            trained[key] = each.thirds
            if each.own_column or not has_points:
                doubts.append(f"{name} {each.number} is taken as trained, so the sheet adds {held.bonus:+} to it.")
    opening.skills, opening.bonuses = trained, bonuses
    return doubts
