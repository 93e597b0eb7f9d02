"""Training in the field: one roll, at no cost in time or money."""

from django.db import transaction
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.signals import expedition_changed
from characters.models import Character, Roll
from characters.queries.dependents import dependents
from characters.queries.sheets import sum_facts
from characters.services.levels import hit_dice_of
from characters.services.recorder import Recorder, open_recorder
from rules.basics.dice import Dice, Throw
from rules.basics.errors import Conflict, RuleError
from rules.basics.rolls import Rolled
from rules.character.facts import Tally
from rules.character.sheet import Sheet
from rules.downtime.goals import parse_goal
from rules.downtime.homecoming import roll_in_the_field
from training.models import Expedition
from training.services.voiding import void_with_dependents

REASON = "Training in the field"


def roll_field_training(
    recorder: Recorder,
    character: Character,
    sheet: Sheet,
    goal: str,
    dice: Dice,
    table_dice: str = "",
    remark: str = "",
) -> Rolled:
    """A step of an act, dated as the sheet is."""
    hit_dice = hit_dice_of(character, dice)
    rolled, gains = roll_in_the_field(
        character.name, sheet, parse_goal(recorder.rulebook, goal), dice, hit_dice, table_dice
    )
    rolled = rolled._replace(working="; ".join(filter(None, (rolled.working, remark))))
    for each in (rolled, *(hit_dice.rolls if hit_dice else ())):
        recorder.log(character, each, day=sheet.day)
    recorder.record(character, gains, REASON, day=sheet.day)
    return rolled


def correct_field_roll(*, seat: Seat, roll_id: int, throw: Throw, reason: str, dice: Dice, agreed: int = 0) -> None:
    """The new roll and its gain join the act of the old one, so that they go if its homecoming is taken back."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        wrong = get_object_or_404(Roll, pk=roll_id, campaign=recorder.campaign, kind="training", turn=None)
        if wrong.voided or wrong.character_id is None:
            raise Conflict("That roll has been corrected or taken back already.")
        character = recorder.character(wrong.character_id)
        if character.rolls.filter(kind="training", voided=False, revision__gt=wrong.revision).exists():
            raise RuleError(f"{character} has made other attempts since. Undo those first.")
        recorder.ask_first(agreed)
        gains = character.facts.filter(revision=wrong.revision, reason=REASON, voided=False)
        void_with_dependents(recorder, gains, dependents(recorder.campaign.pk, wrong.revision, gains), allowed=False)
        character.rolls.filter(revision=wrong.revision).update(voided=True)
        then = Sheet(recorder.rulebook, Tally(sum_facts([character.pk], wrong.revision + 1)[character.pk]), wrong.day)
        recorder.revision, typed = wrong.revision, " ".join(map(str, throw.faces or [throw.total]))
        roll_field_training(recorder, character, then, wrong.subject, dice, typed, f"corrected: {reason}")
        home = Expedition.objects.filter(campaign=recorder.campaign, revision=wrong.revision).first()
        if home and not character.unseen:
            transaction.on_commit(lambda: expedition_changed.send_robust(Expedition, expedition=home, corrected=True))
