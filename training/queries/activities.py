"""What activities leave behind: questions for the referee, and projects under way."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from campaigns.access import Seat
from campaigns.models import Secrecy
from characters.models import Character, Fact
from rules.character.facts import Kind
from rules.downtime.goals import ACTIVITY
from training.models import Order
from training.models.orders import QUEUED
from training.queries.plans import Schedule

MOST_QUESTIONS = 20


def open_questions(seat: Seat) -> QuerySet[Fact]:
    """Oldest first. A player has none."""
    standing = Fact.objects.filter(kind=Kind.QUESTION, voided=False)
    answers = standing.filter(character=OuterRef("character"), key=OuterRef("key"), amount__lt=0)
    asked = Q(character__in=who_has_questions(seat).values("pk"), amount__gt=0)
    waiting = standing.filter(asked, ~Exists(answers)).select_related("character").order_by("day", "pk")
    return waiting if seat.is_referee else waiting.none()


def who_has_questions(seat: Seat) -> QuerySet[Character]:
    return seat.campaign.characters.filter(totals__has_key=Kind.QUESTION.value).only("name")


def secrecy_behind(question: Fact) -> int:
    """That of the order which raised it, as its attempt was logged."""
    attempts = question.character.rolls.filter(kind="training", day=question.day, voided=False)
    attempt = attempts.filter(subject__startswith=f"{ACTIVITY}:").last()
    return attempt.secrecy if attempt else Secrecy.PRIVATE


class Project(NamedTuple):
    order: Order  # its latest
    name: str
    done: int
    steps: int

    @property
    def booked(self) -> bool:
        return self.order.state in QUEUED


def projects_under_way(seat: Seat, schedule: Schedule) -> Sequence[Project]:
    character: Character = schedule.character
    made = schedule.plan.sheet.tally.of(Kind.PROJECT)
    if not made:
        return []
    activities, latest = schedule.plan.sheet.rulebook.activities, {}
    orders = character.orders.filter(seat.may_see(), particular_values__has_key="steps", amends=None)
    for order in sorted(orders, key=lambda order: (order.state in QUEUED, order.attempts > 0, order.pk)):
        planned = order.as_planned()
        name = planned.particulars.name or activities[planned.goal.key].name
        latest[name.casefold()] = Project(order, name, made.get(name.casefold(), 0), planned.particulars.steps)
    return [project for project in latest.values() if 0 < project.done < project.steps]
