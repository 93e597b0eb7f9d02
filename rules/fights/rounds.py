"""Starting a fight, the order, passing the turn, and ending it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from rules.basics.errors import Conflict, RuleError
from rules.character.checks import d6_check, skill_check
from rules.character.procedures import troops_initiative, troops_led
from rules.fights.bout import Bout, Deed, die_of
from rules.fights.fight import roll_initiative
from rules.fights.state import OVER, PREPARED, RUNNING, Band, Combatant, State

# Who may be surprised: nobody, either side on a roll, the side that walks into an ambush, or a side for certain.
Surprise = Literal["", "roll", "ambushed", "ambush", "party", "foes"]
SIDES = {True: "The party", False: "The foes"}
OUT_OF_SIGHT = "That target is not in sight. Choose another."


@dataclass(frozen=True)
class Start:
    day: int = 0
    surprise: Surprise = ""

    def play(self, bout: Bout) -> None:
        if bout.state.clock.stage != PREPARED:
            raise RuleError("This fight has already started.")
        if not bout.state.contested:
            raise RuleError("A fight needs someone standing on each side. Add creatures, or choose the party.")
        bout.set_clock(stage=RUNNING, day=self.day)
        bout.sum_up("The fight starts")
        surprised = [side for side in SIDES if self._surprises(bout, side)]
        if len(surprised) > 1:
            bout.say("Both sides are surprised, so neither gains by it")
        for side in surprised if len(surprised) == 1 else ():
            caught = [each for each in bout.state.in_order if each.place.allied == side]
            for each in caught:
                bout.place(each.number, surprised=True)
            said = f"{SIDES[side]} {'is' if side else 'are'} surprised"
            bout.say(said, f"{said}." if any(not each.hidden for each in caught) else "")
        _open_round(bout)
        _give_turn(bout)

    def _surprises(self, bout: Bout, party: bool) -> bool:
        rules = bout.rulebook.ruleset.fighting
        in_6 = {"roll": rules.surprise, "ambushed" if party else "ambush": rules.ambush}.get(self.surprise)
        if in_6 is None:
            return self.surprise == ("party" if party else "foes")
        check = d6_check("Surprise", 1)._replace(kind="surprise", target=in_6)
        rolled = check.roll(bout.dice, "Surprised", "Alert")
        bout.say(f"{SIDES[party]}: surprise", die=die_of(SIDES[party], rolled))
        return bool(rolled.success)


@dataclass(frozen=True)
class NextTurn:
    def play(self, bout: Bout) -> None:
        bout.require_running()
        pass_turn(bout)
        bout.sum_up(f"The turn passes to {bout.state.acting or 'nobody'}")


@dataclass(frozen=True)
class ThenPass:
    """A deed that ends its doer's turn, if it is their turn."""

    deed: Deed

    def play(self, bout: Bout) -> None:
        self.deed.play(bout)
        if bout.state.clock.acting == self.deed.involved[0]:
            pass_turn(bout)


@dataclass(frozen=True)
class PlayersTurn:
    """A player's deed. It goes just as it would if nobody were hidden, and so gives nobody away."""

    deed: Deed

    def play(self, bout: Bout) -> None:
        bout.require_running()
        clock, doer = bout.state.clock, self.deed.involved[0]
        if not all(number in bout.combatants and bout[number].seen for number in self.deed.involved):
            raise Conflict(OUT_OF_SIGHT)
        if clock.shown_acting != doer:
            raise Conflict(f"It is not {bout[doer]}’s turn.")
        if clock.acting != doer:
            if bout.state.acting:
                _owe_turn(bout, clock.acting)
            if bout[doer].place.acted_in != clock.round:
                pass_turn(bout, past_hidden=True)
        self.deed.play(bout)
        pass_turn(bout, past_hidden=True)


@dataclass(frozen=True)
class End:
    def play(self, bout: Bout) -> None:
        bout.require_running()
        bout.set_clock(stage=OVER)
        bout.sum_up("The fight ends")


@dataclass(frozen=True)
class CloseAccounts:
    """Whoever shares out the XP and loot says so, which can be only once."""

    def play(self, bout: Bout) -> None:
        if bout.state.clock.stage != OVER:
            raise RuleError("End the fight first.")
        if bout.state.clock.awarded:
            raise Conflict("This fight’s XP and loot have been shared out already. Take that back to do it again.")
        bout.set_clock(awarded=True)
        bout.sum_up("XP and loot are shared out")


@dataclass(frozen=True)
class TakePlaces:
    numbers: Collection[int]

    def play(self, bout: Bout) -> None:
        take_places(bout, self.numbers)


@dataclass(frozen=True)
class SetInitiative:
    """It holds for the round where sides roll each round, and otherwise for the fight. Nobody gets a second turn."""

    combatants: Mapping[int, int] = field(default_factory=dict)
    sides: Mapping[bool, int] = field(default_factory=dict)  # the die of the party, or of the foes

    def play(self, bout: Bout) -> None:
        bout.require_running()
        for each in bout.state.in_order:
            if each.place.allied in self.sides:
                die = self.sides[each.place.allied]
                bout.place(each.number, die=die, shift=0, initiative=die)
        for number, initiative in self.combatants.items():
            place = bout[number].place
            bout.place(number, initiative=initiative, shift=place.shift + initiative - place.initiative)
        if acting := bout.state.acting:
            bout.place(acting.number, acted_in=0)
        _give_turn(bout)
        bout.sum_up("The order is changed")


