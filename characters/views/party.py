from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.access import member_seat
from characters.queries.sheets import visible_characters, with_sheets


def party(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    members = with_sheets(seat.campaign, visible_characters(seat))
    return render(request, "party/party.html", {"title": "The party", "section": "party", "members": members})
