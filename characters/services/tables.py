"""A referee's tables. They are stored as house rules, and what is struck follows from the dice log."""

from dataclasses import asdict, replace
from difflib import SequenceMatcher
from typing import Any

from django.db import transaction
from django.http import Http404

from campaigns.access import Seat
from campaigns.models import Secrecy
from campaigns.services.locking import lock_campaign
from characters.models import Roll
from characters.queries.rulebook import rulebook_of, rules_in_force
from characters.queries.tables import struck_rows
from characters.services.house_rules import save_house_rules
from characters.services.recorder import open_recorder
from rules.basics.dice import Dice, Throw
from rules.basics.errors import Conflict, RuleError
from rules.basics.rolls import Rolled
from rules.book.layers import HOUSE, new_key
from rules.book.rulebook import Rulebook
from rules.book.tables import RandomTable, TableRow
from rules.tables.draws import PUT_BACK, STRUCK, Deck, thrown_with
from rules.tables.reader import Reading

REWORDED = 0.85  # a struck row that stays this much alike is the same row


def table_in(book: Rulebook, key: str) -> RandomTable:
    if key not in book.random_tables:
        raise Http404("There is no such table in this campaign.")
    return book.random_tables[key]


@transaction.atomic
def save_table(
    *, seat: Seat, name: str, reading: Reading | None, strikes: bool = False, key: str = "", version: int | None = None
) -> str:
    """A new table, unless `key` names one; without a `reading` it has no rows. Returns its key."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    if reading and reading.problems:
        raise RuleError(" ".join(reading.problems))
    book, rules = rulebook_of(campaign), rules_in_force(campaign)
    rows = list(reading.rows) if reading else []
    if key:
        rows = _with_their_keys(rows, table_in(book, key), struck_rows(campaign).marks)
    entry: dict[str, Any] = {
        "key": key or new_key(name, book.random_tables, HOUSE),
        "name": name,
        "dice": str(reading.dice) if reading else "",
        "rows": [asdict(row) for row in rows],
        "strikes": strikes,
        "retired": False,
    }
    try:
        save_house_rules(seat=seat, layer=rules.with_entries({"tables": [entry]}), version=version)
    except Conflict:
        raise
    except RuleError as error:
        cause = str(error).removeprefix("tables").lstrip(",: ").rpartition(", rows: ")[2]
        raise RuleError(cause[:1].upper() + cause[1:]) from None
    return str(entry["key"])


def _with_their_keys(rows: list[TableRow], before: RandomTable, struck: frozenset[str]) -> list[TableRow]:
    """Mending a typing slip must not bring a rumour round again."""
    keys, texts = {row.text: row.key for row in before.rows}, {row.text for row in rows}
    gone = {
        row.low: (mark, row.text) for mark, row in before.marked.items() if mark in struck and row.text not in texts
    }

    def key_of(row: TableRow) -> str:
        if row.text in keys or row.low not in gone:
            return keys.get(row.text, "")
        mark, text = gone[row.low]
        return mark.partition(":")[2] if SequenceMatcher(None, text, row.text).ratio() >= REWORDED else ""

    return [replace(row, key=key_of(row)) for row in rows]


@transaction.atomic
def remove_table(*, seat: Seat, key: str) -> None:
    """One of the book's own goes back to how the book has it."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    book, rules = rulebook_of(campaign), rules_in_force(campaign)
    table = table_in(book, key)
    users = [each.name for each in book.activities.values() if any(listed.table == key for listed in each.outcomes)]
    users += [each.name for each in book.ruleset.traditions if each.failure_table == key]
    if users and key not in rules.entries_beneath("tables"):
        raise RuleError(f"{' and '.join(users)} would have no {table.name} to draw on. Change that first.")
    save_house_rules(seat=seat, layer=rules.without("tables", key))


def roll_on_table(*, seat: Seat, key: str, dice: Dice, secret: bool = False) -> list[Roll]:
    """The first roll tells the whole result."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        table = table_in(recorder.rulebook, key)
        drawn = Deck(recorder.rulebook.random_tables, struck_rows(recorder.campaign)).draw(key, thrown_with(dice))
        if not drawn:
            raise RuleError(f"{table.name} has no row left to draw. Add some, or put some back.")
        secrecy = Secrecy.SECRET if secret else Secrecy.PUBLIC
        return [recorder.log(str(seat.user), rolled, secrecy=secrecy) for rolled in drawn]


def strike_rows(*, seat: Seat, key: str, marks: list[str], struck: bool) -> None:
    """Strike them off, or put them back. A row that is so already is left alone."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        table, now = table_in(recorder.rulebook, key), struck_rows(recorder.campaign).marks
        if not table.strikes:
            raise RuleError(f"{table.name} does not strike its rows.")
        if not table.marked.keys() >= set(marks):
            raise Conflict("That row has been changed. Reload the page.")
        kind, told = (STRUCK, "Struck off") if struck else (PUT_BACK, "Put back")
        for mark in dict.fromkeys(marks):
            if (mark in now) != struck:
                outcome = f"{told}: {table.marked[mark].text}"
                line = Rolled(kind, table.name, "", Throw((), 0), outcome=outcome, drawn=mark)
                recorder.log(str(seat.user), line, secrecy=Secrecy.SECRET)
