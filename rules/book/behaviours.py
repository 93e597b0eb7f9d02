"""What games do in truly different ways. A ruleset picks one of each kind by name, and the rulebook holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from rules.basics.combat import Attack, Defence
from rules.basics.errors import RuleError
from rules.basics.figures import Figure, Term, figure
from rules.basics.words import counted
from rules.book.entries import Armour, CharacterClass, Shield, Skill
from rules.book.ruleset import Ruleset

Cell = TypeVar("Cell")


def at_level(column: Sequence[Cell], level: int) -> Cell:
    """The last entry serves past the end, as for someone whose class has since been cut short."""
    return column[max(1, min(level, len(column))) - 1]


@dataclass(frozen=True)
class OneClass:
    ruleset: Ruleset
    per_character = 1

    def label(self, name: str, level: int) -> str:
        """How a class is named in a figure's working."""
        return f"{name} {level}"


class MixedClasses(OneClass):
    per_character = 20

    def label(self, name: str, level: int) -> str:
        return name


@dataclass(frozen=True)
class SavesByTable:
    ruleset: Ruleset

    def parts(self, key: str, levels: Sequence[tuple[CharacterClass, int]]) -> tuple[int, list[Term]]:
        """A save's base and what the levels add to it."""
        numbers = (at_level(of_class.saves[key], level) for of_class, level in levels)
        return min(numbers, default=self.ruleset.level_0.saves[key]), []


class SavesByFormula(SavesByTable):
    def parts(self, key: str, levels: Sequence[tuple[CharacterClass, int]]) -> tuple[int, list[Term]]:
        role = self.ruleset.save_roles[key]
        better = sum(level for of_class, level in levels if of_class.role == role)
        return self.ruleset.numbers.save_base + (0 if levels else 1), [(-better, role.title())]


class Cover(NamedTuple):
    """All that stands between a character and a blow."""

    hit_class: int
    coverage: list[Term]
    protection: list[Term]
    dodge: Term
    shield: list[Term]
    shield_against_missiles: list[Term]


@dataclass(frozen=True)
class Deflects:
    """An attack reaches AC or misses."""

    ruleset: Ruleset
    # What is asked about a target, and what a suit of armour has, by key and label.
    target_figures = {"armour_class": "AC"}
    armour_columns = {"coverage": "AC bonus"}

    def own_figures(self, terms: Sequence[Term]) -> dict[str, Figure]:
        """Those that need no gear."""
        return {}

    def figures(self, cover: Cover) -> dict[str, Figure]:
        bare, surprise = self.ruleset.numbers.hit_class, self.ruleset.numbers.surprised
        alert = *cover.coverage, cover.dodge
        figures = {"armour_class": figure("Armour Class", bare, *alert, *cover.shield)}
        if any(shield.against_missiles is not None for shield in self.ruleset.shields):
            figures["missile"] = figure("AC against missiles", bare, *alert, *cover.shield_against_missiles)
        if surprise:
            figures["surprised"] = figure("AC when surprised", bare, *cover.coverage, (surprise, "surprised"))
        return figures

    def defence(self, cover: Cover, *, missile: bool, surprised: bool) -> Defence:
        figures = self.figures(cover)
        special = (surprised and figures.get("surprised")) or (missile and figures.get("missile"))
        return Defence.plain((special or figures["armour_class"]).value)

    def of_monster(self, listed: Defence, *, surprised: bool = False) -> Defence:
        numbers, coverage = self.ruleset.numbers, listed.armour_class - listed.hit_class
        return Defence.plain(numbers.hit_class + coverage + (numbers.surprised if surprised else 0))

    def target(self, armour_class: int, hit_class: int | None, protection: int | None) -> Defence:
        return Defence.plain(armour_class)

    def describe(self, armour: Armour) -> str:
        return f"AC bonus {armour.coverage}"


class Protects(Deflects):
    """An attack that reaches Hit Class but not AC hits armour, and Protection comes off the damage."""

    target_figures = {"armour_class": "AC", "hit_class": "Hit Class", "protection": "Protection"}
    armour_columns = {"coverage": "Coverage", "protection": "Protection"}

    def own_figures(self, terms: Sequence[Term]) -> dict[str, Figure]:
        return {"hit_class": figure("Hit Class", self.ruleset.numbers.hit_class, *terms)}

    def figures(self, cover: Cover) -> dict[str, Figure]:
        return {
            "armour_class": figure(
                "Armour Class", None, (cover.hit_class, "Hit Class"), *cover.coverage, *cover.shield
            ),
            "protection": figure("Protection", None, *cover.protection, least=0),
        }

    def defence(self, cover: Cover, *, missile: bool, surprised: bool) -> Defence:
        figures = self.figures(cover._replace(shield=cover.shield_against_missiles) if missile else cover)
        return Defence(cover.hit_class, figures["armour_class"].value, figures["protection"].value)

    def of_monster(self, listed: Defence, *, surprised: bool = False) -> Defence:
        return listed

    def target(self, armour_class: int, hit_class: int | None, protection: int | None) -> Defence:
        hit_class = self.ruleset.numbers.hit_class if hit_class is None else hit_class
        if armour_class < hit_class:
            raise RuleError(
                f"AC is Hit Class plus Coverage, so with AC {armour_class} give a Hit Class under {hit_class}."
            )
        return Defence(hit_class, armour_class, protection or 0)

    def describe(self, armour: Armour) -> str:
        return f"Coverage {armour.coverage}"


