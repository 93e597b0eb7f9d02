"""An expedition's dungeon turns. Each press can be taken back, with its gear and its dice."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace

from django.db import transaction
from django.shortcuts import get_object_or_404

from bestiary.models import Encounter, LibraryListing, Listing
from bestiary.services.listings import copy_from_library
from bestiary.services.preparing import add_creatures, prepare_encounter
from campaigns.access import Seat
from campaigns.models import Secrecy
from campaigns.services.locking import lock_campaign
from characters.models import Fact
from characters.queries.dependents import dependents
from characters.queries.sheets import with_sheets
from characters.queries.tables import struck_rows
from characters.services.recorder import Recorder, open_recorder
from characters.services.stock import bring_forward
from rules.basics.dice import Dice, Expression
from rules.basics.errors import Conflict, RuleError
from rules.basics.rolls import Rolled
from rules.character.items import line_changes
from rules.fights.bout import REFEREE
from rules.fights.dungeon import MAX_TURNS, Delve, Timer, burn_time, describe, wandering_check
from rules.tables.draws import Deck, thrown_with
from training.models import Delving, Expedition
from training.queries.dungeon import delve_of, latest_delving, lights_of, wanderers_in
from training.queries.expeditions import members_of


@dataclass
class _Press:
    recorder: Recorder
    expedition: Expedition
    delve: Delve
    said: list[str] = field(default_factory=list)
    wanderers: str = ""


def _still_out(seat: Seat, expedition_id: int, seen: int | None = None) -> Expedition:
    """`seen` is the id of the latest press on the page, or 0."""
    seat.require_referee()
    expedition = get_object_or_404(seat.campaign.expeditions, pk=expedition_id)
    if expedition.settled:
        raise Conflict(f"{expedition} has been brought home.")
    if seen is not None and seen != (latest_delving(expedition) or Delving(pk=0)).pk:
        raise Conflict("The counter had already moved on, so that press did nothing.")
    return expedition


@contextmanager
def _pressing(seat: Seat, expedition_id: int, seen: int | None = None) -> Iterator[_Press]:
    with open_recorder(seat) as recorder:
        expedition = _still_out(seat, expedition_id, seen)
        press = _Press(recorder, expedition, delve_of(expedition))
        yield press
        expedition.delvings.create(
            revision=recorder.revision, values=asdict(press.delve), text=" ".join(press.said), wanderers=press.wanderers
        )


def pass_dungeon_turn(
    *,
    seat: Seat,
    expedition_id: int,
    dice: Dice,
    resting: bool = False,
    table: str | None = None,
    seen: int | None = None,
) -> None:
    """`table` is the key of the one that wandering monsters come from, if that is to change."""
    with _pressing(seat, expedition_id, seen) as press:
        recorder, book = press.recorder, press.recorder.rulebook
        before = press.delve if table is None else replace(press.delve, table=table[:80])
        press.delve, ended = before.after_a_turn(resting=resting)
        press.said.append(f"Turn {press.delve.turn}{', resting' if resting else ''}.")
        press.said += (f"{timer} {'goes' if timer.light else 'runs'} out." for timer in ended)
        if not press.delve.wandering_is_due(book.options):
            return
        rolls = [wandering_check(book.options).roll(dice, "Something comes", "Nothing comes")]
        if rolls[0].success and press.delve.table in book.random_tables:
            rolls += Deck(book.random_tables, struck_rows(recorder.campaign)).draw(press.delve.table, thrown_with(dice))
        if rolls[0].success:
            press.wanderers = rolls[1].outcome if rolls[1:] else "Whatever you choose"
        press.said.append(f"{rolls[0].outcome} ({rolls[0].throw.total} on the die).")
        for rolled in rolls:
            recorder.log(REFEREE, rolled, secrecy=Secrecy.SECRET)


def light(*, seat: Seat, expedition_id: int, item_id: int) -> None:
    """One torch or flask leaves its bearer's sheet."""
    with _pressing(seat, expedition_id) as press:
        bring_forward(seat.campaign.characters.filter(absences__expedition=expedition_id))
        item = next((each for each in lights_of(seat, press.expedition) if each.pk == item_id), None)
        if item is None:
            raise Conflict("None of that is left. Choose another light.")
        bearer = item.character
        timer = Timer(item.name, burn_time(item.name, seat.campaign.options), True, bearer.name, bearer.unseen)
        press.delve = press.delve.with_timer(timer)
        press.recorder.record(
            bearer, line_changes(item.key, -1, 0, f"Lit {item} ({item.quantity - 1:,} left)"), "Light"
        )
        press.said.append(f"Lit: {describe(timer)}.")


