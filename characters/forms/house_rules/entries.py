"""One form for an entry of any kind, and the same fields for reading it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms

from campaigns.fields import NoteField, VersionField, refill
from characters.forms.house_rules.fields import in_words, number
from characters.forms.house_rules.grids import GridField, LevelsField
from characters.forms.house_rules.kinds import Kind
from characters.forms.house_rules.pasting import read_levels
from rules.basics.errors import RuleError
from rules.book.layers import Entry
from rules.book.rulebook import Rulebook

LEVELS = "levels"


class ChangeForm(forms.Form):
    version = VersionField()
    # Stands for the change whose effects the referee has been shown.
    shown = forms.CharField(required=False, widget=forms.HiddenInput)


class EntryForm(ChangeForm):
    def __init__(self, data: Any, book: Rulebook, kind: Kind, start: Entry, version: int) -> None:
        super().__init__(data, initial=start | {"version": version})
        self.kind, self.start, self.parts = kind, start, kind.fields(book)
        self.keys = [key for part in self.parts.values() for key in part]
        for part in self.parts.values():
            self.fields.update(part)
        self.notes: list[str] = []
        self.paste_error = ""
        # Such a press changes the form, and saves nothing.
        self.is_reworked = "rework" in self.data
        if isinstance(grid := self.fields.get(LEVELS), LevelsField):
            self.initial[LEVELS] = grid.rows_of(start)
            self.fields["paste"] = NoteField(label="Paste a table, with its row of headings", rows=4, strip=False)
            if grid.extra:
                skills = sorted(((key, grid.columns[key].label) for key in grid.extra), key=lambda each: str(each[1]))
                self.fields["column"] = forms.ChoiceField(
                    label="Add a column for a skill", choices=[("", "None"), *skills], required=False
                )
            self.fields["highest"] = number("Drop the levels above", 1, grid.most, blank=True)
            self._add_column(grid)
            self._paste(grid, book)
            if (highest := str(self.data.get("highest"))) in map(str, range(1, grid.most + 1)):
                self.is_reworked = True
                self._drop_levels_above(grid, int(highest))
                refill(self, "highest", "")

    def _add_column(self, grid: LevelsField) -> None:
        if (key := self.data.get("column")) in grid.extra:
            self.is_reworked = True
            refill(self, f"{LEVELS}-1-{key}", self.data.get(f"{LEVELS}-1-{key}", ""))
            refill(self, "column", "")

    def _paste(self, grid: LevelsField, book: Rulebook) -> None:
        if not (text := self.data.get("paste", "")).strip():
            return
        self.is_reworked = True
        try:
            pasted = read_levels(self.fields["paste"].clean(text), grid, book.ruleset.numbers.descending_from)
        except (RuleError, forms.ValidationError) as error:
            self.paste_error = str(error) if isinstance(error, RuleError) else error.messages[0]
            return
        columns, last = pasted.columns, max(pasted.cells)
        refill(self, "paste", "")
        # A table that starts at level 1 is the whole of its columns, and with XP says how many levels there are.
        levels = range(1, grid.most + 1) if 1 in pasted.cells else pasted.cells
        cells = {f"{LEVELS}-{at}-{key}": pasted.cells.get(at, {}).get(key, "") for at in levels for key in columns}
        self.data = dict(self.data.items()) | cells
        if sets_levels := 1 in pasted.cells and "xp" in columns:
            self._drop_levels_above(grid, last)
        kept = {key for row in self[LEVELS].data for key, cell in row.items() if cell and key not in columns}
        told = {
            "Filled in": [str(column.label) for key, column in grid.columns.items() if key in columns],
            "Left as they were": [str(column.label) for key, column in grid.columns.items() if key in kept],
            "Passed over": pasted.passed_over,
        }
        self.notes = [f"{what}: {', '.join(labels)}." for what, labels in told.items() if labels]
        if sets_levels:
            self.notes.append(f"Level {last} is the highest.")

    def _drop_levels_above(self, grid: LevelsField, highest: int) -> None:
        dropped = tuple(f"{LEVELS}-{level}-" for level in range(highest + 1, grid.most + 1))
        self.data = {name: value for name, value in self.data.items() if not name.startswith(dropped)}

    def clean(self) -> None:
        if self.paste_error:
            self.add_error("paste", self.paste_error)

    def grid_tools(self) -> list[forms.BoundField]:
        return [self[name] for name in ("paste", "column", "highest") if name in self.fields]

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {title: [self[key] for key in part] for title, part in self.parts.items()}

    def in_its_words(self, refusal: str) -> str:
        """The rules name a key of the file, which this form knows by a label."""
        place = f"{self.kind.key}, {self.entry()['name']}, "
        key, _, cause = refusal.removeprefix(place).removeprefix(f"{self.kind.key}: ").partition(": ")
        grid = self.fields.get(LEVELS)
        field = self.fields.get(key) or (grid.columns.get(key) if isinstance(grid, LevelsField) else None)
        first, *row = key.split(", ")
        if row and isinstance(grid := self.fields.get(first), GridField):
            column = grid.columns.get(row[-1]) if len(row) > 1 else None
            where = f"“{', '.join(row[:-1])}”, {column.label}" if column else f"“{', '.join(row)}”"
            return f"{grid.label}, {where}: {cause}"
        return f"{field.label}: {cause}" if field else refusal if cause else key[:1].upper() + key[1:]

    def entry(self) -> Entry:
        values = {key: self.cleaned_data[key] for key in self.keys}
        if "name" in values:
            values["name"] = " ".join(values["name"].split())
        levels: Entry = values.pop(LEVELS, {})
        return self.start | values | levels


class Line(NamedTuple):
    label: str
    text: str = ""
    in_the_book: str = ""  # if that is different
    table: list[list[str]] = []
    is_prose: bool = False


def lines_of(book: Rulebook, kind: Kind, entry: Entry, original: Entry | None) -> Iterator[Line]:
    """What there is to tell of an entry."""
    for key, field in ((key, field) for part in kind.fields(book).values() for key, field in part.items()):
        if isinstance(field, GridField):
            if table := field.table(field.rows_of(entry) if isinstance(field, LevelsField) else entry[key]):
                yield Line(str(field.label), table=table)
        else:
            text, before = (in_words(field, each[key]) for each in (entry, original or entry))
            prose = isinstance(field, NoteField)
            if text != before and not prose:
                yield Line(str(field.label), text or "No", before or "no")
            elif text and key != "name":
                yield Line(str(field.label), text, is_prose=prose)
