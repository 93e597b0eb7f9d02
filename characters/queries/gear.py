from collections import defaultdict
from collections.abc import Iterable

from characters.models import Character, Item
from rules.character.gear import Gear
from rules.character.spells import Prepared


def as_gear(item: Item) -> Gear:
    return Gear(*(getattr(item, field) for field in Gear._fields))


def gear_of(character: Character) -> list[Gear]:
    return [Gear(*row) for row in Item.objects.filter(character=character.pk).order_by("pk").values_list(*Gear._fields)]


def gear_by_character(character_ids: Iterable[int]) -> defaultdict[int, list[Gear]]:
    gear = defaultdict(list)
    items = Item.objects.filter(character__in=list(character_ids)).order_by("pk")
    for character_id, *row in items.values_list("character", *Gear._fields):
        gear[character_id].append(Gear(*row))
    return gear


def prepared_by(character: Character) -> list[Prepared]:
    return [Prepared(*entry) for entry in character.prepared]
