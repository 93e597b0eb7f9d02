from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bestiary.forms.paste import PasteForm
from bestiary.models.listings import split_tags
from bestiary.services.listings import add_listings
from bestiary.views.listings import report_added
from campaigns.access import Seat, referee_seat
from campaigns.pages import posted
from characters.queries.rulebook import rulebook_of
from rules.basics.words import counted

CARDS_PER_PAGE = 50
PROSE_SHOWN = 200


def paste(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    form = PasteForm(posted(request), request.FILES or None, rulebook_of(seat.campaign))
    if not form.is_valid():
        return _paste_page(request, form, 422 if form.is_bound else 200)
    if "back" in request.POST:
        return _paste_page(request, form)
    if "save" not in request.POST:
        return _preview(request, form, request.POST.get("turn_to") or request.POST.get("page"))
    if doubted := form.newly_doubted:
        first = doubted[0].readings[0].name
        others = f" and {counted(len(doubted) - 1, 'other', 'others')}" if doubted[1:] else ""
        messages.warning(request, f"Nothing is saved yet. Look at the new doubt about {first}{others}, and save again.")
        return _preview(request, form, form.cards.index(doubted[0]) // CARDS_PER_PAGE + 1)
    return _save(request, seat, form)


def _paste_page(request: HttpRequest, form: PasteForm, status: int = 200) -> HttpResponse:
    shown = {"form": form, "title": "Paste stat blocks", "section": "encounters"}
    return render(request, "bestiary/paste.html", shown, status=status)


def _preview(request: HttpRequest, form: PasteForm, page_number: int | str | None = 1) -> HttpResponse:
    page = Paginator(form.cards, CARDS_PER_PAGE).get_page(page_number)
    on_page = {card.edit for card in page}
    readings = form.readings
    shown = {
        "form": form,
        "page": page,
        "elsewhere": [card.edit for card in form.cards if card.edit.made and card.edit not in on_page],
        "read": sum(reading.monster is not None for reading in readings),
        "doubtful": sum(bool(reading.warnings) for reading in readings),
        "unread": sum(reading.monster is None for reading in readings),
        "unsettled": sum(reading.asks_ac_system for reading in readings),
        "prose": form.prose[:PROSE_SHOWN],
        "suspects": list(form.suspects.items())[:PROSE_SHOWN],
        "title": "Check what was read",
        "section": "encounters",
    }
    return render(request, "bestiary/preview.html", shown)


def _save(request: HttpRequest, seat: Seat, form: PasteForm) -> HttpResponse:
    """What cannot be read comes back to be mended, and the rest is saved."""
    readings = form.readings
    monsters = [
        (each.monster, [*form.cleaned_data["tags"], *split_tags(each.tags)]) for each in readings if each.monster
    ]
    if not monsters:
        messages.error(request, "Nothing can be saved yet. Mend a block, or say which way AC runs.")
        return _preview(request, form)
    added = add_listings(seat=seat, monsters=monsters)
    report_added(request, len(added), len(monsters))
    if unread := [reading.source for reading in readings if reading.monster is None]:
        messages.warning(request, f"{counted(len(unread), 'unread block is', 'unread blocks are')} left here to mend.")
        data = {key: request.POST.get(key) for key in ("ac_system", "tags")} | {"text": "\n\n".join(unread)}
        rest = PasteForm(data, None, form.rulebook)
        return _preview(request, rest) if rest.is_valid() else _paste_page(request, rest)
    return redirect(added[0]) if len(added) == 1 else redirect("listings", seat.campaign.pk)
