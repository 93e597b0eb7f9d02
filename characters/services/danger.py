"""What danger leaves on a sheet: wounds, and the marks of field experience."""

from campaigns.access import Seat
from characters.services.recorder import open_recorder
from rules.character import advancement, health
from rules.character.facts import Change


def take_damage(*, seat: Seat, character_id: int, damage: int) -> None:
    """Negative damage heals."""
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        changes = health.wound(recorder.sheet(character), damage)
        recorder.record(character, changes, "Wounded" if damage > 0 else "Healed")


def mark_save(*, seat: Seat, character_id: int, save: str, made: bool) -> list[Change]:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        changes = advancement.mark_save(recorder.sheet(character), save, made=made)
        recorder.record(character, changes, "Field experience")
        return changes


def clear_marks(*, seat: Seat, character_id: int, save: str) -> list[Change]:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        changes = advancement.clear_marks(recorder.sheet(character), save)
        recorder.record(character, changes, "By the referee")
        return changes
