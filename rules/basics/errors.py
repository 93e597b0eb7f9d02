from collections.abc import Iterator
from contextlib import contextmanager


class RuleError(Exception):
    """Something the rules do not allow. The message is written for a referee."""


class Conflict(RuleError):
    """What the caller saw has changed since they saw it."""


@contextmanager
def about(who: object, joint: str = ": ") -> Iterator[None]:
    """In an act for many, a refusal must say whom it is about."""
    try:
        yield
    except RuleError as error:
        raise RuleError(f"{who}{joint}{error}") from None
