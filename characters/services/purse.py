"""Money that is entered by hand. A caller that passes `seen` is refused if the purse holds another sum."""

from campaigns.access import Seat
from campaigns.models import Secrecy
from campaigns.services.locking import refuse_repeat
from characters.models import Character
from characters.services.handing import transfer
from characters.services.recorder import Recorder, open_recorder
from rules.basics.errors import RuleError
from rules.character.purse import pay, receive


def spend_money(
    *, seat: Seat, character_id: int, copper: int, reason: str, secrecy: int = Secrecy.PUBLIC, seen: int | None = None
) -> None:
    with open_recorder(seat) as recorder:
        character = purse_holder(recorder, character_id, seen)
        recorder.record(character, [pay(recorder.sheet(character), character.name, copper)], reason, secrecy=secrecy)


def award_money(
    *, seat: Seat, character_id: int, copper: int, reason: str, secrecy: int = Secrecy.PUBLIC, seen: int | None = None
) -> None:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        recorder.record(
            purse_holder(recorder, character_id, seen),
            [receive(copper, recorder.rulebook.money)],
            reason,
            secrecy=secrecy,
        )


def hand_over_money(
    *,
    seat: Seat,
    character_id: int,
    to_id: int | str,
    copper: int,
    reason: str,
    secrecy: int = Secrecy.PUBLIC,
    seen: int | None = None,
) -> None:
    with open_recorder(seat) as recorder:
        giver, taker = purse_holder(recorder, character_id, seen), recorder.holder(to_id)
        if not giver.approved:
            raise RuleError(f"{giver} can hand money over once the referee has approved the character.")
        transfer(recorder, giver, taker, copper=copper, reason=reason, secrecy=secrecy)


def purse_holder(recorder: Recorder, character_id: int, seen: int | None) -> Character:
    character = recorder.character(character_id)
    refuse_repeat(f"{character}’s purse", seen=seen, now=recorder.sheet(character).purse)
    return character
