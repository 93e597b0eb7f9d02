from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.backends.utils import csrf_input
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.caching import remembered
from campaigns.pages import changed, form_page, go_to, posted, previous_page
from campaigns.parameters import ids_in
from campaigns.reading import stored
from characters.access import played_character, visible_character
from characters.forms.party import CharacterForm, HitPointsForm, OrganiseForm, VerdictForm
from characters.models import Character
from characters.queries import party as queries
from characters.queries.gear import gear_by_character
from characters.queries.retainers import serving_retainers, waiting_offers
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import visible_characters
from characters.services import corrections
from characters.services import party as services
from characters.views.party_rows import party_row
from characters.views.summary import as_retainer, openings, shown_figures, summarise
from rules.basics.errors import Conflict, RuleError
from rules.basics.words import counted
from rules.character.abilities import Ability
from rules.character.gear import armour_figures, gear_warnings, load_of

TOKEN = "<csrf-token>"  # stands in for the viewer's own. Users' text is escaped, so it cannot hold this.


def party_context(request: HttpRequest, seat: Seat) -> dict[str, Any]:
    book, members = rulebook_of(seat.campaign), queries.party_members(seat)
    question, standing = request.GET.get("q", "").strip(), request.GET.get("show", "active")
    players, worn, counts = queries.player_names(seat), queries.worn_by_character(seat), queries.standings(members)
    serving = {each.character_id: each for each in seat.read(serving_retainers)}
    by_id = {member.character.pk: member for member in members}
    if question:
        groups, abilities = queries.search(members, question, players)
    else:
        listed = (member for member in members if member.standing == standing)
        groups, abilities = queries.by_group(listed, first_of=None if seat.is_referee else seat.user.pk), {}
        groups = queries.under_employers(groups, {pk: each.employer_id for pk, each in serving.items()})

    shows_xp = book.options.by_experience or any(member.sheet.xp for member in members)

    def row(member: queries.Member, ability: Ability | None) -> str:
        summary = summarise(seat, member, worn[member.character.pk], players)
        if ability and ability.least is not None:
            summary.badges.insert(0, (ability.shown_for(member.sheet), ""))
        if retainer := serving.get(member.character.pk):
            summary = as_retainer(seat, summary, retainer, by_id[retainer.employer_id])
        elif question and member.character.npc:
            summary.waiting.extend(openings(seat, member.character, question if ability else ""))
        return party_row(summary, token_field=TOKEN, shows_xp=shows_xp)

    def kept_row(member: queries.Member) -> str:
        character = member.character
        if character.pk in serving:
            return row(member, None)
        inputs = stored(character), member.sheet, worn[character.pk], players.get(character.owner_id or 0), shows_xp
        return remembered(("party row", character.pk, seat.sight_of(character)), inputs, lambda: row(member, None))

    def rows(heading: str) -> SafeString:
        drawn = (row(member, abilities.get(heading)) if question else kept_row(member) for member in groups[heading])
        return SafeString("".join(drawn).replace(TOKEN, token_field))

    token_field = str(csrf_input(request))
    characters = [member.character for member in members] if seat.is_referee else []
    return {
        "title": "The party",
        "section": "party",
        "anybody": bool(members),
        "groups": [(heading, group, rows(heading)) for heading, group in groups.items()],
        "tabs": [
            (each, str(counts[each])) for each in queries.STANDINGS if counts[each] or each in ("active", standing)
        ],
        "standing": "" if question else standing,
        "question": question,
        "abilities": list(abilities),
        "example": next((f"{path.class_name} 3" for path in book.offered_paths), ""),
        "attack_heading": "THAC0" if book.descends else "Attack",
        "saves": book.ruleset.saves.values(),
        "shows_xp": shows_xp,
        "first_steps": _first_steps(seat.campaign.pk, bool(members), len(players) > 1)
        if seat.is_referee and not seat.campaign.day
        else [],
        "offers": waiting_offers(seat),
        "paths": book.offered_paths,
        "all_waiting": "&".join(f"character={each.pk}" for each in characters if each.claimant_id or not each.approved),
        "newcomers": _newcomers(members, players) if seat.is_referee else [],
        "claims": [(each, players[each.claimant_id]) for each in characters if each.claimant_id in players],
    }


def _first_steps(campaign_id: int, peopled: bool, joined: bool) -> list[tuple[bool, str, str, str]]:
    """Until the clock first moves: whether each is done, what it is, its address, and a word on it."""
    steps = [
        (peopled, "Bring in the party", "import_roster", "Paste your spreadsheet, or build characters here."),
        (joined, "Invite your players", "members", "One link, or a code for their phones."),
        (False, "Book a week, and roll it", "planner", "Press + beside a name in the planner."),
    ]
    return [(done, what, reverse(route, args=[campaign_id]), why) for done, what, route, why in steps]


def _newcomers(members: Iterable[queries.Member], players: Mapping[int, str]) -> list[tuple[Character, str, list[str]]]:
    """Each with their player, and what the referee would let pass by approving them."""
    waiting = [member for member in members if not member.character.approved]
    gear = gear_by_character(character.pk for character, _ in waiting) if waiting else {}
    return [
        (
            character,
            players.get(character.owner_id or 0, "A player"),
            [*sheet.unmet_demands, *gear_warnings(sheet, gear[character.pk])],
        )
        for character, sheet in waiting
    ]


