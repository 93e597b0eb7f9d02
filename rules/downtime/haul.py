"""What an expedition has found and beaten, and the coin and XP that this comes to."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.basics.figures import Term
from rules.basics.money import Coinage


class Find(NamedTuple):
    name: str
    worth: int = 0  # of it all, if it is coin or a valuable
    is_coin: bool = False
    magic: bool = False
    sold_for: int | None = None


class Haul(NamedTuple):
    finds: Sequence[Find] = ()
    beaten: Sequence[Term] = ()  # XP for each kind of monster
    other_coin: int = 0
    other_xp: int = 0
    treasure_gives_xp: bool = True

    @property
    def coin_terms(self) -> list[Term]:
        coin = sum(find.worth for find in self.finds if find.is_coin) + self.other_coin
        sales = [(find.sold_for or 0, f"{find.name}, sold") for find in self.finds if not find.is_coin]
        return [term for term in ((coin, "Coin"), *sales) if term[0]]

    @property
    def copper(self) -> int:
        """That there is to divide."""
        return sum(amount for amount, _ in self.coin_terms)

    @property
    def treasure(self) -> int:
        """Coin and valuables count whether they are sold or kept. Gear and magic do not."""
        return self.other_coin + sum(find.worth for find in self.finds if not find.magic)

    def treasure_xp(self, money: Coinage) -> int:
        return self.treasure // money.coin.worth if self.treasure_gives_xp else 0

    def xp_terms(self, money: Coinage, *, by_monster: bool = True) -> list[Term]:
        monsters = self.beaten if by_monster else [(sum(xp for xp, _ in self.beaten), "Monsters")]
        treasure = self.treasure_xp(money), f"Treasure worth {money.show(self.treasure)}"
        return [term for term in (treasure, *monsters, (self.other_xp, "Other deeds")) if term[0]]

    def xp(self, money: Coinage) -> int:
        return sum(amount for amount, _ in self.xp_terms(money))
