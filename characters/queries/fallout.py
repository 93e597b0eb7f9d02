"""What else changes when facts are taken back, and so what the referee is asked first."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

from django.db.models import Min, QuerySet, Sum
from django.db.models.functions import Coalesce

from campaigns.models import Campaign
from characters.models import Character, Fact
from characters.queries.rulebook import rulebook_of
from rules.basics.errors import RuleError
from rules.character.facts import ITEM_KINDS, Change, Kind, Tally
from rules.character.health import refit_wounds, standing
from rules.character.items import name_in
from rules.character.sheet import Sheet

# A fact that corrects a turn takes its place in history with that turn.
_PLACE = Coalesce("turn__revision", "revision")


class Question(NamedTuple):
    facts: Sequence[Fact]  # later changes that go too
    conditions: Sequence[str]

    @property
    def dependents(self) -> list[str]:
        return describe_dependents(self.facts)

    @property
    def answer(self) -> int:
        """Stands for a yes to this question and no other; 0 if there is nothing to ask."""
        return crc32("".join([*self.conditions, *(f"{fact.pk} " for fact in self.facts)]).encode())


class Fallout(NamedTuple):
    question: Question
    refitted: dict[Fact, int]  # later wounds and healing, each with the amount that is left of it


def describe_dependents(facts: Iterable[Fact]) -> list[str]:
    return [f"{fact.character}: {fact.note} ({fact.reason})" for fact in facts if fact.note]


def first_revision(facts: QuerySet[Fact]) -> int | None:
    first: int | None = facts.aggregate(first=Min(_PLACE))["first"]
    return first


def question_before_voiding(campaign: Campaign, facts: QuerySet[Fact], later: Sequence[Fact]) -> Question:
    """What the recorder will ask, for a page to show beforehand."""
    going = facts | Fact.objects.filter(pk__in=[fact.pk for fact in later])
    lost = defaultdict(list)
    for pk, kind, key, amount in going.values_list("character", "kind", "key").annotate(Sum("amount")):
        lost[pk].append(Change(Kind(kind), key, -amount))
    kept = campaign.characters.filter(pk__in=lost).values_list("pk", "totals")
    tallies = {pk: Tally(totals).plus(lost[pk]) for pk, totals in kept}
    left = Fact.objects.exclude(pk__in=going.filter(kind=Kind.WOUNDS))
    return fallout(campaign, tallies, left, first_revision(going) or 0, later).question


def fallout(
    campaign: Campaign, tallies: Mapping[int, Tally], facts: QuerySet[Fact], since: int, later: Sequence[Fact]
) -> Fallout:
    """Of characters going from their stored totals to these `tallies`, by a change to history at revision `since`."""
    wounds = defaultdict[int, list[Fact]](list)
    recent = facts.filter(character__in=tallies, kind=Kind.WOUNDS, voided=False).alias(place=_PLACE)
    for fact in recent.filter(place__gte=since).order_by("place", "pk"):
        wounds[fact.character_id].append(fact)
    rulebook, going, conditions, refitted = rulebook_of(campaign), list(later), [], dict[Fact, int]()
    for character in campaign.characters.filter(pk__in=tallies).only("campaign", "name", "totals").order_by("pk"):
        before = Sheet(rulebook, Tally(character.totals), campaign.day)
        summed, own = Sheet(rulebook, tallies[character.pk], campaign.day), wounds[character.pk]
        amounts = refit_wounds(before, summed, [fact.amount for fact in own])
        changed = {fact: amount for fact, amount in zip(own, amounts, strict=True) if amount != fact.amount}
        after = summed.after(Change(Kind.WOUNDS, "", amount - fact.amount) for fact, amount in changed.items())
        refitted |= changed
        if fatal := [fact for fact in changed if fact.amount > 0]:
            going += fatal
            conditions.append(
                f"{character} would be dead at {summed.hit_points} hp, so wounds taken since go too. "
                f"That leaves {_state(after)}."
            )
        elif character.totals and standing(before) != standing(after):
            conditions.append(f"{character} goes from {_state(before)} to {_state(after)}.")
    return Fallout(Question(going, conditions), refitted)


def _state(sheet: Sheet) -> str:
    return f"{sheet.hit_points} of {sheet.max_hit_points} hp ({standing(sheet)})"


def debts_without(campaign: Campaign, going: Iterable[Fact]) -> list[str]:
    """Coin that has been spent since stays spent. Only a turn can have used an item, as other later uses go too."""
    undone, debts = defaultdict(list), []
    for fact in going:
        undone[fact.character_id].append(Change(fact.change.kind, fact.key, -fact.amount))
    for holder in Character.with_holders.filter(pk__in=undone).order_by("pk"):
        now = Tally(holder.totals)
        left = now.plus(undone[holder.pk])
        for key in (key for kind in ITEM_KINDS for key, amount in left.of(kind).items() if amount < 0):
            raise RuleError(f"{name_in(key)} has since been used up in a turn. Undo that turn first.")
        if (purse := left.get(Kind.COIN)) < min(0, now.get(Kind.COIN)):
            debts.append(f"{holder} has spent some of it, and will owe {rulebook_of(campaign).money.show(-purse)}.")
    return debts
