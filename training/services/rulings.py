"""What an activity's outcome leaves to the referee."""

from campaigns.access import Seat
from campaigns.models import Secrecy
from characters.services.recorder import open_recorder
from rules.basics.errors import Conflict
from rules.basics.words import counted
from rules.character.facts import Change, Kind
from training.queries.activities import open_questions, secrecy_behind

NOTHING = "Nothing comes of it."


def answer_question(*, seat: Seat, question_id: int, answer: str, secrecy: int = Secrecy.PUBLIC) -> None:
    """The answer is the player's news. It is at least as secret as the order that raised the question."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        question = open_questions(seat).filter(pk=question_id).first()
        if question is None:
            raise Conflict("That question has been answered or undone since you opened it.")
        answered = Change(Kind.QUESTION, question.key, -1, answer or NOTHING)
        kept = max(secrecy, secrecy_behind(question))
        recorder.record(recorder.character(question.character_id), [answered], question.reason, secrecy=kept)


def forgive_days(*, seat: Seat, character_id: int) -> int:
    """All the lost days that are still to pass. Returns how many."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        days = recorder.sheet(character).tally.get(Kind.DAYS_LOST)
        if not days:
            raise Conflict(f"{character} has no lost days left to forgive.")
        forgiven = Change(Kind.DAYS_LOST, "", -days, f"{counted(days, 'lost day')} forgiven")
        recorder.record(character, [forgiven], "The referee's ruling")
    return days
