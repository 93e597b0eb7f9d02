"""What can be pressed on a sheet. A trial states its odds first, and is rolled afterwards."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rules.basics.combat import (
    INITIATIVE_DIE,
    NATURALS,
    RESULTS,
    Attack,
    Defence,
    attack_odds,
    d20_plus,
    grapple,
    grapple_chance,
    roll_damage,
    strike,
)
from rules.basics.dice import Dice, Expression
from rules.basics.errors import RuleError
from rules.basics.figures import Figure
from rules.basics.rolls import Rolled
from rules.book.rulebook import Rulebook
from rules.character.checks import Check


class TrialRolls(NamedTuple):
    own: Sequence[Rolled]
    other: Rolled | None = None  # the save of an observer or a patient


class Trial(NamedTuple):
    title: str
    needs: str  # the dice, and what they must show
    odds: Sequence[tuple[str, float]]  # the outcome that matters most comes first
    notes: Sequence[str]
    roll: Callable[[Dice], TrialRolls]


def check_trial(check: Check, *notes: str, made: str = "", failed: str = "") -> Trial:
    def roll(dice: Dice) -> TrialRolls:
        return TrialRolls([check.roll(dice, made, failed)])

    return Trial(check.label, check.needs, [(made or "Success", check.chance)], [check.working, *notes], roll)


def check_then_save(check: Check, save: Check, *notes: str, rescue: bool) -> Trial:
    """A harder task needs the save as well. With `rescue`, the save is a second chance after a failure."""

    def roll(dice: Dice) -> TrialRolls:
        first = check.roll(dice)
        if first.success == rescue:
            return TrialRolls([first])
        first = first._replace(outcome="Failure, but a save follows" if rescue else "Success, if the save is made")
        return TrialRolls([first, save.roll(dice, f"{check.label} succeeds", f"{check.label} fails")])

    chance = check.chance + (1 - check.chance) * save.chance if rescue else check.chance * save.chance
    odds = [("Success", chance), (f"{check.label} alone", check.chance), (f"{save.label} alone", save.chance)]
    needs = f"{check.needs}, {'or else' if rescue else 'and then'} {save.needs}"
    return Trial(check.label, needs, odds, [*dict.fromkeys([check.working, save.working]), *notes], roll)


def known_target(
    book: Rulebook, armour_class: int | None, hit_class: int | None = None, protection: int | None = None
) -> Defence | None:
    """A target from as much as is known of it. Its Hit Class is a human's unless given."""
    if armour_class is None:
        if protection:
            raise RuleError("Protection counts only on a hit that is under the target's AC, so give the AC too.")
        return None if hit_class is None else Defence.plain(hit_class)
    return book.armour_rule.target(armour_class, hit_class, protection)


def attack_trial(attack: Attack, defence: Defence) -> Trial:
    odds = attack_odds(attack, defence)
    chances = [("Hit", odds.hit)]
    if defence.armour_class > defence.hit_class:
        chances += [("Full damage", odds.full), ("On the armour", odds.armour)]
    notes = [attack.working, f"Damage {_damage(attack)}: {odds.mean_damage:.1f} an attack on average, counting misses."]
    notes += _naturals(attack)
    needs = f"{d20_plus(attack.bonus)} ≥ {defence.hit_class}"
    return Trial(attack.name, needs, chances, notes, lambda dice: TrialRolls(strike(attack, defence, dice).rolls))


def blind_attack(book: Rulebook, attack: Attack) -> Trial:
    """Against a target whose figures only the referee knows. The odds are those against the usual armour."""
    to_hit = d20_plus(attack.bonus)

    def roll(dice: Dice) -> TrialRolls:
        throw = to_hit.roll(dice)
        decided = NATURALS.get(throw.total - attack.bonus) if attack.naturals else None
        outcome = (
            f"{RESULTS[decided]}, whatever the AC" if decided else f"Reaches AC {book.shown_armour_class(throw.total)}"
        )
        dealt, damage = roll_damage(attack, dice)
        unless = f", less {attack.multiplier} for each point of Protection" if attack.multiplier > 1 else ""
        worded = f"{dealt} damage if it hits{unless if 'protection' in book.armour_rule.target_figures else ''}"
        rolled = Rolled("attack", attack.name, str(to_hit), throw, working=attack.working, outcome=outcome)
        return TrialRolls([rolled, damage._replace(outcome=worded)])

    notes = [attack.working, f"Damage {_damage(attack)}.", *_naturals(attack)]
    return Trial(attack.name, str(to_hit), odds_by_armour(book, attack), notes, roll)


def odds_by_armour(book: Rulebook, attack: Attack) -> list[tuple[str, float]]:
    bare = book.numbers["hit_class"]
    suits = [("Unarmoured", bare)]
    suits += [(suit.name, bare + suit.coverage) for suit in book.armour.values() if not suit.retired]
    return [(f"{name}, AC {book.shown_armour_class(ac)}", attack.chance_to_reach(ac)) for name, ac in suits]


def damage_trial(attack: Attack, protection: int = 0) -> Trial:
    mean = attack.mean_damage(protection)

    def roll(dice: Dice) -> TrialRolls:
        return TrialRolls([roll_damage(attack, dice, protection)[1]])

    return Trial(f"{attack.name}: damage", _damage(attack), [], [f"{mean:.1f} on average."], roll)


def _naturals(attack: Attack) -> list[str]:
    return ["A 20 on the die always hits, and a 1 always misses."] if attack.naturals else []


def _damage(attack: Attack) -> str:
    return f"{attack.damage} × {attack.multiplier}" if attack.multiplier != 1 else str(attack.damage)


def initiative_trial(initiative: Figure, modifier: int = 0) -> Trial:
    die = Expression(INITIATIVE_DIE.pools, initiative.value + modifier)

    def roll(dice: Dice) -> TrialRolls:
        return TrialRolls([Rolled("initiative", initiative.name, str(die), die.roll(dice), working=initiative.working)])

    return Trial(initiative.name, str(die), [], [initiative.working], roll)


def grapple_trial(power: Figure, modifier: int, opposing: int) -> Trial:
    """Both sides roll a d20 and add their Power. The higher total wins, and a tie changes nothing."""
    own, theirs = d20_plus(power.value + modifier), d20_plus(opposing)
    wins, losses = grapple_chance(own.bonus, opposing), grapple_chance(opposing, own.bonus)

    def roll(dice: Dice) -> TrialRolls:
        tried, resisted = grapple(own.bonus, opposing, dice)
        opponent = resisted._replace(label="Grapple: the opponent's Power", success=None)
        return TrialRolls([tried._replace(success=None, working=power.working), opponent])

    odds = [("Wins", wins), ("A tie", 1 - wins - losses), ("Loses", losses)]
    return Trial("Grapple", f"{own} > {theirs}", odds, [power.working], roll)


def free_roll(expression: Expression, label: str, dice: Dice) -> Rolled:
    if not expression.pools:
        raise RuleError("That has no dice in it. Write it like 2d6+1.")
    return Rolled("free", label or "Free roll", str(expression), expression.roll(dice))
