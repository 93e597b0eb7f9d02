"""Coming back from an adventure, and taking that back."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.models import Campaign, Turn
from campaigns.services.locking import lock_campaign, next_version, refuse_repeat
from campaigns.signals import expedition_changed
from characters.models import Character
from characters.queries.fallout import debts_without
from characters.queries.holders import belongings
from characters.services.handing import everything_of, gain, hand_over, transfer
from characters.services.recorder import ANYTHING, Recorder, open_recorder
from rules.basics.dice import Dice, RandomDice
from rules.basics.errors import Conflict, RuleError, about
from rules.basics.rolls import Rolled
from rules.character.purse import receive
from rules.downtime.homecoming import Homecoming, Returner, aftermath
from training.models import Absence, Expedition, Notice
from training.queries.expeditions import gear_in, settlement_of
from training.queries.history import attempts
from training.queries.homecomings import Reckoning, Spoils, first_wrong_day, reckon
from training.queries.turns import latest_turn
from training.services.absences import check_clashes
from training.services.companies import gather_expeditions
from training.services.field_rolls import roll_field_training
from training.services.replay import replaying
from training.services.turns import advance_clock, check_clock, tell_of_undo, unmake_turn
from training.services.voiding import void_with_dependents


class Settled(NamedTuple):
    expedition: Expedition
    turn: Turn | None  # that moved the clock to their return
    field_rolls: list[str]


@transaction.atomic
def bring_home(
    *,
    seat: Seat,
    homecoming: Homecoming,
    spoils: Spoils,
    seen_day: int,
    move_clock: bool,
    dice: Dice,
    expedition_id: int | None = None,
    version: int | None = None,
    agreed: int = 0,
) -> Settled:
    """All that it brings is dated their return. Days that were rolled without knowing of it are rolled again."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    check_clock(campaign, seen_day)
    reckoning = reckon(seat, _expedition(campaign, homecoming, expedition_id), homecoming, spoils)
    expedition, back_on, since = reckoning.expedition, homecoming.back_on, first_wrong_day(reckoning.late)
    next_version(expedition, version)
    turns = [] if since is None else campaign.turns.filter(voided=False).order_by("pk")
    wrong = [turn for turn in turns if turn.to_day > (since or 0)]
    with replaying(seat, wrong, dice, reckoning.freed) as replay:
        with open_recorder(seat) as recorder:
            _close_absences(recorder, reckoning)
        replay.roll_until(back_on)
        expedition.turn = None
        if move_clock and back_on > campaign.day:
            expedition.turn = advance_clock(seat=seat, from_day=campaign.day, days=back_on - campaign.day, dice=dice)
        with open_recorder(seat) as recorder:
            lines = _share_out(recorder, reckoning, dice)
        concerned = {each.character_id for each in (*reckoning.absences, *reckoning.stayed)}
        heirs = {each.heir_id or 0 for each in reckoning.absences}
        replay.finish(concerned | heirs, agreed, "as an expedition had come home in them")
    transaction.on_commit(lambda: expedition_changed.send_robust(Expedition, expedition=expedition))
    return Settled(expedition, expedition.turn, lines)


def come_home(
    *, seat: Seat, homecoming: Homecoming, seen_day: int, move_clock: bool, dice: Dice
) -> tuple[Turn | None, list[str]]:
    """As released: the XP is as given, with none added for treasure. Gives any turn, and a line for each roll."""
    spoils = Spoils(treasure_gives_xp=False)
    settled = bring_home(
        seat=seat, homecoming=homecoming, spoils=spoils, seen_day=seen_day, move_clock=move_clock, dice=dice
    )
    return settled.turn, settled.field_rolls


@transaction.atomic
def take_back_homecoming(
    *,
    seat: Seat,
    revision: int,
    void_dependents: bool = False,
    agreed: int = 0,
    undo_days: bool = False,
    roll_again: bool = False,
) -> Absence:
    """Void what was brought home at `revision`, to be settled anew.

    With `undo_days`, the turn that was rolled with it goes too. Later turns bar it, unless they may be rolled again.
    """
    seat.require_referee()
    campaign = lock_campaign(seat)
    settled = Absence.objects.filter(character__campaign=campaign, revision=revision)
    if not settled.exists():
        raise Conflict("That return has been taken back already.")
    absence, *_, later_turns = settlement_of(campaign, revision)
    if later_turns and not roll_again:
        raise RuleError(f"Days have been rolled since the return from {absence}. Undo those turns first.")
    concerned = set(campaign.characters.filter(facts__revision=revision).values_list("pk", flat=True))
    with replaying(seat, later_turns, RandomDice()) as replay:
        with open_recorder(seat) as recorder:
            settlement = settlement_of(campaign, revision)
            debts_without(campaign, [*settlement.facts, *settlement.dependents])
            void_with_dependents(recorder, settlement.facts, settlement.dependents, allowed=True)
            _keep_field_dice(campaign, list(settled), revision)
            campaign.rolls.filter(revision=revision).update(voided=True)
            settled.update(revision=None)
        replay.note(recorder.asked)
        for expedition in Expedition.objects.filter(campaign=campaign, revision=revision):
            if undo_days and expedition.turn and not later_turns and expedition.turn == latest_turn(campaign):
                with open_recorder(seat) as recorder:
                    unmake_turn(recorder, expedition.turn, allowed=True)
                    tell_of_undo(campaign, expedition.turn)
                replay.note(recorder.asked)
            _reopen(expedition)
        replay.finish(concerned, ANYTHING if void_dependents else agreed, "as a return was taken back")
    return absence


