"""A simulated fight: everyone makes their usual attacks on a standing opponent picked at random.

Morale is checked when it is due, a band that breaks flees, and it ends when a side has nobody standing.
"""

from contextlib import suppress
from dataclasses import replace
from math import sqrt
from typing import NamedTuple

from rules.basics.dice import Dice, RandomDice
from rules.basics.errors import RuleError
from rules.fights.bout import Action
from rules.fights.deeds import Strike
from rules.fights.effects import Effect, read_rider
from rules.fights.joining import Move, SetRiders
from rules.fights.nerve import CheckMorale
from rules.fights.rounds import NextTurn, Start
from rules.fights.state import Clock, Place, State
from rules.fights.step import step

MAX_RUNS = 100_000
LONGEST = 100  # rounds, after which a fight counts as not won


class Survival(NamedTuple):
    """Chances, by `runs` fights. Down and dead are of the party's characters."""

    party_wins: float
    any_down: float
    any_dead: float
    mean_rounds: float
    runs: int

    @property
    def error(self) -> float:
        """Nineteen times in twenty, each true chance lies within this of its estimate."""
        return max(3 / self.runs, *(1.96 * sqrt(chance * (1 - chance) / self.runs) for chance in self[:3]))


class Result(NamedTuple):
    won: bool
    down: bool
    dead: bool
    rounds: int


def plain_rider(state: State, text: str) -> str:
    """Its damage and death, without any condition."""
    effect = Effect()
    with suppress(RuleError):
        effect = read_rider(state.rulebook, text) if text else effect
    damage = effect.damage and f"{effect.damage} damage{', halved' if effect.halves else ''}"
    fate = " and ".join(filter(None, (damage, "death" if effect.death else "")))
    return f"{effect.save} save or {fate}" if effect.save and fate else fate


def as_usual(state: State) -> State:
    """About to start, with those who stand now, and without what a simulated fight leaves out."""
    combatants, bands = {}, {}
    for number, each in state.combatants.items():
        place, fled = each.place, each.band and state.bands[each.band].place.broken
        plain = Place(place.allied, met=True, hit_points=place.hit_points, max_hit_points=place.max_hit_points)
        if each.present and (each.band or each.standing):
            combatants[number] = replace(each, place=replace(plain, gone=place.gone or bool(fled)))
    for number, band in state.bands.items():
        answered = state.morale_checks_due(number)
        bands[number] = replace(band, place=replace(band.place, commander=0, morale_checks=answered))
    usual = replace(state, clock=Clock(), combatants=combatants, bands=bands)
    for number, band in bands.items():
        if any(riders := [each.brings for each in band.place.figures.attacks]):
            usual, _ = step(usual, SetRiders(number, [plain_rider(state, each) for each in riders]), RandomDice(0))
    if not usual.contested:
        raise RuleError("A fight needs someone standing on each side.")
    return usual


def play_through(state: State, dice: Dice) -> Result:
    """One fight by `step`, from a state that is `as_usual`. The sampler is held to this."""

    def play(action: Action) -> None:
        nonlocal state
        state, _ = step(state, action, dice)

    play(Start())
    while state.acting and state.clock.round <= LONGEST:
        targets = [each for each in state.targets_of(state.acting) if each.standing]
        target = targets[dice.roll(1, len(targets))[0] - 1]
        if state.acting.fighter.usual.attacks:
            play(Strike(state.acting.number, target.number))
        if target.band and state.morale_is_due(target.band):
            play(CheckMorale(target.band, state.bands[target.band].place.figures.morale))
            if state.bands[target.band].place.broken:
                play(Move([each.number for each in state.members_of(target.band)], "leave"))
        if not state.contested:
            break
        play(NextTurn())
    party = [each for each in state.combatants.values() if each.character and each.place.allied]
    return Result(
        not any(each.standing and not each.place.allied for each in state.combatants.values()),
        any(each.fallen for each in party),
        any(each.condition == "dead" for each in party),
        min(LONGEST, state.clock.round),
    )
