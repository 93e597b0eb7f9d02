"""Characters and creatures behind one set of names, so that a fight treats them alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from rules.basics.combat import Attack, Defence
from rules.basics.dice import Expression
from rules.basics.errors import RuleError
from rules.basics.figures import Term, figure
from rules.book.rulebook import Rulebook
from rules.character import gear
from rules.character.checks import Check, plain_save, save_check
from rules.character.sheet import Giver, Sheet
from rules.monsters import in_play, listing


class Routine(NamedTuple):
    """The attacks that someone makes in one round."""

    name: str
    attacks: tuple[Attack, ...]
    missile: bool = False
    riders: tuple[str, ...] = ()  # none, or one for each attack

    @property
    def blows(self) -> list[tuple[Attack, str]]:
        return list(zip(self.attacks, self.riders or [""] * len(self.attacks), strict=True))


class Manner(NamedTuple):
    """How an attack is made."""

    modifier: int = 0
    sneak: str = ""  # the skill behind a character's Sneak Attack
    with_power: bool = False  # a creature's melee, on Power instead of its Attack Modifier
    using: str = ""  # the key of the figure to hit with in melee, where there is a choice
    terms: tuple[Term, ...] = ()  # to hit, for cover, range and the like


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

    @abstractmethod
    def under(self, passing: Sequence[Giver]) -> "Fighter":
        """With the modifiers of a stance and of conditions."""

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

    def under(self, passing: Sequence[Giver]) -> "Adventurer":
        return replace(self, sheet=Sheet(self.sheet.rulebook, self.sheet.tally, self.sheet.day, passing))

    def routines(self, manner: Manner) -> list[Routine]:
        """One for each weapon, the drawn ones first."""
        routines = []
        for weapon in gear.weapons_in(self.items):
            attack = gear.attack_with(
                self.sheet, weapon, (manner.modifier, "modifier"), *manner.terms, using=manner.using
            )
            if manner.sneak:
                attack = gear.from_hiding(self.sheet, attack, manner.sneak)
            routines.append(Routine(f"{weapon.name} ({attack.damage})", (attack,), weapon.kind == "missile"))
        return routines


@dataclass(frozen=True)
class Creature(Fighter):
    monster: listing.Monster
    book: Rulebook
    passing: Sequence[Giver] = ()

    def under(self, passing: Sequence[Giver]) -> "Creature":
        return replace(self, passing=passing)

    def _terms(self, *keys: str) -> list[Term]:
        return [(giver.modifiers[key], giver.name) for giver in self.passing for key in keys if key in giver.modifiers]

    def _total(self, *keys: str) -> int:
        return sum(amount for amount, _ in self._terms(*keys))

    @property
    def initiative(self) -> int:
        return self.monster.initiative + self._total("initiative")

    @property
    def power(self) -> int:
        if in_play.has_figure(self.book, "power"):
            return self.monster.power + self._total("power")
        return self._attack_bonus + self._total("attack", "melee")

    @cached_property
    def _attack_bonus(self) -> int:
        return in_play.attack_of(self.monster, self.book)

    @cached_property
    def _saves(self) -> dict[str, int]:
        return in_play.saves_of(self.monster, self.book)

    def defence(self, *, missile: bool = False, surprised: bool = False) -> Defence:
        own = in_play.defence_of(self.monster, self.book, surprised=surprised)
        armour_class = own.armour_class + self._total("hit_class", "armour_class")
        if not in_play.has_hit_class(self.book):
            return Defence.plain(armour_class)
        hit_class = min(armour_class, own.hit_class + self._total("hit_class"))
        return Defence(hit_class, armour_class, max(0, own.protection + self._total("protection")))

    def save(self, key: str, modifier: int = 0) -> Check:
        return plain_save(self.book.ruleset.saves[key], self._saves[key], modifier + self._total("saves", key))

    def routines(self, manner: Manner) -> list[Routine]:
        """First all that it does in a round, then each attack by itself."""
        listed = self.monster.attacks
        usual = [attack for attack in listed if not attack.alternative]
        routines = [self._routine(usual, manner)] if len(usual) > 1 else []
        for attack in sorted(listed, key=lambda attack: attack.alternative):
            routines.append(self._routine([attack], manner))
            if attack.count > 1:
                routines.append(self._routine([replace(attack, name=attack.bare_name)], manner))
        return routines

    def _routine(self, listed: Sequence[listing.ListedAttack], manner: Manner) -> Routine:
        attacks: list[Attack] = []
        for each in listed:
            terms = [(self._attack_bonus, "its own"), *self._terms("attack", "missile" if each.range else "melee")]
            if (manner.with_power or manner.using == "power") and not each.range:
                terms = [(self.power, "Power")]
            bonus = figure("Attack", None, *terms, (manner.modifier, "modifier"), *manner.terms, signed=True)
            damage = replace(each.dice, bonus=each.dice.bonus + self._total("damage")) if each.dice else Expression()
            working = bonus.working if len(bonus.terms) > 1 else ""
            attack = self.book.attack_rule.apply(Attack(each.bare_name, bonus.value, damage, working=working))
            # A touch that only paralyses does no damage, whatever the least that a blow does.
            attacks += [attack if each.dice else attack._replace(least_damage=0)] * each.count
        name = ", ".join(f"{each.name.removeprefix('or ')} ({each.damage})" for each in listed)
        riders = tuple(each.brings for each in listed for _ in range(each.count))
        return Routine(name, tuple(attacks), all(each.range for each in listed), riders if any(riders) else ())
