"""A campaign's settings. Sums of money are in copper."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from rules.basics.money import MAX_SUM
from rules.book.entries import Level, Name

Advancement = Literal["training", "levels", "experience", "experience_and_training"]
_Days = Annotated[int, Field(ge=1, le=365)]
_Sum = Annotated[int, Field(ge=0, le=MAX_SUM)]
_Few = Annotated[int, Field(ge=0, le=100)]


@dataclass(frozen=True)
class Options:
    advancement: Advancement = "training"
    hit_dice: Literal["follow", "by_hand"] = "follow"
    saves: Literal["follow", "field"] = "follow"
    starting_level: Level = 1

    skills_open_to_all: bool = False
    d20_skills: bool = False
    naturalism: Literal["own", "off", "merged"] = "own"
    merged_name: Name = "Alchemy"
    book_topics: _Few = 3

    learn_spells: bool = True
    restart_interrupted: bool = False
    approve_requests: bool = False
    skill_days: _Days = 7
    spell_days: _Days = 7
    combat_days: _Days = 28
    casting_days: _Days = 28
    level_days: _Days = 28
    new_class_days: _Days = 28
    field_training_days: _Days = 21

    living_cost: _Sum = 0  # a day
    daily_healing: _Few = 1
    rest_healing: str = ""  # dice, for each day of booked rest

    # What an attempt costs before any tutor.
    skill_fee: _Sum = 0
    spell_fee: _Sum = 0
    combat_fee: _Sum = 0
    casting_fee: _Sum = 0
    level_fee: _Sum = 0
    new_class_fee: _Sum = 0
    spell_needs_source: bool = False
    steps_per_level: _Few = 0  # skill successes for a Specialist level; 0 leaves it to the ruleset

    # Under experience and training. Days and fee are for each level of the level being reached.
    xp_level_days: _Days = 7
    xp_level_fee: _Sum = 1000
    xp_level_roll: bool = False

    descending_armour: bool = False

    shop: Literal["open", "city", "rural", "closed"] = "open"  # for players
    price_percent: Annotated[int, Field(ge=1, le=10_000)] = 100
    open_fund: bool = False  # players may take what is the party's
    one_level_at_once: bool = False

    # In dungeon turns, but for the first. At 0, there is no such check or rest.
    turn_minutes: _Days = 10
    torch_turns: _Days = 6
    oil_turns: _Days = 24
    wandering_turns: _Few = 2
    wandering_in_6: Annotated[int, Field(ge=0, le=6)] = 1
    rest_turns: _Few = 6

    @property
    def by_experience(self) -> bool:
        """Whether a level needs its XP."""
        return self.advancement in ("experience", "experience_and_training")

    @property
    def field_experience(self) -> bool:
        """Whether saves improve by being made and failed. Levels that come from XP always bring their saves."""
        return self.saves == "field" and not self.by_experience
