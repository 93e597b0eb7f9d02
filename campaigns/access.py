"""Who is at the table. Loading a seat is the permission check: 404 for strangers, 403 without the right."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import F, Q, QuerySet
from django.http import Http404, HttpRequest

from campaigns.models import Campaign, Secrecy, User
from campaigns.reading import Row, own_copy, read

VIEW_AS = "view_as_player"


@dataclass(frozen=True)
class Seat:
    campaign: Campaign
    user: User
    is_referee: bool
    viewing_as_player: bool = False
    seen_revision: int = 0

    def require_referee(self) -> None:
        if not self.is_referee:
            raise PermissionDenied("Only a referee can do that.")

    def sight_of(self, character: Any) -> str:
        """Seats with the same sight of a character are shown the same of it."""
        return "referee" if self.is_referee else "player" if character.owner_id == self.user.pk else "fellow"

    def read(self, query: Callable[..., QuerySet[Row]], *arguments: Hashable) -> list[Row]:
        """As `reading.read`, for `query(seat, *arguments)`. That seat has only its ids and role, as the SQL is kept."""
        return read(_for_a_seat, query, self.campaign.pk, self.user.pk, self.is_referee, *arguments)

    def may_see(self) -> Q:
        """A filter for rows that have a `secrecy` and a `character`, which may be null."""
        if self.is_referee:
            return Q()
        own = Q(character__owner=self.user)
        shown = Q(character=None) | Q(character__hidden=False) & (Q(character__approved=True) | own)
        return shown & (Q(secrecy=Secrecy.PUBLIC) | Q(secrecy=Secrecy.PRIVATE) & own)


def _for_a_seat(
    query: Callable[..., QuerySet[Row]], campaign_id: int, user_id: int, is_referee: bool, *arguments: Hashable
) -> QuerySet[Row]:
    # With no day, a query that asks the campaign for it fails at once, and not a week later.
    campaign = Campaign(pk=campaign_id, day=None)  # type: ignore[misc]
    return query(Seat(campaign, User(pk=user_id), is_referee), *arguments)


def seat_of(user: User, campaign_id: int, *, as_player: bool = False, archived: bool = False) -> Seat:
    for shared in read(_campaign_of, user.pk, campaign_id, archived):
        campaign = own_copy(shared)
        is_referee, seen_revision = vars(campaign).pop("is_referee"), vars(campaign).pop("seen_revision")
        return Seat(campaign, user, is_referee and not as_player, is_referee and as_player, seen_revision)
    raise Http404("There is no such campaign, or you are not in it.")


def _campaign_of(user_id: int, campaign_id: int, archived: bool) -> QuerySet[Campaign]:
    joined = Campaign.objects.filter(pk=campaign_id, archived=archived, memberships__user=user_id)
    return joined.annotate(is_referee=F("memberships__is_referee"), seen_revision=F("memberships__seen_revision"))


def onlooker_of(campaign: Campaign) -> Seat:
    """Sees what the whole table may be told."""
    return Seat(campaign, User(pk=0), is_referee=False)


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user


def member_seat(request: HttpRequest, campaign_id: int) -> Seat:
    """Also leaves the seat on the request, for the page's header."""
    seat: Seat | None = getattr(request, "seat", None)
    if seat is None or seat.campaign.pk != campaign_id:
        seat = seat_of(signed_in(request), campaign_id, as_player=request.session.get(VIEW_AS) == campaign_id)
        request.seat = seat  # type: ignore[attr-defined]
    return seat


def referee_seat(request: HttpRequest, campaign_id: int) -> Seat:
    seat = member_seat(request, campaign_id)
    seat.require_referee()
    return seat


def archived_seat(request: HttpRequest, campaign_id: int) -> Seat:
    seat = seat_of(signed_in(request), campaign_id, archived=True)
    seat.require_referee()
    return seat
