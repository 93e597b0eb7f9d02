"""The list of encounters, an encounter's page, and setting one up."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from bestiary.forms.encounters import SURPRISES, BandForm, CreaturesForm, EncounterForm, PartyForm, RidersForm
from bestiary.forms.listings import FilterForm
from bestiary.models import Encounter
from bestiary.queries import encounters as queries
from bestiary.queries.fights import Fight
from bestiary.queries.listings import matching, visible_listings
from bestiary.queries.viewpoints import Viewpoint
from bestiary.services import acts, preparing
from bestiary.views.deeds import turn_context
from bestiary.views.listings import chosen_hd
from campaigns.access import Seat, member_seat, referee_seat
from campaigns.pages import changed, form_page, go_to, posted
from characters.models import Character
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import visible_characters
from rules.basics.dice import RandomDice
from rules.fights.joining import SetRiders

PER_PAGE = 30
ACTS_PER_PAGE = 12
LINES_PER_PAGE = 40
LISTINGS_OFFERED = 12


def refereed(request: HttpRequest, campaign_id: int, encounter_id: int) -> tuple[Seat, Encounter]:
    seat = referee_seat(request, campaign_id)
    return seat, get_object_or_404(seat.campaign.encounters, pk=encounter_id)


def refereed_fight(request: HttpRequest, campaign_id: int, encounter_id: int) -> tuple[Seat, Fight]:
    seat, found = refereed(request, campaign_id, encounter_id)
    return seat, Fight(found)


def encounters(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    page = Paginator(queries.visible_encounters(seat), PER_PAGE).get_page(request.GET.get("page"))
    shown = {"page": page, "rows": queries.with_creatures(seat, list(page)), "title": "Encounters"}
    return render(request, "bestiary/encounters.html", {**shown, "section": "encounters"})


def encounter(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    found = get_object_or_404(queries.visible_encounters(seat), pk=encounter_id)
    view = Viewpoint(seat, Fight(found))
    shown = {"encounter": found, "section": "encounters", "view": view, **turn_context(view)}
    shown["portraits"] = {key: each.portrait_url for key, each in view.fight.characters.items() if each.portrait_mark}
    if not seat.is_referee:
        shown["page"] = Paginator(queries.told_lines(found), LINES_PER_PAGE).get_page(request.GET.get("page"))
        return render(request, "bestiary/watch.html", {**shown, "title": "Your turn" if "doer" in shown else "Fight"})
    shown |= {
        "fight": view.fight,
        "troops": view.fight.troops(),
        "page": Paginator(queries.acts_of(found), ACTS_PER_PAGE).get_page(request.GET.get("page")),
        "latest": queries.latest_act(found),
        "surprises": SURPRISES.items(),
        "title": found.name,
    }
    return render(request, "bestiary/encounter.html", shown)


def edit_encounter(request: HttpRequest, campaign_id: int, encounter_id: int | None = None) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    found = None if encounter_id is None else get_object_or_404(seat.campaign.encounters, pk=encounter_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        if found:
            return changed(
                request, preparing.save_encounter(seat=seat, encounter_id=found.pk, **given).get_absolute_url()
            )
        return go_to(request, preparing.prepare_encounter(seat=seat, dice=RandomDice(), **given).get_absolute_url())

    form = EncounterForm(posted(request), rulebook_of(seat.campaign), found)
    return form_page(request, form, save, title="Edit the encounter" if found else "New encounter")


def delete_encounter(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, found = refereed(request, campaign_id, encounter_id)

    def delete(given: dict[str, Any]) -> HttpResponse:
        preparing.delete_encounter(seat=seat, encounter_id=encounter_id)
        return go_to(request, reverse("encounters", args=[campaign_id]), f"{found} is deleted.")

    intro = "This cannot be taken back. Wounds stay on the sheets, and rolls in the dice log."
    return form_page(
        request, Form(posted(request)), delete, title=f"Delete {found}?", submit="Delete", context={"intro": intro}
    )


def choose_party(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, found = refereed(request, campaign_id, encounter_id)
    present = set(found.combatants.filter(gone=False, character__isnull=False).values_list("character", flat=True))
    offered = visible_characters(seat).filter(Q(pk__in=present) | ~Q(status=Character.Status.RETIRED))
    offered = offered.only("name", "hidden")

    def save(given: dict[str, Any]) -> HttpResponse:
        preparing.choose_party(
            seat=seat, encounter_id=encounter_id, character_ids=given["characters"], dice=RandomDice()
        )
        return changed(request, found.get_absolute_url())

    form = PartyForm(posted(request), offered, present)
    return form_page(request, form, save, title="Who is there?", template="training/who_form.html")


def find_creatures(request: HttpRequest, campaign_id: int, encounter_id: int) -> HttpResponse:
    seat, found = refereed(request, campaign_id, encounter_id)
    filters = FilterForm(request.GET, [])
    listings = matching(visible_listings(seat), **filters.wanted)[: LISTINGS_OFFERED + 1]
    shown = {"encounter": found, "filters": filters, "listings": listings, "most": LISTINGS_OFFERED}
    return render(request, "bestiary/find.html", {**shown, "title": "Add creatures"})


def fight_listing(request: HttpRequest, campaign_id: int, listing_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    listing = get_object_or_404(visible_listings(seat), pk=listing_id)
    initial: dict[str, Any] = {"encounter": request.GET.get("encounter")}
    if (hd := chosen_hd(request)) is not None:
        initial["hd"] = hd

    def save(given: dict[str, Any]) -> HttpResponse:
        given["encounter_id"] = given.pop("encounter")
        found = preparing.add_creatures(seat=seat, listing_id=listing_id, dice=RandomDice(), **given)
        return go_to(request, found.get_absolute_url())

    unfinished = queries.visible_encounters(seat).exclude(stage=Encounter.Stage.OVER).only("name", "campaign")
    form = CreaturesForm(posted(request), listing, unfinished, initial)
    return form_page(request, form, save, title=f"Fight: {listing}", submit="Add to the encounter")


def edit_band(request: HttpRequest, campaign_id: int, encounter_id: int, band_number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    band = fight.band(band_number)

    def save(given: dict[str, Any]) -> HttpResponse:
        preparing.change_band(seat=seat, encounter_id=encounter_id, number=band_number, dice=RandomDice(), **given)
        return changed(request, fight.encounter.get_absolute_url())

    return form_page(request, BandForm(posted(request), fight, band), save, title=f"Edit {band}")


def edit_riders(request: HttpRequest, campaign_id: int, encounter_id: int, band_number: int) -> HttpResponse:
    seat, fight = refereed_fight(request, campaign_id, encounter_id)
    band = fight.band(band_number)
    form = RidersForm(posted(request), fight.rulebook, band.monster)

    def save(given: dict[str, Any]) -> HttpResponse:
        acts.play(seat=seat, encounter_id=encounter_id, action=SetRiders(band_number, list(given.values())))
        return changed(request, fight.encounter.get_absolute_url())

    return form_page(request, form, save, title=f"Riders of {band}", submit="Confirm", context={"intro": form.intro})
