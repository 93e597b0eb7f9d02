"""How good a character is at one skill."""

from typing import NamedTuple

from rules.basics.figures import Figure, Term, figure
from rules.book.entries import Skill
from rules.character.facts import MAX_SKILL, THIRDS


class SkillLevel(NamedTuple):
    skill: Skill
    stored_as: str  # the key that gains go to: another skill's where two are merged
    thirds: int  # as trained, counting a demihuman's floor
    bonus: int  # whole levels
    bonus_label: str
    modifiers: tuple[Term, ...] = ()  # the part of the bonus that items, perks and abilities give
    source: str = "trained"

    @property
    def trained(self) -> int:
        return 1 + self.thirds // THIRDS

    @property
    def level(self) -> int:
        return max(self.skill.least, min(MAX_SKILL, self.trained + self.bonus))

    @property
    def shown(self) -> str:
        return str(self.level)

    @property
    def bonus_terms(self) -> tuple[Term, ...]:
        return (self.bonus - sum(amount for amount, _ in self.modifiers), self.bonus_label), *self.modifiers

    @property
    def figure(self) -> Figure:
        skill = self.skill
        terms = (self.trained - skill.base, self.source), *self.bonus_terms
        return figure(skill.name, skill.base or None, *terms, least=skill.least, most=MAX_SKILL)


class Percentage(SkillLevel):
    """It comes from a class's table and is never trained, so all of it is bonus."""

    @property
    def level(self) -> int:
        return max(self.skill.least, self.bonus)

    @property
    def shown(self) -> str:
        return f"{self.level}%"

    @property
    def figure(self) -> Figure:
        return figure(self.skill.name, None, *self.bonus_terms, least=self.skill.least)


def thirds_for(skill: Skill, level: int) -> int:
    """What is stored for a trained level. In a skill that nobody starts with, one third tells level 1 from none."""
    return 1 if level == 1 and not skill.base else max(0, level - 1) * THIRDS
