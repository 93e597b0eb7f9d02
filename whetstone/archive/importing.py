"""Storing an export. An import only ever adds rows, and either all of them or none."""

from collections.abc import Mapping
from typing import IO, Any

from django.db import IntegrityError, transaction

from campaigns.access import Seat
from campaigns.bulk import insert_rows, update_instances
from campaigns.models import Campaign, Membership, User
from campaigns.services.locking import lock_campaign
from characters.models import Character
from characters.models.character import MAX_HOLDERS
from characters.queries.rulebook import rulebook_of, rules_in_force, site_lists
from characters.queries.sheets import sum_facts
from characters.services.creation import check_room
from characters.services.house_rules import store_layer
from characters.services.stock import bring_forward, sum_lines
from notebook.services.vaults import reindex
from rules.basics.errors import Conflict, RuleError
from rules.book.house import RulesInForce
from rules.book.layers import KEYED, Layer, with_keys
from rules.book.listcheck import check_lists
from rules.book.rulebook import laid_ruleset, rules_beneath
from rules.book.site import with_rows
from rules.character.facts import Kind
from rules.data import Lists
from training.models import Absence
from training.services.companies import gather_expeditions
from whetstone.archive import soundness
from whetstone.archive.database import reserve_ids
from whetstone.archive.document import Document
from whetstone.archive.files import Progress, no_progress
from whetstone.archive.parts import CAMPAIGN_FORMAT, CAMPAIGN_PARTS, CHARACTER_FORMAT, CHARACTER_PARTS, Part

BATCH = 10_000
_ORIGIN = [field for field in Campaign._meta.concrete_fields if field.name in ("ruleset", "day")]

Tables = Mapping[Part, list[list[Any]]]


def import_campaign(*, user: User, file: IO[bytes], progress: Progress = no_progress) -> Campaign:
    """Always a new campaign, whose only member is `user`."""
    document = Document(file, CAMPAIGN_FORMAT)
    lists, layer, skills = document.rules(), document.house_rules(), document.house_skills()
    tables = {}
    for part in CAMPAIGN_PARTS:
        tables[part] = document.part(part)
        progress(f"Checked {part.name}", len(tables[part]))
    head = CAMPAIGN_PARTS[0]
    names = [field.name for field in head.fields]
    campaign = Campaign(**dict(zip(names, _only_row(head.name, tables.pop(head)), strict=True)) | {"id": None})
    soundness.check_campaign(campaign)
    check_room(0, _people_in(tables))
    document.finish()
    with transaction.atomic():
        campaign.save()
        Membership.objects.create(campaign=campaign, user=user, is_referee=True, seen_revision=campaign.revision)
        with soundness.reading("the rules"):
            theirs = _their_rules(campaign, lists, layer)
            layer = rules_in_force(campaign).under(theirs.layer).taking_in(theirs.lists, skills)
        # They hold in this campaign alone, as anyone may import and only an admin may change the site's lists.
        store_layer(campaign, layer)
        _settle(campaign, _store(campaign, tables, progress), document)
        gather_expeditions(Absence.objects.filter(character__campaign=campaign))
        reindex(campaign)
        soundness.check_play(Seat(campaign, user, is_referee=True))
    return campaign


def import_character(*, seat: Seat, file: IO[bytes], as_copy: bool = False) -> Character:
    """Its history is redated to end today. A Conflict means that the name is taken, and a copy would do."""
    seat.require_referee()
    document = Document(file, CHARACTER_FORMAT)
    ruleset, day = _only_row("origin", document.rows("origin", _ORIGIN))
    lists, entries = document.rules(), document.house_rules()
    tables = {part: document.part(part) for part in CHARACTER_PARTS}
    _only_row("characters", tables[CHARACTER_PARTS[0]])
    if not _people_in(tables):
        raise RuleError("That file holds no character.")
    document.finish()
    with transaction.atomic():
        campaign = lock_campaign(seat)
        if ruleset != campaign.ruleset:
            theirs = Campaign(ruleset=ruleset).get_ruleset_display()
            raise RuleError(
                f"That is a character for {theirs}, and this campaign plays {campaign.get_ruleset_display()}."
            )
        check_room(campaign.characters.count(), 1)
        taken = set(campaign.characters.values_list("search_name", flat=True))
        _redate(campaign, tables, campaign.day - day)
        with soundness.reading("the rules"):
            store_layer(campaign, _with_missing_entries(campaign, lists, entries))
        [character] = _settle(campaign, _store(campaign, tables, no_progress), document)
        if character.search_name in taken:
            if not as_copy:
                raise Conflict(f"{campaign} already has a character named {character}. Nothing was overwritten.")
            character.rename(_copy_name(character.name, taken))
        character.approved, character.keeper = True, None
        character.save()
        # The other side of each deal stays behind.
        character.facts.exclude(deal="").update(deal="")
    return character


def _only_row(name: str, rows: list[list[Any]]) -> list[Any]:
    if len(rows) != 1:
        raise RuleError(f"The table “{name}” must have one row, and has {len(rows):,}.")
    return rows[0]


