"""The one way that facts and rolls are written: lock, change, record, recompute."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property

from django.db import transaction
from django.db.models import QuerySet

from campaigns.access import Seat
from campaigns.bulk import insert_instances
from campaigns.models import Secrecy, Turn
from campaigns.services.locking import lock_campaign
from characters.access import own_holder, played_character, visible_holder
from characters.models import Character, Fact, Roll
from characters.models.character import PARTY_NAME
from characters.queries.fallout import Question, fallout, first_revision
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sum_facts
from characters.services.stock import FOLLOWING, restock, store_totals
from rules.basics.dice import Throw
from rules.basics.errors import Conflict, RuleError
from rules.basics.rolls import Rolled
from rules.book.rulebook import Rulebook
from rules.character.caps import broken_caps
from rules.character.facts import ITEM_KINDS, Change, Kind, Tally
from rules.character.health import require_living
from rules.character.sheet import Sheet

BATCH = 1000
ANYTHING = -1  # agrees beforehand to whatever an act would ask


class Unconfirmed(Conflict):
    """The act would take back later changes or alter someone's condition, and the referee has not agreed to that."""

    def __init__(self, facts: Sequence[Fact], conditions: Sequence[str] = ()) -> None:
        self.question = Question(facts, conditions)
        lines = list(conditions)
        if facts:
            lines.append(f"Later changes rest on this, and would go too: {'; '.join(self.question.dependents)}.")
        super().__init__(" ".join(lines))


