from collections.abc import Sequence

from campaigns.access import Seat
from characters.models import Character
from characters.rosters.entries import Entry
from characters.services.creation import admit, items_from, newcomer
from characters.services.recorder import open_recorder
from rules.basics.errors import Conflict

COPY = " (copy)"


def import_roster(*, seat: Seat, entries: Sequence[Entry], seen_count: int | None = None) -> list[Character]:
    """Nothing is overwritten: a name that is taken comes in as a copy. No account gains a character.

    With `seen_count`, it goes ahead only if the campaign still has that many characters.
    """
    seat.require_referee()
    with open_recorder(seat) as recorder:
        taken = list(recorder.campaign.characters.values_list("search_name", flat=True))
        if seen_count not in (None, len(taken)):
            raise Conflict("The party has changed since the preview. Check it again.")
        newcomers = [
            newcomer(_free_name(entry.name, taken), entry.changes, items_from(entry.gear), **entry.fields)
            for entry in entries
        ]
        return admit(recorder, newcomers, "Opening balance")


def _free_name(name: str, taken: Sequence[str]) -> str:
    return name[: 100 - len(COPY)] + COPY if name.casefold() in taken else name
