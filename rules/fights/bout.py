"""What actions are written with: a working copy of a state, and the events so far."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from rules.basics.dice import Dice, Expression
from rules.basics.errors import RuleError
from rules.basics.rolls import Rolled
from rules.basics.words import counted
from rules.character import health
from rules.character.facts import Change
from rules.character.spells import Prepared
from rules.fights.fighters import Adventurer
from rules.fights.state import MAX_ROUNDS, OVER, PREPARED, Combatant, State

REFEREE = "The referee"


class Die(NamedTuple):
    """A roll for the dice log. Only a character's is in the open, as a creature's would give its figures away."""

    rolled: Rolled
    who: str
    combatant: int = 0  # if it is a character's
    secret: bool = True


class Said(NamedTuple):
    """A line of the log: `text` for the referee, and `told` for players, who get no line if it is empty."""

    text: str
    told: str = ""
    doer: int = 0
    target: int = 0
    die: Die | None = None


class Changed(NamedTuple):
    """For a character's sheet. Players read the reason there."""

    combatant: int
    changes: Sequence[Change]
    reason: str


class Spent(NamedTuple):
    combatant: int
    spell: Prepared


class Summary(NamedTuple):
    text: str


Event = Said | Changed | Spent | Summary


def die_of(who: Combatant | str, rolled: Rolled) -> Die:
    if isinstance(who, Combatant) and who.character:
        return Die(rolled, str(who), who.number, who.place.hidden or (who.npc and not who.place.allied))
    return Die(rolled, str(who))


class Bout:
    def __init__(self, state: State, dice: Dice) -> None:
        self.combatants, self.bands = dict(state.combatants), dict(state.bands)
        self.state = replace(state, combatants=self.combatants, bands=self.bands)
        self.dice, self.rulebook = dice, state.rulebook
        self.events: list[Event] = []

    def __getitem__(self, number: int) -> Combatant:
        return self.state.combatant(number)

    def require_running(self) -> None:
        if not self.state.running:
            raise RuleError("This fight is over." if self.state.clock.stage == OVER else "Start the fight first.")

    def require_open(self) -> None:
        if self.state.clock.stage != PREPARED:
            self.require_running()

    def doer(self, number: int) -> Combatant:
        """Someone who is about to act."""
        self.require_running()
        if hindrance := self[number].hindrance:
            raise RuleError(f"{self[number]} is {hindrance}, and cannot fight.")
        return self.place(number, owed=False)

    def place(self, number: int, **changes: object) -> Combatant:
        self.combatants[number] = self[number].placed(**changes)
        return self.combatants[number]

    def place_band(self, number: int, **changes: object) -> None:
        band = self.state.band(number)
        self.bands[number] = replace(band, place=replace(band.place, **changes))  # type: ignore[arg-type]

    def set_clock(self, **changes: object) -> None:
        self.state = replace(self.state, clock=replace(self.state.clock, **changes))  # type: ignore[arg-type]

    def sum_up(self, text: str) -> None:
        self.events.append(Summary(text))

    def say(self, text: str, told: str = "", *, doer: int = 0, target: int = 0, die: Die | None = None) -> None:
        """Players hear nothing of an encounter that has not started."""
        self.events.append(Said(text, told[:1].upper() + told[1:] if self.state.running else "", doer, target, die))

    def say_of(self, who: Combatant, did: str, die: Die | None = None) -> None:
        """What players hear too, if they can see who did it."""
        self.say(f"{who} {did}", f"{who} {did}." if who.seen else "", doer=who.number, die=die)

    def amount(self, dice: Expression, label: str, who: Combatant | str = REFEREE, typed: str = "") -> int:
        throw = dice.thrown(self.dice, typed)
        if dice.pools:
            self.say(label, die=die_of(who, Rolled("damage", label, str(dice), throw)))
        return max(0, throw.total)

    def record(self, number: int, changes: Sequence[Change], reason: str) -> None:
        """On a character's sheet, telling of any change in hit points."""
        before = self[number]
        if changes and isinstance(before.plain, Adventurer):
            self.events.append(Changed(number, changes, reason))
            after = replace(before.plain, sheet=before.plain.sheet.after(changes))
            self.combatants[number] = replace(before, plain=after)
            if (before.hit_points, before.condition) != (self[number].hit_points, self[number].condition):
                self._after_wound(before)

    def wound(self, number: int, damage: int, cause: str) -> None:
        """Negative damage heals."""
        before = self[number]
        if before.sheet:
            self.record(number, health.wound(before.sheet, damage), cause)
        else:
            self.place(number, hit_points=max(0, min(before.max_hit_points, before.hit_points - damage)))
            self._after_wound(before)

    def kill(self, number: int, cause: str) -> None:
        if sheet := self[number].sheet:
            self.record(number, health.die(sheet), cause)
        else:
            self.wound(number, self[number].hit_points, cause)

    def impose(self, number: int, key: str, rounds: int) -> None:
        """A condition that is there already lasts for the longer time. At 0 rounds, it lasts until it is lifted."""
        bearer, name = self[number], self.rulebook.conditions[key].name.lower()
        # The turn in which it comes does not count.
        left = min(MAX_ROUNDS, rounds + 1 if rounds and bearer is self.state.acting else rounds)
        held = bearer.place.conditions.get(key, left)
        self.place(number, conditions=bearer.place.conditions | {key: max(held, left) if held and left else 0})
        term = f" for {counted(rounds, 'round')}" if rounds else ""
        self.say(f"{bearer} is {name}{term}", f"{bearer} is {name}." if bearer.seen else "", target=number)

    def lift(self, number: int, key: str) -> None:
        kept = {other: rounds for other, rounds in self[number].place.conditions.items() if other != key}
        bearer = self.place(number, conditions=kept)
        if key in self.rulebook.conditions and bearer.standing:
            self.say_of(bearer, f"is no longer {self.rulebook.conditions[key].name.lower()}")

    def _after_wound(self, before: Combatant) -> None:
        after = self[before.number]
        damage = before.hit_points - after.hit_points
        fell = after.condition != before.condition and after.fallen
        told = f"{after} is {after.condition}." if fell else ""
        if after.character and after.place.allied and damage:
            told = f"{after} {'takes' if damage > 0 else 'heals'} {abs(damage)}. {told}".strip()
        text = f"{after}: {before.hit_points} → {after.hit_points} hp" + (f", {after.condition}" if fell else "")
        self.say(text, told if after.seen else "", target=after.number)
        for condition, _ in after.conditions if damage > 0 else ():
            if condition.until_hurt:
                self.lift(after.number, condition.key)


class Action(Protocol):
    def play(self, bout: Bout) -> None: ...


class Deed(Action, Protocol):
    """What someone does with their turn."""

    @property
    def involved(self) -> tuple[int, ...]:
        """The doer, and then any targets."""
