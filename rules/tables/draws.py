"""Drawing on a table: its dice, the rows that are struck, dice in a row's text, and the tables that it names."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import count
from typing import NamedTuple

from rules.basics.amounts import Amount, parse_amount
from rules.basics.dice import Dice, Expression, Throw
from rules.basics.errors import RuleError
from rules.basics.rolls import Rolled
from rules.book.tables import DIGIT_DICE, Mention, RandomTable, TableDice, mentions

# Kinds of roll. The last two have no dice: they are the referee's word.
DRAW, IN_A_ROW, STRUCK, PUT_BACK = "table", "table_amount", "struck", "put_back"
ASIDE = " // "  # what follows it in a row is for the referee alone
MOST_AMOUNTS = 20  # that are rolled in one row

_VERDICT = re.compile(r"[(\[](?:T|F|(?i:(?:partly |partially |mostly |half[- ])?(?:true|false)))[)\]]")
_DICE = re.compile(
    r"(?<![\w/])[0-9]{0,3}[dD](?:[0-9]{1,4}|%)(?![0-9])"
    r"(?: ?[+−-] ?[0-9]{0,3}d[0-9]{1,4}|[+−-][0-9]{1,4}(?![0-9d])| \+ [0-9]{1,4}(?![0-9d]))*"
    r"(?: ?[x×*] ?[0-9]{1,6}(?:,[0-9]{3})*(?![0-9d]))?(?=(?:[cegps]p|hp)?(?!\w))"
)

Thrower = Callable[[str, str, Expression, str], Throw]  # given the roll's kind, subject, dice and label


class Standing(NamedTuple):
    """A draw as it was logged. The table may have grown since, and its dice with it."""

    mark: str = ""
    dice: Expression | None = None


class Struck(NamedTuple):
    """What earlier draws have settled, in marks: see `RandomTable.marked`."""

    marks: frozenset[str] = frozenset()
    # For living through a turn again: its draws, by day and subject, and whether it can have no others.
    standing: Mapping[tuple[int, str], Standing] = {}
    complete: bool = False

    def reopened(self, day: int, subject: str) -> "Struck":
        """The draw that this roll was a die of, if any, takes its row anew."""
        slot = day, subject.partition("#")[0]
        standing = dict(self.standing)
        if slot in standing:
            table, colon, _ = standing[slot].mark.partition(":")
            standing[slot] = standing[slot]._replace(mark=table + colon)
        return Struck(self.marks, standing)


NONE_STRUCK = Struck()


def struck_by(log: Iterable[tuple[str, str]]) -> frozenset[str]:
    """From the kind and mark of each standing roll, oldest first."""
    latest = {mark: kind for kind, mark in log}
    return frozenset(mark for mark, kind in latest.items() if kind != PUT_BACK)


def thrown_with(dice: Dice) -> Thrower:
    return lambda kind, subject, expression, label: expression.roll(dice)


def free_chances(table: RandomTable, struck: Container[str]) -> dict[str, float]:
    """By mark. The chance of a struck row passes to the next that is free."""
    chances = dict.fromkeys(table.marked, 0.0)
    marks = [mark for mark, chance in table.chances.items() if chance]
    free = _free_rows(table, struck)
    taker = next(iter(free), "")
    for mark in reversed(marks if free else ()):
        taker = mark if mark in free else taker
        chances[taker] += table.chances[mark]
    return chances


def _free_rows(table: RandomTable, struck: Container[str]) -> dict[str, int]:
    """With the highest total of each."""
    rows = (mark for mark, chance in table.chances.items() if chance and not (table.strikes and mark in struck))
    return {mark: table.marked[mark].high for mark in rows}


def told(text: str) -> str:
    """A row as whoever draws it hears it: without the referee's aside, or the word that it is true or false."""
    return " ".join(_VERDICT.sub("", text.partition(ASIDE)[0]).split()).replace(" .", ".") or "…"


