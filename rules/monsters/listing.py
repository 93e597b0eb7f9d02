"""A monster's figures, either final (compact) or as offsets over a range of Hit Dice (generic)."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from rules.basics.dice import Dice, Expression, parse_expression
from rules.basics.errors import RuleError
from rules.basics.rolls import Rolled
from rules.monsters.averages import HIGHEST_HD, QUALITIES, Average, Averages, check_hd, hit_dice

HIT_CLASS_BY_SIZE = {
    "tiny": 16,
    "small": 14,
    "man": 12,
    "ogre": 10,
    "elephant or giant": 8,
    "whale or dragon": 6,
    "colossal": 4,
}
MAN_SIZED = HIT_CLASS_BY_SIZE["man"]
# Each save's key, and its label in a stat block, in the order in which they are written.
SAVE_LABELS = {"reflexes": "Ref", "fortitude": "For", "will": "Will", "wits": "Wits", "mind": "Mind"}

NO_RIDER = "none"  # where the referee has turned a suggested one down

MAX_NAME = 100
MAX_PHRASE = 200
MAX_NOTES = 20_000
MAX_ATTACKS = 20
MAX_FIGURE = 999
MAX_HIT_POINTS = 9999

_OFFSETS = sorted(range(-20, 21), key=abs)
_OFFSET = re.compile(r"[+-][0-9]{1,3}")
_LEADING_DICE = re.compile(
    r"[0-9]*d[0-9]+(?: ?[x×*] ?[1-9]0{1,3}(?![0-9]))?(?: ?[+-] ?[0-9]*d?[0-9]+(?![0-9]| ?point))*"
    r"|[0-9]+(?=$| ?\+| \()"
)
_PREFIX = re.compile(r"^(?:or )?(?:[0-9]{1,2} ?[×x] )?", re.IGNORECASE)
_COUNT = re.compile(r"(?:or )?([0-9]{1,2}) ?[×x] ", re.IGNORECASE)


@dataclass(frozen=True)
class ListedAttack:
    """The name may begin with `2 ×` for an attack made twice, and with `or` for one made instead."""

    name: str
    damage: str
    range: str = ""
    rider: str = ""  # what a hit brings besides, as `rules.fights.effects` reads it

    def __post_init__(self) -> None:
        if max(len(self.name), len(self.damage), len(self.range), len(self.rider)) > MAX_PHRASE:
            raise RuleError(f"An attack's name, damage, range and rider have at most {MAX_PHRASE} characters each.")
        if self.name.lower().startswith("notes:"):
            raise RuleError("An attack's name cannot begin with “Notes:”, which closes a stat block.")
        _ = self.dice  # Refuses dice past the limits now, and not in the middle of a fight.

    @property
    def count(self) -> int:
        found = _COUNT.match(self.name)
        return max(1, int(found[1])) if found else 1

    @property
    def bare_name(self) -> str:
        return _PREFIX.sub("", self.name) or self.name

    @property
    def brings(self) -> str:
        return "" if self.rider.casefold() == NO_RIDER else self.rider

    @property
    def alternative(self) -> bool:
        return self.name.lower().startswith("or ")

    @property
    def offset(self) -> int | None:
        return int(self.damage) if _OFFSET.fullmatch(self.damage) else None

    @property
    def dice(self) -> Expression | None:
        """What is rolled of damage such as `1d6 + poison`. Damage such as `paralysis` has no dice."""
        found = _LEADING_DICE.match(self.damage.lower())
        return parse_expression(found[0]) if found else None

    def at(self, hd: int, averages: Averages) -> "ListedAttack":
        return self if self.offset is None else replace(self, damage=averages.at(hd + self.offset).damage)


@dataclass(frozen=True)
class Monster:
    """In a generic listing `hp` is None, and Initiative, AM and PM are offsets to the Hit Dice."""

    name: str
    hd_low: int
    hd_high: int
    hp: int | None = None
    hp_modifier: int = 0
    morale: int | None = None
    move: str = ""
    hc: int = MAN_SIZED
    ac: int = MAN_SIZED
    protection: int = 0
    shield: str = ""
    initiative: int = 0
    attack: int = 0
    power: int = 0
    saves: Mapping[str, int | str] = field(default_factory=lambda: dict.fromkeys(SAVE_LABELS, "average"))
    attacks: tuple[ListedAttack, ...] = ()
    notes: str = ""
    armed: bool | None = None
    reach: str = ""
    # Typed over what a game's tables give: `attack`, and `save_` with the key of a save.
    overrides: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_hd(self.hd_low)
        check_hd(self.hd_high)
        if self.hd_low > self.hd_high:
            raise RuleError(f"Hit Dice run upwards, not from {self.hd_low} to {self.hd_high}.")
        if self.ac < self.hc:
            raise RuleError(f"AC is HC plus Coverage, so AC {self.ac} cannot be under HC {self.hc}.")
        if self.hp is not None and not 1 <= self.hp <= MAX_HIT_POINTS:
            raise RuleError(f"A monster has from 1 to {MAX_HIT_POINTS:,} hit points, not {self.hp:,}.")
        if self.protection < 0:
            raise RuleError(f"Protection cannot be {self.protection}: it is 0 or more.")
        numbers = [self.hp_modifier, self.morale or 0, self.hc, self.ac, self.protection]
        if not all(isinstance(figure, int) for figure in self.overrides.values()):
            raise RuleError("A figure that is typed over is a whole number.")
        numbers += [self.initiative, self.attack, self.power, *self.overrides.values()]
        for save in self.saves.values():
            if isinstance(save, int):
                numbers.append(save)
            elif save not in QUALITIES or not self.generic:
                raise RuleError("A save is a number or, in a listing that scales, good, average or poor.")
        if max(map(abs, numbers)) > MAX_FIGURE:
            raise RuleError(f"A monster's figures run up to {MAX_FIGURE}.")
        if len(self.attacks) > MAX_ATTACKS:
            raise RuleError(f"A monster has at most {MAX_ATTACKS} attacks.")
        for part, text, limit in (
            ("A name has", self.name, MAX_NAME),
            ("Move has", self.move, MAX_PHRASE),
            ("A shield's size has", self.shield, MAX_PHRASE),
            ("Reach has", self.reach, MAX_PHRASE),
            ("Notes have", self.notes, MAX_NOTES),
        ):
            if len(text) > limit:
                raise RuleError(f"{part} at most {limit:,} characters.")

    @property
    def generic(self) -> bool:
        return self.hp is None

    @property
    def coverage(self) -> int:
        return self.ac - self.hc

    @property
    def hd_span(self) -> str:
        return str(self.hd_low) if self.hd_low == self.hd_high else f"{self.hd_low} to {self.hd_high}"

    @property
    def size(self) -> str:
        return next((size for size, hc in HIT_CLASS_BY_SIZE.items() if hc == self.hc), "")

    def at(self, hd: int, averages: Averages) -> "Monster":
        """One creature with final figures. A compact listing already is one."""
        if not self.generic:
            return self
        check_hd(hd)
        return replace(
            self,
            hd_low=hd,
            hd_high=hd,
            hp=averages.hit_points(hd, self.hp_modifier),
            initiative=averages.at(hd + self.initiative).initiative,
            attack=averages.at(hd + self.attack).modifier,
            power=averages.at(hd + self.power).modifier,
            saves={
                key: save if isinstance(save, int) else averages.at(hd).saves[save] for key, save in self.saves.items()
            },
            attacks=tuple(attack.at(hd, averages) for attack in self.attacks),
        )

    def generalised(self, averages: Averages) -> "Monster":
        """A generic listing around this creature, with offsets that come nearest to its own figures."""
        hd = self.hd_low

        def offset(figure: float, of_row: Callable[[Average], float]) -> int:
            return min(_OFFSETS, key=lambda step: abs(of_row(averages.at(hd + step)) - figure))

        def scaling(attack: ListedAttack) -> ListedAttack:
            if attack.dice is None or str(attack.dice) != attack.damage:
                return attack
            step = offset(attack.dice.mean, lambda row: parse_expression(row.damage).mean)
            return replace(attack, damage=f"{step:+}")

        usual = averages.at(hd).saves
        return replace(
            self,
            hp=None,
            overrides={},
            hd_low=max(min(hd, 1), hd - 2),
            hd_high=min(HIGHEST_HD, hd + 3),
            initiative=offset(self.initiative, lambda row: row.initiative),
            attack=offset(self.attack, lambda row: row.modifier),
            power=offset(self.power, lambda row: row.modifier),
            saves={key: quality_nearest(int(save), usual) for key, save in self.saves.items()},
            attacks=tuple(map(scaling, self.attacks)),
        )

    def roll_hit_points(self, dice: Dice) -> Rolled:
        expression = hit_dice(self.hd_low, self.hp_modifier)
        throw = expression.roll(dice)
        return Rolled("hit_die", "Hit points", str(expression), replace(throw, total=max(1, throw.total)))

    def to_json(self) -> dict[str, Any]:
        stored = {**vars(self), "saves": dict(self.saves), "attacks": [asdict(each) for each in self.attacks]}
        # So that it equals the same listing from an earlier release.
        if not self.overrides:
            del stored["overrides"]
        for attack in stored["attacks"]:
            if not attack["rider"]:
                del attack["rider"]
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Monster":
        # PostgreSQL does not keep the order of an object's keys.
        saves = {key: stored["saves"][key] for key in SAVE_LABELS}
        return cls(**{**stored, "saves": saves, "attacks": tuple(ListedAttack(**each) for each in stored["attacks"])})


def quality_nearest(save: int, usual: Mapping[str, int]) -> str:
    return min(("average", "good", "poor"), key=lambda quality: abs(usual[quality] - save))


def protection_for(coverage: int) -> int:
    """Half the Coverage, rounded up."""
    return (coverage + 1) // 2
