"""How django-import-export finds, checks and writes the rows of a rule list. What is exported reads back the same."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from import_export import fields, resources, widgets
from import_export.results import Result
from tablib import Dataset

from campaigns.downloads import as_text_cell
from characters.models import RuleRow
from characters.rosters.cells import read_number, read_yes
from characters.rosters.names import fold
from rules.basics.errors import RuleError
from rules.book.layers import new_key
from rules.book.listcheck import LARGEST_CELL
from whetstone.admin.forms import FIXED_FIELDS, tidy_rows
from whetstone.admin.list_format import ROW_NUMBER, other_columns
from whetstone.archive.columns import Field

Cells = dict[str, Any]


class Cell(widgets.Widget):  # type: ignore[misc]
    def __init__(self, field: Field) -> None:
        super().__init__()
        self.field = field

    def clean(self, value: str, row: Cells | None = None, **kwargs: Any) -> Any:
        field = self.field
        try:
            if isinstance(field, models.BooleanField):
                return bool(value) and read_yes(value)
            if not value:
                return field.get_default()
            if isinstance(field, models.IntegerField):
                return read_number(value, 0, LARGEST_CELL + 1)
        except RuleError as error:
            raise ValueError(str(error)) from None
        if field.choices:
            return next((key for key, name in field.flatchoices if fold(value) in (fold(key), fold(str(name)))), value)
        if isinstance(field, models.SlugField):
            return value if field.name == "key" else "_".join(value.lower().replace("-", " ").split())
        if isinstance(field, models.TextField):
            return tidy_rows(value) if field.name == "rows" else value
        return " ".join(value.split())

    def render(self, value: Any, obj: Any = None, **kwargs: Any) -> object:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return as_text_cell(value)


class ListResource(resources.ModelResource):  # type: ignore[misc]
    """A row changes the entry with its key, or else its name. Columns left out stay as they are."""

    class Meta:
        exclude = ("id",)
        import_id_fields = ()
        clean_model_instances = True
        skip_unchanged = True
        skip_html_diff = True
        use_transactions = True

    @classmethod
    def field_from_django_field(cls, field_name: str, django_field: Field, readonly: bool) -> fields.Field:
        return fields.Field(attribute=field_name, column_name=field_name, widget=Cell(django_field))

    def import_data(self, dataset: Dataset, **kwargs: Any) -> Result:
        passed_over = other_columns(dataset, list(self.fields))
        self.keys: set[str] = set()
        self.by_name: dict[str, set[int]] = {}
        self.row_numbers: dict[int, int] = {}
        for entry in self.get_queryset():
            self._remember(entry)
        result = super().import_data(dataset, **kwargs)
        result.passed_over = passed_over
        for invalid in result.invalid_rows:
            invalid.number = dataset[invalid.number - 1][-1]
        return result

    def get_instance(self, instance_loader: Any, row: Cells) -> RuleRow | None:
        if any("\0" in str(cell) for cell in row.values()):
            raise ValidationError("it holds a null character.")
        if row.get("key"):
            found, apart = self.get_queryset().filter(key__iexact=row["key"]), {"ruleset"}
        else:
            found = self.get_queryset().filter(pk__in=self.by_name.get(_spelling(row.get("name", "")), ()))
            apart = {"ruleset", "spell_list"}
        same = {name: self.fields[name].clean(row) for name in apart & row.keys() & self.fields.keys()}
        entries: list[RuleRow] = list(found.filter(**same))
        if len(entries) > 1:
            column = "ruleset" if "ruleset" in self.fields else "key"
            raise ValidationError(f"there is more than one {entries[0]}. Add a “{column}” column to say which.")
        if entries and (earlier := self.row_numbers.get(entries[0].pk)):
            raise ValidationError(f"row {earlier} is the same {entries[0]._meta.verbose_name}.")
        return entries[0] if entries else None

    def import_instance(self, instance: RuleRow, row: Cells, **kwargs: Any) -> None:
        before = dict(vars(instance))
        try:
            super().import_instance(instance, row, **kwargs)
        finally:
            instance.key = before["key"] or instance.key or new_key(instance.name, self.keys)
        for name in FIXED_FIELDS:
            if instance.pk and vars(instance).get(name) != before.get(name):
                raise ValidationError({name: "It cannot change once a row exists."})

    def after_import_row(self, row: Cells, row_result: Any, **kwargs: Any) -> None:
        self._remember(row_result.instance)
        self.row_numbers[row_result.instance.pk] = row[ROW_NUMBER]

    def _remember(self, entry: RuleRow) -> None:
        self.keys.add(entry.key)
        self.by_name.setdefault(_spelling(entry.name), set()).add(entry.pk)


def _spelling(name: str) -> str:
    """The same whatever a spreadsheet did to its letter case and apostrophes."""
    return fold(name) or name
