class RuleError(Exception):
    """Something the rules do not allow. The message is written for a referee."""


class Conflict(RuleError):
    """What the caller saw has changed since they saw it."""
