"""The referee takes back a deal, or something that was done on a sheet."""

from campaigns.access import Seat
from characters.models import Roll
from characters.queries.dependents import dependents
from characters.queries.fallout import debts_without
from characters.queries.history import sheet_act
from characters.services.recorder import open_recorder
from rules.basics.errors import Conflict


def take_back_act(*, seat: Seat, character_id: int, fact_id: int, agreed: int = 0) -> str:
    """All that was recorded with this fact. Raises `Unconfirmed` if more would go with it than `agreed` answers."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.holder(character_id)
        act = sheet_act(character, fact_id)
        facts = list(act)
        if not facts:
            raise Conflict("That has been taken back already.")
        later = dependents(recorder.campaign.pk, facts[0].revision, act)
        for debt in debts_without(recorder.campaign, [*facts, *later]):
            recorder.caution(debt)
        recorder.ask_first(agreed)
        if not facts[0].deal:
            Roll.objects.filter(character=character, revision=facts[0].revision).update(voided=True)
        recorder.void(act, later)
        told = [fact.note for fact in facts if fact.note and fact.character_id == character.pk]
        return f"Taken back: {'; '.join(told) or facts[0].reason}."
