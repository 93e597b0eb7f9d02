"""Coming back from an adventure."""

from django.db import transaction

from campaigns.access import Seat
from campaigns.models import Turn
from campaigns.services.locking import refuse_repeat
from characters.models import Character
from characters.services.levels import hit_dice_of
from characters.services.recorder import Recorder, open_recorder
from rules.basics.dice import Dice
from rules.basics.errors import Conflict, RuleError, about
from rules.basics.rolls import Rolled
from rules.downtime.goals import parse_goal
from rules.downtime.homecoming import Homecoming, aftermath, roll_in_the_field
from training.models import Absence
from training.queries.expeditions import latest_settlement
from training.queries.history import attempts
from training.services.absences import check_clashes, check_not_past
from training.services.turns import advance_clock, check_clock
from training.services.voiding import void_with_dependents


@transaction.atomic
def come_home(
    *, seat: Seat, homecoming: Homecoming, seen_day: int, move_clock: bool, dice: Dice
) -> tuple[Turn | None, list[str]]:
    """Close the expedition, booked or not, and share out what it brought. Gives any turn, and a line for each roll."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        check_clock(recorder.campaign, seen_day)
        absences = _close_absences(recorder, homecoming)
    turn = None
    if move_clock and homecoming.back_on > seen_day:
        turn = advance_clock(seat=seat, from_day=seen_day, days=homecoming.back_on - seen_day, dice=dice)
    with open_recorder(seat) as recorder:
        Absence.objects.filter(pk__in=[each.pk for each in absences]).update(revision=recorder.campaign.revision)
        party = [recorder.character(each.character_id) for each in homecoming.returners]
        returners = [each.judged_by(recorder.sheet(who)) for each, who in zip(homecoming.returners, party, strict=True)]
        shares, lines = homecoming._replace(returners=returners).shares(), []
        for character, returner, (copper, xp) in zip(party, returners, shares, strict=True):
            with about(character):
                for changes, reason in aftermath(recorder.sheet(character), returner, copper, xp, homecoming.title):
                    recorder.record(character, changes, reason)
            if returner.field_goal and not returner.died:
                lines.append(f"{character}: {_train(recorder, character, returner.field_goal, dice).outcome}")
    return turn, lines


def take_back_homecoming(*, seat: Seat, revision: int, void_dependents: bool = False, agreed: int = 0) -> Absence:
    """Void what the latest one brought, if that was entered at `revision`. Its days stay, to be settled anew."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        recorder.ask_first(agreed)
        settled = Absence.objects.filter(character__campaign=recorder.campaign, revision=revision)
        latest = latest_settlement(seat) if settled.exists() else None
        if latest is None or latest.revision != revision:
            raise Conflict("That is no longer the latest return, so nothing was taken back.")
        void_with_dependents(recorder, latest.facts, latest.dependents, void_dependents)
        recorder.campaign.rolls.filter(revision=revision).update(voided=True)
        settled.update(revision=None)
    return latest.absence


def train_in_the_field(
    *, seat: Seat, character_id: int, goal: str, dice: Dice, table_dice: str = "", seen: int | None = None
) -> Rolled:
    """One roll at no cost in time or money. `seen` is how many attempts were in the log when the form was opened."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        refuse_repeat(f"{character}’s training", seen=seen, now=attempts(seat, character=character_id).count())
        return _train(recorder, character, goal, dice, table_dice)


def _close_absences(recorder: Recorder, homecoming: Homecoming) -> list[Absence]:
    if not homecoming.returners:
        raise RuleError("Tick who went.")
    absences = [_absence_of(recorder, each.character_id, homecoming.first_day) for each in homecoming.returners]
    booked_ends = {absence.last_day for absence in absences}
    for absence in absences:
        home_early = any(absence.as_planned().ended_before(recorder.campaign.day, end) for end in booked_ends)
        if not home_early:
            absence.last_day = homecoming.back_on - 1
        absence.title, absence.version = homecoming.title, absence.version + 1
    # Someone who fell in the fight is dead already, and clashes with nothing.
    check_clashes(recorder, [each for each in absences if recorder.sheet(each.character).condition != "dead"])
    for absence in absences:
        absence.save()
    return absences


def _absence_of(recorder: Recorder, character_id: int, first_day: int) -> Absence:
    character = recorder.character(character_id)
    absence = character.absences.filter(kind=Absence.Kind.ADVENTURE, first_day=first_day).first()
    if absence is None:
        check_not_past(recorder, first_day)
        return Absence(character=character, kind=Absence.Kind.ADVENTURE, first_day=first_day)
    if absence.settled:
        raise Conflict(f"{character} has come back from {absence} already, so nothing was given twice.")
    return absence


def _train(recorder: Recorder, character: Character, goal: str, dice: Dice, table_dice: str = "") -> Rolled:
    sheet, hit_dice = recorder.sheet(character), hit_dice_of(character, dice)
    rolled, gains = roll_in_the_field(
        character.name, sheet, parse_goal(recorder.rulebook, goal), dice, hit_dice, table_dice
    )
    for each in (rolled, *(hit_dice.rolls if hit_dice else ())):
        recorder.log(character, each)
    recorder.record(character, gains, "Training in the field")
    return rolled
