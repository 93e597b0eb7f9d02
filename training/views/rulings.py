from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from campaigns.access import referee_seat
from campaigns.pages import changed, form_page, posted
from characters.access import visible_character
from characters.models import Fact
from characters.queries.sheets import sheet_of
from rules.basics.words import counted
from rules.character.facts import Kind
from training.forms.rulings import AnswerForm
from training.queries.activities import secrecy_behind
from training.services.rulings import answer_question, forgive_days


def answer(request: HttpRequest, campaign_id: int, question_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    asked = Fact.objects.filter(character__campaign=seat.campaign, kind=Kind.QUESTION, amount__gt=0)
    question = get_object_or_404(asked, pk=question_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        answer_question(seat=seat, question_id=question_id, **given)
        return changed(request, reverse("planner", args=[campaign_id]), "Answered.")

    form, title = AnswerForm(secrecy_behind(question), posted(request)), f"{question.character}: {question.reason}"
    return form_page(request, form, save, title=title, submit="Answer", context={"intro": question.note})


def forgive(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    character = visible_character(seat, character_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        days = forgive_days(seat=seat, character_id=character_id)
        return changed(request, reverse("planner", args=[campaign_id]), f"{counted(days, 'day')} forgiven.")

    left = sheet_of(seat.campaign, character).tally.get(Kind.DAYS_LOST)
    intro = f"{character} has {counted(left, 'lost day')} still to pass, on which no order runs."
    form, title = forms.Form(posted(request)), f"{character}: days lost"
    return form_page(request, form, save, title=title, submit="Forgive them", context={"intro": intro})
