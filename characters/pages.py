from typing import Any

from django.http import HttpRequest

from characters.queries.rulebook import rulebook_of


def coinage_context(request: HttpRequest) -> dict[str, Any]:
    """For the `money` filter. It is looked up only by a page that tells a sum."""
    seat = getattr(request, "seat", None)
    return {"coinage": lambda: rulebook_of(seat.campaign).money} if seat else {}
