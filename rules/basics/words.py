from collections.abc import Sequence


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 day`, `1,200 days`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 6) -> str:
    """Such as `Rope, Torch and 3 more`."""
    shown = [*names[: most - 1], f"{len(names) - most + 1:,} more"] if len(names) > most else list(names)
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
