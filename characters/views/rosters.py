from hashlib import sha256
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import member_seat, referee_seat
from campaigns.downloads import csv_download
from campaigns.pages import form_page, go_to, posted
from characters.forms.rosters import RosterForm
from characters.queries.gear import gear_by_character
from characters.queries.party import player_names
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import visible_characters
from characters.rosters.entries import Entry
from characters.rosters.preview import shown_armour_class, shown_attacks, shown_gear
from characters.rosters.reader import Roster
from characters.rosters.writer import roster_rows, template_rows
from characters.services import rosters
from characters.services.creation import check_room
from characters.views.glance import raised_skills
from rules.basics.errors import RuleError
from rules.basics.words import counted
from rules.book.rulebook import Rulebook
from rules.character.sheet import Sheet

MOST_LISTED = 200
TITLE = "Import a roster"


def import_roster(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """Every press shows the preview, until one brings back the mark of the very preview that it would show."""
    seat = referee_seat(request, campaign_id)
    book = rulebook_of(seat.campaign)
    form = RosterForm(posted(request), request.FILES, book)
    context = {"section": "party", "title": TITLE, "rulebook": book}

    def save(data: dict[str, Any]) -> HttpResponse:
        roster: Roster = data["roster"]
        present = list(visible_characters(seat).values_list("search_name", flat=True))
        taken = set(present)
        again = [entry for entry in roster.entries if entry.name.casefold() in taken]
        entries = [entry for entry in roster.entries if data["copies"] or entry.name.casefold() not in taken]
        check_room(len(present), len(entries))
        mark = sha256(repr([entry[1:3] + entry[4:] for entry in roster.entries]).encode()).hexdigest()
        refusal = ""
        if request.POST.get("import") == mark:
            if roster.problems and not data["leave_out"]:
                refusal = "Nothing was imported. Mend the rows that have problems, or tick the box to leave them out."
            elif not entries:
                refusal = "They are all in the campaign already, so there is nobody new."
            else:
                news = f"Imported {counted(len(rosters.import_roster(seat=seat, entries=entries)), 'character')}."
                if left := len(roster.entries) - len(entries):
                    news += f" Left out {left} already in the campaign."
                return go_to(request, reverse("party", args=[campaign_id]), news)
        elif "import" in request.POST:
            refusal = "The roster has changed since the preview. This is how it reads now: press Import if it is right."
        preview = {
            "form": form,
            "mark": mark,
            "refusal": refusal,
            "roster": roster,
            "problems": roster.problems[:MOST_LISTED],
            "remarks": roster.remarks[:MOST_LISTED],
            "again": [entry.name for entry in again],
            "rows": [_preview_row(book, entry) for entry in roster.entries[:MOST_LISTED]],
            "any_flat": any(entry.flat for entry in roster.entries),
        }
        return render(request, "party/import.html", context | preview, status=422 if refusal else 200)

    return form_page(request, form, save, title=TITLE, template="party/import.html", context=context)


def _preview_row(book: Rulebook, entry: Entry) -> dict[str, object]:
    sheet = Sheet(book, entry.totals)
    return {
        "entry": entry,
        "sheet": sheet,
        "scores": [sheet.score(key) for key in book.ruleset.attributes],
        "armour_class": shown_armour_class(sheet, entry.gear),
        "attacks": shown_attacks(sheet, entry.gear),
        "skills": raised_skills(sheet),
        "spells": [spell.name for spell in sheet.known_spells],
        "gear": shown_gear(entry.gear),
        "notes": _on_one_line(entry.fields.get("notes", "")),
        "referee_notes": _on_one_line(entry.fields.get("referee_notes", "")),
    }


def _on_one_line(notes: str) -> str:
    return " · ".join(filter(None, notes.splitlines()))


@require_safe
def template(request: HttpRequest, campaign_id: int) -> HttpResponse:
    return csv_download("roster template", template_rows(rulebook_of(member_seat(request, campaign_id).campaign)))


@require_safe
def export(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    characters = list(visible_characters(seat))
    if not characters:
        raise RuleError("There are no characters to export yet.")
    gear = gear_by_character(character.pk for character in characters)
    rows = roster_rows(rulebook_of(seat.campaign), characters, gear, player_names(seat))
    return csv_download(f"{seat.campaign} roster", rows)
