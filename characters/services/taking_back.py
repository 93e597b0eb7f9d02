"""The referee takes back something that was done on a sheet."""

from campaigns.access import Seat
from characters.models import Fact, Roll
from characters.queries.dependents import dependents
from characters.queries.history import sheet_act
from characters.services.recorder import open_recorder
from rules.basics.errors import Conflict, RuleError
from rules.character.facts import ITEM_KINDS, Change, Tally
from rules.character.items import name_in


def take_back_act(*, seat: Seat, character_id: int, fact_id: int, agreed: int = 0) -> str:
    """All that was recorded with this fact. Raises `Unconfirmed` if more would go with it than `agreed` answers."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        act = sheet_act(character, fact_id)
        facts = list(act)
        if not facts:
            raise Conflict("That has been taken back already.")
        later = dependents(recorder.campaign.pk, facts[0].revision, act)
        _check_still_held(Tally(character.totals), [*facts, *later])
        recorder.ask_first(agreed)
        Roll.objects.filter(character=character, revision=facts[0].revision).update(voided=True)
        recorder.void(act, later)
        return f"Taken back: {'; '.join(fact.note for fact in facts if fact.note) or facts[0].reason}."


def _check_still_held(tally: Tally, going: list[Fact]) -> None:
    """Only a turn can have used what is missing, as every other later use goes too."""
    left = tally.plus(Change(fact.change.kind, fact.key, -fact.amount) for fact in going)
    for kind in ITEM_KINDS:
        for key, amount in left.of(kind).items():
            if amount < 0:
                raise RuleError(f"{name_in(key)} has since been used up in a turn. Undo that turn first.")
