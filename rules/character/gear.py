"""What gear does: encumbrance, movement, armour and weapons."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.basics.combat import Attack, Defence, sneak_attack
from rules.basics.dice import parse_expression
from rules.basics.errors import RuleError
from rules.basics.figures import Figure, figure
from rules.basics.money import GOLD, SILVER
from rules.book.rulebook import Armour, Rulebook, row_from
from rules.character.sheet import Sheet

UNARMED_DAMAGE = "1d2"
WEAPON_DAMAGE = "1d6"  # for a weapon that was listed without any
SURPRISE = -2

BANDS = {
    "unencumbered": "Unencumbered",
    "light": "Lightly encumbered",
    "heavy": "Heavily encumbered",
    "severe": "Severely encumbered",
    "over": "Overencumbered",
}


class Gear(NamedTuple):
    name: str
    quantity: int = 1
    kind: str = "gear"  # or melee, missile, armour, shield
    bulk: str = "normal"  # or bundle, oversized, none
    carried: bool = True
    in_use: bool = True
    damage: str = ""
    armour: str = ""  # a key in the armour list
    shield_size: str = ""
    bonus: int = 0  # to hit for a weapon; to AC for armour or a shield
    id: int = 0

    @property
    def at_hand(self) -> bool:
        return self.carried and self.quantity > 0

    @property
    def ready(self) -> bool:
        return self.at_hand and self.in_use


FISTS = Gear("Unarmed", kind="unarmed", damage=UNARMED_DAMAGE)


class Movement(NamedTuple):
    band: str
    exploring: int  # feet a turn
    combat: int  # feet a round
    running: int
    miles: int  # a day


class Load(NamedTuple):
    items: Figure
    points: Figure
    movement: Movement


def worn_armour(sheet: Sheet, gear: Sequence[Gear]) -> tuple[Gear, Armour] | None:
    """Suits do not add up: the one that covers most counts as worn."""
    kinds = sheet.rulebook.armour
    suits = [
        (item, kinds[item.armour]) for item in gear if item.kind == "armour" and item.ready and item.armour in kinds
    ]
    return max(suits, key=lambda suit: suit[1].coverage + suit[0].bonus, default=None)


def held_shield(gear: Sequence[Gear]) -> Gear | None:
    shields = (item for item in gear if item.kind == "shield" and item.ready)
    return max(shields, key=lambda shield: shield.bonus, default=None)


def coins_in(purse: int) -> int:
    """A purse is carried in as few coins as make it up."""
    gold, rest = divmod(max(0, purse), GOLD)
    return gold + sum(divmod(rest, SILVER))


def load_of(sheet: Sheet, gear: Sequence[Gear]) -> Load:
    book = sheet.rulebook
    worn = worn_armour(sheet, gear)
    counted: list[tuple[int, str]] = []
    heavy = [(worn[1].encumbrance, worn[0].name)] if worn else []
    for item in gear:
        quantity = item.quantity - (worn is not None and item is worn[0])
        if not item.carried or not quantity:
            continue
        if item.bulk == "oversized" or item.kind == "shield":
            heavy.append((quantity, f"{item.name} (oversized)"))
        elif item.bulk != "none":
            counted.append((1 if item.bulk == "bundle" else quantity, item.name))
    coins, per_item = coins_in(sheet.purse), book.numbers["coins_per_item"]
    if per_item > 0:
        counted.append((coins // per_item, f"for {coins:,} coins"))
    counted += [(-path.free_items, f"free for a {path.name}") for path in sheet.levels]
    items = figure("Items", None, *counted, least=0)
    for_items = int(row_from(book.tables["item_loads"], "from_items", items.value)["points"])
    points = figure("Encumbrance", None, (for_items, f"for {items.value} items"), *heavy)
    row = row_from(book.tables["movement"], "min_points", points.value)
    speeds = (int(row[column]) for column in ("explore_ft_turn", "combat_ft_round", "run_ft_round", "miles_day"))
    return Load(items, points, Movement(BANDS.get(row["band"], row["band"]), *speeds))


def armour_figures(sheet: Sheet, gear: Sequence[Gear]) -> dict[str, Figure]:
    """Always `armour_class`; with it `protection` where armour protects, or else `missile` and `surprised`."""
    ruleset, numbers = sheet.rulebook.ruleset, sheet.rulebook.numbers
    worn, shield = worn_armour(sheet, gear), held_shield(gear)
    covered = [sheet.correction("armour_class")]
    if worn:
        covered.insert(0, (worn[1].coverage + worn[0].bonus, worn[0].name))
    if ruleset.armour_protects:
        protected = [(worn[1].protection, worn[0].name)] if worn else []
        return {
            "armour_class": figure("Armour Class", None, (sheet.combat["hit_class"].value, "Hit Class"), *covered),
            "protection": figure("Protection", None, *protected, sheet.correction("protection"), least=0),
        }

    def alert(name: str, shield_number: str) -> Figure:
        dodge = (sheet.modifier(ruleset.evasion), ruleset.attributes[ruleset.evasion])
        shielded = [(numbers[shield_number] + shield.bonus, shield.name)] if shield else []
        return figure(name, numbers["hit_class"], *covered, dodge, *shielded)

    return {
        "armour_class": alert("Armour Class", "shield_melee"),
        "missile": alert("AC against missiles", "shield_missile"),
        "surprised": figure("AC when surprised", numbers["hit_class"], *covered, (SURPRISE, "surprised")),
    }


def defence_of(sheet: Sheet, gear: Sequence[Gear], *, missile: bool = False, surprised: bool = False) -> Defence:
    """The two situations count only where the ruleset has a figure for them."""
    figures = armour_figures(sheet, gear)
    if sheet.rulebook.ruleset.armour_protects:
        return Defence(sheet.combat["hit_class"].value, figures["armour_class"].value, figures["protection"].value)
    return Defence.plain(figures["surprised" if surprised else "missile" if missile else "armour_class"].value)


def weapons_in(gear: Sequence[Gear]) -> list[Gear]:
    """Those at hand, the drawn ones first, and last of all bare hands."""
    weapons = [item for item in gear if item.kind in ("melee", "missile") and item.at_hand]
    return [*sorted(weapons, key=lambda weapon: not weapon.in_use), FISTS]


def to_hit(sheet: Sheet, weapon: Gear, *others: tuple[int, str]) -> Figure:
    """In melee, the better of the figures that the attacker may choose from."""
    combat = sheet.combat
    usable = {"melee": ("melee", "power"), "missile": ("missile",), "unarmed": ("melee", "power")}[weapon.kind]
    choices = [combat[key] for key in usable if key in combat]
    if not choices or (weapon.kind == "melee" and "melee" not in combat):
        choices.insert(0, combat["attack"])
    best = max(choices, key=lambda choice: choice.value)
    return figure(best.name, None, *best.terms, (weapon.bonus, weapon.name), *others, signed=True)


def attack_with(sheet: Sheet, weapon: Gear, *others: tuple[int, str]) -> Attack:
    """`others` are further terms of the bonus, each with its label."""
    bonus = to_hit(sheet, weapon, *others)
    return Attack(weapon.name, bonus.value, parse_expression(weapon.damage or WEAPON_DAMAGE), 1, bonus.working)


def sneak_attacks(book: Rulebook) -> dict[str, str]:
    """The ways that a campaign has, by the skill that helps."""
    ways = {"stealth": "From behind", "deception": "Sucker punch"} if "sneak_attack" in book.skills else {}
    return {skill: way for skill, way in ways.items() if skill in book.skills}


def from_hiding(sheet: Sheet, attack: Attack, skill: str = "stealth") -> Attack:
    """A Sneak Attack: `skill` is Stealth from behind, or Deception for a sucker punch. LotFP only multiplies."""
    if not (way := sneak_attacks(sheet.rulebook).get(skill)):
        raise RuleError("This campaign does not have the skills for that attack.")
    helping = sheet.skill(skill)
    return sneak_attack(
        attack._replace(name=f"{attack.name}, {way.lower()}"),
        to_hit=helping.level if sheet.rulebook.ruleset.skill_variants else 0,
        multiplier=sheet.skill("sneak_attack").level,
        skill=helping.skill.name,
    )
