"""The one way that facts and rolls are written: lock, change, record, recompute."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from campaigns.access import Seat
from campaigns.bulk import insert_instances
from campaigns.models import Secrecy, Turn
from campaigns.services.locking import lock_campaign
from characters.access import played_character
from characters.models import Character, Fact, Roll
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sum_facts
from rules.basics.dice import Throw
from rules.basics.rolls import Rolled
from rules.book.rulebook import Rulebook
from rules.character.facts import Change, Tally
from rules.character.sheet import Sheet

BATCH = 1000


class Recorder:
    """Collects one act's rows, and stores them in bulk when its `with` block ends."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.campaign = lock_campaign(seat)
        self.rulebook = rulebook_of(self.campaign)
        self.turn: Turn | None = None
        self._facts: list[Fact] = []
        self._rolls: list[Roll] = []
        self._touched: set[int] = set()

    @property
    def book(self) -> Rulebook:
        """The released name of `rulebook`."""
        return self.rulebook

    def character(self, character_id: int) -> Character:
        """Read afresh under the lock, and only if the seat may act for it."""
        return played_character(self.seat, character_id)

    def sheet(self, character: Character) -> Sheet:
        """With what has been recorded so far."""
        return Sheet(self.rulebook, Tally(character.totals), self.campaign.day)

    def record(
        self,
        character: Character,
        changes: Iterable[Change],
        reason: str,
        *,
        day: int | None = None,
        secrecy: int = Secrecy.PUBLIC,
    ) -> None:
        changes = list(changes)
        character.totals = Tally(character.totals).plus(changes).totals
        self._touched.add(character.pk)
        entry = self._entry(day, secrecy)
        self._facts += (
            Fact(
                character_id=character.pk,
                kind=kind,
                key=key,
                amount=amount,
                note=note,
                reason=reason,
                **entry,
            )
            for kind, key, amount, note in changes
        )

    def log(
        self, who: Character | str, rolled: Rolled, *, day: int | None = None, secrecy: int = Secrecy.PUBLIC
    ) -> Roll:
        """`who` is a name where no character rolled."""
        values = rolled._asdict()
        throw: Throw = values.pop("throw")
        roll = Roll(
            campaign_id=self.campaign.pk,
            character_id=who.pk if isinstance(who, Character) else None,
            who=str(who),
            faces=list(throw.faces),
            total=throw.total,
            typed=throw.typed,
            **values,
            **self._entry(day, secrecy),
        )
        self._rolls.append(roll)
        return roll

    def void(self, facts: QuerySet[Fact]) -> None:
        self._touched.update(facts.values_list("character", flat=True).distinct())
        facts.update(voided=True)

    def flush(self) -> None:
        """Store the rows so far and let go of them, for an act too big to hold. These rolls get no ids."""
        insert_instances(Fact, self._facts)
        insert_instances(Roll, self._rolls)
        self._facts, self._rolls = [], []

    def save(self) -> None:
        Fact.objects.bulk_create(self._facts, BATCH)
        Roll.objects.bulk_create(self._rolls, BATCH)
        summed = [Character(pk=pk, totals=totals) for pk, totals in sum_facts(self._touched).items()]
        Character.objects.bulk_update(summed, ["totals"], BATCH)
        self._facts, self._rolls, self._touched = [], [], set()

    def _entry(self, day: int | None, secrecy: int) -> dict[str, int | None]:
        return {
            "day": self.campaign.day if day is None else day,
            "revision": self.campaign.revision,
            "secrecy": secrecy,
            "turn_id": self.turn.pk if self.turn else None,
            "by_id": self.seat.user.pk,
        }


@contextmanager
def open_recorder(seat: Seat) -> Iterator[Recorder]:
    """One atomic act, under the campaign's lock."""
    with transaction.atomic():
        recorder = Recorder(seat)
        yield recorder
        recorder.save()
