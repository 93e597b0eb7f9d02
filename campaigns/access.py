"""Who is at the table. Loading a seat is the permission check: 404 for strangers, 403 without the right."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest

from campaigns.models import Campaign, Membership, Secrecy, User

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

    def may_see(self) -> Q:
        """A filter for rows that have a `secrecy` and a `character`, which may be null."""
        if self.is_referee:
            return Q()
        own = Q(character__owner=self.user)
        shown = Q(character=None) | Q(character__hidden=False) & (Q(character__approved=True) | own)
        return shown & (Q(secrecy=Secrecy.PUBLIC) | Q(secrecy=Secrecy.PRIVATE) & own)


def seat_of(user: User, campaign_id: int, *, as_player: bool = False, archived: bool = False) -> Seat:
    seats = Membership.objects.select_related("campaign").filter(campaign__archived=archived)
    try:
        member = seats.get(user=user, campaign_id=campaign_id)
    except Membership.DoesNotExist:
        raise Http404("There is no such campaign, or you are not in it.") from None
    pretending = member.is_referee and as_player
    return Seat(member.campaign, user, member.is_referee and not pretending, pretending, member.seen_revision)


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
