"""Fields that are tables: a list of small entries, and what a class has at each level."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django import forms

from characters.forms.house_rules.fields import in_words
from rules.book.entries import MAX_LEVEL
from rules.book.layers import Entry

Rows = list[dict[str, Any]]

SPARE_ROWS = 2
MOST_ERRORS = 12


class Grid(forms.Widget):
    template_name = "house_rules/grid.html"
    use_fieldset = True

    def __init__(self, field: "GridField") -> None:
        super().__init__()
        self.field = field

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Rows:
        cells = [{key: f"{name}-{row}-{key}" for key in self.field.columns} for row in range(1, self.field.most + 1)]
        return _trimmed([{key: data[cell] for key, cell in row.items() if cell in data} for row in cells], keep=1)

    def use_required_attribute(self, initial: Any) -> bool:
        return False

    def get_context(self, name: str, value: Rows | None, attrs: Any) -> dict[str, Any]:
        field, rows = self.field, list(value or ())
        columns = field.shown_columns(rows)
        rows += [{}] * (field.rows_to_show(len(_trimmed(rows))) - len(rows))

        def cell(number: int, key: str, row: Mapping[str, Any]) -> str:
            column = columns[key]
            own: dict[str, Any] = {"aria-label": f"{column.label}, {field.row_word} {number}", "maxlength": False}
            widget: forms.Widget = column.widget
            return widget.render(f"{name}-{number}-{key}", column.prepare_value(row.get(key)), own)

        cells = [[cell(number, key, row) for key in columns] for number, row in enumerate(rows, 1)]
        return {"field": field, "labels": [column.label for column in columns.values()], "rows": cells}


class GridField(forms.Field):
    """Cleaned to a list with an entry for each row that has anything in it."""

    row_word, numbered = "row", False

    def __init__(self, label: str, columns: Mapping[str, forms.Field], most: int, help_text: str = "") -> None:
        super().__init__(label=label, help_text=help_text, required=False)
        self.columns, self.most = columns, most
        self.widget = Grid(self)

    def shown_columns(self, rows: Rows) -> Mapping[str, forms.Field]:
        return self.columns

    def rows_to_show(self, filled: int) -> int:
        return min(self.most, filled + SPARE_ROWS)

    def table(self, rows: Rows) -> list[list[str]]:
        """For reading: the headings, and then each row, without the columns that are empty."""
        cells = {key: [in_words(column, row.get(key)) for row in rows] for key, column in self.columns.items()}
        shown = [[str(self.columns[key].label), *column] for key, column in cells.items() if any(column)]
        if shown and self.numbered:
            shown.insert(0, [self.row_word.capitalize(), *map(str, range(1, len(rows) + 1))])
        return [list(row) for row in zip(*shown, strict=True)]

    def clean(self, value: Rows) -> Any:
        return [row for row in self.read(value) if row]

    def read(self, typed: Rows) -> Rows:
        rows, errors = [], []
        for number, cells in enumerate(_trimmed(typed), 1):
            row = {}
            for key, column in self.columns.items() if _filled(cells) else ():
                try:
                    row[key] = column.clean(cells.get(key, ""))
                except forms.ValidationError as error:
                    errors.append(f"{self.row_word.capitalize()} {number}, {column.label}: {error.messages[0]}")
            rows.append(row)
        if errors:
            raise forms.ValidationError(errors[:MOST_ERRORS])
        return rows


class LevelsField(GridField):
    """Spans several keys of an entry, each a list with a value for each level. `saves.breath` is a key of a table.

    A column is empty or whole. Those that are `needed` are whole, and those that are `extra` show only once in use.
    """

    row_word, numbered = "level", True

    def __init__(
        self,
        columns: Mapping[str, forms.Field],
        help_text: str,
        *,
        needed: Sequence[str],
        extra: Sequence[str] = (),
        usual_levels: int = 0,
    ) -> None:
        super().__init__("Levels", columns, MAX_LEVEL, help_text)
        self.needed, self.extra, self.usual_levels = needed, extra, usual_levels

    def rows_of(self, entry: Entry) -> Rows:
        rows: Rows = [{} for _ in range(self.most)]
        for key in self.columns:
            table, _, part = key.partition(".")
            for row, value in zip(rows, entry.get(table, {}).get(part, ()) if part else entry[key], strict=False):
                row[key] = value
        return [row for row in rows if row]

    def shown_columns(self, rows: Rows) -> Mapping[str, forms.Field]:
        sent = {key for row in rows for key in row}
        return {key: column for key, column in self.columns.items() if key in sent or key not in self.extra}

    def rows_to_show(self, filled: int) -> int:
        return self.most

    def clean(self, value: Rows) -> Entry:
        rows = self.read(value)
        columns = {key: [row.get(key) for row in rows] for key in self.columns}
        with_xp = [level for level, xp in enumerate(columns.get("xp", ()), 1) if xp is not None]
        levels = max(with_xp, default=self.usual_levels or len(rows) or 1)
        entry: Entry = {}
        if gaps := [gap for key, column in columns.items() for gap in self._gaps(key, column, levels)]:
            raise forms.ValidationError(gaps[:MOST_ERRORS])
        for key, column in columns.items():
            table, _, part = key.partition(".")
            values = [each for each in _from_first_spell(key, column) if each is not None]
            if not part:
                entry[key] = values if key != "slots" or any(values) else []
            else:
                entry.setdefault(table, {}).update({part: values} if values else {})
        return entry

    def _gaps(self, key: str, column: list[Any], levels: int) -> Iterator[str]:
        label, column = self.columns[key].label, _from_first_spell(key, column)
        filled = [level for level, each in enumerate(column, 1) if each is not None]
        if filled or key in self.needed:
            if missing := sorted(set(range(1, max(levels, *filled, 0) + 1)) - set(filled)):
                yield f"{label}: there is nothing for {_levels(missing)}."
            elif filled[-1] > levels and not (self.usual_levels and levels == self.usual_levels):
                yield f"{label}: it goes on to level {filled[-1]}, but XP ends at level {levels}."


def _from_first_spell(key: str, column: list[Any]) -> list[Any]:
    """Tables leave the levels before the first spell blank, and that is no gap."""
    if key != "slots" or not any(column):
        return [] if key == "slots" else column
    first = next(index for index, slots in enumerate(column) if slots)
    return [[] for _ in range(first)] + column[first:]


def _levels(levels: Sequence[int]) -> str:
    if len(levels) == 1:
        return f"level {levels[0]}"
    if len(levels) > 2 and levels[-1] - levels[0] == len(levels) - 1:
        return f"levels {levels[0]} to {levels[-1]}"
    return f"levels {', '.join(map(str, levels[:-1]))} and {levels[-1]}"


def _filled(row: Mapping[str, Any]) -> bool:
    return any(str(cell).strip() for cell in row.values())


def _trimmed(rows: Rows, keep: int = 0) -> Rows:
    last = max((number for number, row in enumerate(rows, 1) if _filled(row)), default=0)
    return rows[: max(last, keep)]
