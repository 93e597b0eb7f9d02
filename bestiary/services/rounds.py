"""Starting a fight, passing the turn, and ending it."""

from bestiary.models import Band, Encounter
from bestiary.queries.fights import Fight, Member
from bestiary.services.acts import Scene, open_scene
from campaigns.access import Seat
from rules.basics.dice import Dice
from rules.basics.errors import RuleError
from rules.character.checks import skill_check
from rules.character.procedures import troops_initiative, troops_led
from rules.fights.fight import roll_initiative


def start_fight(*, seat: Seat, encounter_id: int, dice: Dice, seen: int | None = None) -> None:
    with open_scene(seat, encounter_id, "The fight starts", seen=seen) as scene:
        fight = scene.fight
        if not fight.prepared:
            raise RuleError("This fight has already started.")
        if not fight.contested:
            raise RuleError("A fight needs someone standing on each side. Add creatures, or choose the party.")
        fight.encounter.stage, fight.encounter.day = Encounter.Stage.RUNNING, scene.recorder.campaign.day
        _next_round(scene, dice)


def next_turn(*, seat: Seat, encounter_id: int, dice: Dice, seen: int | None = None) -> None:
    with open_scene(seat, encounter_id, seen=seen) as scene:
        scene.require_running()
        pass_turn(scene, dice)
        scene.act.summary = f"The turn passes to {scene.fight.acting or 'nobody'}"


def end_fight(*, seat: Seat, encounter_id: int, seen: int | None = None) -> None:
    with open_scene(seat, encounter_id, "The fight ends", seen=seen) as scene:
        scene.require_running()
        scene.fight.encounter.stage = Encounter.Stage.OVER


def pass_turn(scene: Scene, dice: Dice) -> None:
    fight, order = scene.fight, scene.fight.in_order
    later = order[order.index(fight.acting) + 1 :] if fight.acting else []
    if following := next((member for member in later if member.standing), None):
        fight.encounter.acting = following.number
    else:
        _next_round(scene, dice)


def take_places(scene: Scene, members: list[Member], dice: Dice) -> None:
    """Sets the initiative of those who join, or of everyone as a round begins."""
    fight = scene.fight
    if fight.running and (fight.by_side or fight.encounter.initiative_die):
        _roll_missing_dice(scene, members, dice)
    commanders = {band.pk: _commander_of(fight, band) for band in fight.bands.values() if band.cohesive}
    for member in members:
        commander = commanders.get(member.row.band_id or 0)
        if fight.by_side:
            member.row.initiative = member.row.die
        elif commander and commander.sheet:
            member.row.initiative = troops_initiative(commander.sheet) + member.row.die
        else:
            member.row.initiative = member.fighter.initiative + member.row.die


def troops_under(fight: Fight, commander: Member) -> int:
    return sum(each.standing for each in fight.members if each.band and each.band.commander == commander.number)


def _next_round(scene: Scene, dice: Dice) -> None:
    fight = scene.fight
    fight.encounter.round += 1
    if fight.by_side:
        for member in fight.everyone.values():
            member.row.die = 0
    for band in fight.bands.values():
        _keep_cohesion(scene, band, dice)
    take_places(scene, fight.members, dice)
    fight.encounter.acting = next((member.number for member in fight.members if member.standing), 0)


def _roll_missing_dice(scene: Scene, members: list[Member], dice: Dice) -> None:
    """One die for each side, or else for each character and each band."""

    def sharing(member: Member) -> Member | Band | str:
        if scene.fight.by_side:
            return "The party" if member.row.allied else "The foes"
        return member.band or member

    rolled = {sharing(member): member.row.die for member in scene.fight.members if member.row.die}
    for member in members:
        if (who := sharing(member)) not in rolled:
            roll = scene.log(who if isinstance(who, Member) else str(who), roll_initiative(dice))
            scene.say(f"{who}: initiative", roll=roll)
            rolled[who] = roll.total
        member.row.die = rolled[who]


def _commander_of(fight: Fight, band: Band) -> Member | None:
    """Whoever leads the band, so long as they stand and can lead that many."""
    commander = fight.everyone.get(band.commander)
    able = commander and commander.standing and commander.sheet
    return commander if commander and able and troops_under(fight, commander) <= troops_led(able) else None


def _keep_cohesion(scene: Scene, band: Band, dice: Dice) -> None:
    commander = _commander_of(scene.fight, band)
    band.cohesive = True
    if commander and commander.sheet and not band.in_contact and any(m.standing for m in scene.fight.members_of(band)):
        rolled = skill_check(commander.sheet, "command").roll(dice, "Cohesion holds", "Cohesion is lost")
        band.cohesive = bool(rolled.success)
        scene.say(
            f"{commander} commands {band} out of contact: {rolled.outcome.lower()}", roll=scene.log(commander, rolled)
        )
