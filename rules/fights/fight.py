"""What a fight adds to attacks and saves: the odds of the sides, initiative and morale."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from rules.basics.combat import INITIATIVE_DIE, Attack, AttackOdds, Defence, attack_odds
from rules.basics.dice import Dice, Expression, Pool
from rules.basics.rolls import Rolled
from rules.character.checks import Check
from rules.fights.fighters import Fighter, Routine

MORALE_DICE = TWO_DICE = Expression((Pool(2, 6),))
FEARLESS = 12  # a morale that never breaks


class Squad(NamedTuple):
    """Some fighters with the same figures."""

    fighter: Fighter
    heads: int
    hit_points: int


class SideOdds(NamedTuple):
    heads: int
    hit_points: int
    hit: float  # the chance of one attack, on armour or not
    full: float
    damage: float  # the whole side's mean in a round
    rounds: int | None  # to fell the other side at that rate


def routine_odds(routine: Routine, defence: Defence) -> AttackOdds:
    """The chances of one of its attacks, and the mean damage of them all."""
    each = [(attack_odds(attack, defence), count) for attack, count in Counter(routine.attacks).items()]
    attacks = max(1, len(routine.attacks))
    return AttackOdds(
        sum(odds.armour * count for odds, count in each) / attacks,
        sum(odds.full * count for odds, count in each) / attacks,
        sum(odds.mean_damage * count for odds, count in each),
    )


def side_odds(side: Sequence[Squad], against: Sequence[Squad]) -> SideOdds:
    """Everyone makes their usual attacks, on any opponent with equal chance."""
    opponents = sum(squad.heads for squad in against)
    # Counted by kind first, so that a crowd costs little more than a few.
    blows: Counter[tuple[Attack, bool]] = Counter()
    for squad in side:
        for attack in squad.fighter.usual.attacks:
            blows[attack._replace(name="", working=""), squad.fighter.usual.missile] += squad.heads
    defences: dict[bool, Counter[Defence]] = {missile: Counter() for _, missile in blows}
    for missile, heads in defences.items():
        for squad in against:
            heads[squad.fighter.defence(missile=missile)] += squad.heads
    attacks, hits, full, damage = blows.total(), 0.0, 0.0, 0.0
    for (attack, missile), made in blows.items():
        for defence, facing in defences[missile].items():
            odds, weight = attack_odds(attack, defence), made * facing / opponents
            hits += odds.hit * weight
            full += odds.full * weight
            damage += odds.mean_damage * weight
    return SideOdds(
        sum(squad.heads for squad in side),
        sum(squad.hit_points for squad in side),
        hits / max(1, attacks),
        full / max(1, attacks),
        damage,
        ceil(round(sum(squad.hit_points for squad in against) / damage, 9)) if damage else None,
    )


def roll_initiative(dice: Dice) -> Rolled:
    return Rolled("initiative", "Initiative", str(INITIATIVE_DIE), INITIATIVE_DIE.roll(dice))


def place_in_order(initiative: int, allied: bool, number: int) -> tuple[int, bool, int]:
    """A sorting key: the highest first, on a tie the party's side, and then whoever joined first."""
    return -initiative, not allied, number


def morale_check(morale: int, modifier: int = 0) -> Check:
    modifier = 0 if morale >= FEARLESS else modifier
    working = f"morale {morale} {modifier:+}" if modifier else ""
    return Check("morale", "Morale", MORALE_DICE, morale + modifier, True, working=working)


def morale_checks_due(heads: int, losses: int, hit_points: int, most: int) -> int:
    """So far: at the first loss and at half their number or, for one alone, at half its hit points."""
    if heads == 1:
        return 1 if hit_points * 2 <= most else 0
    return (1 if losses else 0) + (1 if losses * 2 >= heads else 0)


def damage_after_save(damage: int, *, made: bool, halves: bool) -> int:
    if not made:
        return damage
    return damage // 2 if halves else 0
