"""A rule list as CSV. What is exported reads back the same."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any, NamedTuple

from django import forms
from django.db import models

from campaigns.downloads import from_text_cell
from characters.models import RuleRow
from characters.rosters.cells import read_number, read_yes
from characters.rosters.files import HEADING_WITHIN, MAX_BYTES, Row, decode, is_spreadsheet, text_rows
from characters.rosters.names import fold, quoted
from characters.services.lists import editing_site_lists
from rules.basics.errors import RuleError
from rules.book.listcheck import LARGEST_CELL
from whetstone.admin.forms import FIXED_FIELDS, RowForm
from whetstone.archive.columns import Field
from whetstone.archive.parts import rule_fields

MAX_ROWS = 5000
MAX_PROBLEMS = 20


class Imported(NamedTuple):
    added: list[RuleRow]
    changed: list[RuleRow]
    ignored_columns: list[str]


class BadRows(RuleError):
    def __init__(self, problems: list[str]) -> None:
        super().__init__(" ".join(problems))
        self.problems = problems


def list_cells(model: type[RuleRow], rows: Iterable[RuleRow]) -> Iterator[list[object]]:
    names = [field.name for field in rule_fields(model)]
    yield list(names)
    for row in rows:
        values = [getattr(row, name) for name in names]
        yield [("yes" if value else "no") if isinstance(value, bool) else value for value in values]


def import_list(model: type[RuleRow], content: bytes) -> Imported:
    """All rows or none. A row changes the one with its key, or else its name; columns left out stay as they are."""
    lines, ignored = _read(model, content)
    form_class = forms.modelform_factory(model, RowForm, [field.name for field in rule_fields(model)])
    imported, problems, seen = Imported([], [], ignored), list[str](), dict[int, int]()
    with editing_site_lists():
        by_name: dict[str, list[RuleRow]] = {}
        for held in model._default_manager.all():
            by_name.setdefault(_spelling(held.name), []).append(held)
        for number, cells in lines:
            try:
                given = {field.name: _value(field, text) for field, text in cells.items()}
                row = _existing(model, given, by_name) or model()
                if row.pk in seen:
                    raise RuleError(f"row {seen[row.pk]} is the same {model._meta.verbose_name}.")
                _store(form_class, row, given, imported)
                seen[row.pk] = number
                if row not in (named := by_name.setdefault(_spelling(row.name), [])):
                    named.append(row)
            except RuleError as error:
                problems.append(f"Row {number}: {error}")
                if len(problems) == MAX_PROBLEMS:
                    break
        if problems:
            raise BadRows(problems)
    return imported


def _read(model: type[RuleRow], content: bytes) -> tuple[list[tuple[int, dict[Field, str]]], list[str]]:
    """Each row's number and cells, and the headings of the columns that mean nothing here."""
    if len(content) > MAX_BYTES:
        raise RuleError("A list is at most 5 MB.")
    if is_spreadsheet(content):
        raise RuleError("Save the spreadsheet as CSV first.")
    known = {fold(field.name): field for field in rule_fields(model)}
    names = ", ".join(field.name for field in known.values())

    def headings(row: Row) -> int:
        return sum(fold(cell) in known for cell in row.cells.values())

    rows = text_rows(decode(content), headings)
    top = list(islice(rows, HEADING_WITHIN))
    heading = max(top, key=headings, default=None)
    if heading is None or not {"name", "key"} & set(map(fold, heading.cells.values())):
        raise RuleError(f"No row of headings was found. It needs “name” or “key”, and may have: {names}.")
    columns: dict[int, Field] = {}
    for index, cell in heading.cells.items():
        if fold(cell) in known:
            if known[fold(cell)] in columns.values():
                raise RuleError(f"The column {quoted(cell)} is there twice.")
            columns[index] = known[fold(cell)]
        elif meant := get_close_matches(fold(cell)[:40], known, 1, 0.8):
            raise RuleError(f"The column {quoted(cell)} is unknown. Is it “{known[meant[0]].name}”?")
    body = [row for row in (*top, *islice(rows, MAX_ROWS + 1)) if row.number > heading.number]
    if not 0 < len(body) <= MAX_ROWS:
        raise RuleError(f"A list has from 1 to {MAX_ROWS:,} rows under its headings.")
    for row in body:
        for index in row.cells.keys() - heading.cells.keys():
            raise RuleError(f"Row {row.number}: {quoted(row.cells[index])} stands under no heading.")
    lines = [
        (row.number, {field: from_text_cell(row.cells.get(index, "")) for index, field in columns.items()})
        for row in body
        if row.cells != heading.cells
    ]
    return lines, [cell for index, cell in heading.cells.items() if index not in columns]


def _value(field: Field, text: str) -> Any:
    try:
        if isinstance(field, models.BooleanField):
            return bool(text) and read_yes(text)
        if not text:
            return field.get_default()
        if isinstance(field, models.IntegerField):
            return read_number(text, 0, LARGEST_CELL + 1)
    except RuleError as error:
        raise RuleError(f"{field.name}: {error}") from None
    if field.choices:
        return next((key for key, label in field.flatchoices if fold(text) in (fold(key), fold(str(label)))), text)
    if isinstance(field, models.SlugField):
        return "_".join(text.lower().replace("-", " ").split()) if field.name != "key" else text
    return text if isinstance(field, models.TextField) else " ".join(text.split())


def _spelling(name: str) -> str:
    """The same whatever a spreadsheet did to its letter case and apostrophes."""
    return fold(name) or name


def _existing(model: type[RuleRow], given: dict[str, Any], by_name: dict[str, list[RuleRow]]) -> RuleRow | None:
    if any("\0" in str(value) for value in given.values()):
        raise RuleError("it holds a null character.")
    if given.get("key"):
        found, apart = list(model._default_manager.filter(key__iexact=given["key"])), {"ruleset"}
    else:
        found, apart = by_name.get(_spelling(given.get("name", "")), []), {"ruleset", "spell_list"}
    found = [row for row in found if all(getattr(row, name) == given[name] for name in apart & given.keys())]
    if len(found) > 1:
        column = "ruleset" if hasattr(model, "ruleset") else "key"
        raise RuleError(f"there is more than one {found[0]}. Add a “{column}” column to say which.")
    return found[0] if found else None


def _store(form_class: type[forms.ModelForm[Any]], row: RuleRow, given: dict[str, Any], imported: Imported) -> None:
    before, is_new = forms.model_to_dict(row), row.pk is None
    form = form_class(before | given | ({} if is_new else {"key": row.key}), instance=row)
    if not form.is_valid():
        raise RuleError(" ".join(f"{name}: {' '.join(map(str, errors))}" for name, errors in form.errors.items()))
    changed = {name for name, value in forms.model_to_dict(row).items() if value != before[name]}
    if not is_new and (fixed := changed.intersection(FIXED_FIELDS)):
        raise RuleError(f"{fixed.pop()} cannot change once a row exists.")
    if changed:
        row.save()
        (imported.added if is_new else imported.changed).append(row)
