from typing import Any

import segno
from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import member_seat, referee_seat, signed_in
from campaigns.forms.accounts import NewAccountForm
from campaigns.forms.members import RoleForm
from campaigns.links import only_this_computer, shareable_url
from campaigns.models import Invitation, User
from campaigns.pages import changed, form_page, go_to, posted
from campaigns.services import members
from campaigns.views.accounts import welcome
from campaigns.views.campaigns import settings_tab


def member_list(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    seats = seat.campaign.memberships.select_related("user").order_by("-is_referee", "pk")
    shown = settings_tab("members") | {"title": "Members", "members": seats}
    if seat.is_referee:
        shown["admins"] = [str(admin) for admin in User.objects.filter(is_superuser=True, is_active=True)]
    if seat.is_referee and (invitation := Invitation.objects.filter(campaign=seat.campaign).first()):
        link = shareable_url(request, reverse("join", args=[invitation.token]))
        code = segno.make(link).svg_data_uri(scale=5, light="white")
        shown |= {"link": link, "code": code, "only_this_computer": only_this_computer(request)}
    return render(request, "campaigns/members.html", shown)


@require_POST
def invite(request: HttpRequest, campaign_id: int) -> HttpResponse:
    members.renew_invitation(seat=referee_seat(request, campaign_id))
    return changed(request, reverse("members", args=[campaign_id]))


@require_POST
def revoke_invitation(request: HttpRequest, campaign_id: int) -> HttpResponse:
    members.revoke_invitation(seat=referee_seat(request, campaign_id))
    return changed(
        request, reverse("members", args=[campaign_id]), "The link no longer works. Members keep their seats."
    )


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    campaign = members.invited_to(token)
    known = request.user.is_authenticated
    if known and campaign.memberships.filter(user=signed_in(request)).exists():
        return redirect(campaign)
    newcomer = NewAccountForm(posted(request))

    def save(data: dict[str, Any]) -> HttpResponse:
        user = signed_in(request) if known else newcomer.instance
        members.join(token=token, user=user)
        return welcome(request, user, campaign.get_absolute_url(), f"Welcome to {campaign}.")

    form = forms.Form(posted(request)) if known else newcomer
    return form_page(request, form, save, title=f"Join {campaign}", submit="Join", template="campaigns/join.html")


def member(request: HttpRequest, campaign_id: int, member_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    held = get_object_or_404(seat.campaign.memberships.select_related("user"), pk=member_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        if data["role"] == "none":
            members.remove_member(seat=seat, member_id=member_id)
        elif data["role"] == "heir":
            members.hand_over(seat=seat, member_id=member_id)
        else:
            members.set_role(seat=seat, member_id=member_id, is_referee=data["role"] == "referee")
        left = data["role"] == "none" and held.user == seat.user
        return go_to(request, reverse("home") if left else reverse("members", args=[campaign_id]), "Saved.")

    form = RoleForm(posted(request), initial={"role": "referee" if held.is_referee else "player"})
    return form_page(request, form, save, title=str(held.user))


def leave(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        members.remove_member(seat=seat, member_id=members.own_membership(seat).pk)
        return go_to(request, reverse("home"), f"You have left {seat.campaign}.")

    context = {"intro": "Your characters stay with the referee. To come back, you will need an invitation link."}
    title = f"Leave {seat.campaign}"
    return form_page(request, forms.Form(posted(request)), save, title=title, submit="Leave", context=context)
