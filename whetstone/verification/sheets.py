from collections.abc import Iterator
from itertools import islice

from campaigns.models import Campaign
from characters.queries.sheets import sum_facts
from rules.facts import HIGHEST_SCORE, LOWEST_SCORE, MAX_LEVEL, MAX_THIRDS, Kind, Totals
from rules.money import show_money

BATCH = 100
_RANGES = {
    Kind.SCORE: (LOWEST_SCORE, HIGHEST_SCORE),
    Kind.LEVEL: (0, MAX_LEVEL),
    Kind.SKILL: (0, MAX_THIRDS),
    Kind.SPELL: (0, 1),
}
# A purse is not among them, as living costs can put it in debt.
_NEVER_NEGATIVE = (Kind.HIT_POINTS, Kind.WOUNDS, Kind.OWED_DIE, Kind.STEPS, Kind.BOOK, Kind.INVESTED)
_WORDS: dict[str, str] = {Kind.SKILL: "thirds of the skill", Kind.INVESTED: "copper in", Kind.XP: "XP"}


def sheet_faults(campaign: Campaign) -> Iterator[str]:
    characters = campaign.characters.order_by("pk").values_list("pk", "name", "totals").iterator(BATCH)
    while batch := list(islice(characters, BATCH)):
        summed = sum_facts(pk for pk, _, _ in batch)
        for pk, name, kept in batch:
            for fault in (*_differences(kept, summed[pk]), *_broken_caps(summed[pk])):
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
            yield f"the sheet has {shown:,} for {_figure(kind, key)}, but the history comes to {due:,}."


def _broken_caps(summed: Totals) -> Iterator[str]:
    for kind in sorted(summed.keys() - set(Kind)):
        yield f"the history holds facts of an unknown kind, “{kind}”."
    for kind, (least, most) in _RANGES.items():
        for key, amount in summed.get(kind, {}).items():
            if not least <= amount <= most:
                yield f"the history comes to {amount:,} for {_figure(kind, key)}, outside {least} to {most}."
    for kind in _NEVER_NEGATIVE:
        for key, amount in summed.get(kind, {}).items():
            if amount < 0:
                yield f"the history comes to {amount:,} for {_figure(kind, key)}, which cannot be negative."
    if (level := sum(summed.get(Kind.LEVEL, {}).values())) > MAX_LEVEL:
        yield f"the levels come to {level:,}, and {MAX_LEVEL} is the highest."


def _well_formed(totals: object) -> bool:
    return isinstance(totals, dict) and all(
        isinstance(amounts, dict) and all(type(amount) is int for amount in amounts.values())
        for amounts in totals.values()
    )


def _figure(kind: str, key: str) -> str:
    words = _WORDS.get(kind, kind.replace("_", " "))
    return f"{words} “{key}”" if key else words
