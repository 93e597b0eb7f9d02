"""Announcements wait in the database, and a thread sends them in order. A turn never waits for Discord."""

import logging
import threading
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from campaigns.access import Seat, onlooker_of
from campaigns.models import Announcement, Campaign, Turn, Webhook
from campaigns.reading import own_copy, read
from campaigns.services.locking import lock_campaign
from rules.basics.errors import RuleError
from training.models import Expedition
from training.queries.expeditions import visible_expeditions
from whetstone.discord.client import NotSent, Refused, parse_address, post
from whetstone.discord.messages import message_for

SENDER, WAITER = "discord", "discord pause"
MAX_WAITING = 10
# Longer than one message can take. If its server dies, another may take over after this.
LEASE = timedelta(minutes=2)

log = logging.getLogger(__name__)


@transaction.atomic
def connect(*, seat: Seat, address: str) -> None:
    """Greets the channel, so that a wrong address shows at once."""
    path, thread = parse_address(address)
    disconnect(seat=seat)
    webhook = Webhook.objects.create(campaign=seat.campaign, path=path, thread=thread)
    webhook.waiting.create()
    _send_soon(webhook)


@transaction.atomic
def disconnect(*, seat: Seat) -> None:
    seat.require_referee()
    campaign = lock_campaign(seat)
    Webhook.objects.filter(campaign=campaign).delete()
    campaign.discord_problem = ""
    campaign.save(update_fields=["discord_problem"])


def retry(*, seat: Seat) -> None:
    seat.require_referee()
    for webhook in Webhook.objects.filter(campaign=seat.campaign):
        if (seconds := (webhook.busy_until - timezone.now()).total_seconds()) > 0:
            raise RuleError(f"Sending is under way, or Discord asked for a pause. Try in {seconds + 1:,.0f} seconds.")
        if not webhook.waiting.exists():
            _report(webhook, "")
        _send_soon(webhook)


def announce(turn: Turn, corrected: bool = False, **signal: Any) -> None:
    _queue(turn.campaign_id, turn=turn, undone=turn.voided, corrected=corrected)


def announce_return(expedition: Expedition, corrected: bool = False, **signal: Any) -> None:
    if visible_expeditions(onlooker_of(expedition.campaign)).filter(pk=expedition.pk).exists():
        _queue(expedition.campaign_id, expedition_id=expedition.pk, undone=not expedition.settled, corrected=corrected)


def _webhooks(campaign_id: int) -> QuerySet[Webhook]:
    return Webhook.objects.filter(campaign=campaign_id)


def _queue(campaign_id: int, **news: Any) -> None:
    for webhook in map(own_copy, read(_webhooks, campaign_id)):
        webhook.waiting.create(**news)
        # After a long outage, the channel gets the latest news and not a flood.
        stale = list(webhook.waiting.order_by("-pk").values_list("pk", flat=True)[MAX_WAITING:])
        webhook.waiting.filter(pk__in=stale).delete()
        _send_soon(webhook)


def _send_soon(webhook: Webhook) -> None:
    transaction.on_commit(_sender(webhook).start)


def _sender(webhook: Webhook) -> threading.Thread:
    return threading.Thread(target=_send_waiting, args=[webhook], name=SENDER, daemon=True)


def resume() -> None:
    """As a worker starts: whatever still waits goes out, once any pause or lease has run out."""
    try:
        for webhook in Webhook.objects.exclude(waiting=None):
            _send_after(webhook, (webhook.busy_until - timezone.now()).total_seconds())
    finally:
        connection.close()


def _send_after(webhook: Webhook, seconds: float) -> None:
    timer = threading.Timer(max(0, seconds) + 0.05, _sender(webhook).start)
    timer.name, timer.daemon = WAITER, True
    timer.start()


def _send_waiting(webhook: Webhook) -> None:
    """A refused message holds up no other. It waits for another try, unless a later one gets through."""
    own, tried, problem = Webhook.objects.filter(pk=webhook.pk), 0, ""
    try:
        while webhook.waiting.filter(pk__gt=tried).exists() and _take_lease(webhook):
            for announcement in webhook.waiting.filter(pk__gt=tried).order_by("pk")[:1]:
                tried = announcement.pk
                try:
                    problem = _send(webhook, announcement) or problem
                except NotSent as failure:
                    own.update(busy_until=timezone.now() + timedelta(seconds=failure.quiet_seconds))
                    _report(webhook, str(failure), gone=failure.gone)
                    if failure.quiet_seconds:
                        _send_after(webhook, failure.quiet_seconds)
                    return
            own.update(busy_until=timezone.now())
            _report(webhook, problem)
    finally:
        connection.close()


def _take_lease(webhook: Webhook) -> bool:
    now = timezone.now()
    return bool(Webhook.objects.filter(pk=webhook.pk, busy_until__lte=now).update(busy_until=now + LEASE))


def _send(webhook: Webhook, announcement: Announcement) -> str:
    """Gives the problem with this message, if it has one."""
    try:
        message = message_for(announcement)
    except Exception:
        log.exception("An announcement for campaign %s could not be made", webhook.campaign_id)
        return "A message could not be made. The details are in the server's log."
    connection.close()  # pages need the pool more than a thread that waits
    try:
        post(webhook.path, webhook.thread, message)
    except Refused as refusal:
        if refusal.for_good:
            announcement.delete()
        return str(refusal)
    webhook.waiting.filter(pk__lte=announcement.pk).delete()
    return ""


@transaction.atomic
def _report(webhook: Webhook, problem: str, *, gone: bool = False) -> None:
    """The new revision brings it to the referee's open pages."""
    Campaign.objects.filter(webhook=webhook).exclude(discord_problem=problem).update(
        discord_problem=problem, revision=F("revision") + 1
    )
    if gone:
        Webhook.objects.filter(pk=webhook.pk).delete()