class Recorder:
    """Collects one act's rows, and stores them in bulk when its `with` block ends."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.campaign = lock_campaign(seat)
        self.rulebook = rulebook_of(self.campaign)
        self.turn: Turn | None = None
        self.revision = self.campaign.revision  # a correction may put its rows with the act that it mends
        self._facts: list[Fact] = []
        self._rolls: list[Roll] = []
        self._touched: set[int] = set()
        self._restocked: set[int] = set()  # those whose items changed
        self._amended_from: int | None = None  # the earliest revision that this act changes, if it changes history
        self._dependents: list[Fact] = []
        self._agreed = 0
        self._cautions: list[str] = []
        self.asked = Question([], [])  # what the referee had to agree to

    @property
    def book(self) -> Rulebook:
        """The released name of `rulebook`."""
        return self.rulebook

    @cached_property
    def party(self) -> Character:
        """The holder of the party's fund and stash, which is stored when it is first needed."""
        names = {"name": PARTY_NAME, "search_name": PARTY_NAME.casefold()}
        return Character.with_holders.get_or_create(names, campaign=self.campaign, holder=Character.Holder.PARTY)[0]

    def character(self, character_id: int) -> Character:
        """Read afresh under the lock, and only if the seat may act for it."""
        return played_character(self.seat, character_id)

    def holder(self, which: int | str, *, taking: bool = False) -> Character:
        """Likewise for anything with a purse. Anyone may give to one that they can see."""
        holder = (own_holder if taking else visible_holder)(self.seat, which)
        return self.party if holder.holder == Character.Holder.PARTY else holder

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
        deal: str = "",
    ) -> None:
        changes = list(changes)
        if not self.seat.is_referee and any(change.kind is Kind.WOUNDS for change in changes):
            require_living(character, self.sheet(character), "be healed or hurt")
        character.totals = Tally(character.totals).plus(changes).totals
        self._touched.add(character.pk)
        if any(change.kind in ITEM_KINDS for change in changes):
            self._restocked.add(character.pk)
        entry = self._entry(day, secrecy)
        self._facts += (
            Fact(
                character_id=character.pk,
                kind=kind,
                key=key,
                amount=amount,
                note=note,
                reason=reason,
                deal=deal,
                **entry,
            )
            for kind, key, amount, note in changes
        )

    def log(
        self, who: Character | str, rolled: Rolled, *, day: int | None = None, secrecy: int = Secrecy.PUBLIC
    ) -> Roll:
        """`who` is a name where no character rolled."""
        if not self.seat.is_referee and isinstance(who, Character):
            require_living(who, self.sheet(who), "roll")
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

    def ask_first(self, agreed: int) -> None:
        """Make this act a correction, as voiding does: it raises `Unconfirmed` unless `agreed` answers that."""
        self._agreed = agreed
        self._amend(self.turn.revision if self.turn else None)

    def caution(self, text: str) -> None:
        """Something more for the referee to agree to, in an act that asks first."""
        self._cautions.append(text)

    def void(self, facts: QuerySet[Fact], dependents: Sequence[Fact] = ()) -> None:
        """`dependents` are later facts that must go too, which the referee is asked about."""
        self._dependents += dependents
        for going in (facts, Fact.objects.filter(pk__in=[fact.pk for fact in dependents])):
            self._amend(first_revision(going))
            for character_id, kind in going.values_list("character", "kind").distinct():
                self._touched.add(character_id)
                if kind in ITEM_KINDS:
                    self._restocked.add(character_id)
            going.update(voided=True)

    def reinstate(self, facts: Sequence[Fact]) -> None:
        """For what went with a gain that the same press has since brought back."""
        Fact.objects.filter(pk__in=[fact.pk for fact in facts]).update(voided=False)
        self._touched.update(fact.character_id for fact in facts)
        self._restocked.update(fact.character_id for fact in facts if fact.kind in ITEM_KINDS)

    def flush(self) -> None:
        """Store the rows so far and let go of them, for an act too big to hold. These rolls get no ids."""
        insert_instances(Fact, self._facts)
        insert_instances(Roll, self._rolls)
        self._facts, self._rolls = [], []

    def save(self) -> None:
        Fact.objects.bulk_create(self._facts, BATCH)
        Roll.objects.bulk_create(self._rolls, BATCH)
        if self._restocked:
            self._restock()
        if self._amended_from is not None:
            self._settle(self._amended_from)
        store_totals(self._touched)
        self._facts, self._rolls, self._touched = [], [], set()

    def _restock(self) -> None:
        """Modifiers follow the items. They belong to no turn, whose rules know nothing of them."""
        entry = self._entry(None, Secrecy.PUBLIC) | {"turn_id": None}
        following = [
            Fact(character_id=pk, kind=change.kind, key=change.key, amount=change.amount, reason=FOLLOWING, **entry)
            for pk, change in restock(self.rulebook, sorted(self._restocked))
        ]
        Fact.objects.bulk_create(following, BATCH)
        self._restocked = set()

    def _amend(self, revision: int | None) -> None:
        revisions = (revision, self._amended_from, self.campaign.revision)
        self._amended_from = min(each for each in revisions if each is not None)

    def _settle(self, since: int) -> None:
        """A change to history leaves no impossible total, and no surprise."""
        tallies = {pk: Tally(totals) for pk, totals in sum_facts(self._touched).items()}
        question, refitted = fallout(self.campaign, tallies, Fact.objects.all(), since, self._dependents)
        Fact.objects.filter(pk__in=[fact.pk for fact in refitted]).update(voided=True)
        Fact.objects.bulk_create(_lesser_healing(fact, amount) for fact, amount in refitted.items() if amount)
        summed = sum_facts(self._touched)
        for pk, name, before in Character.with_holders.filter(pk__in=summed).values_list("pk", "name", "totals"):
            if (fault := next(broken_caps(summed[pk]), None)) and not any(broken_caps(before)):
                raise RuleError(f"{name}'s sheet has changed since then, and with this {fault}")
        question = self.asked = question._replace(conditions=[*self._cautions, *question.conditions])
        if question.answer and self._agreed not in (question.answer, ANYTHING):
            raise Unconfirmed(*question)
        self._amended_from, self._dependents = None, []

    def _entry(self, day: int | None, secrecy: int) -> dict[str, int | None]:
        return {
            "day": self.campaign.day if day is None else day,
            "revision": self.revision,
            "secrecy": secrecy,
            "turn_id": self.turn.pk if self.turn else None,
            "by_id": self.seat.user.pk,
        }


def _lesser_healing(fact: Fact, amount: int) -> Fact:
    """It keeps its act and turn, so that taking those back still finds it."""
    lesser = copy(fact)
    lesser.pk, lesser.amount, lesser.note = None, amount, f"{-amount} hp healed" if fact.note else ""
    return lesser


@contextmanager
def open_recorder(seat: Seat) -> Iterator[Recorder]:
    """One atomic act, under the campaign's lock."""
    with transaction.atomic():
        recorder = Recorder(seat)
        yield recorder
        recorder.save()
