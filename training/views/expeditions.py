"""An expedition's page, and what the referee notes on it."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from bestiary.queries.encounters import visible_encounters, with_creatures
from campaigns.access import Seat, member_seat, onlooker_of, referee_seat
from campaigns.pages import changed, form_page, go_to, posted
from campaigns.parameters import id_in
from characters.forms.sheet import NotesForm
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import with_sheets
from characters.services.writing import version_of
from training.forms.expeditions import FoeForm, LootForm
from training.models import Expedition
from training.queries import expeditions as queries
from training.queries.dungeon import counter_of
from training.queries.reports import fate_in_words, report_as_markdown, report_of
from training.services import loot as services

PAGE = 50


def expeditions(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    page = Paginator(queries.with_heads(seat, queries.visible_expeditions(seat)), PAGE).get_page(
        request.GET.get("page")
    )
    return render(request, "expeditions/list.html", {"title": "Expeditions", "section": "planner", "page": page})


def expedition(request: HttpRequest, campaign_id: int, expedition_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    found, campaign, book = _load(seat, expedition_id), seat.campaign, rulebook_of(seat.campaign)
    members, loot = queries.members_of(seat, found), queries.loot_of(seat, found)
    fights = queries.fights_of(campaign, found)
    ends = [each.last_day for each in members]
    last_day = None if None in ends else max((day or 0 for day in ends), default=None)
    days = "" if last_day is None else last_day - found.first_day + 1
    context: dict[str, Any] = {
        "title": found.title,
        "linked_as": found.title,
        "section": "planner",
        "expedition": found,
        "members": with_sheets(campaign, [each.character for each in members]),
        "one_absence": next(iter(members), None),
        "last_day": last_day,
        "joining": urlencode({"title": found.title, "day": found.first_day, "days": days}),
        "loot": [(each, queries.loot_name(book, each), fate_in_words(seat, each)) for each in loot],
        "fights": with_creatures(seat, list(visible_encounters(seat).filter(pk__in=fights).order_by("pk"))),
    }
    if not found.settled:
        context["counter"] = counter_of(seat, found)
    if found.settled:
        context["report"] = report_of(seat, found)
        public = onlooker_of(campaign)
        if queries.visible_expeditions(public).filter(pk=found.pk).exists():
            context["markdown"] = report_as_markdown(public, found)
    elif seat.is_referee:
        foes = queries.foes_of(campaign, found)
        haul = queries.haul_of(book, found, loot, foes)
        context |= {"foes": list(zip(foes, haul.beaten, strict=True)), "haul": haul, "xp": haul.xp(book.money)}
    return render(request, "expeditions/page.html", context)


def edit_loot(request: HttpRequest, campaign_id: int, expedition_id: int, loot_id: int | None = None) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found, book = _load(seat, expedition_id), rulebook_of(seat.campaign)
    loot = None if loot_id is None else get_object_or_404(found.loot, pk=loot_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        saved = services.save_loot(seat=seat, expedition_id=expedition_id, loot_id=loot_id, **given)
        if "another" in request.POST:
            return redirect(f"{request.path}?added={saved.pk}")
        return changed(request, found.get_absolute_url(), f"Noted: {queries.loot_name(book, saved)}.")

    added = found.loot.filter(pk=id_in(request.GET, "added") or 0).first() if request.method == "GET" else None
    context = {"adding": loot is None, "added": added and queries.loot_name(book, added)}
    form, title = LootForm(posted(request), book, loot), f"Found in {found}"
    return form_page(request, form, save, title=title, template="expeditions/loot.html", context=context)


def add_foes(request: HttpRequest, campaign_id: int, expedition_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found = _load(seat, expedition_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        services.add_foes(seat=seat, expedition_id=expedition_id, **given)
        return changed(request, found.get_absolute_url())

    context = {"intro": "For a fight that was played on paper. Those under Encounters count by themselves."}
    form = FoeForm(posted(request), seat)
    return form_page(request, form, save, title="Monsters beaten", submit="Add them", context=context)


@require_POST
def strike_off(request: HttpRequest, campaign_id: int, expedition_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    ids = {f"{name}_id": id_in(request.POST, name) for name in ("loot", "foe")}
    services.strike_off(seat=seat, expedition_id=expedition_id, **ids)
    return changed(request, reverse("expedition", args=[campaign_id, expedition_id]))


def recap(request: HttpRequest, campaign_id: int, expedition_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found = _load(seat, expedition_id)
    form = NotesForm(posted(request), initial={"text": found.recap, "version": version_of(found.recap)})
    form.fields["text"].label, form.fields["text"].help_text = "Recap", "Players can read it. Markdown works here."

    def save(given: dict[str, Any]) -> HttpResponse:
        services.save_recap(seat=seat, expedition_id=expedition_id, **given)
        return changed(request, found.get_absolute_url(), "The recap is saved.")

    return form_page(request, form, save, title=found.title, template="characters/sheet/versioned_form.html")


def call_off(request: HttpRequest, campaign_id: int, expedition_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found = _load(seat, expedition_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        services.call_off(seat=seat, expedition_id=expedition_id)
        return go_to(request, reverse("planner", args=[campaign_id]), f"{found} is called off.")

    context = {"intro": "Everyone stays at home, and its loot and recap are deleted."}
    form = forms.Form(posted(request))
    return form_page(request, form, save, title=f"Call off {found}?", submit="Call it off", context=context)


def _load(seat: Seat, expedition_id: int) -> Expedition:
    return get_object_or_404(queries.visible_expeditions(seat), pk=expedition_id)
