from collections.abc import Iterator
from itertools import islice

from campaigns.models import Campaign
from characters.models import Character, Item
from characters.queries.gear import Stock, as_gear, lines_by_character, stock_of
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sum_facts
from rules.basics.money import Coinage
from rules.character.caps import broken_caps, figure_name
from rules.character.facts import Kind, Tally, Totals
from rules.character.gear import Gear
from rules.character.items import counted, name_in
from rules.character.modifiers import gear_changes
from rules.character.sheet import Sheet

BATCH = 100


def sheet_faults(campaign: Campaign) -> Iterator[str]:
    rulebook = rulebook_of(campaign)
    holders = Character.with_holders.filter(campaign=campaign)
    characters = holders.order_by("pk").values_list("pk", "name", "totals").iterator(BATCH)
    while batch := list(islice(characters, BATCH)):
        summed = sum_facts(pk for pk, _, _ in batch)
        lines, stock = lines_by_character(summed), stock_of(summed)
        for pk, name, kept in batch:
            gear = [as_gear(line) for line in lines[pk] if not line.gone]
            astray = [*_stray_lines(lines[pk], stock[pk]), *_stray_modifiers(Sheet(rulebook, Tally(summed[pk])), gear)]
            for fault in (*_differences(kept, summed[pk], rulebook.money), *broken_caps(summed[pk]), *astray):
                yield f"{name} (character {pk}): {fault}"


def _differences(kept: Totals, summed: Totals, money: Coinage) -> Iterator[str]:
    if not _well_formed(kept):
        yield "the sheet's totals cannot be read."
        return
    figures = {(kind, key) for totals in (kept, summed) for kind in totals for key in totals[kind]}
    for kind, key in sorted(figures):
        shown, due = (totals.get(kind, {}).get(key, 0) for totals in (kept, summed))
        if shown != due and kind == Kind.COIN:
            yield f"the purse holds {money.show(shown)}, but the ledger comes to {money.show(due)}."
        elif shown != due:
            yield f"the sheet has {shown:,} for {figure_name(kind, key)}, but the history comes to {due:,}."


def _stray_lines(lines: list[Item], stock: dict[str, Stock]) -> Iterator[str]:
    """A line without a key was stored by a script, and gets its facts when the character's gear next changes."""
    kept = {line.key: Stock(line.quantity, line.charges, line.gone) for line in lines if line.key}
    for key in sorted(kept.keys() | stock.keys()):
        if kept.get(key) != stock.get(key):
            yield f"the sheet has {_held(key, kept.get(key))}, but the history comes to {_held(key, stock.get(key))}."


def _held(key: str, stock: Stock | None) -> str:
    if stock is None:
        return f"no line for {name_in(key)}"
    text = counted(name_in(key), stock.quantity, stock.charges)
    return f"{text}, struck off" if stock.gone else text


def _stray_modifiers(sheet: Sheet, gear: list[Gear]) -> Iterator[str]:
    for change in gear_changes(sheet, gear):
        yield f"the gear in use and the history differ by {change.note}."


def _well_formed(totals: object) -> bool:
    return isinstance(totals, dict) and all(
        isinstance(amounts, dict) and all(type(amount) is int for amount in amounts.values())
        for amounts in totals.values()
    )
