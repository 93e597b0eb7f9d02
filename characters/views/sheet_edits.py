"""Small changes made on the sheet: hit points, money, notes, perks, marks and the share link."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.access import member_seat, referee_seat
from campaigns.links import shareable_url
from campaigns.pages import changed, form_page, is_htmx, posted
from characters.access import played_character
from characters.forms.sheet import HitPointsForm, MarkForm, NotesForm, PerksForm, PurseForm
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from characters.services import danger, purse, sharing
from characters.services.writing import Text, version_of, write

VERSIONED = "characters/sheet/versioned_form.html"


def hit_points(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)

    def save(values: dict[str, Any]) -> HttpResponse:
        damage = values["amount"] if values["way"] == "hurt" else -values["amount"]
        danger.take_damage(seat=seat, character_id=character_id, damage=damage)
        return changed(request, character.get_absolute_url())

    return form_page(request, HitPointsForm(posted(request)), save, title=f"{character}'s hit points")


def change_purse(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)

    def save(values: dict[str, Any]) -> HttpResponse:
        way, reason = values["way"], values["reason"]
        entry = {
            "seat": seat,
            "character_id": character_id,
            "copper": values["amount"],
            "secrecy": int(values["secrecy"]),
        }
        if way == "spend":
            purse.spend_money(reason=reason or "Spent", **entry)
        elif way == "award":
            purse.award_money(reason=reason or "Received", **entry)
        else:
            purse.hand_over_money(to_id=way, reason=reason, **entry)
        return changed(request, character.get_absolute_url(), "That is in the ledger.")

    held = rulebook_of(seat.campaign).money.show(sheet_of(seat.campaign, character).purse)
    intro = f"It holds {held}." + ("" if seat.is_referee else " Treasure is added by the referee.")
    form = PurseForm(posted(request), seat, character)
    return form_page(request, form, save, title=f"{character}'s purse", submit="Enter it", context={"intro": intro})


def notes(request: HttpRequest, campaign_id: int, character_id: int, field: Text) -> HttpResponse:
    seat = (referee_seat if field == "referee_notes" else member_seat)(request, campaign_id)
    character = played_character(seat, character_id)
    current = getattr(character, field)

    def save(values: dict[str, Any]) -> HttpResponse:
        write(seat=seat, character_id=character_id, field=field, **values)
        return changed(request, character.get_absolute_url(), "The notes are saved.")

    form = NotesForm(posted(request), initial={"text": current, "version": version_of(current)})
    title = f"{'Referee’s notes' if field == 'referee_notes' else 'Notes'} on {character}"
    template = "characters/sheet/notes_refused.html" if is_htmx(request) else VERSIONED
    return form_page(request, form, save, title=title, template=template, context={"field": field})


def perks(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    form = PerksForm(posted(request), character, sheet_of(seat.campaign, character))

    def save(values: dict[str, Any]) -> HttpResponse:
        # The perk of a lost level is kept for when it is won back.
        texts = character.perks | {slot: values[name] for name, slot in form.slots.items()}
        write(seat=seat, character_id=character_id, field="perks", text=texts, version=values["version"])
        return changed(request, character.get_absolute_url(), "The perks are saved.")

    intro = "Agree on each perk with the referee, and write it here."
    if not form.slots:
        intro = "No perk has been earned yet."
    elif rulebook_of(seat.campaign).perks:
        intro = "Choose each perk from the list, or write one that you have agreed on with the referee."
    return form_page(request, form, save, title=f"{character}'s perks", template=VERSIONED, context={"intro": intro})


def mark_save(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = played_character(seat, character_id)
    form = MarkForm(posted(request), rulebook_of(seat.campaign))

    def save(values: dict[str, Any]) -> HttpResponse:
        which = {"seat": seat, "character_id": character_id, "save": values["save"]}
        if values["result"] == "clear":
            changes = danger.clear_marks(**which)
        else:
            changes = danger.mark_save(made=values["result"] == "made", **which)
        told = "; ".join(change.note for change in changes if change.note) or "The marks were already so"
        return changed(request, character.get_absolute_url(), f"{told}.")

    intro = "A save that has been both made and failed in real danger improves by 1, and its marks clear."
    return form_page(request, form, save, title="Field experience", submit="Mark it", context={"intro": intro})


def share(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    if request.method == "POST":
        (sharing.revoke_share if "revoke" in request.POST else sharing.share_sheet)(
            seat=seat, character_id=character_id
        )
        return redirect(request.path)
    token = character.share_token
    link = token and shareable_url(request, reverse("shared_sheet", args=[campaign_id, token]))
    return render(request, "characters/sheet/share.html", {"title": f"Share {character}", "link": link})
