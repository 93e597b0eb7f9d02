"""A fight is a pure function: a state, an action and dice give the next state and what happened."""

from collections import defaultdict
from string import ascii_uppercase

from rules.basics.dice import Dice
from rules.fights.bout import Action, Bout, Event
from rules.fights.rounds import count_earlier_turns
from rules.fights.state import State


def step(state: State, action: Action, dice: Dice) -> tuple[State, list[Event]]:
    """`state` is left as it was. A `RuleError` means that nothing happened."""
    bout = Bout(state, dice)
    count_earlier_turns(bout)
    action.play(bout)
    settle(bout)
    return bout.state, bout.events


def settle(bout: Bout) -> None:
    """What follows from any action: names, holds that have lapsed, and the turn as players see it."""
    meet_creatures(bout)
    for each in list(bout.combatants.values()):
        holder = bout.combatants.get(each.place.held_by)
        if each.place.held_by and (each.place.gone or not (holder and holder.standing)):
            bout.place(each.number, held_by=0)
    if (shown := _shown_acting(bout.state)) != bout.state.clock.shown_acting:
        bout.set_clock(shown_acting=shown)


def meet_creatures(bout: Bout) -> None:
    """Numbers go by the order of meeting, as a gap in them would betray someone hidden."""
    namesakes = defaultdict(list)
    for each in bout.combatants.values():
        if each.band and each.present:
            namesakes[each.kind].append(each)
    for creatures in namesakes.values():
        known = sum(each.place.met for each in creatures)
        coming = [each for each in creatures if not each.place.met and not each.place.hidden]
        for number, each in enumerate(coming, known + 1):
            bout.place(each.number, mark=str(number) if known + len(coming) > 1 else "")
        for index, each in enumerate(creatures):
            if each.place.hidden and not each.place.met:
                letters = ascii_uppercase[index % 26] * (index // 26 + 1)
                bout.place(each.number, mark=letters if len(creatures) > 1 else "")
    for each in list(bout.combatants.values()) if bout.state.running else ():
        if not (each.place.met or each.place.hidden or each.place.gone):
            bout.place(each.number, met=True)


def _shown_acting(state: State) -> int:
    """While a hidden combatant acts, players go on seeing the turn of the one before or, failing that, after."""
    acting, before = state.acting, state.combatants.get(state.clock.shown_acting)
    if not state.running:
        return 0
    if acting and acting.seen:
        return acting.number
    if before and before.seen and before.place.acted_in == state.clock.round:
        return before.number
    waiting = (each for each in state.in_order if each.place.acted_in != state.clock.round)
    return next((each.number for each in waiting if each.seen and not each.hindrance), 0)
