"""Every press in an encounter is one act: loaded, stepped, logged and stored whole, and able to be taken back."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db.models import Model
from django.shortcuts import get_object_or_404

from bestiary.models import Act, Band, Combatant, Encounter, Line
from bestiary.queries.encounters import latest_act
from bestiary.queries.fights import Fight, Member
from bestiary.queries.stored import Before, column_names, columns, write
from campaigns.access import Seat
from campaigns.bulk import update_instances
from campaigns.models import Secrecy
from characters.models import Character, Fact, Roll
from characters.queries.dependents import dependents
from characters.queries.fallout import debts_without
from characters.queries.gear import prepared_by
from characters.services.recorder import BATCH, Recorder, open_recorder
from rules.basics.dice import Dice, Expression, ScriptedDice
from rules.basics.errors import Conflict, RuleError
from rules.basics.rolls import Rolled
from rules.character.facts import ITEM_KINDS, Kind, rests_on
from rules.character.spells import Prepared
from rules.downtime.homecoming import rests_on_aftermath
from rules.fights.bout import Action, Bout, Changed, Die, Event, Said, Spent, Summary, die_of
from rules.fights.deeds import Wound
from rules.fights.rounds import TakePlaces
from rules.fights.state import BandPlace, Clock, Place, State
from rules.fights.step import step

# What an act may change, and so what taking it back restores.
CHANGING: dict[type[Model], tuple[str, ...]] = {
    Encounter: column_names(Clock),
    Band: column_names(BandPlace),
    Combatant: column_names(Place),
}
NO_DICE = ScriptedDice(())


class Scene:
    """An act under way."""

    def __init__(self, recorder: Recorder, fight: Fight, summary: str) -> None:
        self.recorder, self.fight = recorder, fight
        self.act = Act(encounter=fight.encounter, revision=recorder.campaign.revision, round=0, summary=summary)
        self.lines: list[Line] = []
        self.spells: dict[int, Prepared] = {}

    def play(self, action: Action, dice: Dice = NO_DICE) -> None:
        before = self.fight.read_rows()
        after, events = step(before, action, dice)
        self._adopt(before, after)
        for event in events:
            self._keep(event)

    def _adopt(self, before: State, after: State) -> None:
        fight, changed = self.fight, Before.between(before, after, {})
        fight.state = after
        write(after.clock, fight.encounter)
        for band in (after.bands[number] for number in changed.bands):
            if band.number in before.bands:
                write(band.place, fight.band(band.number))
            else:
                row = fight.encounter.bands.create(
                    number=band.number, source=band.source.to_json(), **columns(band.place)
                )
                fight.bands[row.pk] = row
        joined = []
        for each in (after.combatants[number] for number in changed.places):
            if each.number in before.combatants:
                write(each.place, fight.everyone[each.number].row)
            else:
                own = (
                    {"character": fight.characters[each.character]}
                    if each.character
                    else {"band": fight.band(each.band)}
                )
                joined.append(Combatant(encounter=fight.encounter, number=each.number, **own, **columns(each.place)))
        fight.everyone |= {row.number: Member(fight, row) for row in Combatant.objects.bulk_create(joined)}

    def _keep(self, event: Event) -> None:
        match event:
            case Said(text, told, doer, target, die):
                roll = self._log(die) if die else None
                self.lines.append(Line(act=self.act, text=text, told=told, doer=doer, target=target, roll=roll))
            case Changed(number, changes, reason):
                self.recorder.record(self._character(number), changes, reason)
            case Spent(number, spell):
                self.spells[number] = spell
                _mark_spell(self._character(number), spell)
            case Summary(text):
                self.act.summary = text

    def _log(self, die: Die) -> Roll:
        who = self._character(die.combatant) if die.combatant else die.who
        return self.recorder.log(who, die.rolled, secrecy=Secrecy.SECRET if die.secret else Secrecy.PUBLIC)

    def _character(self, number: int) -> Character:
        return self.fight.characters[self.fight.state.combatants[number].character]

    # For what is no action of the rules, and for scripts.

    def require_running(self) -> None:
        Bout(self.fight.state, NO_DICE).require_running()

    def require_open(self) -> None:
        Bout(self.fight.state, NO_DICE).require_open()

    def say(
        self,
        text: str,
        told: str = "",
        *,
        doer: Member | None = None,
        target: Member | None = None,
        roll: Roll | None = None,
    ) -> None:
        told = told[:1].upper() + told[1:] if self.fight.running else ""
        numbers = {"doer": doer.number if doer else 0, "target": target.number if target else 0}
        self.lines.append(Line(act=self.act, text=text, told=told, roll=roll, **numbers))

    def log(self, who: Member | str, rolled: Rolled) -> Roll:
        return self._log(die_of(who.combatant if isinstance(who, Member) else who, rolled))

    def wound(self, member: Member, damage: int, cause: str) -> None:
        """Negative damage heals."""
        self.play(Wound({member.number: (Expression(bonus=abs(damage)), damage < 0)}, cause))


@contextmanager
def open_scene(seat: Seat, encounter_id: int, summary: str = "", *, seen: int | None = None) -> Iterator[Scene]:
    """`seen` is the encounter's version on the page, so that a repeated or stale press does nothing."""
    seat.require_referee()
    with open_any_scene(seat, encounter_id, summary, seen=seen) as scene:
        yield scene


