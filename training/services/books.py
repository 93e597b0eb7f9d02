from campaigns.access import Seat
from characters.services.recorder import open_recorder
from rules.basics.errors import RuleError
from rules.basics.words import counted
from rules.downtime.booking import check_book_skills
from training.models import Book


def save_books(*, seat: Seat, character_id: int, topic: str, foreign: bool, kept: str) -> Book:
    """Give a character books on a topic, or say where those that they have are now."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        character = recorder.character(character_id)
        check_book_skills(recorder.rulebook)
        held = {book.topic.casefold(): book for book in character.books.all()}
        book = held.pop(topic.casefold(), None) or Book(character=character, topic=topic)
        allowed = recorder.rulebook.options.book_topics
        arriving = kept != Book.Kept.GONE and (book.pk is None or book.kept == Book.Kept.GONE)
        if arriving and sum(other.kept != Book.Kept.GONE for other in held.values()) >= allowed:
            raise RuleError(
                f"This campaign allows {counted(allowed, 'book skill')} at a time. Mark other books as gone first."
            )
        book.foreign, book.kept = foreign, kept
        book.save()
        return book
