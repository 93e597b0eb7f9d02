"""Every press in an encounter is one act: logged, stored whole, and able to be taken back."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from django.db.models import Model
from django.shortcuts import get_object_or_404

from bestiary.models import Act, Band, Combatant, Encounter, Line
from bestiary.queries.encounters import latest_act
from bestiary.queries.fights import Fight, Member
from campaigns.access import Seat
from campaigns.models import Secrecy
from characters.models import Fact, Roll
from characters.services.recorder import BATCH, Recorder, open_recorder
from rules.basics.errors import Conflict, RuleError
from rules.basics.rolls import Rolled
from rules.character import health
from rules.character.facts import Kind, rests_on
from rules.fights.fighters import Adventurer

# What an act may change, and so what taking it back restores.
CHANGING: dict[type[Model], tuple[str, ...]] = {
    Encounter: ("stage", "day", "round", "acting", "shown_acting"),
    Band: ("name", "figures", "rolled_hit_points", "allied", "commander", "in_contact", "cohesive", "broken"),
    Combatant: (
        "allied",
        "mark",
        "met",
        "hidden",
        "gone",
        "hit_points",
        "max_hit_points",
        "die",
        "initiative",
        "held_by",
    ),
}


class Scene:
    """An act under way."""

    def __init__(self, recorder: Recorder, fight: Fight, summary: str) -> None:
        self.recorder, self.fight = recorder, fight
        self.act = Act(encounter=fight.encounter, revision=recorder.campaign.revision, round=0, summary=summary)
        self.lines: list[Line] = []

    def require_running(self) -> None:
        if not self.fight.running:
            raise RuleError("Start the fight first." if self.fight.prepared else "This fight is over.")

    def require_open(self) -> None:
        if not self.fight.prepared:
            self.require_running()

    def say(
        self,
        text: str,
        told: str = "",
        *,
        doer: Member | None = None,
        target: Member | None = None,
        roll: Roll | None = None,
    ) -> None:
        """`told` is the line for players, who hear nothing of an encounter that has not started."""
        told = told[:1].upper() + told[1:] if self.fight.running else ""
        numbers = {"doer": doer.number if doer else 0, "target": target.number if target else 0}
        self.lines.append(Line(act=self.act, text=text, told=told, roll=roll, **numbers))

    def log(self, who: Member | str, rolled: Rolled) -> Roll:
        """A creature's dice would give its figures away, so only characters roll in the open."""
        if isinstance(who, Member) and who.character:
            secret = who.row.hidden or (who.character.npc and not who.row.allied)
            return self.recorder.log(who.character, rolled, secrecy=Secrecy.SECRET if secret else Secrecy.PUBLIC)
        return self.recorder.log(str(who), rolled, secrecy=Secrecy.SECRET)

    def wound(self, member: Member, damage: int, cause: str) -> None:
        """Negative damage heals. `cause` goes on a character's sheet, where players read it."""
        before, condition = member.hit_points, member.condition
        if member.character and isinstance(member.fighter, Adventurer):
            self.recorder.record(member.character, health.wound(member.fighter.sheet, damage), cause)
            member.fighter = replace(member.fighter, sheet=self.recorder.sheet(member.character))
        else:
            member.row.hit_points = max(0, min(member.max_hit_points, before - damage))
        fell = member.condition != condition and not member.standing
        told = f"{member} is {member.condition}." if fell else ""
        if member.character and damage:
            told = f"{member} {'takes' if damage > 0 else 'heals'} {abs(damage)}. {told}".strip()
        text = f"{member}: {before} → {member.hit_points} hp" + (f", {member.condition}" if fell else "")
        self.say(text, told if member.seen else "", target=member)


