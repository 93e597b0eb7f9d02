"""What combatants do, and what is done to them."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, replace

from django.core.exceptions import PermissionDenied

from bestiary.queries.viewpoints import Viewpoint
from bestiary.services.acts import Scene, open_any_scene, open_scene, play
from campaigns.access import Seat
from characters.queries.tables import struck_rows
from rules.basics.dice import Dice, Expression
from rules.basics.errors import RuleError
from rules.character.advancement import mark_save
from rules.character.checks import Observer
from rules.fights import deeds
from rules.fights.bout import Deed
from rules.fights.effects import Effect
from rules.fights.fighters import Manner
from rules.fights.magic import Afflict, Cast, UseItem
from rules.fights.nerve import CheckMorale
from rules.fights.rounds import PlayersTurn, ThenPass

REMEMBERED = 200  # spells and items, for each character


def do_deed(
    *, seat: Seat, encounter_id: int, deed: Deed, dice: Dice, then_pass: bool = True, seen: int | None = None
) -> None:
    """A referee acts for anyone at any time. A player acts for their own, in their turn, which that ends."""
    with open_any_scene(seat, encounter_id, seen=seen) as scene:
        fight = scene.fight
        if not (seat.is_referee or fight.encounter.players_act):
            raise RuleError("The referee is running this fight. Tell them what you do.")
        if not Viewpoint(seat, fight).plays(fight.state.combatant(deed.involved[0])):
            raise PermissionDenied("That is not your character.")
        if isinstance(deed, Cast):
            fight.state = replace(fight.state, struck=struck_rows(seat.campaign))
        if not seat.is_referee:
            scene.play(PlayersTurn(deed), dice)
        else:
            scene.play(ThenPass(deed) if then_pass else deed, dice)
        if isinstance(deed, Cast | UseItem):
            _remember(scene, deed)


def _remember(scene: Scene, deed: Cast | UseItem) -> None:
    if character := scene.fight.member(deed.involved[0]).character:
        others = [pair for pair in character.effects.items() if pair[0] != deed.remembered_as]
        character.effects = dict([*others[1 - REMEMBERED :], (deed.remembered_as, asdict(deed.effect))])
        character.save(update_fields=["effects"])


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
    strike = deeds.Strike(attacker, target, routine, manner or Manner(), surprised)
    play(seat=seat, encounter_id=encounter_id, action=ThenPass(strike) if then_pass else strike, dice=dice, seen=seen)


def grapple(*, seat: Seat, encounter_id: int, attacker: int, target: int, dice: Dice, modifier: int = 0) -> None:
    play(seat=seat, encounter_id=encounter_id, action=deeds.Grapple(attacker, target, modifier), dice=dice)


def wound(*, seat: Seat, encounter_id: int, amounts: Mapping[int, tuple[Expression, bool]], dice: Dice) -> None:
    with open_scene(seat, encounter_id, "Hit points changed by hand") as scene:
        scene.play(deeds.Wound(amounts), dice)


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
    effect = Effect(str(damage or ""), save=save, halves=halves)
    play(seat=seat, encounter_id=encounter_id, action=Afflict(list(numbers), effect, modifier), dice=dice)


def sneak(
    *, seat: Seat, encounter_id: int, sneaker: int, observers: Mapping[int, Observer], dice: Dice, modifier: int = 0
) -> None:
    play(seat=seat, encounter_id=encounter_id, action=deeds.Sneak(sneaker, observers, modifier), dice=dice)


def check_morale(*, seat: Seat, encounter_id: int, number: int, morale: int, dice: Dice, modifier: int = 0) -> None:
    play(seat=seat, encounter_id=encounter_id, action=CheckMorale(number, morale, modifier), dice=dice)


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
