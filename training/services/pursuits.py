"""Long care, books and investments."""

from campaigns.access import Seat
from characters.services.journal import open_journal
from characters.services.purse import purse_holder
from rules.dice import Dice
from rules.downtime.care import begin_care
from rules.downtime.investments import invest, risks
from rules.errors import RuleError
from rules.facts import Kind
from rules.words import counted
from training.models import Book, Care, Investment

MAX_INVESTMENTS = 50


def start_care(*, seat: Seat, patient_id: int, healer_id: int, dice: Dice) -> Care:
    seat.require_referee()
    with open_journal(seat) as journal:
        patient, healer = journal.character(patient_id), journal.character(healer_id)
        if Care.objects.filter(character=patient, ended=False).exists():
            raise RuleError(f"{patient} is being treated already, and a treatment has one check.")
        care, check, fee = begin_care(patient.name, journal.sheet(patient), journal.sheet(healer), dice)
        journal.log(healer, check)
        journal.log(patient, fee)
        return Care.objects.create(
            character=patient,
            healer="a healer" if healer.hidden else healer.name,
            revision=journal.campaign.revision,
            **care._asdict(),
        )


def stop_care(*, seat: Seat, patient_id: int) -> None:
    with open_journal(seat) as journal:
        Care.objects.filter(character=journal.character(patient_id), ended=False).update(ended=True)


def shelve_books(*, seat: Seat, character_id: int, topic: str, foreign: bool, kept: str) -> Book:
    """Give a character books on a topic, or say where those that they have are now."""
    seat.require_referee()
    with open_journal(seat) as journal:
        character = journal.character(character_id)
        if not journal.book.ruleset.skill_variants:
            raise RuleError(f"{journal.book.ruleset.name} has no book skills.")
        shelf = {book.topic.casefold(): book for book in character.books.all()}
        book = shelf.pop(topic.casefold(), None) or Book(character=character, topic=topic)
        allowed = journal.book.options.book_topics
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
    with open_journal(seat) as journal:
        character = purse_holder(journal, character_id, seen)
        sheet = journal.sheet(character)
        held = {each.name.casefold(): each for each in character.investments.all()}
        investment = held.get(name.casefold()) or Investment(character=character, name=name)
        if not sheet.tally.get(Kind.INVESTED, investment.name):
            if risk not in risks(journal.book):
                raise RuleError(f"“{risk}” is not in the table of investments.")
            if len(sheet.tally.of(Kind.INVESTED)) >= MAX_INVESTMENTS:
                raise RuleError(f"A character has at most {MAX_INVESTMENTS} investments.")
            investment.risk, investment.first_day = risk, journal.campaign.day
        reason = f"{'Put into' if copper > 0 else 'Taken out of'} {investment.name}"
        journal.record(character, invest(sheet, investment.name, copper), reason)
        investment.save()
