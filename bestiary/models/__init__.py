from bestiary.models.encounters import Act, Band, Combatant, Encounter, Line
from bestiary.models.listings import Entry, LibraryListing, Listing

__all__ = ["Act", "Band", "Combatant", "Encounter", "Entry", "LibraryListing", "Line", "Listing"]
