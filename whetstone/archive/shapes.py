"""What a column of an export must hold, where its database type allows more than the pages can show."""

from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.db import models
from pydantic import Field, TypeAdapter
from pydantic import ValidationError as Misshapen

from bestiary.models import Act, Band, Combatant, Listing
from campaigns.models import Campaign
from characters.models import Character, Item, Roll
from rules.basics.dice import MAX_SIDES
from rules.book.entries import Modifiers
from rules.monsters.listing import Monster
from training.models import HeldThrow, Pace, Tutor

_Faces = list[Annotated[int, Field(ge=1, le=MAX_SIDES)]]
_Count = Annotated[int, Field(ge=1)]

_SHAPES: dict[tuple[type[models.Model], str], Any] = {
    # The settings forms check what is inside these two, and `soundness` what is inside an act.
    (Campaign, "option_values"): dict[str, bool | int | str],
    (Campaign, "calendar_values"): dict[str, list[int | str | tuple[str, int]]],
    (Act, "before"): dict[str, dict[str, Any] | None],
    (Character, "perks"): dict[str, str],
    (Character, "prepared"): list[tuple[str, str, bool]],
    (Item, "modifiers"): Modifiers,
    (Roll, "faces"): _Faces,
    (Roll, "chance"): Annotated[float, Field(ge=0, le=1)],
    (HeldThrow, "faces"): _Faces,
    (Tutor, "teaches"): list[str],
    (Pace, "real_days"): _Count,
    (Listing, "figures"): Monster,
    (Band, "source"): Monster,
    (Band, "figures"): Monster,
    (Band, "number"): _Count,
    (Combatant, "number"): _Count,
}
SHAPES = {column: TypeAdapter[Any](shape) for column, shape in _SHAPES.items()}


def check_shape(shape: TypeAdapter[Any], as_json: str) -> None:
    try:
        shape.validate_json(as_json, strict=True)
    except Misshapen as error:
        first = error.errors()[0]
        place = "".join(f" at {step}" for step in first["loc"][:1])
        raise ValidationError(f"it is wrong{place}. {first['msg']}.") from None
