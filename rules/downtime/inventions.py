"""Spells that characters invent. One joins the house rules when it is first known, and is retired if that is undone."""

from collections.abc import Iterable
from dataclasses import replace

from rules.book.entries import Spell
from rules.book.rulebook import Rulebook
from rules.character.facts import Change, Kind
from rules.character.sheet import Sheet
from rules.downtime.goals import ACTIVITY
from rules.downtime.particulars import chosen_spells, invented_spell
from rules.downtime.plans import Order


def foreseeing(sheet: Sheet, orders: Iterable[Order]) -> Sheet:
    """With the spells that these orders would invent, not yet on offer, so that later orders can name them."""
    book = sheet.rulebook
    unborn = {
        spell.key: replace(spell, retired=True)
        for order in orders
        if _invents(book, order)
        for spell in chosen_spells(sheet, book.activities[order.goal.key], order.particulars)
        if spell.key not in book.spells or book.spells[spell.key].retired
    }
    return Sheet(replace(book, spells={**book.spells, **unborn}), sheet.tally, sheet.day) if unborn else sheet


def invented_by(book: Rulebook, order: Order, changes: Iterable[Change]) -> list[Spell]:
    """The new spell among an attempt's changes, if there is one."""
    if not _invents(book, order):
        return []
    learnt = {change.key for change in changes if change.kind is Kind.SPELL}
    lists = {path.spell_list for path in book.paths.values()}
    return [spell for each in lists if (spell := invented_spell(each, order.particulars)).key in learnt]


def _invents(book: Rulebook, order: Order) -> bool:
    return order.goal.kind == ACTIVITY and book.activities[order.goal.key].asks_for_spells == "new_spell"
