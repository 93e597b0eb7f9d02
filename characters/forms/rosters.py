from typing import Any

from django import forms

from campaigns.fields import refill, validated
from characters.rosters.files import MAX_BYTES
from characters.rosters.reader import Roster, read_file, read_text
from rules.book.rulebook import Rulebook


class RosterForm(forms.Form):
    """A file is read once. From then on its table travels in `text`, where it can be mended."""

    file = forms.FileField(
        label="A CSV, TSV, xlsx or ods file",
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.ods"}),
    )
    text = forms.CharField(
        label="Or cells pasted from a spreadsheet, with their headings",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "wrap": "off", "spellcheck": "false", "class": "cells"}),
    )
    leave_out = forms.BooleanField(label="Leave these rows out, and import the rest", required=False)
    copies = forms.BooleanField(label="Import them again, as copies", required=False)

    def __init__(self, data: Any, files: Any, book: Rulebook) -> None:
        super().__init__(data, files if data is not None else None)
        self.rulebook = book

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        upload, text = self.cleaned_data["file"], self.cleaned_data["text"].replace("\r\n", "\n")
        if not upload and not text.strip():
            raise forms.ValidationError("Choose a file, or paste some cells.")
        roster: Roster = validated(
            lambda: read_file(upload.read(MAX_BYTES + 1), self.rulebook) if upload else read_text(text, self.rulebook)
        )
        refill(self, "text", roster.text)
        return {**self.cleaned_data, "roster": roster}
