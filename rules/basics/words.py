def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 day`, `1,200 days`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
