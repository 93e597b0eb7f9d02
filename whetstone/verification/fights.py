from collections.abc import Iterator

from django.db.models import F

from bestiary.models import Act, Combatant, Line
from bestiary.queries.stored import Before
from campaigns.models import Campaign
from characters.models import Fact
from rules.basics.errors import RuleError
from training.models import Delving


def fight_faults(campaign: Campaign) -> Iterator[str]:
    """An act, or a press on the counter of dungeon turns, stands or falls with its facts and dice."""
    acts = Act.objects.filter(encounter__campaign=campaign).order_by("pk")
    delvings = Delving.objects.filter(expedition__campaign=campaign).order_by("pk")
    standing = Fact.objects.filter(character__campaign=campaign, voided=False)
    for presses in (acts, delvings):
        undone = presses.filter(voided=True)
        left = standing.filter(revision__in=undone.values("revision")).values("revision")
        for press in undone.filter(revision__in=left):
            yield f"“{press}” was taken back, but still counts on a sheet."
    for line in Line.objects.filter(act__in=acts, act__voided=True, roll__voided=False).select_related("act"):
        yield f"“{line.act}” was taken back, but a roll of it still stands."
    for act in acts.filter(voided=False).iterator():
        try:
            Before.from_json(act.before)
        except (RuleError, LookupError, ValueError, TypeError, AttributeError):
            yield f"“{act}” could not be taken back, as what it changed cannot be read."
    creatures = Combatant.objects.filter(encounter__campaign=campaign, band__isnull=False).select_related("band")
    for creature in creatures.exclude(hit_points__range=(0, F("max_hit_points"))):
        yield f"{creature} has {creature.hit_points} of {creature.max_hit_points} hit points."
