from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from campaigns.models import Campaign
from characters.models import Fact
from characters.queries.rulebook import rulebook_of
from rules.character.facts import Kind
from rules.character.items import name_in

_MOVED = (Kind.COIN, Kind.ITEM, Kind.CHARGES, Kind.OWNED)


def deal_faults(campaign: Campaign) -> Iterator[str]:
    """A deal stands or falls whole, and what one side of a transfer gave is what the other got."""
    facts = Fact.objects.filter(character__campaign=campaign).exclude(deal="").order_by("revision")
    rows = facts.values_list("revision", "deal", "voided", "kind", "key", "amount", "character__name", named=True)
    for revision, found in groupby(rows.iterator(), lambda row: row.revision):
        act, left = list(found), Counter[tuple[str, str]]()
        which = f"the {act[0].deal} of {' and '.join(dict.fromkeys(row.character__name for row in act))} ({revision})"
        if len({row.voided for row in act}) > 1:
            yield f"{which} was taken back only in part."
        for row in act:
            if row.deal == Fact.Deal.TRANSFER and row.kind in _MOVED and not row.voided:
                left[row.kind, name_in(row.key)] += row.amount
        for (kind, name), amount in sorted(left.items()):
            if amount:
                what = rulebook_of(campaign).money.show(abs(amount)) if kind == Kind.COIN else f"{abs(amount):,} {name}"
                yield f"the two sides of {which} differ by {what}{' charges' if kind == Kind.CHARGES else ''}."
