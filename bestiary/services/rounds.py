"""Starting a fight, passing the turn, and ending it."""

from bestiary.queries.fights import Fight, Member
from bestiary.services.acts import Scene, open_scene, play
from campaigns.access import Seat
from rules.basics.dice import Dice
from rules.fights.rounds import End, NextTurn, Start, Surprise, TakePlaces


def start_fight(*, seat: Seat, encounter_id: int, dice: Dice, seen: int | None = None, surprise: Surprise = "") -> None:
    with open_scene(seat, encounter_id, seen=seen) as scene:
        scene.play(Start(scene.recorder.campaign.day, surprise), dice)


def next_turn(*, seat: Seat, encounter_id: int, dice: Dice, seen: int | None = None) -> None:
    play(seat=seat, encounter_id=encounter_id, action=NextTurn(), dice=dice, seen=seen)


def end_fight(*, seat: Seat, encounter_id: int, seen: int | None = None) -> None:
    play(seat=seat, encounter_id=encounter_id, action=End(), seen=seen)


# The rest is the released interface.


def pass_turn(scene: Scene, dice: Dice) -> None:
    summary = scene.act.summary
    scene.play(NextTurn(), dice)
    scene.act.summary = summary


def take_places(scene: Scene, members: list[Member], dice: Dice) -> None:
    scene.play(TakePlaces([member.number for member in members]), dice)


def troops_under(fight: Fight, commander: Member) -> int:
    return fight.state.troops_under(commander.number)
