"""A paste and its preview. Nothing is stored in between: the text and the corrections travel in the form."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any
from zlib import crc32

from django import forms

from bestiary.forms.listings import TagsField
from bestiary.models.listings import split_tags
from bestiary.statblocks.armour import SYSTEMS
from bestiary.statblocks.blocks import MAX_BLOCKS, TOO_MANY
from bestiary.statblocks.reader import MAX_BYTES, NONE_FOUND, TOO_BIG, Chapter, Reading, decode, read_text
from bestiary.statblocks.styles import Style, style_of
from bestiary.statblocks.tables import with_tabs
from bestiary.statblocks.writer import write_block
from campaigns.fields import validated
from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook
from rules.monsters.averages import averages_of


@dataclass(frozen=True)
class Edit:
    """What the referee did to a block. It finds its block by `key`, wherever a change of the paste moves that."""

    index: int
    key: str
    correction: str | None = None
    skipped: bool = False

    @property
    def corrected(self) -> bool:
        return self.correction is not None

    @property
    def made(self) -> bool:
        return self.corrected or self.skipped


@dataclass(frozen=True)
class Card:
    """One block of the preview. A correction replaces what was read, and may hold several blocks."""

    edit: Edit
    original: Reading
    readings: list[Reading]
    style: Style

    @property
    def text(self) -> str:
        if self.edit.correction is not None:
            return self.edit.correction
        read = self.original
        return write_block(read.monster, self.style, split_tags(read.tags)) if read.monster else read.source

    @property
    def checksum(self) -> str:
        """Tells a correction from text that came back as it was sent."""
        return "" if self.edit.corrected else _checksum(self.text)

    @property
    def unread(self) -> bool:
        return any(reading.monster is None for reading in self.readings)

    @property
    def place(self) -> tuple[bool, bool]:
        """What needs a look comes first, and stays there once it is mended."""
        return not self.original.problem, not (self.original.warnings or self.doubts)

    @property
    def doubts(self) -> set[str]:
        """A checksum for each, by which the next press tells whether it has been shown."""
        said = (text for reading in self.readings for text in (reading.problem, *reading.warnings) if text)
        return {_checksum(self.edit.key + text) for text in said}


class PasteForm(forms.Form):
    text = forms.CharField(
        label="Stat blocks", required=False, strip=False, widget=forms.Textarea({"rows": 14, "autofocus": True})
    )
    file = forms.FileField(
        label="Or a file", required=False, help_text="Plain text, Markdown, CSV, xlsx or ods, up to 5 MB."
    )
    ac_system = forms.ChoiceField(
        label="Where a block does not say, AC is",
        required=False,
        choices=[("", "unknown: ask me"), *((key, system.title) for key, system in SYSTEMS.items())],
    )
    tags = TagsField()

    def __init__(self, data: Any, files: Any, rulebook: Rulebook) -> None:
        super().__init__(data, files)
        self.rulebook = rulebook
        self.averages, self.style = averages_of(rulebook), style_of(rulebook)
        self.edits = [edit for edit in _edits_in(self.data) if edit.made]
        self.cards: list[Card] = []
        self.prose: list[str] = []
        self.suspects: dict[int, str] = {}

    @property
    def readings(self) -> list[Reading]:
        """Of the blocks that are not left out."""
        return [reading for card in self.cards if not card.edit.skipped for reading in card.readings]

    @property
    def doubts(self) -> str:
        return " ".join(sorted(doubt for card in self.cards for doubt in card.doubts))

    @property
    def newly_doubted(self) -> list[Card]:
        """The blocks to which an answer or a correction has brought a doubt that the last page did not show."""
        shown = set(self.data.get("doubts", "").split())
        return [card for card in self.cards if not card.edit.skipped and card.doubts - shown]

    @property
    def outdated(self) -> list[Edit]:
        """Corrections to blocks that have since been changed in the paste, or taken out of it."""
        keys = {card.edit.key for card in self.cards}
        return [edit for edit in self.edits if edit.corrected and edit.key not in keys]

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            validated(self._read)
        return self.cleaned_data

    def _read(self) -> None:
        given = self.cleaned_data
        texts = [given["text"], decode(given["file"].read(MAX_BYTES + 1)) if given["file"] else ""]
        # As a browser will send it back.
        given["text"] = "\n".join("\n\n".join(map(with_tabs, filter(None, texts))).replace("\0", "").splitlines())
        if not given["text"].strip():
            raise RuleError("Paste a stat block or a whole chapter, or choose a file.")
        if sum(len(edit.correction or "") for edit in self.edits) > MAX_BYTES:
            raise RuleError(TOO_BIG)
        chapter = self._chapter(given["text"])
        if not chapter.readings:
            raise RuleError(NONE_FOUND)
        self.prose, self.suspects = chapter.prose, chapter.suspects
        self.cards = sorted(self._cards(chapter.readings), key=lambda card: card.place)

    def _chapter(self, text: str) -> Chapter:
        return read_text(text, self.averages, self.cleaned_data["ac_system"] or None, self.style)

    def _cards(self, readings: list[Reading]) -> Iterator[Card]:
        edits = {edit.key: edit for edit in self.edits}
        copies: Counter[str] = Counter()
        count = 0
        for index, original in enumerate(readings):
            block = _checksum(f"{original.name}\n{original.source}")
            copies[block] += 1
            key = f"{block}-{copies[block]}"
            edit = replace(edits[key], index=index) if key in edits else Edit(index, key)
            read = [original] if edit.correction is None else self._corrected(original, edit.correction)
            if (count := count + len(read)) > MAX_BLOCKS:
                raise RuleError(TOO_MANY)
            yield Card(edit, original, read, self.style)

    def _corrected(self, original: Reading, correction: str) -> list[Reading]:
        read = self._chapter(correction).readings
        if not read:
            return [Reading(original.line, correction, original.name, problem=NONE_FOUND)]
        return read


def _edits_in(data: Mapping[str, Any]) -> Iterator[Edit]:
    for name in data:
        prefix, _, index = name.partition("-")
        if prefix == "key" and index.isdecimal() and len(index) < 6:
            text = data.get(f"block-{index}")
            correction = None if text is None or _checksum(text) == data.get(f"was-{index}") else text
            yield Edit(int(index), data[name], correction, f"skip-{index}" in data)


def _checksum(text: str) -> str:
    return str(crc32("\n".join(text.strip().splitlines()).encode(errors="replace")))
