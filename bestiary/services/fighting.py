"""What combatants do, and what is done to them."""

from collections.abc import Collection, Mapping

from bestiary.queries.fights import Member
from bestiary.services.acts import Scene, open_scene
from bestiary.services.rounds import pass_turn
from campaigns.access import Seat
from rules.basics import combat
from rules.basics.dice import Dice, Expression
from rules.basics.errors import RuleError
from rules.basics.rolls import Rolled
from rules.character.advancement import mark_save
from rules.character.checks import Observer, skill_check, sneak_past
from rules.fights import fight as rules
from rules.fights.fighters import Manner
from rules.monsters.in_play import armour_of

_VERBS: dict[combat.Result, str] = {"miss": "misses {}", "armour": "hits {} on the armour", "full": "hits {}"}


def attack(
    *,
    seat: Seat,
    encounter_id: int,
    attacker: int,
    target: int,
    dice: Dice,
    routine: int = 0,
    manner: Manner | None = None,
    surprised: bool = False,
    then_pass: bool = False,
    seen: int | None = None,
) -> None:
    """A routine of several attacks stops when its target falls."""
    with open_scene(seat, encounter_id, seen=seen) as scene:
        doer, victim = _opponents(scene, attacker, target)
        scene.act.summary = f"{doer} attacks {victim}"
        chosen = doer.fighter.routine(routine, manner or Manner())
        defence = victim.fighter.defence(missile=chosen.missile, surprised=surprised)
        for blow in chosen.attacks:
            _strike(scene, doer, victim, blow, defence, dice)
            if not victim.standing:
                break
        if then_pass and scene.fight.acting is doer:
            pass_turn(scene, dice)


def grapple(*, seat: Seat, encounter_id: int, attacker: int, target: int, dice: Dice, modifier: int = 0) -> None:
    """The winner takes hold or, if held by the other, breaks free."""
    with open_scene(seat, encounter_id) as scene:
        doer, victim = _opponents(scene, attacker, target)
        scene.act.summary = f"{doer} grapples {victim}"
        tried, resisted = rules.grapple(doer.fighter.power + modifier, victim.fighter.power, dice)
        escaping = doer.row.held_by == victim.number
        if escaping:
            did = "breaks free of" if tried.success else "cannot break free of"
        else:
            did = "takes hold of" if tried.success else "fails to take hold of"
        told = f"{doer.public_name} {did} {victim.public_name}." if doer.seen or (victim.seen and tried.success) else ""
        scene.say(f"{victim} resists", roll=scene.log(victim, resisted) if told else scene.log(str(victim), resisted))
        scene.say(
            f"{doer} {did} {victim}", told, doer=doer, target=victim, roll=scene.log(doer, tried._replace(chance=None))
        )
        if tried.success and escaping:
            doer.row.held_by = 0
        elif tried.success:
            victim.row.held_by = doer.number


def wound(*, seat: Seat, encounter_id: int, amounts: Mapping[int, tuple[Expression, bool]], dice: Dice) -> None:
    """For dice rolled at the table, and all else that hurts. Each amount comes with whether it heals instead."""
    with open_scene(seat, encounter_id, "Hit points changed by hand") as scene:
        scene.require_open()
        for number, (amount, heals) in amounts.items():
            total = _roll_amount(scene, amount, "Healing" if heals else "Damage", dice)
            scene.wound(scene.fight.member(number), -total if heals else total, "In a fight")


def roll_saves(
    *,
    seat: Seat,
    encounter_id: int,
    numbers: Collection[int],
    save: str,
    dice: Dice,
    modifier: int = 0,
    damage: Expression | None = None,
    halves: bool = False,
) -> None:
    """Any damage is rolled once for all. A save that is made avoids it, or halves it."""
    with open_scene(seat, encounter_id) as scene:
        scene.require_open()
        name = scene.fight.rulebook.ruleset.saves[save]
        scene.act.summary = f"{name} save"
        harm = _roll_amount(scene, damage, "Damage", dice) if damage else 0
        for member in map(scene.fight.member, numbers):
            rolled = member.fighter.save(save, modifier).roll(dice, "Made", "Failed")
            said = f"{member} {'makes' if rolled.success else 'fails'} a {name} save"
            scene.say(said, f"{said}." if member.seen else "", doer=member, roll=scene.log(member, rolled))
            if suffered := rules.damage_after_save(harm, made=bool(rolled.success), halves=halves):
                scene.wound(member, suffered, f"{name} save {rolled.outcome.lower()}")


