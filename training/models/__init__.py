from training.models.chronicle import HeldThrow, JournalEntry, Notice, Pace
from training.models.downtime import Absence, Book, Care, Investment
from training.models.expeditions import Delving, Expedition, Foe, Loot
from training.models.orders import Order, OrderBefore, Tutor

__all__ = [
    "Absence",
    "Book",
    "Care",
    "Delving",
    "Expedition",
    "Foe",
    "HeldThrow",
    "Investment",
    "JournalEntry",
    "Loot",
    "Notice",
    "Order",
    "OrderBefore",
    "Pace",
    "Tutor",
]
