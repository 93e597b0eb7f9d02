"""Attacks, in plain numbers, so that they serve characters and monsters alike."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, product, zip_longest
from typing import Literal, NamedTuple

from rules.basics.dice import Dice, Expression, Pool, read_table_throw
from rules.basics.errors import RuleError
from rules.basics.odds import chance_on_d20, chances_of
from rules.basics.rolls import Rolled

Result = Literal["miss", "armour", "full"]

RESULTS: dict[Result, str] = {"miss": "Miss", "armour": "Hits armour", "full": "Hit"}
NATURALS: dict[int, Result] = {1: "miss", 20: "full"}
INITIATIVE_DIE = Expression((Pool(1, 6),))


class Defence(NamedTuple):
    hit_class: int
    armour_class: int
    protection: int = 0

    @classmethod
    def plain(cls, armour_class: int) -> "Defence":
        """As in LotFP, where an attack reaches AC or misses."""
        return cls(armour_class, armour_class)

    def against(self, total: int) -> Result:
        if total < self.hit_class:
            return "miss"
        return "armour" if total < self.armour_class else "full"


class Attack(NamedTuple):
    name: str
    bonus: int
    damage: Expression
    multiplier: int = 1  # the Sneak Attack level
    working: str = ""  # of the bonus
    naturals: bool = False  # a 20 always hits, and a 1 always misses
    least_damage: int = 0
    multiplied_for: str = "striking unseen"

    def chance_to_reach(self, armour_class: int) -> float:
        needed = armour_class - self.bonus
        return chance_on_d20(min(20, max(2, needed)) if self.naturals else needed)

    def dealt(self, rolled: int, protection: int = 0) -> int:
        """Protection comes off first, and what is left is multiplied."""
        return max(self.least_damage, rolled - protection) * self.multiplier

    def mean_damage(self, protection: int = 0) -> float:
        """Of one hit."""
        return (self.least_damage + mean_damage(self.damage, protection + self.least_damage)) * self.multiplier


class AttackOdds(NamedTuple):
    armour: float  # the chance to hit armour only
    full: float
    mean_damage: float  # of one attack, misses included

    @property
    def hit(self) -> float:
        return self.armour + self.full


class TypedDice(NamedTuple):
    """What was rolled at the table. Whatever is blank is rolled here."""

    check: str = ""  # the attack, the check or the save
    amount: str = ""  # the damage or the healing


NOT_TYPED = TypedDice()


class Strike(NamedTuple):
    result: Result
    damage: int
    rolls: list[Rolled]  # the attack and, unless it missed, the damage


def d20_plus(bonus: int) -> Expression:
    return Expression((Pool(1, 20),), bonus)


def typed_for_each(attacks: Sequence[Attack], typed: TypedDice) -> list[TypedDice]:
    """Shares out `14 9 17` and `2 / / 3 4` among a routine's attacks, in order.

    All are checked now, as a refusal that came only while the target stood would tell its hit points.
    """
    if len(attacks) == 1:
        return [typed]
    checks, amounts = _parts(typed.check), _parts(typed.amount)
    if len(amounts) > 1 and "/" not in typed.amount and any(pool.count > 1 for pool in attacks[0].damage.pools):
        raise RuleError("With several attacks, put a / between one's damage dice and the next's, like 3 4 / 7.")
    if (given := max(len(checks), len(amounts))) > len(attacks):
        raise RuleError(f"Those are dice for {given} attacks, and there are {len(attacks)}.")
    shared = []
    for attack, check, amount in zip_longest(attacks, checks, amounts):
        for text, dice in (check, d20_plus(0)), (amount, attack.damage):
            if text and dice.pools:
                read_table_throw(text, dice)
        shared.append(TypedDice(check or "", amount or ""))
    return shared


def _parts(typed: str) -> list[str]:
    if "/" in typed:
        return [part.strip() for part in typed.rstrip("/ ").split("/")]
    return re.findall(r"[^\s,;]+", typed)


def attack_odds(attack: Attack, defence: Defence) -> AttackOdds:
    hit = attack.chance_to_reach(defence.hit_class)
    full = min(hit, attack.chance_to_reach(defence.armour_class))
    mean = full * attack.mean_damage() + (hit - full) * attack.mean_damage(defence.protection)
    return AttackOdds(hit - full, full, mean)


def hit_chances(attack: Attack, defence: Defence) -> dict[int, float]:
    """Of a hit that does each amount of damage, 0 among them. What they leave to 1 is the chance of a miss."""
    odds, chances = attack_odds(attack, defence), defaultdict[int, float](float)
    for rolled, chance in chances_of(attack.damage).items():
        chances[attack.dealt(rolled)] += odds.full * chance
        chances[attack.dealt(rolled, defence.protection)] += odds.armour * chance
    return chances


@lru_cache(maxsize=1024)
def mean_damage(damage: Expression, protection: int = 0) -> float:
    """Exact, with no result under 0. Only the totals that fall short are counted out, so large dice stay cheap."""
    short = protection - damage.least
    if protection >= damage.most:
        return 0.0
    if short <= 0:
        return damage.mean - protection
    chances = [1.0] + [0.0] * (short - 1)  # of each total, from the lowest
    for pool in damage.pools:
        step = abs(pool.sign)
        for _, start in product(range(pool.count), range(min(step, short))):
            sums = [0.0] * pool.sides + list(accumulate(chances[start::step]))
            spans = zip(sums, sums[pool.sides :], strict=False)
            chances[start::step] = [(high - low) / pool.sides for low, high in spans]
    forgiven = sum(chance * (short - above) for above, chance in enumerate(chances))
    return max(0.0, damage.mean - protection + forgiven)


def roll_damage(attack: Attack, dice: Dice, protection: int = 0, typed: str = "") -> tuple[int, Rolled]:
    throw = attack.damage.thrown(dice, typed)
    dealt = attack.dealt(throw.total, protection)
    steps = [f"less {protection} Protection"] if protection else []
    if throw.total - protection < attack.least_damage > 0:
        steps.append(f"a hit does at least {attack.least_damage}")
    if attack.multiplier != 1:
        steps.append(f"× {attack.multiplier} for {attack.multiplied_for}")
    label, working = f"{attack.name}: damage", ", then ".join(steps)
    return dealt, Rolled("damage", label, str(attack.damage), throw, working=working, outcome=f"{dealt} damage")


def strike(attack: Attack, defence: Defence, dice: Dice, typed: TypedDice = NOT_TYPED) -> Strike:
    """The attack's roll shows the Hit Class as its target."""
    if typed.amount:
        attack.damage.thrown(dice, typed.amount)  # A refusal that came only on a hit would tell the target's armour.
    to_hit = d20_plus(attack.bonus)
    throw = to_hit.thrown(dice, typed.check)
    decided = NATURALS.get(throw.total - attack.bonus) if attack.naturals else None
    result = decided or defence.against(throw.total)
    rolled = Rolled(
        "attack",
        attack.name,
        str(to_hit),
        throw,
        target=defence.hit_class,
        success=result != "miss",
        chance=attack.chance_to_reach(defence.hit_class),
        working=attack.working,
        outcome=f"{RESULTS[result]}, on a natural {throw.total - attack.bonus}" if decided else RESULTS[result],
    )
    if result == "miss":
        return Strike(result, 0, [rolled])
    dealt, damage = roll_damage(attack, dice, defence.protection if result == "armour" else 0, typed.amount)
    return Strike(result, dealt, [rolled, damage])


