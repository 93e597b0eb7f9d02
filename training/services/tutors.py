from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.bulk import update_instances
from campaigns.models import Campaign
from campaigns.services.locking import lock_campaign, next_version
from campaigns.services.names import note_rename
from rules.basics.errors import RuleError
from rules.downtime.goals import ACTIVITY, Goal
from training.models import Order, Tutor
from training.models.orders import State
from training.queries.plans import counting_on, queued_orders


@transaction.atomic
def save_tutor(*, seat: Seat, tutor_id: int | None = None, version: int | None = None, **values: Any) -> Tutor:
    """A new fee counts from the next attempt, and a new bonus from the next roll."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    tutor = get_object_or_404(campaign.tutors, pk=tutor_id) if tutor_id else Tutor(campaign=campaign)
    next_version(tutor, version)
    note_rename(campaign, "tutor", tutor.name, values.get("name", tutor.name))
    kind = tutor.kind
    for name, value in values.items():
        setattr(tutor, name, value)
    if tutor_id:
        _check_pupils(seat, tutor, changed_kind=kind != tutor.kind)
    tutor.save()
    _tell_best_plans(campaign)
    return tutor


def _tell_best_plans(campaign: Campaign) -> None:
    """Also those that have ended, which an undo may bring back."""
    orders = Order.objects.filter(character__campaign=campaign).exclude(aim_names=[]).exclude(state=State.CANCELLED)
    tutors = campaign.tutors.order_by("pk")
    for order in orders:
        order.offer_lessons(tutors)
    update_instances(Order, orders, ["lesson_values"])


def _still_helps(tutor: Tutor, goal: Goal) -> bool:
    return goal.kind == ACTIVITY or tutor.teacher.covers(goal)


def _check_pupils(seat: Seat, tutor: Tutor, changed_kind: bool) -> None:
    pupils = [
        order.character.name
        for order in queued_orders(seat).filter(counting_on(tutor)).select_related("character")
        if changed_kind or tutor.retired or not _still_helps(tutor, order.as_planned().goal)
    ]
    if pupils:
        raise RuleError(f"Orders count on {tutor}. Change or cancel those of {', '.join(sorted(set(pupils)))} first.")
