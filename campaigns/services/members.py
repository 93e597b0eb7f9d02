from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.models import Campaign, Invitation, Membership, User
from campaigns.services.accounts import find_user
from campaigns.services.locking import lock_campaign
from rules.basics.errors import Conflict, RuleError


@transaction.atomic
def renew_invitation(*, seat: Seat) -> None:
    """A new link, after which any earlier one is dead."""
    revoke_invitation(seat=seat)
    Invitation.objects.create(campaign=seat.campaign)


@transaction.atomic
def revoke_invitation(*, seat: Seat) -> None:
    seat.require_referee()
    Invitation.objects.filter(campaign=lock_campaign(seat)).delete()


def invited_to(token: str) -> Campaign:
    return get_object_or_404(Campaign, invitation__token=token, archived=False)


@transaction.atomic
def join(*, token: str, user: User) -> Campaign:
    """Seats `user` as a player, saving the account if it is new. A member keeps the seat they have."""
    campaign = lock_campaign(Seat(invited_to(token), user, is_referee=False))
    if not Invitation.objects.filter(token=token).exists():
        raise Http404("The invitation was revoked a moment ago.")
    if user.pk is None:
        # A second press passes the form's check while the first is still hashing its password.
        if find_user(user.username):
            raise Conflict(f"The account {user.username} has just been made. If that was you, sign in.")
        user.save()
    Membership.objects.get_or_create(campaign=campaign, user=user, defaults={"seen_revision": campaign.revision})
    return campaign


@transaction.atomic
def set_role(*, seat: Seat, member_id: int, is_referee: bool) -> Membership:
    seat.require_referee()
    member = _locked_member(seat, member_id)
    if not is_referee:
        _require_another_referee(member)
    member.is_referee = is_referee
    member.save(update_fields=["is_referee"])
    return member


@transaction.atomic
def hand_over(*, seat: Seat, member_id: int) -> Membership:
    """The member becomes a referee, and the seat a player."""
    heir = set_role(seat=seat, member_id=member_id, is_referee=True)
    set_role(seat=seat, member_id=own_membership(seat).pk, is_referee=False)
    return heir


@transaction.atomic
def remove_member(*, seat: Seat, member_id: int) -> Membership:
    """A referee removes anyone, and anyone themselves. Their characters stay, with no player."""
    member = _locked_member(seat, member_id)
    if member.user != seat.user:
        seat.require_referee()
    _require_another_referee(member)
    characters = seat.campaign.characters
    characters.filter(owner=member.user).update(owner=None, share_token="")
    characters.filter(claimant=member.user).update(claimant=None)
    member.delete()
    return member


def own_membership(seat: Seat) -> Membership:
    return get_object_or_404(seat.campaign.memberships, user=seat.user)


def _locked_member(seat: Seat, member_id: int) -> Membership:
    return get_object_or_404(lock_campaign(seat).memberships.select_related("user"), pk=member_id)


def _require_another_referee(member: Membership) -> None:
    if not member.campaign.memberships.filter(is_referee=True).exclude(pk=member.pk).exists():
        raise RuleError(
            f"{member.user} is the last referee. Hand the campaign over to someone first, or delete the campaign."
        )