def sneak_attack(attack: Attack, *, to_hit: int, multiplier: int, skill: str) -> Attack:
    """`to_hit` is the level of `skill`: Stealth from behind, or Deception for a sucker punch."""
    working = f"{attack.working or f'{attack.bonus:+}'}, {to_hit:+} {skill}" if to_hit else attack.working
    return attack._replace(bonus=attack.bonus + to_hit, multiplier=max(1, multiplier), working=working)


def grapple(power: int, against: int, dice: Dice, typed: str = "") -> tuple[Rolled, Rolled]:
    """The roll of whoever tries, and that of whoever resists."""
    tried, resisted = d20_plus(power).thrown(dice, typed), d20_plus(against).roll(dice)
    won = tried.total > resisted.total
    outcome = "Wins" if won else "A tie" if tried.total == resisted.total else "Loses"
    chance = grapple_chance(power, against)
    return (
        Rolled("attack", "Grapple", str(d20_plus(power)), tried, success=won, chance=chance, outcome=outcome),
        Rolled("attack", "Resisting a grapple", str(d20_plus(against)), resisted, success=not won),
    )


def grapple_chance(power: int, against: int) -> float:
    """Both roll a d20 and add Power. A tie changes nothing."""
    return sum(chance_on_d20(face + against - power + 1) for face in range(1, 21)) / 20
