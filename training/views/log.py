from collections.abc import Iterator, Sequence

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.access import Seat, member_seat
from campaigns.downloads import csv_download
from campaigns.snapshot import snapshot
from characters.models import Roll
from characters.queries.rulebook import rulebook_of
from rules.basics.errors import RuleError
from training.forms.log import LogForm
from training.queries.charts import luck_chart
from training.queries.fees import fees_by_attempt
from training.queries.history import attempts, luck

COLUMNS = (
    *("Date", "Day", "Character", "Goal", "Dice", "Faces"),
    *("Total", "Target", "Working", "Chance"),
    *("Result", "Outcome", "Typed in", "Voided"),
)


def log_csv(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    form = LogForm(seat, request.GET)
    if not form.is_valid():
        raise RuleError(" ".join(str(error) for errors in form.errors.values() for error in errors))
    with snapshot():
        return csv_download(f"{seat.campaign} training log", _lines(seat, _filtered(seat, form)))


def luck_page(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat, ever = member_seat(request, campaign_id), "ever" in request.GET
    first_day = None if ever else seat.campaign.day - seat.campaign.calendar.year_days
    bars = luck_chart(luck(attempts(seat, first_day=first_day)))
    return render(request, "training/luck.html", {"title": "Luck", "section": "history", "bars": bars, "ever": ever})


def _filtered(seat: Seat, form: LogForm) -> QuerySet[Roll]:
    return attempts(seat, **form.cleaned_data) if form.is_valid() else Roll.objects.none()


def _lines(seat: Seat, rolls: QuerySet[Roll]) -> Iterator[Sequence[object]]:
    calendar, money = seat.campaign.calendar, rulebook_of(seat.campaign).money
    fees = fees_by_attempt(seat, Q(character__campaign=seat.campaign))
    yield (*COLUMNS, f"Fee ({money.main})", "Effects")
    for roll in rolls.order_by("day", "pk").iterator():
        yield [
            *(calendar.full(roll.day), roll.day, roll.who, roll.label, roll.dice, " ".join(map(str, roll.faces))),
            *(roll.total if roll.dice else None, roll.target, roll.working),
            None if roll.chance is None else round(roll.chance, 4),
            *({True: "success", False: "failure", None: ""}[roll.success], roll.outcome),
            *("yes" if roll.typed else "", "yes" if roll.voided else "", money.in_main(fees[roll.pk])),
            roll.effects,
        ]
