"""A paste and its preview. Nothing is stored in between: the text and the corrections travel in the form."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from django import forms

from bestiary.forms.listings import TagsField
from bestiary.statblocks.armour import SYSTEMS
from bestiary.statblocks.blocks import MAX_BLOCKS, TOO_MANY
from bestiary.statblocks.reader import MAX_BYTES, NONE_FOUND, TOO_BIG, Reading, decode, read_text
from bestiary.statblocks.writer import write_block
from campaigns.fields import validated
from rules.basics.errors import RuleError
from rules.monsters.averages import Averages


@dataclass(frozen=True)
class Card:
    """One block of the preview. A correction replaces what was read, and may hold several blocks."""

    index: int
    original: Reading
    readings: list[Reading]
    correction: str | None
    skipped: bool

    @property
    def text(self) -> str:
        if self.correction is not None:
            return self.correction
        return write_block(self.original.monster) if self.original.monster else self.original.source

    @property
    def checksum(self) -> str:
        """Tells a correction from text that came back as it was sent."""
        return _checksum(self.text) if self.correction is None else ""

    @property
    def unread(self) -> bool:
        return any(reading.monster is None for reading in self.readings)


class PasteForm(forms.Form):
    text = forms.CharField(
        label="Stat blocks", required=False, strip=False, widget=forms.Textarea({"rows": 14, "autofocus": True})
    )
    file = forms.FileField(label="Or a text file", required=False, help_text="Plain text or Markdown, up to 5 MB.")
    ac_system = forms.ChoiceField(
        label="Where a block does not say, AC is",
        required=False,
        choices=[("", "unknown: ask me"), *((key, system.title) for key, system in SYSTEMS.items())],
    )
    tags = TagsField()

    def __init__(self, data: Any, files: Any, averages: Averages) -> None:
        super().__init__(data, files)
        self.averages = averages
        self.cards: list[Card] = []
        self.prose: list[str] = []

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            validated(self._read)
        return self.cleaned_data

    def _read(self) -> None:
        given = self.cleaned_data
        texts = [given["text"], decode(given["file"].read(MAX_BYTES + 1)) if given["file"] else ""]
        # As a browser will send it back.
        given["text"] = "\n".join("\n\n".join(filter(None, texts)).replace("\0", "").splitlines())
        if not given["text"].strip():
            raise RuleError("Paste a stat block or a whole chapter, or choose a file.")
        chapter = read_text(given["text"], self.averages, given["ac_system"] or None)
        if not chapter.readings:
            raise RuleError(NONE_FOUND)
        self.prose = chapter.prose
        # What needs a look comes first.
        cards = self._cards(chapter.readings)
        self.cards = sorted(cards, key=lambda card: (not card.original.problem, not card.original.warnings))

    def _cards(self, readings: list[Reading]) -> Iterator[Card]:
        size = count = 0
        for index, original in enumerate(readings):
            correction, read = self._correction(index), [original]
            if correction is not None:
                if (size := size + len(correction)) > MAX_BYTES:
                    raise RuleError(TOO_BIG)
                read = read_text(correction, self.averages, self.cleaned_data["ac_system"] or None).readings
                read = read or [Reading(original.line, correction, original.name, problem=NONE_FOUND)]
            if (count := count + len(read)) > MAX_BLOCKS:
                raise RuleError(TOO_MANY)
            yield Card(index, original, read, correction, f"skip-{index}" in self.data)

    def _correction(self, index: int) -> str | None:
        text: str | None = self.data.get(f"block-{index}")
        return None if text is None or _checksum(text) == self.data.get(f"was-{index}") else text


def _checksum(text: str) -> str:
    return str(crc32("\n".join(text.strip().splitlines()).encode(errors="replace")))