def train_in_the_field(
    *, seat: Seat, character_id: int, goal: str, dice: Dice, table_dice: str = "", seen: int | None = None
) -> Rolled:
    """One roll at no cost in time or money. `seen` is how many attempts were in the log when the form was opened."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        refuse_repeat(f"{character}’s training", seen=seen, now=attempts(seat, character=character_id).count())
        return roll_field_training(recorder, character, recorder.sheet(character), goal, dice, table_dice)


def _expedition(campaign: Campaign, homecoming: Homecoming, expedition_id: int | None) -> Expedition:
    """Unless it is named, the one that any of them is booked for from that day, or else a new one."""
    ids = [each.character_id for each in homecoming.returners]
    booked = Absence.objects.filter(character__campaign=campaign, character__in=ids, first_day=homecoming.first_day)
    gather_expeditions(booked)
    if expedition_id is not None:
        expedition = get_object_or_404(campaign.expeditions, pk=expedition_id)
        if expedition.first_day != homecoming.first_day:
            raise Conflict(f"{expedition} has been moved to other days. Open this form again.")
        return expedition
    found = campaign.expeditions.filter(members__in=booked).first()
    return found or Expedition(campaign=campaign, title=homecoming.title, first_day=homecoming.first_day)


def _close_absences(recorder: Recorder, reckoning: Reckoning) -> None:
    Absence.objects.filter(pk__in=[each.pk for each in reckoning.stayed]).delete()
    reckoning.expedition.save()
    for absence in reckoning.absences:
        absence.character, absence.expedition = recorder.character(absence.character_id), reckoning.expedition
    # Someone who fell in the fight is dead already, and clashes with nothing.
    check_clashes(recorder, [each for each in reckoning.absences if recorder.sheet(each.character).condition != "dead"])
    for absence in reckoning.absences:
        absence.save()


def _share_out(recorder: Recorder, reckoning: Reckoning, dice: Dice) -> list[str]:
    home, expedition, book, lines = reckoning.homecoming, reckoning.expedition, recorder.rulebook, []
    party = {each.character_id: recorder.character(each.character_id) for each in home.returners}
    day, treasure = home.back_on, f"Treasure from {home.title}"

    def holder(which: str) -> Character:
        found = recorder.holder(which)
        return party.setdefault(found.pk, found)

    for returner, (copper, xp) in zip(home.returners, home.shares(), strict=True):
        character = party[returner.character_id]
        with about(character):
            for changes, reason in aftermath(recorder.sheet(character), returner, copper, xp, home.title):
                recorder.record(character, changes, reason, day=day)
        if returner.field_goal and not returner.died:
            sheet = recorder.sheet(character).on(day)
            rolled = roll_field_training(recorder, character, sheet, returner.field_goal, dice, returner.field_dice)
            lines.append(f"{character}: {rolled.outcome}")
    for absence, returner in zip(reckoning.absences, home.returners, strict=True):
        absence.heir = holder(returner.heir) if returner.died and returner.heir else None
        absence.revision, absence.outcome = recorder.revision, _as_stored(returner)
        absence.save()
        if returner.died:
            Notice.objects.filter(character=returner.character_id, kind="return", day__gte=home.first_day).delete()
        if absence.heir:
            _bequeath(recorder, party[returner.character_id], absence.heir, day)
    if home.for_the_fund:
        recorder.record(recorder.party, [receive(home.for_the_fund, book.money)], treasure, day=day)
    for loot in reckoning.loot:
        if loot.taker:
            taker = loot.taker = holder(loot.taker.ref)
            recorder.record(taker, gain(taker, gear_in(book, loot), loot.true_nature, "Found"), treasure, day=day)
        loot.save()
    expedition.revision = recorder.revision
    expedition.save()
    expedition.foes.exclude(pk__in=[foe.pk for foe in reckoning.foes if foe.pk]).delete()
    for foe in reckoning.foes:
        foe.expedition = expedition
        foe.save()
    return lines


def _bequeath(recorder: Recorder, dead: Character, heir: Character, day: int) -> None:
    copper, lots = max(0, recorder.sheet(dead).purse), everything_of(dead)
    transfer(recorder, dead, heir, copper=copper, lots=lots, reason="a legacy", day=day)
    for held in belongings(recorder.seat, dead):
        hand_over(recorder, held, heir, day)


def _as_stored(returner: Returner) -> dict[str, object]:
    kept = ("hit_points", "died", "field_goal", "field_dice", "saves_made", "saves_failed")
    return {name: getattr(returner, name) for name in kept} | {"share": f"{round(float(returner.share), 2):g}"}


def _keep_field_dice(campaign: Campaign, absences: Sequence[Absence], revision: int) -> None:
    """So that mending another figure does not roll them again."""
    rolls = {
        roll.character_id: roll for roll in campaign.rolls.filter(revision=revision, kind="training", voided=False)
    }
    for absence in absences:
        if roll := rolls.get(absence.character_id):
            absence.outcome |= {
                "field_goal": roll.subject,
                "field_dice": " ".join(map(str, roll.faces or [roll.total])),
            }
            absence.save(update_fields=["outcome"])


def _reopen(expedition: Expedition) -> None:
    expedition.revision = expedition.turn = None
    next_version(expedition, None)
    expedition.save()
    transaction.on_commit(lambda: expedition_changed.send_robust(Expedition, expedition=expedition))
