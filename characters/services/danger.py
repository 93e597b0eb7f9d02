"""What danger leaves on a sheet: wounds, and the marks of field experience."""

from campaigns.access import Seat
from characters.services.journal import open_journal
from rules import advancement, health
from rules.facts import Change


def take_damage(*, seat: Seat, character_id: int, damage: int) -> None:
    """Negative damage heals."""
    with open_journal(seat) as journal:
        character = journal.character(character_id)
        changes = health.wound(journal.sheet(character), damage)
        journal.record(character, changes, "Wounded" if damage > 0 else "Healed")


def mark_save(*, seat: Seat, character_id: int, save: str, made: bool) -> list[Change]:
    seat.require_referee()
    with open_journal(seat) as journal:
        character = journal.character(character_id)
        changes = advancement.mark_save(journal.sheet(character), save, made=made)
        journal.record(character, changes, "Field experience")
        return changes


def clear_marks(*, seat: Seat, character_id: int, save: str) -> list[Change]:
    seat.require_referee()
    with open_journal(seat) as journal:
        character = journal.character(character_id)
        changes = advancement.clear_marks(journal.sheet(character), save)
        journal.record(character, changes, "By the referee")
        return changes
