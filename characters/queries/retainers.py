"""Who serves whom, and on what terms."""

from collections.abc import Iterable
from fractions import Fraction

from django.db.models import QuerySet

from campaigns.access import Seat
from characters.models import Character, Retainer
from rules.book.rulebook import Rulebook
from rules.character.retainers import Shares, retainers_shares


def visible_retainers(seat: Seat) -> QuerySet[Retainer]:
    """Past and present. A player sees one only if they can see both sides, and never its loyalty."""
    retainers = Retainer.objects.filter(employer__campaign=seat.campaign).order_by("pk")
    if seat.is_referee:
        return retainers
    return retainers.filter(character__hidden=False, employer__hidden=False).defer("loyalty")


def employers(seat: Seat) -> dict[int, int]:
    """The id of each retainer's employer, by the id of the retainer's character."""
    return dict(visible_retainers(seat).filter(serving=True).values_list("character", "employer"))


def shares_of(rulebook: Rulebook, characters: Iterable[Character]) -> dict[int, Shares]:
    """By id, for retainers and everyone else alike."""
    shares = {character.pk: Fraction(character.share) for character in characters}
    serving = set(Retainer.objects.filter(character__in=shares, serving=True).values_list("character", flat=True))
    return {
        pk: retainers_shares(rulebook, share) if pk in serving else Shares(share, share) for pk, share in shares.items()
    }
