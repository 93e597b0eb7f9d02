from training.models.chronicle import HeldThrow, JournalEntry, Notice, Pace
from training.models.downtime import Absence, Book, Care, Investment
from training.models.orders import Order, OrderBefore, Tutor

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
