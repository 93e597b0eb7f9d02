"""A derived number together with its working."""

from typing import NamedTuple

Term = tuple[int, str]  # an amount, and what it is for


class Figure(NamedTuple):
    name: str
    value: int
    base: int | None
    terms: tuple[Term, ...]
    signed: bool = False

    @property
    def shown(self) -> str:
        return f"{self.value:+}" if self.signed else str(self.value)

    @property
    def unbounded(self) -> int:
        return (self.base or 0) + sum(amount for amount, _ in self.terms)

    @property
    def working(self) -> str:
        """Such as `Fortitude 11 = 14 - 1 Toughness - 2 Warrior`."""
        parts = [] if self.base is None else [str(self.base)]
        for amount, label in self.terms:
            sign = "-" if amount < 0 else "+"
            parts.append(f"{sign} {abs(amount)} {label}" if parts else f"{amount} {label}")
        bound = ""
        if self.unbounded != self.value:
            bound = f", but never {'under' if self.unbounded < self.value else 'over'} {self.value}"
        return f"{self.name} {self.shown} = {' '.join(parts) or 0}{bound}"


def figure(
    name: str,
    base: int | None,
    *terms: Term,
    least: int | None = None,
    most: int | None = None,
    signed: bool = False,
) -> Figure:
    value, counted = base or 0, []
    for term in terms:
        if term[0]:
            value += term[0]
            counted.append(term)
    if least is not None and value < least:
        value = least
    if most is not None and value > most:
        value = most
    return Figure(name, value, base, tuple(counted), signed)
