"""What the reader has to say about a block, gathered as it goes."""

from dataclasses import dataclass, field

from bestiary.statblocks.styles import Style
from bestiary.statblocks.values import Value


@dataclass
class Remarks:
    style: Style
    assumed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def keep(self, value: Value) -> None:
        """Put a value into Notes, as it was typed."""
        note = f"{value.label}: {value.text}"
        if value.text and note not in self.notes:
            self.notes.append(note)

    def doubt(self, value: Value, outcome: str) -> None:
        self.warnings.append(f"{quote(value)}: {outcome}.")
        self.keep(value)


def quote(value: Value) -> str:
    return f"{value.label} “{value.text[:120]}{'…' if len(value.text) > 120 else ''}”".lstrip()