def sneak(
    *, seat: Seat, encounter_id: int, sneaker: int, observers: Mapping[int, Observer], dice: Dice, modifier: int = 0
) -> None:
    """One Stealth roll, against each observer's Wits."""
    with open_scene(seat, encounter_id) as scene:
        scene.require_open()
        member = scene.fight.member(sneaker)
        result = sneak_past(skill_check(member.stealthy_sheet(), "stealth", modifier), list(observers.values()), dice)
        scene.say(f"{member}: Stealth", roll=scene.log(member, result.stealth))
        for number, save in zip(observers, result.saves, strict=True):
            # Logged by name, and so in secret: a lookout's Wits save is no field experience.
            watcher = str(scene.fight.member(number))
            scene.say(f"{watcher}: {save.outcome.lower()}", roll=scene.log(watcher, save))
        noticed = any(result.noticed_by) if observers else not result.stealth.success
        scene.act.summary = f"{member} sneaks, and is {'noticed' if noticed else 'not noticed'}"


def check_morale(*, seat: Seat, encounter_id: int, number: int, morale: int, dice: Dice, modifier: int = 0) -> None:
    """A band that breaks stays on the field, for the referee to say whether it flees or yields."""
    with open_scene(seat, encounter_id) as scene:
        scene.require_running()
        band = scene.fight.band(number)
        rolled = rules.morale_check(morale, modifier).roll(dice, "Holds", "Breaks")
        band.broken = not rolled.success
        scene.act.summary = f"{band}: morale {rolled.outcome.lower()}"
        in_view = any(member.seen for member in scene.fight.members_of(band))
        told = f"{band}: morale breaks." if band.broken and in_view else ""
        scene.say(f"{band}: morale", told, roll=scene.log(band.name, rolled))


def count_experience(*, seat: Seat, encounter_id: int, line_ids: Collection[int]) -> None:
    """The referee confirms that these saves were rolled in real danger."""
    with open_scene(seat, encounter_id, "Field experience") as scene:
        offered = scene.fight.offered_saves().filter(pk__in=line_ids)
        if not offered:
            raise RuleError("Tick the saves that were rolled in real danger.")
        for line in offered:
            character = scene.fight.member(line.doer).character
            if character and line.roll:
                changes = mark_save(scene.recorder.sheet(character), line.roll.subject, made=bool(line.roll.success))
                scene.recorder.record(character, changes, "Field experience")
                scene.say(f"{character}: {changes[-1].note if changes else 'already marked'}")
        scene.act.save()
        offered.update(counted_in=scene.act)


def _opponents(scene: Scene, attacker: int, target: int) -> tuple[Member, Member]:
    scene.require_running()
    doer, victim = scene.fight.member(attacker), scene.fight.member(target)
    if not doer.standing:
        raise RuleError(f"{doer} is {'gone' if doer.row.gone else doer.condition}, and cannot fight.")
    if victim is doer or victim.row.gone:
        raise RuleError(f"{doer} cannot reach {victim}. Choose another target.")
    return doer, victim


def _strike(
    scene: Scene, doer: Member, victim: Member, blow: combat.Attack, defence: combat.Defence, dice: Dice
) -> None:
    strike = combat.strike(blow, defence, dice)
    to_hit, verb = strike.rolls[0], _VERBS[strike.result]
    # The dice log is open to players, so it holds nothing from which to work out the target's armour.
    against = f"{blow.name} against {victim.public_name}" if victim.band else blow.name
    roll = scene.log(doer, to_hit._replace(label=against, target=None, chance=None))
    told = (
        f"{doer.public_name} {verb.format(victim.public_name)}." if doer.seen or (victim.seen and strike.damage) else ""
    )
    text = f"{doer}, {blow.name}: {verb.format(victim)} ({armour_of(defence, scene.fight.rulebook)})"
    scene.say(text, told, doer=doer if doer.seen else None, target=victim if victim.seen else None, roll=roll)
    if strike.result == "miss":
        return
    if blow.damage == Expression():
        scene.say("It has no damage dice: see its notes")
        return
    harm = strike.rolls[1]
    roll = scene.log(doer, harm._replace(working="", outcome=""))
    scene.say(", ".join(filter(None, ("Damage", harm.working))) + f": {strike.damage}", roll=roll)
    if strike.damage:
        scene.wound(victim, strike.damage, f"Hit by {doer.public_name}" if doer.band else "In a fight")


def _roll_amount(scene: Scene, amount: Expression, label: str, dice: Dice) -> int:
    throw = amount.roll(dice)
    if amount.pools:
        scene.say(label, roll=scene.log("The referee", Rolled("damage", label, str(amount), throw)))
    return max(0, throw.total)
