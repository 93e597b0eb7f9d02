"""What a rules file says about fights."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from rules.book.entries import Count, Key, Modifiers, Name, Signed

_InSix = Annotated[int, Field(ge=0, le=6)]
_ToHit = Annotated[dict[Name, Signed], Field(max_length=20)]


@dataclass(frozen=True)
class Condition:
    key: Key
    name: Name
    modifiers: Modifiers = field(default_factory=dict)
    loses_turns: bool = False
    until_hurt: bool = False
    retired: bool = False


@dataclass(frozen=True)
class Stance:
    """It holds until its taker's next turn."""

    key: Key
    name: Name
    modifiers: Modifiers = field(default_factory=dict)
    no_attack: bool = False
    multiplier: Annotated[int, Field(ge=1, le=10)] = 1  # of damage in melee
    aim: Count = 0  # to hit with a missile in the turn after
    soldiers_only: bool = False
    soldiers_add: Modifiers = field(default_factory=dict)
    retired: bool = False


@dataclass(frozen=True)
class Reaction:
    from_total: Signed
    text: Name


@dataclass(frozen=True)
class Fighting:
    surprise: _InSix = 2
    ambush: _InSix = 4
    reactions: Annotated[tuple[Reaction, ...], Field(min_length=1, max_length=20)] = (
        Reaction(2, "Hostile"),
        Reaction(3, "Unfriendly"),
        Reaction(6, "Uncertain"),
        Reaction(9, "Indifferent"),
        Reaction(12, "Friendly"),
    )
    cover: _ToHit = field(default_factory=dict)
    ranges: _ToHit = field(default_factory=dict)