@require_safe
def screen(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    chosen, players = ids_in(request.GET, "character"), queries.player_names(seat)
    members = [
        member
        for member in queries.party_members(seat)
        if (member.character.pk in chosen if chosen else member.standing == "active")
    ]
    gear, attributes = (
        gear_by_character(each.character.pk for each in members),
        rulebook_of(seat.campaign).ruleset.attributes,
    )

    def row(member: queries.Member) -> dict[str, object]:
        sheet, carried = member.sheet, gear[member.character.pk]
        armour = armour_figures(sheet, carried)
        return summarise(seat, member, carried, players)._asdict() | {
            "scores": [sheet.score(key) for key in attributes],
            "combat": [*shown_figures(sheet, sheet.combat), *shown_figures(sheet, armour)],
            "saves": sheet.saves.values(),
            "move": load_of(sheet, carried).movement.exploring,
            "slots": "; ".join("/".join(map(str, slots)) for slots in sheet.spells_per_day.values() if slots),
        }

    groups = [(heading, [row(member) for member in group]) for heading, group in queries.by_group(members).items()]
    context = {
        "title": "Referee’s screen",
        "section": "party",
        "groups": groups,
        "ruleset": rulebook_of(seat.campaign).ruleset,
    }
    return render(request, "party/screen.html", context)


@require_POST
def hit_points(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    played_character(seat, character_id)
    form = HitPointsForm(request.POST)
    if not form.is_valid():
        raise RuleError("Type the hit points as a whole number.")
    try:
        news = corrections.set_hit_points(seat=seat, character_id=character_id, **form.cleaned_data)
    except Conflict as conflict:
        # The row must be redrawn, or it would stay stale for as long as it holds typing.
        messages.warning(request, str(conflict))
        news = ""
    return changed(request, previous_page(request), news)


def edit(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        values = {name: value for name, value in data.items() if name != "version"}
        services.edit_character(seat=seat, character_id=character_id, values=values, version=data["version"])
        return changed(request, character.get_absolute_url(), "Saved.")

    removable = seat.is_referee or not character.approved
    context = {"groups": queries.group_names(seat), "removal": removable and _removal(campaign_id, [character_id])}
    form = CharacterForm(posted(request), seat, character)
    return form_page(request, form, save, title=f"Edit {character}", template="party/grouping.html", context=context)


def organise(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    chosen, form = _chosen_names(request, seat), OrganiseForm(posted(request))

    def save(_: dict[str, Any]) -> HttpResponse:
        count = services.organise(seat=seat, character_ids=chosen, values=form.values())
        return go_to(request, reverse("party", args=[campaign_id]), f"Saved for {counted(count, 'character')}.")

    intro = ", ".join(chosen.values())
    context = {"intro": intro, "groups": queries.group_names(seat), "removal": _removal(campaign_id, chosen)}
    return form_page(request, form, save, title="Group, bench or hide", template="party/grouping.html", context=context)


def remove(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    chosen = _chosen_names(request, seat)
    declining = seat.is_referee and not visible_characters(seat).filter(pk__in=chosen, approved=True).exists()

    def save(data: dict[str, Any]) -> HttpResponse:
        count = services.remove_characters(seat=seat, character_ids=chosen, word=data.get("word", ""))
        return go_to(request, reverse("party", args=[campaign_id]), f"Removed {counted(count, 'character')}.")

    intro = f"{', '.join(chosen.values())}: this deletes the sheet and its history, and cannot be undone."
    form: forms.Form
    if declining:
        form, submit = VerdictForm(posted(request)), "Decline"
    else:
        form, submit = forms.Form(posted(request)), "Remove"
        intro += " It is for characters made or imported by mistake; retire the others."
    title = f"{submit} {counted(len(chosen), 'character')}"
    return form_page(request, form, save, title=title, submit=submit, context={"intro": intro})


@require_POST
def claim(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    character = services.claim(seat=member_seat(request, campaign_id), character_id=character_id)
    return changed(request, character.get_absolute_url(), f"You have asked for {character}. The referee will decide.")


def decline_claim(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = visible_character(seat, character_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        services.decline_claim(seat=seat, character_id=character.pk, word=data["word"])
        return changed(request, reverse("party", args=[campaign_id]), "The claim is declined.")

    title = f"Decline the claim to {character}"
    return form_page(request, VerdictForm(posted(request)), save, title=title, submit="Decline")


def approve(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """One press approves. The form is for a referee who has something to say."""
    seat, chosen = referee_seat(request, campaign_id), ids_in(request.GET, "character")
    form = VerdictForm(posted(request))

    def save(data: dict[str, Any]) -> HttpResponse:
        count = services.approve(seat=seat, character_ids=chosen, word=data["word"])
        back = reverse("party", args=[campaign_id]) if "word" in request.POST else previous_page(request)
        return changed(request, back, f"Approved {counted(count, 'character')}.")

    names = ", ".join(visible_characters(seat).filter(pk__in=chosen).values_list("name", flat=True))
    return form_page(request, form, save, title="Approve", submit="Approve", context={"intro": names})


def _chosen_names(request: HttpRequest, seat: Seat) -> dict[int, str]:
    chosen = dict(visible_characters(seat).filter(pk__in=ids_in(request.GET, "character")).values_list("pk", "name"))
    if not chosen:
        raise RuleError("Tick some characters on the party page first.")
    return chosen


def _removal(campaign_id: int, character_ids: Iterable[int]) -> str:
    return reverse("remove_characters", args=[campaign_id], query={"character": list(character_ids)})
