"""One character's downtime: the training tab of their sheet, and the forms on it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.pages import changed, form_page, posted, previous_page
from campaigns.parameters import id_in
from campaigns.services.news import mark_seen
from characters.access import may_play, played_character, visible_character
from characters.models import Character
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.character.facts import Kind
from rules.downtime.booking import check_book_skills, has_book_skills, has_long_care
from rules.downtime.care import DAILY_COINS, help_for, needs_care
from rules.downtime.investments import next_return
from rules.downtime.upkeep import study_limit
from training.forms.advice import AdviceForm
from training.forms.character import BookForm, CareForm, FieldTrainingForm, InvestmentForm
from training.models import Care
from training.queries.activities import projects_under_way
from training.queries.fees import with_fees
from training.queries.forecasts import tutors_at_hand
from training.queries.history import attempts
from training.queries.offers import offers
from training.queries.orders import describe_order
from training.queries.plans import load_schedule
from training.services import care
from training.services.books import save_books
from training.services.expeditions import train_in_the_field
from training.services.investments import move_investment

HISTORY = 10


def training(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = visible_character(seat, character_id)
    schedule = load_schedule(seat, character, whole=True)
    plan, sheet, year_days = schedule.plan, schedule.plan.sheet, seat.campaign.calendar.year_days
    investments = [(each, sheet.tally.get(Kind.INVESTED, each.name)) for each in plan.investments]
    context = {
        "title": f"{character}: training",
        "section": "party",
        "tab": "training",
        "base": character.get_absolute_url(),
        "character": character,
        "sheet": sheet,
        "plays": may_play(seat, character),
        "queue": [describe_order(seat, schedule, order) for order in schedule.queue],
        "question": AdviceForm(seat, schedule, auto_id="ask_%s") if may_play(seat, character) else None,
        "absences": plan.absences,
        "days_lost": sheet.tally.get(Kind.DAYS_LOST),
        "projects": projects_under_way(seat, schedule),
        "goal_groups": offers(sheet, tutors_at_hand(seat)),
        "rolls": with_fees(seat, attempts(seat, character=character.pk)[:HISTORY]),
        "care": Care.objects.filter(character=character, ended=False).first() if plan.care else None,
        "care_helps": help_for(sheet),
        "has_care": has_long_care(sheet.rulebook) and sheet.condition != "dead",
        "needs_care": has_long_care(sheet.rulebook) and needs_care(sheet),
        "has_books": has_book_skills(sheet.rulebook),
        "books": [(book, sheet.tally.get(Kind.BOOK, book.topic), study_limit(sheet, book)) for book in plan.books],
        "investments": [
            (each, sum_, next_return(each, sheet.day, year_days) - 1) for each, sum_ in investments if sum_
        ],
    }
    return render(request, "training/character.html", context)


def field_training(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat, character = _for_referee(request, campaign_id, character_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        rolled = train_in_the_field(seat=seat, character_id=character_id, dice=RandomDice(), **given)
        return _back(request, character, f"{rolled.throw.total} against {rolled.target}: {rolled.outcome}.")

    intro = "One roll at no cost in time or money, for an ability that was used hard and often."
    form = FieldTrainingForm(sheet_of(seat.campaign, character), posted(request))
    title = f"Field training for {character}"
    return form_page(request, form, save, title=title, submit="Roll", context={"intro": intro})


def start_care(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat, patient = _for_referee(request, campaign_id, character_id)
    rulebook = rulebook_of(seat.campaign)
    if not has_long_care(rulebook):
        raise RuleError(f"{rulebook.ruleset.name} has no long care.")

    def save(given: dict[str, Any]) -> HttpResponse:
        begun = care.start_care(seat=seat, patient_id=character_id, healer_id=given["healer"], dice=RandomDice())
        verdict = "helps" if begun.helps else "does not help"
        fee = rulebook.money.show(begun.daily_fee)
        return _back(request, patient, f"The care {verdict}, and costs {fee} a day.")

    coin, helps = rulebook.money.main, help_for(sheet_of(seat.campaign, patient))
    intro = f"One Medicine check. On a success: {helps}. It costs the patient {DAILY_COINS} {coin} a day, rolled now."
    form, title = CareForm(seat, posted(request)), f"Long care for {patient}"
    return form_page(request, form, save, title=title, submit="Roll", context={"intro": intro})


@require_POST
def stop_care(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    care.stop_care(seat=seat, patient_id=character_id)
    return _back(request, played_character(seat, character_id), "The treatment is over.")


def books(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat, character = _for_referee(request, campaign_id, character_id)
    check_book_skills(rulebook_of(seat.campaign))
    initial = dict(character.books.filter(topic=request.GET.get("topic")).values().first() or {})

    def save(given: dict[str, Any]) -> HttpResponse:
        save_books(seat=seat, character_id=character_id, **given)
        return _back(request, character, "Saved.")

    intro = "A day of study raises the book skill by 1, up to Scholarship. A day without the books lowers it by 1."
    form = BookForm(posted(request), initial=initial)
    return form_page(request, form, save, title=f"Books for {character}", context={"intro": intro})


def investments(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat, character = _for_referee(request, campaign_id, character_id)
    sheet = sheet_of(seat.campaign, character)
    initial = dict(character.investments.filter(name=request.GET.get("name")).values().first() or {})

    def save(given: dict[str, Any]) -> HttpResponse:
        move_investment(seat=seat, character_id=character_id, **given)
        return _back(request, character, "Saved.")

    purse = sheet.rulebook.money.show(sheet.purse)
    intro = f"The purse holds {purse}. Each year's return is added to the investment."
    form = InvestmentForm(sheet, posted(request), initial=initial)
    return form_page(request, form, save, title=f"Invest for {character}", context={"intro": intro})


@require_POST
def seen(request: HttpRequest, campaign_id: int) -> HttpResponse:
    mark_seen(seat=member_seat(request, campaign_id), revision=id_in(request.POST, "revision") or 0)
    return changed(request, previous_page(request))


def _for_referee(request: HttpRequest, campaign_id: int, character_id: int) -> tuple[Seat, Character]:
    seat = referee_seat(request, campaign_id)
    return seat, visible_character(seat, character_id)


def _back(request: HttpRequest, character: Character, message: str) -> HttpResponse:
    return changed(request, reverse("training", args=[character.campaign_id, character.pk]), message)
