"""The free roller and the group check."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.access import Seat, referee_seat
from campaigns.pages import posted
from campaigns.parameters import ids_in
from characters.forms.dice import FreeRollForm, GroupCheckForm
from characters.models import Character
from characters.queries.sheets import visible_characters, with_sheets
from characters.services.rolling import roll_for_group, roll_freely
from characters.views.rolling import just_rolled, pressed_roll, problems, show_result
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.character.procedures import group_odds
from rules.character.sheet import ON_THEIR_FEET


def free_roller(request: HttpRequest, seat: Seat) -> FreeRollForm | HttpResponse:
    """Its form or, after a roll, the way to the dice log."""
    data = posted(request)
    if data and data.get("quick"):
        data = {**data.dict(), "dice": data["quick"]}
    kept = {"dice": request.GET.get("dice", ""), "secret": "secret" in request.GET}
    form = FreeRollForm(data, initial=kept, use_required_attribute=False)
    if not seat.is_referee:
        del form.fields["secret"]
    if form.is_valid():
        chosen = form.cleaned_data
        secret = chosen.get("secret", False)
        try:
            made = roll_freely(
                seat=seat, expression=chosen["dice"], label=chosen["label"], secret=secret, dice=RandomDice()
            )
            again = {"dice": made.dice, "secret": "on"} if secret else {"dice": made.dice}
            return redirect(reverse("dice_log", args=[seat.campaign.pk], query=again))
        except RuleError as error:
            form.add_error("dice", str(error))
    return form


def group_check(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    active = visible_characters(seat).filter(status=Character.Status.ACTIVE, approved=True, hidden=False)
    everyone = with_sheets(seat.campaign, active.only("name", "group", "totals"))
    party = [(member, sheet) for member, sheet in everyone if sheet.condition in ON_THEIR_FEET]
    given = request.POST if request.method == "POST" else request.GET
    form = GroupCheckForm(given, seat, sorted({member.group for member, _ in party} - {""}))
    absent = ids_in(given, "absent")
    if chosen := ids_in(given, "character"):  # ticked on the party page
        absent |= {member.pk for member, _ in party} - chosen
    members = []
    if form.is_valid():
        group = form.cleaned_data.get("group")
        members = [
            (member, form.check(sheet), member.pk in absent)
            for member, sheet in party
            if not group or member.group == group
        ]
    present = {member.pk: check for member, check, away in members if not away}
    if pressed_roll(request) and not form.errors:
        try:
            secret = form.cleaned_data["secret"]
            rolls = roll_for_group(
                seat=seat, character_ids=list(present), plan=form.check, dice=RandomDice(), secret=secret
            )
            return show_result(request, rolls)
        except RuleError as error:
            form.add_error(None, str(error))
    rolls = just_rolled(request, seat)
    shown = {
        "title": "Group check",
        "section": "history",
        "form": form,
        "problems": problems(form),
        "members": members,
        "odds": group_odds(list(present.values())) if present else [],
        "rolls": rolls,
        "successes": sum(bool(roll.success) for roll in rolls),
    }
    status = 422 if form.errors and request.method == "POST" else 200
    return render(request, "characters/sheet/group_check.html", shown, status=status)
