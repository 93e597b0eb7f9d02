from fractions import Fraction
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.pages import changed, form_page, go_to, posted
from campaigns.parameters import ids_in
from characters.access import played_character
from characters.forms.levels import HitDieForm, LevelUpForm, LoseLevelForm, PointsForm, XPForm
from characters.forms.sections import SectionedForm
from characters.models import Character
from characters.queries.party import DEAD, party_members
from characters.queries.retainers import retainers_at_hand, shares_of, visible_retainers
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from characters.services import levels
from characters.views.summary import level_earned
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.character import advancement
from rules.character.points import spend_points as point_changes
from rules.character.sheet import Sheet


def level_up(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    sheet = sheet_of(seat.campaign, character)

    def save(data: dict[str, Any]) -> HttpResponse:
        news = levels.level_up(
            seat=seat,
            character_id=character_id,
            path=data["path"],
            seen=data["version"],
            dice=RandomDice(),
            trained=data.get("trained", False),
            face=data.get("face"),
        )
        return changed(request, character.get_absolute_url(), news)

    hit_die = "Half of the hit die is taken" if character.flat_hit_points else "The hit die is rolled"
    intro = f"Now {sheet.class_line}. {_earned(sheet)} {hit_die}, if the level brings one."
    form = LevelUpForm(posted(request), sheet, referee=seat.is_referee)
    title = f"A level for {character}"
    return form_page(request, form, save, title=title, submit="Gain the level", context={"intro": intro})


def _earned(sheet: Sheet) -> str:
    if sheet.levels_due:
        return f"{sheet.xp:,} XP pay for level {sheet.level + 1}."
    if sheet.levels_paid_for:
        return (
            f"{sheet.xp:,} XP are enough for level {sheet.level + 1}, which also needs an order in the planner. "
            "The referee may grant it now, with no days and no fee."
        )
    return "No level is due, but the referee may grant one."


def lose_level(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = played_character(seat, character_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        news = levels.lose_level(
            seat=seat, character_id=character_id, path=data["path"], seen=data["version"], reason=data["reason"]
        )
        return changed(request, character.get_absolute_url(), news)

    sheet = sheet_of(seat.campaign, character)
    intro = (
        f"{_xp_lost(sheet)} Hit points and trained skills stay, and winning the level back brings none. "
        "To mend a mistake, correct the level."
    )
    form = LoseLevelForm(posted(request), sheet)
    title = f"{character} loses a level"
    return form_page(request, form, save, title=title, submit="Lose the level", context={"intro": intro})


def _xp_lost(sheet: Sheet) -> str:
    """The same whichever class the level is lost in."""
    left = min((sheet.after(advancement.lose_level(sheet, path)).xp for path in sheet.levels), default=sheet.xp)
    if left == sheet.xp:
        return "No XP is lost."
    return f"{sheet.xp - left:,} XP go with it, from {sheet.xp:,} down to {left:,}."


def hit_die(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = played_character(seat, character_id)
    owed = sheet_of(seat.campaign, character).owed_hit_dice

    def save(data: dict[str, Any]) -> HttpResponse:
        news = levels.award_hit_die(seat=seat, character_id=character_id, dice=RandomDice(), face=data["face"])
        return changed(request, character.get_absolute_url(), news)

    intro = f"Levels gained by training that still wait for their die: {owed}. The lowest comes first."
    form = HitDieForm(posted(request))
    title = f"A hit die for {character}"
    return form_page(request, form, save, title=title, submit="Award the die", context={"intro": intro})


def spend_points(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    sheet = sheet_of(seat.campaign, character)
    form = PointsForm(posted(request), sheet)
    context = try_points(form, sheet)
    if "preview" in request.POST:
        return render(request, "party/points_left.html", context)

    def save(_: dict[str, Any]) -> HttpResponse:
        news = levels.spend_points(
            seat=seat, character_id=character_id, skills=form.typed("skill"), saves=form.typed("save")
        )
        return changed(request, character.get_absolute_url(), news)

    title = f"Skill points for {character}"
    return form_page(request, form, save, title=title, submit="Spend", template="party/points.html", context=context)


def try_points(form: SectionedForm, sheet: Sheet) -> dict[str, Any]:
    """What the points typed so far would do."""
    skills = {key: points for key, points in form.typed("skill").items() if points}
    saves = {key: bonus for key, bonus in form.typed("save").items() if bonus}
    shown: dict[str, Any] = {"points": sheet.unspent_points, "after": sheet}
    for name, errors in form.errors.items():
        if name.startswith(("skill.", "save.")):
            return shown | {"too_many": f"{form[name].label}: {errors[0]}"}
    try:
        after = sheet.after(point_changes(sheet, skills, saves))
    except RuleError as error:
        return shown | {"too_many": str(error)}
    gains = [f"{sheet.rulebook.skills[key].name} {sheet.shown_skill(key)} → {after.shown_skill(key)}" for key in skills]
    gains += [f"{sheet.saves[key].name} {sheet.saves[key].value} → {after.saves[key].value}" for key in saves]
    return shown | {"after": after, "gains": gains}


def award_xp(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """The shares are shown first. The second press carries what was shown, and applies only that."""
    seat = referee_seat(request, campaign_id)
    chosen, everybody = ids_in(request.GET, "character"), party_members(seat)
    members = [m for m in everybody if (m.character.pk in chosen if chosen else m.standing == "active")]
    dead = [member.character for member in members if member.standing == DEAD]
    members = [member for member in members if member.character.approved and member.standing != DEAD]
    shares = shares_of(rulebook_of(seat.campaign), {each.pk: Fraction(each.share) for each, _ in members})
    form = XPForm(posted(request), members, chosen or _adventurers(seat, [each for each, _ in members]), shares)
    rows = {character.pk: {"character": character, "sheet": sheet} for character, sheet in members}
    for character_id, row in rows.items():
        row["share"], row["kept"] = form[f"share.{character_id}"], int(shares[character_id].xp_kept * 100)
    title, context = "Award XP", {"rows": rows.values(), "dead": dead, "section": "party"}

    def save(data: dict[str, Any]) -> HttpResponse:
        awards = form.awards()
        if not awards:
            raise RuleError("That gives nobody any XP.")
        by_id, gains = {member.character.pk: member for member in members}, {}
        for character_id, _, xp in awards:
            character, sheet = by_id[character_id]
            after = sheet.after(levels.xp_changes(character, sheet, xp))
            gains[character_id] = gain = after.xp - sheet.xp
            working = f"{xp:,} {sheet.xp_bonus_percent:+}%" if gain != xp else ""
            rows[character_id] |= {
                "gain": f"{gain:+,}",
                "working": working,
                "after": after,
                "earned": level_earned(after),
            }
        shown = " ".join(f"{character_id}:{gain}" for character_id, gain in gains.items())
        if request.POST.get("shown") == shown:
            levels.award_xp(seat=seat, awards=awards, reason=data["reason"] or "Award")
            shared, gained = sum(award.xp for award in awards), sum(gains.values())
            adjusted = f", which prime requisites make {gained:,}" if gained != shared else ""
            return go_to(request, reverse("party", args=[campaign_id]), f"{shared:,} XP awarded{adjusted}.")
        again = {"form": form, "title": title, "shown": shown, "changed": "shown" in request.POST}
        return render(request, "party/xp.html", context | again)

    return form_page(request, form, save, title=title, template="party/xp.html", context=context)


def _adventurers(seat: Seat, characters: list[Character]) -> set[int]:
    """A retainer is offered a share only while with their employer, and another NPC only if given one of its own."""
    retainers = set(visible_retainers(seat).values_list("character", flat=True))
    others = {each.pk for each in characters if not each.npc or (each.share != 1 and each.pk not in retainers)}
    return (others | retainers_at_hand(seat.campaign)) - {each.pk for each in characters if each.hidden}
