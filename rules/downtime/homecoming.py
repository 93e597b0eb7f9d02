"""What an expedition brings back: shares, wounds, field experience and training in the field."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from rules.basics.dice import Dice, read_table_throw
from rules.basics.errors import RuleError
from rules.basics.rolls import Rolled
from rules.basics.shares import divide
from rules.book.options import Options
from rules.character.advancement import award_xp, mark_save
from rules.character.facts import Change, Kind, rests_on
from rules.character.health import die, set_hit_points, wound
from rules.character.purse import receive
from rules.character.retainers import xp_kept
from rules.character.sheet import Sheet
from rules.downtime.goals import Goal, Quote, attempt_rolled, quote, quotes, succeed

IN_THE_FIELD = ", in the field"  # ends the label of a field roll


class Returner(NamedTuple):
    character_id: int
    share: Fraction = Fraction(1)
    hit_points: int | None = None  # None leaves them as they are
    died: bool = False
    field_goal: str = ""
    saves_made: Sequence[str] = ()
    saves_failed: Sequence[str] = ()
    field_dice: str = ""  # as they were rolled at the table
    heir: str = ""  # who gets their things, if they died
    xp_share: Fraction | None = None  # unless it is the same as of treasure
    xp_kept: Fraction = Fraction(1)

    def judged_by(self, sheet: Sheet) -> "Returner":
        """Also counts as dead whoever fell earlier, or comes back with too few hit points to live."""
        if self.hit_points is not None:
            sheet = sheet.after(wound(sheet, sheet.hit_points - self.hit_points))
        return self._replace(died=self.died or sheet.condition == "dead")


class Homecoming(NamedTuple):
    title: str
    first_day: int
    days: int
    returners: Sequence[Returner]
    treasure: int = 0
    xp: int = 0
    fund_percent: int = 0

    @property
    def back_on(self) -> int:
        return self.first_day + self.days

    def earns_field_training(self, options: Options) -> bool:
        return self.days >= options.field_training_days

    def shares(self) -> list[tuple[int, int]]:
        """Each returner's copper and XP. The dead take none."""
        living = [each._replace(share=Fraction(0), xp_share=None) if each.died else each for each in self.returners]
        shares = [each.share for each in living]
        of_xp = [each.share if each.xp_share is None else each.xp_share for each in living]
        copper, xp = (
            divide(amount, by) if amount and not self.all_lost else [0] * len(by)
            for amount, by in ((self.treasure - self.for_the_fund, shares), (self.xp, of_xp))
        )
        return [(coin, xp_kept(part, each.xp_kept)) for coin, part, each in zip(copper, xp, living, strict=True)]

    @property
    def all_lost(self) -> bool:
        """Then nothing is brought to safety."""
        return all(each.died for each in self.returners)

    @property
    def for_the_fund(self) -> int:
        return 0 if self.all_lost else self.treasure * self.fund_percent // 100


def aftermath(sheet: Sheet, returner: Returner, copper: int, xp: int, title: str) -> Iterator[tuple[list[Change], str]]:
    """One returner's changes, each lot with its reason."""
    if copper:
        yield [receive(copper, sheet.rulebook.money)], f"Treasure from {title}"
    if xp:
        yield award_xp(sheet, xp), title
    if returner.hit_points is not None:
        wounds = set_hit_points(sheet, returner.hit_points)
        sheet = sheet.after(wounds)
        yield wounds, f"Wounds from {title}"
    for made, saves in ((True, returner.saves_made), (False, returner.saves_failed)):
        for save in saves:
            marks = mark_save(sheet, save, made=made)
            sheet = sheet.after(marks)
            yield marks, f"Danger in {title}"
    if returner.died:
        yield die(sheet), f"Lost in {title}"


def rests_on_aftermath(options: Options, later: Change, earlier: Change) -> bool:
    """As `rests_on`, but also for what only an expedition brings. Spent treasure stays spent, and may leave a debt."""
    if earlier.kind is Kind.XP:
        paid_for = later.kind is Kind.LEVEL and later.amount > 0 and options.by_experience
        return paid_for or (later.kind is Kind.XP and later.amount < 0)
    if earlier.kind is Kind.WOUNDS:
        return earlier.amount > 0 and later.kind is Kind.WOUNDS and later.amount < 0
    if earlier.kind is later.kind is Kind.MARK:
        return earlier.key.partition(":")[0] == later.key.partition(":")[0]
    return rests_on(later, earlier)


def field_quotes(sheet: Sheet) -> list[Quote]:
    """Training in the field betters only what a character has used, so no new class or spell."""
    attempts = map(_in_the_field, quotes(sheet))
    return [attempt for attempt in attempts if not attempt.closed and not attempt.is_new]


def _in_the_field(attempt: Quote) -> Quote:
    """The referee's grant stands in for any tutor that is demanded."""
    if not attempt.dice:
        return attempt._replace(barred=attempt.barred or "A level needs no roll in this campaign, but days and a fee.")
    return attempt._replace(needs="")


def roll_in_the_field(
    name: str, sheet: Sheet, goal: Goal, dice: Dice, hit_dice: Dice | None, table_dice: str = ""
) -> tuple[Rolled, list[Change]]:
    """One attempt at no cost in time or money, and what it gains."""
    attempt = _in_the_field(quote(sheet, goal))
    reason = attempt.closed
    if sheet.condition == "dead":
        reason = "The dead do not train."
    elif attempt.is_new:
        reason = "Only an ability that was used on the adventure can grow there."
    if reason:
        raise RuleError(f"{name} cannot train {attempt.name} in the field. {reason}")
    throw = read_table_throw(table_dice, attempt.expression) if table_dice else attempt.expression.roll(dice)
    gains = succeed(sheet, goal, hit_dice) if attempt.met_by(throw) else []
    rolled = attempt_rolled(attempt, throw, gains)
    return rolled._replace(label=rolled.label + IN_THE_FIELD), gains
