"""What befalls a character by the referee's word: corrections, changed attributes, wounds and death."""

from collections.abc import Callable, Mapping
from functools import partial

from campaigns.access import Seat
from characters.access import played_character
from characters.queries.gear import gear_of
from characters.queries.history import attribute_changes
from characters.services.levels import expect, told
from characters.services.recorder import open_recorder
from rules.basics.errors import RuleError
from rules.character import attributes, health
from rules.character.corrections import correct, correctables
from rules.character.facts import Change
from rules.character.gear import armour_figures
from rules.character.sheet import Sheet


def correct_figures(
    *, seat: Seat, character_id: int, seen: Mapping[str, int], wanted: Mapping[str, int], reason: str, agreed: int = 0
) -> str:
    """Only the figures in `wanted` are touched, so a stale form leaves later gains alone."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        recorder.ask_first(agreed)
        character = recorder.character(character_id)
        sheet, armour_of = recorder.sheet(character), partial(armour_figures, gear=gear_of(character))
        for each in correctables(sheet, armour_of(sheet)):
            if wanted.get(each.key, each.value) != each.value:
                expect(character, each.label, seen=seen[each.key], now=each.value)
        changes = correct(sheet, wanted, armour_of)
        if not changes:
            raise RuleError("No figure was changed.")
        recorder.record(character, changes, reason)
        return f"{character}: {told(changes)}."


def change_attribute(
    *,
    seat: Seat,
    character_id: int,
    attribute: str,
    amount: int,
    lasting: bool,
    days: int | None,
    reason: str,
    seen: int | None = None,
) -> str:
    """`seen` is the count of `attribute_changes` when the form was opened."""

    def change(sheet: Sheet) -> list[Change]:
        character = played_character(seat, character_id)
        expect(character, "changes of attributes", seen=seen, now=attribute_changes(character))
        if lasting:
            return attributes.change_for_good(sheet, attribute, amount)
        return attributes.change_for_a_time(sheet, attribute, amount, days)

    return _decree(seat, character_id, change, reason)


def end_attribute_change(*, seat: Seat, character_id: int, key: str) -> str:
    return _decree(seat, character_id, lambda sheet: attributes.end_change(sheet, key), "Ended by the referee")


def record_death(*, seat: Seat, character_id: int, reason: str) -> str:
    return _decree(seat, character_id, health.die, reason)


def take_back_death(*, seat: Seat, character_id: int, reason: str) -> str:
    return _decree(seat, character_id, health.take_back_death, reason)


def set_hit_points(*, seat: Seat, character_id: int, hit_points: int, seen: int) -> str:
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        sheet = recorder.sheet(character)
        changes = health.set_hit_points(sheet, hit_points)
        if not changes:
            return ""
        expect(character, "hit points", seen=seen, now=sheet.hit_points)
        recorder.record(character, changes, "Wounded" if hit_points < seen else "Healed")
        return f"{character}: {told(changes)}."


def _decree(seat: Seat, character_id: int, rule: Callable[[Sheet], list[Change]], reason: str) -> str:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        changes = rule(recorder.sheet(character))
        recorder.record(character, changes, reason)
        return f"{character}: {told(changes) or 'no change'}."