class Burden(NamedTuple):
    """A line of gear that is carried."""

    name: str
    quantity: int
    bulk: str
    weight: int | None  # of one; None for small gear
    worn: Armour | None = None  # what one of them is worn as


@dataclass(frozen=True)
class LoadByItems:
    ruleset: Ruleset
    # What tells how heavy an item, a suit of armour and a shield are.
    item_field, armour_field, shield_fields = "bulk", "encumbrance", tuple[str, ...]()

    def figures(self, burdens: Sequence[Burden], coins: int, free: Sequence[Term]) -> tuple[Figure, Figure]:
        """What is carried, and the load that movement goes by."""
        small: list[Term] = []
        heavy = [(each.worn.encumbrance, each.name) for each in burdens if each.worn]
        for each in burdens:
            quantity = each.quantity - (1 if each.worn else 0)
            if each.bulk == "oversized":
                heavy.append((quantity, f"{each.name} (oversized)"))
            elif each.bulk != "none":
                small.append((min(1, quantity) if each.bulk == "bundle" else quantity, each.name))
        if per_item := self.ruleset.numbers.coins_per_item:
            small.append((coins // per_item, f"for {coins:,} coins"))
        items = figure("Items", None, *small, *free, least=0)
        loads = self.ruleset.item_loads
        row = next((row for row in reversed(loads) if row.from_items <= items.value), loads[0])
        return items, figure("Encumbrance", None, (row.points, f"for {items.value} items"), *heavy)

    def describe(self, carried: Figure, load: Figure) -> str:
        return f"{counted(load.value, 'point')}, {counted(carried.value, 'item')}"


class LoadByWeight(LoadByItems):
    item_field, armour_field, shield_fields = "weight", "weight", ("weight",)

    def figures(self, burdens: Sequence[Burden], coins: int, free: Sequence[Term]) -> tuple[Figure, Figure]:
        terms = [(each.weight * each.quantity, each.name) for each in burdens if each.weight]
        if any(each.weight is None for each in burdens):
            terms.append((self.ruleset.numbers.small_gear_weight, "for small gear"))
        weight = figure("Weight in coins", None, *terms, (coins, "in the purse"))
        return weight, weight

    def describe(self, carried: Figure, load: Figure) -> str:
        return f"the weight of {counted(load.value, 'coin')}"


class Feat(NamedTuple):
    name: str
    needed: int
    tries: int


FEATS = {
    "very_easy": Feat("very easy (any of 3)", 1, 3),
    "easy": Feat("easy (any of 2)", 1, 2),
    "ordinary": Feat("ordinary", 1, 1),
    "master": Feat("a master's feat (2 of 2)", 2, 2),
    "legendary": Feat("a legendary feat (3 of 3)", 3, 3),
}


@dataclass(frozen=True)
class SkillChecks:
    """What a check can be besides one roll. Whatever is empty is not offered."""

    feats: Mapping[str, Feat]
    saves_after: Mapping[str, str]  # the ways in which a save may follow it
    options: tuple[str, ...]  # the campaign's settings that bear on it
    fields: tuple[str, ...]  # what a skill has besides the usual
    lends_levels: bool

    def lenders(self, skills: Sequence[Skill]) -> Sequence[Skill]:
        """The skills whose level the referee may let be added to an attack or a save."""
        return skills if self.lends_levels else ()


class Blows(NamedTuple):
    naturals: bool  # a 20 always hits, and a 1 always misses
    least_damage: int

    def apply(self, attack: Attack) -> Attack:
        return attack._replace(naturals=self.naturals, least_damage=self.least_damage)


def shield_terms(shield: Shield | None, name: str, bonus: int) -> tuple[list[Term], list[Term]]:
    """In melee, and against missiles."""
    melee = shield.bonus if shield else 0
    missile = melee if shield is None or shield.against_missiles is None else shield.against_missiles
    return [(melee + bonus, name)], [(missile + bonus, name)]


CLASSES = {"one": OneClass, "mixed": MixedClasses}
SAVES = {"table": SavesByTable, "formula": SavesByFormula}
ARMOUR = {"deflects": Deflects, "protects": Protects}
LOAD = {"items": LoadByItems, "weight": LoadByWeight}
ATTACKS = {"plain": Blows(False, 0), "natural": Blows(True, 1)}
SKILLS = {
    "plain": SkillChecks({}, {}, (), (), lends_levels=False),
    "graded": SkillChecks(
        FEATS,
        {"harder": "Must be made as well", "easier": "Rescues a failure"},
        ("d20_skills", "naturalism", "merged_name", "book_topics"),
        ("hobby",),
        lends_levels=True,
    ),
}