def pass_turn(bout: Bout, *, past_hidden: bool = False) -> None:
    if acting := bout.state.acting:
        _end_turn(bout, acting.number)
    _give_turn(bout, past_hidden=past_hidden)


def take_turn(bout: Bout, number: int) -> None:
    """The round goes on from there."""
    turn, current = bout[number].rank, bout.state.clock.round
    for each in bout.state.in_order:
        bout.place(each.number, acted_in=current if each.rank < turn else 0)
    _begin_turn(bout, number)


def count_earlier_turns(bout: Bout) -> None:
    """A fight from an earlier release knows only whose turn it is."""
    acting, current = bout.state.acting, bout.state.clock.round
    for each in bout.state.in_order if acting and acting.place.acted_in != current else ():
        if acting and each.rank <= acting.rank:
            bout.place(each.number, acted_in=current)


def take_places(bout: Bout, numbers: Collection[int]) -> None:
    """Sets the initiative of those who join, or of everyone as a round begins."""
    state = bout.state
    if state.running and (state.by_side or state.initiative_die):
        _roll_missing_dice(bout, numbers)
    commanders = {number: _commander_of(state, band) for number, band in state.bands.items() if band.place.cohesive}
    for each in map(bout.__getitem__, numbers):
        commander = commanders.get(each.band)
        if state.by_side:
            own = 0
        elif commander and commander.sheet:
            own = troops_initiative(commander.sheet)
        else:
            own = each.fighter.initiative
        if (initiative := own + each.place.die + each.place.shift) != each.place.initiative:
            bout.place(each.number, initiative=initiative)


def _give_turn(bout: Bout, *, past_hidden: bool = False) -> None:
    """To the next who can act, in this round or the one after. Failing that, to nobody."""
    for opens in (False, True):
        if opens:
            _open_round(bout)
        for each in bout.state.in_order:
            if each.place.acted_in == bout.state.clock.round:
                continue
            _begin_turn(bout, each.number)
            if not each.hindrance and not (past_hidden and each.hidden):
                return
            if not each.hindrance:
                _owe_turn(bout, each.number)
            elif each.standing and not each.place.surprised:
                bout.say_of(each, f"is {each.hindrance}, and loses the turn")
            _end_turn(bout, each.number)
    bout.set_clock(acting=0)


def _begin_turn(bout: Bout, number: int) -> None:
    before = bout[number]
    aimed = before.stance.aim if before.stance else before.place.aimed
    bout.place(number, acted_in=bout.state.clock.round, stance="", aimed=aimed, owed=False)
    bout.set_clock(acting=number)


def _end_turn(bout: Bout, number: int) -> None:
    held = bout[number].place.conditions
    if held or bout[number].place.aimed:
        bout.place(number, aimed=0, conditions={key: max(0, rounds - 1) for key, rounds in held.items()})
    for key in sorted(key for key, rounds in held.items() if rounds == 1):
        bout.lift(number, key)


def _owe_turn(bout: Bout, number: int) -> None:
    bout.say(f"{bout.place(number, owed=True)} is passed over, so that players notice nothing. It may still act")


def _open_round(bout: Bout) -> None:
    state = bout.state
    bout.set_clock(round=state.clock.round + 1, shown_acting=0)
    for each in list(bout.combatants.values()):
        if state.by_side:
            bout.place(each.number, die=0, shift=0)
        if each.place.surprised and state.clock.round:
            bout.place(each.number, surprised=False)
    for number in state.bands:
        _keep_cohesion(bout, number)
    take_places(bout, [each.number for each in bout.state.in_order])


def _roll_missing_dice(bout: Bout, numbers: Collection[int]) -> None:
    """One die for each side, or else for each character and each band."""
    state = bout.state

    def sharing(each: Combatant) -> tuple[int, int] | bool:
        return each.place.allied if state.by_side else (each.band, each.character)

    rolled = {sharing(each): each.place.die for each in state.in_order if each.place.die}
    for each in map(bout.__getitem__, numbers):
        if sharing(each) not in rolled:
            who = SIDES[each.place.allied] if state.by_side else each if each.character else each.kind
            die = roll_initiative(bout.dice)
            bout.say(f"{who}: initiative", die=die_of(who, die))
            rolled[sharing(each)] = die.throw.total
        if each.place.die != rolled[sharing(each)]:
            bout.place(each.number, die=rolled[sharing(each)])


def _commander_of(state: State, band: Band) -> Combatant | None:
    """Whoever leads the band, so long as they stand and can lead that many."""
    commander = state.combatants.get(band.place.commander)
    able = commander and commander.standing and commander.sheet
    return commander if commander and able and state.troops_under(commander.number) <= troops_led(able) else None


def _keep_cohesion(bout: Bout, number: int) -> None:
    band, cohesive = bout.bands[number], True
    commander = None if band.place.in_contact else _commander_of(bout.state, band)
    if commander and commander.sheet and any(each.standing for each in bout.state.members_of(number)):
        rolled = skill_check(commander.sheet, "command").roll(bout.dice, "Cohesion holds", "Cohesion is lost")
        cohesive = bool(rolled.success)
        bout.say(f"{commander} commands {band} out of contact: {rolled.outcome.lower()}", die=die_of(commander, rolled))
    bout.place_band(number, cohesive=cohesive)
