from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from campaigns.access import member_seat
from campaigns.pages import changed, form_page, posted
from campaigns.pictures import picture_response
from characters.access import played_character
from characters.forms.sheet import PortraitForm
from characters.models import Portrait
from characters.queries.sheets import visible_characters
from characters.services.portraits import set_portrait


@require_safe
def portrait(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    known = visible_characters(member_seat(request, campaign_id)).filter(pk=character_id).order_by()
    return picture_response(request, bytes(get_object_or_404(Portrait, character__in=known).content))


def change_portrait(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        content = None if "remove" in request.POST else given["picture"][1]
        set_portrait(seat=seat, character_id=character_id, content=content)
        return changed(request, character.get_absolute_url())

    form, shown = PortraitForm(posted(request), request.FILES or None), {"character": character}
    title = f"{character}’s portrait"
    return form_page(request, form, save, title=title, template="characters/sheet/portrait.html", context=shown)
