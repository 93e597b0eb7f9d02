from typing import Any

from django import forms

from campaigns.fields import VersionField, validated
from rules.book.tables import RandomTable
from rules.tables.reader import Reading, read_table, write_rows


class TableForm(forms.Form):
    version = VersionField()
    rows = forms.CharField(
        label="Rows",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 10, "autofocus": True, "spellcheck": "false"}),
        help_text="Paste it as it is, or type a line for each row. What follows // in a row is for you alone.",
    )
    name = forms.CharField(max_length=80, required=False, help_text="Blank for the title that was pasted.")
    dice = forms.CharField(max_length=100, required=False, help_text="Blank to go by the rows. Like 2d6 or d66.")
    strikes = forms.BooleanField(label="Strike a row off once it is drawn, as for rumours", required=False)

    def __init__(self, data: Any, table: RandomTable | None, version: int) -> None:
        initial: dict[str, Any] = {"version": version}
        if table:
            rows = write_rows(table) if table.rows else ""
            dice = "" if not rows or read_table(rows, titled=False).dice == table.thrown else str(table.thrown)
            initial |= {"name": table.name, "rows": rows, "dice": dice, "strikes": table.strikes}
        super().__init__(data, initial=initial)
        self.is_new = table is None
        self.reading: Reading | None = None

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        if data["rows"].strip():
            self.reading = validated(lambda: read_table(data["rows"], data["dice"], titled=self.is_new))
        data["name"] = " ".join(data["name"].split()) or (self.reading.name if self.reading else "")
