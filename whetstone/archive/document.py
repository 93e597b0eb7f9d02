"""Reading an export: everything that can be checked before the database is touched."""

import hashlib
import json
from collections.abc import Sequence
from typing import IO, Any, NoReturn

from characters.models import HouseRules
from characters.queries.rulebook import LISTS
from rules.basics.errors import RuleError
from rules.book.layers import Layer, as_text
from rules.data import Lists
from whetstone.archive.columns import Field, Row, read_rows, to_json
from whetstone.archive.parts import CAMPAIGN_FORMAT, CHARACTER_FORMAT, RELEASED_HOUSE_SKILLS, VERSION, Part, rule_fields

MAX_MEGABYTES = 100
MAX_BYTES = MAX_MEGABYTES * 2**20
TOO_BIG = f"An import is at most {MAX_MEGABYTES} MB. A bigger campaign moves by backup and restore."
# A real export has a value for every 6 bytes or so. Denser JSON would take gigabytes to parse.
MAX_LISTS, MAX_VALUES = 3_000_000, 22_000_000

_WRONG_PLACE = {
    CAMPAIGN_FORMAT: "This file is a whole campaign. Import it from the list of your campaigns.",
    CHARACTER_FORMAT: "This file is one character. Import it from a campaign's settings, under Export or delete.",
}


class Document:
    def __init__(self, file: IO[bytes], kind: str) -> None:
        parsed = _parse(file)
        found = parsed.get("format") if isinstance(parsed, dict) else None
        if found != kind:
            raise RuleError(_WRONG_PLACE.get(str(found), "This file is JSON, but not a Whetstone export."))
        version, self._tables = parsed.get("version"), parsed.get("tables")
        if type(version) is int and version > VERSION:
            raise RuleError(
                f"This file is of version {version}, from a newer Whetstone. This one reads up to version {VERSION}."
            )
        if version != VERSION or not isinstance(self._tables, dict):
            raise RuleError("This file has lost its “version” or its “tables”.")
        for name, table in self._tables.items():
            if not isinstance(table, dict) or not all(isinstance(table.get(key), list) for key in ("columns", "rows")):
                raise RuleError(f"In {name[:60]}, “columns” and “rows” must be lists.")
        self.items_have_facts = "key" in self._tables.get("items", {}).get("columns", ())
        self._altered = self._first_altered(parsed.get("checksums"))

    def rows(self, name: str, fields: Sequence[Field], ignoring: Sequence[str] = ()) -> list[Row]:
        """Each table can be taken once. One that an older file lacks is empty."""
        table = self._tables.pop(name, None)
        if table is None:
            return []
        known = [*ignoring, *(field.name for field in fields)]
        for column in table["columns"]:
            if column not in known:
                raise RuleError(f"In {name}, the column “{str(column)[:60]}” is unknown. Is it from a newer Whetstone?")
        return read_rows(name, fields, table["columns"], table["rows"], validate=True)

    def part(self, part: Part) -> list[Row]:
        """Columns that name an account or hold a link are passed over."""
        return self.rows(part.name, part.fields, [field.name for field in part.model._meta.concrete_fields])

    def house_rules(self) -> Layer:
        rows = self.rows("house_rules", [HouseRules._meta.get_field("layer")])
        if len(rows) > 1:
            raise RuleError(f"The table “house_rules” must have one row, and has {len(rows):,}.")
        try:
            layer = dict(json.loads(rows[0][0])) if rows else {}
        except (ValueError, TypeError, RecursionError):
            raise RuleError("In house_rules, the layer must be a JSON object, as text.") from None
        as_text(layer)
        return layer

    def house_skills(self) -> list[dict[str, Any]]:
        columns = [field.name for field in RELEASED_HOUSE_SKILLS.fields]
        return [dict(zip(columns, row, strict=True)) for row in self.part(RELEASED_HOUSE_SKILLS)]

    def rules(self) -> Lists:
        lists = {}
        for name, model in LISTS.items():
            columns = [field.name for field in rule_fields(model)]
            rows = self.rows(f"rules.{name}", rule_fields(model))
            lists[name] = [dict(zip(columns, row, strict=True)) for row in rows]
        return lists

    def finish(self) -> None:
        """After every table is taken, so that a bad value is named in preference to a bare checksum."""
        for name in self._tables:
            raise RuleError(f"The table “{name[:60]}” is unknown. Is this file from a newer Whetstone?")
        if self._altered:
            raise RuleError(
                f"The table “{self._altered[:60]}” was changed after the export. "
                "If you meant to edit the file, remove its “checksums” entry."
            )

    def _first_altered(self, checksums: Any) -> str:
        if checksums is None:
            return ""
        stated = checksums if isinstance(checksums, dict) else {}
        for name, table in self._tables.items():
            checksum = hashlib.sha256(to_json(table["columns"]).encode(errors="replace"))
            for row in table["rows"]:
                checksum.update(to_json(row).encode(errors="replace"))
            if stated.pop(name, None) != checksum.hexdigest():
                return str(name)
        return str(next(iter(stated), ""))


def _parse(file: IO[bytes]) -> Any:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise RuleError(TOO_BIG)
    if data.startswith(b"\x1f\x8b"):
        raise RuleError("This file is compressed. If it is a backup of a whole site, use `whetstone restore`.")
    if data.count(b"[") + data.count(b"{") > MAX_LISTS or data.count(b",") > MAX_VALUES:
        raise RuleError(f"An import holds at most {MAX_LISTS:,} lists and {MAX_VALUES:,} values.")
    try:
        return json.loads(data, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        if "whetstone-" not in error.doc[:200]:
            raise RuleError("This file is not a Whetstone export, which is JSON.") from None
        if error.msg.startswith("Unterminated") or len(error.doc[error.pos : error.pos + 20].strip()) < 8:
            raise RuleError(f"This file is cut off at line {error.lineno:,}. Export or copy it again.") from None
        raise RuleError(f"This file is damaged at line {error.lineno:,}, column {error.colno}: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise RuleError("This file is cut off or damaged, or is not a Whetstone export.") from None


def _refuse_constant(name: str) -> NoReturn:
    raise RuleError(f"This file holds {name}, which is not a number.")
