"""A token stands for its account. As on the pages, loading the seat is the permission check."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from campaigns.access import Seat, seat_of
from campaigns.models import User
from campaigns.services.accounts import token_user
from characters.access import played_character


class Token(HttpBearer):
    """Rights are checked before the body is read, so that a refusal is the same whatever was sent."""

    def __init__(self, *, referee: bool = False, player: bool = False) -> None:
        super().__init__()
        self.referee, self.player = referee, player

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = token_user(token)
        ids = request.resolver_match.kwargs if request.resolver_match else {}
        if user and "campaign_id" in ids:
            seat = request.seat = seat_of(user, ids["campaign_id"])  # type: ignore[attr-defined]
            if self.referee:
                seat.require_referee()
            if self.player:
                played_character(seat, ids["character_id"])
        if user:
            request.user = user
        return user


AS_REFEREE, AS_ITS_PLAYER = Token(referee=True), Token(player=True)


def seat_from(request: HttpRequest) -> Seat:
    seat: Seat = request.seat  # type: ignore[attr-defined]
    return seat
