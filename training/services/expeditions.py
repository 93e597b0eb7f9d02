"""Coming back from an adventure."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from django.db import transaction

from campaigns.access import Seat
from campaigns.models import Turn
from characters.models import Character
from characters.services.journal import Journal, open_journal
from rules.advancement import award_xp, mark_save
from rules.dice import Dice, Expression, Pool, read_table_dice
from rules.downtime.booking import field_attempt
from rules.downtime.upkeep import payment
from rules.errors import Conflict, RuleError
from rules.goals import attempt_rolled, parse_goal, succeed
from rules.health import die, set_hit_points
from rules.rolls import Rolled
from rules.shares import divide
from training.models import Absence
from training.services.absences import check_clashes, check_not_past
from training.services.turns import advance_clock, check_clock


class Returner(NamedTuple):
    character_id: int
    share: Fraction = Fraction(1)
    hit_points: int | None = None  # None leaves them as they are
    died: bool = False
    field_goal: str = ""
    saves_made: Sequence[str] = ()
    saves_failed: Sequence[str] = ()


class Homecoming(NamedTuple):
    title: str
    first_day: int
    days: int
    returners: Sequence[Returner]
    treasure: int = 0
    xp: int = 0

    def split(self, amount: int) -> list[int]:
        """The dead take no share."""
        shares = [Fraction(0) if each.died else each.share for each in self.returners]
        return divide(amount, shares) if amount else [0] * len(shares)


@transaction.atomic
def come_home(
    *, seat: Seat, homecoming: Homecoming, seen_day: int, move_clock: bool, dice: Dice
) -> tuple[Turn | None, list[str]]:
    """Close the expedition, booked or not, and share out what it brought. Gives any turn, and a line for each roll."""
    seat.require_referee()
    end = homecoming.first_day + homecoming.days
    with open_journal(seat) as journal:
        check_clock(journal.campaign, seen_day)
        _close_absences(journal, homecoming)
    turn = None
    if move_clock and end > seen_day:
        turn = advance_clock(seat=seat, from_day=seen_day, days=end - seen_day, dice=dice)
    with open_journal(seat) as journal:
        parts = zip(homecoming.returners, *map(homecoming.split, (homecoming.treasure, homecoming.xp)), strict=True)
        lines = []
        for returner, copper, xp in parts:
            character = journal.character(returner.character_id)
            try:
                _settle(journal, character, returner, copper, xp, homecoming.title)
            except RuleError as error:
                raise RuleError(f"{character}: {error}") from None
            if returner.field_goal and not returner.died:
                lines.append(f"{character}: {_train(journal, character, returner.field_goal, dice).outcome}")
    return turn, lines


def train_in_the_field(*, seat: Seat, character_id: int, goal: str, dice: Dice, table_dice: str = "") -> Rolled:
    """One roll at no cost in time or money."""
    seat.require_referee()
    with open_journal(seat) as journal:
        return _train(journal, journal.character(character_id), goal, dice, table_dice)


def _close_absences(journal: Journal, homecoming: Homecoming) -> None:
    if not homecoming.returners:
        raise RuleError("Tick who went.")
    absences = []
    for returner in homecoming.returners:
        character = journal.character(returner.character_id)
        absence = character.absences.filter(kind=Absence.Kind.ADVENTURE, first_day=homecoming.first_day).first()
        if absence is None:
            check_not_past(journal, homecoming.first_day)
            absence = Absence(character=character, kind=Absence.Kind.ADVENTURE, first_day=homecoming.first_day)
        elif absence.settled:
            raise Conflict(f"{character} has come back from {absence} already, so nothing was given twice.")
        absence.title, absence.last_day = homecoming.title, homecoming.first_day + homecoming.days - 1
        absence.settled, absence.version = True, absence.version + 1
        absences.append(absence)
    # Someone who fell in the fight is dead already, and clashes with nothing.
    check_clashes(journal, [each for each in absences if journal.sheet(each.character).condition != "dead"])
    for absence in absences:
        absence.save()


def _settle(journal: Journal, character: Character, returner: Returner, copper: int, xp: int, title: str) -> None:
    if copper:
        journal.record(character, [payment(-copper)], f"Treasure from {title}")
    if xp:
        journal.record(character, award_xp(journal.sheet(character), xp), title)
    if returner.hit_points is not None:
        journal.record(character, set_hit_points(journal.sheet(character), returner.hit_points), f"Wounds from {title}")
    for made, saves in ((True, returner.saves_made), (False, returner.saves_failed)):
        for save in saves:
            journal.record(character, mark_save(journal.sheet(character), save, made=made), f"Danger in {title}")
    if returner.died:
        journal.record(character, die(journal.sheet(character)), f"Lost in {title}")


def _train(journal: Journal, character: Character, goal: str, dice: Dice, table_dice: str = "") -> Rolled:
    sheet = journal.sheet(character)
    attempt = field_attempt(character.name, sheet, parse_goal(journal.book, goal))
    if table_dice:
        throw = read_table_dice(table_dice, attempt.dice, 6)
    else:
        throw = Expression((Pool(attempt.dice, 6),)).roll(dice)
    gains = succeed(sheet, attempt.goal, journal.hit_dice(character, dice)) if throw.total <= attempt.target else []
    rolled = attempt_rolled(attempt, throw, gains)
    journal.log(character, rolled._replace(label=f"{rolled.label}, in the field"))
    journal.record(character, gains, "Training in the field")
    return rolled
