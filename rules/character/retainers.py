"""Hiring a retainer, their share, and their loyalty."""

from fractions import Fraction
from typing import NamedTuple

from rules.book.rulebook import Rulebook


class Shares(NamedTuple):
    treasure: Fraction
    xp: Fraction
    xp_kept: Fraction = Fraction(1)  # of the XP that their share comes to. Nobody gets the rest


def retainers_shares(rulebook: Rulebook, share: Fraction) -> Shares:
    """Someone who serves for a wage alone takes no XP."""
    hiring = rulebook.ruleset.hiring
    xp = Fraction(str(hiring.xp_share)) if share and hiring.xp_share else share
    return Shares(share, xp, Fraction(hiring.xp_percent, 100))
