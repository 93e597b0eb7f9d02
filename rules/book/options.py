"""A campaign's house rules."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Options:
    advancement: Literal["training", "levels", "experience"] = "training"
    hit_dice: Literal["follow", "by_hand"] = "follow"
    saves: Literal["follow", "field"] = "follow"
    starting_level: int = 1

    skills_open_to_all: bool = False
    d20_skills: bool = False
    naturalism: Literal["own", "off", "merged"] = "own"
    merged_name: str = "Alchemy"
    book_topics: int = 3

    learn_spells: bool = True
    restart_interrupted: bool = False
    approve_requests: bool = False
    skill_days: int = 7
    spell_days: int = 7
    combat_days: int = 28
    casting_days: int = 28
    level_days: int = 28
    new_class_days: int = 28
    field_training_days: int = 21

    living_cost: int = 0  # copper a day
    daily_healing: int = 1

    @property
    def field_experience(self) -> bool:
        """Whether saves improve by being made and failed. Levels that come from XP always bring their saves."""
        return self.saves == "field" and self.advancement != "experience"