class Deck:
    """A game's tables, which strikes their rows as it draws them."""

    def __init__(self, tables: Mapping[str, RandomTable], before: Struck) -> None:
        self.tables, self.before = tables, before
        self.struck = {*before.marks, *(each.mark for each in before.standing.values())}

    def draw(self, key: str, throw: Thrower, subject: str = "", day: int = 0) -> list[Rolled]:
        """The first roll tells the whole result. There are none if no row is left.

        Nothing is struck until every die is known, as `throw` may have to wait for the table's.
        """
        drawing = _Drawing(self, throw, subject, day)
        rolls = drawing.on(self.tables[key], subject)
        self.struck = drawing.struck
        return rolls


class _Drawing:
    def __init__(self, deck: Deck, throw: Thrower, subject: str, day: int) -> None:
        self.deck, self.throw, self.day = deck, throw, day
        self.struck = set(deck.struck)
        self.subjects = (f"{subject}/{number}" for number in count(1))

    def on(self, table: RandomTable, subject: str) -> list[Rolled]:
        free, before = _free_rows(table, self.struck), self.deck.before
        mark, logged = before.standing.get((self.day, subject), Standing())
        if mark not in table.marked and (before.complete or not free):
            return []
        of_this_table = mark.startswith(f"{table.key}:")
        dice = table.thrown._replace(each=logged) if logged and of_this_table else table.thrown
        first, *digits = rolls = list(self._throws(table, dice, subject))
        total = int("".join(str(rolled.throw.total) for rolled in rolls))
        if mark not in table.marked:
            mark = next((mark for mark, high in free.items() if high >= total), next(iter(free)))
        self.struck.add(mark)
        row = table.marked[mark]
        working = [f"{total} on {dice}"] if digits else []
        working += [] if row.low <= total <= row.high else ["passed on to the next free row"]
        text, inner = self._played(table, told(row.text))
        return [first._replace(outcome=text, working=", ".join(working), drawn=mark), *digits, *inner]

    def _throws(self, table: RandomTable, dice: TableDice, subject: str) -> Iterator[Rolled]:
        for digit in range(1, dice.digits + 1):
            own = subject if digit == 1 else f"{subject}#{digit}"
            label = table.name if dice.digits == 1 else f"{table.name}, digit {digit}"
            yield Rolled(DRAW, label, str(dice.each), self.throw(DRAW, own, dice.each, label), own)

    def _played(self, table: RandomTable, text: str) -> tuple[str, list[Rolled]]:
        """With its dice rolled, and after it what each table that it names has given."""
        named = mentions(text, list(self.deck.tables.values()))
        rolls: list[Rolled] = []

        def rolled(found: re.Match[str]) -> str:
            amount = _amount_in(found, named)
            if amount is None or len(rolls) >= MOST_AMOUNTS:
                return found[0]
            subject, label = next(self.subjects), f"{table.name}: {found[0]}"
            throw = self.throw(IN_A_ROW, subject, amount.dice, label)
            total = f"{throw.total * amount.times:,}"
            rolls.append(Rolled(IN_A_ROW, label, str(amount.dice), throw, subject, outcome=total))
            return total

        parts = [_DICE.sub(rolled, text)]
        for mention in named:
            other = self.deck.tables[mention.key]
            for _ in range(mention.times):
                inner = self.on(other, next(self.subjects))
                parts.append(f"{other.name}: {inner[0].outcome if inner else 'no row is left'}")
                rolls += inner
        return " → ".join(parts), rolls


def _amount_in(found: re.Match[str], named: Iterable[Mention]) -> Amount | None:
    """None for dice that are part of a table's name, or that say how a table is rolled."""
    if found[0].lower() in DIGIT_DICE or any(each.start <= found.start() < each.end for each in named):
        return None
    if any(re.fullmatch(r" on (the )?\[*", found.string[found.end() : each.start]) for each in named):
        return None
    try:
        return parse_amount(found[0], {})
    except RuleError:
        return None
