from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.pages import changed, form_page, posted
from campaigns.parameters import id_in
from characters.access import visible_character
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from rules.character.abilities import find_abilities
from rules.downtime.teachers import could_teach
from training.forms.choices import activity_choices, goal_choices
from training.forms.tutors import WHOLE_KINDS, TutorForm
from training.queries.fees import orders_with, paid_to
from training.services.tutors import save_tutor

PUPILS = 30


def tutors(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    names = _goal_names(seat)
    listed = seat.campaign.tutors.order_by("retired", "name")
    rows = [(tutor, [names[goal] for goal in tutor.teaches if goal in names]) for tutor in listed]
    context = {"title": "Tutors, libraries and laboratories", "section": "planner", "rows": rows}
    return render(request, "training/tutors.html", context)


def tutor(request: HttpRequest, campaign_id: int, tutor_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    found, names = get_object_or_404(seat.campaign.tutors, pk=tutor_id), _goal_names(seat)
    context = {
        "title": found.name,
        "linked_as": found.name,
        "section": "planner",
        "tutor": found,
        "subjects": [names[goal] for goal in found.teaches if goal in names],
        "pupils": [(order, names.get(order.goal, "")) for order in orders_with(seat, found)[:PUPILS]],
        "paid": paid_to(seat, found),
    }
    return render(request, "training/tutor.html", context)


def _goal_names(seat: Seat) -> dict[str, str]:
    rulebook = rulebook_of(seat.campaign)
    groups = [*goal_choices(rulebook, retired=True), *activity_choices(rulebook, retired=True)]
    return dict(WHOLE_KINDS) | {key: name for _, goals in groups for key, name in goals}


def edit_tutor(request: HttpRequest, campaign_id: int, tutor_id: int | None = None) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    tutor = get_object_or_404(seat.campaign.tutors, pk=tutor_id) if tutor_id is not None else None
    form = TutorForm(seat, posted(request), initial=vars(tutor) if tutor else _from_npc(request, seat))
    if tutor is None:
        del form.fields["retired"]

    def save(given: dict[str, Any]) -> HttpResponse:
        save_tutor(seat=seat, tutor_id=tutor_id, **given)
        return changed(request, reverse("tutors", args=[campaign_id]), "Saved.")

    title = str(tutor) if tutor else "A tutor, tome, library or laboratory"
    return form_page(request, form, save, title=title, template="training/tutor_form.html")


def _from_npc(request: HttpRequest, seat: Seat) -> dict[str, Any]:
    """The query may name an `npc`, and the ability that they are to be a tutor `of`."""
    if not (npc_id := id_in(request.GET, "npc")):
        return {}
    npc = visible_character(seat, npc_id)
    known = could_teach(sheet_of(seat.campaign, npc))
    wanted = {each.name for each in find_abilities(rulebook_of(seat.campaign), request.GET.get("of", ""))}
    return {"name": npc.name, "teaches": [goal for goal, names in known.items() if wanted & names] or list(known)}
