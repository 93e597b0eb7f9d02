"""Animals that an activity has won. They follow the turn's standing facts and rolls, and so come and go with them."""

from characters.models import Fact, Retainer, Roll
from characters.services.creation import admit
from characters.services.npcs import beast
from characters.services.recorder import Recorder
from characters.services.retainers import engage, unmake
from rules.character.facts import Kind
from rules.character.npcs import trained_animal
from rules.character.retainers import LOYALTY, Pay, loyalty_from, set_loyalty

JOB = "Trained animal"


def keep_animals_in_step(recorder: Recorder) -> None:
    """With the turn's rows stored."""
    turn, book = recorder.turn, recorder.rulebook
    recorder.turn = None  # an animal's own sheet is no part of its handler's turn
    for fact in Fact.objects.filter(turn=turn, kind=Kind.RETAINER, voided=False).order_by("pk"):
        handler = recorder.character(fact.character_id)
        rolls = Roll.objects.filter(turn=turn, character=handler, day=fact.day, kind=LOYALTY, voided=False)
        loyalty = next((loyalty_from(book, roll.total) for roll in rolls), set_loyalty(recorder.sheet(handler)) or 0)
        if not Retainer.objects.filter(won_by=fact).update(loyalty=loyalty):
            [animal] = admit(recorder, [beast(book, fact.key, trained_animal(book))], "Trained")
            retainer = engage(recorder, handler, animal, JOB, Pay(), loyalty, made_for_it=True)
            retainer.won_by = fact
            retainer.save(update_fields=["won_by"])
    recorder.turn = turn


def release_animals(recorder: Recorder) -> None:
    """Those whose winning has been voided."""
    for retainer in Retainer.objects.filter(employer__campaign=recorder.campaign, won_by__voided=True):
        unmake(retainer)
