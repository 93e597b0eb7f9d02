"""A campaign's settings. Sums of money are in copper."""

from dataclasses import dataclass
from typing import Literal

Advancement = Literal["training", "levels", "experience", "experience_and_training"]


@dataclass(frozen=True)
class Options:
    advancement: Advancement = "training"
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

    living_cost: int = 0  # a day
    daily_healing: int = 1
    rest_healing: str = ""  # dice, for each day of booked rest

    # What an attempt costs before any tutor.
    skill_fee: int = 0
    spell_fee: int = 0
    combat_fee: int = 0
    casting_fee: int = 0
    level_fee: int = 0
    new_class_fee: int = 0
    spell_needs_source: bool = False
    steps_per_level: int = 0  # skill successes for a Specialist level; 0 leaves it to the ruleset

    # Under experience and training. Days and fee are for each level of the level being reached.
    xp_level_days: int = 7
    xp_level_fee: int = 1000
    xp_level_roll: bool = False

    descending_armour: bool = False

    @property
    def by_experience(self) -> bool:
        """Whether a level needs its XP."""
        return self.advancement in ("experience", "experience_and_training")

    @property
    def field_experience(self) -> bool:
        """Whether saves improve by being made and failed. Levels that come from XP always bring their saves."""
        return self.saves == "field" and not self.by_experience
