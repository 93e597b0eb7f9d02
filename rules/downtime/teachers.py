"""Who and what can help with an attempt."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from rules.character.sheet import Sheet
from rules.downtime.goals import ACTIVITY, LABORATORY, TUTOR, Aid, Goal

if TYPE_CHECKING:
    from rules.downtime.attempts import Attempt


class Teacher(NamedTuple):
    """A tutor, tome, library or laboratory. It teaches single goals, or whole kinds such as `spell:*`."""

    name: str
    kind: str
    teaches: Sequence[str]

    def covers(self, goal: Goal) -> bool:
        return str(goal) in self.teaches or f"{goal.kind}:*" in self.teaches

    def why_not(self, sheet: Sheet, attempt: "Attempt") -> str:
        """Why it is no help with the attempt; empty if it is."""
        goal = attempt.goal
        if goal.kind == ACTIVITY or self.kind == LABORATORY:
            used = sheet.rulebook.activities[goal.key].workplaces if goal.kind == ACTIVITY else ()
            return "" if self.kind in used else f"{self.name} is a {self.kind}, which is no help with that."
        casting = goal.kind == "class" and attempt.step != "new_class" and sheet.rulebook.paths[goal.key].chart
        if self.kind != TUTOR and goal.kind != "spell" and not casting:
            return f"{self.name} is a {self.kind}, which helps with casting and spells only."
        if not self.covers(goal):
            return f"{self.name} does not teach {attempt.name}."
        return ""


class Lesson(NamedTuple):
    """A teacher's help, which a best plan may buy for any attempt that it suits."""

    aid: Aid
    teaches: tuple[str, ...]

    @property
    def teacher(self) -> Teacher:
        return Teacher(self.aid.name, self.aid.kind, self.teaches)


def could_teach(sheet: Sheet) -> dict[str, set[str]]:
    """The goals that someone has come some way in, each with the names that it goes by."""
    classes = {f"class:{path.key}": {path.name, path.class_name, path.tradition} for path in sheet.levels}
    skills = (held.skill for held in sheet.notable_skills)
    spells = {f"spell:{spell.key}": {spell.name} for spell in sheet.known_spells}
    return classes | {f"skill:{skill.key}": {skill.name} for skill in skills} | spells
