"""Buying and selling."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rules.basics import words
from rules.basics.errors import RuleError
from rules.book.entries import Equipment
from rules.book.layers import spelling
from rules.book.rulebook import Rulebook
from rules.character.creation import starting_kit
from rules.character.gear import Gear, gear_from
from rules.character.items import counted
from rules.character.magic_items import form_of
from rules.character.sheet import Sheet

CITY, RURAL = "city", "rural"
MARKETS = {CITY: "the city", RURAL: "the country"}
MOST_BOUGHT = 10_000  # of one thing at a time


def markets_of(book: Rulebook, *, referee: bool) -> list[str]:
    """Where someone may trade. None if the shop is closed to them."""
    has_rural = any(listed.rural_price is not None for listed in book.ruleset.equipment)
    markets, shop = [CITY, RURAL] if has_rural else [CITY], "open" if referee else book.options.shop
    if shop == "closed":
        return []
    return [shop] if shop in markets else markets


def check_market(book: Rulebook, market: str, *, referee: bool) -> None:
    markets = markets_of(book, referee=referee)
    if not markets:
        raise RuleError("The referee has closed the shop.")
    if market not in markets:
        raise RuleError(f"For now, trade is only in {MARKETS[markets[0]]}.")


def price_of(book: Rulebook, listed: Equipment, market: str = CITY) -> int | None:
    """None if it is not sold there. Scaling makes nothing free."""
    price = listed.rural_price if market == RURAL else listed.price
    if price is None or listed.retired:
        return None
    return price and max(1, (price * book.options.price_percent + 50) // 100)


def as_bought(listed: Equipment, count: int = 1) -> Gear:
    """A pack is opened, so that its torches or arrows can be used one by one."""
    if listed.pack == 1:
        return gear_from(listed)._replace(quantity=count)
    gear = gear_from(listed, listed.aliases[0] if listed.aliases else "")
    weight = listed.weight // listed.pack if listed.weight else None
    bulk = "bundle" if gear.bulk == "normal" else gear.bulk
    return gear._replace(quantity=count * listed.pack, bulk=bulk, weight=weight)


class Ware(NamedTuple):
    listed: Equipment
    quantity: int
    price: int  # of one


class Bill(NamedTuple):
    wares: Sequence[Ware]
    percent_off: int = 0

    @property
    def asked(self) -> int:
        return sum(ware.quantity * ware.price for ware in self.wares)

    @property
    def total(self) -> int:
        return self.asked - self.asked * self.percent_off // 100

    @property
    def gear(self) -> list[Gear]:
        return [as_bought(ware.listed, ware.quantity) for ware in self.wares if ware.listed.carried]

    @property
    def holders(self) -> list[Ware]:
        return [ware for ware in self.wares if not ware.listed.carried]

    @property
    def counts(self) -> list[tuple[str, int]]:
        """Everything in it, by the name that it will go by."""
        gear = [(each.name, each.quantity) for each in self.gear]
        return gear + [(ware.listed.name, ware.quantity) for ware in self.holders]

    @property
    def in_words(self) -> str:
        return words.listed([counted(name, quantity) for name, quantity in self.counts])


def bill_for(book: Rulebook, basket: Mapping[str, int], market: str = CITY, percent_off: int = 0) -> Bill:
    """`basket` has quantities by the key of a piece of equipment."""
    wares = []
    for key, quantity in basket.items():
        if not (listed := book.equipment.get(key)):
            raise RuleError("Something in the basket is no longer on the price list.")
        if (price := price_of(book, listed, market)) is None:
            raise RuleError(f"{listed.name} is not sold in {MARKETS[market]}.")
        if not 1 <= quantity <= MOST_BOUGHT:
            raise RuleError(f"Buy from 1 to {MOST_BOUGHT:,} of {listed.name} at a time.")
        wares.append(Ware(listed, quantity, price))
    return Bill(wares, percent_off)


def ware_named(book: Rulebook, name: str) -> Equipment:
    """By its whole name or an alias, so that `Sword +1` is not sold as a sword."""
    for listed in (book.equipment_named(name), *book.equipment.values()):
        if listed and spelling(name) in map(spelling, (listed.name, *listed.aliases)):
            return listed
    raise RuleError(f"“{name[:80]}” is not on the price list.")


def kit_basket(sheet: Sheet, market: str) -> dict[str, int]:
    listed = (sheet.rulebook.equipment_named(gear.name) for gear in starting_kit(sheet))
    return {each.key: 1 for each in listed if each and price_of(sheet.rulebook, each, market) is not None}


def alike(line: Gear, gear: Gear) -> bool:
    """Whether the gear can join the line. Charges are kept apart, and so is what works only while it is in use."""
    if line.charges or gear.charges:
        return False
    in_use = line.in_use if gear.kind == "gear" and not gear.modifiers else gear.in_use
    bulk = line.bulk if gear.bulk == "bundle" else gear.bulk
    return line == gear._replace(id=line.id, quantity=line.quantity, in_use=in_use, bulk=bulk)


def with_more(gear: Sequence[Gear], more: Sequence[Gear]) -> list[Gear]:
    lines = list(gear)
    for each in more:
        place = next((place for place, line in enumerate(lines) if alike(line, each)), None)
        if place is None:
            lines.append(each)
        else:
            lines[place] = lines[place]._replace(quantity=lines[place].quantity + each.quantity)
    return lines


def is_magic(gear: Gear) -> bool:
    """As far as its name and figures show."""
    named = form_of(gear.name) in ("scroll", "potion", "wand", "staff")
    return bool(gear.bonus or gear.modifiers or gear.charges or named)


def sale_price(book: Rulebook, gear: Gear, market: str = CITY) -> int | None:
    """For its whole quantity: a valuable's worth, or half of what it costs new. None if no list prices it."""
    if gear.worth is not None:
        return gear.worth * gear.quantity
    listed = None if is_magic(gear) else book.equipment_named(gear.name)
    prices = (price_of(book, listed, each) for each in (market, CITY)) if listed else ()
    if not listed or (price := next((each for each in prices if each is not None), None)) is None:
        return None
    unopened = spelling(gear.name) == spelling(listed.name)
    return price * gear.quantity // (2 if unopened else 2 * listed.pack)
