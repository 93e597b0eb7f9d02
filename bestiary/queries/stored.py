"""The parts of a fight's state, to and from the columns and the JSON that store them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from django.db.models import Model

from rules.character.spells import Prepared
from rules.fights.state import BandPlace, Clock, Place, State
from rules.monsters.listing import Monster

Part = TypeVar("Part", Clock, BandPlace, Place)


def column_names(kind: type[Clock | BandPlace | Place]) -> tuple[str, ...]:
    return tuple(each.name for each in fields(kind))


def columns(part: Clock | BandPlace | Place) -> dict[str, Any]:
    return vars(part) | ({"figures": part.figures.to_json()} if isinstance(part, BandPlace) else {})


def part_of(row: Model, kind: type[Part], **given: Any) -> Part:
    return kind(**{name: getattr(row, name) for name in column_names(kind)} | given)


def write(part: Clock | BandPlace | Place, row: Model) -> None:
    for name, value in columns(part).items():
        setattr(row, name, value)
    vars(row).pop("monster", None)


@dataclass
class Before:
    """What an act changed, as it was, by number. A band or combatant that the act made has None."""

    clock: Clock | None = None
    bands: dict[int, BandPlace | None] = field(default_factory=dict)
    places: dict[int, Place | None] = field(default_factory=dict)
    spells: dict[int, Prepared] = field(default_factory=dict)  # that were cast

    @classmethod
    def between(cls, old: State, new: State, spells: Mapping[int, Prepared]) -> "Before":
        bands = {number: band.place for number, band in old.bands.items()}
        places = {number: each.place for number, each in old.combatants.items()}
        return cls(
            None if old.clock == new.clock else old.clock,
            {number: bands.get(number) for number, band in new.bands.items() if band.place != bands.get(number)},
            {number: places.get(number) for number, each in new.combatants.items() if each.place != places.get(number)},
            dict(spells),
        )

    def to_json(self) -> dict[str, Any]:
        return {
            **({"encounter": columns(self.clock)} if self.clock else {}),
            **{f"band {number}": place and columns(place) for number, place in self.bands.items()},
            **{f"combatant {number}": place and columns(place) for number, place in self.places.items()},
            **{f"spell {number}": spell._asdict() for number, spell in self.spells.items()},
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Before":
        """Columns that an earlier release lacked take their defaults."""
        before = cls()
        for key, values in stored.items():
            match key.split():
                case ["encounter"]:
                    before.clock = Clock(**values)
                case ["band", number]:
                    figures = values and {"figures": Monster.from_json(values["figures"])}
                    before.bands[int(number)] = BandPlace(**values | figures) if values else None
                case ["combatant", number]:
                    before.places[int(number)] = Place(**values) if values else None
                case ["spell", number]:
                    before.spells[int(number)] = Prepared(**values)
                case _:
                    raise ValueError(f"“{key[:40]}” is no part of a fight")
        return before