@contextmanager
def open_scene(seat: Seat, encounter_id: int, summary: str = "", *, seen: int | None = None) -> Iterator[Scene]:
    """`seen` is the encounter's version on the page, so that a repeated or stale press does nothing."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        fight = _load(recorder, encounter_id, seen)
        scene, before = Scene(recorder, fight, summary), _state(fight)
        begun_in = fight.encounter.round
        yield scene
        _settle(fight)
        after = _state(fight)
        # A row that the act made has nothing to go back to.
        scene.act.before = {key: before.get(key) for key in after if before.get(key) != after[key]}
        # The blow that ends a round belongs to that round.
        scene.act.round = begun_in or fight.encounter.round
        _store(fight, scene.act.before)
        recorder.save()
        scene.act.save()
        Line.objects.bulk_create(scene.lines, BATCH)


def take_back(*, seat: Seat, encounter_id: int, seen: int, agreed: int = 0) -> Act:
    """The latest act. Its dice stay in the logs, voided."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        recorder.ask_first(agreed)
        fight = _load(recorder, encounter_id, seen)
        act = latest_act(fight.encounter)
        if act is None:
            raise RuleError("There is nothing to take back.")
        characters = [member.character for member in fight.everyone.values() if member.character]
        facts = Fact.objects.filter(character__in=characters, voided=False)
        _refuse_if_built_on(list(facts.filter(kind=Kind.MARK, revision__gte=act.revision)), act)
        recorder.void(facts.filter(revision=act.revision))
        Roll.objects.filter(pk__in=act.lines.values("roll")).update(voided=True)
        Line.objects.filter(counted_in=act).update(counted_in=None)
        rows = _rows(fight)
        for key in act.before.keys() & rows.keys():
            for field in CHANGING[type(rows[key])] if act.before[key] else ():
                setattr(rows[key], field, act.before[key][field])
        _store(fight, act.before)
        for model in (Combatant, Band):
            made = [row.pk for key, row in rows.items() if isinstance(row, model) and act.before.get(key, True) is None]
            model._default_manager.filter(pk__in=made).delete()
        act.voided = True
        act.save(update_fields=["voided"])
        return act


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


def _rows(fight: Fight) -> dict[str, Model]:
    return {
        "encounter": fight.encounter,
        **{f"band {band.number}": band for band in fight.bands.values()},
        **{f"combatant {number}": member.row for number, member in fight.everyone.items()},
    }


def _state(fight: Fight) -> dict[str, dict[str, Any]]:
    return {key: {field: getattr(row, field) for field in CHANGING[type(row)]} for key, row in _rows(fight).items()}


def _store(fight: Fight, changed: dict[str, Any]) -> None:
    fight.encounter.save()
    rows = [row for key, row in _rows(fight).items() if key in changed]
    for model in (Band, Combatant):
        # An upsert, as bulk_update takes seconds to word a query for some hundreds of rows.
        model._default_manager.bulk_create(
            [row for row in rows if isinstance(row, model)],  # type: ignore[misc]
            update_conflicts=True,
            update_fields=CHANGING[model],
            unique_fields=["id"],
        )


def _settle(fight: Fight) -> None:
    """What follows from any act: names, holds that have lapsed, and the turn as players see it."""
    _mark_creatures(fight)
    members = fight.in_order
    for member in members:
        member.row.met |= fight.running and not member.row.hidden and not member.row.gone
        holder = fight.everyone.get(member.row.held_by)
        if member.row.gone or not (holder and holder.standing):
            member.row.held_by = 0
    # While a hidden combatant acts, players go on seeing the turn of the one before or, failing that, after.
    acting = members.index(fight.acting) if fight.acting else 0
    nearest = [*reversed(members[: acting + 1]), *members[acting + 1 :]]
    shown = (each for each in nearest if each.seen and (each.standing or each.number == fight.encounter.shown_acting))
    fight.encounter.shown_acting = next((each.number for each in shown), 0)


def _mark_creatures(fight: Fight) -> None:
    """Numbers go by the order of meeting, as a gap in them would betray someone hidden."""
    namesakes = defaultdict(list)
    for member in fight.everyone.values():
        if member.band and member.present:
            namesakes[member.band.name].append(member.row)
    for rows in namesakes.values():
        known = sum(row.met for row in rows)
        coming = [row for row in rows if not row.met and not row.hidden]
        for number, row in enumerate(coming, known + 1):
            row.mark = str(number) if known + len(coming) > 1 else ""
        for index, row in enumerate(rows):
            if row.hidden and not row.met:
                row.mark = ascii_uppercase[index % 26] * (index // 26 + 1) if len(rows) > 1 else ""
