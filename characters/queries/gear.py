from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Min, QuerySet, Sum

from campaigns.reading import read
from characters.models import Character, Fact, Item
from rules.character.facts import ITEM_KINDS, Kind
from rules.character.gear import Gear
from rules.character.items import is_listed
from rules.character.spells import Prepared

_GEAR = attrgetter(*Gear._fields)


class Stock(NamedTuple):
    quantity: int
    charges: int
    gone: bool


def as_gear(item: Item) -> Gear:
    return Gear._make(_GEAR(item))


def gear_of(character: Character) -> list[Gear]:
    return [as_gear(item) for item in read(_items_of, character.pk)]


def _items_of(character_id: int) -> QuerySet[Item]:
    return Item.objects.filter(character=character_id).order_by("pk").only(*Gear._fields)


def gear_by_character(character_ids: Iterable[int]) -> defaultdict[int, list[Gear]]:
    gear = defaultdict(list)
    items = Item.objects.filter(character__in=list(character_ids)).order_by("pk")
    for character_id, *row in items.values_list("character", *Gear._fields):
        gear[character_id].append(Gear(*row))
    return gear


def lines_by_character(character_ids: Iterable[int]) -> defaultdict[int, list[Item]]:
    """Also those that are gone."""
    lines = defaultdict(list)
    for item in Item.with_gone.filter(character__in=list(character_ids)).order_by("pk"):
        lines[item.character_id].append(item)
    return lines


def stock_of(character_ids: Iterable[int]) -> defaultdict[int, dict[str, Stock]]:
    """What the history says of each key that has a standing fact, in the order in which they came."""
    facts = Fact.objects.filter(character__in=list(character_ids), kind__in=sorted(ITEM_KINDS), voided=False)
    summed = facts.values_list("character", "key", "kind").annotate(Sum("amount"), first=Min("pk")).order_by("first")
    sums: defaultdict[tuple[int, str], dict[str, int]] = defaultdict(dict)
    for character_id, key, kind, amount, _ in summed:
        sums[character_id, key][kind] = amount
    stock: defaultdict[int, dict[str, Stock]] = defaultdict(dict)
    for (character_id, key), amounts in sums.items():
        quantity = amounts.get(Kind.ITEM, 0)
        listed = Kind.ITEM in amounts and is_listed(key, quantity, removed=Kind.REMOVED in amounts)
        stock[character_id][key] = Stock(quantity, amounts.get(Kind.CHARGES, 0), not listed)
    return stock


def prepared_by(character: Character) -> list[Prepared]:
    return [Prepared(*entry) for entry in character.prepared]
