from training.models.chronicle import HeldThrow, JournalEntry, Notice, Pace
from training.models.orders import Order, OrderBefore, Tutor
from training.models.pursuits import Absence, Book, Care, Investment

__all__ = [
    "Absence",
    "Book",
    "Care",
    "HeldThrow",
    "Investment",
    "JournalEntry",
    "Notice",
    "Order",
    "OrderBefore",
    "Pace",
    "Tutor",
]
