from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.access import member_seat
from characters.access import visible_character
from characters.queries.sheets import sheet_of


def sheet(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = visible_character(seat, character_id)
    shown = {"character": character, "sheet": sheet_of(seat.campaign, character), "section": "party"}
    return render(request, "characters/sheet/page.html", {"title": character.name, **shown})
