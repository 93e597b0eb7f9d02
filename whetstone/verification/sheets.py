from collections.abc import Iterator
from itertools import islice

from campaigns.models import Campaign
from characters.queries.sheets import sum_facts
from rules.basics.money import show_money
from rules.character.caps import broken_caps, figure_name
from rules.character.facts import Kind, Totals

BATCH = 100


def sheet_faults(campaign: Campaign) -> Iterator[str]:
    characters = campaign.characters.order_by("pk").values_list("pk", "name", "totals").iterator(BATCH)
    while batch := list(islice(characters, BATCH)):
        summed = sum_facts(pk for pk, _, _ in batch)
        for pk, name, kept in batch:
            for fault in (*_differences(kept, summed[pk]), *broken_caps(summed[pk])):
                yield f"{name} (character {pk}): {fault}"


def _differences(kept: Totals, summed: Totals) -> Iterator[str]:
    if not _well_formed(kept):
        yield "the sheet's totals cannot be read."
        return
    figures = {(kind, key) for totals in (kept, summed) for kind in totals for key in totals[kind]}
    for kind, key in sorted(figures):
        shown, due = (totals.get(kind, {}).get(key, 0) for totals in (kept, summed))
        if shown != due and kind == Kind.COIN:
            yield f"the purse holds {show_money(shown)}, but the ledger comes to {show_money(due)}."
        elif shown != due:
            yield f"the sheet has {shown:,} for {figure_name(kind, key)}, but the history comes to {due:,}."


def _well_formed(totals: object) -> bool:
    return isinstance(totals, dict) and all(
        isinstance(amounts, dict) and all(type(amount) is int for amount in amounts.values())
        for amounts in totals.values()
    )