def _people_in(tables: Tables) -> int:
    """The other rows of that table are the party's fund, its mules and the like."""
    part = CHARACTER_PARTS[0]
    holder = [field.name for field in part.fields].index("holder")
    people = sum(not row[holder] for row in tables[part])
    if len(tables[part]) - people > MAX_HOLDERS + 1:
        raise RuleError(f"A campaign has at most {MAX_HOLDERS} beasts, vehicles and houses.")
    return people


def _their_rules(campaign: Campaign, lists: Lists, layer: Layer) -> RulesInForce:
    """The file's rows over the site's, and its house rules over those."""
    laid = with_rows(site_lists(), ((name, row) for name, rows in lists.items() for row in rows))
    check_lists(laid, imported_for=campaign.ruleset)
    keyed = with_keys(layer, rules_beneath(campaign.ruleset, laid, layer))
    laid_ruleset(campaign.ruleset, laid, keyed)
    return RulesInForce(campaign.ruleset, laid, keyed)


def _with_missing_entries(campaign: Campaign, lists: Lists, entries: Layer) -> Layer:
    """A character brings only what the campaign lacks. An older release's file has it as rows of the lists."""
    ours = rules_in_force(campaign)
    missing = {}
    if named := {(name, row["key"]) for name, rows in lists.items() for row in rows}:
        missing = ours.lacking(_their_rules(campaign, lists, {}), named)
    for name in entries.keys() & KEYED:
        held = ours.entries(name)
        missing[name] = [entry for entry in entries[name] if entry["key"] not in held]
    return ours.with_entries(missing) if any(missing.values()) else ours.layer


def _redate(campaign: Campaign, tables: Tables, shift: int) -> None:
    """Fit a character's days and acts into another campaign's, keeping their order."""
    columns = {part: {field.name: index for index, field in enumerate(part.fields)} for part in tables}
    acts = {row[at["revision"]] for part, at in columns.items() if "revision" in at for row in tables[part]}
    revisions = {old: campaign.revision + step for step, old in enumerate(sorted(acts))}
    campaign.revision += len(revisions)
    for part, at in columns.items():
        for row in tables[part]:
            for name in at.keys() & {"day", "first_day"}:
                row[at[name]] = soundness.checked_day(row[at[name]] + shift)
            if "revision" in at:
                row[at["revision"]] = revisions[row[at["revision"]]]
            if part.name == "facts" and row[at["kind"]] == Kind.BOOST:
                attribute, _, last_day = row[at["key"]].partition(":")
                if last_day.removeprefix("-").isdecimal():
                    row[at["key"]] = f"{attribute}:{int(last_day) + shift}"


def _store(campaign: Campaign, tables: Tables, progress: Progress) -> list[int]:
    """Rows get new ids in the file's order, which undo and the logs rely on. Returns the characters' ids."""
    ids: dict[object, dict[int, int]] = {}
    for part, rows in tables.items():
        fields = part.fields
        own = ids[part.model] = dict(zip((row[0] for row in rows), reserve_ids(part.model, len(rows)), strict=True))
        if len(own) != len(rows):
            raise RuleError(f"In {part.name}, two rows have the same id.")
        links = [(i, field, ids.get(field.related_model, {})) for i, field in enumerate(fields) if field.is_relation]
        others = [field for field in part.model._meta.concrete_fields if field not in fields]
        filled = [campaign.pk if field.related_model is Campaign else field.get_default() for field in others]
        for number, row in enumerate(rows, 1):
            row[0] = own[row[0]]
            for index, field, known in links:
                if row[index] is not None and row[index] not in known:
                    raise RuleError(f"In {part.name}, row {number:,} names a {field.name} that is not in the file.")
                row[index] = known.get(row[index])
        for start in range(0, len(rows), BATCH):
            batch = [row + filled for row in rows[start : start + BATCH]]
            try:
                insert_rows(part.model, [*fields, *others], batch)
            except IntegrityError:
                raise RuleError(f"In {part.name}, rows repeat or contradict each other.") from None
            progress(f"Stored {part.name}", start + len(batch))
    return list(ids[Character].values())


def _settle(campaign: Campaign, character_ids: list[int], document: Document) -> list[Character]:
    """Sheets are summed afresh from the history, never taken on trust."""
    characters = list(Character.with_holders.filter(pk__in=character_ids))
    soundness.check_amounts(character_ids)
    if not document.items_have_facts:
        bring_forward(Character.with_holders.filter(pk__in=character_ids))
    with soundness.reading("the gear"):
        sum_lines(rulebook_of(campaign), character_ids)
    totals = sum_facts(character_ids)
    for character in characters:
        character.rename(character.name)
        character.totals = totals[character.pk]
    soundness.check_characters(campaign, characters)
    update_instances(Character, characters, ["search_name", "totals"])
    return characters


def _copy_name(name: str, taken: set[str]) -> str:
    count = 2
    while (copy := f"{name[:90]} ({count})").casefold() in taken:
        count += 1
    return copy
