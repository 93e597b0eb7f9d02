"""Living through days again, once something has turned out to have happened in or before them.

Their turns are undone and rolled anew on the dice that they had. Whoever this does not concern ends up as they were;
where that cannot be, the referee is asked. All of it is part of one transaction.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from django.db.models import Q, Sum

from campaigns.access import Seat
from campaigns.models import Turn
from campaigns.services.news import tell_players
from characters.models import Character, Fact, Roll
from characters.queries.fallout import Question
from characters.services.recorder import ANYTHING, Recorder, Unconfirmed, open_recorder
from rules.basics.dice import Dice
from rules.basics.words import listed
from rules.character.facts import Change, Kind, Tally
from rules.downtime.asking import Answer, answer_from
from rules.downtime.upkeep import RUNNING
from training.models import Order, OrderBefore
from training.models.orders import State
from training.queries.plans import Schedule, in_play, load_schedules
from training.services.corrections import key_of, throw_of
from training.services.turns import make_turn, telling, unmake_turn


@contextmanager
def replaying(seat: Seat, turns: Sequence[Turn], dice: Dice, freed: Collection[int] = ()) -> Iterator["Replay"]:
    """`turns` are the latest, in order. Orders booked since stay out of them, but for those of the `freed`."""
    days = range(turns[0].from_day, turns[-1].to_day) if turns else range(0)
    # Voided dice count too, so that going to and fro never rolls a die twice.
    rolls = seat.campaign.rolls.filter(turn__isnull=False, day__range=(days.start, days.stop)).exclude(dice="")
    thrown = {key_of(roll): throw_of(roll) for roll in rolls.order_by("-voided", "pk")} if turns else {}
    with telling(seat, days, answer_from(dice, thrown)) as answer:
        yield Replay(seat, turns, answer, freed)


class Replay:
    def __init__(self, seat: Seat, turns: Sequence[Turn], answer: Answer, freed: Collection[int]) -> None:
        self.seat, self.campaign, self.turns, self.freed = seat, seat.campaign, turns, freed
        self.voided: list[Fact] = []  # later changes that have gone with a gain
        self.conditions: list[str] = []
        self._made: list[Turn] = []
        if not turns:
            return
        self._answer = answer
        self._ran = set(OrderBefore.objects.filter(turn__in=turns).values_list("turn", "order"))
        self._booked = dict(Order.objects.filter(character__campaign=self.campaign).values_list("pk", "revision"))
        self._before, self._gains = self._standing(), _gains_in(turns)
        self._with_gains: list[Fact] = []
        rolls_since = self.campaign.rolls.filter(turn=None, revision__gt=turns[0].revision, voided=False)
        self._rolls_standing = list(rolls_since.filter(kind__in=("hit_die", "training")).values_list("pk", flat=True))
        for turn in reversed(turns):
            with open_recorder(seat) as recorder:
                unmake_turn(recorder, turn, allowed=True)
            self._with_gains += recorder.asked.facts

    def note(self, question: Question) -> None:
        """Something else that the press would have asked."""
        self.voided += question.facts
        self.conditions += question.conditions

    def roll_until(self, day: int, as_they_are: Collection[int] = ()) -> None:
        """Each character is as the turn found them, but for those who are to be taken `as_they_are` now."""
        for turn in self.turns:
            if (days := min(day, turn.to_day) - self.campaign.day) > 0:
                with open_recorder(self.seat) as recorder:
                    schedules = list(self._schedules(recorder, turn, as_they_are))
                    self._made.append(make_turn(recorder, schedules, days, self._answer))

    def finish(self, concerned: Collection[int], agreed: int, why: str) -> None:
        """Raises `Unconfirmed` unless `agreed` answers all that there is to ask."""
        if self.turns:
            self.roll_until(self.turns[-1].to_day, concerned)
            with open_recorder(self.seat) as recorder:
                self._reinstate(recorder)
                self._trim_healing(recorder)
                span = self.campaign.calendar.full(self.turns[0].from_day)
                tell_players(self.campaign, f"The days from {span} were rolled again on the same dice, {why}.")
            now = self._standing()
            changed = [pk for pk in self._before if pk not in concerned and self._before[pk] != now.get(pk)]
            if names := list(Character.objects.filter(pk__in=changed).order_by("pk").values_list("name", flat=True)):
                self.conditions.append(
                    f"Those days do not come out as they did for {listed(names)}, as something has changed since."
                )
        question = Question(self.voided, self.conditions)
        if question.answer and agreed not in (question.answer, ANYTHING):
            raise Unconfirmed(*question)

    def _schedules(self, recorder: Recorder, turn: Turn, as_they_are: Collection[int]) -> Iterator[Schedule]:
        """Each with the orders that took part in the turn, whatever has become of them."""
        ran = Order.objects.filter(pk__in=[order for turn_id, order in self._ran if turn_id == turn.pk])
        ran.filter(state=State.HALTED).exclude(character__in=self.freed).update(state=State.ACTIVE, reason="")
        cancelled = defaultdict(list)
        for order in ran.filter(state=State.CANCELLED):
            cancelled[order.character_id].append(order)
        there, since = list(in_play(self.seat)), self._entered_since(turn)
        for each in (each for each in there if each.pk not in as_they_are):
            each.totals = Tally(each.totals).plus(since[each.pk]).totals
        held_back = []
        for character, plan, queue in load_schedules(self.seat, [each for each in there if each.totals], whole=True):
            running = [order for order in queue if order.state == State.ACTIVE]
            later = [order for order in running if self._came_later(order, turn)]
            held_back += [order.pk for order in later]
            orders = [order for order in (*running, *cancelled[character.pk]) if order not in later]
            orders.sort(key=lambda order: (order.position, order.pk))
            yield Schedule(character, plan._replace(orders=tuple(order.as_planned() for order in orders)), orders)
        # They are younger than the new turn too, for a correction or another replay.
        Order.objects.filter(pk__in=held_back).update(revision=recorder.revision)

    def _entered_since(self, turn: Turn) -> defaultdict[int, list[Change]]:
        """Negated. After an earlier replay only its day tells that a change came later, unless it is a return's."""
        returns = self.campaign.expeditions.exclude(revision=None).values("revision")
        later = Q(revision__gt=turn.revision) | (Q(day__gte=turn.to_day) & ~Q(revision__in=returns))
        facts = Fact.objects.filter(later, character__campaign=self.campaign, turn=None, voided=False)
        undone = defaultdict(list)
        for character_id, kind, key, amount in facts.values_list("character", "kind", "key").annotate(Sum("amount")):
            undone[character_id].append(Change(Kind(kind), key, -amount))
        return undone

    def _came_later(self, order: Order, turn: Turn) -> bool:
        took_part = (turn.pk, order.pk) in self._ran or self._booked[order.pk] < turn.revision
        return not took_part and order.character_id not in self.freed

    def _reinstate(self, recorder: Recorder) -> None:
        """What rested on a gain comes back if the gain has."""
        gains = _gains_in(self._made)
        differing = {pk for pk in {*gains, *self._gains} if gains[pk] != self._gains[pk]}
        back: list[Fact] = []
        for _, facts in groupby(sorted(self._with_gains, key=lambda fact: fact.pk), lambda fact: fact.revision):
            act = list(facts)
            if differing.isdisjoint(touched := {fact.character_id for fact in act}):
                back += act
            else:
                differing |= touched
                self.voided += act
        recorder.reinstate(back)
        revisions = {fact.revision for fact in back}
        Roll.objects.filter(pk__in=self._rolls_standing, revision__in=revisions).update(voided=False)

    def _trim_healing(self, recorder: Recorder) -> None:
        """The new days may have healed what has since been healed by hand."""
        recorder.turn = self._made[0]
        recorder.ask_first(ANYTHING)
        for character in self.campaign.characters.only("name", "totals"):
            if Tally(character.totals).get(Kind.WOUNDS) < 0:
                recorder.record(character, [], "")

    def _standing(self) -> dict[int, object]:
        queues = defaultdict(list)
        orders = Order.objects.filter(character__campaign=self.campaign).order_by("pk")
        for character_id, *progress in orders.values_list("character", "state", "attempts", "days_done"):
            queues[character_id].append(progress)
        return {pk: (totals, queues[pk]) for pk, totals in self.campaign.characters.values_list("pk", "totals")}


def _gains_in(turns: Iterable[Turn]) -> defaultdict[int, set[tuple[str, str, int]]]:
    """By character, without what runs from day to day."""
    facts = Fact.objects.filter(turn__in=turns, voided=False)
    facts = facts.filter(~Q(kind__in=RUNNING) | Q(kind=Kind.DAYS_LOST, amount__gt=0))
    gains = defaultdict(set)
    for character_id, kind, key, amount in facts.values_list("character", "kind", "key").annotate(Sum("amount")):
        gains[character_id].add((kind, key, amount))
    return gains
