"""What was built on the gains of a turn or an expedition."""

from campaigns.models import Campaign, Turn
from characters.models import Fact
from characters.queries.dependents import dependents
from characters.queries.fallout import Question, question_before_voiding


def dependents_of(turn: Turn) -> list[Fact]:
    return dependents(turn.campaign_id, turn.revision, Fact.objects.filter(turn=turn, voided=False))


def question_before_undoing(campaign: Campaign, turn: Turn) -> Question:
    return question_before_voiding(campaign, Fact.objects.filter(turn=turn, voided=False), dependents_of(turn))
