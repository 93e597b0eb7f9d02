"""Lists of encounters, and the players' view of one. Nothing secret is fetched for a player."""

from collections import defaultdict

from django.db.models import Case, Count, Prefetch, Q, QuerySet, When

from bestiary.models import Act, Combatant, Encounter, Line
from bestiary.models.encounters import MAX_COMBATANTS
from campaigns.access import Seat
from characters.models import Character
from characters.queries.retainers import retainers_at_hand
from characters.queries.sheets import visible_characters, with_sheets

_SECRET_CHARACTER = Q(character__hidden=True) | Q(character__approved=False)


def visible_encounters(seat: Seat) -> QuerySet[Encounter]:
    """Those under way, then those prepared, then the past; the newest first."""
    stages = Encounter.Stage
    rank = Case(When(stage=stages.RUNNING, then=0), When(stage=stages.PREPARED, then=1), default=2)
    encounters = seat.campaign.encounters.order_by(rank, "-pk")
    return encounters if seat.is_referee else encounters.exclude(stage=stages.PREPARED).defer("name", "notes", "loot")


def with_creatures(seat: Seat, encounters: list[Encounter]) -> list[tuple[Encounter, list[str]]]:
    """Each with what is in it, such as `3 × Goblin`."""
    shown = Q(met=True) | Q(gone=False) if seat.is_referee else Q(met=True, hidden=False)
    creatures = Combatant.objects.filter(shown, encounter__in=encounters, band__isnull=False)
    named = defaultdict(list)
    for encounter_id, name, heads in (
        creatures.values_list("encounter", "band__name").annotate(Count("pk")).order_by("band__name")
    ):
        named[encounter_id].append(f"{heads} × {name}" if heads > 1 else name)
    return [(encounter, named[encounter.pk]) for encounter in encounters]


def usual_party(seat: Seat) -> list[int]:
    """The players' living, active characters and the retainers who are with them, so far as foes still have room."""
    active = visible_characters(seat).filter(status=Character.Status.ACTIVE, approved=True, hidden=False)
    active = active.filter(Q(npc=False) | Q(pk__in=retainers_at_hand(seat.campaign)))
    sheets = with_sheets(seat.campaign, active.only("totals")[: MAX_COMBATANTS // 2])
    return [character.pk for character, sheet in sheets if sheet.condition != "dead"]


def acts_of(encounter: Encounter) -> QuerySet[Act]:
    lines = Line.objects.select_related("roll").order_by("pk")
    return encounter.acts.defer("before").order_by("-pk").prefetch_related(Prefetch("lines", lines))


def latest_act(encounter: Encounter) -> Act | None:
    return encounter.acts.filter(voided=False).order_by("-pk").first()


def told_lines(encounter: Encounter) -> QuerySet[Line, tuple[int, str]]:
    """Rounds and sentences, the newest act first. A character hidden since takes their lines with them."""
    secret = encounter.combatants.filter(_SECRET_CHARACTER, character__isnull=False).values("number")
    lines = Line.objects.filter(act__encounter=encounter, act__voided=False).exclude(told="")
    return (
        lines.exclude(doer__in=secret)
        .exclude(target__in=secret)
        .order_by("-act", "pk")
        .values_list("act__round", "told")
    )
