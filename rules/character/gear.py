"""What gear does: encumbrance, movement, armour and weapons."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rules.basics.combat import Attack, Defence, sneak_attack
from rules.basics.dice import Expression, parse_expression
from rules.basics.errors import RuleError
from rules.basics.figures import Figure, Term, figure
from rules.book.behaviours import Burden, Cover, shield_terms
from rules.book.entries import Armour, Equipment
from rules.book.layers import spelling
from rules.book.rulebook import Rulebook
from rules.character.sheet import Sheet

UNARMED_DAMAGE = "1d2"
WEAPON_DAMAGE = "1d6"  # for a weapon that was listed without any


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
    weight: int | None = None  # of one, in coins; unless given, by the ruleset's lists
    modifiers: Mapping[str, int] = {}  # by the key of a figure, while it is in use
    charges: int = 0  # of the whole line
    worth: int | None = None  # copper that one sells for, if it is a valuable

    @property
    def at_hand(self) -> bool:
        return self.carried and self.quantity > 0

    @property
    def ready(self) -> bool:
        return self.at_hand and self.in_use


FISTS = Gear("Unarmed", kind="unarmed", damage=UNARMED_DAMAGE)


def gear_from(listed: Equipment, name: str = "") -> Gear:
    return Gear(name or listed.name, kind=listed.kind, bulk=listed.bulk, damage=listed.damage, armour=listed.armour)


class Movement(NamedTuple):
    band: str
    exploring: int  # feet a turn
    combat: int  # feet a round
    running: int
    miles: int  # a day


class Load(NamedTuple):
    items: Figure  # what is carried
    points: Figure  # what movement goes by; the same figure where that is weight
    movement: Movement


def worn_armour(sheet: Sheet, gear: Sequence[Gear]) -> tuple[Gear, Armour] | None:
    """Suits do not add up: the one that covers most counts as worn."""
    kinds = sheet.rulebook.armour
    suits = [
        (item, kinds[item.armour]) for item in gear if item.kind == "armour" and item.ready and item.armour in kinds
    ]
    return max(suits, key=lambda suit: suit[1].coverage + suit[0].bonus, default=None)


def held_shield(gear: Sequence[Gear], book: Rulebook | None = None) -> Gear | None:
    """The best, by its own bonus and, with a rulebook, that of its size."""

    def worth(item: Gear) -> int:
        size = book and book.shield(item.shield_size)
        return item.bonus + (size.bonus if size else 0)

    return max((item for item in gear if item.kind == "shield" and item.ready), key=worth, default=None)


def weight_of(book: Rulebook, item: Gear) -> int | None:
    """Of one; None for small gear."""
    if item.weight is not None:
        return item.weight
    if item.kind == "armour" and item.armour in book.armour:
        return book.armour[item.armour].weight
    if item.kind == "shield" and (shield := book.shield(item.shield_size)):
        return shield.weight
    if listed := book.equipment_named(item.name):
        return listed.weight
    return book.numbers["weapon_weight"] if item.kind in ("melee", "missile") else None


def load_of(sheet: Sheet, gear: Sequence[Gear]) -> Load:
    book, worn = sheet.rulebook, worn_armour(sheet, gear)
    burdens = [
        Burden(
            item.name,
            item.quantity,
            "oversized" if item.kind == "shield" else item.bulk,
            weight_of(book, item),
            worn[1] if worn and item is worn[0] else None,
        )
        for item in gear
        if item.at_hand
    ]
    free = [(-path.free_items, f"free for a {path.name}") for path in sheet.levels]
    carried, load = book.load_rule.figures(burdens, book.money.count(sheet.purse), free)
    rows = book.ruleset.movement
    row = next((row for row in reversed(rows) if row.from_load <= load.value), rows[0])
    faster = sheet.terms("movement") if row.exploring else []
    exploring = figure("Movement", row.exploring, *faster, least=0)
    speeds = (speed * exploring.value // (row.exploring or 1) for speed in (row.combat, row.running, row.miles))
    return Load(
        carried, load, Movement(f"{row.band} ({exploring.working})" if faster else row.band, exploring.value, *speeds)
    )


def _cover(sheet: Sheet, gear: Sequence[Gear]) -> Cover:
    book, ruleset = sheet.rulebook, sheet.rulebook.ruleset
    worn, shield = worn_armour(sheet, gear), held_shield(gear, book)
    hit_class = sheet.combat.get("hit_class")
    return Cover(
        hit_class.value if hit_class else ruleset.numbers.hit_class,
        [*([(worn[1].coverage + worn[0].bonus, worn[0].name)] if worn else []), *sheet.terms("armour_class")],
        [*([(worn[1].protection, worn[0].name)] if worn else []), *sheet.terms("protection")],
        sheet.attribute_term(ruleset.evasion),
        *(shield_terms(book.shield(shield.shield_size), shield.name, shield.bonus) if shield else ([], [])),
    )


def armour_figures(sheet: Sheet, gear: Sequence[Gear]) -> dict[str, Figure]:
    """Always `armour_class`; with it whichever the game has of `protection`, `missile` and `surprised`."""
    return sheet.rulebook.armour_rule.figures(_cover(sheet, gear))


def defence_of(sheet: Sheet, gear: Sequence[Gear], *, missile: bool = False, surprised: bool = False) -> Defence:
    """The two situations count only where the ruleset has a figure for them."""
    return sheet.rulebook.armour_rule.defence(_cover(sheet, gear), missile=missile, surprised=surprised)


def weapons_in(gear: Sequence[Gear]) -> list[Gear]:
    """Those at hand, the drawn ones first, and last of all bare hands."""
    weapons = [item for item in gear if item.kind in ("melee", "missile") and item.at_hand]
    return [*sorted(weapons, key=lambda weapon: not weapon.in_use), FISTS]


def figures_to_hit(sheet: Sheet, weapon: Gear) -> dict[str, Figure]:
    """Those that the attacker may choose from, by key."""
    combat = sheet.combat
    usable = {"melee": ("melee", "power"), "missile": ("missile",), "unarmed": ("melee", "power")}[weapon.kind]
    keys = [key for key in usable if key in combat]
    if not keys or (weapon.kind == "melee" and "melee" not in combat):
        keys.insert(0, "attack")
    return {key: combat[key] for key in keys}


def to_hit(sheet: Sheet, weapon: Gear, *others: Term, using: str = "") -> Figure:
    """On the figure whose key is `using`, if the weapon allows it, and else on the best."""
    choices = figures_to_hit(sheet, weapon)
    best = choices.get(using) or max(choices.values(), key=lambda choice: choice.value)
    return figure(best.name, None, *best.terms, (weapon.bonus, weapon.name), *others, signed=True)


def damage_bonus(sheet: Sheet, weapon: Gear) -> Figure:
    might = sheet.attribute_term(sheet.rulebook.ruleset.might if weapon.kind != "missile" else "")
    return figure("Damage", None, might, *sheet.terms("damage"), signed=True)


def damage_of(sheet: Sheet, weapon: Gear) -> Expression:
    dice = parse_expression(weapon.damage or WEAPON_DAMAGE)
    return replace(dice, bonus=dice.bonus + damage_bonus(sheet, weapon).value)


def attack_with(sheet: Sheet, weapon: Gear, *others: Term, using: str = "") -> Attack:
    """`others` are further terms of the bonus, each with its label."""
    bonus = to_hit(sheet, weapon, *others, using=using)
    return sheet.rulebook.attack_rule.apply(
        Attack(weapon.name, bonus.value, damage_of(sheet, weapon), 1, bonus.working)
    )


def sneak_attacks(book: Rulebook) -> dict[str, str]:
    """The ways that a campaign has, by key."""
    return {way.key: way.name for way in book.ruleset.sneak_attacks}


def sneak_attacks_of(sheet: Sheet) -> dict[str, str]:
    """Those that go by a skill are open to all, and the others to whom a class or item gives them."""
    able = sheet.terms("sneak_to_hit") or sheet.terms("sneak_damage")
    return {way.key: way.name for way in sheet.rulebook.ruleset.sneak_attacks if way.to_hit or way.multiplier or able}


def from_hiding(sheet: Sheet, attack: Attack, skill: str = "stealth") -> Attack:
    """`skill` is the key of one of the ruleset's sneak attacks."""
    way = next((way for way in sheet.rulebook.ruleset.sneak_attacks if way.key == skill), None)
    if way is None or skill not in sneak_attacks_of(sheet):
        raise RuleError("This character does not have the skills for that attack.")
    helping = [(sheet.skill(way.to_hit).level, sheet.skill(way.to_hit).skill.name)] if way.to_hit else []
    multiplier = sheet.skill(way.multiplier).level if way.multiplier else 1
    attack = attack._replace(name=f"{attack.name}, {way.name.lower()}")
    for amount, label in (*helping, *sheet.terms("sneak_to_hit")):
        attack = sneak_attack(attack, to_hit=amount, multiplier=1, skill=label)
    return attack._replace(multiplier=max(1, multiplier + sheet.total("sneak_damage")))


def gear_warnings(sheet: Sheet, gear: Sequence[Gear]) -> Iterator[str]:
    """What is in use though a class forbids it. The referee may let it be."""
    book = sheet.rulebook
    for item in gear if any(path.of_class.forbidden or path.of_class.only_weapons for path in sheet.levels) else ():
        listed, suit = book.equipment_named(item.name), book.armour.get(item.armour)
        names = {spelling(name) for name in (item.name, item.kind, listed and listed.name, suit and suit.name) if name}
        for path in sheet.levels if item.ready else ():
            only = set(map(spelling, path.of_class.only_weapons)) if item.kind in ("melee", "missile") else set()
            if names & set(map(spelling, path.of_class.forbidden)) or (only and not names & only):
                yield f"{item.name} is forbidden to the {path.class_name} class."
