"""What a tradition asks of each casting: an item in hand, and a save with a price for failing it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.basics.dice import Dice, parse_expression
from rules.basics.odds import percent
from rules.basics.rolls import Rolled
from rules.basics.words import counted
from rules.book.entries import Spell, Tradition
from rules.book.rulebook import Path
from rules.character.attributes import change_for_a_time, change_for_good
from rules.character.checks import Check, save_check
from rules.character.facts import LOWEST_SCORE, Change, Kind
from rules.character.gear import Gear
from rules.character.health import wound
from rules.character.sheet import Sheet


class Drawback(NamedTuple):
    """What came of one casting. The save is the first of the rolls."""

    rolls: Sequence[Rolled] = ()
    changes: Sequence[Change] = ()
    table: str = ""  # the key of one that is now to be rolled on

    def with_draw(self, drawn: Sequence[Rolled]) -> "Drawback":
        """Once its table has been rolled on. There are no rolls if it had no row left."""
        save, *others = self.rolls
        result = _unstopped(drawn[0].outcome) if drawn else "the referee says what else comes of it"
        return Drawback(
            [save._replace(outcome="; ".join(filter(None, (save.outcome, result)))), *others, *drawn], self.changes
        )


def missing_focus(path: Path, gear: Sequence[Gear]) -> str:
    """Why the path cannot cast for want of its item; empty if it can. A `Silver holy symbol` is a `holy symbol`."""
    tradition = path.of_tradition
    if not tradition or not tradition.focus:
        return ""
    if any(item.ready and _words(tradition.focus) <= _words(item.name) for item in gear):
        return ""
    return f"{tradition.name} spells need this in hand: {tradition.focus}."


def casting_save(sheet: Sheet, path: Path) -> Check | None:
    """Unless the tradition names one, it is the game's last save: Mind, Magic or Spells."""
    tradition = path.of_tradition
    if not tradition or not (tradition.casting_save or any(_prices(sheet, tradition))):
        return None
    return save_check(sheet, tradition.casting_save or list(sheet.rulebook.ruleset.saves)[-1])


def describe_risk(sheet: Sheet, path: Path) -> str:
    """For reading before a spell is cast."""
    save = casting_save(sheet, path)
    if not save or not path.of_tradition:
        return ""
    risk = f"Each casting needs a {save.label}: {save.needs}, {percent(save.chance)}."
    prices = "; ".join(_prices(sheet, path.of_tradition))
    return f"{risk} On a failure: {prices}." if prices else risk


def roll_drawback(sheet: Sheet, path: Path, spell: Spell, dice: Dice) -> Drawback:
    """The spell is cast whatever comes of it."""
    check, tradition = casting_save(sheet, path), path.of_tradition
    if not check or not tradition:
        return Drawback()
    save = check._replace(label=f"{check.label}, casting {spell.name}").roll(dice, "No harm comes of it")
    if save.success:
        return Drawback([save])
    rolls: list[Rolled] = []
    changes: list[Change] = []

    def amount(label: str, written: str) -> int:
        expression = parse_expression(written or "0")
        throw = expression.roll(dice)
        if throw.faces:
            rolls.append(Rolled("drawback", f"{label}, casting {spell.name}", str(expression), throw))
        return max(0, throw.total)

    if damage := amount("Hit points lost", tradition.failure_damage):
        changes += wound(sheet, damage)
    if attribute := tradition.failure_attribute:
        loss = amount(f"{sheet.rulebook.ruleset.attributes[attribute]} lost", tradition.failure_loss)
        changes += _lower(sheet, attribute, loss, tradition.failure_days)
    told = [_unstopped(tradition.failure_text), *(change.note for change in changes)]
    return Drawback([save._replace(outcome="; ".join(filter(None, told))), *rolls], changes, tradition.failure_table)


def _lower(sheet: Sheet, attribute: str, loss: int, days: int) -> list[Change]:
    lowest = sheet.tally.get(Kind.SCORE, attribute)
    lowest += sum(min(0, boost.amount) for boost in sheet.boosts if boost.attribute == attribute)
    if (loss := min(loss, lowest - LOWEST_SCORE)) < 1:
        return []
    return change_for_a_time(sheet, attribute, -loss, days) if days else change_for_good(sheet, attribute, -loss)


def _prices(sheet: Sheet, tradition: Tradition) -> Iterator[str]:
    if tradition.failure_text:
        yield _unstopped(tradition.failure_text)
    if tradition.failure_damage:
        yield f"{tradition.failure_damage} hp lost"
    if tradition.failure_attribute:
        term = f"for {counted(tradition.failure_days, 'day')}" if tradition.failure_days else "for good"
        yield f"{tradition.failure_loss} {sheet.rulebook.ruleset.attributes[tradition.failure_attribute]} lost {term}"
    if tradition.failure_table:
        yield f"a roll on {sheet.rulebook.random_tables[tradition.failure_table].name}"


def _unstopped(text: str) -> str:
    return text.strip().removesuffix(".")


def _words(name: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", name.casefold())} or {name}