def start_timer(
    *,
    seat: Seat,
    expedition_id: int,
    name: str,
    turns: Expression,
    dice: Dice,
    light: bool = False,
    secret: bool = False,
) -> None:
    with _pressing(seat, expedition_id) as press:
        if turns.most < 1 or turns.most > MAX_TURNS:
            raise RuleError(f"It lasts from 1 to {MAX_TURNS:,} turns.")
        throw = turns.roll(dice)
        if turns.pools:
            press.recorder.log(REFEREE, Rolled("free", f"{name}: turns", str(turns), throw), secrecy=Secrecy.SECRET)
        timer = Timer(name, max(1, throw.total), light, secret=secret)
        press.delve = press.delve.with_timer(timer)
        press.said.append(f"Begun: {describe(timer)}.")


def stop_timer(*, seat: Seat, expedition_id: int, index: int, seen: int) -> None:
    with _pressing(seat, expedition_id, seen) as press:
        if not 0 <= index < len(press.delve.timers):
            raise Conflict("That has ended already.")
        press.said.append(f"Ended: {press.delve.timers[index]}.")
        press.delve = press.delve.without_timer(index)


def take_back_delving(*, seat: Seat, expedition_id: int, seen: int, agreed: int = 0) -> Delving:
    """The latest press. An encounter that it opened stays, to be fought or deleted."""
    with open_recorder(seat) as recorder:
        recorder.ask_first(agreed)
        latest = latest_delving(_still_out(seat, expedition_id, seen))
        if latest is None:
            raise RuleError("There is nothing to take back.")
        facts = Fact.objects.filter(character__campaign=seat.campaign, revision=latest.revision, voided=False)
        recorder.void(facts, dependents(seat.campaign.pk, latest.revision, facts))
        seat.campaign.rolls.filter(revision=latest.revision).update(voided=True)
        latest.voided = True
        latest.save(update_fields=["voided"])
        return latest


@transaction.atomic
def meet_wanderers(*, seat: Seat, expedition_id: int, delving_id: int, dice: Dice) -> Encounter:
    """An encounter of the expedition's members with whatever the check named. A second press finds the same one."""
    lock_campaign(seat)
    expedition = _still_out(seat, expedition_id)
    delving = get_object_or_404(expedition.delvings.exclude(wanderers=""), pk=delving_id)
    if delving.encounter:
        return delving.encounter
    members = with_sheets(seat.campaign, [each.character for each in members_of(seat, expedition)])
    party = [character.pk for character, sheet in members if sheet.condition != "dead"]
    name = " ".join(delving.wanderers.split())[:100]
    encounter = delving.encounter = prepare_encounter(seat=seat, name=name, party=party, dice=dice)
    delving.save(update_fields=["encounter"])
    for entry, heads in wanderers_in(seat, delving.wanderers):
        if not isinstance(entry, Listing):
            [entry] = copy_from_library(seat=seat, entries=LibraryListing.objects.filter(pk=entry.pk))
        count = Expression(bonus=heads)
        add_creatures(seat=seat, encounter_id=encounter.pk, listing_id=entry.pk, count=count, dice=dice)
    return encounter
