"""A stat block as it was found: text under labels, not yet understood."""

from dataclasses import dataclass, field
from typing import NamedTuple

FIGHTING = ("attacks", "damage")


class Value(NamedTuple):
    key: str
    label: str
    text: str
    verbatim: bool = False  # free text, whose closing marks are its own


@dataclass
class Block:
    line: int
    source: str
    name: str
    values: dict[str, Value]
    attack_lines: list[str] = field(default_factory=list)
    description: str = ""
    # What stands under labels that the reader does not know, each with its label.
    other: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    # Where a table has several monsters side by side, the line that may name its columns.
    above: str = ""
    has_name_column: bool = False

    def add(self, field: str, value: Value) -> None:
        """Attacks and damage that are given twice make one list. Any other second value goes with the unknown."""
        first = self.values.get(field)
        if first is None:
            self.values[field] = value
        elif field in FIGHTING:
            self.values[field] = first._replace(text=f"{first.text.rstrip(' ,;')}, {value.text}")
        else:
            self.other.append(f"{value.label}: {value.text}")
