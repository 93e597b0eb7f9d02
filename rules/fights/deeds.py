"""What combatants do with their hands and their skills."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rules.basics import combat
from rules.basics.combat import NOT_TYPED, Attack, Defence, TypedDice
from rules.basics.dice import Expression
from rules.basics.errors import RuleError
from rules.book.fighting import Stance
from rules.character import health
from rules.character.checks import Observer, skill_check, sneak_past
from rules.character.procedures import FIRST_AID_ROUNDS, require_critical
from rules.character.sheet import Sheet
from rules.fights.bout import Bout, die_of
from rules.fights.effects import afflict, read_rider
from rules.fights.fighters import Manner, Routine
from rules.fights.state import Combatant
from rules.monsters.in_play import armour_of

BUSY = "busy"  # the condition of someone who is giving first aid
_VERBS: dict[combat.Result, str] = {"miss": "misses {}", "armour": "hits {} on the armour", "full": "hits {}"}


def stance_of(doer: Combatant, key: str) -> Stance:
    for stance in doer.stances:
        if stance.key == key:
            return stance
    raise RuleError(f"{doer} has no such stance.")


def routine_of(doer: Combatant, index: int, manner: Manner, stance: str = "") -> Routine:
    """With all that bears on it, for both the odds and the roll."""
    taken = stance_of(doer, stance) if stance else None
    fighter = doer.placed(stance=stance).fighter if taken else doer.fighter
    routine = fighter.routine(index, manner)
    if routine.missile and doer.place.aimed:
        routine = fighter.routine(index, manner._replace(terms=(*manner.terms, (doer.place.aimed, "for aiming"))))
    if taken and (taken.no_attack or (routine.missile and taken.multiplier > 1)):
        raise RuleError(f"{taken.name} does not go with that attack.")
    if taken and taken.multiplier > 1:
        return routine._replace(attacks=tuple(_multiplied(each, taken) for each in routine.attacks))
    return routine


def _multiplied(attack: Attack, stance: Stance) -> Attack:
    why = f"{attack.multiplied_for} and {stance.name}" if attack.multiplier > 1 else stance.name
    return attack._replace(multiplier=attack.multiplier * stance.multiplier, multiplied_for=why)


def defence_against(routine: Routine, victim: Combatant, *, surprised: bool = False) -> Defence:
    return victim.fighter.defence(missile=routine.missile, surprised=surprised or victim.place.surprised)


def bears_rider(attack: Attack, damage: int) -> bool:
    """Whether a hit brings its rider: it must do damage, if it is an attack that does any."""
    return damage > 0 or attack.damage == Expression()


@dataclass(frozen=True)
class Strike:
    """A routine of several attacks stops when its target falls."""

    attacker: int
    target: int
    routine: int = 0
    manner: Manner = field(default_factory=Manner)
    surprised: bool = False
    stance: str = ""
    typed: TypedDice = NOT_TYPED

    @property
    def involved(self) -> tuple[int, ...]:
        return self.attacker, self.target

    def play(self, bout: Bout) -> None:
        doer, victim = _opponents(bout, self.attacker, self.target)
        bout.sum_up(f"{doer} attacks {victim}")
        routine = routine_of(doer, self.routine, self.manner, self.stance)
        if self.stance:
            TakeStance(self.attacker, self.stance).take(bout)
        defence = defence_against(routine, victim, surprised=self.surprised)
        for (blow, rider), typed in zip(routine.blows, combat.typed_for_each(routine.attacks, self.typed), strict=True):
            self._strike(bout, blow, rider, defence, typed)
            if not bout[self.target].standing:
                break

    def _strike(self, bout: Bout, blow: Attack, rider: str, defence: Defence, typed: TypedDice) -> None:
        doer, victim = bout[self.attacker], bout[self.target]
        strike = combat.strike(blow, defence, bout.dice, typed)
        verb, harms = _VERBS[strike.result], strike.damage or (rider and strike.result != "miss")
        # The dice log is open to players, so it holds nothing from which to work out the target's armour.
        against = f"{blow.name} against {victim.public_name}" if victim.band else blow.name
        die = die_of(doer, strike.rolls[0]._replace(label=against, target=None, chance=None))
        told = f"{doer.public_name} {verb.format(victim.public_name)}." if doer.seen or (victim.seen and harms) else ""
        text = f"{doer}, {blow.name}: {verb.format(victim)} ({armour_of(defence, bout.rulebook)})"
        bout.say(text, told, doer=doer.number if doer.seen else 0, target=victim.number if victim.seen else 0, die=die)
        if strike.result == "miss":
            return
        cause = f"Hit by {doer.public_name}" if doer.band else "In a fight"
        if blow.damage != Expression():
            harm = strike.rolls[1]
            text = ", ".join(filter(None, ("Damage", harm.working))) + f": {strike.damage}"
            bout.say(text, die=die_of(doer, harm._replace(working="", outcome="")))
        elif not rider:
            bout.say("It has no damage dice: see its notes")
        if strike.damage:
            bout.wound(self.target, strike.damage, cause)
        if rider and bears_rider(blow, strike.damage) and bout[self.target].condition != "dead":
            try:
                effect = read_rider(bout.rulebook, rider)
            except RuleError as error:
                bout.say(f"Roll its rider, “{rider}”, by hand: {error}")
            else:
                afflict(bout, effect, [self.target], cause, by=doer)


@dataclass(frozen=True)
class Grapple:
    """The winner takes hold or, if held by the other, breaks free."""

    attacker: int
    target: int
    modifier: int = 0
    typed: str = ""

    @property
    def involved(self) -> tuple[int, ...]:
        return self.attacker, self.target

    def play(self, bout: Bout) -> None:
        doer, victim = _opponents(bout, self.attacker, self.target)
        bout.sum_up(f"{doer} grapples {victim}")
        tried, resisted = combat.grapple(
            doer.fighter.power + self.modifier, victim.fighter.power, bout.dice, self.typed
        )
        escaping = doer.place.held_by == victim.number
        if escaping:
            did = "breaks free of" if tried.success else "cannot break free of"
        else:
            did = "takes hold of" if tried.success else "fails to take hold of"
        told = f"{doer.public_name} {did} {victim.public_name}." if doer.seen or (victim.seen and tried.success) else ""
        bout.say(f"{victim} resists", die=die_of(victim if told else str(victim), resisted))
        die = die_of(doer, tried._replace(chance=None, outcome=""))
        bout.say(f"{doer} {did} {victim}", told, doer=doer.number, target=victim.number, die=die)
        if tried.success and escaping:
            bout.place(doer.number, held_by=0)
        elif tried.success:
            bout.place(victim.number, held_by=doer.number)


@dataclass(frozen=True)
class TakeStance:
    doer: int
    stance: str

    @property
    def involved(self) -> tuple[int, ...]:
        return (self.doer,)

    def play(self, bout: Bout) -> None:
        doer = bout.doer(self.doer)
        bout.sum_up(f"{doer}: {stance_of(doer, self.stance).name}")
        self.take(bout)

    def take(self, bout: Bout) -> None:
        doer = bout.place(self.doer, stance=self.stance)
        bout.say_of(doer, f"takes the stance {stance_of(doer, self.stance).name}")


@dataclass(frozen=True)
class Wait:
    """For whatever the referee settles in words."""

    doer: int

    @property
    def involved(self) -> tuple[int, ...]:
        return (self.doer,)

    def play(self, bout: Bout) -> None:
        bout.sum_up(f"{bout[self.doer]} ends the turn")


@dataclass(frozen=True)
class UseSkill:
    """The referee says what comes of it."""

    doer: int
    skill: str
    modifier: int = 0
    typed: str = ""

    @property
    def involved(self) -> tuple[int, ...]:
        return (self.doer,)

    def play(self, bout: Bout) -> None:
        doer = bout.doer(self.doer)
        check = skill_check(doer.as_adventurer("use a skill").sheet, self.skill, self.modifier)
        rolled = check.roll(bout.dice, typed=self.typed)
        bout.sum_up(f"{doer} uses {check.label}")
        bout.say_of(doer, f"{'succeeds' if rolled.success else 'fails'} at {check.label}", die_of(doer, rolled))


@dataclass(frozen=True)
class GiveFirstAid:
    """It tells at once, and keeps the healer busy for the rest of the rounds that it takes."""

    healer: int
    patient: int
    modifier: int = 0
    typed: str = ""

    @property
    def involved(self) -> tuple[int, ...]:
        return self.healer, self.patient

    def play(self, bout: Bout) -> None:
        healer, patient = bout.doer(self.healer), bout[self.patient]
        if not patient.sheet or "first_aid" not in bout.rulebook.procedures:
            raise RuleError("First aid is for a character, in a game with a skill for it.")
        require_critical(patient.sheet, str(patient))
        check = skill_check(healer.as_adventurer("give first aid").sheet, "first_aid", self.modifier)
        rolled = check.roll(bout.dice, "Stabilised", "No help", self.typed)
        did = "stabilises" if rolled.success else "cannot stabilise"
        told = f"{healer.public_name} {did} {patient}." if patient.seen else ""
        bout.sum_up(f"{healer} gives first aid to {patient}")
        bout.say(f"{healer} {did} {patient}", told, target=patient.number, die=die_of(healer, rolled))
        if rolled.success:
            bout.record(patient.number, health.stabilise(patient.sheet), check.label)
        rounds = bout.amount(FIRST_AID_ROUNDS, f"{check.label}: rounds taken", healer)
        if rounds > 1 and BUSY in bout.rulebook.conditions:
            bout.impose(healer.number, BUSY, rounds - 1)


def require_stealth(sneaker: Combatant) -> Sheet:
    if not sneaker.sheet or "stealth" not in sneaker.rulebook.skills:
        raise RuleError("Only a character can sneak here, in a game with a skill for it. Roll from the sheet.")
    return sneaker.as_adventurer("sneak").sheet


@dataclass(frozen=True)
class Sneak:
    """One Stealth roll, against each observer's Wits."""

    sneaker: int
    observers: Mapping[int, Observer]
    modifier: int = 0

    def play(self, bout: Bout) -> None:
        bout.require_open()
        sneaker = bout[self.sneaker]
        stealth = skill_check(require_stealth(sneaker), "stealth", self.modifier)
        result = sneak_past(stealth, list(self.observers.values()), bout.dice)
        bout.say(f"{sneaker}: Stealth", die=die_of(sneaker, result.stealth))
        for number, save in zip(self.observers, result.saves, strict=True):
            # Logged by name, and so in secret: a lookout's Wits save is no field experience.
            bout.say(f"{bout[number]}: {save.outcome.lower()}", die=die_of(str(bout[number]), save))
        noticed = any(result.noticed_by) if self.observers else not result.stealth.success
        bout.sum_up(f"{sneaker} sneaks, and is {'noticed' if noticed else 'not noticed'}")


@dataclass(frozen=True)
class Wound:
    """For dice rolled at the table, and all else that hurts. Each amount comes with whether it heals instead."""

    amounts: Mapping[int, tuple[Expression, bool]]
    cause: str = "In a fight"

    def play(self, bout: Bout) -> None:
        bout.require_open()
        for number, (amount, heals) in self.amounts.items():
            total = bout.amount(amount, "Healing" if heals else "Damage")
            bout.wound(number, -total if heals else total, self.cause)


def _opponents(bout: Bout, attacker: int, target: int) -> tuple[Combatant, Combatant]:
    doer, victim = bout.doer(attacker), bout[target]
    if attacker == target or victim.place.gone:
        raise RuleError(f"{doer} cannot reach {victim}. Choose another target.")
    return doer, victim
