from campaigns.access import Seat
from characters.services.purse import purse_holder
from characters.services.recorder import open_recorder
from rules.basics.errors import RuleError
from rules.character.facts import Kind
from rules.downtime.investments import invest, risks
from training.models import Investment

MAX_INVESTMENTS = 50


def move_investment(
    *, seat: Seat, character_id: int, name: str, risk: str, copper: int, seen: int | None = None
) -> None:
    """Put money in or, with a negative sum, take it out. The year runs from the day that an empty one is filled."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = purse_holder(recorder, character_id, seen)
        sheet = recorder.sheet(character)
        held = {each.name.casefold(): each for each in character.investments.all()}
        investment = held.get(name.casefold()) or Investment(character=character, name=name)
        if not sheet.tally.get(Kind.INVESTED, investment.name):
            if risk not in risks(recorder.rulebook):
                raise RuleError(f"“{risk}” is not in the table of investments.")
            if len(sheet.tally.of(Kind.INVESTED)) >= MAX_INVESTMENTS:
                raise RuleError(f"A character has at most {MAX_INVESTMENTS} investments.")
            investment.risk, investment.first_day = risk, recorder.campaign.day
        reason = f"{'Put into' if copper > 0 else 'Taken out of'} {investment.name}"
        recorder.record(character, invest(sheet, investment.name, copper), reason)
        investment.save()
