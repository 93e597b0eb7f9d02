"""Loot as it is typed, and what a fight's XP and loot come to for those who were there."""

import re
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from bestiary.queries.fights import Fight
from characters.models import Character
from characters.queries.retainers import shares_of
from characters.rosters.items import read_item
from characters.rosters.names import Names
from rules.basics.errors import RuleError, about
from rules.book.rulebook import Rulebook
from rules.character.items import MAX_QUANTITY
from rules.character.trade import is_magic
from rules.downtime.haul import Haul
from rules.downtime.homecoming import Homecoming, Returner
from training.models import Expedition, Loot
from training.models.expeditions import MAX_LOOT
from training.queries.expeditions import foes_in, haul_of

A_FIGHT = "a fight"  # Players never learn an encounter's name.
LONGEST_LINE = 200
_WORTH = re.compile(r"(.+?)[ ,(]+worth ([^)]+?)(?: each)?\)?", re.IGNORECASE)


class Portion(NamedTuple):
    character: Character
    copper: int
    xp: int


class Division(NamedTuple):
    haul: Haul
    loot: list[Loot]
    portions: list[Portion]


def describe_loot(
    book: Rulebook,
    loot: Loot,
    name: str,
    quantity: int | None = None,
    worth: int | None = None,
    true_nature: str = "",
    *,
    magic: bool = False,
) -> Loot:
    loot.name, copper = " ".join(name.split()), _as_coin(book, name)
    loot.is_coin = copper is not None
    if copper is None:
        gear = read_item(name, Names(book))
        loot.quantity, loot.worth, loot.true_nature = quantity or gear.quantity or 1, worth, true_nature
        loot.magic = magic or bool(true_nature) or is_magic(gear)
    elif copper <= 0 or worth is not None or true_nature or (quantity or 1) != 1:
        raise RuleError("Coin is a sum above 0, with no other number, worth or secret.")
    else:
        loot.name = loot.name if any(map(str.isalpha, name)) else book.money.show(copper)
        loot.quantity, loot.worth, loot.true_nature, loot.magic = 1, copper, "", False
    if loot.quantity > MAX_QUANTITY:
        raise RuleError(f"A line of loot has at most {MAX_QUANTITY:,} of a thing.")
    return loot


def _as_coin(book: Rulebook, text: str) -> int | None:
    """Also `300 gold pieces`. A sum among other words is refused, as it could be either."""
    words = [word for word in text.casefold().replace(" and ", " ").split() if word not in ("pieces", "coins")]
    with suppress(RuleError):
        return book.money.parse(" ".join(words))
    if {word.strip("0123456789,.()") for word in words} & {coin.short.casefold() for coin in book.money.coins}:
        raise RuleError(f"Write coin alone, like {book.money.example}. For a valuable, put its price under Worth.")
    return None


def loot_in(book: Rulebook, text: str) -> list[Loot]:
    """Unstored, from a find to a line."""
    lines = [line for raw in text.splitlines() if (line := " ".join(raw.split()).lstrip("-*• "))]
    if len(lines) > MAX_LOOT or any(len(line) > LONGEST_LINE for line in lines):
        raise RuleError(f"Loot has at most {MAX_LOOT} lines, of {LONGEST_LINE} characters each.")
    found = []
    for line in lines:
        with about(f"“{line[:40]}”"):
            priced = _WORTH.fullmatch(line)
            worth = abs(book.money.parse(priced[2])) if priced else None
            found.append(describe_loot(book, Loot(), priced[1] if priced else line, worth=worth))
    return found


def divide_spoils(fight: Fight, loot_text: str, other_xp: int = 0, *, treasure_gives_xp: bool = True) -> Division:
    """By shares, among the characters on the party's side who took part and live."""
    book, outing = fight.rulebook, Expedition(other_xp=other_xp, treasure_gives_xp=treasure_gives_xp)
    loot = loot_in(book, loot_text)
    haul = haul_of(book, outing, loot, foes_in(book, fight.encounter.bands.filter(allied=False), outing))
    living = (each for each in fight.state.in_order if each.place.allied and each.condition != "dead")
    there = [fight.characters[each.character] for each in living if each.character]
    shares = shares_of(book, {each.pk: Fraction(each.share) for each in there})
    returners = [Returner(pk, each.treasure, xp_share=each.xp, xp_kept=each.xp_kept) for pk, each in shares.items()]
    parts = Homecoming(A_FIGHT, 0, 0, returners, haul.copper, haul.xp(book.money)).shares()
    return Division(haul, loot, [Portion(each, *part) for each, part in zip(there, parts, strict=True)])
