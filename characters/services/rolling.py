"""Rolls made at the table, which mostly change no figure and only join the dice log."""

from collections.abc import Callable, Sequence

from campaigns.access import Seat
from campaigns.models import Secrecy
from characters.access import visible_character
from characters.models import Roll
from characters.queries.sheets import visible_characters
from characters.services.recorder import open_recorder
from rules.basics.dice import Dice, Expression
from rules.basics.errors import RuleError
from rules.character.checks import Check
from rules.character.facts import Change
from rules.character.sheet import Sheet
from rules.character.trials import Trial, free_roll


def _secrecy(seat: Seat, secret: bool) -> Secrecy:
    if secret:
        seat.require_referee()
    return Secrecy.SECRET if secret else Secrecy.PUBLIC


def roll_trial(
    *,
    seat: Seat,
    character_id: int,
    plan: Callable[[Sheet], Trial],
    dice: Dice,
    other_id: int | None = None,
    secret: bool = False,
    gives: Callable[[Sheet], list[Change]] | None = None,
) -> list[Roll]:
    """`plan` is given the sheet as it stands under the lock.

    `other_id` is the observer or patient, if on a sheet, and `gives` is what a success does for them.
    """
    secrecy = _secrecy(seat, secret)
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        own, theirs = plan(recorder.sheet(character)).roll(dice)
        rolls = [recorder.log(character, rolled, secrecy=secrecy) for rolled in own]
        if gives and other_id and own[0].success:
            patient = visible_character(seat, other_id)
            recorder.record(patient, gives(recorder.sheet(patient)), own[0].label)
        if theirs and other_id:
            # Someone else's save would give away a character whom the players cannot see.
            secrecy = Secrecy.SECRET if character.unseen else secrecy
            rolls.append(recorder.log(visible_character(seat, other_id), theirs, secrecy=secrecy))
        elif theirs:
            rolls.append(recorder.log(character, theirs, secrecy=secrecy))
        return rolls


def roll_freely(*, seat: Seat, expression: Expression, dice: Dice, label: str = "", secret: bool = False) -> Roll:
    secrecy = _secrecy(seat, secret)
    with open_recorder(seat) as recorder:
        return recorder.log(str(seat.user), free_roll(expression, label, dice), secrecy=secrecy)


def roll_for_group(
    *, seat: Seat, character_ids: Sequence[int], plan: Callable[[Sheet], Check], dice: Dice, secret: bool = False
) -> list[Roll]:
    seat.require_referee()
    secrecy = _secrecy(seat, secret)
    with open_recorder(seat) as recorder:
        party = visible_characters(seat).filter(pk__in=character_ids).defer("notes", "referee_notes")
        if not party:
            raise RuleError("Nobody is there to roll.")
        return [recorder.log(member, plan(recorder.sheet(member)).roll(dice), secrecy=secrecy) for member in party]
