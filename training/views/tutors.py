from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from campaigns.access import member_seat, referee_seat
from campaigns.pages import changed, form_page, posted
from characters.queries.rulebook import rulebook_of
from training.forms.choices import goal_choices
from training.forms.tutors import WHOLE_KINDS, TutorForm
from training.services.tutors import save_tutor


def tutors(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    groups = goal_choices(rulebook_of(seat.campaign), retired=True)
    names = dict(WHOLE_KINDS) | {key: name for _, goals in groups for key, name in goals}
    listed = seat.campaign.tutors.order_by("retired", "name")
    rows = [(tutor, [names[goal] for goal in tutor.teaches if goal in names]) for tutor in listed]
    context = {"title": "Tutors, libraries and laboratories", "section": "planner", "rows": rows}
    return render(request, "training/tutors.html", context)


def edit_tutor(request: HttpRequest, campaign_id: int, tutor_id: int | None = None) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    tutor = get_object_or_404(seat.campaign.tutors, pk=tutor_id) if tutor_id is not None else None
    form = TutorForm(seat, posted(request), initial=vars(tutor) if tutor else {})
    if tutor is None:
        del form.fields["retired"]

    def save(given: dict[str, Any]) -> HttpResponse:
        save_tutor(seat=seat, tutor_id=tutor_id, **given)
        return changed(request, reverse("tutors", args=[campaign_id]), "Saved.")

    title = str(tutor) if tutor else "A tutor, tome, library or laboratory"
    return form_page(request, form, save, title=title, template="training/tutor_form.html")
