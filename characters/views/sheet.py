"""The character sheet, and the pages that only read it: shared and printed."""

from base64 import b64encode
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import get_template
from django.views.decorators.cache import never_cache

from campaigns.access import Seat, member_seat
from campaigns.parameters import ids_in
from characters.access import may_play, visible_character
from characters.forms.procedures import PROCEDURES, ROLLS
from characters.models import Character, Portrait
from characters.queries import history
from characters.queries.gear import gear_by_character, gear_of
from characters.queries.holders import belongings
from characters.queries.retainers import services_of
from characters.queries.sheets import sheet_of, visible_characters, with_sheets
from characters.services.writing import version_of
from characters.views.sheet_rows import sheet_rows

_APART = ("totals", "_stored", "_state")  # from a character's particulars, which a wound leaves as they were


def sheet_frame(seat: Seat, character: Character, tab: str) -> dict[str, Any]:
    return {
        "title": character.name,
        "section": "party",
        "tab": tab,
        "character": character,
        "base": character.get_absolute_url(),
        "plays": may_play(seat, character),
    }


def sheet_context(seat: Seat, character: Character) -> dict[str, Any]:
    derived = sheet_of(seat.campaign, character)
    shown = sheet_frame(seat, character, "sheet") | sheet_rows(
        character, derived, gear_of(character), seat.campaign.calendar
    )
    shown["services"] = services_of(seat, character)
    shown["serves"] = any(each.retainer.serving and each.retainer.character == character for each in shown["services"])
    shown["linked_as"] = character.name
    shown["particulars"] = [value for name, value in vars(character).items() if name not in _APART]
    shown["holdings"] = [(each.name, each.get_absolute_url()) for each in belongings(seat, character)]
    if shown["plays"]:
        offered = {**PROCEDURES, "hobby": ROLLS["hobby"]}
        shown["procedures"] = [(slug, form.title) for slug, form in offered.items() if form.offered(derived.rulebook)]
        shown["notes_version"] = str(version_of(character.notes))
    if seat.is_referee:
        shown["referee_notes_version"] = str(version_of(character.referee_notes))
    return shown


@login_not_required
@never_cache
def shared_sheet(request: HttpRequest, campaign_id: int, token: str) -> HttpResponse:
    shared = Character.objects.filter(campaign=campaign_id, campaign__archived=False, hidden=False, approved=True)
    shared = shared.exclude(owner__is_active=False)
    character = get_object_or_404(shared.select_related("campaign").defer("referee_notes"), share_token=token)
    campaign = character.campaign
    rows = sheet_rows(character, sheet_of(campaign, character), gear_of(character), campaign.calendar)
    for content in Portrait.objects.filter(character=character).values_list("content", flat=True):
        rows["inline_portrait"] = f"data:image/webp;base64,{b64encode(content).decode()}"  # its address needs a seat
    response = render(request, "characters/sheet/shared.html", {"title": character.name, **rows})
    response["X-Robots-Tag"] = "noindex"
    return response


def pack_of(request: HttpRequest, seat: Seat) -> tuple[str, dict[str, Any]]:
    """A template and its context: the sheets named by `character` or, with none named, a list to choose from."""
    characters = visible_characters(seat).defer("referee_notes")
    wanted = ids_in(request.GET, "character")
    if not wanted:
        shown = {"title": "Print sheets", "section": "party", "characters": characters.only("name", "status")}
        return "characters/sheet/choose_pack.html", shown
    chosen = with_sheets(seat.campaign, [character for character in characters if character.pk in wanted])
    if not chosen:
        raise Http404("None of those characters is in this campaign.")
    gear, calendar = gear_by_character(character.pk for character, _ in chosen), seat.campaign.calendar
    body = get_template("characters/sheet/printed.html")
    sheets = [body.render(sheet_rows(character, sheet, gear[character.pk], calendar)) for character, sheet in chosen]
    return "characters/sheet/pack.html", {"title": "Print pack", "section": "party", "sheets": sheets}


def max_hit_points(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    """This working is in the history, which the sheet itself never reads."""
    seat = member_seat(request, campaign_id)
    character = visible_character(seat, character_id)
    derived, gains = sheet_of(seat.campaign, character), history.hit_point_gains(seat, character)
    most = derived.max_hit_points
    unlisted = most - sum(gain.amount for gain in gains) - derived.total("hit_points")
    shown = {"gains": gains, "modifiers": derived.terms("hit_points"), "most": most, "unlisted": unlisted}
    return render(request, "characters/sheet/max_hit_points.html", {"title": f"{character}'s hit points", **shown})
