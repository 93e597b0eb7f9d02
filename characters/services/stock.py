"""Keeping the lines of gear in step with the history. The caller holds the campaign's lock."""

from collections.abc import Collection, Iterable, Iterator

from django.db import connection
from django.db.models import QuerySet

from campaigns.bulk import update_instances
from characters.models import Character, Fact, Item
from characters.queries.gear import as_gear, lines_by_character, stock_of
from characters.queries.sheets import sum_facts
from characters.rosters.items import described
from characters.rosters.names import Names
from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook
from rules.character.facts import Change, Kind, Tally
from rules.character.items import free_key, line_changes, name_in
from rules.character.modifiers import gear_changes
from rules.character.sheet import Sheet

BATCH = 1000
LARGEST = 2**31 - 1  # that a column holds
BROUGHT_FORWARD = "Brought forward"
FOLLOWING = "Gear in use"
_SUM_AFRESH = """
UPDATE characters_character SET totals = COALESCE((
    SELECT {gather}(kind, {nested}(amounts)) FROM (
        SELECT kind, {gather}(key, total) AS amounts FROM (
            SELECT kind, key, SUM(amount) AS total FROM characters_fact
            WHERE character_id = characters_character.id AND NOT voided
            GROUP BY kind, key HAVING SUM(amount) <> 0
        ) AS by_key GROUP BY kind
    ) AS by_kind
), '{{}}') WHERE id IN ({ids})
"""


def open_lines(items: Iterable[Item], taken: Iterable[str] = ()) -> list[Change]:
    """Give keys to new lines of one character, and say what they hold."""
    keys, changes = set(taken), []
    for item in items:
        item.key = free_key(item.name, keys)
        keys.add(item.key)
        changes += line_changes(item.key, item.quantity, item.charges)
    return changes


def bring_forward(characters: QuerySet[Character]) -> None:
    """Lines that an older release or a script stored have no facts. Theirs come before all else, and stay."""
    owners = set(Item.objects.filter(key="", character__in=characters).values_list("character", flat=True))
    if not owners:
        return
    opened: list[Item] = []
    facts: list[Fact] = []
    for pk, lines in lines_by_character(owners).items():
        new = [line for line in lines if not line.key and not line.gone]
        opened += new
        facts += (
            Fact(character_id=pk, kind=kind, key=key, amount=amount, reason=BROUGHT_FORWARD, day=0, revision=0)
            for kind, key, amount, _ in open_lines(new, [line.key for line in lines])
        )
    update_instances(Item, opened, ["key"])
    Fact.objects.bulk_create(facts, BATCH)
    store_totals(owners)


def store_totals(character_ids: Iterable[int]) -> None:
    """What `sum_facts` gives, without its rows leaving the database."""
    if ids := list(character_ids):
        gather, nested = ("json_group_object", "json") if connection.vendor == "sqlite" else ("jsonb_object_agg", "")
        with connection.cursor() as cursor:
            cursor.execute(_SUM_AFRESH.format(gather=gather, nested=nested, ids=", ".join(["%s"] * len(ids))), ids)


def sum_lines(rulebook: Rulebook, character_ids: Collection[int]) -> dict[int, list[Item]]:
    """Store what each line holds by its facts, and return those that are then on the sheets."""
    stock, names = stock_of(character_ids), Names(rulebook)
    listed: dict[int, list[Item]] = {pk: [] for pk in character_ids}
    stored = lines_by_character(character_ids)
    new, changed, undone = [], [], []
    for pk in character_ids:
        for line in stored[pk]:
            due = stock[pk].pop(line.key, None)
            if line.key and due is None:
                undone.append(line.pk)
                continue
            if due and due != (line.quantity, line.charges, line.gone):
                line.quantity, line.charges, line.gone = due
                line.version += 1
                changed.append(line)
            listed[pk].append(line)
        for key, due in stock[pk].items():
            values = described(name_in(key), names)._asdict() | due._asdict() | {"id": None}
            new.append(Item(character_id=pk, key=key, **values))
            listed[pk].append(new[-1])
    for line in (*changed, *new):
        if line.quantity < 0 or line.charges < 0:
            raise RuleError(f"That would leave {line.character} with less than nothing of {line}.")
        if max(line.quantity, line.charges) > LARGEST:
            raise RuleError(f"That would give {line.character} more of {line} than can be counted.")
    if undone:
        Item.with_gone.filter(pk__in=undone).delete()
    update_instances(Item, changed, ["quantity", "charges", "gone", "version"])
    Item.objects.bulk_create(new, BATCH)
    return {pk: [line for line in lines if not line.gone] for pk, lines in listed.items()}


def restock(rulebook: Rulebook, character_ids: Collection[int]) -> Iterator[tuple[int, Change]]:
    """Bring the lines up to date, and yield what makes each character's modifiers follow them."""
    bring_forward(Character.with_holders.filter(pk__in=character_ids))
    listed = sum_lines(rulebook, character_ids)
    for pk, totals in sum_facts(character_ids, kinds=[Kind.MODIFIER]).items():
        for change in gear_changes(Sheet(rulebook, Tally(totals)), map(as_gear, listed[pk])):
            yield pk, change
