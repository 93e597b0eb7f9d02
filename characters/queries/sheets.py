from collections.abc import Collection, Iterable

from django.db import connection
from django.db.models import Q, QuerySet, Sum

from campaigns.access import Seat
from campaigns.caching import recall, remembered
from campaigns.models import Campaign
from characters.models import Character, Fact
from characters.queries.rulebook import rulebook_of
from rules.book.rulebook import Rulebook
from rules.character.facts import Kind, Tally, Totals
from rules.character.sheet import Sheet


def visible_characters(seat: Seat) -> QuerySet[Character]:
    """By name. Players see no hidden character, and no unapproved one but their own."""
    characters = Character.objects.filter(campaign=seat.campaign).order_by("search_name", "pk")
    if seat.is_referee:
        return characters
    return characters.filter(Q(approved=True) | Q(owner=seat.user), hidden=False).defer("referee_notes")


def sheet_of(campaign: Campaign, character: Character) -> Sheet:
    return _sheet(rulebook_of(campaign), character, campaign.day)


def with_sheets(campaign: Campaign, characters: Iterable[Character]) -> list[tuple[Character, Sheet]]:
    rulebook = rulebook_of(campaign)
    return [(character, _sheet(rulebook, character, campaign.day)) for character in characters]


def _sheet(rulebook: Rulebook, character: Character, day: int) -> Sheet:
    """The very same sheet while nothing changes, so that it can stand for all that went into it."""
    slot = "sheet", character.pk

    def work() -> Sheet:
        tally, kept = Tally(character.totals), recall(slot)
        earlier: Sheet | None = kept[1] if kept else None
        if earlier and earlier.rulebook is rulebook:
            return earlier.followed_by(tally, day)
        return Sheet(rulebook, tally, day)

    return remembered(slot, (id(rulebook), day, character.totals), work)


def lasting_sheet(character: Character, sheet: Sheet) -> Sheet:
    """Without the purse and wounds. It stays the same through most weeks, and so do the figures taken from it."""
    totals = {kind: amounts for kind, amounts in sheet.tally.totals.items() if kind not in (Kind.COIN, Kind.WOUNDS)}
    inputs = id(sheet.rulebook), totals, sheet.boosts
    return remembered(("lasting", character.pk), inputs, lambda: sheet.followed_by(Tally(totals), sheet.day))


def sum_facts(
    character_ids: Iterable[int], before_revision: int | None = None, kinds: Collection[Kind] = ()
) -> dict[int, Totals]:
    """Each character's totals, from the history itself."""
    totals: dict[int, Totals] = {character_id: {} for character_id in character_ids}
    if not totals:
        return totals
    facts = Fact.objects.filter(character__in=totals, voided=False)
    if before_revision is not None:
        facts = facts.filter(revision__lt=before_revision)
    if kinds:
        facts = facts.filter(kind__in=kinds)
    sums = facts.values_list("character", "kind", "key").annotate(Sum("amount"))
    with connection.cursor() as cursor:  # the ORM takes longer over each row than the database does
        cursor.execute(*sums.query.sql_with_params())
        rows = cursor.fetchall()
    for character_id, kind, key, amount in rows:
        if amount:
            totals[character_id].setdefault(kind, {})[key] = int(amount)
    return totals
