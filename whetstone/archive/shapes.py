"""What a column of an export must hold, where its database type allows more than the pages can show."""

from dataclasses import dataclass
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.db import models
from pydantic import ConfigDict, Field, TypeAdapter, with_config
from pydantic import ValidationError as Misshapen

from bestiary.models import Act, Band, Combatant, LibraryListing, Listing
from campaigns.models import Campaign
from characters.models import Character, Item, Offer, Roll, Wage
from rules.basics.dice import MAX_SIDES
from rules.basics.money import MAX_SUM
from rules.book.entries import MAX_SPELL_LEVEL, Modifiers
from rules.downtime.particulars import MAX_NAME, MAX_STEPS
from rules.downtime.plans import MAX_AIMS, MAX_TURN_DAYS
from rules.fights.dungeon import Delve
from rules.fights.effects import Effect
from rules.fights.state import MAX_ROUNDS
from rules.monsters.listing import Monster
from training.models import (
    Absence,
    Delving,
    Expedition,
    Foe,
    HeldThrow,
    JournalEntry,
    Loot,
    Order,
    OrderBefore,
    Pace,
    Tutor,
)

_Faces = list[Annotated[int, Field(ge=1, le=MAX_SIDES)]]
_Count = Annotated[int, Field(ge=1)]
_Copper = Annotated[int, Field(ge=0, le=MAX_SUM)]


@with_config(ConfigDict(extra="forbid"))
@dataclass
class _Particulars:
    name: Annotated[str, Field(max_length=MAX_NAME)] = ""
    skill: str = ""
    spells: tuple[str, ...] = ()
    spell_level: Annotated[int, Field(ge=0, le=MAX_SPELL_LEVEL)] = 0
    days: Annotated[int, Field(ge=0, le=MAX_TURN_DAYS)] = 0
    steps: Annotated[int, Field(ge=0, le=MAX_STEPS)] = 0
    cost: Annotated[int, Field(ge=0, le=MAX_SUM)] = 0


@with_config(ConfigDict(extra="forbid"))
@dataclass
class _Aid:
    name: str
    bonus: Annotated[int, Field(ge=-(2**15), lt=2**15)]
    fee: _Copper
    kind: str
    worth: _Copper


@with_config(ConfigDict(extra="forbid"))
@dataclass
class _Lesson:
    aid: _Aid
    teaches: list[str]


@with_config(ConfigDict(extra="forbid"))
@dataclass
class _Choice:
    goal: str
    aids: list[_Aid]


@with_config(ConfigDict(extra="forbid"))
@dataclass
class _Outcome:
    share: Annotated[str, Field(pattern=r"^[0-9]{1,2}(\.[0-9]{1,2})?$")] = "0"
    hit_points: int | None = None
    died: bool = False
    field_goal: str = ""
    field_dice: str = ""
    saves_made: tuple[str, ...] = ()
    saves_failed: tuple[str, ...] = ()


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class _Effect(Effect):
    pass


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class _Delve(Delve):
    pass


_Chosen = _Choice | Annotated[dict[str, None], Field(max_length=0)]

_SHAPES: dict[tuple[type[models.Model], str], Any] = {
    # The settings forms check what is inside these two, and `soundness` what is inside an act.
    (Campaign, "option_values"): dict[str, bool | int | str],
    (Campaign, "calendar_values"): dict[str, int | list[int | str | tuple[str, int] | tuple[str, float, int]]],
    (Act, "before"): dict[str, dict[str, Any] | None],
    (Character, "perks"): dict[str, str],
    (Character, "prepared"): list[tuple[str, str, bool]],
    (Item, "modifiers"): Modifiers,
    (Item, "worth"): Annotated[int, Field(ge=0, le=MAX_SUM)],
    (Roll, "faces"): _Faces,
    (Roll, "chance"): Annotated[float, Field(ge=0, le=1)],
    (HeldThrow, "faces"): _Faces,
    (Tutor, "teaches"): list[str],
    (Order, "particular_values"): _Particulars,
    (Order, "aim_names"): Annotated[list[str], Field(max_length=MAX_AIMS)],
    (Order, "lesson_values"): list[_Lesson],
    (Order, "budget"): _Copper,
    **{(model, "spent"): _Copper for model in (Order, OrderBefore)},
    **{(model, "choice_values"): _Chosen for model in (Order, OrderBefore)},
    (Absence, "outcome"): _Outcome,
    (Expedition, "fund_percent"): Annotated[int, Field(le=100)],
    **dict.fromkeys([(Expedition, "other_coin"), (Loot, "worth"), (Wage, "copper"), (Offer, "copper")], _Copper),
    (Foe, "hit_dice"): Annotated[float, Field(ge=0, le=1000)],
    (JournalEntry, "every"): _Count,
    (Pace, "real_days"): _Count,
    (Listing, "figures"): Monster,
    (LibraryListing, "figures"): Monster,
    (Character, "totals"): dict[str, dict[str, int]],
    (Band, "source"): Monster,
    (Band, "figures"): Monster,
    (Band, "number"): _Count,
    (Combatant, "number"): _Count,
    (Combatant, "conditions"): dict[str, Annotated[int, Field(ge=0, le=MAX_ROUNDS)]],
    **dict.fromkeys([(Combatant, "hit_points"), (Combatant, "max_hit_points")], Annotated[int, Field(ge=0, le=99_999)]),
    (Character, "effects"): dict[str, _Effect],
    (Delving, "values"): _Delve,
}
SHAPES = {column: TypeAdapter[Any](shape) for column, shape in _SHAPES.items()}


def check_shape(shape: TypeAdapter[Any], as_json: str) -> None:
    try:
        shape.validate_json(as_json, strict=True)
    except Misshapen as error:
        first = error.errors()[0]
        place = "".join(f" at {step}" for step in first["loc"][:1])
        raise ValidationError(f"it is wrong{place}. {first['msg']}.") from None
