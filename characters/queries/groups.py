"""A group is its name, however that is capitalised or spaced."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

Grouped = TypeVar("Grouped")


def group_key(name: str) -> str:
    return " ".join(name.casefold().split())


def gather_groups(members: Iterable[Grouped], group_of: Callable[[Grouped], str]) -> dict[str, list[Grouped]]:
    """Each group under its commonest spelling, in order of name. Those who are in no group are left out."""
    groups = defaultdict(list)
    for member in members:
        if key := group_key(group_of(member)):
            groups[key].append(member)
    return {_spelling(map(group_of, group)): group for _, group in sorted(groups.items())}


def _spelling(names: Iterable[str]) -> str:
    counts = Counter(names)
    return min(counts, key=lambda name: (-counts[name], not name.istitle(), name))
