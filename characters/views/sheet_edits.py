"""Small changes made on the sheet: hit points, money, notes, perks, marks and the share link."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.fields import MoneyField, NoteField, VersionField
from campaigns.links import shareable_url
from campaigns.models import Secrecy
from campaigns.pages import changed, form_page, is_htmx, posted
from characters.access import played_character
from characters.forms.rolls import Pick
from characters.models import Character
from characters.queries.sheets import sheet_of, visible_characters
from characters.services import danger, purse, sharing
from characters.services.writing import Text, version_of, write
from rules.basics.money import show_money
from rules.character.facts import MAX_HIT_POINTS

MAX_PERK = 1000


class HitPointsForm(forms.Form):
    amount = forms.IntegerField(label="Hit points", min_value=1, max_value=MAX_HIT_POINTS)
    way = Pick("Are", [("hurt", "Lost"), ("heal", "Healed")])


def hit_points(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)

    def save(values: dict[str, Any]) -> HttpResponse:
        damage = values["amount"] if values["way"] == "hurt" else -values["amount"]
        danger.take_damage(seat=seat, character_id=character_id, damage=damage)
        return changed(request, character.get_absolute_url())

    return form_page(request, HitPointsForm(posted(request)), save, title=f"{character}'s hit points")


class PurseForm(forms.Form):
    version = VersionField(required=False)
    amount = MoneyField(widget=forms.TextInput({"autofocus": True}))

    def __init__(self, data: Any, seat: Seat, character: Character) -> None:
        super().__init__(data, initial={"version": sheet_of(seat.campaign, character).purse})
        ways = [("spend", "Spent"), *([("award", "Received")] if seat.is_referee else [])]
        others = visible_characters(seat).exclude(pk=character.pk).values_list("pk", "name")
        self.fields["way"] = Pick("Was", [*ways, *((str(pk), f"Given to {name}") for pk, name in others)])
        self.fields["reason"] = forms.CharField(label="For", max_length=200, required=False)
        secrecies = Secrecy.choices if seat.is_referee else Secrecy.choices[: Secrecy.SECRET]
        self.fields["secrecy"] = Pick("Who sees this entry", [(str(value), label) for value, label in secrecies])

    def clean_amount(self) -> int:
        copper: int = self.cleaned_data["amount"]
        if not copper:
            raise forms.ValidationError("Give a sum above 0.")
        return copper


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
            "seen": values["version"],
        }
        if way == "spend":
            purse.spend_money(reason=reason or "Spent", **entry)
        elif way == "award":
            purse.award_money(reason=reason or "Received", **entry)
        else:
            purse.hand_over_money(to_id=int(way), reason=reason, **entry)
        return changed(request, character.get_absolute_url(), "That is in the ledger.")

    held = show_money(sheet_of(seat.campaign, character).purse)
    intro = f"It holds {held}." + ("" if seat.is_referee else " Treasure is added by the referee.")
    form = PurseForm(posted(request), seat, character)
    return form_page(request, form, save, title=f"{character}'s purse", submit="Enter it", context={"intro": intro})


class NotesForm(forms.Form):
    text = NoteField(label="Notes", rows=12, help_text="Markdown works here.")
    version = VersionField()


def notes(request: HttpRequest, campaign_id: int, character_id: int, field: Text) -> HttpResponse:
    seat = (referee_seat if field == "referee_notes" else member_seat)(request, campaign_id)
    character = played_character(seat, character_id)
    current = getattr(character, field)

    def save(values: dict[str, Any]) -> HttpResponse:
        write(seat=seat, character_id=character_id, field=field, **values)
        return changed(request, character.get_absolute_url(), "The notes are saved.")

    form = NotesForm(posted(request), initial={"text": current, "version": version_of(current)})
    title = f"{'Referee’s notes' if field == 'referee_notes' else 'Notes'} on {character}"
    template = "characters/sheet/notes_refused.html" if is_htmx(request) else "form.html"
    return form_page(request, form, save, title=title, template=template, context={"field": field})


def perks(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    slots = {f"perk_{index}": slot for index, slot in enumerate(sheet_of(seat.campaign, character).perk_slots)}
    form = forms.Form(posted(request), initial={"version": version_of(character.perks)})
    form.fields["version"] = VersionField()
    for name, slot in slots.items():
        form.fields[name] = forms.CharField(
            label=slot,
            initial=character.perks.get(slot),
            max_length=MAX_PERK,
            required=False,
            widget=forms.Textarea({"rows": 2}),
        )

    def save(values: dict[str, Any]) -> HttpResponse:
        # The perk of a lost level is kept for when it is won back.
        texts = character.perks | {slot: values[name] for name, slot in slots.items()}
        write(seat=seat, character_id=character_id, field="perks", text=texts, version=values["version"])
        return changed(request, character.get_absolute_url(), "The perks are saved.")

    intro = "Agree on each perk with the referee, and write it here." if slots else "No perk has been earned yet."
    return form_page(request, form, save, title=f"{character}'s perks", context={"intro": intro})


def mark_save(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = played_character(seat, character_id)
    form = forms.Form(posted(request))
    form.fields["save"] = Pick("Save", list(sheet_of(seat.campaign, character).rulebook.ruleset.saves.items()))
    results = [("made", "Made in real danger"), ("failed", "Failed in real danger"), ("clear", "Marked by mistake")]
    form.fields["result"] = Pick("Was", results)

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
