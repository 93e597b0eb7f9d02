from collections.abc import Iterator
from itertools import groupby

from django.db.models import Count, F, Max, Q, QuerySet, Sum, Value

from campaigns.models import Campaign
from characters.models import Fact, Roll
from rules.basics.dice import ScriptedDice, parse_expression
from rules.basics.errors import RuleError
from rules.character.facts import Kind
from rules.downtime.goals import ACTIVITY
from rules.downtime.plans import MAX_TURN_DAYS
from training.models import Care, HeldThrow, Notice, Order, OrderBefore
from training.models.orders import QUEUED

# Every success in training gives one of these, and in a turn only an attempt does.
_GAINS = (Kind.LEVEL, Kind.SKILL, Kind.SPELL)
_OF_AN_ACTIVITY = Q(subject__startswith=f"{ACTIVITY}:")


def turn_faults(campaign: Campaign) -> Iterator[str]:
    for check in (_clock, _revision, _leftovers, _dates, _verdicts, _gains, _attempts, _best_plans):
        yield from check(campaign)


def _clock(campaign: Campaign) -> Iterator[str]:
    day = 0
    for turn in campaign.turns.filter(voided=False).order_by("pk").iterator():
        if turn.from_day != day:
            yield f"turn {turn.pk} starts on day {turn.from_day:,}, but the turns before it end on day {day:,}."
        if not 1 <= turn.days <= MAX_TURN_DAYS:
            yield f"turn {turn.pk} lasts {turn.days:,} days, outside 1 to {MAX_TURN_DAYS:,}."
        day = turn.to_day
    if campaign.day != day:
        yield f"the clock stands at day {campaign.day:,}, but the turns end on day {day:,}."
    if held := HeldThrow.objects.filter(character__campaign=campaign, day__lt=campaign.day).count():
        yield f"table dice are still held for days that have passed ({held:,})."


def _revision(campaign: Campaign) -> Iterator[str]:
    for what, rows in (("turns", campaign.turns.all()), *_history(campaign).items()):
        newest = rows.aggregate(newest=Max("revision", default=0))["newest"]
        if newest > campaign.revision:
            yield f"its {what} go up to revision {newest:,}, but it has counted only {campaign.revision:,}."


def _leftovers(campaign: Campaign) -> Iterator[str]:
    undone = campaign.turns.filter(voided=True)
    left = {
        "facts that count": Fact.objects.filter(voided=False, turn__in=undone).values_list("turn"),
        "rolls that count": Roll.objects.filter(voided=False, turn__in=undone).values_list("turn"),
        "notices": Notice.objects.filter(turn__in=undone).values_list("turn"),
        "orders to put back": OrderBefore.objects.filter(turn__in=undone).values_list("turn"),
        "treatments that it ended": Care.objects.filter(ended_in__in=undone).values_list("ended_in"),
    }
    for what, rows in left.items():
        for turn, count in rows.annotate(Count("pk")).iterator():
            yield f"turn {turn} was undone, but still has {what} ({count:,})."


def _dates(campaign: Campaign) -> Iterator[str]:
    outside = Q(day__lt=F("turn__from_day")) | Q(day__gte=F("turn__from_day") + F("turn__days"))
    for what, rows in _history(campaign).items():
        for turn, count in rows.filter(outside).values_list("turn").annotate(Count("pk")).iterator():
            yield f"turn {turn} has {what} dated outside its days ({count:,})."


def _verdicts(campaign: Campaign) -> Iterator[str]:
    rolled = campaign.rolls.filter(kind="training").exclude(Q(dice="") & (Q(success=True) | _OF_AN_ACTIVITY))
    attempts = rolled.values_list("pk", "who", "subject", "dice", "faces", "total", "target", "success")
    for pk, who, subject, dice, faces, total, target, success in attempts.iterator():
        readable = isinstance(faces, list) and all(type(face) is int for face in faces)
        if not readable or (faces and _total_of(dice, faces) != total):
            yield f"{who}'s roll {pk} has a total of {total}, but its dice show {faces}."
        # An activity's own rules say which of its outcomes are successes, and may have changed since.
        if not subject.startswith(f"{ACTIVITY}:") and (target is None or success != (total <= target)):
            yield f"{who}'s roll {pk} of {total} against {target} is logged as a {'success' if success else 'failure'}."


def _total_of(dice: str, faces: list[int]) -> int | None:
    """None if the faces do not fit the dice."""
    try:
        return parse_expression(dice).roll(ScriptedDice(faces)).total
    except (RuleError, ValueError, IndexError):
        return None


def _gains(campaign: Campaign) -> Iterator[str]:
    """The database sorts successes and gains into one stream, in which each must sit beside the other."""
    place, standing = ("turn", "character", "day"), Q(voided=False, turn__isnull=False)
    trained = campaign.rolls.filter(standing, kind="training", success=True).exclude(_OF_AN_ACTIVITY)
    successes = trained.annotate(what=Value("success"))
    gains = Fact.objects.filter(standing, character__campaign=campaign, kind__in=_GAINS).annotate(what=Value("gain"))
    # A spell may also come of an activity, whose other successes give none of these.
    activities = campaign.rolls.filter(_OF_AN_ACTIVITY, standing, kind="training").annotate(what=Value("activity"))
    columns = (*place, "character__name", "what")
    others = gains.values_list(*columns), activities.values_list(*columns)
    stream = successes.values_list(*columns).union(*others, all=True).order_by(*place)
    for (turn, _, day, name), rows in groupby(stream.iterator(), lambda row: row[:-1]):
        found = {row[-1] for row in rows}
        if found == {"success"}:
            yield f"in turn {turn}, {name} trained with success on day {day:,}, but has no gain for it."
        elif found == {"gain"}:
            yield f"in turn {turn}, {name} has a gain on day {day:,}, but no successful roll for it."


def _attempts(campaign: Campaign) -> Iterator[str]:
    orders = Order.objects.filter(character__campaign=campaign)
    counted = dict(orders.values_list("character").annotate(Sum("attempts")))
    rolls = campaign.rolls.filter(kind="training", voided=False, turn__isnull=False)
    logged = dict(rolls.values_list("character").annotate(Count("pk")))
    for pk, name in campaign.characters.order_by("pk").values_list("pk", "name"):
        if (made := counted.get(pk, 0)) != (rolled := logged.get(pk, 0)):
            yield f"{name} (character {pk}): the orders count {made:,} attempts, but the log has {rolled:,}."


def _best_plans(campaign: Campaign) -> Iterator[str]:
    orders = Order.objects.filter(character__campaign=campaign, state__in=QUEUED).exclude(aim_names=[])
    tutors = campaign.tutors.order_by("pk")
    for order in orders.order_by("pk"):
        if order.paid != bool(order.choice_values):
            yield f"order {order.pk} is a best plan that has lost track of its attempt under way."
        kept = order.lesson_values
        order.offer_lessons(tutors)
        if order.lesson_values != kept:
            yield f"order {order.pk} is a best plan whose tutors are not the campaign's. Saving any tutor mends it."


def _history(campaign: Campaign) -> dict[str, QuerySet[Fact] | QuerySet[Roll]]:
    return {"facts": Fact.objects.filter(character__campaign=campaign), "rolls": campaign.rolls.all()}
