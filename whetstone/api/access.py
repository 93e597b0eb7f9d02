"""A token stands for its account. As on the pages, loading the seat is the permission check."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from campaigns.access import Seat, seat_of
from campaigns.models import User
from campaigns.services.accounts import token_user


class Token(HttpBearer):
    """Checks the seat before the body is read, so that a stranger gets 404 whatever they send."""

    def __init__(self, *, referee: bool = False) -> None:
        super().__init__()
        self.referee = referee

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = token_user(token)
        if user is None:
            return None
        request.user = user
        if request.resolver_match and "campaign_id" in request.resolver_match.kwargs:
            seat = request.seat = seat_of(user, request.resolver_match.kwargs["campaign_id"])  # type: ignore[attr-defined]
            if self.referee:
                seat.require_referee()
        return user


AS_REFEREE = Token(referee=True)


def seat_from(request: HttpRequest) -> Seat:
    seat: Seat = request.seat  # type: ignore[attr-defined]
    return seat
