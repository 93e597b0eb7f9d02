"""Writing a campaign, or one character, as JSON with one row a line. docs/export.md describes the format."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from django.db.models import QuerySet

from campaigns.access import Seat
from campaigns.models import Campaign
from campaigns.snapshot import snapshot
from characters.access import played_character
from characters.models import Character, Fact, Item, Roll
from characters.queries.rule_uses import rules_used_by
from characters.queries.rulebook import LISTS, rules_in_force, site_lists
from characters.queries.sheets import sheet_of
from rules.book.house import RulesInForce, without_secrets
from rules.book.layers import Layer, as_text
from rules.character.facts import Change, Kind, Tally
from rules.data import Lists
from whetstone.archive.columns import to_json
from whetstone.archive.files import Progress, no_progress
from whetstone.archive.parts import (
    CAMPAIGN_FORMAT,
    CAMPAIGN_PARTS,
    CHARACTER_FORMAT,
    CHARACTER_PARTS,
    VERSION,
    Part,
    batch_of,
    rule_fields,
)

BATCH = 2000

Values = dict[str, Any]


def export_campaign(campaign_id: int, file: IO[bytes], progress: Progress = no_progress) -> None:
    with snapshot():
        writer = _Writer(file, CAMPAIGN_FORMAT, progress)
        rules = rules_in_force(Campaign.objects.get(pk=campaign_id))
        writer.rules(site_lists())
        writer.table("house_rules", ["layer"], [[as_text(rules.layer)]])
        for part in CAMPAIGN_PARTS:
            writer.part(part, _values(part, part.model._base_manager.filter(**{part.campaign: campaign_id})))
        writer.close()


def export_character(seat: Seat, character_id: int, file: IO[bytes]) -> None:
    """A player's file holds nothing that the player could not already see."""
    with snapshot():
        campaign = Campaign.objects.get(pk=seat.campaign.pk)
        character = played_character(seat, character_id)
        writer = _Writer(file, CHARACTER_FORMAT, no_progress)
        writer.table("origin", ["ruleset", "day"], [[campaign.ruleset, campaign.day]])
        writer.table("house_rules", ["layer"], [[as_text(_rules_of(campaign, character))]])
        for part in CHARACTER_PARTS:
            rows = part.model._base_manager.filter(**{part.character: character_id})
            values = _values(part, rows.filter(seat.may_see()) if part.model in (Fact, Roll) else rows)
            if part.model is Character and not seat.is_referee:
                values = ({**row, "referee_notes": ""} for row in values)
            elif part.model is Roll:
                values = ({**row, "drawn": ""} for row in values)  # what they drew here strikes no row elsewhere
            elif part.model is Item and not seat.is_referee:
                values = ({**row, "true_nature": ""} for row in values)
            elif part.model is Fact:
                values = _balanced(character, campaign, values)
            writer.part(part, values)
        writer.close()


def _values(part: Part, rows: QuerySet[Any]) -> Iterator[Values]:
    names = [field.name for field in part.fields]
    if part.model is not Character:
        yield from rows.order_by("pk").values(*names).iterator(batch_of(part.model))
        return
    for character in rows.order_by("pk").select_related("owner"):
        player = str(character.owner)[:100] if character.owner else character.player_name
        yield {name: character.serializable_value(name) for name in names} | {"player_name": player}


def _balanced(character: Character, campaign: Campaign, facts: Iterable[Values]) -> Iterator[Values]:
    """Facts that the viewer may not see are summed into plain ones, so that the sheet stays the same."""
    unexplained = Tally(character.totals)
    for fact in facts:
        if not fact["voided"]:
            unexplained = unexplained.plus([Change(Kind(fact["kind"]), fact["key"], -fact["amount"])])
        yield fact
    blank = {field.name: field.get_default() for field in Fact._meta.concrete_fields}
    blank |= {"character": character.pk, "day": campaign.day, "revision": campaign.revision}
    for kind, amounts in sorted(unexplained.totals.items()):
        for key, amount in sorted(amounts.items()):
            # A secret project's key is its name. A question that still waits would arrive without its words.
            if kind != Kind.PROJECT and not (kind == Kind.QUESTION and key in character.totals.get(kind, ())):
                yield blank | {"kind": kind, "key": key, "amount": amount, "reason": "Brought forward"}


def _rules_of(campaign: Campaign, character: Character) -> Layer:
    """The whole of each entry that the character needs and the shipped game lacks, in case the next campaign does."""
    rules, sheet = rules_in_force(campaign), sheet_of(campaign, character)
    used = rules_used_by(Character.objects.filter(pk=character.pk), sheet.rulebook)
    used |= {("spells", spell.key) for spell in sheet.known_spells}
    return without_secrets(RulesInForce(campaign.ruleset).lacking(rules, rules.with_needs(used)))


class _Writer:
    def __init__(self, file: IO[bytes], kind: str, progress: Progress) -> None:
        self.file, self.progress = file, progress
        self.checksums: dict[str, str] = {}
        # Rows are numbered from 1 in each table, so that a file says nothing of the site's ids.
        self.numbers: dict[object, dict[int, int]] = {}
        file.write(f'{{"format":"{kind}","version":{VERSION},"tables":{{'.encode())

    def rules(self, lists: Lists) -> None:
        for name, model in LISTS.items():
            fields = rule_fields(model)
            rows = ([row[field.name] for field in fields] for row in lists[name])
            self.table(f"rules.{name}", [field.name for field in fields], rows)

    def part(self, part: Part, rows: Iterable[Values]) -> None:
        self.table(part.name, [field.name for field in part.fields], self._numbered(part, rows))

    def table(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        opening = f'{"," if self.checksums else ""}\n"{name}":{{"columns":{to_json(columns)},"rows":['
        self.file.write(opening.encode())
        checksum = hashlib.sha256(to_json(columns).encode())
        for count, row in enumerate(rows, 1):
            line = to_json(row).encode()
            checksum.update(line)
            self.file.write((b"\n" if count == 1 else b",\n") + line)
            if not count % BATCH:
                self.progress(name, count)
        self.file.write(b"]}")
        self.checksums[name] = checksum.hexdigest()

    def close(self) -> None:
        self.file.write(f'}},\n"checksums":{to_json(self.checksums)}}}\n'.encode())

    def _numbered(self, part: Part, rows: Iterable[Values]) -> Iterator[list[Any]]:
        own = self.numbers.setdefault(part.model, {})
        names = [field.name for field in part.fields]
        links = [(f.name, self.numbers.get(f.related_model, {})) for f in part.fields if f.is_relation]
        if any(field.related_model is part.model for field in part.fields):
            # A row may name a later one of its own table.
            rows = list(rows)
            own.update((row["id"], number) for number, row in enumerate(rows, 1))
        for number, row in enumerate(rows, 1):
            own[row["id"]] = number
            row["id"] = number
            for name, numbers in links:
                row[name] = numbers.get(row[name])
            yield [row[name] for name in names]
