from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from bestiary.forms.encounters import RidersForm
from bestiary.forms.listings import FilterForm, ListingForm
from bestiary.models import Entry, LibraryListing, Listing
from bestiary.queries.listings import (
    AnyEntry,
    Block,
    average_rows,
    block_of,
    fingerprints_in,
    matching,
    tags_in,
    visible_listings,
)
from bestiary.services import listings as services
from bestiary.statblocks.styles import NATIVE, style_of
from bestiary.statblocks.writer import write_block
from bestiary.views.previews import sent, wants_preview, with_trial
from campaigns.access import Seat, member_seat, referee_seat
from campaigns.downloads import attachment
from campaigns.pages import changed, form_page, go_to, posted
from campaigns.parameters import ids_in
from characters.queries.rulebook import rulebook_of
from characters.services.npcs import npc_from_creature
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.basics.words import counted
from rules.fights.effects import suggested_riders
from rules.monsters.averages import averages_of
from rules.monsters.in_play import as_creature, has_hit_class
from rules.monsters.listing import HIT_CLASS_BY_SIZE

PER_PAGE = 50
PER_PRINT = 200


def listings(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    return _list_page(request, seat, visible_listings(seat), "bestiary/listings.html", title="Bestiary")


def print_listings(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    return _list_page(request, seat, visible_listings(seat), "bestiary/print.html", PER_PRINT, title="Bestiary")


def download_listings(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    found = matching(visible_listings(seat), **FilterForm(request.GET, []).wanted)
    style = style_of(rulebook_of(seat.campaign)) if "plain" in request.GET else NATIVE
    text = "\n".join(write_block(each.monster, style, each.tag_list) for each in found.iterator())
    response = HttpResponse(text, content_type="text/plain; charset=utf-8")
    response["Content-Disposition"] = attachment(f"{seat.campaign} bestiary", "txt")
    return response


def library(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    if request.method != "POST":
        held = fingerprints_in(visible_listings(seat).filter(name__in=LibraryListing.objects.values("name")))
        return _list_page(
            request, seat, LibraryListing.objects.all(), "bestiary/library.html", title="Library", held=held
        )
    entries = _chosen(request, LibraryListing.objects.all())
    added = services.copy_from_library(seat=seat, entries=entries)
    report_added(request, len(added), len(entries))
    return go_to(request, added[0].get_absolute_url() if len(added) == 1 else reverse("listings", args=[campaign_id]))


@require_POST
def change_listings(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """Reveals, hides or deletes the ticked listings, or all that the filter finds."""
    seat = referee_seat(request, campaign_id)
    chosen, back = _chosen(request, visible_listings(seat)), reverse("listings", args=[campaign_id])
    action = request.POST.get("action")
    if action in ("reveal", "hide"):
        count = services.reveal_listings(seat=seat, listing_ids=chosen, revealed=action == "reveal")
        return changed(
            request, back, f"{_listings(count)} {'revealed to' if action == 'reveal' else 'hidden from'} players."
        )
    if action == "delete for good":
        return go_to(request, back, f"{_listings(services.delete_listings(seat=seat, listing_ids=chosen))} deleted.")
    names = list(chosen.values_list("pk", "name"))
    return render(request, "bestiary/delete.html", {"title": f"Delete {_listings(len(names))}?", "names": names})


def listing(request: HttpRequest, campaign_id: int, listing_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    found = get_object_or_404(visible_listings(seat), pk=listing_id)
    shown = {
        "listing": found,
        "stats": _blocks(seat, [found], chosen_hd(request))[0][1],
        "suggested": seat.is_referee and suggested_riders(rulebook_of(seat.campaign), found.monster),
        "hit_dice": range(found.hd_low, found.hd_high + 1),
        "title": found.name,
        "linked_as": found.name,
        "section": "encounters",
    }
    return render(request, "bestiary/listing.html", shown)


@require_POST
def roll_hit_points(request: HttpRequest, campaign_id: int, listing_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found = get_object_or_404(visible_listings(seat), pk=listing_id)
    hd = found.hd_low if (asked := chosen_hd(request)) is None else asked
    total = services.roll_hit_points(seat=seat, listing_id=listing_id, hd=hd, dice=RandomDice())
    return changed(request, f"{found.get_absolute_url()}?hd={hd}", f"{found}: {counted(total, 'hit point')}.")


def edit_listing(request: HttpRequest, campaign_id: int, listing_id: int | None = None) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found: Listing | None = None if listing_id is None else get_object_or_404(visible_listings(seat), pk=listing_id)
    book = rulebook_of(seat.campaign)
    averages = averages_of(book)
    if found and "scale" in request.GET and not found.monster.generic:
        found.monster = found.monster.generalised(averages)  # Only offered in the form, to be saved or not.
    form, tried = with_trial(lambda data: ListingForm(data, book, found), sent(request))
    draft = tried.draft()
    for key, usual in tried.usual.items():
        form.fields[key].widget.attrs["placeholder"] = usual
    shown = {"stats": draft and block_of(draft, None, book, averages), "usual": tried.usual, "section": "encounters"}
    title = f"Edit {found}" if found else "New listing"
    if wants_preview(form):
        template = "bestiary/listing_form.html" + ("#draft" if request.method == "GET" else "")
        return render(request, template, {**shown, "form": form, "title": title})

    def save(given: dict[str, Any]) -> HttpResponse:
        saved = services.save_listing(
            seat=seat, listing_id=listing_id, monster=given["monster"], tags=given["tags"], version=given["version"]
        )
        return go_to(request, saved.get_absolute_url(), f"{saved} is saved.")

    return form_page(request, form, save, title=title, template="bestiary/listing_form.html", context=shown)


def edit_riders(request: HttpRequest, campaign_id: int, listing_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found = get_object_or_404(visible_listings(seat), pk=listing_id)
    form = RidersForm(posted(request), rulebook_of(seat.campaign), found.monster)

    def save(given: dict[str, Any]) -> HttpResponse:
        services.set_riders(seat=seat, listing_id=listing_id, riders=list(given.values()))
        return changed(request, found.get_absolute_url())

    return form_page(request, form, save, title=f"Riders of {found}", submit="Confirm", context={"intro": form.intro})


def averages(request: HttpRequest, campaign_id: int) -> HttpResponse:
    book = rulebook_of(member_seat(request, campaign_id).campaign)
    shown = {"rows": average_rows(book), "sizes": HIT_CLASS_BY_SIZE if has_hit_class(book) else {}}
    return render(request, "bestiary/averages.html", {**shown, "title": "Monster averages", "section": "encounters"})


def chosen_hd(request: HttpRequest) -> int | None:
    form = FilterForm({"hd": request.GET.get("hd")}, [])
    if not form.is_valid():
        raise RuleError(f"Hit Dice: {form.errors['hd'][0]}")
    hd: int | None = form.cleaned_data["hd"]
    return hd


def report_added(request: HttpRequest, added: int, offered: int) -> None:
    again = f" {counted(offered - added, 'was', 'were')} there already." if added < offered else ""
    messages.success(request, f"{_listings(added)} added{', secret until you say' if added else ''}.{again}")


def _list_page(
    request: HttpRequest, seat: Seat, entries: QuerySet[AnyEntry], template: str, size: int = PER_PAGE, **more: Any
) -> HttpResponse:
    filters = FilterForm(request.GET, tags_in(entries))
    page = Paginator(matching(entries, **filters.wanted), size).get_page(request.GET.get("page"))
    shown = {
        "filters": filters,
        "filtered": any(value not in ("", None) for value in filters.wanted.values()),
        "page": page,
        "rows": _blocks(seat, page, filters.wanted.get("hd")),
        "section": "encounters",
    }
    return render(request, template, shown | more)


def _blocks(seat: Seat, entries: Iterable[Entry], hd: int | None) -> list[tuple[Entry, Block]]:
    book = rulebook_of(seat.campaign)
    table = averages_of(book)
    return [(entry, block_of(entry.monster, hd, book, table, entry.tag_list)) for entry in entries]


def _chosen(request: HttpRequest, entries: QuerySet[AnyEntry]) -> QuerySet[AnyEntry]:
    if "all" in request.POST:
        return matching(entries, **FilterForm(request.GET, []).wanted)
    ticked = ids_in(request.POST, "chosen")
    if not ticked:
        raise RuleError("Tick the listings first.")
    return entries.filter(pk__in=ticked)


def _listings(count: int) -> str:
    return counted(count, "listing")


@require_POST
def hire_listing(request: HttpRequest, campaign_id: int, listing_id: int) -> HttpResponse:
    """One of its kind gets a sheet, and the offer is made to them."""
    seat = referee_seat(request, campaign_id)
    monster, book = get_object_or_404(visible_listings(seat), pk=listing_id).monster, rulebook_of(seat.campaign)
    hd = chosen_hd(request)
    creature = monster.at(monster.hd_low if hd is None or not monster.generic else hd, averages_of(book))
    npc = npc_from_creature(seat=seat, name=monster.name, creature=as_creature(creature, book))
    return go_to(request, reverse("hire", args=[campaign_id], query={"candidate": npc.pk}))
