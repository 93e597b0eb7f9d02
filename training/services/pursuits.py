"""Long care, books and investments."""

from campaigns.access import Seat
from characters.services.purse import purse_holder
from characters.services.recorder import open_recorder
from rules.basics.dice import Dice
from rules.basics.errors import RuleError
from rules.basics.words import counted
from rules.character.facts import Kind
from rules.downtime.care import begin_care
from rules.downtime.investments import invest, risks
from training.models import Book, Care, Investment

MAX_INVESTMENTS = 50


def start_care(*, seat: Seat, patient_id: int, healer_id: int, dice: Dice) -> Care:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        patient, healer = recorder.character(patient_id), recorder.character(healer_id)
        if Care.objects.filter(character=patient, ended=False).exists():
            raise RuleError(f"{patient} is being treated already, and a treatment has one check.")
        care, check, fee = begin_care(patient.name, recorder.sheet(patient), recorder.sheet(healer), dice)
        recorder.log(healer, check)
        recorder.log(patient, fee)
        return Care.objects.create(
            character=patient,
            healer="a healer" if healer.hidden else healer.name,
            revision=recorder.campaign.revision,
            **care._asdict(),
        )


def stop_care(*, seat: Seat, patient_id: int) -> None:
    with open_recorder(seat) as recorder:
        Care.objects.filter(character=recorder.character(patient_id), ended=False).update(ended=True)


def shelve_books(*, seat: Seat, character_id: int, topic: str, foreign: bool, kept: str) -> Book:
    """Give a character books on a topic, or say where those that they have are now."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        if not recorder.rulebook.ruleset.skill_variants:
            raise RuleError(f"{recorder.rulebook.ruleset.name} has no book skills.")
        shelf = {book.topic.casefold(): book for book in character.books.all()}
        book = shelf.pop(topic.casefold(), None) or Book(character=character, topic=topic)
        allowed = recorder.rulebook.options.book_topics
        arriving = kept != Book.Kept.GONE and (book.pk is None or book.kept == Book.Kept.GONE)
        if arriving and sum(other.kept != Book.Kept.GONE for other in shelf.values()) >= allowed:
            raise RuleError(
                f"This campaign allows {counted(allowed, 'book skill')} at a time. Mark other books as gone first."
            )
        book.foreign, book.kept = foreign, kept
        book.save()
        return book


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
