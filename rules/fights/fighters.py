"""Characters and creatures behind one set of names, so that a fight treats them alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rules.basics.combat import Attack, Defence
from rules.basics.dice import Expression
from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook
from rules.character import gear
from rules.character.checks import Check, plain_save, save_check
from rules.character.sheet import Sheet
from rules.monsters import in_play, listing


class Routine(NamedTuple):
    """The attacks that someone makes in one round."""

    name: str
    attacks: tuple[Attack, ...]
    missile: bool = False


class Manner(NamedTuple):
    """How an attack is made."""

    modifier: int = 0
    sneak: str = ""  # the skill behind a character's Sneak Attack
    with_power: bool = False  # a creature's melee, on Power instead of its Attack Modifier


class Fighter(ABC):
    @property
    @abstractmethod
    def initiative(self) -> int: ...

    @property
    @abstractmethod
    def power(self) -> int:
        """For both sides of a grapple."""

    @abstractmethod
    def defence(self, *, missile: bool = False, surprised: bool = False) -> Defence: ...

    @abstractmethod
    def save(self, key: str, modifier: int = 0) -> Check: ...

    @abstractmethod
    def routines(self, manner: Manner) -> list[Routine]: ...

    @cached_property
    def usual(self) -> Routine:
        return next(iter(self.routines(Manner())), Routine("", ()))

    def routine(self, index: int, manner: Manner) -> Routine:
        routines = self.routines(manner)
        if not 0 <= index < len(routines):
            raise RuleError("That attack is no longer at hand. Choose another.")
        return routines[index]


@dataclass(frozen=True)
class Adventurer(Fighter):
    sheet: Sheet
    items: Sequence[gear.Gear]

    @property
    def initiative(self) -> int:
        return self.sheet.combat["initiative"].value

    @property
    def power(self) -> int:
        return gear.to_hit(self.sheet, gear.FISTS).value

    def defence(self, *, missile: bool = False, surprised: bool = False) -> Defence:
        if (missile, surprised) not in self._defences:
            defence = gear.defence_of(self.sheet, self.items, missile=missile, surprised=surprised)
            self._defences[missile, surprised] = defence
        return self._defences[missile, surprised]

    @cached_property
    def _defences(self) -> dict[tuple[bool, bool], Defence]:
        return {}

    def save(self, key: str, modifier: int = 0) -> Check:
        return save_check(self.sheet, key, modifier)

    def routines(self, manner: Manner) -> list[Routine]:
        """One for each weapon, the drawn ones first."""
        routines = []
        for weapon in gear.weapons_in(self.items):
            attack = gear.attack_with(self.sheet, weapon, (manner.modifier, "modifier"))
            if manner.sneak:
                attack = gear.from_hiding(self.sheet, attack, manner.sneak)
            routines.append(Routine(f"{weapon.name} ({attack.damage})", (attack,), weapon.kind == "missile"))
        return routines


@dataclass(frozen=True)
class Creature(Fighter):
    monster: listing.Monster
    book: Rulebook

    @property
    def initiative(self) -> int:
        return self.monster.initiative

    @property
    def power(self) -> int:
        return self.monster.power if in_play.has_figure(self.book, "power") else self._attack_bonus

    @cached_property
    def _attack_bonus(self) -> int:
        return in_play.attack_of(self.monster, self.book)

    @cached_property
    def _saves(self) -> dict[str, int]:
        return in_play.saves_of(self.monster, self.book)

    def defence(self, *, missile: bool = False, surprised: bool = False) -> Defence:
        return in_play.defence_of(self.monster, self.book, surprised=surprised)

    def save(self, key: str, modifier: int = 0) -> Check:
        return plain_save(self.book.ruleset.saves[key], self._saves[key], modifier)

    def routines(self, manner: Manner) -> list[Routine]:
        """First all that it does in a round, then each attack by itself."""
        listed = self.monster.attacks
        usual = [attack for attack in listed if not attack.alternative]
        routines = [self._routine(usual, manner)] if len(usual) > 1 else []
        for attack in sorted(listed, key=lambda attack: attack.alternative):
            routines.append(self._routine([attack], manner))
            if attack.count > 1:
                routines.append(
                    self._routine([listing.ListedAttack(attack.bare_name, attack.damage, attack.range)], manner)
                )
        return routines

    def _routine(self, listed: Sequence[listing.ListedAttack], manner: Manner) -> Routine:
        attacks: list[Attack] = []
        for each in listed:
            bonus = self.power if manner.with_power and not each.range else self._attack_bonus
            attack = self.book.attack_rule.apply(
                Attack(each.bare_name, bonus + manner.modifier, each.dice or Expression())
            )
            # A touch that only paralyses does no damage, whatever the least that a blow does.
            attacks += [attack if each.dice else attack._replace(least_damage=0)] * each.count
        name = ", ".join(f"{each.name.removeprefix('or ')} ({each.damage})" for each in listed)
        return Routine(name, tuple(attacks), all(each.range for each in listed))