@contextmanager
def open_any_scene(seat: Seat, encounter_id: int, summary: str = "", *, seen: int | None = None) -> Iterator[Scene]:
    """For a player too, once the caller has seen to what they may do."""
    with open_recorder(seat) as recorder:
        fight = _load(recorder, encounter_id, seen)
        scene, begun = Scene(recorder, fight, summary), fight.state
        yield scene
        if fight.state is begun:  # The caller has changed rows by hand, if anything.
            scene.play(TakePlaces(()))
        before = Before.between(begun, fight.read_rows(), scene.spells)
        # The blow that ends a round belongs to that round.
        scene.act.before, scene.act.round = before.to_json(), begun.clock.round or fight.encounter.round
        _store(fight, before)
        recorder.save()
        scene.act.save()
        Line.objects.bulk_create(scene.lines, BATCH)


def play(*, seat: Seat, encounter_id: int, action: Action, dice: Dice = NO_DICE, seen: int | None = None) -> None:
    """Any action, by the referee."""
    with open_scene(seat, encounter_id, seen=seen) as scene:
        scene.play(action, dice)


def take_back(*, seat: Seat, encounter_id: int, seen: int, agreed: int = 0) -> Act:
    """The latest act. Its dice stay in the logs, voided."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        recorder.ask_first(agreed)
        fight = _load(recorder, encounter_id, seen)
        act = latest_act(fight.encounter)
        if act is None:
            raise RuleError("There is nothing to take back.")
        _void(recorder, act)
        _restore(fight, Before.from_json(act.before))
        act.voided = True
        act.save(update_fields=["voided"])
        return act


def _void(recorder: Recorder, act: Act) -> None:
    campaign = recorder.campaign
    standing = Fact.objects.filter(character__campaign=campaign, voided=False)
    own, later = standing.filter(revision=act.revision), []
    kinds = set(own.values_list("kind", flat=True))
    if Kind.MARK in kinds:
        _refuse_if_built_on(list(standing.filter(kind=Kind.MARK, revision__gte=act.revision)), act)
    if gains := kinds & {Kind.XP, Kind.COIN, *ITEM_KINDS}:
        rests = partial(rests_on_aftermath, campaign.options)
        later = dependents(campaign.pk, act.revision, own.filter(kind__in=gains), rests)
        for debt in debts_without(campaign, [*own, *later]):
            recorder.caution(debt)
    recorder.void(own, later)
    Roll.objects.filter(pk__in=act.lines.values("roll")).update(voided=True)
    Line.objects.filter(counted_in=act).update(counted_in=None)


def _restore(fight: Fight, before: Before) -> None:
    """A character who has since been removed from the campaign has no row to restore."""
    write(before.clock or fight.state.clock, fight.encounter)
    for number, band in before.bands.items():
        if band and number in fight.state.bands:
            write(band, fight.band(number))
    for number, place in before.places.items():
        if place and number in fight.everyone:
            write(place, fight.everyone[number].row)
    _store(fight, before)
    fight.encounter.combatants.filter(number__in=[n for n, place in before.places.items() if not place]).delete()
    fight.encounter.bands.filter(number__in=[n for n, place in before.bands.items() if not place]).delete()
    for number, spell in before.spells.items():
        if number in fight.everyone and (character := fight.everyone[number].character):
            _mark_spell(character, spell._replace(spent=False))


def _mark_spell(character: Character, spell: Prepared) -> None:
    """A slot that has since been prepared with another spell is left alone."""
    character.prepared = [spell if each[:2] == spell[:2] else each for each in prepared_by(character)]
    character.save(update_fields=["prepared"])


def _refuse_if_built_on(marks: list[Fact], act: Act) -> None:
    for own in (mark for mark in marks if mark.revision == act.revision):
        for later in marks:
            if (
                later.revision > own.revision
                and later.character_id == own.character_id
                and rests_on(later.change, own.change)
            ):
                raise RuleError(
                    f"A save of {own.character}'s has since improved on that experience. Correct it on the sheet."
                )


def _load(recorder: Recorder, encounter_id: int, seen: int | None) -> Fight:
    encounter = get_object_or_404(recorder.campaign.encounters, pk=encounter_id)
    if seen is not None and seen != encounter.version:
        raise Conflict("The fight had already moved on, so that press did nothing.")
    encounter.version += 1
    return Fight(encounter)


def _store(fight: Fight, changed: Before) -> None:
    fight.encounter.save()
    update_instances(Band, (band for band in fight.bands.values() if band.number in changed.bands), CHANGING[Band])
    rows = (member.row for number, member in fight.everyone.items() if number in changed.places)
    update_instances(Combatant, rows, CHANGING[Combatant])
